//! Sorts findings into troubles: what there is to explain, with each symptom counted once however many series show it.

use std::collections::BTreeMap;

use super::shares::PARTLY;
use crate::{
    detect::{
        Analysis,
        thresholds::{SOLID, TELLING},
        weight::INCIDENTAL,
    },
    record::{AnomalyType, Finding, Signal, cluster::Fault},
};

/// A trouble of under this share of the heaviest is left out.
const NEGLIGIBLE: f64 = 0.05;
/// A finding from another kind of data adds this much of its weight to a trouble.
const SECOND_SIGN: f64 = 0.5;
/// The least weight of what an alert fired on.
const ALERTED: f64 = 0.5;
/// What is left of a trouble of another kind than the alert's, or off its calls.
const OFF_THE_ALERT: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Work takes longer, or piles up.
    Slow,
    Failing,
    /// It restarts, or is gone.
    Down,
    /// A resource, or a series of unknown meaning, is out of its range.
    Strain,
    /// More traffic.
    Surge,
    /// Less traffic.
    TrafficDrop,
    /// It was changed just before it began to suffer, which is a coincidence unless something explains it.
    Changed,
}

impl Kind {
    pub(super) fn of(finding: &Finding) -> Self {
        match finding.signal {
            _ if finding.fault().is_some() => Self::Down,
            _ if finding.failed_call().is_some() => Self::Failing,
            Signal::Traffic if finding.fell() => Self::TrafficDrop,
            Signal::Availability if finding.anomaly_type() == AnomalyType::Unavailable => Self::Down,
            signal => Self::of_signal(signal),
        }
    }

    fn of_signal(signal: Signal) -> Self {
        if signal.is_delay() {
            Self::Slow
        } else if signal.is_failure() {
            Self::Failing
        } else if signal.is_outage() {
            Self::Down
        } else if signal.is_load() {
            Self::Surge
        } else {
            Self::Strain
        }
    }

    /// Whether a caller would notice it.
    pub(super) fn is_symptom(self) -> bool {
        matches!(self, Self::Slow | Self::Failing | Self::Down)
    }
}

/// The findings of one kind on one component.
#[derive(Debug)]
pub(super) struct Trouble<'a> {
    pub(super) component: &'a str,
    pub(super) kind: Kind,
    /// For failed calls, the callee that they name.
    pub(super) callee: Option<&'a str>,
    /// The weightiest first.
    pub(super) findings: Vec<&'a Finding>,
    /// The complaints of others that name this component, the weightiest first.
    pub(super) complaints: Vec<&'a Finding>,
    /// How much it counts towards all that there is to explain.
    pub(super) weight: f64,
}

impl<'a> Trouble<'a> {
    /// Its own weightiest finding or the weightiest complaint about it, whichever weighs more.
    pub(super) fn lead(&self) -> Option<&'a Finding> {
        let own = self.findings.first().filter(|finding| finding.moved());
        self.complaints.first().into_iter().chain(own).copied().max_by(|a, b| a.weight.total_cmp(&b.weight))
    }

    /// The weightiest fault of an object among its findings. Of equals, one that says more than that a pod is unwell.
    pub(super) fn fault(&self) -> Option<(&'a Finding, &'a Fault)> {
        let faults = self.findings.iter().filter_map(|finding| Some((*finding, finding.fault()?)));
        let depth = |fault: &Fault| (fault.waits_for.is_empty(), !fault.may_come_from_callee);
        faults.rev().max_by(|(a, a_fault), (b, b_fault)| {
            a.weight.total_cmp(&b.weight).then(depth(a_fault).cmp(&depth(b_fault)))
        })
    }

    /// Whether an object shows it to be a fault that no callee can bring about.
    pub(super) fn is_its_own(&self) -> bool {
        self.fault().is_some_and(|(_, fault)| !fault.may_come_from_callee)
    }

    /// 1 if its objects wait for `component`, and less if they have another fault beside that.
    pub(super) fn waits_for(&self, component: &str) -> f64 {
        let faults = || self.findings.iter().filter_map(|finding| finding.fault());
        let waits = faults().any(|fault| fault.waits_for.iter().any(|cause| cause == component));
        let has_its_own = faults().any(|fault| fault.waits_for.is_empty() && !fault.may_come_from_callee);
        f64::from(waits) * if has_its_own { PARTLY } else { 1.0 }
    }

    /// How strongly it shows, wherever the alert fired.
    pub(super) fn force(&self) -> f64 {
        match self.lead() {
            Some(lead) => lead.weight,
            None if self.findings.is_empty() => 0.0,
            // An alert fired on it, though it moved too little to be a finding.
            None => SOLID,
        }
    }

    /// When its weightier findings began, in epoch milliseconds.
    pub(super) fn since(&self) -> i64 {
        let telling =
            self.findings.iter().chain(&self.complaints).filter(|finding| finding.weight >= TELLING * self.force());
        telling.map(|finding| finding.since.as_millisecond()).min().unwrap_or(i64::MIN)
    }
}

/// In order of component, kind and callee.
pub(super) fn troubles(analysis: &Analysis) -> Vec<Trouble<'_>> {
    let troubled = analysis.troubled();
    let findings = || troubled.iter().flat_map(|component| analysis.moved(component));
    let least = NEGLIGIBLE * findings().next().map_or(0.0, |heaviest| heaviest.weight);
    let mut all = BTreeMap::new();
    for finding in findings().filter(|finding| finding.weight >= least) {
        entry(&mut all, &finding.component, Kind::of(finding), finding.named_callee()).findings.push(finding);
        if let Some(callee) = finding.named_callee() {
            entry(&mut all, callee, Kind::Failing, None).complaints.push(finding);
        }
    }
    for trouble in all.values_mut() {
        trouble.complaints.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        trouble.weight = weight(&trouble.findings);
    }
    add_changes(analysis, &mut all);
    add_alert(analysis, &mut all);
    let mut all: Vec<Trouble<'_>> = all.into_values().collect();
    count_once(Kind::Surge, &mut all);
    count_once(Kind::TrafficDrop, &mut all);
    discount_what_the_alert_is_not_about(analysis, &mut all);
    all
}

/// The same requests pass through many components, so a move of traffic on all of them is one trouble.
fn count_once(kind: Kind, all: &mut [Trouble<'_>]) {
    let weights = || all.iter().filter(|trouble| trouble.kind == kind).map(|trouble| trouble.weight);
    // Traffic on one component has half the weight that its size would give it.
    let together = weights().fold(0.0, f64::max) / INCIDENTAL;
    let scale = (together / weights().sum::<f64>()).min(1.0);
    for trouble in all.iter_mut().filter(|trouble| trouble.kind == kind) {
        trouble.weight *= scale;
    }
}

type Sorted<'a> = BTreeMap<(&'a str, Kind, Option<&'a str>), Trouble<'a>>;

fn entry<'m, 'a>(
    all: &'m mut Sorted<'a>,
    component: &'a str,
    kind: Kind,
    callee: Option<&'a str>,
) -> &'m mut Trouble<'a> {
    let empty = Trouble { component, kind, callee, findings: Vec::new(), complaints: Vec::new(), weight: 0.0 };
    all.entry((component, kind, callee)).or_insert(empty)
}

/// Five percentiles of one latency are one piece of evidence. A log that says the same is a second.
fn weight(findings: &[&Finding]) -> f64 {
    // What has no known meaning may be a cause, but is not known to be trouble.
    let mut findings = findings.iter().filter(|finding| finding.signal != Signal::Other);
    let Some(first) = findings.next() else { return 0.0 };
    let second = findings.find(|other| other.tool() != first.tool());
    first.weight + SECOND_SIGN * second.map_or(0.0, |second| second.weight)
}

/// A change is no trouble in itself, so it has no weight. It is listed if its component or a caller of that suffers.
fn add_changes<'a>(analysis: &'a Analysis, all: &mut Sorted<'a>) {
    let suffers = |component: &str| analysis.moved(component).any(|finding| finding.signal != Signal::Other);
    for component in analysis.components.iter().filter(|name| analysis.was_just_changed(name)) {
        let may_have_caught =
            |caller: &&str| analysis.moved(caller).filter_map(Finding::fault).all(|fault| fault.may_come_from_callee);
        if suffers(component) || analysis.graph.callers(component).filter(may_have_caught).any(suffers) {
            entry(all, component, Kind::Changed, None);
        }
    }
}

/// What an alert fired on needs explaining, even where it moved too little to be a finding.
fn add_alert<'a>(analysis: &'a Analysis, all: &mut Sorted<'a>) {
    let Some(watched) = analysis.alerting_finding().filter(|finding| Kind::of(finding).is_symptom() && !all.is_empty())
    else {
        return;
    };
    let trouble = entry(all, &watched.component, Kind::of(watched), None);
    trouble.weight = trouble.weight.max(ALERTED);
    if trouble.findings.is_empty() {
        trouble.findings.push(watched);
    }
}

/// The alert says what must be explained: its kind of symptom, on its component and what that calls, rising and falling
/// with its series.
fn discount_what_the_alert_is_not_about(analysis: &Analysis, all: &mut [Trouble<'_>]) {
    let graph = &analysis.graph;
    let alerted = analysis.telemetry.alerts.iter().filter_map(|alert| alert.component.as_deref());
    let path = graph.with_all_below(alerted.filter(|component| graph.has(component)));
    let alerting = analysis.alerting.map(Kind::of_signal).filter(|kind| kind.is_symptom());
    let watched = analysis.alerting_finding();
    for trouble in all {
        let is_off_path = !path.is_empty() && graph.has(trouble.component) && !path.contains(trouble.component);
        let is_off_topic = alerting
            .is_some_and(|kind| trouble.kind.is_symptom() && (trouble.kind == Kind::Slow) != (kind == Kind::Slow));
        trouble.weight *= OFF_THE_ALERT.powi(i32::from(is_off_path) + i32::from(is_off_topic));
        let agreements = trouble.findings.iter().take(5).filter_map(|finding| analysis.agreement(watched?, finding));
        if let Some(agreement) = agreements.reduce(f64::max) {
            // A trouble that does not follow the alert's series at all still keeps this much.
            const LEAST: f64 = 0.25;
            trouble.weight *= LEAST + (1.0 - LEAST) * agreement;
        }
    }
}
