//! Keeps an incident open for each trouble of forkdx's own: a target that cannot be seen, or a receiver that cannot be
//! reached.

use jiff::Timestamp;

use super::{
    alerts::{alerts_of, sample},
    lifecycle,
    memory::Memory,
};
use crate::{
    config::Config,
    record::{Incident, IncidentKind, Report},
};

/// A trouble as it is now.
pub(crate) struct Trouble {
    /// Tells it from the others of its kind, such as by a receiver's name.
    pub(crate) key: String,
    /// It is told again when this rises.
    pub(crate) degree: usize,
    pub(crate) report: Report,
}

impl Memory {
    /// `lapse` is the report of the parts of the source that cannot be seen, and their number.
    pub(crate) fn end_cycle(&mut self, lapse: Option<(Report, usize)>, config: &Config, now: Timestamp) {
        let trouble = lapse.map(|(report, degree)| Trouble { key: String::new(), degree, report });
        self.keep_troubles(IncidentKind::Blind, Vec::from_iter(trouble), config, now);
        self.note_resolved(now);
    }

    /// An alert still gets an incident when nothing can be said about it.
    pub(crate) fn go_blind(&mut self, report: &Report, config: &Config, now: Timestamp) {
        let trouble = Trouble { key: String::new(), degree: u32::MAX as usize, report: report.clone() };
        self.keep_troubles(IncidentKind::Blind, vec![trouble], config, now);
        self.assign_alerts(None, now);
        for at in self.faults() {
            self.update_alerts(at);
            let incident = &mut self.incidents[at];
            if incident.tracking.diagnosed.is_none() && (incident.summary.is_empty() || !incident.has_failed()) {
                let alerts = sample(&alerts_of(incident, &self.alerts));
                lifecycle::take_report(incident, Report { alerts, severity: incident.severity, ..report.clone() });
            }
            lifecycle::hold(incident, now);
        }
    }

    /// Moves on the incidents of a target that has no data: each lasts as long as its alerts.
    pub(crate) fn follow_alerts_alone(&mut self, now: Timestamp) {
        for at in self.faults() {
            lifecycle::end_with_its_alerts(&mut self.incidents[at], now);
        }
    }

    /// Brings the incidents of one kind in line with all the troubles of that kind that there are now.
    pub(crate) fn keep_troubles(
        &mut self,
        kind: IncidentKind,
        troubles: Vec<Trouble>,
        config: &Config,
        now: Timestamp,
    ) {
        let lasts = |key: &String| troubles.iter().any(|trouble| trouble.key == *key);
        self.ended.retain(|ended| ended.closed_trouble.as_ref().is_none_or(|(key, _)| lasts(key)));
        for incident in self.incidents.iter_mut().filter(|incident| incident.kind == kind) {
            lifecycle::go_on(incident, lasts(&incident.tracking.trouble), config, now);
        }
        for trouble in troubles {
            self.note_trouble(kind, trouble, now);
        }
    }

    /// One that an operator has closed stays closed for as long as it lasts and gets no worse.
    fn note_trouble(&mut self, kind: IncidentKind, Trouble { key, degree, report }: Trouble, now: Timestamp) {
        let mut closed = self.ended.iter().filter_map(|ended| ended.closed_trouble.as_ref());
        let is_its_own = |incident: &Incident| incident.kind == kind && incident.tracking.trouble == key;
        let at = match self.incidents.iter().position(is_its_own) {
            Some(at) => at,
            None if closed.any(|(closed, known)| *closed == key && degree <= *known) => return,
            None => {
                self.incidents.push(lifecycle::open(&self.target, kind, now));
                self.incidents.len() - 1
            }
        };
        let incident = &mut self.incidents[at];
        if degree > incident.tracking.degree {
            incident.tracking.trouble = key;
            incident.tracking.degree = degree;
            incident.tracking.worsened = true;
            lifecycle::take_report(incident, report);
        }
    }
}
