//! The lines that have been read, and what is missing from them. The settled slices are kept for the next reading.

use std::collections::{BTreeMap, BTreeSet};

use super::{Found, Slices, Window, pager::Paged, sample::Sample};
use crate::{
    record::{LogLine, Telemetry},
    text::{counted, some_of},
};

/// A shipper delivers lines late, so a slice is read again until it has been over for this long.
const SETTLED_AFTER_SECONDS: i128 = 60;
const NAMED_COMPONENTS: usize = 5;
const UNREAD_ERRORS: &str = "errors may be among the unread lines";

#[derive(Default)]
pub(in crate::source) struct Reading {
    /// By time and id, which drops the lines that came twice.
    lines: BTreeMap<(i128, String), Option<(String, LogLine)>>,
    thinned: Vec<Thinned>,
    /// Why something is missing that was not left out on purpose.
    lost: Option<String>,
    /// What lies before this time need not be read again.
    settled_until: i128,
}

/// The lines of one component in one slice, of which only a sample was read.
struct Thinned {
    time: i128,
    component: String,
    may_hide_complaints: bool,
}

impl Reading {
    pub(super) fn size(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn is_sampled(&self) -> bool {
        !self.thinned.is_empty()
    }

    pub(in crate::source) fn is_whole(&self) -> bool {
        !self.is_sampled() && self.lost.is_none()
    }

    /// Drops what has left the window or must be read again, and gives the slices to read.
    pub(super) fn keep_settled(&mut self, all: Slices) -> Slices {
        let fresh = all.since(self.settled_until);
        let kept = all.start..fresh.start;
        self.lines.retain(|(time, _), _| kept.contains(time));
        self.thinned.retain(|thinned| kept.contains(&thinned.time));
        self.lost = None;
        self.settled_until = fresh.start;
        fresh
    }

    /// Slices with a gap do not settle, since the gap would never be filled.
    pub(super) fn settle(&mut self, fresh: Slices, window: Window) {
        if self.lost.is_none() {
            self.settled_until = fresh.start.max(window.end.min(window.now - SETTLED_AFTER_SECONDS * window.second()));
        }
    }

    pub(super) fn lose(&mut self, reason: Option<String>) {
        self.lost = self.lost.take().or(reason);
    }

    pub(super) fn add(&mut self, paged: Paged) {
        self.add_lines(paged.lines);
        self.lose(paged.lost);
    }

    pub(super) fn add_lines(&mut self, lines: impl IntoIterator<Item = Found>) {
        self.lines.extend(lines.into_iter().map(|found| ((found.time, found.id), found.line)));
    }

    pub(super) fn add_sample(&mut self, sample: Sample) {
        if sample.is_thinned() {
            let may_hide_complaints = sample.may_hide_complaints();
            let writers = sample.lines.values().filter_map(|found| Some((&found.line.as_ref()?.0, found.time)));
            for (component, time) in BTreeMap::from_iter(writers) {
                self.thinned.push(Thinned { time, component: component.clone(), may_hide_complaints });
            }
            self.lose(sample.lines.is_empty().then(|| "it gives none of some lines that it has counted".into()));
        }
        self.lose(sample.lost);
        self.add_lines(sample.lines.into_values());
    }

    /// The documents of the window that have no message.
    pub(in crate::source) fn without_message(&self) -> usize {
        self.lines.values().filter(|line| line.is_none()).count()
    }

    /// `server` is its name, and `setting` the one with which a user chooses fewer lines.
    pub(in crate::source) fn telemetry(&self, window: Window, server: &str, setting: &str) -> Telemetry {
        let mut telemetry = Telemetry::default();
        let within = self.lines.iter().filter(|((time, _), _)| (window.start..=window.end).contains(time));
        for (component, line) in within.filter_map(|(_, line)| line.as_ref()) {
            telemetry.logs.entry(component.clone()).or_default().push(line.clone());
        }
        if let Some(lost) = &self.lost {
            telemetry.blind_spots.push(format!("{UNREAD_ERRORS} of {server}: {lost}"));
        }
        if let Some(components) = self.thinned_components(true) {
            telemetry.blind_spots.push(format!(
                "{UNREAD_ERRORS} of {server}: the errors and warnings of {components} were counted, and only a sample \
                 was read. Narrow `{setting}`, or raise `max_lines`"
            ));
        }
        if let Some(components) = self.thinned_components(false) {
            let lines = || telemetry.logs.values().flatten();
            telemetry.notes.push(format!(
                "The routine lines of {components} were counted, and sampled over the whole window. Of {} in {server}, \
                 {} were read.",
                counted(LogLine::total(lines()), "line"),
                lines().count(),
            ));
        }
        telemetry
    }

    fn thinned_components(&self, may_hide_complaints: bool) -> Option<String> {
        let thinned = self.thinned.iter().filter(|thinned| thinned.may_hide_complaints == may_hide_complaints);
        let components = Vec::from_iter(BTreeSet::from_iter(thinned.map(|thinned| thinned.component.clone())));
        (!components.is_empty()).then(|| some_of(&components, NAMED_COMPONENTS))
    }
}
