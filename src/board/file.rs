//! Keeps a board between runs.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use serde_json::Value;

use super::Board;

const VERSION: u64 = 1;

/// A board file that cannot be read or written. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[error("the board {path}: {problem}")]
pub struct BoardError {
    path: String,
    problem: String,
}

fn error(path: &Path, problem: impl ToString) -> BoardError {
    BoardError { path: path.display().to_string(), problem: problem.to_string() }
}

#[derive(Serialize)]
struct Saved<'a> {
    board_version: u64,
    #[serde(flatten)]
    board: &'a Board,
}

impl Board {
    /// The board in `path`, or an empty one if there is no such file or it is empty.
    pub fn open(path: &Path) -> Result<Self, BoardError> {
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| error(path, format!("cannot read it: {cause}")))?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            error(path, format!("this is not a board file ({cause}). Name another file, or remove this one"))
        };
        let saved: Value = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
        match saved["board_version"].as_u64() {
            Some(VERSION) => serde_json::from_value(saved).map_err(|cause| damaged(&cause)),
            Some(version) if version > VERSION => Err(error(
                path,
                format!("it has version {version}, and this forkdx reads up to {VERSION}. Upgrade forkdx"),
            )),
            _ => Err(damaged(&"it has no board_version")),
        }
    }

    /// Replaces `path` in one step, so that a crash leaves the old board or the new one.
    pub fn save(&self, path: &Path) -> Result<(), BoardError> {
        let write = || -> io::Result<()> {
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
            file.write_all(&serde_json::to_vec_pretty(&Saved { board_version: VERSION, board: self })?)?;
            file.as_file().sync_all()?;
            file.persist(&target)?;
            Ok(())
        };
        write().map_err(|cause| error(path, format!("cannot write it: {cause}")))
    }
}
