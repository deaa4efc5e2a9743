//! Groups labelled sets by the system that they come from, so that each can be scored with weights fitted without it.

use std::collections::BTreeMap;

use super::fit::{Lesson, fit};
use crate::{cause::Scale, config::Weights};

#[derive(Default)]
pub(crate) struct Systems(BTreeMap<String, Vec<Lesson>>);

/// Sets whose names begin with the same word are of one system, as `shop-logs` and `shop-metrics` are.
fn system_of(set: &str) -> &str {
    set.split('-').next().unwrap_or(set)
}

impl Systems {
    pub(crate) fn add(&mut self, set: &str, lesson: Lesson) {
        self.0.entry(system_of(set).to_owned()).or_default().push(lesson);
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn incidents(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// The weights fitted on every system but that of the set `without`.
    pub(crate) fn fitted(&self, start: &Weights, without: Option<&str>) -> Weights {
        let kept = self.0.iter().filter(|(name, _)| without.is_none_or(|set| system_of(set) != *name));
        let systems: Vec<&[Lesson]> = kept.map(|(_, lessons)| lessons.as_slice()).collect();
        fit(&Scale::of(start), &systems).weights()
    }
}
