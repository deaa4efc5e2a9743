//! Plays the ambiguous demo incident, a minute of its data with each cycle: healthy, then a conflict, then recovered,
//! and then again as the next day's.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use async_trait::async_trait;
use jiff::SignedDuration;
use tempfile::TempDir;

use crate::{
    config::{Config, Receiver},
    incident::MAX_FLAPS,
    record::Telemetry,
    source::{FolderSource, Source, SourceError},
};

/// The first cycle sees this many minutes, which ends just before the fault.
const OPENING: usize = 42;
const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;
/// The cycles of a round, before the calm that it takes to resolve.
const ROUND: usize = 28;

pub(crate) struct Demo {
    folder: TempDir,
    cycles: AtomicUsize,
}

impl Demo {
    /// Makes `config` watch the demo and print its notifications. A database, an interval or receivers that it sets
    /// stay.
    pub(crate) fn new(config: &mut Config) -> Result<Self> {
        let folder = crate::source::examples::unpacked()?;
        let usual = Config::default();
        config.target =
            [toml::from_str("name = 'demo'\nfolder = ''\nstale_after = 'never'\nagent_diagnostic_forks = 4")?].into();
        for receiver in &mut config.notify {
            receiver.targets.clear();
        }
        config.notify.push(Receiver::default());
        if config.database == usual.database {
            config.database = folder.path().join("demo.db").display().to_string();
        }
        if config.agent_monitor_interval == usual.agent_monitor_interval {
            config.agent_monitor_interval = 1.5;
        }
        Ok(Self { folder, cycles: AtomicUsize::new(0) })
    }
}

#[async_trait]
impl Source for Demo {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let mut telemetry = FolderSource::new(self.folder.path().join("ambiguous")).read(config).await?;
        let (round, played) = round_of(self.cycles.fetch_add(1, Relaxed));
        let delay = i64::from(round) * DAY;
        play(&mut telemetry, OPENING + played, delay);
        postpone_events(&mut telemetry, delay);
        Ok(telemetry)
    }
}

/// Makes the series `minutes` long and `delay` milliseconds later. Past the end of the recording, its calm opening
/// plays again and no alert fires.
fn play(telemetry: &mut Telemetry, minutes: usize, delay: i64) {
    let start = telemetry.series.first().map_or(0, |series| series.times[0]);
    let recorded = telemetry.series.first().map_or(0, |series| series.times.len());
    let time_of = |minute: usize| start + minute as i64 * MINUTE;
    let recorded_minute = |minute: usize| if minute < recorded { minute } else { minute % OPENING };
    for series in &mut telemetry.series {
        let points =
            (0..minutes).map(|minute| (delay + time_of(minute), series.values[recorded_minute(minute)])).collect();
        series.set_points(points);
    }
    telemetry.alerts.retain(|alert| alert.starts_at.as_millisecond() <= time_of(minutes) && minutes <= recorded);
}

fn postpone_events(telemetry: &mut Telemetry, milliseconds: i64) {
    for alert in &mut telemetry.alerts {
        alert.starts_at += SignedDuration::from_millis(milliseconds);
    }
    for change in telemetry.changes.iter_mut().flatten() {
        change.time += SignedDuration::from_millis(milliseconds);
    }
    for line in telemetry.logs.values_mut().flatten() {
        line.time += milliseconds;
    }
}

/// The round that a cycle belongs to, and its place in that. A fault that comes back needs twice the calm to resolve
/// each time, so the rounds grow as that does.
fn round_of(mut cycle: usize) -> (u32, usize) {
    let length = |round: u32| ROUND + (2 << round.min(MAX_FLAPS));
    let mut round = 0;
    while cycle >= length(round) {
        cycle -= length(round);
        round += 1;
    }
    (round, cycle)
}
