//! Compares every series, log and trace of a survey before and after the onset.

use rayon::prelude::*;

use super::{
    analysis::Compared,
    cluster::objects::Objects,
    logs::findings::{self, Comparison},
    metrics::{rollouts, track::Track, unexplained},
    states, surprise,
    survey::Survey,
    thresholds::{CHANGE_LAG_MS, MOVED},
    time::Period,
    traces::Traces,
    weight,
};
use crate::{
    config::Redactor,
    record::{Change, Finding, Said, Window},
    system::{calls::CallGraph, directory::Directory},
};

impl Survey<'_> {
    pub(super) fn findings(self, window: Window) -> Compared {
        let mut graph = self.call_graph();
        let redactor = Redactor::new(self.config);

        let mut compared: Vec<Finding> =
            self.tracks().filter_map(|track| unexplained::compare(&track, window)).collect();
        compared.extend(self.changed_settings(window));
        compared.extend(self.silences_in(window));
        compared.extend(states::conditions(&self.telemetry.conditions));
        compared.extend(self.findings_in_logs(window, &graph, &redactor));
        compared.extend(self.findings_in_traces(window, &redactor));

        for finding in &compared {
            if let Some(callee) = finding.named_callee() {
                graph.add_complaint(&finding.component, callee);
            }
        }
        weight::weigh(&mut compared, &self.telemetry.series, &graph);

        // The faults of objects come last, since an old one counts only if a weighty finding points at it.
        let (faults, note) = Objects::of(self.telemetry).findings(window, &compared);
        compared.extend(faults);
        for finding in compared.iter_mut().filter(|finding| finding.moved() && !finding.has_own_past()) {
            finding.surprise = surprise::of_distance(finding.strength.exp2());
        }
        Compared { compared, graph, rollouts: self.rollouts(), related: self.related, note }
    }

    /// A limit or a version says nothing about health, but one that changes at the onset is a surprise.
    fn changed_settings(&self, window: Window) -> impl Iterator<Item = Finding> {
        let settings =
            (0..self.related.len()).filter_map(|at| Track::of_setting(at, &self.telemetry.series, &self.related));
        let changed = settings.filter_map(move |track| unexplained::compare(&track, window)).filter(Finding::moved);
        changed.map(|finding| Finding {
            strength: MOVED.log2(),
            weight: weight::of_surprise(finding.surprise),
            ..finding
        })
    }

    fn call_graph(&self) -> CallGraph {
        let mut graph = CallGraph::new(self.telemetry);
        for visit in &self.visits {
            if let Some(caller) = visit.caller {
                graph.add(caller, visit.component);
            }
        }
        graph.assume_by_role(self.telemetry, self.config);
        for (caller, callee) in self.calls_in_earlier_errors(&graph) {
            graph.add_complaint(caller, &callee);
        }
        graph
    }

    /// A fault that is over is not blamed, but its errors still show who calls whom.
    fn calls_in_earlier_errors(&self, graph: &CallGraph) -> Vec<(&str, String)> {
        const ASKED: usize = 30;
        if self.logs.iter().all(|log| log.earlier_errors.is_empty()) {
            return Vec::new();
        }
        let directory = Directory::new(self.telemetry, graph, self.config);
        let mut calls = Vec::new();
        for log in &self.logs {
            for line in log.earlier_errors.iter().step_by(log.earlier_errors.len() / ASKED + 1) {
                let call = directory.failed_call(log.component, &Said::in_entry(&line.text), None, None);
                let known = call.and_then(|call| call.callee).filter(|callee| graph.has(callee));
                calls.extend(known.map(|callee| (log.component, callee)));
            }
        }
        calls
    }

    fn silences_in(&self, window: Window) -> impl Iterator<Item = Finding> {
        let during = window.onset.as_millisecond() - CHANGE_LAG_MS..=window.end.as_millisecond();
        self.silences.iter().filter(move |finding| during.contains(&finding.since.as_millisecond())).cloned()
    }

    fn findings_in_logs(&self, window: Window, graph: &CallGraph, redactor: &Redactor) -> Vec<Finding> {
        let times = self.telemetry.logs.values().flatten().map(|line| line.time);
        let Some(logged) = Period::covering(times) else { return Vec::new() };
        let window = self.window_for_data_from(logged.first, window);
        let mut directory = Directory::new(self.telemetry, graph, self.config);
        for log in &self.logs {
            for (_, port) in &log.starts {
                directory.ports.entry(log.component).or_default().insert(*port);
            }
            if log.is_idle(window) {
                directory.idle.insert(log.component);
            }
        }
        let comparison = Comparison {
            window,
            logged,
            bygones: &self.bygones,
            directory: &directory,
            telemetry: self.telemetry,
            redactor,
        };
        self.logs.par_iter().flat_map_iter(|log| findings::of(log, &comparison)).collect()
    }

    fn findings_in_traces(&self, window: Window, redactor: &Redactor) -> Vec<Finding> {
        let first = self.visits.first().map_or(0, |visit| visit.span.start);
        Traces { visits: &self.visits, window: self.window_for_data_from(first, window), redactor }.findings()
    }

    /// A cluster says what was changed, where series show only that something was.
    fn rollouts(&self) -> Vec<Change> {
        let stated = self.telemetry.examined.as_ref().map_or(&[][..], |examined| &examined.rollouts);
        let mut shown = rollouts::rollouts(&self.telemetry.series, &self.related);
        shown.retain(|change| stated.iter().all(|other| other.component != change.component));
        [stated, &shown].concat()
    }

    /// Logs and traces are often kept for a shorter time than metrics. If they begin after the onset, the alert
    /// divides them.
    fn window_for_data_from(&self, first: i64, window: Window) -> Window {
        match self.telemetry.first_alert() {
            Some(alert) if first >= window.onset.as_millisecond() => {
                Window { onset: alert.starts_at.max(window.onset), ..window }
            }
            _ => window,
        }
    }
}
