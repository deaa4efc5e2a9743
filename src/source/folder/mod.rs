//! Reads an incident folder, an archive of one, or a single file.

mod alert;
mod archive;
mod files;
mod formats;
mod live_logs;
mod logs;
mod metrics;
mod name;
mod points;
mod records;
mod save;
mod spelling;
mod write_table;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use async_trait::async_trait;
use jiff::Timestamp;

pub(super) use self::{
    formats::{read_traces, tells_of_loss},
    name::series as named_series,
    spelling::reconcile as reconcile_names,
};
pub(crate) use self::{
    live_logs::{LogSource, Until},
    records::labels as read_labels,
    save::{archive, check_unused, for_download, save, unpack},
    write_table::table as csv_table,
};
pub(crate) use super::parse::{open::text, paths::entries};
use super::{Source, SourceError, parse::clock::Clock};
use crate::{
    config::Config,
    pool,
    record::{Alert, Telemetry},
};

/// An incident folder, an archive of one, or a single file. It is read again for each cycle.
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
        let path = self.path.clone();
        let config = config.clone();
        let read = move || anyhow::Ok(Telemetry { written_at: written_at(&path), ..files::read(&path, &config)? });
        pool::compute(read).await.map_err(|error| SourceError::BadInput(format!("{error:#}")))
    }
}

/// When the newest file at or just below `path` was written.
fn written_at(path: &Path) -> Option<Timestamp> {
    let entries = walkdir::WalkDir::new(path).max_depth(2).into_iter().flatten();
    let times =
        entries.filter(|entry| !entry.file_type().is_dir()).filter_map(|file| file.metadata().ok()?.modified().ok());
    times.max()?.try_into().ok()
}

/// An incident folder that the service has kept.
pub(crate) async fn read_archive(archive: Vec<u8>, config: &Config) -> Result<Telemetry> {
    let config = config.clone();
    let read = move || {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("incident.tar.gz");
        fs::write(&path, archive)?;
        files::read(&path, &config)
    };
    pool::compute(read).await
}

/// A time as it may stand in a file.
pub(crate) fn read_time(text: &str, config: &Config) -> Result<Timestamp> {
    Clock::new(config)?.read(text)
}

/// Alerts in any form that `alert.json` may have.
pub(crate) fn read_alerts(text: &str, config: &Config) -> Result<Vec<Alert>> {
    alert::read(text, config, &mut Clock::new(config)?)
}
