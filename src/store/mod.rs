//! The service's SQLite database. A commit is on disk before it returns.

mod alerts;
mod audit;
mod incidents;
mod outbox;
mod silences;

use std::{fs::File, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{
    Sqlite, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

pub(crate) use self::{
    audit::Entry,
    incidents::{Filter, Outgoing},
    outbox::{Attempt, Due},
};

/// The database's version is the number of these that it has had.
const MIGRATIONS: [&str; 1] = [include_str!("0001_start.sql")];

type Transaction = sqlx::Transaction<'static, Sqlite>;

pub(crate) struct Store {
    /// One connection, so that writers queue in order instead of polling for SQLite's lock.
    writer: SqlitePool,
    readers: SqlitePool,
    /// Keeps a second service off the same file, where it would deliver everything again.
    _lock: File,
}

fn encode(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).context("the database holds a record that cannot be read")
}

impl Store {
    pub(crate) async fn open(path: &Path) -> Result<Self> {
        Self::connect(path).await.with_context(|| format!("cannot open the database {}", path.display()))
    }

    async fn connect(path: &Path) -> Result<Self> {
        let lock = File::create(path.with_added_extension("lock"))?;
        lock.try_lock().map_err(|_| anyhow!("another forkdx is serving from it"))?;
        let options =
            SqliteConnectOptions::new().filename(path).create_if_missing(true).busy_timeout(Duration::from_secs(10));
        let readers = SqlitePoolOptions::new().max_connections(4).connect_with(options.clone()).await?;
        let version: i64 = sqlx::query_scalar("PRAGMA user_version").fetch_one(&readers).await?;
        ensure!(
            version <= MIGRATIONS.len() as i64,
            "it has version {version}, and this forkdx reads up to {}. Upgrade forkdx",
            MIGRATIONS.len()
        );
        let durable = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
        let store = Self {
            writer: SqlitePoolOptions::new().max_connections(1).connect_with(durable).await?,
            readers,
            _lock: lock,
        };
        for (done, migration) in MIGRATIONS.into_iter().enumerate().skip(version as usize) {
            let mut transaction = store.begin().await?;
            sqlx::raw_sql(sqlx::AssertSqlSafe(format!("{migration}; PRAGMA user_version = {}", done + 1)))
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await?;
        }
        // Not apalis' `setup`, which would turn off syncing to disk.
        apalis_sqlite::SqliteStorage::<()>::migrations().run(&store.writer).await?;
        Ok(store)
    }

    async fn begin(&self) -> Result<Transaction> {
        Ok(self.writer.begin().await?)
    }

    /// Where the job engine keeps its tables.
    pub(crate) fn pool(&self) -> &SqlitePool {
        &self.writer
    }

    pub(crate) async fn is_readable(&self) -> bool {
        sqlx::query("SELECT 1 FROM targets LIMIT 1").fetch_optional(&self.readers).await.is_ok()
    }

    /// Tokens and cost that the model has taken on the UTC day of `now`.
    pub(crate) async fn spent(&self, now: Timestamp) -> Result<(u64, f64)> {
        let row: Option<(i64, f64)> = sqlx::query_as("SELECT tokens, cost FROM model_spend WHERE day = ?")
            .bind(day(now))
            .fetch_optional(&self.readers)
            .await?;
        Ok(row.map_or((0, 0.0), |(tokens, cost)| (tokens as u64, cost)))
    }

    pub(crate) async fn spend(&self, now: Timestamp, tokens: u64, cost: f64) -> Result<()> {
        let sql = "INSERT INTO model_spend VALUES (?, ?, ?) ON CONFLICT (day) DO UPDATE SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost";
        sqlx::query(sql).bind(day(now)).bind(tokens.min(1 << 40) as i64).bind(cost).execute(&self.writer).await?;
        Ok(())
    }

    /// Deletes finished jobs, and what ended before `before`. What is open or undelivered stays.
    pub(crate) async fn prune(&self, before: Timestamp) -> Result<()> {
        let statements = [
            "DELETE FROM incidents WHERE resolved_at < ?1 AND id NOT IN (SELECT incident_id FROM outbox WHERE state = 'pending')",
            "DELETE FROM outbox WHERE due_at < ?1 AND incident_id NOT IN (SELECT id FROM incidents)",
            "DELETE FROM audit WHERE time < ?1 AND (incident_id IS NULL OR incident_id NOT IN (SELECT id FROM incidents))",
            "DELETE FROM alerts WHERE received_at < ?1 AND (incident_id IS NULL OR incident_id NOT IN (SELECT id FROM incidents))",
            "DELETE FROM changes WHERE time < ?1",
            "DELETE FROM silences WHERE ends_at < ?1",
            "DELETE FROM Jobs WHERE status IN ('Done', 'Killed', 'Failed') OR run_at * 1000 < ?1",
            "DELETE FROM Workers WHERE last_seen * 1000 < ?1 AND id NOT IN (SELECT lock_by FROM Jobs WHERE lock_by IS NOT NULL)",
        ];
        for statement in statements {
            sqlx::query(statement).bind(before.as_millisecond()).execute(&self.writer).await?;
        }
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn day(now: Timestamp) -> String {
    now.strftime("%F").to_string()
}

#[cfg(test)]
mod tests;
