//! A folder of incident folders, with or without labels.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex::Regex;

use crate::source::{folder_entries, read_labels, read_text};

pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) cases: Vec<Case>,
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// False in a set without labels, whose cases are healthy.
    pub(crate) is_fault: bool,
    pub(crate) component: Option<String>,
    pub(crate) fault: String,
    /// What the words of a right reason match.
    pub(crate) reason: Option<Regex>,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn folders(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(folder_entries(path)?.into_iter().filter(|path| path.is_dir()).collect())
}

/// What becomes of a folder that its set's labels leave out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unlabelled {
    /// A score must not leave a case out in silence.
    Refuse,
    /// An incident whose cause is not known yet is no history.
    Skip,
}

/// The set at `path` or, if it holds labelled sets, each of its folders.
pub(crate) fn sets(path: &Path, unlabelled: Unlabelled) -> Result<Vec<Set>> {
    let inner = folders(path)?;
    let holds_sets = inner.iter().any(|folder| folder.join("labels.csv").exists());
    if holds_sets {
        inner.iter().map(|folder| set(folder, unlabelled)).collect()
    } else {
        Ok(vec![set(path, unlabelled)?])
    }
}

fn set(folder: &Path, unlabelled: Unlabelled) -> Result<Set> {
    let file = folder.join("labels.csv");
    let labels = if file.exists() {
        let read = || read_labels(&read_text(&file)?);
        Some(read().with_context(|| file.display().to_string())?)
    } else {
        None
    };
    let mut cases = Vec::new();
    for path in folders(folder)? {
        let name = name_of(&path);
        let label = match &labels {
            Some(labels) if unlabelled == Unlabelled::Skip && !labels.contains_key(&name) => continue,
            Some(labels) => {
                labels.get(&name).with_context(|| format!("{} has no row for {name}", file.display()))?.clone()
            }
            None => Default::default(),
        };
        let component = Some(label.component).filter(|name| !name.is_empty());
        cases.push(Case {
            name,
            path,
            is_fault: labels.is_some(),
            component,
            fault: label.fault,
            reason: label.reason,
        });
    }
    ensure!(
        !cases.is_empty(),
        "{} holds no incident folders. To diagnose one incident, use `forkdx diagnose`",
        folder.display()
    );
    Ok(Set { name: name_of(folder), cases })
}
