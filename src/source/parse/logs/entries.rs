//! Joins one writer's lines into entries. A line with no time continues the entry above it, as a stack trace does.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use jiff::Timestamp;
use regex::Regex;

use super::line::Line;
use crate::{
    record::LogLine,
    source::{
        parse::{
            clock::Clock,
            message::{ENTRY_BYTES, Frames, begins_a_crash},
        },
        pattern::regex,
    },
};

/// Syslog's words for lines that it left out. A saved log that was thinned has them too.
pub(in crate::source) const REPEATED: &str = "last message repeated ";

pub(super) fn of(lines: impl IntoIterator<Item = Line>, clock: &Clock) -> Result<Vec<LogLine>> {
    let mut entries: Vec<LogLine> = Vec::new();
    let mut first_error = None;
    let mut has_lines = false;
    let mut frames = Frames::default();
    for Line { time, seen_at, text, count, .. } in lines {
        // The end of a log may begin in the middle of a stack trace, whose cause is still worth having.
        if !has_lines && let Some(time) = seen_at {
            entries.push(LogLine::new(*time, &time.to_string()));
        }
        has_lines = true;
        if let Ok(Some(time)) = time {
            frames = Frames::default();
            entries.push(LogLine { time: time.as_millisecond(), text, count, instance: None });
            continue;
        }
        first_error = first_error.or(time.err());
        if let Some(crash) = entries.last().and_then(|above| crash_below(above, &text)) {
            entries.push(crash);
        } else if frames.keeps(&text)
            && let Some(above) = entries.last_mut()
        {
            continue_with(&text, above);
        }
    }
    if entries.is_empty() && has_lines {
        let Some(error) = first_error else { bail!("no line has a time in a known format. Pass --time-format") };
        return Err(error);
    }
    unfold_times(&mut entries, clock);
    entries.shrink_to_fit();
    Ok(entries)
}

/// A crash has no time of its own, and takes that of the entry above it, unless that one is the error which it explains.
fn crash_below(above: &LogLine, line: &str) -> Option<LogLine> {
    static OF_AN_ERROR: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i-u)err|warn|fatal|crit|severe|fail|exception|panic|traceback|^\[[ECW] "));
    let explains_it = || line.starts_with("Traceback") && OF_AN_ERROR.is_match(&above.text);
    let time = Timestamp::from_millisecond(above.time).ok().filter(|_| begins_a_crash(line) && !explains_it())?;
    Some(LogLine::new(time, &format!("{time} {line}")))
}

fn unfold_times(entries: &mut [LogLine], clock: &Clock) {
    let mut times: Vec<i64> = entries.iter().map(|entry| entry.time).collect();
    clock.unfold(&mut times);
    for (entry, time) in entries.iter_mut().zip(times) {
        entry.time = time;
    }
}

fn continue_with(line: &str, above: &mut LogLine) {
    let repeats = line.strip_prefix(REPEATED).and_then(|rest| rest.strip_suffix(" times")?.parse::<u16>().ok());
    match repeats {
        Some(repeats) => above.count = above.count.saturating_add(repeats.into()),
        // The second half of the room is kept for the lines that name an exception, which are not indented.
        None if above.text.len() > ENTRY_BYTES / 2 && line.starts_with([' ', '\t']) => {}
        None if above.text.len() + line.len() < ENTRY_BYTES => above.text = format!("{}\n{line}", above.text).into(),
        None => {}
    }
}
