//! What belongs to no target's cycle: retention, what a changed config left behind, asking Alertmanager,
//! and the heartbeat.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::{incident::lifecycle, record::NO_TARGET, service::state::Service};

/// A target that no replica has watched for this many of the slowest cycles is gone.
const MISSED_CYCLES: f64 = 10.0;

pub(crate) async fn run(service: Arc<Service>) -> Result<()> {
    let every = Duration::from_secs_f64(service.config.agent_monitor_interval.clamp(1.0, 60.0));
    let mut pruned_at = Timestamp::UNIX_EPOCH;
    while service.rest(every).await {
        if let Err(error) = service.upkeep(&mut pruned_at, service.now()).await {
            tracing::error!(error = %format!("{error:#}"), "cannot finish the upkeep");
        }
    }
    Ok(())
}

impl Service {
    pub(crate) async fn upkeep(&self, pruned_at: &mut Timestamp, now: Timestamp) -> Result<()> {
        self.store.forget_jobs().await?;
        self.park_for_removed_receivers(now).await?;
        self.ask_alertmanager(now).await?;
        self.resolve_unwatched(now).await?;
        if *pruned_at < self.ago("1h", now) {
            self.store.prune(self.ago(&self.config.retention, now)).await?;
            *pruned_at = now;
        }
        self.send_heartbeat(now).await
    }

    /// A message gets a minute first, since another replica may have a newer config that names its receiver.
    async fn park_for_removed_receivers(&self, now: Timestamp) -> Result<()> {
        let receivers: Vec<String> = self.config.notify.iter().map(|receiver| receiver.name()).collect();
        self.store.park_all_but(&receivers, self.ago("1m", now)).await
    }

    /// An Alertmanager that does not answer ends no alert.
    async fn ask_alertmanager(&self, now: Timestamp) -> Result<()> {
        let Some((server, config)) = self.alertmanager.as_ref().zip(self.config.alertmanager.as_ref()) else {
            return Ok(());
        };
        match server.silenced_by_fingerprint().await {
            Ok(silenced) => {
                for target in self.store.take_alert_states(&silenced, self.ago(&config.ended_after, now), now).await? {
                    self.wake(&target).await;
                }
            }
            Err(error) => tracing::warn!(error = self.redactor.mask(&error.to_string()), "cannot ask Alertmanager"),
        }
        Ok(())
    }

    /// Resolves the incidents of targets that have left the config. No cycle would ever end them, nor the pages that
    /// they opened.
    async fn resolve_unwatched(&self, now: Timestamp) -> Result<()> {
        let wait = MISSED_CYCLES * (self.config.agent_monitor_interval + self.config.agent_fork_deadline);
        let is_gone = |name: &&String| *name != NO_TARGET && !self.targets.contains_key(*name);
        for target in self.store.open_targets().await?.iter().filter(is_gone) {
            let (before, mut memory) = self.recall(target, now).await?;
            if memory.incidents.iter().any(|incident| now.duration_since(incident.updated_at).as_secs_f64() < wait) {
                continue;
            }
            for incident in &mut memory.incidents {
                lifecycle::abandon(incident, now);
            }
            if self.commit(&before, &mut memory, None, now).await? {
                tracing::warn!(target, "resolved the incidents of a target that is no longer in the config");
            }
        }
        Ok(())
    }

    /// Tells the heartbeat URL that every target's cycles still run, and that somebody can still be reached.
    async fn send_heartbeat(&self, now: Timestamp) -> Result<()> {
        let Some(url) = &self.config.heartbeat_url else { return Ok(()) };
        if self.config.shadow || self.statuses().await?.iter().any(|status| self.is_late(status, now)) {
            return Ok(());
        }
        let failing = self.failing_receivers(now).await?;
        let is_failing = |name: String| failing.iter().any(|one| one.receiver == name);
        if !failing.is_empty() && self.config.notify.iter().all(|receiver| is_failing(receiver.name())) {
            return Ok(());
        }
        let sent = self.client.get(url).send().await.and_then(reqwest::Response::error_for_status);
        sent.map_err(crate::http::failure).context("the heartbeat failed")?;
        Ok(())
    }
}
