//! Gives each new alert to the open incident that it belongs to, or to a new one. It is told either way.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{
    lifecycle,
    memory::{MAX_OPEN, Memory},
    reading::Reading,
};
use crate::{
    cause::incidents,
    config::Config,
    detect::{Analysis, Detection, detect},
    diagnosis::without_cause,
    record::{Alert, Incident, IncidentKind, Outcome, Received, Report, Telemetry, Tracking},
};

const ALERTS_A_REPORT: usize = 20;

pub(super) fn alerts_of<'a>(incident: &Incident, alerts: &'a [Received]) -> Vec<&'a Received> {
    alerts.iter().filter(|received| received.incident_id.as_ref() == Some(&incident.id)).collect()
}

/// Of a storm, the earliest alert on each component.
pub(super) fn sample(alerts: &[&Received]) -> Vec<Alert> {
    let mut alerts = alerts.to_vec();
    let mut seen = BTreeSet::new();
    alerts.sort_by_key(|received| received.alert.starts_at);
    if alerts.len() > ALERTS_A_REPORT {
        alerts.retain(|received| seen.insert(&received.alert.component));
    }
    alerts.into_iter().take(ALERTS_A_REPORT).map(|received| received.alert.clone()).collect()
}

/// Whether an alert is of an incident's fault.
#[derive(PartialEq)]
enum Belongs {
    Yes,
    No,
    CannotTell,
}

fn belongs(incident: &Incident, alert: &Alert, overview: Option<&Analysis>, now: Timestamp) -> Belongs {
    let Tracking { alerted, causes, components, kinds, .. } = &incident.tracking;
    let Some(name) = alert.component.as_deref() else {
        // It may be about anything, so it confirms an anomaly that no other alert has claimed.
        return if kinds.is_empty() && !alert.is_of_failed_query() { Belongs::Yes } else { Belongs::CannotTell };
    };
    if alerted.contains(name) || causes.contains(name) {
        return Belongs::Yes;
    }
    let Some(overview) = overview.filter(|_| !causes.is_empty()) else { return Belongs::CannotTell };
    if incidents::is_down_apart_from(overview, name, causes) {
        return Belongs::No;
    }
    let is_victim = components.contains(name) || incidents::depends_on(overview, name, causes);
    if is_victim || causes.contains(incidents::origin_of(overview, name)) {
        return Belongs::Yes;
    }
    if overview.moved(name).next().is_none() {
        return Belongs::CannotTell;
    }
    // Two faults that begin together below one caller are rival explanations of one incident.
    if incident.opened_at == now && !incidents::is_other_fault(overview, name, causes) {
        Belongs::Yes
    } else {
        Belongs::No
    }
}

/// The same for alerts that their sender sent as one: its group or, if it names none, the moment of its request.
fn batch_of(received: &Received) -> (String, Option<Timestamp>) {
    (received.group.clone(), received.group.is_empty().then_some(received.heard_at))
}

impl Memory {
    fn places_of_new_alerts(&self) -> Vec<usize> {
        let open: BTreeSet<&String> = self.incidents.iter().map(|incident| &incident.id).collect();
        let is_new = |at: &usize| !self.alerts[*at].incident_id.as_ref().is_some_and(|id| open.contains(id));
        (0..self.alerts.len()).filter(is_new).collect()
    }

    /// Those that no open incident has.
    pub(super) fn new_alerts(&self) -> Vec<Alert> {
        let new: Vec<&Received> = self.places_of_new_alerts().into_iter().map(|at| &self.alerts[at]).collect();
        if self.history.is_hindsight {
            new.into_iter().map(|received| received.alert.clone()).collect()
        } else {
            sample(&new)
        }
    }

    /// Gives the new alerts their incidents with no look at any data, so that they can be told now. `reason` says why.
    pub(crate) fn take_alerts_unseen(&mut self, reason: &str, now: Timestamp) {
        self.assign_alerts(None, now);
        for at in self.faults() {
            self.update_alerts(at);
            self.leave_undiagnosed(at, reason);
        }
    }

    pub(super) fn update_alerts(&mut self, at: usize) {
        let own = alerts_of(&self.incidents[at], &self.alerts);
        lifecycle::take_alerts(&mut self.incidents[at], &own);
    }

    /// An incident that has no report yet gets one that says why.
    pub(super) fn leave_undiagnosed(&mut self, at: usize, reason: &str) {
        let incident = &mut self.incidents[at];
        if incident.summary.is_empty() {
            let begun = Report { alerts: sample(&alerts_of(incident, &self.alerts)), ..Report::begin("offline") };
            lifecycle::take_report(incident, without_cause(begun, Outcome::Inconclusive, reason.to_owned()));
        }
    }

    /// `overview` is what the data shows at the time of the new alerts.
    pub(super) fn assign_alerts(&mut self, overview: Option<&Analysis>, now: Timestamp) {
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for at in self.places_of_new_alerts() {
            let received = &self.alerts[at];
            alike
                .entry((received.alert.component.clone(), received.alert.kind(), batch_of(received)))
                .or_default()
                .push(at);
        }
        // The most suspect first, so that a cause opens the incident and its victims join it.
        let suspects = overview.filter(|_| alike.len() > 1).map(Analysis::suspects).unwrap_or_default();
        let rank =
            |name: &Option<String>| suspects.iter().position(|suspect| Some(&suspect.component) == name.as_ref());
        let mut alike = Vec::from_iter(alike);
        alike.sort_by_cached_key(|((component, ..), _)| (rank(component).unwrap_or(usize::MAX), component.is_none()));

        let mut incident_of_batch = BTreeMap::new();
        for ((_, _, batch), places) in alike {
            let alert = self.alerts[places[0]].alert.clone();
            let chosen = match self.incident_for(&alert, overview, incident_of_batch.get(&batch).copied(), now) {
                Some(open) => self.join(open, &alert, overview),
                None => self.open_for_alert(&alert, overview, now),
            };
            incident_of_batch.entry(batch).or_insert(chosen);
            lifecycle::note_kind(&mut self.incidents[chosen], &alert);
            for at in places {
                self.alerts[at].incident_id = Some(self.incidents[chosen].id.clone());
                self.alerts[at].is_told = false;
            }
        }
    }

    /// Where the data cannot tell, an alert goes with those that were sent with it. Otherwise it gets an incident of
    /// its own.
    fn incident_for(
        &self,
        alert: &Alert,
        overview: Option<&Analysis>,
        of_its_batch: Option<usize>,
        now: Timestamp,
    ) -> Option<usize> {
        let faults = self.faults();
        let kind = alert.kind();
        let verdict = |at: &usize| belongs(&self.incidents[*at], alert, overview, now);
        let has_no_room = self.history.is_hindsight || faults.len() >= MAX_OPEN;
        (faults.iter().copied().find(|at| self.incidents[*at].tracking.kinds.contains(&kind)))
            .or_else(|| faults.iter().copied().find(|at| verdict(at) == Belongs::Yes))
            .or_else(|| of_its_batch.filter(|at| verdict(at) == Belongs::CannotTell))
            .or_else(|| faults.last().copied().filter(|_| has_no_room))
    }

    /// Notes whether the data shows now that the incident's cause explains the alert. Only that spares a pager a ring.
    fn join(&mut self, at: usize, alert: &Alert, overview: Option<&Analysis>) -> usize {
        let tracking = &mut self.incidents[at].tracking;
        if tracking.calm_since.is_none()
            && overview.is_some_and(|overview| incidents::explains(overview, alert, &tracking.causes))
        {
            tracking.explained.insert(alert.kind());
        } else {
            tracking.explained.remove(&alert.kind());
        }
        at
    }

    fn open_for_alert(&mut self, alert: &Alert, overview: Option<&Analysis>, now: Timestamp) -> usize {
        let mut incident = lifecycle::open(&self.target, IncidentKind::Fault, now);
        let tracking = &mut incident.tracking;
        if let Some(overview) = overview
            && let Some(name) = &alert.component
            && overview.moved(name).next().is_some()
        {
            let is_taken = |name: &str| self.incidents.iter().any(|other| other.tracking.causes.contains(name));
            let origin = Some(incidents::origin_of(overview, name)).filter(|origin| !is_taken(origin)).unwrap_or(name);
            tracking.causes = [origin.to_owned()].into();
            tracking.components = incidents::reach(overview, &tracking.causes);
            tracking.components.retain(|name| !is_taken(name));
        }
        tracking.components.extend(alert.component.clone());
        // Whatever cause is found for the incident is found for this alert.
        tracking.explained.insert(alert.kind());
        self.incidents.push(incident);
        self.incidents.len() - 1
    }

    /// Finds where the faults of the incidents lie that were opened with no look at any data. Two of them may turn out
    /// to share a cause, and each is then diagnosed with it.
    pub(crate) fn place_unseen(&mut self, reading: &Reading, config: &Config) {
        let is_unseen = |tracking: &Tracking| tracking.diagnosed.is_none() && tracking.causes.is_empty();
        let mut unseen = self.faults();
        unseen.retain(|at| is_unseen(&self.incidents[*at].tracking));
        let alerts: Vec<&Received> =
            unseen.iter().flat_map(|at| alerts_of(&self.incidents[*at], &self.alerts)).collect();
        if alerts.is_empty() {
            return;
        }
        let telemetry = Telemetry { alerts: sample(&alerts), ..reading.telemetry.clone() };
        let Detection::Anomalous(overview) = detect(telemetry, config, &self.history) else { return };
        for at in unseen {
            let Tracking { alerted, causes, components, .. } = &mut self.incidents[at].tracking;
            let troubled = alerted.iter().filter(|name| overview.moved(name).next().is_some());
            causes.extend(troubled.map(|name| incidents::origin_of(&overview, name).to_owned()));
            if !causes.is_empty() {
                components.extend(incidents::reach(&overview, causes));
            }
        }
    }
}
