//! Silences, each with its end.

use anyhow::Result;
use jiff::Timestamp;

use super::{Entry, Store, decode, encode};
use crate::record::Silence;

impl Store {
    pub(crate) async fn add_silence(&self, silence: &Silence, entry: Entry) -> Result<()> {
        let mut transaction = self.begin().await?;
        let insert = sqlx::query("INSERT INTO silences VALUES (?, ?, ?)")
            .bind(&silence.id)
            .bind(silence.ends_at.as_millisecond());
        insert.bind(encode(silence)?).execute(&mut *transaction).await?;
        entry.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Whether there was such a silence.
    pub(crate) async fn end_silence(&self, id: &str, entry: Entry) -> Result<bool> {
        let mut transaction = self.begin().await?;
        if sqlx::query("DELETE FROM silences WHERE id = ?").bind(id).execute(&mut *transaction).await?.rows_affected()
            == 0
        {
            return Ok(false);
        }
        entry.write(&mut transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub(crate) async fn silences(&self, now: Timestamp) -> Result<Vec<Silence>> {
        let select = sqlx::query_scalar("SELECT body FROM silences WHERE ends_at > ? ORDER BY ends_at")
            .bind(now.as_millisecond());
        let bodies: Vec<String> = select.fetch_all(&self.readers).await?;
        bodies.iter().map(|body| decode(body)).collect()
    }
}
