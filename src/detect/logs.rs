//! Finds the log patterns that are new, far more frequent, or gone.

use std::collections::BTreeMap;

use super::{
    CLEAR, at,
    episode::{self, Episode},
    level::MOVED,
    patterns::{self, LINE_BYTES},
};
use crate::{
    config::{Redactor, Rules},
    record::{Detail, LogLine, Shift, Signal, Window, clip},
};

/// Where this many were due, the chance of none is that of three sigmas.
pub(super) const MISSED: f64 = 6.0;
/// Logs are sampled and chatty, so no count of lines outweighs a metric that moved thirtyfold.
const MAX_STRENGTH: f64 = 5.0;

/// The patterns in one component's log.
pub(super) struct Complaints<'a> {
    component: &'a str,
    lines: &'a [LogLine],
    groups: Vec<Group<'a>>,
    /// The patterns that complain of nothing.
    routine: Vec<patterns::Group>,
}

struct Group<'a> {
    signal: Signal,
    weight: f64,
    lines: Vec<&'a LogLine>,
}

impl<'a> Complaints<'a> {
    pub(super) fn new(component: &'a str, lines: &'a [LogLine], rules: Rules<'_>) -> Self {
        let (routine, grave): (Vec<_>, Vec<_>) =
            patterns::group(lines).into_iter().partition(|group| group.gravity == 0.0);
        let mut groups: BTreeMap<_, Group<'a>> = BTreeMap::new();
        for (pattern, group) in grave.iter().enumerate() {
            for line in group.lines.iter().map(|at| &lines[*at as usize]) {
                // One statement may log any exception, whose name is further down.
                let signal = rules.complaint(clip(&line.text, 4 * LINE_BYTES)).unwrap_or(Signal::Errors);
                groups
                    .entry((pattern, signal))
                    .or_insert(Group { signal, weight: group.gravity, lines: Vec::new() })
                    .lines
                    .push(line);
            }
        }
        Self { component, lines, groups: groups.into_values().collect(), routine }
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
            None if errors().count() >= episode::MIN_POINTS.max(self.lines.len() / 2) => {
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
        let sides = |lines: &mut dyn Iterator<Item = &LogLine>| {
            lines.fold((0, 0), |(before, during), line| {
                (before + usize::from(line.time < onset), during + usize::from((onset..=end).contains(&line.time)))
            })
        };
        let shift = |signal, strength, (before, during), example: &LogLine| Shift {
            component: self.component.to_owned(),
            signal,
            name: self.component.to_owned(),
            strength,
            since: at(example.time.max(onset)),
            detail: Detail::Log {
                before,
                during,
                example: clip(redactor.mask(&example.text).lines().next().unwrap_or_default().trim(), LINE_BYTES)
                    .to_owned(),
            },
        };
        let (all_before, all_during) = sides(&mut self.lines.iter());
        // A log that begins after the onset cannot tell a new complaint from an everyday one. One that holds nothing
        // but complaints was quiet before.
        let has_baseline = first < onset && (all_before > 0 || self.routine.is_empty());
        let surged = |group: &Group<'_>| {
            let (before, during) = sides(&mut group.lines.iter().copied());
            let example =
                group.lines.iter().filter(|line| (onset..=end).contains(&line.time)).min_by_key(|line| line.time)?;
            let expected = (before as f64 * exposure).max(0.5);
            let multiple = if has_baseline { (during as f64 - expected) / expected.sqrt() } else { MOVED };
            let has_surged = during as f64 >= MOVED * expected && multiple >= MOVED;
            // One line is enough for an error that was never seen before.
            let is_new_error = before == 0 && group.weight >= 1.0;
            let strength = multiple.max(MOVED).log2().min(MAX_STRENGTH) * group.weight;
            (has_surged || is_new_error).then(|| shift(group.signal, strength, (before, during), example))
        };
        // A step that is no longer reached, while the component goes on logging, is where requests now break off.
        let vanished = |group: &patterns::Group| {
            let lines = || group.lines.iter().map(|at| &self.lines[*at as usize]);
            let (before, during) = sides(&mut lines());
            let (began, example) = (lines().map(|line| line.time).min()?, lines().rfind(|line| line.time < onset)?);
            let expected = before.min(before * all_during / all_before) as f64;
            // What start-up or a batch job logs had stopped long before.
            let was_routine = 2 * (onset - example.time) <= onset - began;
            (during == 0 && was_routine && expected >= MISSED)
                .then(|| shift(Signal::Errors, expected.sqrt().log2().min(CLEAR), (before, 0), example))
        };
        self.groups.iter().filter_map(surged).chain(self.routine.iter().filter_map(vanished)).collect()
    }
}

/// The first and the last time in any log.
pub(super) fn span(logs: &BTreeMap<String, Vec<LogLine>>) -> (i64, i64) {
    logs.values()
        .flatten()
        .fold((i64::MAX, i64::MIN), |(first, last), line| (first.min(line.time), last.max(line.time)))
}
