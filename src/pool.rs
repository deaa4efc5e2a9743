//! Keeps CPU work off the async threads, and to one job a core.

use std::{panic, sync::LazyLock, thread};

use tokio::{runtime::Handle, sync::Semaphore};

static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(thread::available_parallelism().map_or(2, usize::from)));

/// Runs `work` on the blocking pool. A panic in it becomes the caller's.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let span = tracing::Span::current();
    // The job itself takes the core. It runs on after its caller is cancelled, and a paused clock waits for it.
    let job = tokio::task::spawn_blocking(move || {
        let _core = Handle::current().block_on(CORES.acquire());
        span.in_scope(work)
    });
    match job.await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(payload)) => panic::resume_unwind(payload),
        // Only a runtime that is shutting down cancels a blocking job, and it drops the caller next.
        Err(Err(_)) => std::future::pending().await,
    }
}
