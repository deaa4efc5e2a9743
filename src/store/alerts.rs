//! What others post: alerts and changes.

use anyhow::Result;
use jiff::Timestamp;

use super::{Entry, Store, decode, encode};
use crate::record::{Change, Received};

const CHANGES_READ: i64 = 2000;

type Row = (String, bool, Option<String>);

fn received((body, firing, incident_id): Row) -> Result<Received> {
    Ok(Received { firing, incident_id, ..decode(&body)? })
}

impl Store {
    /// Stores alerts by target, all or none. A repeat changes only the time at which the alert was last heard of.
    pub(crate) async fn accept(
        &self,
        alerts: impl IntoIterator<Item = &(String, Received)>,
        now: Timestamp,
    ) -> Result<()> {
        let sql = "INSERT INTO alerts VALUES (?1, ?2, ?3, ?3, ?4, NULL, ?5) ON CONFLICT (target, key) DO UPDATE
            SET unread = max(unread, excluded.firing > firing), firing = excluded.firing, received_at = excluded.received_at";
        let mut transaction = self.begin().await?;
        for (target, alert) in alerts {
            let insert = sqlx::query(sql).bind(target).bind(&alert.key).bind(alert.firing).bind(now.as_millisecond());
            insert.bind(encode(alert)?).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Those that fire or are unread. One that was last heard of before `expired` no longer fires.
    pub(super) async fn live_alerts(&self, target: &str, expired: Timestamp) -> Result<Vec<Received>> {
        let sql = "SELECT body, firing AND received_at >= ?2, iif(unread, NULL, incident_id) FROM alerts
            WHERE target = ?1 AND (firing = 1 OR unread = 1) AND (unread = 1 OR received_at >= ?2)";
        let rows: Vec<Row> =
            sqlx::query_as(sql).bind(target).bind(expired.as_millisecond()).fetch_all(&self.readers).await?;
        rows.into_iter().map(received).collect()
    }

    /// The newest first, of one incident, of one target, or of all. Unmatched alerts have the target "".
    pub(crate) async fn alerts(
        &self,
        incident: Option<&str>,
        target: Option<&str>,
        limit: u32,
    ) -> Result<Vec<Received>> {
        let sql = match incident {
            Some(_) => {
                "SELECT body, firing, incident_id FROM alerts WHERE incident_id = ?1 AND (?2 IS NULL OR target = ?2) ORDER BY received_at DESC LIMIT ?3"
            }
            None => {
                "SELECT body, firing, incident_id FROM alerts WHERE ?1 IS NULL AND (?2 IS NULL OR target = ?2) ORDER BY received_at DESC LIMIT ?3"
            }
        };
        let rows: Vec<Row> =
            sqlx::query_as(sql).bind(incident).bind(target).bind(limit).fetch_all(&self.readers).await?;
        rows.into_iter().map(received).collect()
    }

    pub(crate) async fn add_change(&self, targets: &[String], change: &Change, entry: Entry) -> Result<()> {
        let mut transaction = self.begin().await?;
        for target in targets {
            let insert = sqlx::query("INSERT INTO changes VALUES (?, ?, ?) ON CONFLICT DO NOTHING").bind(target);
            insert.bind(change.time.as_millisecond()).bind(encode(change)?).execute(&mut *transaction).await?;
        }
        entry.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn changes(&self, target: &str) -> Result<Vec<Change>> {
        let select = sqlx::query_scalar("SELECT body FROM changes WHERE target = ? ORDER BY time DESC LIMIT ?");
        let bodies: Vec<String> = select.bind(target).bind(CHANGES_READ).fetch_all(&self.readers).await?;
        bodies.iter().map(|body| decode(body)).collect()
    }
}
