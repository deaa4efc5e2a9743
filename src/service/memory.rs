//! Reads a target's incidents and alerts from the store, and writes them back with the messages that they cause.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;

use super::state::Service;
use crate::{
    incident::{Escalated, Memory},
    record::{Entry, Received, name_of},
    store::CycleResult,
};

/// A target as it was recalled, by which a commit knows what has changed.
pub(super) struct Before {
    version: i64,
    past: String,
    /// By key, each alert's incident and whether it was told.
    alerts: HashMap<String, (Option<String>, bool)>,
}

fn state_of(received: &Received) -> (Option<String>, bool) {
    (received.incident_id.clone(), received.is_told)
}

impl Service {
    /// What the store knows of a target.
    pub(super) async fn recall(&self, target: &str, now: Timestamp) -> Result<(Before, Memory)> {
        let stored = self.store.snapshot(target, self.alerts_expire_before(now)).await?;
        let memory = Memory {
            target: target.to_owned(),
            incidents: stored.incidents,
            alerts: stored.alerts,
            ended: stored.past,
            noise: self.store.noise(Some(target), now).await?,
            ..Memory::default()
        };
        let alerts = memory.alerts.iter().map(|received| (received.key.clone(), state_of(received))).collect();
        Ok((Before { version: stored.version, past: serde_json::to_string(&memory.ended)?, alerts }, memory))
    }

    pub(super) fn alerts_expire_before(&self, now: Timestamp) -> Timestamp {
        self.config.alert_timeout.as_deref().map_or(Timestamp::UNIX_EPOCH, |timeout| self.ago(timeout, now))
    }

    /// Stores the incidents with the messages that they cause, unless the target has changed since it was recalled.
    pub(super) async fn commit(
        &self,
        before: &Before,
        memory: &mut Memory,
        entry: Option<Entry>,
        now: Timestamp,
    ) -> Result<bool> {
        let past = serde_json::to_string(&memory.ended)?;
        if memory.incidents.is_empty() && past == before.past {
            return Ok(true);
        }
        let silences = self.store.silences(now).await?;
        let mut entries = Vec::from_iter(entry);
        entries.extend(memory.note_silences(&silences, now));
        let escalated = memory.escalate(&silences, &self.config, now);
        for Escalated { event, incident_id, detail, .. } in &escalated {
            entries.push(Entry::new(now, Entry::SERVICE, &name_of(event), Some(incident_id), detail));
        }
        let has_changed =
            |received: &&Received| before.alerts.get(&received.key).is_some_and(|old| *old != state_of(received));
        let result = CycleResult {
            target: &memory.target,
            version: before.version,
            past,
            incidents: &memory.incidents,
            entries,
            changed_alerts: memory.alerts.iter().filter(has_changed).collect(),
            messages: escalated.iter().flat_map(|one| &one.messages).collect(),
            shadow: self.config.shadow,
        };
        if !self.store.commit(result, now).await? {
            return Ok(false);
        }
        self.mail.notify_waiters();
        for Escalated { event, incident_id, detail, .. } in &escalated {
            tracing::info!(event = name_of(event), incident = incident_id, summary = ?detail, "escalated");
        }
        Ok(true)
    }
}
