//! Stores alerts before they are acknowledged. Requests that arrive together share one write to disk.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
};

use anyhow::Result;
use jiff::Timestamp;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::record::{Labels, Received};

/// Requests that may wait for the disk. Past this, the answer is 503.
const QUEUE: usize = 256;

/// Alerts by target, and where to say that they are stored.
type Batch = (Vec<(String, Received)>, oneshot::Sender<bool>);

pub(super) struct Intake {
    queue: mpsc::Sender<Batch>,
    /// Epoch seconds.
    failed_at: AtomicI64,
}

impl Intake {
    pub(super) fn new() -> (Self, mpsc::Receiver<Batch>) {
        let (sender, inbox) = mpsc::channel(QUEUE);
        (Self { queue: sender, failed_at: 0.into() }, inbox)
    }

    /// On a full disk, a probe's small write may still find room.
    pub(super) fn has_just_failed(&self, now: Timestamp) -> bool {
        now.as_second() - self.failed_at.load(Relaxed) < 5
    }

    /// Whether they are on disk.
    pub(super) async fn store(&self, alerts: Vec<(String, Received)>) -> bool {
        let (stored, answer) = oneshot::channel();
        self.queue.try_send((alerts, stored)).is_ok() && answer.await.unwrap_or(false)
    }
}

impl Service {
    /// A target with no `match` takes every alert if it is the only one, and otherwise those with its name as a label.
    pub(super) fn targets_of(&self, labels: &Labels) -> Vec<&str> {
        let matches = |name: &String, wanted: &Labels| match wanted.is_empty() {
            true => {
                self.targets.len() == 1
                    || ["target", "namespace", "cluster", "job"].iter().any(|label| labels.get(*label) == Some(name))
            }
            false => wanted.iter().all(|(label, value)| labels.get(label) == Some(value)),
        };
        self.targets
            .iter()
            .filter(|(name, target)| matches(name, &target.config.matchers))
            .map(|(name, _)| name.as_str())
            .collect()
    }
}

pub(super) async fn write(
    service: Arc<Service>,
    mut inbox: mpsc::Receiver<Batch>,
    stop: CancellationToken,
) -> Result<()> {
    let mut batches = Vec::new();
    while stop.run_until_cancelled(inbox.recv_many(&mut batches, QUEUE)).await.is_some() {
        let alerts: Vec<&(String, Received)> = batches.iter().flat_map(|(alerts, _)| alerts).collect();
        let targets: BTreeSet<String> = alerts.iter().map(|(target, _)| target.clone()).collect();
        let result = service.store.accept(alerts, Timestamp::now()).await;
        if let Err(error) = &result {
            service.intake.failed_at.store(Timestamp::now().as_second(), Relaxed);
            tracing::error!(error = %format!("{error:#}"), "cannot store alerts");
        }
        batches.drain(..).for_each(|(_, stored)| _ = stored.send(result.is_ok()));
        for target in targets.into_iter().filter(|_| result.is_ok()) {
            service.wake(&target).await;
        }
    }
    Ok(())
}
