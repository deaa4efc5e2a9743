//! Who did what. An entry is written in the transaction of the step that it records.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use super::{Store, Transaction};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Entry {
    pub(crate) id: i64,
    time: Timestamp,
    actor: String,
    action: String,
    incident_id: Option<String>,
    detail: String,
}

impl Entry {
    /// The actor of the service's own steps.
    pub(crate) const SERVICE: &str = "forkdx";

    pub(crate) fn new(
        time: Timestamp,
        actor: &str,
        action: &str,
        incident_id: Option<&str>,
        detail: impl Into<String>,
    ) -> Self {
        Self {
            id: 0,
            time,
            actor: actor.into(),
            action: action.into(),
            incident_id: incident_id.map(Into::into),
            detail: detail.into(),
        }
    }

    pub(super) async fn write(&self, transaction: &mut Transaction) -> Result<()> {
        let insert = sqlx::query("INSERT INTO audit (time, actor, action, incident_id, detail) VALUES (?, ?, ?, ?, ?)")
            .bind(self.time.as_millisecond());
        insert
            .bind(&self.actor)
            .bind(&self.action)
            .bind(&self.incident_id)
            .bind(&self.detail)
            .execute(&mut **transaction)
            .await?;
        Ok(())
    }
}

impl Store {
    pub(crate) async fn record(&self, entry: Entry) -> Result<()> {
        let mut transaction = self.begin().await?;
        entry.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// The oldest first, from the entry after `after` on.
    pub(crate) async fn audit(&self, incident: Option<&str>, after: i64, limit: u32) -> Result<Vec<Entry>> {
        let sql = match incident {
            Some(_) => {
                "SELECT id, time, actor, action, incident_id, detail FROM audit WHERE incident_id = ?1 AND id > ?2 ORDER BY id LIMIT ?3"
            }
            None => {
                "SELECT id, time, actor, action, incident_id, detail FROM audit WHERE ?1 IS NULL AND id > ?2 ORDER BY id LIMIT ?3"
            }
        };
        let rows: Vec<(i64, i64, String, String, Option<String>, String)> =
            sqlx::query_as(sql).bind(incident).bind(after).bind(limit).fetch_all(&self.readers).await?;
        rows.into_iter()
            .map(|(id, time, actor, action, incident_id, detail)| {
                Ok(Entry { id, time: Timestamp::from_millisecond(time)?, actor, action, incident_id, detail })
            })
            .collect()
    }
}
