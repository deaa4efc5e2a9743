//! Reads `logs/<component>.log`. A log that cannot be read is a blind spot, and the rest is still diagnosed.

use std::{path::PathBuf, sync::LazyLock};

use anyhow::{Result, bail};
use jiff::Timestamp;
use regex::Regex;

use super::{clock::Clock, file_name, stamp, text};
use crate::record::{LogLine, Telemetry, clip};

/// The rest of a longer entry is dropped.
const ENTRY_BYTES: usize = 4096;

pub(super) fn read(files: &[PathBuf], clock: &mut Clock, telemetry: &mut Telemetry) {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)\.(?:log|txt|out|jsonl?|ndjson)(?:[.-][0-9-]+)?$").expect("valid regex"));
    let sample = telemetry.series.first().and_then(|series| Timestamp::from_millisecond(*series.times.last()?).ok());
    let near = telemetry.alerts.first().map(|alert| alert.starts_at).or(sample).unwrap_or_else(Timestamp::now);
    clock.learn_order::<&str>([]);
    for file in files {
        let name = file_name(file);
        match text(file).and_then(|text| entries(&text, clock, near)) {
            Ok(lines) => telemetry.logs.entry(ENDING.replace(&name, "").into_owned()).or_default().extend(lines),
            Err(error) => telemetry.blind_spots.push(format!("logs/{name}: {error:#}")),
        }
    }
}

/// A line with no time of its own continues the entry above it, as a stack trace does.
fn entries(text: &str, clock: &mut Clock, near: Timestamp) -> Result<Vec<LogLine>> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("valid regex"));
    let text = COLOUR.replace_all(text, "");
    let mut entries: Vec<LogLine> = Vec::new();
    let mut first_error = None;
    for line in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
        match stamp::find(line.trim_start(), clock, near) {
            Ok(Some(time)) => entries.push(LogLine::new(time, clip(line.trim(), ENTRY_BYTES))),
            untimed => {
                first_error = first_error.or(untimed.err());
                if let Some(above) = entries.last_mut().filter(|above| above.text.len() + line.len() < ENTRY_BYTES) {
                    above.text = format!("{}\n{line}", above.text).into();
                }
            }
        }
    }
    match first_error {
        Some(error) if entries.is_empty() => Err(error),
        None if entries.is_empty() && !text.trim().is_empty() => bail!("no line has a time in a known format"),
        _ => Ok(entries),
    }
}
