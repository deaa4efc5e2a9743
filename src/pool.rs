//! Keeps CPU work off the async threads, and to one job a core.
//!
//! It touches threads.

use std::{
    collections::VecDeque,
    panic,
    sync::{LazyLock, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use tokio::{runtime::Handle, sync::Semaphore};

static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(thread::available_parallelism().map_or(2, usize::from)));

/// Since when each job has waited for a core. They get one in this order.
static WAITING: Mutex<VecDeque<Instant>> = Mutex::new(VecDeque::new());

fn waiting<T>(step: impl FnOnce(&mut VecDeque<Instant>) -> T) -> T {
    step(&mut WAITING.lock().unwrap_or_else(PoisonError::into_inner))
}

/// How long the job that is next in line has waited.
pub(crate) fn backlog() -> Duration {
    waiting(|jobs| jobs.front().map_or(Duration::ZERO, Instant::elapsed))
}

tokio::task_local!(static IS_ALONE: ());

/// For a task that has the process to itself, and many small jobs. Handing each to another thread would cost more than
/// the job, so it does them itself.
pub(crate) async fn alone<T>(task: impl Future<Output = T>) -> T {
    IS_ALONE.scope((), task).await
}

/// Runs `work` on the blocking pool. A panic in it becomes the caller's.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    if IS_ALONE.try_with(|()| ()).is_ok() {
        return work();
    }
    let span = tracing::Span::current();
    // The job itself takes the core. It runs on after its caller is cancelled, and a paused clock waits for it.
    let job = tokio::task::spawn_blocking(move || {
        waiting(|jobs| jobs.push_back(Instant::now()));
        let _core = Handle::current().block_on(CORES.acquire());
        waiting(VecDeque::pop_front);
        span.in_scope(work)
    });
    match job.await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(payload)) => panic::resume_unwind(payload),
        // Only a runtime that is shutting down cancels a blocking job, and it drops the caller next.
        Err(Err(_)) => std::future::pending().await,
    }
}
