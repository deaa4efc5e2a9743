//! Reads an incident folder, or one metrics file.

mod alert;
mod clock;
mod logs;
mod metrics;
mod name;
mod number;
mod records;
mod save;
mod spelling;
mod stamp;
mod table;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use jiff::Timestamp;

use self::clock::Clock;
pub(crate) use self::save::{check_unused, save};
pub(super) use self::{name::series as named_series, spelling::reconcile as reconcile_names};
use super::{Source, SourceError, some_of};
use crate::{
    config::Config,
    pool,
    record::{Alert, Telemetry},
};

/// A larger file is refused before it is read.
const MAX_FILE_BYTES: u64 = 2 << 30;

/// An incident folder, or one metrics file. It is read again for each cycle.
#[derive(Clone, Debug)]
pub struct FolderSource {
    path: PathBuf,
}

impl FolderSource {
    /// A source for the folder or file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }
}

#[async_trait]
impl Source for FolderSource {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let (path, config) = (self.path.clone(), config.clone());
        pool::compute(move || read(&path, &config)).await.map_err(|error| SourceError::BadInput(format!("{error:#}")))
    }
}

fn read(path: &Path, config: &Config) -> Result<Telemetry> {
    let mut telemetry = Telemetry::default();
    let mut clock = Clock::new(config)?;
    let mut log_files = Vec::new();
    let mut unused = Vec::new();
    let is_folder = fs::metadata(path).with_context(|| format!("cannot open {}", path.display()))?.is_dir();
    for file in if is_folder { entries(path)? } else { vec![path.to_owned()] } {
        let name = file_name(&file);
        let context = || file.display().to_string();
        match if is_folder { name.to_lowercase() } else { "metrics.csv".into() }.as_str() {
            "metrics.csv" => metrics::read(&text(&file)?, config, &mut clock, &mut telemetry).with_context(context)?,
            "topology.csv" => telemetry.calls = records::calls(&text(&file)?).with_context(context)?,
            "changes.csv" => {
                telemetry.changes = Some(records::changes(&text(&file)?, &mut clock).with_context(context)?)
            }
            "alert.json" => telemetry.alerts = alert::read(&text(&file)?, config, &mut clock).with_context(context)?,
            "blind_spots.txt" => telemetry
                .blind_spots
                .extend(text(&file)?.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned)),
            "logs" if file.is_dir() => log_files = entries(&file)?,
            other if other.ends_with(".md") => {}
            _ => unused.push(name),
        }
    }
    logs::read(&log_files, &mut clock, &mut telemetry);
    spelling::reconcile(&mut telemetry);
    if !unused.is_empty() {
        telemetry.notes.push(format!("Not read: {}.", some_of(&unused, 5)));
    }
    telemetry.notes.extend(clock.assumption());
    Ok(telemetry)
}

/// What a folder holds, in a fixed order and without hidden files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's text. A byte-order mark selects UTF-16.
pub(crate) fn text(path: &Path) -> Result<String> {
    let context = || format!("cannot read {}", path.display());
    let size = fs::metadata(path).with_context(context)?.len();
    if size > MAX_FILE_BYTES {
        bail!(
            "{} has {} MiB, and the limit is {} MiB. Export a shorter time range",
            path.display(),
            size >> 20,
            MAX_FILE_BYTES >> 20
        );
    }
    Ok(encoding_rs::UTF_8.decode(&fs::read(path).with_context(context)?).0.into_owned())
}

/// A time as it may stand in a file.
pub(crate) fn read_time(text: &str, config: &Config) -> Result<Timestamp> {
    Clock::new(config)?.read(text)
}

/// Alerts in any form that `alert.json` may have.
pub(crate) fn read_alerts(text: &str, config: &Config) -> Result<Vec<Alert>> {
    alert::read(text, config, &mut Clock::new(config)?)
}
