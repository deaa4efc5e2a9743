//! Notifications, from the cycle that causes them until a receiver has taken them.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use super::{Entry, Store, decode};
use crate::record::Notification;

pub(crate) struct Due {
    id: i64,
    pub(crate) attempts: u32,
    pub(crate) notification: Notification,
    /// The chat thread that this incident has with this receiver.
    pub(crate) thread: Option<String>,
}

pub(crate) enum Attempt {
    Delivered { thread: Option<String> },
    Again { at: Timestamp, error: String },
    Parked { error: String },
}

#[derive(Serialize)]
pub(crate) struct Delivery {
    id: i64,
    receiver: String,
    dedup_key: String,
    state: String,
    attempts: u32,
    error: Option<String>,
}

impl Store {
    /// The oldest that is due, among those that are first in line for their incident.
    pub(crate) async fn next_due(&self, receiver: &str, now: Timestamp) -> Result<Option<Due>> {
        let sql = "SELECT id, attempts, body,
                (SELECT min(thread) FROM outbox other WHERE other.incident_id = outbox.incident_id AND other.receiver = ?1)
            FROM outbox WHERE due_at <= ?2
                AND id IN (SELECT min(id) FROM outbox WHERE state = 'pending' AND receiver = ?1 GROUP BY incident_id)
            ORDER BY attempts, id LIMIT 1";
        let row: Option<(i64, u32, String, Option<String>)> =
            sqlx::query_as(sql).bind(receiver).bind(now.as_millisecond()).fetch_optional(&self.readers).await?;
        row.map(|(id, attempts, body, thread)| Ok(Due { id, attempts, notification: decode(&body)?, thread }))
            .transpose()
    }

    pub(crate) async fn attempted(&self, due: &Due, receiver: &str, attempt: Attempt, now: Timestamp) -> Result<()> {
        let (state, at, error, thread) = match attempt {
            Attempt::Delivered { thread } => ("delivered", now, None, thread),
            Attempt::Again { at, error } => ("pending", at, Some(error), None),
            Attempt::Parked { error } => ("parked", now, Some(error), None),
        };
        let mut transaction = self.begin().await?;
        let sql = "UPDATE outbox SET state = ?1, due_at = ?2, error = ?3, thread = ?4, attempts = attempts + 1, body = iif(?1 = 'delivered', '', body) WHERE id = ?5";
        sqlx::query(sql)
            .bind(state)
            .bind(at.as_millisecond())
            .bind(&error)
            .bind(thread)
            .bind(due.id)
            .execute(&mut *transaction)
            .await?;
        if state != "pending" {
            let detail = format!(
                "{} to {receiver}{}",
                due.notification.dedup_key,
                error.map_or(String::new(), |error| format!(": {error}"))
            );
            Entry::new(now, Entry::SERVICE, state, Some(&due.notification.incident_id), detail)
                .write(&mut transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Parks what waits for a receiver that the config no longer has, so that it is shown.
    pub(crate) async fn park_all_but(&self, receivers: &[String]) -> Result<()> {
        let sql = "UPDATE outbox SET state = 'parked', error = 'the receiver is no longer in the config'
            WHERE state = 'pending' AND receiver NOT IN (SELECT value FROM json_each(?))";
        sqlx::query(sql).bind(super::encode(&receivers)?).execute(&self.writer).await?;
        Ok(())
    }

    /// Whether there was such a parked notification.
    pub(crate) async fn unpark(&self, id: i64, entry: Entry) -> Result<bool> {
        let mut transaction = self.begin().await?;
        let update =
            sqlx::query("UPDATE outbox SET state = 'pending', attempts = 0 WHERE id = ? AND state = 'parked'").bind(id);
        let found = update.execute(&mut *transaction).await?.rows_affected() > 0;
        if found {
            entry.write(&mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(found)
    }

    /// The newest first.
    pub(crate) async fn deliveries(&self, incident: Option<&str>, state: Option<&str>) -> Result<Vec<Delivery>> {
        let sql = "SELECT id, receiver, dedup_key, state, attempts, error FROM outbox
            WHERE (?1 IS NULL OR incident_id = ?1) AND (?2 IS NULL OR state = ?2) ORDER BY id DESC LIMIT 1000";
        let rows: Vec<(i64, String, String, String, u32, Option<String>)> =
            sqlx::query_as(sql).bind(incident).bind(state).fetch_all(&self.readers).await?;
        Ok(rows
            .into_iter()
            .map(|(id, receiver, dedup_key, state, attempts, error)| Delivery {
                id,
                receiver,
                dedup_key,
                state,
                attempts,
                error,
            })
            .collect())
    }

    /// How many are pending, and how many parked.
    pub(crate) async fn undelivered(&self) -> Result<(i64, i64)> {
        let sql =
            "SELECT count(*) FILTER (WHERE state = 'pending'), count(*) FILTER (WHERE state = 'parked') FROM outbox";
        Ok(sqlx::query_as(sql).fetch_one(&self.readers).await?)
    }
}
