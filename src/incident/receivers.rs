//! Decides who hears of an alert, and of an event. Pure.

use crate::{
    config::{Config, Receiver},
    record::{Event, Incident, NO_TARGET, Received, Severity},
};

/// Those whose filters an alert passes. Only its own labels and severity count, and nothing of its incident.
pub(super) fn of_alert<'a>(received: &Received, target: &str, config: &'a Config) -> Vec<&'a Receiver> {
    let mut takers: Vec<&Receiver> = config.notify.iter().collect();
    takers.retain(|receiver| received.has_labels(&receiver.labels));
    takers.retain(|receiver| received.alert.labelled_severity() >= least_severity(receiver));
    // One that matches no target would pass no filter of targets, so that gives way if it leaves nobody.
    if target != NO_TARGET || takers.iter().any(|receiver| watches(receiver, target)) {
        takers.retain(|receiver| watches(receiver, target));
    }
    takers
}

/// Whether a receiver hears of an incident apart from its alerts. A fault in the data is told as an anomaly would be,
/// whoever has heard of the alerts that it came with.
pub(super) fn takes(receiver: &Receiver, incident: &Incident) -> bool {
    if incident.tracking.kinds.is_empty() {
        return covers(receiver, incident) && incident.severity >= least_severity(receiver);
    }
    let takes_anomalies = receiver.labels.is_empty() && Severity::Medium >= least_severity(receiver);
    takes_anomalies && watches(receiver, &incident.target) && incident.tracking.last_seen.is_some()
}

pub(super) fn listens_to(receiver: &Receiver, event: Event) -> bool {
    let is_listed = |event| receiver.events.contains(&event);
    receiver.events.is_empty() || is_listed(event) || (event == Event::Alert && is_listed(Event::Opened))
}

/// A conflict needs a person, and so does a trouble of forkdx's own.
pub(super) fn must_reach_somebody(event: Event) -> bool {
    matches!(event, Event::Conflict | Event::Blind | Event::Undelivered)
}

/// For what every filter turns away: those of `able` that are nearest to the incident and, if possible, wake nobody.
pub(super) fn last_resort<'a>(incident: &Incident, able: &[&'a Receiver]) -> Vec<&'a Receiver> {
    let distance = |receiver: &Receiver| (!covers(receiver, incident), receiver.is_pager());
    let nearest = able.iter().map(|receiver| distance(receiver)).min();
    able.iter().copied().filter(|receiver| Some(distance(receiver)) == nearest).collect()
}

fn covers(receiver: &Receiver, incident: &Incident) -> bool {
    watches(receiver, &incident.target) && incident.has_labels(&receiver.labels)
}

fn watches(receiver: &Receiver, target: &str) -> bool {
    receiver.targets.is_empty() || receiver.targets.iter().any(|name| name == target)
}

fn least_severity(receiver: &Receiver) -> Severity {
    receiver.min_severity.unwrap_or(if receiver.is_pager() { Severity::High } else { Severity::Low })
}
