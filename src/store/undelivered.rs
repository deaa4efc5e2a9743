//! What has not reached a receiver, and what can be done about it: retry it, drop it, or give it to another.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    database::Store,
    json::{decode, encode},
    outbox::UNSENT,
    sql::{Value, filter, values},
};
use crate::record::{Entry, Incident, Tracking};

/// How a receiver is doing.
#[derive(Serialize, ToSchema)]
pub(crate) struct ReceiverStatus {
    pub(crate) name: String,
    /// Messages that are yet to be sent, or that it could not take just now.
    pub(crate) waiting: i64,
    /// Messages that it refused. They are tried again too, less often.
    pub(crate) parked: i64,
    /// Why the oldest of either kind did not arrive.
    pub(crate) error: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub(crate) last_delivery: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Delivery {
    id: i64,
    pub(crate) receiver: String,
    dedup_key: String,
    state: String,
    attempts: i64,
    pub(crate) error: Option<String>,
}

/// How many notifications have not arrived, over all receivers.
pub(crate) struct Undelivered {
    pub(crate) pending: i64,
    pub(crate) parked: i64,
}

/// A receiver that messages do not reach.
pub(crate) struct Failing {
    pub(crate) receiver: String,
    pub(crate) error: String,
    /// The incidents that it has yet to hear of, the gravest first.
    pub(crate) incidents: Vec<Incident>,
}

/// The messages that a person's step is about.
#[derive(Clone, Copy)]
pub(crate) enum Which<'a> {
    One(i64),
    AllOf(&'a str),
}

impl Which<'_> {
    /// Its condition has the value as `$1`.
    fn condition(self) -> (String, Value) {
        match self {
            Self::One(id) => (format!("id = $1 AND {UNSENT}"), id.into()),
            Self::AllOf(receiver) => (format!("receiver = $1 AND {UNSENT}"), receiver.into()),
        }
    }
}

impl Store {
    /// The receivers that have refused a message, or have failed to take one since `before`.
    pub(crate) async fn failing(&self, before: Timestamp) -> Result<Vec<Failing>> {
        let sql = "SELECT receiver, min(error) FROM outbox
            WHERE state = 'parked' OR (state = 'pending' AND failing_since <= $1) GROUP BY receiver";
        let rows: Vec<(String, Option<String>)> = self.readers.rows(sql, values![before]).await?;
        let sql = format!(
            "SELECT body FROM incidents WHERE id IN (SELECT incident_id FROM outbox WHERE receiver = $1 AND {UNSENT})
            ORDER BY severity DESC, opened_at DESC LIMIT 1000"
        );
        let mut failing = Vec::new();
        for (receiver, error) in rows {
            let bodies: Vec<String> = self.readers.column(&sql, values![&receiver]).await?;
            let incidents = bodies.iter().map(|body| decode(body)).collect::<Result<_>>()?;
            failing.push(Failing { receiver, error: error.unwrap_or_default(), incidents });
        }
        Ok(failing)
    }

    /// The receiver of a notification that is still to be sent.
    pub(crate) async fn receiver_of(&self, id: i64) -> Result<Option<String>> {
        self.readers.value(&format!("SELECT receiver FROM outbox WHERE id = $1 AND {UNSENT}"), values![id]).await
    }

    /// Sends them again at once, and says whether any had failed.
    pub(crate) async fn retry(&self, which: Which<'_>, entry: Entry) -> Result<bool> {
        let (condition, value) = which.condition();
        let sql = format!(
            "UPDATE outbox SET attempts = 0, due_at = $2, is_unfit = 0 WHERE {condition} AND error IS NOT NULL"
        );
        self.audited(&sql, vec![value, entry.time.into()], entry).await
    }

    /// Gives up on them, and says whether there were any.
    pub(crate) async fn drop_unsent(&self, which: Which<'_>, entry: Entry) -> Result<bool> {
        let (condition, value) = which.condition();
        let sql = format!("UPDATE outbox SET state = 'dropped', error = NULL, due_at = $2 WHERE {condition}");
        self.audited(&sql, vec![value, entry.time.into()], entry).await
    }

    /// Parks what has waited since `before` for a receiver that the config does not have, so that it is shown.
    pub(crate) async fn park_all_but(&self, receivers: &[String], before: Timestamp) -> Result<()> {
        let waiting: Vec<String> =
            self.readers.column("SELECT DISTINCT receiver FROM outbox WHERE state = 'pending'", values![]).await?;
        for receiver in waiting.into_iter().filter(|receiver| !receivers.contains(receiver)) {
            let sql = "UPDATE outbox SET state = 'parked', error = 'the receiver is no longer in the config'
                WHERE state = 'pending' AND receiver = $1 AND due_at < $2";
            self.writer.run(sql, values![receiver, before]).await?;
        }
        Ok(())
    }

    /// The name and the place of each receiver that the service has had.
    pub(crate) async fn known_receivers(&self) -> Result<Vec<(String, String)>> {
        self.readers.rows("SELECT name, place FROM receivers", values![]).await
    }

    pub(crate) async fn note_receiver(&self, name: &str, place: &str) -> Result<()> {
        let sql = "INSERT INTO receivers VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET place = $2";
        self.writer.run(sql, values![name, place]).await.map(drop)
    }

    /// Makes one receiver's messages, threads and open pages another's.
    pub(crate) async fn hand_over(&self, from: &str, to: &str, entry: Entry) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        // No cycle that is in flight may write the old name back.
        transaction.run("UPDATE targets SET version = version + 1", values![]).await?;
        let sql = "SELECT id, course FROM incidents JOIN details ON id = incident_id WHERE urgency < 2";
        for (id, course) in transaction.rows::<(String, String)>(sql, values![]).await? {
            let mut tracking: Tracking = decode(&course)?;
            tracking.told.hand_over(from, to);
            let sql = "UPDATE details SET course = $2 WHERE incident_id = $1";
            transaction.run(sql, values![&id, encode(&tracking)?]).await?;
        }
        let sql = format!(
            "UPDATE outbox SET state = 'pending', attempts = 0, due_at = $2, error = NULL, failing_since = NULL,
                is_unfit = 0 WHERE receiver = $1 AND {UNSENT}"
        );
        transaction.run(&sql, values![from, entry.time]).await?;
        // A thread belongs to its channel, so it is kept only where the place is the same.
        let sql = "UPDATE outbox SET receiver = $2, thread = CASE WHEN (SELECT place FROM receivers WHERE name = $1)
            = (SELECT place FROM receivers WHERE name = $2) THEN thread END WHERE receiver = $1";
        transaction.run(sql, values![from, to]).await?;
        transaction.run("DELETE FROM receivers WHERE name = $1", values![from]).await?;
        transaction.record(entry).await?;
        transaction.commit().await
    }

    /// The status of the named receivers, and of any other that has parked messages.
    pub(crate) async fn receivers(&self, mut names: Vec<String>) -> Result<Vec<ReceiverStatus>> {
        let mut others: Vec<String> =
            self.readers.column("SELECT DISTINCT receiver FROM outbox WHERE state = 'parked'", values![]).await?;
        others.retain(|name| !names.contains(name));
        names.extend(others);
        let sql = "SELECT (SELECT count(*) FROM outbox WHERE receiver = $1 AND state = 'pending'),
            (SELECT count(*) FROM outbox WHERE receiver = $1 AND state = 'parked'),
            (SELECT error FROM outbox WHERE receiver = $1 AND state IN ('parked', 'pending') AND error IS NOT NULL
                ORDER BY state, due_at LIMIT 1),
            (SELECT max(due_at) FROM outbox WHERE receiver = $1 AND state = 'delivered')";
        let mut statuses = Vec::new();
        for name in names {
            let (waiting, parked, error, last): (_, _, _, Option<i64>) =
                self.readers.rows(sql, values![&name]).await?.pop().unwrap_or_default();
            let last_delivery = last.map(Timestamp::from_millisecond).transpose()?;
            statuses.push(ReceiverStatus { name, waiting, parked, error, last_delivery });
        }
        Ok(statuses)
    }

    /// The notifications of one incident, in one state, or all of them, the newest first.
    pub(crate) async fn deliveries(&self, incident: Option<&str>, state: Option<&str>) -> Result<Vec<Delivery>> {
        let (filter, values) =
            filter([("incident_id = ?", incident.map(Value::from)), ("state = ?", state.map(Value::from))]);
        let sql = format!(
            "SELECT id, receiver, dedup_key, state, attempts, error FROM outbox {filter} ORDER BY id DESC LIMIT 1000"
        );
        let delivery = |(id, receiver, dedup_key, state, attempts, error)| Delivery {
            id,
            receiver,
            dedup_key,
            state,
            attempts,
            error,
        };
        Ok(self.readers.rows(&sql, values).await?.into_iter().map(delivery).collect())
    }

    pub(crate) async fn undelivered(&self) -> Result<Undelivered> {
        let sql = "SELECT (SELECT count(*) FROM outbox WHERE state = 'pending'),
            (SELECT count(*) FROM outbox WHERE state = 'parked')";
        let (pending, parked) = self.readers.rows(sql, values![]).await?.pop().unwrap_or_default();
        Ok(Undelivered { pending, parked })
    }
}
