//! What detection hands to the forks.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;

use super::{
    CLEAR,
    graph::CallGraph,
    rank::{self, Ranked, weighted},
};
use crate::{
    config::{Config, Rules},
    record::{Anomaly, AnomalyType, Change, Severity, Shift, Signal, Suspect, Telemetry, Window},
};

/// A change older than this at the onset is not "recent".
const CHANGE_LOOKBACK: SignedDuration = SignedDuration::from_mins(30);
/// Deploy tools often log a rollout when it ends, which is after its first pod went bad.
const CHANGE_LAG: SignedDuration = SignedDuration::from_mins(2);
/// A suspect with this share of the leader's score is too close to dismiss.
const CONTENDS: f64 = 0.85;
const MAX_CONTENDERS: usize = 4;

/// The anomaly, how every series and log moved, and the ranking of suspects. It never changes during a cycle.
#[derive(Debug)]
pub struct Baseline {
    pub(crate) telemetry: Telemetry,
    pub(crate) window: Window,
    pub(crate) graph: CallGraph,
    pub(crate) ranking: Vec<Ranked>,
    pub(super) components: BTreeSet<String>,
    /// By component, the weightiest first. Steady series are here too.
    shifts: BTreeMap<String, Vec<Shift>>,
    anomaly: Anomaly,
}

impl Baseline {
    pub(super) fn new(
        telemetry: Telemetry,
        window: Window,
        (mut all, traced): super::Measured,
        config: &Config,
    ) -> Self {
        all.sort_by(|a, b| {
            weighted(b).total_cmp(&weighted(a)).then_with(|| (&a.name, a.since).cmp(&(&b.name, b.since)))
        });
        let mut shifts: BTreeMap<String, Vec<Shift>> = BTreeMap::new();
        for shift in all {
            shifts.entry(shift.component.clone()).or_default().push(shift);
        }
        let graph = CallGraph::new(&telemetry, &traced);
        let measured = telemetry
            .series
            .iter()
            .map(|series| &series.component)
            .chain(telemetry.logs.keys())
            .chain(telemetry.spans.keys());
        let measured = measured.chain(telemetry.conditions.iter().map(|condition| &condition.component));
        let changed = telemetry.changes.iter().flatten().map(|change| &change.component);
        let components = measured.chain(changed).cloned().chain(graph.components().map(str::to_owned)).collect();
        let alert = telemetry.alerts.iter().min_by_key(|alert| alert.starts_at);
        let alerting = alert.and_then(|alert| Rules(config).metric(alert.metric.as_ref().or(alert.name.as_ref())?));
        let alerting = alerting.map(|meaning| meaning.signal).filter(|signal| *signal != Signal::Other);
        let anomaly = Anomaly {
            anomaly_type: alerting.map_or(AnomalyType::Unknown, Signal::anomaly_type),
            detected_at: window.onset,
            metric: alert.and_then(|alert| alert.metric.clone()),
            observed_value: None,
            baseline: None,
            affected_component: alert.and_then(|alert| alert.component.clone()),
        };
        let mut baseline = Self { telemetry, window, graph, ranking: Vec::new(), components, shifts, anomaly };
        baseline.ranking = rank::rank(&baseline, alerting);
        if let Some(seen) = baseline.symptom(alerting) {
            baseline.anomaly = seen;
        }
        baseline
    }

    /// What moved where the alert fired or, failing that, on the first suspect.
    fn symptom(&self, alerting: Option<Signal>) -> Option<Anomaly> {
        let named = |shift: &&Shift| self.anomaly.metric.as_ref().is_some_and(|metric| shift.name.ends_with(metric));
        let alerted = self.anomaly.affected_component.as_deref().and_then(|component| {
            let moved = || self.moved(component);
            moved().find(named).or(moved().find(|shift| Some(shift.signal) == alerting)).or(moved().next())
        });
        let shift =
            alerted.or_else(|| self.ranking.iter().find_map(|suspect| self.moved(&suspect.component).next()))?;
        Some(Anomaly {
            anomaly_type: shift.anomaly_type(),
            detected_at: self.window.onset,
            metric: Some(if shift.is_log() { format!("log of {}", shift.name) } else { shift.name.clone() }),
            observed_value: shift.levels().map(|levels| levels.during),
            baseline: shift.levels().map(|levels| levels.before),
            affected_component: Some(shift.component.clone()),
        })
    }

    /// The symptom that detection saw.
    pub fn anomaly(&self) -> &Anomaly {
        &self.anomaly
    }

    /// Every component in the order of the statistical ranking, the most suspect first.
    pub fn suspects(&self) -> Vec<Suspect> {
        self.ranking
            .iter()
            .map(|suspect| Suspect { component: suspect.component.clone(), score: suspect.score })
            .collect()
    }

    /// Whether the telemetry names this component anywhere.
    pub fn has_component(&self, component: &str) -> bool {
        self.components.contains(component)
    }

    pub(crate) fn shifts(&self, component: &str) -> &[Shift] {
        self.shifts.get(component).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn moved(&self, component: &str) -> impl Iterator<Item = &Shift> {
        self.shifts(component).iter().take_while(|shift| shift.moved())
    }

    pub(crate) fn ranked(&self, component: &str) -> Option<&Ranked> {
        self.ranking.iter().find(|suspect| suspect.component == component)
    }

    /// The first suspect, and those too close to it to dismiss that are not merely its victims.
    pub(crate) fn contenders(&self) -> Vec<&Ranked> {
        let Some(leader) = self.ranking.first().filter(|leader| leader.score > 0.0) else { return Vec::new() };
        let close = self.ranking[1..].iter().take_while(|suspect| suspect.score >= CONTENDS * leader.score);
        let rivals = close.filter(|suspect| !self.trail(&suspect.component).contains(&leader.component.as_str()));
        std::iter::once(leader).chain(rivals).take(MAX_CONTENDERS).collect()
    }

    /// `component`, then the one that explains it, and so on.
    pub(crate) fn trail<'a>(&'a self, component: &'a str) -> Vec<&'a str> {
        const LONGEST: usize = 12;
        let mut trail = vec![component];
        while let Some(next) = trail.last().and_then(|last| self.ranked(last)?.explained_by.as_deref()) {
            if trail.contains(&next) || trail.len() == LONGEST {
                break;
            }
            trail.push(next);
        }
        trail
    }

    pub(crate) fn recent_changes<'a>(&'a self, component: &'a str) -> impl Iterator<Item = &'a Change> {
        let recent =
            |change: &Change| (-CHANGE_LAG..=CHANGE_LOOKBACK).contains(&self.window.onset.duration_since(change.time));
        self.telemetry.changes.iter().flatten().filter(move |change| change.component == component && recent(change))
    }

    pub(crate) fn affected_components(&self) -> Vec<String> {
        let clear = |name: &&String| self.moved(name).next().is_some_and(|shift| weighted(shift) >= CLEAR);
        self.ranking.iter().map(|suspect| &suspect.component).filter(clear).cloned().collect()
    }

    /// An anomaly that no alert confirms wakes nobody.
    pub(crate) fn severity(&self) -> Severity {
        self.telemetry.severity().unwrap_or(Severity::Medium)
    }
}
