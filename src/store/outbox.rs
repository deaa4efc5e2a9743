//! Notifications, from the cycle that causes them until a receiver has taken them.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::{
    database::Store,
    json::{decode, encode},
    sql::{Transaction, values},
};
use crate::record::{Entry, Event, Notification, Page, Severity};

/// Longer than a send may take. If the replica that took a notification dies, it is due again after this.
const TAKEN_MS: i64 = 11_000;
/// The condition on the rows that are still to be sent.
pub(super) const UNSENT: &str = "state IN ('pending', 'parked')";

/// A notification whose turn has come.
pub(crate) struct Due {
    id: i64,
    pub(crate) attempts: i64,
    was_parked: bool,
    pub(crate) notification: Notification,
    /// The chat thread that this incident has with this receiver.
    pub(crate) thread: Option<String>,
}

/// What came of one try at sending a notification.
pub(crate) enum Attempt {
    Delivered {
        thread: Option<String>,
    },
    /// The receiver could not take it just now.
    Again {
        at: Timestamp,
        error: String,
    },
    /// The receiver refused it. If the message itself `is_unfit`, later ones go past it.
    Parked {
        until: Timestamp,
        error: String,
        is_unfit: bool,
    },
    /// It was not sent, since that would do harm by now.
    Superseded,
}

/// What a receiver's delivery can take on.
#[derive(Default)]
pub(crate) struct Wanted {
    /// The receiver has asked for a pause. Only what is urgent and untried, or what a person has retried, is sent.
    pub(crate) is_paused: bool,
    /// The incidents that have a message on its way.
    pub(crate) busy: Vec<String>,
}

impl Transaction {
    pub(super) async fn add_to_outbox(
        &mut self,
        receiver: &str,
        notification: &Notification,
        state: &str,
        now: Timestamp,
    ) -> Result<()> {
        let Notification { dedup_key, incident_id, .. } = notification;
        let is_urgent = i64::from(notification.is_urgent());
        // Those before it in line are tried again now, so that it does not wait out their pause.
        let sql = format!(
            "UPDATE outbox SET due_at = $3, is_unfit = 0, attempts = attempts * (1 - $4),
                is_urgent = CASE WHEN $4 = 1 THEN 1 ELSE is_urgent END
            WHERE receiver = $1 AND incident_id = $2 AND {UNSENT} AND ($4 = 1 OR state = 'parked')"
        );
        self.run(&sql, values![receiver, incident_id, now, is_urgent]).await?;
        let sql = "INSERT INTO outbox (receiver, incident_id, dedup_key, state, due_at, body, is_urgent)
            VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.run(sql, values![receiver, incident_id, dedup_key, state, now, encode(notification)?, is_urgent]).await?;
        Ok(())
    }
}

impl Store {
    /// Takes the most pressing notification that is due, among those that are first in line for their incident.
    pub(crate) async fn take_due(&self, receiver: &str, wanted: &Wanted, now: Timestamp) -> Result<Option<Due>> {
        let sql = format!(
            "SELECT id, incident_id FROM outbox WHERE receiver = $1 AND {UNSENT} AND due_at <= $2 AND taken_until <= $2
                AND ($3 = 0 OR attempts = 0 AND (is_urgent = 1 OR error IS NOT NULL))
                AND NOT EXISTS (SELECT 1 FROM outbox earlier WHERE earlier.incident_id = outbox.incident_id
                    AND earlier.receiver = $1 AND earlier.id < outbox.id AND earlier.{UNSENT} AND earlier.is_unfit = 0)
            ORDER BY attempts, is_urgent DESC, id LIMIT 64"
        );
        let due: Vec<(i64, String)> =
            self.readers.rows(&sql, values![receiver, now, i64::from(wanted.is_paused)]).await?;
        let take = format!(
            "UPDATE outbox SET taken_until = $2 + $3, is_unfit = 0
            WHERE id = $1 AND {UNSENT} AND due_at <= $2 AND taken_until <= $2"
        );
        for (id, _) in due.into_iter().filter(|(_, incident)| !wanted.busy.contains(incident)) {
            // Another replica may have taken it since the query, and then the next one is tried.
            if !self.is_shared() || self.writer.run(&take, values![id, now, TAKEN_MS]).await? > 0 {
                return self.due(id, receiver).await;
            }
        }
        Ok(None)
    }

    async fn due(&self, id: i64, receiver: &str) -> Result<Option<Due>> {
        let sql = "SELECT attempts, state, body, (SELECT min(thread) FROM outbox other
            WHERE other.incident_id = outbox.incident_id AND other.receiver = $2) FROM outbox WHERE id = $1";
        let row = self.readers.rows::<(i64, String, String, _)>(sql, values![id, receiver]).await?.pop();
        let Some((attempts, state, body, thread)) = row else { return Ok(None) };
        Ok(Some(Due {
            id,
            attempts,
            was_parked: state == "parked",
            notification: notification_in(&body, receiver)?,
            thread,
        }))
    }

    /// Whether a later message has gone past this one, which would now make the receiver's last word untrue.
    pub(crate) async fn is_overtaken(&self, due: &Due, receiver: &str) -> Result<bool> {
        let Notification { incident_id, event, alerts_are_new, .. } = &due.notification;
        // The body is emptied on delivery, so only the key still tells which event a row was.
        let sql = "SELECT dedup_key FROM outbox
            WHERE incident_id = $1 AND receiver = $2 AND id > $3 AND state = 'delivered' ORDER BY id DESC LIMIT 1";
        let last: Option<String> = self.readers.value(sql, values![incident_id, receiver, due.id]).await?;
        let Some(has_ended) = last.map(|key| key.ends_with(":resolved")) else { return Ok(false) };
        Ok(match event {
            Event::Resolved => !has_ended,
            Event::Conflict => has_ended,
            _ => has_ended || !alerts_are_new,
        })
    }

    pub(crate) async fn attempted(&self, due: &Due, receiver: &str, attempt: Attempt, now: Timestamp) -> Result<()> {
        let (state, at, error, thread, is_unfit) = match attempt {
            Attempt::Delivered { thread } => ("delivered", now, None, thread, false),
            Attempt::Again { at, error } => ("pending", at, Some(error), None, false),
            Attempt::Parked { until, error, is_unfit } => ("parked", until, Some(error), None, is_unfit),
            Attempt::Superseded => ("superseded", now, None, None, false),
        };
        let sql = format!(
            "UPDATE outbox SET state = $1, due_at = $2, error = $3, thread = $4, is_unfit = $6, taken_until = 0,
                attempts = attempts + 1, failing_since = coalesce(failing_since, $7),
                body = CASE WHEN $1 = 'delivered' THEN '' ELSE body END
            WHERE id = $5 AND {UNSENT}"
        );
        let values = values![state, at, error.as_deref(), thread.as_deref(), due.id, i64::from(is_unfit), now];
        // Each further failure stays out of the audit trail, or an outage of the receiver would flood it.
        if state == "pending" || (state == "parked" && due.was_parked) {
            return self.writer.run(&sql, values).await.map(drop);
        }
        let reason = error.map_or(String::new(), |error| format!(": {error}"));
        let detail = format!("{} to {receiver}{reason}", due.notification.dedup_key);
        let entry = Entry::new(now, Entry::SERVICE, state, Some(&due.notification.incident_id), detail);
        self.audited(&sql, values, entry).await.map(drop)
    }
}

/// Formats 1 and 2 kept one body for all receivers. It gave each pager's rings, once there had been more than one.
fn notification_in(body: &str, receiver: &str) -> Result<Notification> {
    #[derive(Deserialize)]
    struct Earlier {
        #[serde(default)]
        pages: BTreeMap<String, Vec<Severity>>,
    }
    let mut notification: Notification = decode(body)?;
    if let Some(rings) = decode::<Earlier>(body)?.pages.get(receiver) {
        let mut pages = Page::all(&notification.incident_id, rings);
        let first = if notification.event == Event::Resolved { 0 } else { pages.len().saturating_sub(1) };
        notification.to_pages = pages.split_off(first);
    }
    Ok(notification)
}
