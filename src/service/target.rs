//! One watched system, and its cycle from the store and back.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicI64, Ordering::SeqCst},
    time::Duration,
};

use anyhow::Result;
use jiff::Timestamp;
use tokio::time::Instant;
use tracing::Instrument;

use super::Service;
use crate::{
    config::{Config, Target, duration},
    engine::Engine,
    incident::{Memory, advance, escalate},
    pool,
    record::{IncidentKind, Telemetry, name_of},
    source::{self, Source},
    store::Outgoing,
};

const READ_TIME: Duration = Duration::from_secs(300);

pub(super) struct Watched {
    pub(super) config: Target,
    source: Box<dyn Source>,
    engine: Engine,
    /// The moment of this replica's last request.
    requested: AtomicI64,
    /// While a cycle runs here, the latest request that has come to this replica. Otherwise 0.
    wanted: AtomicI64,
}

/// Frees the target for the next job, even if the cycle panics or is cancelled.
struct Turn<'a>(&'a AtomicI64);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.store(0, SeqCst);
    }
}

impl Watched {
    pub(super) fn new(target: &Target, source: Box<dyn Source>, engine: &Engine) -> Self {
        let forks = target.agent_diagnostic_forks.unwrap_or(engine.config.agent_diagnostic_forks);
        let engine = engine.adjusted(|config| config.agent_diagnostic_forks = forks);
        Self { config: target.clone(), source, engine, requested: 0.into(), wanted: 0.into() }
    }

    pub(super) fn is_new_request(&self, due: i64) -> bool {
        self.requested.swap(due, SeqCst) != due
    }

    async fn read(&self, config: &Config, now: Timestamp) -> Result<Telemetry, String> {
        let read = tokio::time::timeout(READ_TIME, self.source.read(config))
            .await
            .map_err(|_| "the source did not answer in time")?;
        let telemetry = read.map_err(|error| error.to_string())?;
        let limit = self.config.stale_after.as_deref().and_then(duration);
        match limit
            .and_then(|limit| Some((telemetry.end()?, limit)))
            .filter(|(end, limit)| now.duration_since(*end).as_secs_f64() > limit.as_secs_f64())
        {
            Some((end, _)) => Err(format!("the data is stale: it ends at {end}")),
            None => Ok(telemetry),
        }
    }
}

impl Service {
    /// Requests that come while a cycle runs are left to its job, which serves them all with one more.
    pub(super) async fn run_cycles(&self, name: &str, mut due: i64) {
        let Some(target) = self.targets.get(name).filter(|target| target.wanted.fetch_max(due, SeqCst) == 0) else {
            return;
        };
        let turn = Turn(&target.wanted);
        while self.rest(Duration::from_millis((due - Timestamp::now().as_millisecond()).clamp(0, 1000) as u64)).await {
            let began = Instant::now();
            if let Err(error) = self.serve_request(target, due).instrument(tracing::error_span!("target", name)).await {
                self.metrics.cycle(name, "error", began.elapsed());
                tracing::error!(target = name, error = %format!("{error:#}"), "the cycle could not be stored");
                // An alert must not wait for the next tick.
                self.rest(Duration::from_secs(5)).await;
                continue;
            }
            match target.wanted.compare_exchange(due, 0, SeqCst, SeqCst) {
                Ok(_) => return std::mem::forget(turn),
                Err(later) => due = later,
            }
        }
        // This replica is stopping, so the request goes back to the queue.
        self.wake(name).await;
    }

    /// A cycle runs again if an operator's step, or another replica's cycle, overtook it.
    async fn serve_request(&self, target: &Watched, due: i64) -> Result<()> {
        if self.store.begin_cycle(&target.config.name, due, Timestamp::now()).await? {
            for _ in 0..3 {
                if self.cycle(target).await? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether it was committed.
    async fn cycle(&self, target: &Watched) -> Result<bool> {
        let (began, now, name, config) = (Instant::now(), Timestamp::now(), &target.config.name, &self.config);
        let stored = self.store.snapshot(name, self.ago(&config.alert_timeout, now)).await?;
        let is_held = |id: &Option<String>| stored.incidents.iter().any(|incident| Some(&incident.id) == id.as_ref());
        let unread: HashSet<String> =
            stored.alerts.iter().filter(|alert| !is_held(&alert.incident_id)).map(|alert| alert.key.clone()).collect();
        let (reading, engine) =
            (self.reading(target, now).await?, self.within_daily_budget(&target.engine, now).await?);
        let memory =
            Memory { incidents: stored.incidents, alerts: stored.alerts, past: stored.past, folders: Vec::new() };
        let (mut memory, usage) = advance(&engine, name, reading, memory, now).await;
        if usage.tokens > 0 {
            self.store.spend(now, usage.tokens, usage.cost.unwrap_or(0.0)).await?;
        }

        let silences = self.store.silences(now).await?;
        let notifications: Vec<_> =
            memory.incidents.iter_mut().flat_map(|incident| escalate(incident, &silences, config, now)).collect();
        let outgoing = Outgoing {
            target: name,
            version: stored.version,
            past: serde_json::to_string(&memory.past)?,
            incidents: &memory.incidents,
            folders: &memory.folders,
            assigned: memory.alerts.iter().filter(|alert| unread.contains(&alert.key)).collect(),
            notifications: &notifications,
            shadow: config.shadow,
        };
        if !memory.incidents.is_empty() && !self.store.commit(outgoing, now).await? {
            return Ok(false);
        }
        self.mail.notify_waiters();

        for (notification, _) in &notifications {
            tracing::info!(event = name_of(notification.event), incident = notification.incident_id, summary = ?notification.incident.summary, "escalated");
        }
        let open = || memory.incidents.iter().filter(|incident| incident.is_open());
        let is_blind = open().any(|incident| incident.kind == IncidentKind::Blind);
        let state = if is_blind {
            "blind"
        } else if open().next().is_some() {
            "incident"
        } else {
            "healthy"
        };
        self.store.end_cycle(name, state, now).await?;
        self.metrics.cycle(name, state, began.elapsed());
        self.metrics.tokens.inc_by(usage.tokens);
        Ok(true)
    }

    /// The source's telemetry with the posted changes, masked; or why the target is blind.
    async fn reading(&self, target: &Watched, now: Timestamp) -> Result<Result<Telemetry, String>> {
        let (posted, config) = (self.store.changes(&target.config.name).await?, self.config.clone());
        let mut telemetry = match target.read(&config, now).await {
            Ok(telemetry) => telemetry,
            Err(reason) => return Ok(Err(self.redactor.mask(&reason))),
        };
        if !posted.is_empty() {
            telemetry.changes.get_or_insert_default().extend(posted);
        }
        let masked = move || {
            source::mask(&mut telemetry, &config);
            telemetry
        };
        Ok(Ok(pool::compute(masked).await))
    }

    /// An engine whose budget is no more than what is left of today's.
    async fn within_daily_budget(&self, engine: &Engine, now: Timestamp) -> Result<Engine> {
        let daily = engine.config.budget;
        if engine.config.model.is_none() || (daily.daily_tokens.is_none() && daily.daily_cost.is_none()) {
            return Ok(engine.clone());
        }
        let (tokens, cost) = self.store.spent(now).await?;
        Ok(engine.adjusted(|config| {
            config.budget.tokens =
                daily.tokens.into_iter().chain(daily.daily_tokens.map(|limit| limit.saturating_sub(tokens))).min();
            config.budget.cost =
                daily.cost.into_iter().chain(daily.daily_cost.map(|limit| (limit - cost).max(0.0))).reduce(f64::min);
        }))
    }
}
