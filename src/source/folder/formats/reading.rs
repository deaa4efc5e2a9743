//! Where the readers of all formats put what they find.

use std::{mem, path::PathBuf};

use anyhow::Result;

use super::file::File;
use crate::{
    config::Config,
    record::Telemetry,
    source::{
        folder::{logs::LogFile, points::Points},
        parse::{
            clock::Clock,
            entry::{self, Entry},
        },
    },
};

/// What a file was taken for, in the words of `check`. `None` if it turned out to hold no telemetry.
pub(super) type Taken = Result<Option<&'static str>>;

/// What has been read of an incident so far.
pub(in crate::source::folder) struct Intake<'a> {
    pub(in crate::source::folder) config: &'a Config,
    pub(in crate::source::folder) clock: Clock,
    pub(in crate::source::folder) telemetry: Telemetry,
    /// These are read last, since a log's times may take their year from the rest.
    pub(in crate::source::folder) logs: Vec<LogFile>,
    /// The files and folders of kubectl's output.
    pub(in crate::source::folder) cluster: Vec<PathBuf>,
    /// What the present file has given, perhaps in many documents.
    pub(super) points: Points,
    pub(super) entries: Vec<Entry>,
}

impl<'a> Intake<'a> {
    pub(in crate::source::folder) fn new(config: &'a Config) -> Result<Self> {
        Ok(Self {
            config,
            clock: Clock::new(config)?,
            telemetry: Telemetry::default(),
            logs: Vec::new(),
            cluster: Vec::new(),
            points: Points::default(),
            entries: Vec::new(),
        })
    }

    /// Moves the points and entries of `file` into the telemetry, now that all of them are known.
    pub(super) fn finish_file(&mut self, file: &File<'_>) -> Result<()> {
        self.telemetry.series.extend(mem::take(&mut self.points).into_series(self.config)?);
        entry::add_all(mem::take(&mut self.entries), &file.writer(), &self.clock, &mut self.telemetry);
        Ok(())
    }
}
