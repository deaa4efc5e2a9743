//! Runs each fork as its own task, so that an error, a time-out or a panic ends that fork alone.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use futures::{FutureExt, future::join_all};
use jiff::Timestamp;
use serde_json::json;
use tokio::{
    sync::Mutex,
    task::JoinError,
    time::{Instant, timeout},
};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::{
    config::{Budget, Redactor},
    executor::{Executor, ForkResult, Ledger, Progress},
    reasoner::{ReasonerError, Task},
    record::{ForkStatus, StepKind},
    text::clip,
};

/// A result for every task. Dropping the future stops all of them.
pub(crate) async fn run_forks(
    executor: &Arc<Executor>,
    tasks: Vec<Task>,
    budget: Budget,
    progress: &(dyn Fn(usize, usize) + Send + Sync),
) -> Vec<ForkResult> {
    let ended = &AtomicU32::new(0);
    progress(0, tasks.len());
    // At the error level, so that the span's fields are on every line whatever the filter.
    let count = tasks.len();
    let forks = tasks.into_iter().map(|task| (tracing::error_span!("fork", index = task.fork), task));
    let supervised = forks.map(|(span, task)| {
        let ledger = Arc::new(executor.ledger(Some(task.fork), budget.share(task.fork, count)));
        supervise(executor, task, ledger)
            .instrument(span)
            .inspect(move |_| progress(ended.fetch_add(1, Relaxed) as usize + 1, count))
    });
    join_all(supervised).await
}

async fn supervise(executor: &Arc<Executor>, task: Task, ledger: Arc<Ledger>) -> ForkResult {
    let index = task.fork;
    let hypothesis = task.hypothesis.clone();
    let began = Instant::now();
    let attempts = Arc::new(AtomicU32::new(0));
    let handle = AbortOnDropHandle::new(tokio::spawn(
        attempt(executor.clone(), task, ledger.clone(), attempts.clone()).in_current_span(),
    ));
    // Timed from outside: a fork that hangs cannot be relied on to notice.
    let deadline = executor.config.fork_deadline();
    let ended = match timeout(deadline, handle).await {
        Ok(Ok(result)) => result.map_err(|error| error.to_string()),
        Ok(Err(error)) => Err(panic_message(error)),
        Err(_) => Err(format!("timed out after {} s; agent_fork_deadline sets this", deadline.as_secs_f64())),
    };
    let mut result = ended.unwrap_or_else(|error| {
        let error = clip(&Redactor::new(&executor.config).mask(&error), 1000).to_owned();
        tracing::warn!(?error, "fork failed");
        ledger.trace(StepKind::Error, "fork", Timestamp::now(), json!({ "error": error }));
        let mut failed = ForkResult::new(index, ForkStatus::Failed);
        failed.record.error = Some(error);
        failed
    });
    let ending = json!({ "value": result.record.status, "component": result.record.component });
    ledger.trace(StepKind::Result, "fork", Timestamp::now(), ending);
    (result.record.usage, result.trace) = (ledger.usage(), ledger.take_trace());
    (result.record.attempts, result.seconds) = (attempts.load(Relaxed), began.elapsed().as_secs_f64());
    (result.record.hypothesis_id, result.record.hypothesis) = hypothesis.map(|seed| (seed.id, seed.statement)).unzip();
    tracing::debug!(status = result.record.status.as_str(), attempts = result.record.attempts, "fork ended");
    result
}

async fn attempt(
    executor: Arc<Executor>,
    task: Task,
    ledger: Arc<Ledger>,
    attempts: Arc<AtomicU32>,
) -> Result<ForkResult, ReasonerError> {
    let config = &executor.config;
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_secs_f64(config.agent_retry_base_delay))
        .without_max_delay()
        .with_max_times(config.agent_max_retries as usize)
        .with_jitter();
    let progress = Mutex::new(Progress::default());
    let run = || async {
        attempts.fetch_add(1, Relaxed);
        executor.run(&task, &ledger, &mut *progress.lock().await).await
    };
    let deadline = Instant::now() + config.fork_deadline();
    run.retry(backoff)
        .when(ReasonerError::is_transient)
        // A wait that would outlast the fork only delays the report.
        .adjust(|error, backoff| {
            backoff
                .map(|backoff| error.wait().unwrap_or(backoff))
                .filter(|wait| *wait < deadline.saturating_duration_since(Instant::now()))
        })
        .notify(
            |error, wait| tracing::warn!(error = ?Redactor::new(config).mask(&error.to_string()), ?wait, "retrying"),
        )
        .await
}

pub(super) fn panic_message(error: JoinError) -> String {
    let Ok(payload) = error.try_into_panic() else { return "cancelled".into() };
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    format!("panicked: {}", message.unwrap_or("no message"))
}
