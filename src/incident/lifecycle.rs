//! How one incident changes with what a cycle saw. Pure.

use jiff::Timestamp;

use super::decision::apply_decisions;
use crate::{
    config::Config,
    detect::Baseline,
    record::{Course, Incident, IncidentKind, IncidentStatus, Outcome, Received, Report, Severity, Shift},
};

const LABELS: usize = 30;
const VALUES_A_LABEL: usize = 50;
/// Each return of a cause doubles the calm that it takes to resolve, up to this many times.
const MAX_FLAPS: u32 = 5;

impl Incident {
    pub(crate) fn open(target: &str, kind: IncidentKind, now: Timestamp) -> Self {
        Self {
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
            acknowledged: None,
            decisions: Vec::new(),
            feedback: None,
            report: Report::default(),
            course: Course::default(),
        }
    }

    pub(super) fn take_alerts(&mut self, alerts: &[&Received]) {
        self.alerts_firing = alerts.iter().filter(|received| received.firing).count();
        for received in alerts {
            self.severity = self.severity.max(received.alert.severity.unwrap_or(Severity::High));
            for (name, value) in &received.labels {
                if self.labels.len() < LABELS || self.labels.contains_key(name) {
                    let values = self.labels.entry(name.clone()).or_default();
                    values.extend((values.len() < VALUES_A_LABEL).then(|| value.clone()));
                }
            }
        }
    }

    /// Learns what the fault looks like. The first baseline of each series is the one that stays.
    pub(super) fn take_baseline(&mut self, baseline: &Baseline) {
        let (course, causes) = (&mut self.course, baseline.causes());
        if causes.is_empty() {
            return;
        }
        course.onset.get_or_insert(baseline.window.onset);
        course.signs.extend(baseline.signs(&causes).map(|shift| (shift.component.clone(), shift.signal)));
        course.components.extend(baseline.reach(&causes));
        course.causes.extend(causes);
        for (name, points) in baseline.pinned(&course.components) {
            course.baseline.entry(name).or_insert(points);
        }
    }

    /// A diagnosis is never replaced by the lack of one: a fault that is fading still had its cause.
    pub(super) fn take_report(&mut self, report: Report) {
        if self.report.outcome != Outcome::Diagnosed || report.outcome == Outcome::Diagnosed {
            if self.labels.is_empty() && report.alerts.is_empty() {
                self.severity = self.severity.max(report.severity);
            }
            self.report = report;
            apply_decisions(self);
        }
    }

    /// `present` holds the signs that show just now.
    pub(super) fn go_on(&mut self, present: &[Shift], config: &Config, now: Timestamp) {
        let course = &mut self.course;
        let extent =
            |shift: &Shift| shift.levels().map(|levels| (shift.name.clone(), (levels.during - levels.before).abs()));
        let mut extents = present.iter().filter_map(extent);
        let grown = match &course.extent {
            Some((name, before)) => extents
                .find(|(other, extent)| other == name && *extent > before * (1.0 + config.agent_incident_worsen_pct)),
            None => extents.next(),
        };
        let is_worse = grown.is_some() && course.extent.is_some();
        (course.extent, course.worsened) = (grown.or(course.extent.take()), course.worsened || is_worse);
        let is_live = !present.is_empty() || self.alerts_firing > 0;
        course.healthy_cycles = if is_live { 0 } else { course.healthy_cycles + 1 };
        let gap = config.agent_incident_ongoing_gap.saturating_add(1).saturating_mul(1 << course.flaps.min(MAX_FLAPS));
        let status = match () {
            () if self.opened_at == now => IncidentStatus::New,
            () if course.healthy_cycles >= gap => IncidentStatus::Resolved,
            () if is_worse => IncidentStatus::Worsening,
            () => IncidentStatus::Ongoing,
        };
        self.set_status(status, now);
    }

    fn set_status(&mut self, status: IncidentStatus, now: Timestamp) {
        (self.status, self.updated_at) = (status, now);
        if !self.is_open() {
            (self.resolved_at, self.course.baseline) = (Some(now), Default::default());
        }
    }

    /// Ends it because its target has left the config, which says nothing of the fault.
    pub(crate) fn abandon(&mut self, now: Timestamp) {
        self.summary = format!("No longer watched, and perhaps not over: {}", self.summary);
        self.set_status(IncidentStatus::Resolved, now);
    }

    /// Nothing could be seen, which is no sign of health.
    pub(super) fn hold(&mut self, now: Timestamp) {
        self.course.healthy_cycles = 0;
        self.set_status(if self.opened_at == now { IncidentStatus::New } else { IncidentStatus::Ongoing }, now);
    }
}
