//! What a container said as it failed.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use crate::{
    config::{Pattern, Redactor},
    record::{LogLine, cluster::State},
    text::clip,
};

pub(super) type Logs = BTreeMap<String, Vec<LogLine>>;

/// A run's log is searched this far back from its end.
const ENTRIES: usize = 80;
const WORDS_BYTES: usize = 300;

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"(?i)(error|exception)\b|\b(fatal|panic|emerg|fail(ed|ure)?|denied|refused|cannot|can't|unable|invalid)\b|",
        "not found|no such|in use"
    ))
});

/// The last complaint in the message or the log of a run. A chain of causes ends with the deepest.
pub(super) fn of(end: &State, log: Option<&Vec<LogLine>>, redactor: &Redactor) -> Option<String> {
    let until = end.finished_at.map_or(i64::MAX, |at| at.as_millisecond() + 2000);
    let log = log.map_or(&[][..], Vec::as_slice);
    let of_the_run = log.iter().filter(|line| line.time <= until).rev().take(ENTRIES);
    // An export may hold only the run after it, which has failed in the same way.
    let entries = of_the_run.chain(log.iter().rev().take(ENTRIES)).map(|line| &*line.text);
    let complaining = [end.message.as_str()].into_iter().chain(entries).find(|entry| last_complaint(entry).is_some());
    // The entry is masked whole, since a secret and its name may be on different lines.
    let entry = redactor.mask(complaining.unwrap_or(&end.message));
    let line = last_complaint(&entry).or(entry.lines().last())?;
    let is_stamp = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains([':', '-']);
    let words: Vec<&str> = line.split_whitespace().skip_while(is_stamp).collect();
    Some(clip(&words.join(" "), WORDS_BYTES).to_owned()).filter(|words| !words.is_empty())
}

fn last_complaint(entry: &str) -> Option<&str> {
    let is_frame = |line: &str| line.trim_start().starts_with("at ") || line.trim_start().starts_with("File \"");
    entry.lines().rev().find(|line| !is_frame(line) && COMPLAINT.is_match(line))
}
