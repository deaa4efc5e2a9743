//! Groups a log's warnings and errors into patterns, and finds those that are new or far more frequent.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    CLEAR, at,
    episode::{self, Episode},
    level::MOVED,
};
use crate::{
    config::{Pattern, Redactor, Rules},
    record::{Detail, LogLine, Shift, Signal, Window, clip},
};

/// Enough of a line to tell its pattern, and to quote.
const LINE_BYTES: usize = 400;
/// A warning counts for this much of an error.
const WARNING: f64 = 0.6;
/// Logs are sampled and chatty, so no count of lines outweighs a metric that moved thirtyfold.
const MAX_STRENGTH: f64 = 5.0;

/// The warnings and errors of one component.
pub(super) struct Complaints<'a> {
    component: &'a str,
    lines: usize,
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    signal: Signal,
    weight: f64,
    lines: Vec<&'a LogLine>,
}

/// 1 for an error, less for a warning, and `None` for a line that complains of nothing.
fn gravity(text: &str) -> Option<f64> {
    fn regex(pattern: &str) -> Regex {
        Pattern::try_from(pattern.to_owned()).expect("valid regex").0
    }
    static LEVEL: LazyLock<Regex> = LazyLock::new(|| {
        let names = "trace|debug|info|notice|warn|warning|error|err|severe|fatal|crit|critical|panic|emerg";
        let upper = names.to_uppercase();
        regex(&format!(r#"\b(?-i:{upper})\b|[\[<](?:{names})[\]>]|(?:level|severity|lvl)"?\s*[=:]\s*"?(?:{names})\b"#))
    });
    static TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\b(?:error|fail(?:ed|ure)|fatal|panic|refused|timed out|out of memory|killed|warning)\b|exception\b")
    });
    let text = &text[..text.floor_char_boundary(LINE_BYTES)];
    let Some(level) = LEVEL.find(text) else { return TROUBLE.is_match(text).then_some(WARNING) };
    let level = level.as_str().trim_end_matches([']', '>']).as_bytes();
    let is = |names: &[&str]| {
        names.iter().any(|name| level[level.len().saturating_sub(name.len())..].eq_ignore_ascii_case(name.as_bytes()))
    };
    match (is(&["trace", "debug", "info", "notice"]), is(&["warn", "warning"])) {
        (true, _) => None,
        (_, true) => Some(WARNING),
        _ => Some(1.0),
    }
}

impl<'a> Complaints<'a> {
    pub(super) fn new(component: &'a str, lines: &'a [LogLine], rules: Rules<'_>) -> Self {
        let mut miner = None;
        let mut groups: BTreeMap<_, Group<'a>> = BTreeMap::new();
        for (line, weight) in lines.iter().filter_map(|line| Some((line, gravity(&line.text)?))) {
            let miner = miner
                .get_or_insert_with(|| logdrain::Miner::builder().sim_threshold(0.7).build().expect("valid options"));
            let head = clip(line.text.lines().next().unwrap_or_default(), LINE_BYTES);
            // Words with digits are times, ids and counts: never what tells one message from another.
            let words: Vec<&str> = head
                .split([' ', '\t', ',', '"'])
                .filter(|word| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit()))
                .collect();
            let signal = rules.complaint(clip(&line.text, 4 * LINE_BYTES)).unwrap_or(Signal::Errors);
            let key = (miner.add(&words.join(" ")).cluster_id, signal, weight < 1.0);
            groups.entry(key).or_insert(Group { signal, weight, lines: Vec::new() }).lines.push(line);
        }
        Self { component, lines: lines.len(), groups: groups.into_values().collect() }
    }

    /// The stretch in which errors came far faster than ever before.
    pub(super) fn burst(&self, first: i64, last: i64) -> Option<Episode> {
        const BUCKETS: i64 = 60;
        let width = ((last - first) / BUCKETS + 1).max(1000);
        let errors = || {
            self.groups.iter().filter(|group| group.weight >= 1.0).flat_map(|group| &group.lines).map(|line| line.time)
        };
        let starts: Vec<i64> = (0..=(last - first) / width).map(|bucket| first + bucket * width).collect();
        let mut counts = vec![0.0; starts.len()];
        errors().for_each(|time| counts[((time - first) / width) as usize] += 1.0);
        let run =
            episode::strongest_run(&counts, |usual, level, spread| (level - usual) / spread.max(usual.sqrt()).max(0.5));
        match run.map(|run| run.episode(&starts, 1.0)) {
            Some(episode) => {
                let start = errors().filter(|time| *time >= episode.start).min()?;
                Some(Episode {
                    start,
                    end: episode.end.map(|end| end + width),
                    strength: episode.strength.min(MAX_STRENGTH),
                })
            }
            // A log of little but errors is not healthy, unless it was so all along beside calm metrics.
            None if errors().count() >= episode::MIN_POINTS.max(self.lines / 2) => {
                let start = errors().min()?;
                (start == first || start - first > (last - first) / 4).then_some(Episode {
                    start,
                    end: None,
                    strength: CLEAR,
                })
            }
            None => None,
        }
    }

    /// Rates are compared, not counts, since the logs may cover the two sides of the onset unequally.
    pub(super) fn shifts(&self, window: Window, (first, last): (i64, i64), redactor: &Redactor) -> Vec<Shift> {
        let (onset, end) = (window.onset.as_millisecond(), window.end.as_millisecond());
        let exposure = if first < onset { (last.min(end) - onset).max(1) as f64 / (onset - first) as f64 } else { 1.0 };
        let shift = |group: &Group<'_>| {
            let before = group.lines.iter().filter(|line| line.time < onset).count();
            let inside = || group.lines.iter().filter(|line| (onset..=end).contains(&line.time));
            let (example, during) = (inside().min_by_key(|line| line.time)?, inside().count());
            let expected = (before as f64 * exposure).max(0.5);
            // Logs that begin after the onset cannot tell a new complaint from an everyday one.
            let multiple = if first < onset { (during as f64 - expected) / expected.sqrt() } else { MOVED };
            let surged = during as f64 >= MOVED * expected && multiple >= MOVED;
            // One line is enough for an error that was never seen before.
            let new_error = before == 0 && group.weight >= 1.0;
            let head = redactor.mask(&example.text);
            let head = clip(head.lines().next().unwrap_or_default().trim(), LINE_BYTES);
            (surged || new_error).then(|| Shift {
                component: self.component.to_owned(),
                signal: group.signal,
                name: self.component.to_owned(),
                strength: multiple.max(MOVED).log2().min(MAX_STRENGTH) * group.weight,
                since: at(example.time),
                detail: Detail::Log { before, during, example: head.to_owned() },
            })
        };
        self.groups.iter().filter_map(shift).collect()
    }
}

/// The first and the last time in any log.
pub(super) fn span(logs: &BTreeMap<String, Vec<LogLine>>) -> (i64, i64) {
    logs.values()
        .flatten()
        .fold((i64::MAX, i64::MIN), |(first, last), line| (first.min(line.time), last.max(line.time)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stated_level_outranks_the_words_of_the_message() {
        let cases = [
            ("10:00 ERROR no route", Some(1.0)),
            (r#"{"level":"warn","msg":"slow"}"#, Some(WARNING)),
            ("[Sun Dec 04] [error] child died", Some(1.0)),
            ("10:00 INFO retried after error", None),
            ("level=info msg=\"0 failed\"", None),
            ("kernel: Out of memory: Killed process", Some(WARNING)),
            ("GET /info 200", None),
        ];
        for (line, expected) in cases {
            assert_eq!(gravity(line), expected, "{line}");
        }
    }
}
