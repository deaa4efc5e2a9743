//! Cuts a reading down to one incident, so that two faults at one time are diagnosed apart.

use std::collections::BTreeSet;

use super::{
    alerts::{alerts_of, sample},
    memory::Memory,
    noise::drop_series,
    reading::Reading,
};
use crate::{
    config::Config,
    detect::{Analysis, Detection, History, compare, detect},
    record::{Alert, Incident, Received, Telemetry, Tracking, Window},
};

/// The part of a reading that is one incident's own.
pub(crate) struct Scope {
    /// The components of the other incidents, and those that it has left out.
    others: BTreeSet<String>,
    /// The keys of the findings that are known noise.
    noise: BTreeSet<String>,
    pub(super) alerts: Vec<Alert>,
    /// How many more alerts their sender left out.
    pub(super) unsent_alerts: Option<usize>,
}

impl Scope {
    pub(super) fn of(&self, whole: &Telemetry) -> Telemetry {
        let mut own = whole.clone().without(&self.others.iter().collect());
        drop_series(&mut own, &self.noise);
        Telemetry { alerts: self.alerts.clone(), ..own }
    }

    pub(crate) fn with_alerts(self, alerts: Vec<Alert>) -> Self {
        Self { alerts, ..self }
    }

    /// What the incident is diagnosed from, however far the source's window has moved on.
    pub(crate) fn with_opening_baseline(&self, tracking: &Tracking, whole: &Telemetry) -> Telemetry {
        match tracking.onset {
            Some(onset) => self.of(whole).rebased(&tracking.baseline, onset),
            None => self.of(whole),
        }
    }

    /// From the onset to the end of the reading, against the opening baseline.
    pub(crate) fn analysis(&self, tracking: &Tracking, reading: &Reading, config: &Config) -> Analysis {
        let end = reading.end.unwrap_or_default();
        if let Some(onset) = tracking.onset {
            return compare(self.with_opening_baseline(tracking, &reading.telemetry), Window { onset, end }, config);
        }
        match detect(self.of(&reading.telemetry), config, &History::default()) {
            Detection::Anomalous(analysis) => *analysis,
            _ => compare(self.of(&reading.telemetry), Window { onset: end, end }, config),
        }
    }
}

impl Memory {
    pub(crate) fn scope(&self, incident: &Incident) -> Scope {
        let own = &incident.tracking;
        let others = self.incidents.iter().flat_map(|other| &other.tracking.components);
        // An incident that an alert vouches for is diagnosed with its known noise left in.
        let noise = self.noise.iter().flat_map(|noise| noise.findings.keys()).filter(|_| own.alerted.is_empty());
        let alerts = alerts_of(incident, &self.alerts);
        Scope {
            others: others.filter(|name| !own.components.contains(*name)).chain(&own.left_out).cloned().collect(),
            noise: noise.filter(|key| !own.findings.contains_key(*key)).cloned().collect(),
            alerts: sample(&alerts),
            unsent_alerts: alerts.iter().filter_map(|alert| alert.labels.get(Received::TRUNCATED)?.parse().ok()).max(),
        }
    }
}
