//! Where a request's alerts wait until they are on disk.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use jiff::Timestamp;
use tokio::sync::{mpsc, oneshot};

use crate::record::Received;

/// Requests that may wait for the disk. Past this, the answer is 503.
pub(crate) const CAPACITY: usize = 256;
/// After a failed write, the service is not ready for this many seconds.
const UNREADY_SECONDS: i64 = 5;

/// The alerts of one request.
pub(crate) struct Batch {
    /// Each comes after the name of its target.
    pub(crate) alerts: Vec<(String, Received)>,
    /// Their group, if the sender calls it resolved.
    pub(crate) ended_group: Option<String>,
    /// Tells the request whether they were stored.
    pub(crate) stored: oneshot::Sender<bool>,
}

pub(crate) type Inbox = mpsc::Receiver<Batch>;

pub(crate) struct AlertQueue {
    sender: mpsc::Sender<Batch>,
    /// When a write last failed, in epoch seconds.
    failed_at: AtomicI64,
}

impl AlertQueue {
    pub(crate) fn new() -> (Self, Inbox) {
        let (sender, inbox) = mpsc::channel(CAPACITY);
        (Self { sender, failed_at: 0.into() }, inbox)
    }

    /// Waits for the write, and says whether the alerts are on disk.
    pub(crate) async fn store(&self, alerts: Vec<(String, Received)>, ended_group: Option<String>) -> bool {
        let (stored, answer) = oneshot::channel();
        self.sender.try_send(Batch { alerts, ended_group, stored }).is_ok() && answer.await.unwrap_or(false)
    }

    pub(crate) fn note_failure(&self, now: Timestamp) {
        self.failed_at.store(now.as_second(), Relaxed);
    }

    /// The readiness check asks this too, since its own small write may still find room on a full disk.
    pub(crate) fn has_just_failed(&self, now: Timestamp) -> bool {
        now.as_second() - self.failed_at.load(Relaxed) < UNREADY_SECONDS
    }
}
