//! The slow work of a cycle, which begins once its messages are on their way: keeping the telemetry, and asking a
//! model.

use std::{convert::Infallible, sync::Arc};

use anyhow::Result;
use jiff::Timestamp;

use super::follow_up_plan::{DueIncident, FollowUp, Round};
use crate::{
    diagnosis::diagnose,
    engine::Engine,
    incident::{Reading, lifecycle},
    pool,
    record::{Consulted, Entry, Incident, Outcome, Report, Telemetry, Usage},
    service::state::Service,
    source::archive,
};

/// How many of the newest entries are kept of each log, and of each component's spans.
const KEPT_ENTRIES: usize = 20_000;

impl Service {
    pub(crate) fn start_follow_up(self: &Arc<Self>, target: &str, FollowUp { reading, keep, ask }: FollowUp) {
        if let Some(round) = keep {
            self.running.spawn(self.clone().keep_round(round, reading.clone()));
        }
        if let Some(round) = ask {
            // A stop does not wait for the model, which is asked again after the restart.
            let asking = self.clone().ask_round(round, target.to_owned(), reading);
            tokio::spawn(self.stopping.clone().run_until_cancelled_owned(asking));
        }
    }

    async fn keep_round(self: Arc<Self>, round: Round, reading: Arc<Reading>) {
        let _lock = round.lock;
        // The next cycle may begin meanwhile, and should not find this one's whole reading still in memory.
        let trimmed = Arc::new(pool::compute(move || reading.telemetry.newest(KEPT_ENTRIES)).await);
        for due in round.incidents {
            self.keep_telemetry(due, trimmed.clone()).await.unwrap_or_else(log_failure);
        }
    }

    async fn ask_round(self: Arc<Self>, round: Round, target: String, reading: Arc<Reading>) {
        let _lock = round.lock;
        for due in round.incidents {
            self.ask_model(&target, due, reading.clone()).await.unwrap_or_else(log_failure);
        }
    }

    async fn keep_telemetry(&self, due: DueIncident, telemetry: Arc<Telemetry>) -> Result<()> {
        let DueIncident { id, scope, tracking } = due;
        let config = self.config.clone();
        let packed =
            pool::compute(move || archive(&scope.with_opening_baseline(&tracking, &telemetry), &config)).await?;
        self.store.keep_folder(&id, &packed).await
    }

    pub(crate) async fn count_spending(&self, usage: &Usage) -> Result<()> {
        if usage.tokens > 0 {
            self.store.spend(self.now(), usage.tokens, usage.cost.unwrap_or(0.0)).await?;
            self.metrics.tokens.inc_by(usage.tokens);
        }
        Ok(())
    }

    async fn ask_model(&self, target: &str, due: DueIncident, reading: Arc<Reading>) -> Result<()> {
        let DueIncident { id, scope, tracking } = due;
        let config = self.config.clone();
        let fingerprint = tracking.fingerprint.clone();
        let analysis = pool::compute(move || scope.analysis(&tracking, &reading, &config)).await;
        let engine = self.within_daily_budget(&self.targets[target].engine, self.now()).await?;
        let report = diagnose(&engine, Arc::new(analysis), Report::begin(engine.reasoner.name())).await;
        let now = self.now();
        self.count_spending(&report.usage).await?;
        self.store.edit(&id, |incident| Ok::<_, Infallible>(take_answer(incident, report, fingerprint, now))).await?;
        // The next cycle tells the receivers, if the verdict is new.
        self.wake(target).await;
        Ok(())
    }

    /// An engine whose budget is no more than what is left of today's.
    pub(crate) async fn within_daily_budget(&self, engine: &Engine, now: Timestamp) -> Result<Engine> {
        let budget = engine.config.budget;
        if budget.daily_tokens.is_none() && budget.daily_cost.is_none() {
            return Ok(engine.clone());
        }
        let (spent_tokens, spent_cost) = self.store.spent(now).await?;
        let tokens_left = budget.daily_tokens.map(|limit| limit.saturating_sub(spent_tokens));
        let cost_left = budget.daily_cost.map(|limit| (limit - spent_cost).max(0.0));
        Ok(engine.adjusted(|config| {
            config.budget.tokens = [budget.tokens, tokens_left].into_iter().flatten().min();
            config.budget.cost = [budget.cost, cost_left].into_iter().flatten().reduce(f64::min);
        }))
    }
}

/// Gives the incident the model's report, unless it has ended or its evidence has changed from `fingerprint` while the
/// model was at work. The audit trail gets an entry either way.
fn take_answer(incident: &mut Incident, report: Report, fingerprint: String, now: Timestamp) -> Entry {
    let has_failed = report.fallback.is_some() || report.outcome == Outcome::Failed;
    let earlier_failures = incident.tracking.model.as_ref().map_or(0, |last| last.failures);
    let failures = if has_failed { earlier_failures + 1 } else { 0 };
    let detail = if has_failed { "it could not answer".to_owned() } else { report.headline() };
    if incident.is_open() && incident.tracking.fingerprint == fingerprint {
        incident.tracking.model = Some(Consulted { at: now, fingerprint, failures });
        lifecycle::take_report(incident, report);
    }
    Entry::new(now, Entry::SERVICE, "asked the model", Some(&incident.id), detail)
}

fn log_failure(error: anyhow::Error) {
    tracing::error!(error = %format!("{error:#}"), "cannot finish the work after a cycle");
}
