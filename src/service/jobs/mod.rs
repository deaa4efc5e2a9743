//! Cycles as apalis jobs. A job may run twice, so it is only a wake-up: the work to do is in the store.
//!
//! The `schedule` and alerts queue them, `cycles` runs one, and `follow_up` does its slow work. `dispatch` tells what no
//! cycle has, and `upkeep` does what belongs to no target.

pub(super) mod cycles;
pub(super) mod dispatch;
pub(super) mod follow_up;
pub(super) mod follow_up_plan;
pub(super) mod schedule;
pub(super) mod upkeep;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures::{Stream, stream};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{PgPool, SqlitePool};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::state::Service;
use crate::store::Pool;

const QUEUE: &str = "cycles";
/// A dead process' jobs are taken over once it has missed four heartbeats.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// Requests within this many milliseconds become one, so that a storm of alerts is no storm of queries.
const GATHER_MS: i64 = 1000;

/// Asks for a cycle that begins at `due` or later.
#[derive(Clone, Serialize, Deserialize)]
struct Wake {
    target: String,
    due: i64,
}

/// A replica takes few jobs at a time, or it would hold those that another could run.
fn batch_size(service: &Service) -> usize {
    service.config.workers.div_ceil(4)
}

fn sqlite_queue(pool: &SqlitePool, batch_size: usize) -> SqliteStorage<Wake> {
    let config = apalis_sqlite::Config::default().queue(QUEUE).batch_size(batch_size).heartbeat_interval(HEARTBEAT);
    SqliteStorage::<Wake>::new(pool).with_config(config.missed_heartbeats(4))
}

fn postgres_queue(pool: &PgPool, batch_size: usize) -> PostgresStorage<Wake> {
    let config = apalis_postgres::Config::default().queue(QUEUE).batch_size(batch_size).heartbeat_interval(HEARTBEAT);
    PostgresStorage::<Wake>::new(pool).with_config(config.missed_heartbeats(4))
}

/// PostgreSQL refuses a job whose key is queued already. SQLite drops such a job without an error.
fn is_duplicate(error: &TaskSinkError<apalis_postgres::Error>) -> bool {
    let TaskSinkError::PushError(apalis_postgres::Error::Database(error)) = error else { return false };
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}

impl Service {
    pub(crate) fn interval_ms(&self) -> i64 {
        (self.config.agent_monitor_interval * 1000.0) as i64
    }

    /// Asks for a cycle soon.
    pub(crate) async fn wake(&self, name: &str) {
        let gather = GATHER_MS.min(self.interval_ms());
        let due = (Timestamp::now().as_millisecond() / gather + 1) * gather;
        if self.targets.get(name).is_some_and(|target| target.is_new_request(due)) {
            self.queue(name, due).await;
        }
    }

    /// Replicas that ask for the same moment make the same key, and the engine keeps one of their jobs.
    pub(crate) async fn queue(&self, name: &str, due: i64) {
        let task = TaskBuilder::new(Wake { target: name.to_owned(), due })
            .idempotency_key(format!("{due}:{name}"))
            .max_attempts(5)
            .build();
        match self.push(task).await {
            Ok(()) => self.queued.notify_one(),
            Err(error) => tracing::error!(target = name, error, "cannot queue a cycle"),
        }
    }

    async fn push(&self, task: Task<Wake>) -> Result<(), String> {
        match self.store.pool() {
            Pool::Sqlite(pool) => {
                sqlite_queue(pool, batch_size(self)).push_task(task).await.map_err(|error| error.to_string())
            }
            Pool::Postgres(pool) => match postgres_queue(pool, batch_size(self)).push_task(task).await {
                Err(error) if !is_duplicate(&error) => Err(error.to_string()),
                _ => Ok(()),
            },
        }
    }
}

/// Runs jobs until the service stops.
pub(crate) async fn work(service: Arc<Service>) -> Result<()> {
    while !service.stopping.is_cancelled() {
        if let Err(error) = run_worker(&service).await {
            tracing::error!(%error, "the job worker failed, and starts again");
            service.rest(Duration::from_secs(1)).await;
        }
    }
    Ok(())
}

async fn run_worker(service: &Arc<Service>) -> Result<(), WorkerError> {
    let builder = WorkerBuilder::new(format!("forkdx-{:x}", fastrand::u64(..)));
    let polls = Box::pin(polls(service.clone()));
    let stop = last_cycle_ended(service.clone());
    // The two arms are alike, but their workers have different types.
    match service.store.pool() {
        Pool::Sqlite(pool) => {
            let worker = builder.backend(sqlite_queue(pool, batch_size(service)).poll_with_stream(polls));
            worker.concurrency(service.config.workers).data(service.clone()).build(run_job).run_until(stop).await
        }
        Pool::Postgres(pool) => {
            let worker = builder.backend(postgres_queue(pool, batch_size(service)).poll_with_stream(polls));
            worker.concurrency(service.config.workers).data(service.clone()).build(run_job).run_until(stop).await
        }
    }
}

/// Yields whenever the worker should look for jobs: when this replica has queued one, and twice a second for others'.
fn polls(service: Arc<Service>) -> impl Stream<Item = ()> {
    stream::unfold(service, |service| async {
        let _ = timeout(Duration::from_millis(500), service.queued.notified()).await;
        // A replica that is stopping takes no more jobs.
        if service.stopping.is_cancelled() {
            std::future::pending::<()>().await;
        }
        Some(((), service))
    })
}

/// The worker is told to stop only after the last cycle. Once told, it keeps hold of its connection, which on SQLite is
/// the one that a cycle commits by.
async fn last_cycle_ended(service: Arc<Service>) -> Result<(), WorkerError> {
    service.stopping.cancelled().await;
    service.running.wait().await;
    Ok(())
}

async fn run_job(Wake { target, due }: Wake, service: Data<Arc<Service>>) -> Result<(), BoxDynError> {
    // More jobs may be waiting, now and when this one is done.
    service.queued.notify_one();
    // The cycle gets a task of its own, so that targets run on all cores and none holds up the worker.
    let runner = Arc::clone(&service);
    let cycles = service.running.spawn(async move { runner.run_cycles(&target, due).await });
    if let Err(error) = AbortOnDropHandle::new(cycles).await {
        tracing::error!(%error, "a cycle panicked");
    }
    service.queued.notify_one();
    Ok(())
}
