//! Runs the service's cycles over recorded time, and counts what it would have told whom.
//!
//! It reads only through a source.

mod replay;
mod show;

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use serde::Serialize;

pub(crate) use self::replay::Replay;
use crate::{
    cycle::advance,
    engine::Engine,
    incident::{Escalated, Memory},
    pool,
    record::{AnomalyType, Confidence, Incident, IncidentKind, Severity, name_of},
    source::SourceError,
};

/// How many there were of each event.
pub(crate) type Counts = BTreeMap<String, usize>;

#[derive(Debug, Serialize)]
pub(crate) struct Backtest {
    pub(crate) from: Timestamp,
    pub(crate) to: Timestamp,
    pub(crate) cycles: u64,
    pub(crate) incidents: Vec<Replayed>,
    /// The times in which the data could not be seen.
    pub(crate) blind: Vec<Replayed>,
    /// All events, whoever would have had them.
    pub(crate) events: Counts,
    /// By receiver.
    pub(crate) messages: BTreeMap<String, Counts>,
}

/// An incident, as it was at its end.
#[derive(Debug, Serialize)]
pub(crate) struct Replayed {
    pub(crate) opened_at: Timestamp,
    pub(crate) resolved_at: Option<Timestamp>,
    pub(crate) component: Option<String>,
    pub(crate) anomaly_type: AnomalyType,
    pub(crate) severity: Severity,
    pub(crate) summary: String,
    pub(crate) confidence: Option<Confidence>,
    /// The first claim of its report.
    pub(crate) evidence: Option<String>,
    pub(crate) events: u32,
}

impl Backtest {
    /// `memory` names the target. `on_cycle` is called after each.
    pub(crate) async fn run(
        engine: &Engine,
        mut replay: Replay,
        mut memory: Memory,
        (from, to): (Timestamp, Timestamp),
        on_cycle: impl Fn(),
    ) -> Result<Self, SourceError> {
        let config = &engine.config;
        let messages = config.notify.iter().map(|receiver| (receiver.name(), Counts::new())).collect();
        let mut result =
            Self { from, to, cycles: 0, incidents: Vec::new(), blind: Vec::new(), events: Counts::new(), messages };
        let interval = Duration::from_secs_f64(config.agent_monitor_interval);
        let ticks = std::iter::successors(Some(from), |now| now.checked_add(interval).ok());
        for now in ticks.take_while(|now| *now <= to) {
            replay.go_to(now, to, config).await?;
            pool::alone(advance(engine, &replay, &mut memory, now)).await;
            for escalated in memory.escalate(&[], config, now) {
                result.count(escalated);
            }
            for resolved in memory.incidents.iter().filter(|incident| !incident.is_open()) {
                result.add(resolved);
            }
            memory.forget_what_is_over();
            result.cycles += 1;
            on_cycle();
        }
        for still_open in &memory.incidents {
            result.add(still_open);
        }
        result.incidents.sort_by_key(|incident| incident.opened_at);
        Ok(result)
    }

    fn count(&mut self, Escalated { event, messages, .. }: Escalated) {
        for (receiver, notification) in messages {
            *self.messages.entry(receiver).or_default().entry(name_of(notification.event)).or_default() += 1;
        }
        *self.events.entry(name_of(event)).or_default() += 1;
    }

    fn add(&mut self, incident: &Incident) {
        let report = &incident.report;
        let cause = incident.report.root_cause.as_ref();
        let symptom = report.anomaly.as_ref().and_then(|anomaly| anomaly.affected_component.clone());
        let replayed = Replayed {
            opened_at: incident.opened_at,
            resolved_at: incident.resolved_at,
            component: incident.component.clone().or(symptom),
            anomaly_type: report.anomaly_type,
            severity: incident.severity,
            summary: incident.summary.clone(),
            confidence: cause.map(|cause| cause.confidence),
            evidence: cause.and_then(|cause| report.claim(cause.claim_ids.first()?)).map(|claim| claim.text.clone()),
            events: incident.tracking.told.events,
        };
        if incident.kind == IncidentKind::Blind {
            self.blind.push(replayed);
        } else {
            self.incidents.push(replayed);
        }
    }
}
