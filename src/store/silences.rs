//! Silences, each with its end.

use anyhow::Result;
use jiff::Timestamp;

use super::{Entry, Store, decode_all, encode, values};
use crate::record::Silence;

impl Store {
    pub(crate) async fn add_silence(&self, silence: &Silence, entry: Entry) -> Result<()> {
        self.audited(
            "INSERT INTO silences VALUES ($1, $2, $3)",
            values![&silence.id, silence.ends_at, encode(silence)?],
            entry,
        )
        .await
        .map(drop)
    }

    /// Whether there was such a silence.
    pub(crate) async fn end_silence(&self, id: &str, entry: Entry) -> Result<bool> {
        self.audited("DELETE FROM silences WHERE id = $1", values![id], entry).await
    }

    pub(crate) async fn silences(&self, now: Timestamp) -> Result<Vec<Silence>> {
        decode_all(
            self.readers.rows("SELECT body FROM silences WHERE ends_at > $1 ORDER BY ends_at", values![now]).await?,
        )
    }
}
