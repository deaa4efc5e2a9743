//! The ticks of every target. Of several replicas, the one that holds a lease queues them.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use futures::future::try_join_all;
use jiff::Timestamp;
use tokio::sync::watch;

use crate::{record::digest, service::state::Service};

const RENEWAL: Duration = Duration::from_secs(1);
/// A dead replica's lease passes to another after this.
const LEASE: Duration = Duration::from_secs(5);

pub(crate) async fn run(service: Arc<Service>) -> Result<()> {
    let (holds, is_held) = watch::channel(false);
    let ticks = try_join_all(service.targets.keys().map(|name| tick(&service, name, &is_held)));
    tokio::try_join!(keep_lease(&service, &holds), ticks).map(drop)
}

/// Replicas with other targets, as during a rollout, have a lease of their own.
async fn keep_lease(service: &Arc<Service>, holds: &watch::Sender<bool>) -> Result<()> {
    let name = digest(service.targets.keys());
    let holder = format!("{:x}", fastrand::u64(..));
    loop {
        let now = Timestamp::now();
        let is_held = service.store.lease(&name, &holder, now, now + LEASE).await.unwrap_or(false);
        let was_held = holds.send_replace(is_held);
        // Ticks may have been missed since its last holder stopped.
        if is_held && !was_held {
            tokio::spawn(wake_all(service.clone()));
        }
        if !service.rest(RENEWAL).await {
            // The lease ends now, so that another replica need not wait for it to run out.
            let now = Timestamp::now();
            return service.store.lease(&name, &holder, now, now).await.map(drop);
        }
    }
}

/// Ticks follow the wall clock, so that all replicas have the same ones, and each target's are shifted by its name.
async fn tick(service: &Service, name: &str, is_held: &watch::Receiver<bool>) -> Result<()> {
    let interval = service.interval_ms();
    let shift = i64::from_str_radix(&digest([name])[..8], 16)?;
    loop {
        let now = Timestamp::now().as_millisecond();
        let wait = interval - (now + shift) % interval;
        if !service.rest(Duration::from_millis(wait as u64)).await {
            return Ok(());
        }
        if *is_held.borrow() {
            service.queue(name, now + wait).await;
        }
    }
}

async fn wake_all(service: Arc<Service>) {
    for target in service.targets.keys() {
        service.wake(target).await;
    }
}
