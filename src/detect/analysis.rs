//! What detection hands to the forks.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use super::{
    closer::Onset,
    metrics::{related::Related, track::Track},
    statistics::{correlation, median_step},
    thresholds::{CHANGE_LAG_MS, CHANGE_LOOKBACK_MS, CLEAR},
};
use crate::{
    config::{Config, Rules},
    record::{
        Alert, Anomaly, AnomalyType, Candidate, Change, Finding, Gauge, Levels, Looks, Observation, Series, Severity,
        Shape, Signal, SimilarIncident, Survey, Telemetry, Tool, Window,
    },
    system::calls::CallGraph,
};

/// The anomaly, and how every series and log moved. It never changes: a closer look gives a new one.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) telemetry: Telemetry,
    pub(crate) config: Config,
    pub(crate) window: Window,
    pub(crate) graph: CallGraph,
    pub(crate) components: BTreeSet<String>,
    /// The nodes and zones that labels name.
    pub(crate) grounds: BTreeSet<String>,
    /// The signal that the alert watches, if its name tells.
    pub(crate) alerting: Option<Signal>,
    /// Of two moves that began within this many milliseconds, neither is known to be the first.
    pub(crate) step: i64,
    /// What the hypotheses' searches gave, kept for the next fork that asks.
    pub(crate) searched: OnceLock<Vec<Candidate>>,
    /// The past incidents that are like this one. They are set before any fork starts.
    pub(crate) recalled: OnceLock<Vec<SimilarIncident>>,
    /// The closer looks whose data it has taken in, beside the first reading.
    pub(crate) looks: Looks,
    /// With any looks, the component and the kind of fault that were likeliest without them.
    pub(crate) first_choice: Option<(String, AnomalyType)>,
    /// When components began to move, where a look at a finer step has shown that.
    pub(super) finer: BTreeMap<String, Onset>,
    pub(super) related: Vec<Related>,
    /// The series that their own past showed to be strange.
    pub(super) leaps: Vec<Gauge>,
    /// By component, the weightiest first. Steady series are here too.
    compared: BTreeMap<String, Vec<Finding>>,
    /// By component, the latest first: those on record, and the rollouts that series show.
    changes: BTreeMap<String, Vec<Change>>,
    anomaly: Anomaly,
}

/// What a survey makes of one window.
pub(super) struct Compared {
    /// Those that stayed steady too.
    pub(super) compared: Vec<Finding>,
    pub(super) graph: CallGraph,
    pub(super) rollouts: Vec<Change>,
    pub(super) related: Vec<Related>,
    pub(super) note: Option<String>,
}

impl Analysis {
    pub(super) fn new(mut telemetry: Telemetry, window: Window, comparison: Compared, config: &Config) -> Self {
        let Compared { compared, graph, rollouts, related, note } = comparison;
        telemetry.notes.extend(note);
        let alerting = telemetry.first_alert().and_then(|alert| signal_of(alert, config));
        let mut analysis = Self {
            components: BTreeSet::new(),
            grounds: telemetry.series.iter().flat_map(|series| &series.placement.grounds).cloned().collect(),
            step: telemetry.series.first().map_or(CHANGE_LAG_MS, |series| median_step(&series.times)),
            searched: OnceLock::new(),
            recalled: OnceLock::new(),
            leaps: Vec::new(),
            looks: Looks::new(),
            first_choice: None,
            finer: BTreeMap::new(),
            config: config.clone(),
            compared: findings_by_component(compared),
            changes: changes_by_component(&telemetry, rollouts),
            anomaly: anomaly_of_alert(&telemetry, alerting, window),
            telemetry,
            window,
            graph,
            alerting,
            related,
        };
        analysis.components = analysis.named_components();
        if let Some(symptom) = analysis.symptom() {
            analysis.anomaly = analysis.anomaly_of(symptom);
        }
        analysis
    }

    fn named_components(&self) -> BTreeSet<String> {
        let telemetry = &self.telemetry;
        let mut names: BTreeSet<&String> = telemetry.series.iter().map(|series| &series.component).collect();
        names.extend(telemetry.logs.keys());
        names.extend(telemetry.spans.keys());
        names.extend(telemetry.examined.iter().flat_map(|examined| examined.components.keys()));
        names.extend(self.compared.keys());
        names.extend(self.changes.keys());
        names.extend(&self.grounds);
        names.into_iter().cloned().chain(self.graph.components().map(str::to_owned)).collect()
    }

    /// What moved where the alert fired or, failing that, the weightiest finding.
    fn symptom(&self) -> Option<&Finding> {
        self.moved_at_the_alert().or_else(|| self.moved(self.troubled().first()?).next())
    }

    /// On the alert's component: the metric that the alert names, or else its signal, or else whatever weighs most.
    fn moved_at_the_alert(&self) -> Option<&Finding> {
        let alert = self.telemetry.first_alert()?;
        let component = alert.component.as_deref()?;
        let is_named = |finding: &&Finding| alert.metric.as_ref().is_some_and(|metric| finding.name.ends_with(metric));
        let named = self.moved(component).find(is_named);
        let of_its_signal = self.moved(component).find(|finding| Some(finding.signal) == self.alerting);
        named.or(of_its_signal).or(self.moved(component).next())
    }

    fn anomaly_of(&self, finding: &Finding) -> Anomaly {
        let metric =
            if finding.tool() == Tool::Logs { format!("log of {}", finding.name) } else { finding.name.clone() };
        Anomaly {
            // A complaint about a callee is, on the component that logs it, only a burst of errors.
            anomaly_type: if finding.named_callee().is_some() {
                AnomalyType::ErrorBurst
            } else {
                finding.anomaly_type()
            },
            detected_at: self.window.onset,
            metric: Some(metric),
            observed_value: finding.levels().map(|levels| levels.during),
            baseline: finding.levels().map(|levels| levels.before),
            affected_component: Some(finding.component.clone()),
        }
    }

    /// The symptom that detection saw.
    pub fn anomaly(&self) -> &Anomaly {
        &self.anomaly
    }

    /// Whether the telemetry names this component anywhere.
    pub fn has_component(&self, component: &str) -> bool {
        self.components.contains(component)
    }

    /// Whether a component is a workload or a node of a cluster, or has a faulty object in it.
    pub(crate) fn has_objects(&self, component: &str) -> bool {
        self.telemetry.is_in_cluster(component) || self.has_faulty_object(component)
    }

    pub(crate) fn has_faulty_object(&self, component: &str) -> bool {
        self.moved(component).any(|finding| finding.fault().is_some())
    }

    /// Whether a component has a finding that would be an anomaly by itself.
    pub(crate) fn has_clear_finding(&self, component: &str) -> bool {
        self.moved(component).any(|finding| finding.urgency() >= CLEAR)
    }

    /// The series that a finding is of, if it is of one. The finding may be another fork's, with other series.
    pub(crate) fn series_of(&self, finding: &Finding) -> Option<&Series> {
        Some(&self.telemetry.series[self.place_of(finding)?])
    }

    fn place_of(&self, finding: &Finding) -> Option<usize> {
        let all = &self.telemetry.series;
        let is_it = |at: &usize| all.get(*at).is_some_and(|series| series.name == finding.name);
        Some(finding.levels()?.series).filter(is_it).or_else(|| (0..all.len()).find(is_it))
    }

    pub(super) fn track(&self, finding: &Finding) -> Option<Track<'_>> {
        let (at, all) = (self.place_of(finding)?, &self.telemetry.series);
        Track::new(at, all, &self.related).or_else(|| Track::of_setting(at, all, &self.related))
    }

    /// All that was compared on a component, the weightiest first.
    pub(crate) fn compared(&self, component: &str) -> &[Finding] {
        self.compared.get(component).map_or(&[], Vec::as_slice)
    }

    /// A component's findings, the weightiest first.
    pub(crate) fn moved(&self, component: &str) -> impl Iterator<Item = &Finding> + use<'_> {
        self.compared(component).iter().take_while(|finding| finding.moved())
    }

    /// The components with a finding, by the weight of their weightiest.
    pub(crate) fn troubled(&self) -> Vec<&str> {
        let mut leading: Vec<&Finding> =
            self.compared.values().map(|own| &own[0]).filter(|finding| finding.moved()).collect();
        leading.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        leading.into_iter().map(|finding| finding.component.as_str()).collect()
    }

    /// The series that the first alert watches, if it names one.
    pub(crate) fn alerting_finding(&self) -> Option<&Finding> {
        let alert = self.telemetry.first_alert()?;
        let metric = alert.metric.as_ref()?;
        let is_watched = |finding: &&Finding| self.series_of(finding).is_some_and(|series| series.metric == *metric);
        self.compared(alert.component.as_ref()?).iter().find(is_watched)
    }

    /// How closely two series rise and fall together, from 0 to 1. `None` unless both are steps with common times.
    pub(crate) fn agreement(&self, one: &Finding, other: &Finding) -> Option<f64> {
        let track_of_step = |finding: &Finding| {
            finding.levels().filter(|levels| levels.shape == Shape::Step).and_then(|_| self.track(finding))
        };
        let one = track_of_step(one)?;
        let other = track_of_step(other)?;
        let pairs: Vec<(f64, f64)> =
            one.points().filter_map(|(time, value)| Some((value, other.value_at(time)?))).collect();
        correlation(&pairs).map(f64::abs)
    }

    /// Whether a finding is of a series that counts requests, as opposed to bytes or packets.
    pub(crate) fn counts_requests(&self, finding: &Finding) -> bool {
        finding.levels().and_then(|levels| self.related[levels.series].meaning).is_some_and(|meaning| meaning.requests)
    }

    /// Whether the level before the onset is that of an older instance.
    pub(crate) fn is_of_new_instance(&self, levels: &Levels) -> bool {
        self.related[levels.series].predecessor.is_some()
    }

    /// Whether anything at all is known of changes.
    pub(crate) fn knows_changes(&self) -> bool {
        self.telemetry.changes.is_some() || !self.changes.is_empty()
    }

    /// Every change to a component, the latest first.
    pub(crate) fn changes(&self, component: &str) -> &[Change] {
        self.changes.get(component).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn recent_changes(&self, component: &str) -> impl Iterator<Item = &Change> + use<'_> {
        let age = |change: &Change| self.window.onset.as_millisecond() - change.time.as_millisecond();
        self.changes(component)
            .iter()
            .filter(move |change| (-CHANGE_LAG_MS..=CHANGE_LOOKBACK_MS).contains(&age(change)))
    }

    pub(crate) fn was_just_changed(&self, component: &str) -> bool {
        self.recent_changes(component).next().is_some()
    }

    pub(crate) fn affected_components(&self) -> Vec<String> {
        self.troubled().into_iter().filter(|name| self.has_clear_finding(name)).map(str::to_owned).collect()
    }

    /// An anomaly that no alert confirms wakes nobody.
    pub(crate) fn severity(&self) -> Severity {
        self.telemetry.severity().unwrap_or(Severity::Medium)
    }

    /// The findings, the calls and the recent changes.
    pub fn survey(&self) -> Survey<'_> {
        let mut survey = Survey { window: self.window, findings: Vec::new(), calls: Vec::new(), changes: Vec::new() };
        for component in &self.components {
            survey.findings.extend(self.moved(component).map(Observation::of));
            survey.changes.extend(self.recent_changes(component));
            let known = self.graph.callees(component).filter(|callee| !self.graph.is_assumed(component, callee));
            survey.calls.extend(known.map(|callee| (component.as_str(), callee)));
        }
        survey.findings.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        survey
    }

    pub(crate) fn recall(&self, similar: Vec<SimilarIncident>) {
        self.recalled.get_or_init(|| similar);
    }

    pub(crate) fn similar(&self) -> &[SimilarIncident] {
        self.recalled.get().map_or(&[], Vec::as_slice)
    }
}

fn findings_by_component(mut all: Vec<Finding>) -> BTreeMap<String, Vec<Finding>> {
    all.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| (&a.name, a.since).cmp(&(&b.name, b.since))));
    let mut findings: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in all {
        findings.entry(finding.component.clone()).or_default().push(finding);
    }
    findings
}

fn changes_by_component(telemetry: &Telemetry, rollouts: Vec<Change>) -> BTreeMap<String, Vec<Change>> {
    let mut changes: BTreeMap<String, Vec<Change>> = BTreeMap::new();
    for change in telemetry.changes.iter().flatten().cloned().chain(rollouts) {
        changes.entry(change.component.clone()).or_default().push(change);
    }
    for own in changes.values_mut() {
        own.sort_by(|a, b| b.time.cmp(&a.time).then_with(|| a.description.cmp(&b.description)));
        // Several metrics may show the same new version.
        own.dedup_by(|one, other| (one.time, &one.description) == (other.time, &other.description));
    }
    changes
}

/// The signal that an alert watches, if its name tells.
pub(crate) fn signal_of(alert: &Alert, config: &Config) -> Option<Signal> {
    let name = alert.metric.as_ref().or(alert.name.as_ref())?;
    let signal = Rules(config).metric(name)?.signal;
    (signal != Signal::Other).then_some(signal)
}

/// What the alert alone says. It stands if nothing moved.
fn anomaly_of_alert(telemetry: &Telemetry, alerting: Option<Signal>, window: Window) -> Anomaly {
    let alert = telemetry.first_alert();
    Anomaly {
        anomaly_type: alerting.map_or(AnomalyType::Unknown, Signal::anomaly_type),
        detected_at: window.onset,
        metric: alert.and_then(|alert| alert.metric.clone()),
        observed_value: None,
        baseline: None,
        affected_component: alert.and_then(|alert| alert.component.clone()),
    }
}
