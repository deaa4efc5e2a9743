//! Deletes what is no longer needed.

use anyhow::Result;
use jiff::Timestamp;

use super::{database::Store, sql::values};

/// Each deletes the rows that ended before `$1`.
const DELETE_ENDED: [&str; 5] = [
    "DELETE FROM incidents WHERE resolved_at < $1
        AND id NOT IN (SELECT incident_id FROM outbox WHERE state IN ('pending', 'parked'))",
    "DELETE FROM changes WHERE time < $1",
    "DELETE FROM silences WHERE ends_at < $1",
    "DELETE FROM noise WHERE ends_at < $1",
    "DELETE FROM tickets WHERE ends_at < $1",
];

/// The tables whose rows stay as long as their incident does, each with the column that dates a row. Where there is no
/// such column, the time is 0, so the row goes as soon as its incident has.
const KEPT_WITH_INCIDENT: [(&str, &str); 6] = [
    ("outbox", "due_at"),
    ("audit", "time"),
    ("alerts", "received_at"),
    ("details", "0"),
    ("folders", "0"),
    ("confirmed", "0"),
];

impl Store {
    /// Deletes what ended before `before`. What is open or undelivered stays.
    pub(crate) async fn prune(&self, before: Timestamp) -> Result<()> {
        for sql in DELETE_ENDED {
            self.writer.run(sql, values![before]).await?;
        }
        for (table, time) in KEPT_WITH_INCIDENT {
            let sql = format!(
                "DELETE FROM {table} WHERE {time} < $1
                    AND NOT EXISTS (SELECT 1 FROM incidents WHERE incidents.id = {table}.incident_id)"
            );
            self.writer.run(&sql, values![before]).await?;
        }
        Ok(())
    }

    /// A finished job's key keeps other replicas from queueing it again, so it stays for a minute.
    pub(crate) async fn forget_jobs(&self) -> Result<()> {
        let schema = if self.is_shared() { "apalis." } else { "" };
        let minute_ago = if self.is_shared() { "now() - interval '1 minute'" } else { "unixepoch() - 60" };
        let jobs =
            format!("DELETE FROM {schema}jobs WHERE status IN ('Done', 'Killed', 'Failed') AND run_at < {minute_ago}");
        let workers = format!(
            "DELETE FROM {schema}workers WHERE last_seen < {minute_ago}
                AND id NOT IN (SELECT lock_by FROM {schema}jobs WHERE lock_by IS NOT NULL)"
        );
        self.writer.run(&jobs, values![]).await?;
        self.writer.run(&workers, values![]).await.map(drop)
    }
}
