//! Stores alerts before they are acknowledged. Requests that arrive together share one write to disk.

pub(super) mod alert_queue;
pub(super) mod changes;

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use self::alert_queue::{Batch, CAPACITY, Inbox};
use super::state::Service;
use crate::record::{Labels, Received};

/// The labels in which an alert may give a target's name.
const NAMING_LABELS: [&str; 4] = ["target", "namespace", "cluster", "job"];

impl Service {
    /// The targets that take an alert with these labels.
    pub(crate) fn targets_of(&self, labels: &Labels) -> Vec<&str> {
        let taking = self.targets.iter().filter(|(name, target)| self.takes(name, &target.config.matchers, labels));
        taking.map(|(name, _)| name.as_str()).collect()
    }

    /// A target with no `match` takes every alert if it is the only one, and otherwise those with its name as a label.
    fn takes(&self, target: &String, matchers: &Labels, labels: &Labels) -> bool {
        if matchers.is_empty() {
            return self.targets.len() == 1 || NAMING_LABELS.iter().any(|label| labels.get(*label) == Some(target));
        }
        matchers.iter().all(|(label, value)| labels.get(label) == Some(value))
    }
}

pub(crate) async fn write(service: Arc<Service>, mut inbox: Inbox, stop: CancellationToken) -> Result<()> {
    let mut batches = Vec::new();
    while stop.run_until_cancelled(inbox.recv_many(&mut batches, CAPACITY)).await.is_some() {
        write_together(&service, std::mem::take(&mut batches)).await;
    }
    Ok(())
}

async fn write_together(service: &Service, batches: Vec<Batch>) {
    let alerts: Vec<&(String, Received)> = batches.iter().flat_map(|batch| &batch.alerts).collect();
    let targets: BTreeSet<String> = alerts.iter().map(|(target, _)| target.clone()).collect();
    let ended_groups: Vec<&String> = batches.iter().filter_map(|batch| batch.ended_group.as_ref()).collect();
    let result = service.store.accept(alerts, &ended_groups, service.now()).await;
    if let Err(error) = &result {
        service.alert_queue.note_failure(service.now());
        tracing::error!(error = %format!("{error:#}"), "cannot store alerts");
    }
    for batch in batches {
        // The request may have given up waiting.
        let _ = batch.stored.send(result.is_ok());
    }
    if result.is_ok() {
        for target in targets {
            service.wake(&target).await;
        }
    }
}
