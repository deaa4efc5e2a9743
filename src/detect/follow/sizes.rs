//! Gives each clear finding a size and a key, by which it is known when it comes again.

use std::collections::{BTreeMap, BTreeSet};

use super::watch::is_total;
use crate::{
    detect::analysis::Analysis,
    record::{Detail, Finding, Gauge, Levels, key_of},
};

impl Analysis {
    /// Every clear finding on these components with its size, under a key that is the same when it comes again.
    pub(crate) fn sizes(&self, components: &BTreeSet<String>) -> BTreeMap<String, f64> {
        self.sized().filter(|found| components.contains(found.component)).map(|found| (found.key, found.size)).collect()
    }

    pub(crate) fn sized(&self) -> impl Iterator<Item = SizedFinding<'_>> {
        let other_leaps = self.leaps.iter().filter(|gauge| !self.clear().any(|finding| finding.name == gauge.name));
        let clear = self.clear().map(|finding| self.sized_finding(finding));
        clear.chain(other_leaps.map(|gauge| self.sized_leap(gauge)))
    }

    fn sized_finding<'a>(&'a self, finding: &'a Finding) -> SizedFinding<'a> {
        SizedFinding {
            key: key_of(&finding.component, &self.subject_of(finding)),
            component: &finding.component,
            series: self.series_of(finding).map(|series| series.name.as_str()),
            size: self.size_of(finding),
            is_total: is_total(finding),
        }
    }

    fn sized_leap<'a>(&self, gauge: &'a Gauge) -> SizedFinding<'a> {
        let finding = self.compared(&gauge.component).iter().find(|finding| finding.name == gauge.name);
        SizedFinding {
            key: key_of(&gauge.component, &gauge.metric),
            component: &gauge.component,
            series: Some(&gauge.name),
            size: finding.and_then(Finding::levels).map_or(0.0, Levels::distance),
            is_total: finding.is_some_and(is_total),
        }
    }

    pub(crate) fn subject_of(&self, finding: &Finding) -> String {
        match &finding.detail {
            Detail::Level(levels) => self.telemetry.series[levels.series].metric.clone(),
            Detail::Log { example, .. } => plain_words(example),
            Detail::Object(fault) => fault.reason.clone(),
            Detail::Spans { .. } => finding.name.clone(),
            Detail::Durations { .. } | Detail::Silence(_) | Detail::Condition(_) => finding.signal.noun().to_owned(),
        }
    }

    pub(crate) fn size_of(&self, finding: &Finding) -> f64 {
        match &finding.detail {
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

/// The start of a line, without what differs from one time to the next.
fn plain_words(line: &str) -> String {
    const WORDS: usize = 8;
    let words = line
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    words.take(WORDS).collect::<Vec<_>>().join(" ")
}
