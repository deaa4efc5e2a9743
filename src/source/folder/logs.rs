//! Reads the log files of an incident. A log that cannot be read is a blind spot, and the rest is still diagnosed.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use super::live_logs;
use crate::{
    config::Config,
    record::Telemetry,
    source::{
        kubernetes,
        parse::{
            clock::Clock,
            logs::{FileName, Log, Stamps, component_of, thin},
            open,
            open::MAX_FILE_BYTES,
            paths::file_name,
        },
    },
    text::{letters, some_of},
};

pub(super) struct LogFile {
    pub(super) path: PathBuf,
    /// What its place says of its name.
    pub(super) name: FileName,
}

pub(super) fn read(files: &[LogFile], clock: &mut Clock, config: &Config, telemetry: &mut Telemetry) {
    clock.forget_order();
    let size = |file: &LogFile| open::size(&file.path).ok().filter(|size| *size <= MAX_FILE_BYTES);
    let share = thin::share_to_keep(files.iter().filter_map(size).sum());
    let read_near = |near: Timestamp| -> Vec<Result<Log>> {
        let stamps = Stamps { clock, formats: &config.time_format, near };
        files
            .par_iter()
            .map(|file| Log::read(open::stream(&file.path, MAX_FILE_BYTES)?, share, &stamps, config))
            .collect()
    };
    let mut logs = read_near(moment_of(telemetry).unwrap_or_else(Timestamp::now));
    // With no other data, a log that has no years, or no days, takes them from one that has.
    if moment_of(telemetry).is_none()
        && let Some(ends) = ends_far_apart(&logs)
    {
        logs = ends.into_iter().map(read_near).find(|again| ends_far_apart(again).is_none()).unwrap_or(logs);
    }
    if moment_of(telemetry).is_none()
        && logs.iter().flatten().any(|log| log.is_dateless)
        && let Some(end) = logs.iter().flatten().filter(|log| !log.is_dateless).filter_map(end_of).max()
    {
        logs = read_near(end);
    }
    let known = known_components(telemetry);
    let mut untimed = Vec::new();
    for (file, log) in files.iter().zip(logs) {
        let name = file_name(&file.path);
        let is_nested = file.name == FileName::LikelyComponent
            && file.path.parent().is_some_and(|folder| !file_name(folder).eq_ignore_ascii_case("logs"));
        let component = if is_nested { live_logs::component(&file.path) } else { component_of(&name) };
        match log {
            Ok(log) if known.contains(&letters(&component)) => {
                log.add_to(telemetry, &component, FileName::KnownComponent)
            }
            Ok(log) => log.add_to(telemetry, &component, file.name),
            Err(_) if give_to_pods(&file.path, &component, telemetry, config) => untimed.push(name),
            Err(error) => telemetry.blind_spots.push(format!("logs/{name}: {error:#}")),
        }
    }
    if !untimed.is_empty() {
        telemetry.notes.push(format!(
            "Only the last words were taken from {}, for lack of times. `kubectl logs --timestamps` gives them.",
            some_of(&untimed, 3)
        ));
    }
    telemetry.notes.extend(thin::note(telemetry));
}

/// A log with no times still says why a container ended. Says whether the cluster has pods of this component.
fn give_to_pods(path: &Path, component: &str, telemetry: &mut Telemetry, config: &Config) -> bool {
    telemetry.cluster.is_some()
        && open::text(path).is_ok_and(|text| kubernetes::keep_untimed(component, &text, telemetry, config))
}

/// A time near the incident, which settles the year of a line that has none.
fn moment_of(telemetry: &Telemetry) -> Option<Timestamp> {
    let alerted = telemetry.alerts.first().map(|alert| alert.starts_at);
    let sampled = telemetry.series.first().and_then(|series| Timestamp::from_millisecond(*series.times.last()?).ok());
    let seen = telemetry.cluster.as_ref().map(|cluster| cluster.view.seen_at);
    alerted.or(sampled).or(seen)
}

/// The earliest and the latest end of any log, if those lie in different years.
fn ends_far_apart(logs: &[Result<Log>]) -> Option<[Timestamp; 2]> {
    const HALF_A_YEAR: SignedDuration = SignedDuration::from_hours(24 * 183);
    let ends = || logs.iter().flatten().filter_map(end_of);
    let [earliest, latest] = [ends().min()?, ends().max()?];
    (latest.duration_since(earliest) > HALF_A_YEAR).then_some([earliest, latest])
}

fn end_of(log: &Log) -> Option<Timestamp> {
    Timestamp::from_millisecond(log.by_writer.values().flatten().map(|line| line.time).max()?).ok()
}

fn known_components(telemetry: &Telemetry) -> BTreeSet<String> {
    let measured = telemetry.series.iter().map(|series| &series.component).chain(telemetry.spans.keys());
    let called = telemetry.calls.iter().flat_map(|(caller, callee)| [caller, callee]);
    BTreeSet::from_iter(measured.chain(called)).into_iter().map(|name| letters(name)).collect()
}
