//! Reads log files. A log that cannot be read is a blind spot, and the rest is still diagnosed.

use std::{borrow::Cow, path::PathBuf, sync::LazyLock};

use anyhow::{Result, bail};
use jiff::Timestamp;
use rayon::prelude::*;
use regex::Regex;
use serde::Deserialize;

use super::{clock::Clock, file_name, stamp::Stamps, text};
use crate::{
    config::Config,
    record::{LogLine, Telemetry, clip},
};

/// The rest of a longer entry is dropped.
const ENTRY_BYTES: usize = 4096;

pub(super) static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\.(?:log|txt|out|jsonl?|ndjson)(?:[.-][0-9-]+)?(?:\.gz)?$").expect("valid regex")
});

pub(super) fn read(files: &[PathBuf], clock: &mut Clock, config: &Config, telemetry: &mut Telemetry) {
    let sample = telemetry.series.first().and_then(|series| Timestamp::from_millisecond(*series.times.last()?).ok());
    let near = telemetry.alerts.first().map(|alert| alert.starts_at).or(sample).unwrap_or_else(Timestamp::now);
    clock.learn_order::<&str>([]);
    let stamps = Stamps { clock, formats: &config.time_format, near };
    let logs: Vec<_> =
        files.par_iter().map(|file| (file_name(file), text(file).and_then(|text| entries(&text, &stamps)))).collect();
    for (name, lines) in logs {
        match lines {
            Ok(lines) => telemetry.add_log(component_of(&name), lines),
            Err(error) => telemetry.blind_spots.push(format!("logs/{name}: {error:#}")),
        }
    }
}

/// The kubelet names a file `<pod>_<namespace>_<container>-<id>.log`.
fn component_of(file: &str) -> String {
    let stem = ENDING.replace(file, "");
    let container =
        stem.rsplit_once('-').filter(|(_, id)| id.len() == 64).and_then(|(rest, _)| rest.splitn(3, '_').nth(2));
    container.unwrap_or(&stem).to_owned()
}

pub(in crate::source) fn uncoloured(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("valid regex"));
    if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() }
}

/// One line with its time, if it begins an entry.
type Line = (Result<Option<Timestamp>>, Box<str>);

fn line(text: &str, stamps: &Stamps<'_>) -> Line {
    #[derive(Deserialize)]
    struct Docker {
        log: String,
        time: String,
    }
    let docker = text.starts_with("{\"log\":").then(|| serde_json::from_str::<Docker>(text).ok()).flatten();
    let text = docker.map_or(text.into(), |line| Cow::from(format!("{} stdout F {}", line.time, line.log)));
    let text = uncoloured(text.trim_end());
    // A container runtime stamps every line, those of a stack trace too.
    let (time, rest) = text.split_once(' ').unwrap_or_default();
    let Some(message) =
        ["stdout F ", "stderr F ", "stdout P ", "stderr P "].iter().find_map(|mark| rest.strip_prefix(mark))
    else {
        return (stamps.find(text.trim_start()), clip(&text, ENTRY_BYTES).into());
    };
    match message.starts_with([' ', '\t']) || message.starts_with("Caused by") {
        true => (Ok(None), clip(message, ENTRY_BYTES).into()),
        false => (stamps.find(&text), format!("{time} {}", clip(message, ENTRY_BYTES)).into()),
    }
}

/// A line with no time of its own continues the entry above it, as a stack trace does.
pub(super) fn entries(text: &str, stamps: &Stamps<'_>) -> Result<Vec<LogLine>> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<&str> = text.split(ending).filter(|line| !line.trim_ascii().is_empty()).collect();
    let lines: Vec<Line> = lines.par_iter().with_min_len(1000).map(|text| line(text, stamps)).collect();
    let (mut entries, mut first_error, is_empty) = (Vec::<LogLine>::with_capacity(lines.len()), None, lines.is_empty());
    for (time, text) in lines {
        match time {
            Ok(Some(time)) => entries.push(LogLine { time: time.as_millisecond(), text }),
            untimed => {
                first_error = first_error.or(untimed.err());
                if let Some(above) = entries.last_mut().filter(|above| above.text.len() + text.len() < ENTRY_BYTES) {
                    above.text = format!("{}\n{text}", above.text).into();
                }
            }
        }
    }
    match first_error {
        Some(error) if entries.is_empty() => Err(error),
        None if entries.is_empty() && !is_empty => bail!("no line has a time in a known format. Pass --time-format"),
        _ => Ok(entries),
    }
}
