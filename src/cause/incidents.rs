//! Tells the service which troubles are one incident.

use std::collections::BTreeSet;

use super::contest::Contest;
use crate::{
    cause,
    detect::{Analysis, signal_of, thresholds::CLEAR},
    record::{Alert, AnomalyType, Detail, Finding, Tool},
};

/// The best candidate's component, and those of its rivals. Another fault gets an incident of its own.
pub(crate) fn causes(analysis: &Analysis) -> BTreeSet<String> {
    let sides = Contest::new(analysis).sides;
    let best = BTreeSet::from_iter(sides.first().map(|side| side.component.clone()));
    let components = sides.iter().map(|side| side.component.clone());
    components.filter(|name| best.contains(name) || !is_other_fault(analysis, name, &best)).collect()
}

/// Equal for two baselines from which a reasoner would draw the same conclusion.
pub(crate) fn fingerprint(analysis: &Analysis) -> String {
    let sides = Contest::new(analysis).sides.into_iter();
    let sides =
        sides.map(|side| (&side.component, Some(side.anomaly_type), analysis.recent_changes(&side.component).count()));
    format!("{:?}", Vec::from_iter(BTreeSet::from_iter(sides)))
}

/// The component whose fault best accounts for the trouble of `component`, which may be that one itself.
pub(crate) fn origin_of<'a>(analysis: &'a Analysis, component: &'a str) -> &'a str {
    let best = cause::candidates(analysis).iter().find(|candidate| candidate.reaches.contains(component));
    best.map_or(component, |candidate| &candidate.component)
}

/// Whether the data shows the trouble of `component` to be another fault than that of `causes`. Where it cannot
/// tell, the trouble is taken to be one, since one page can name two alerts.
pub(crate) fn is_other_fault(analysis: &Analysis, component: &str, causes: &BTreeSet<String>) -> bool {
    is_down_apart_from(analysis, component, causes)
        || is_apart(analysis, component, causes, &linked_to(analysis, causes))
}

/// Whether the calls are known, and none links `component` to `causes`, however faint its trouble still is.
pub(crate) fn is_unlinked(analysis: &Analysis, component: &str, causes: &BTreeSet<String>) -> bool {
    analysis.graph.has(component)
        && causes.iter().all(|cause| analysis.graph.has(cause))
        && !linked_to(analysis, causes).contains(component)
}

/// Whether the data shows that the fault of `causes` is why an alert fires: what the alert watches has moved, on a
/// cause or as a symptom that leads back to one.
pub(crate) fn explains(analysis: &Analysis, alert: &Alert, causes: &BTreeSet<String>) -> bool {
    let Some((component, signal)) = alert.component.as_deref().zip(signal_of(alert, &analysis.config)) else {
        return false;
    };
    let leads_back = signal.is_symptom()
        && causes.contains(origin_of(analysis, component))
        && depends_on(analysis, component, causes);
    analysis.moved(component).any(|finding| finding.signal == signal) && (causes.contains(component) || leads_back)
}

/// Whether `component` calls one of `causes`, however indirectly.
pub(crate) fn depends_on(analysis: &Analysis, component: &str, causes: &BTreeSet<String>) -> bool {
    analysis.graph.below(component).into_iter().any(|callee| causes.contains(callee))
}

/// A component does not stop for the fault of one that it has no need of.
pub(crate) fn is_down_apart_from(analysis: &Analysis, component: &str, causes: &BTreeSet<String>) -> bool {
    if let Some(is_apart) = has_own_objects(analysis, component, causes) {
        return is_apart;
    }
    let is_outage =
        |finding: &Finding| finding.named_callee().is_none() && finding.anomaly_type() == AnomalyType::Unavailable;
    let shares_ground = causes.iter().any(|cause| analysis.grounds.contains(cause));
    analysis.moved(component).any(is_outage)
        && !causes.contains(component)
        && !shares_ground
        && !depends_on(analysis, component, causes)
}

/// Whether the faults of a component's objects are apart from `causes`. `None` if they do not tell.
fn has_own_objects(analysis: &Analysis, component: &str, causes: &BTreeSet<String>) -> Option<bool> {
    let faults: Vec<_> = analysis.moved(component).filter_map(Finding::fault).collect();
    let is_victim = causes.contains(component)
        || faults.iter().flat_map(|fault| &fault.waits_for).any(|cause| causes.contains(cause));
    if faults.is_empty() {
        None
    } else if is_victim {
        Some(false)
    } else {
        faults.iter().any(|fault| !fault.may_come_from_callee).then_some(true)
    }
}

pub(crate) fn is_silent(analysis: &Analysis, component: &str) -> bool {
    analysis.moved(component).any(|finding| finding.detail == Detail::Silence(Tool::Metrics))
}

fn is_apart(analysis: &Analysis, component: &str, causes: &BTreeSet<String>, linked: &BTreeSet<&str>) -> bool {
    if let Some(is_apart) = has_own_objects(analysis, component, causes) {
        return is_apart;
    }
    let origin = origin_of(analysis, component);
    if linked.contains(origin) || linked.contains(component) || !analysis.has_clear_finding(origin) {
        return false;
    }
    // Where no calls are known, a symptom may be anyone's, so only a strain or a restart shows a fault of its own.
    let is_mapped = analysis.graph.has(origin) || causes.iter().any(|cause| analysis.graph.has(cause));
    let is_own_fault = |finding: &Finding| {
        finding.urgency() >= CLEAR && !finding.signal.is_symptom() && finding.signal.urgency(false) >= 1.0
    };
    is_mapped || analysis.moved(origin).any(is_own_fault)
}

/// The causes, what calls them, and what they or their suffering callers call. Two faults below one suffering
/// caller are rival candidates of its trouble.
fn linked_to<'a>(analysis: &'a Analysis, causes: &'a BTreeSet<String>) -> BTreeSet<&'a str> {
    let above: BTreeSet<&str> = causes.iter().flat_map(|cause| analysis.graph.above(cause)).collect();
    let suffering = above.iter().copied().filter(|name| analysis.has_clear_finding(name));
    let mut linked = analysis.graph.with_all_below(suffering.chain(causes.iter().map(String::as_str)));
    linked.extend(above);
    linked
}

/// `causes`, and every component in trouble that is not known to have another fault.
pub(crate) fn reach(analysis: &Analysis, causes: &BTreeSet<String>) -> BTreeSet<String> {
    let linked = linked_to(analysis, causes);
    let affected = analysis.affected_components().into_iter().filter(|name| !is_apart(analysis, name, causes, &linked));
    affected.chain(causes.iter().cloned()).collect()
}
