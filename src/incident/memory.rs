//! What is known of one target from one cycle to the next.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{lifecycle, reading::Staleness};
use crate::{
    detect::History,
    record::{Incident, IncidentKind, KnownNoise, Received, Severity, Signature, Sizes, Watch},
};

/// A storm beyond this many faults joins the last. Its alerts are told all the same.
pub(super) const MAX_OPEN: usize = 200;
/// Of the resolved incidents, this many are remembered.
const KEPT_ENDED: usize = 60;

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub(crate) target: String,
    pub(crate) staleness: Staleness,
    /// Those that are open and, after a cycle, those that it resolved.
    pub(crate) incidents: Vec<Incident>,
    /// Those that are firing, or that no incident has yet.
    pub(crate) alerts: Vec<Received>,
    pub(crate) ended: Vec<Ended>,
    pub(crate) noise: Vec<KnownNoise>,
    pub(crate) history: History,
}

/// A resolved incident, for as long as it may lie in a source's past.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ended {
    pub(super) span: Option<(Timestamp, Timestamp)>,
    pub(super) causes: BTreeSet<String>,
    /// The kinds of its alerts, if it had no cause.
    #[serde(default)]
    pub(super) kinds: BTreeSet<String>,
    pub(super) resolved_at: Timestamp,
    pub(super) flaps: u32,
    /// It did no harm, so it shows what its series do now and then.
    #[serde(default)]
    pub(super) was_blip: bool,
    /// The keys of the series that have stayed at a new level, which is now their normal.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) new_normal: BTreeSet<String>,
    /// Set if an operator closed it, which they may do while these findings still show.
    #[serde(default)]
    pub(super) closed_with: Option<Sizes>,
    /// Those of these findings that are harm and have not been back since.
    #[serde(default)]
    pub(super) watches: Vec<Watch>,
    /// Set if an operator closed a trouble of forkdx's own: which, and how bad it was.
    #[serde(default)]
    pub(super) closed_trouble: Option<(String, usize)>,
}

impl Memory {
    /// Those that an alert or an open incident is about.
    pub(crate) fn components_in_trouble(&self) -> Vec<String> {
        let alerted = self.alerts.iter().filter_map(|received| received.alert.component.as_ref());
        let followed = self.incidents.iter().flat_map(|incident| &incident.tracking.components);
        BTreeSet::from_iter(alerted.chain(followed)).into_iter().cloned().collect()
    }

    /// For a single look at an incident, which may be over by now.
    pub(crate) fn in_hindsight() -> Self {
        Self { history: History::in_hindsight(), ..Self::default() }
    }

    /// The places of the incidents that are faults.
    pub(crate) fn faults(&self) -> Vec<usize> {
        (0..self.incidents.len()).filter(|at| self.incidents[*at].kind == IncidentKind::Fault).collect()
    }

    /// Remembers the faults that this cycle resolved.
    pub(super) fn note_resolved(&mut self, now: Timestamp) {
        let resolved =
            self.incidents.iter().filter(|incident| !incident.is_open() && incident.kind == IncidentKind::Fault);
        self.ended.extend(resolved.map(|incident| Ended::of(incident, now)));
        // Those that left no mark in the data go first, so that a storm of alerts does not push the others out.
        while self.ended.len() > KEPT_ENDED {
            let is_slight = |ended: &Ended| ended.span.is_none() && ended.closed_trouble.is_none();
            self.ended.remove(self.ended.iter().position(is_slight).unwrap_or(0));
        }
    }

    /// Ends an open incident at an operator's word, and says whether there was one.
    pub(crate) fn close(&mut self, id: &str, signature: Signature) -> bool {
        let Some(incident) = self.incidents.iter_mut().find(|incident| incident.id == id) else { return false };
        let now = signature.at;
        lifecycle::close(incident, signature);
        self.ended.push(Ended::of(incident, now));
        true
    }

    /// Takes back the closing of an incident, and says whether it was closed by hand.
    pub(crate) fn reopen(&mut self, mut incident: Incident, now: Timestamp) -> bool {
        let Some(closed_at) = incident.closed.as_ref().map(|closed| closed.at) else { return false };
        self.ended.retain(|ended| !ended.was_closed() || ended.resolved_at != closed_at);
        lifecycle::reopen(&mut incident, now);
        self.incidents.push(incident);
        true
    }

    /// Drops what a store would not give back to the next cycle.
    pub(crate) fn forget_what_is_over(&mut self) {
        self.incidents.retain(Incident::is_open);
        let is_held =
            |received: &Received| self.incidents.iter().any(|open| Some(&open.id) == received.incident_id.as_ref());
        self.alerts.retain(|received| received.firing && !received.came_with_reading() && is_held(received));
    }
}

impl Ended {
    fn was_closed(&self) -> bool {
        self.closed_with.is_some() || self.closed_trouble.is_some()
    }

    fn of(incident: &Incident, resolved_at: Timestamp) -> Self {
        let tracking = &incident.tracking;
        let span = tracking.onset.zip(tracking.last_seen);
        let did_harm = incident.severity > Severity::Medium
            || !tracking.signs().is_empty()
            || tracking.gauges.iter().any(|gauge| gauge.does_harm);
        let is_fault = incident.kind == IncidentKind::Fault;
        let is_closed_fault = is_fault && incident.closed.is_some();
        Self {
            span,
            was_blip: !did_harm || tracking.is_new_normal,
            new_normal: tracking.findings.keys().filter(|_| tracking.is_new_normal).cloned().collect(),
            causes: tracking.causes.clone(),
            kinds: tracking.kinds.iter().filter(|_| tracking.causes.is_empty()).take(KEPT_ENDED).cloned().collect(),
            resolved_at,
            flaps: tracking.flaps,
            closed_with: is_closed_fault.then(|| tracking.findings.clone()),
            watches: if is_closed_fault { tracking.watches.clone() } else { Vec::new() },
            closed_trouble: (!is_fault).then(|| (tracking.trouble.clone(), tracking.degree)),
        }
    }
}
