//! Delivers one receiver's share of the outbox: until each message arrives, and in order for each incident.

pub(super) mod undelivered;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use jiff::Timestamp;
use tokio::{task::JoinSet, time::sleep};
use tokio_util::sync::CancellationToken;

use super::state::Service;
use crate::{
    config::Receiver,
    notify::{self, Refused},
    store::{Attempt, Due, Wanted},
};

/// The waits for a receiver that could not take a message double from the first to the second.
const BACKOFF: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(4));
/// The same for one that refused it, which a person must put right.
const REFUSED_BACKOFF: (Duration, Duration) = (Duration::from_secs(10), Duration::from_secs(50));
/// A receiver that asks for a longer wait gets this one.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// Messages of this many incidents are on their way at once, so that a slow receiver delays no page for long.
const AT_ONCE: usize = 16;
const POLL: Duration = Duration::from_millis(500);

/// The delivery to one receiver.
pub(crate) struct Courier {
    service: Arc<Service>,
    receiver: Receiver,
    /// Each gives its incident's id, and until when the receiver has asked to be left alone.
    sending: JoinSet<(String, Result<Option<Timestamp>>)>,
    busy: Vec<String>,
    paused_until: Timestamp,
}

/// Runs until `stop`. After that it still sends what is due.
pub(crate) async fn deliver(service: Arc<Service>, receiver: Receiver, stop: CancellationToken) -> Result<()> {
    let mut courier = Courier::new(service.clone(), receiver);
    loop {
        // Listening begins before the outbox is read, so that nothing which arrives in between is missed.
        let mail = service.mail.notified();
        let is_last_round = stop.is_cancelled();
        let mut round = courier.send_what_is_due().await;
        if round.is_ok() && courier.is_idle() && is_last_round {
            return Ok(());
        }
        if round.is_ok() {
            tokio::select! {
                Some(result) = courier.end_a_send() => round = result,
                () = mail => {}
                () = stop.cancelled(), if !is_last_round => {}
                () = sleep(POLL) => {}
            }
        }
        if let Err(error) = round {
            tracing::error!(receiver = courier.receiver.name(), error = %format!("{error:#}"), "cannot use the outbox");
            if stop.run_until_cancelled(sleep(2 * POLL)).await.is_none() {
                return Ok(());
            }
        }
    }
}

impl Courier {
    pub(crate) fn new(service: Arc<Service>, receiver: Receiver) -> Self {
        Self { service, receiver, sending: JoinSet::new(), busy: Vec::new(), paused_until: Timestamp::UNIX_EPOCH }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.sending.is_empty()
    }

    /// Starts to send as many messages as there is room for.
    pub(crate) async fn send_what_is_due(&mut self) -> Result<()> {
        while self.sending.len() < AT_ONCE {
            let now = self.service.now();
            let wanted = Wanted { is_paused: now < self.paused_until, busy: self.busy.clone() };
            let Some(due) = self.service.store.take_due(&self.receiver.name(), &wanted, now).await? else { break };
            self.busy.push(due.notification.incident_id.clone());
            let service = self.service.clone();
            let receiver = self.receiver.clone();
            self.sending.spawn(async move {
                let result = attempt(&service, &receiver, &due).await;
                (due.notification.incident_id, result)
            });
        }
        Ok(())
    }

    /// Waits for one send. It gives `None` if none is on its way.
    pub(crate) async fn end_a_send(&mut self) -> Option<Result<()>> {
        // A panic stops the service, which is better than one that delivers nothing.
        let (incident, result) = self.sending.join_next().await?.expect("a send does not panic");
        self.busy.retain(|other| *other != incident);
        Some(result.map(|pause| self.paused_until = pause.unwrap_or(Timestamp::UNIX_EPOCH)))
    }
}

/// Sends one notification and stores the result. It gives until when the receiver as a whole should be left alone.
async fn attempt(service: &Service, receiver: &Receiver, due: &Due) -> Result<Option<Timestamp>> {
    let name = receiver.name();
    if service.store.is_overtaken(due, &name).await? {
        service.store.attempted(due, &name, Attempt::Superseded, service.now()).await?;
        return Ok(None);
    }
    let sent = notify::send(&service.client, &service.config, receiver, &due.notification, due.thread.as_deref()).await;
    let now = service.now();
    let (attempt, result, pause) = match sent {
        Ok(thread) => (Attempt::Delivered { thread }, "delivered", None),
        Err(Refused::ForNow { error, wait }) => {
            let error = service.redactor.mask(&error);
            tracing::warn!(receiver = name, ?error, "a notification will be sent again");
            let asked = wait.map(|wait| now + wait.clamp(BACKOFF.0, LONGEST_WAIT));
            (Attempt::Again { at: asked.unwrap_or(now + backoff(BACKOFF, due)), error }, "retried", asked)
        }
        Err(Refused::Outright { error, is_unfit }) => {
            let error = service.redactor.mask(&error);
            tracing::error!(receiver = name, ?error, "a notification was refused, and will be sent again");
            (Attempt::Parked { until: now + backoff(REFUSED_BACKOFF, due), error, is_unfit }, "parked", None)
        }
    };
    service.metrics.notification(&name, result);
    service.store.attempted(due, &name, attempt, now).await?;
    Ok(pause)
}

fn backoff((first, longest): (Duration, Duration), due: &Due) -> Duration {
    (first * (1 << due.attempts.min(8))).min(longest)
}
