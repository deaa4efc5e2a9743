//! One watched system, and its cycle from the store and back.

use std::{
    collections::HashSet,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use tokio::time::{Instant, sleep_until};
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

/// A request that has waited this long is queued again, in case its job was lost.
const REQUEUE: Duration = Duration::from_secs(10);
/// A storm of alerts must not become a storm of queries.
const LEAST_REST: Duration = Duration::from_secs(1);
const READ_TIME: Duration = Duration::from_secs(300);

pub(super) struct Watched {
    pub(super) config: Target,
    source: Box<dyn Source>,
    engine: Engine,
    /// Held during a cycle. It holds when the next may start.
    turn: tokio::sync::Mutex<Instant>,
    state: Mutex<(Option<Instant>, Status)>,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Status {
    /// healthy, incident or blind; `None` before the first cycle.
    pub(super) state: Option<&'static str>,
    pub(super) last_cycle: Option<Timestamp>,
    pub(super) open_incidents: usize,
}

impl Watched {
    pub(super) fn new(target: &Target, source: Box<dyn Source>, engine: &Engine) -> Self {
        let forks = target.agent_diagnostic_forks.unwrap_or(engine.config.agent_diagnostic_forks);
        let engine = engine.adjusted(|config| config.agent_diagnostic_forks = forks);
        Self { config: target.clone(), source, engine, turn: Instant::now().into(), state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, (Option<Instant>, Status)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a job must be queued for this request.
    pub(super) fn request(&self) -> bool {
        let is_running = self.turn.try_lock().is_err();
        let requested = &mut self.state().0;
        let is_new = requested.is_none_or(|since| !is_running && since.elapsed() > REQUEUE);
        if is_new {
            *requested = Some(Instant::now());
        }
        is_new
    }

    pub(super) fn take_request(&self) -> bool {
        self.state().0.take().is_some()
    }

    pub(super) fn status(&self) -> Status {
        self.state().1.clone()
    }

    pub(super) fn is_keeping_up(&self, now: Timestamp) -> bool {
        let config = &self.engine.config;
        let allowed = 2.0 * config.agent_monitor_interval + config.agent_fork_deadline;
        self.status().last_cycle.is_some_and(|last| now.duration_since(last).as_secs_f64() <= allowed)
    }

    async fn read(&self, config: &Config, now: Timestamp) -> Result<Telemetry, String> {
        let read = tokio::time::timeout(READ_TIME, self.source.read(config))
            .await
            .map_err(|_| "the source did not answer in time")?;
        let telemetry = read.map_err(|error| error.to_string())?;
        let limit = self.config.stale_after.as_deref().and_then(duration);
        match telemetry
            .end()
            .zip(limit)
            .filter(|(end, limit)| now.duration_since(*end).as_secs_f64() > limit.as_secs_f64())
        {
            Some((end, _)) => Err(format!("the data is stale: it ends at {end}")),
            None => Ok(telemetry),
        }
    }
}

impl Service {
    /// Runs the cycle that was asked for, and again if an operator's step overtook it.
    pub(super) async fn run_cycles(&self, name: &str) {
        let Some(target) = self.targets.get(name) else { return };
        let mut turn = target.turn.lock().await;
        sleep_until(*turn).await;
        if !target.take_request() || self.stopping.is_cancelled() {
            return;
        }
        let began = Instant::now();
        for _ in 0..3 {
            match self.cycle(target).instrument(tracing::error_span!("target", name)).await {
                Ok(false) => continue,
                Ok(true) => {}
                Err(error) => {
                    self.metrics.cycle(name, "error", began.elapsed());
                    tracing::error!(target = name, error = %format!("{error:#}"), "the cycle could not be stored");
                }
            }
            break;
        }
        *turn = began + LEAST_REST.min(Duration::from_secs_f64(self.config.agent_monitor_interval / 2.0));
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
        let memory = Memory { incidents: stored.incidents, alerts: stored.alerts, past: stored.past };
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
        target.state().1 = Status { state: Some(state), last_cycle: Some(now), open_incidents: open().count() };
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
