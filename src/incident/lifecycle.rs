//! How one incident changes with what a cycle saw. Pure.

use jiff::Timestamp;

use super::{decision, settling, sides::bears_out, trend};
use crate::{
    config::Config,
    detect::Presence,
    record::{Alert, Incident, IncidentKind, IncidentStatus, Outcome, Received, Report, Severity, Signature, Tracking},
};

const LABELS: usize = 30;
const VALUES_A_LABEL: usize = 50;
/// Each return of a cause doubles the calm that it takes to resolve, up to this many times.
pub(crate) const MAX_FLAPS: u32 = 5;

pub(crate) fn open(target: &str, kind: IncidentKind, now: Timestamp) -> Incident {
    Incident {
        id: format!("inc-{:012x}", fastrand::u64(..1 << 48)),
        target: target.to_owned(),
        kind,
        status: IncidentStatus::New,
        severity: Severity::Low,
        summary: String::new(),
        component: None,
        needs_decision: false,
        opened_at: now,
        updated_at: now,
        resolved_at: None,
        labels: Default::default(),
        alerts_firing: 0,
        is_calm: false,
        acknowledged: None,
        decisions: Vec::new(),
        feedback: None,
        closed: None,
        report: Report::default(),
        tracking: Tracking::default(),
    }
}

pub(super) fn take_alerts(incident: &mut Incident, alerts: &[&Received]) {
    incident.alerts_firing = alerts.iter().filter(|received| received.firing).count();
    for received in alerts {
        incident.severity = incident.severity.max(received.alert.severity_of_fault());
        note_kind(incident, &received.alert);
        for (name, value) in &received.labels {
            if incident.labels.len() < LABELS || incident.labels.contains_key(name) {
                let values = incident.labels.entry(name.clone()).or_default();
                if values.len() < VALUES_A_LABEL {
                    values.insert(value.clone());
                }
            }
        }
    }
    incident.report.severity = incident.report.severity.max(incident.severity);
}

pub(super) fn note_kind(incident: &mut Incident, alert: &Alert) {
    incident.tracking.kinds.insert(alert.kind());
    if incident.tracking.alerted.len() < VALUES_A_LABEL {
        incident.tracking.alerted.extend(alert.component.clone());
    }
}

/// A diagnosis is never replaced by the lack of one: a fault that is fading still had its cause. Nor is the
/// evidence for what an operator has decided replaced by a report that has none.
pub(crate) fn take_report(incident: &mut Incident, mut report: Report) {
    if incident.report.outcome == Outcome::Diagnosed && report.outcome != Outcome::Diagnosed {
        return;
    }
    // With no cause, its alerts are all that names it, even once they have ended.
    if report.alerts.is_empty() && report.outcome != Outcome::Diagnosed {
        report.alerts.clone_from(&incident.report.alerts);
    }
    if incident.labels.is_empty() && report.alerts.is_empty() {
        incident.severity = incident.severity.max(report.severity);
    }
    if bears_out(&report, &incident.decisions) {
        incident.tracking.set_aside.clear();
        incident.report = report;
    } else {
        incident.tracking.set_aside = report.sides();
    }
    incident.report.severity = incident.report.severity.max(incident.severity);
    decision::follow_decisions(incident);
}

/// `end` is that of the reading.
pub(super) fn take_presence(incident: &mut Incident, seen: &Presence, end: Timestamp, config: &Config, now: Timestamp) {
    let tracking = &mut incident.tracking;
    tracking.last_seen = tracking.last_seen.max(seen.seen_at.and_then(|time| Timestamp::from_millisecond(time).ok()));
    let is_calm = !seen.shows() && !seen.is_blind;
    tracking.calm_since = if is_calm { tracking.calm_since.or(Some(now)) } else { None };
    let is_long = |since: Option<Timestamp>, until: Timestamp| {
        since.is_some_and(|since| until.duration_since(since) >= config.alert_grace())
    };
    let has_long_been_well = is_long(tracking.calm_since, now) || is_long(tracking.last_seen, end);
    incident.is_calm = is_calm && has_long_been_well && tracking.last_seen.is_some() && incident.alerts_firing > 0;
    if seen.is_blind && !seen.shows() {
        return hold(incident, now);
    }
    let leading = seen.gauges.first().filter(|(name, _)| *name == tracking.gauges[0].name);
    let (extent, earlier) = leading.map_or((0.0, 0.0), |(_, extent)| (extent.now, extent.earlier));
    let is_worse = trend::take(&mut tracking.trend, extent, earlier, config.agent_incident_worsen_pct, end);
    tracking.worsened |= is_worse;
    settling::retire_gauges(incident, seen, end);
    go_on(incident, seen.shows(), config, now);
    if is_worse {
        incident.status = IncidentStatus::Worsening;
    }
}

/// Counts one more cycle in which the fault `shows` or not, and resolves the incident after enough calm ones.
pub(super) fn go_on(incident: &mut Incident, shows: bool, config: &Config, now: Timestamp) {
    let tracking = &mut incident.tracking;
    tracking.healthy_cycles = if shows || incident.alerts_firing > 0 { 0 } else { tracking.healthy_cycles + 1 };
    let for_flapping = 1 << tracking.flaps.min(MAX_FLAPS);
    let calm_needed = config.agent_incident_ongoing_gap.saturating_add(1).saturating_mul(for_flapping);
    let status = if incident.opened_at == now {
        IncidentStatus::New
    } else if tracking.healthy_cycles >= calm_needed {
        IncidentStatus::Resolved
    } else {
        IncidentStatus::Ongoing
    };
    set_status(incident, status, now);
}

/// For one that there is no data on.
pub(super) fn end_with_its_alerts(incident: &mut Incident, now: Timestamp) {
    if incident.alerts_firing == 0 {
        set_status(incident, IncidentStatus::Resolved, now);
    }
}

pub(super) fn close(incident: &mut Incident, signature: Signature) {
    incident.alerts_firing = 0;
    incident.is_calm = false;
    incident.closed = Some(signature.clone());
    set_status(incident, IncidentStatus::Resolved, signature.at);
}

/// Those who heard that it was resolved will hear of it again.
pub(super) fn reopen(incident: &mut Incident, now: Timestamp) {
    incident.closed = None;
    incident.resolved_at = None;
    incident.tracking.healthy_cycles = 0;
    incident.tracking.told.verdicts.clear();
    incident.tracking.told.conflicts.clear();
    set_status(incident, IncidentStatus::Ongoing, now);
}

fn set_status(incident: &mut Incident, status: IncidentStatus, now: Timestamp) {
    incident.status = status;
    incident.updated_at = now;
    if !incident.is_open() {
        incident.resolved_at = Some(now);
    }
    // One that was closed by hand may be opened again, and then needs its baseline.
    if !incident.is_open() && incident.closed.is_none() {
        incident.tracking.baseline.clear();
    }
}

/// Ends it because its target has left the config, which says nothing of the fault.
pub(crate) fn abandon(incident: &mut Incident, now: Timestamp) {
    incident.summary = format!("No longer watched, and perhaps not over: {}", incident.summary);
    set_status(incident, IncidentStatus::Resolved, now);
}

/// Nothing could be seen, which is no sign of health.
pub(super) fn hold(incident: &mut Incident, now: Timestamp) {
    incident.tracking.healthy_cycles = 0;
    incident.tracking.calm_since = None;
    incident.is_calm = false;
    set_status(incident, if incident.opened_at == now { IncidentStatus::New } else { IncidentStatus::Ongoing }, now);
}

#[cfg(test)]
mod tests;
