//! Gives each clear finding a size and a key, by which it is known when it comes again.

use std::collections::{BTreeMap, BTreeSet};

use super::{baseline::Baseline, watch::is_total};
use crate::record::{Detail, Gauge, Levels, Shift};

impl Baseline {
    /// Every clear finding on these components with its size, under a key that is the same when it comes again.
    pub(crate) fn sizes(&self, components: &BTreeSet<String>) -> BTreeMap<String, f64> {
        self.sized().filter(|found| components.contains(found.component)).map(|found| (found.key, found.size)).collect()
    }

    pub(crate) fn sized(&self) -> impl Iterator<Item = SizedFinding<'_>> {
        let other_leaps = self.leaps.iter().filter(|gauge| !self.clear().any(|shift| shift.name == gauge.name));
        let clear = self.clear().map(|shift| self.sized_shift(shift));
        clear.chain(other_leaps.map(|gauge| self.sized_leap(gauge)))
    }

    fn sized_shift<'a>(&'a self, shift: &'a Shift) -> SizedFinding<'a> {
        SizedFinding {
            key: key_of(&shift.component, &self.subject_of(shift)),
            component: &shift.component,
            series: self.series_of(shift).map(|series| series.name.as_str()),
            size: self.size_of(shift),
            is_total: is_total(shift),
        }
    }

    fn sized_leap<'a>(&self, gauge: &'a Gauge) -> SizedFinding<'a> {
        let shift = self.shifts(&gauge.component).iter().find(|shift| shift.name == gauge.name);
        SizedFinding {
            key: key_of(&gauge.component, &gauge.metric),
            component: &gauge.component,
            series: Some(&gauge.name),
            size: shift.and_then(Shift::levels).map_or(0.0, Levels::distance),
            is_total: shift.is_some_and(is_total),
        }
    }

    pub(super) fn subject_of(&self, shift: &Shift) -> String {
        match &shift.detail {
            Detail::Level(levels) => self.telemetry.series[levels.series].metric.clone(),
            Detail::Log { example, .. } => plain_words(example),
            Detail::Object(fault) => fault.reason.clone(),
            Detail::Spans { .. } => shift.name.clone(),
            Detail::Durations { .. } | Detail::Silence(_) | Detail::Condition(_) => shift.signal.noun().to_owned(),
        }
    }

    fn size_of(&self, shift: &Shift) -> f64 {
        match &shift.detail {
            Detail::Level(levels) => levels.distance(),
            Detail::Log { during, .. } => {
                let minutes = self.window.end.duration_since(self.window.onset).as_secs_f64().max(60.0) / 60.0;
                *during as f64 / minutes
            }
            Detail::Durations { before, during, .. } | Detail::Spans { before, during, .. } => (during - before).abs(),
            Detail::Silence(_) | Detail::Condition(_) | Detail::Object(_) => 1.0,
        }
    }
}

/// A finding, as an operator can call it normal.
pub(crate) struct SizedFinding<'a> {
    pub(crate) key: String,
    pub(crate) component: &'a str,
    /// The name of its series, if it has one.
    pub(crate) series: Option<&'a str>,
    pub(crate) size: f64,
    /// All requests fail, or a resource is full.
    pub(crate) is_total: bool,
}

/// `what` is a metric, or the words of a log line.
pub(crate) fn key_of(component: &str, what: &str) -> String {
    format!("{component}: {what}")
}

/// The start of a line, without what differs from one time to the next.
fn plain_words(line: &str) -> String {
    const WORDS: usize = 8;
    let words = line
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    words.take(WORDS).collect::<Vec<_>>().join(" ")
}
