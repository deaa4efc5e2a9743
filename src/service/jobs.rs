//! Cycles as apalis jobs. A job may run twice, so it is only a wake-up: the work to do is in the store.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use apalis::prelude::*;
use apalis_sqlite::{Config, SqliteStorage};
use futures::stream;
use sqlx::SqlitePool;
use tokio::{
    sync::Notify,
    time::{MissedTickBehavior, interval, timeout},
};

use super::Service;

/// A dead process' jobs are taken over after five of these.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub(super) struct Jobs {
    pool: SqlitePool,
    pushed: Arc<Notify>,
}

impl Jobs {
    pub(super) fn new(pool: &SqlitePool) -> Self {
        Self { pool: pool.clone(), pushed: Arc::default() }
    }

    /// Each job is the name of a target.
    fn storage(&self) -> SqliteStorage<String> {
        SqliteStorage::new(&self.pool).with_config(
            Config::default().queue("cycles").batch_size(100).heartbeat_interval(HEARTBEAT).missed_heartbeats(5),
        )
    }
}

impl Service {
    /// Asks for a cycle. Any number of requests before it starts become one.
    pub(super) async fn wake(&self, name: &str) {
        let Some(target) = self.targets.get(name).filter(|target| target.request()) else { return };
        match self.jobs.storage().push(name.to_owned()).await {
            Ok(()) => self.jobs.pushed.notify_one(),
            Err(error) => {
                target.take_request();
                tracing::error!(target = name, %error, "cannot queue a cycle");
            }
        }
    }
}

pub(super) async fn schedule(service: Arc<Service>, name: String) -> Result<()> {
    let mut ticks = interval(Duration::from_secs_f64(service.config.agent_monitor_interval));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    while service.stopping.run_until_cancelled(ticks.tick()).await.is_some() {
        service.wake(&name).await;
    }
    Ok(())
}

/// Jobs have no limit on concurrency, since each target has at most one running and one waiting.
pub(super) async fn work(service: Arc<Service>) -> Result<()> {
    while !service.stopping.is_cancelled() {
        let polls = stream::unfold(service.jobs.pushed.clone(), |pushed| async {
            let _ = timeout(Duration::from_secs(1), pushed.notified()).await;
            Some(((), pushed))
        });
        let backend = service.jobs.storage().poll_with_stream(Box::pin(polls));
        let worker = WorkerBuilder::new(format!("forkdx-{:x}", fastrand::u64(..)))
            .backend(backend)
            .data(service.clone())
            .build(run);
        let stopping = service.stopping.clone();
        let stop = async move {
            stopping.cancelled().await;
            Ok::<_, WorkerError>(())
        };
        if let Err(error) = worker.run_until(stop).await {
            tracing::error!(%error, "the job worker failed, and starts again");
            service.rest(Duration::from_secs(1)).await;
        }
    }
    Ok(())
}

async fn run(name: String, service: Data<Arc<Service>>) -> Result<(), BoxDynError> {
    let service = Arc::clone(&service);
    // On a task of its own, so that targets run on all cores and none holds up the worker.
    let cycle = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(async move { service.run_cycles(&name).await }));
    if let Err(error) = cycle.await {
        tracing::error!(error = %anyhow!(error), "a cycle panicked");
    }
    Ok(())
}
