//! Brings a database's tables up to date.

use anyhow::{Context, Result, ensure};

use super::{
    database::Store,
    sql::{Pool, Transaction, values},
};

/// One step of the schema, as each database spells it. A step that has been released is never edited.
struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

/// A database's version is the number of these that it has had.
const MIGRATIONS: [Migration; 4] = [
    Migration {
        sqlite: include_str!("migrations/0001_start.sqlite.sql"),
        postgres: include_str!("migrations/0001_start.postgres.sql"),
    },
    Migration::for_both(include_str!("migrations/0002_noise.sql")),
    Migration::for_both(include_str!("migrations/0003_pages.sql")),
    Migration::for_both(include_str!("migrations/0004_telling.sql")),
];

impl Migration {
    const fn for_both(sql: &'static str) -> Self {
        Self { sqlite: sql, postgres: sql }
    }

    fn sql_for(&self, pool: &Pool) -> &'static str {
        match pool {
            Pool::Sqlite(_) => self.sqlite,
            Pool::Postgres(_) => self.postgres,
        }
    }
}

impl Store {
    pub(super) async fn migrate(&self) -> Result<()> {
        self.migrate_own_tables().await?;
        self.rewrite_earlier_incidents().await?;
        self.migrate_job_tables().await
    }

    async fn migrate_own_tables(&self) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        // Replicas that start together take turns, so that each migration runs once.
        if self.is_shared() {
            transaction.script("SELECT pg_advisory_xact_lock(hashtext('forkdx'))").await?;
        }
        let applied = schema_version(&mut transaction).await?;
        for (migration, version) in MIGRATIONS.iter().zip(1_i64..).skip(applied) {
            transaction.script(migration.sql_for(&self.writer)).await?;
            transaction.run("UPDATE forkdx SET version = $1", values![version]).await?;
        }
        transaction.commit().await
    }

    async fn migrate_job_tables(&self) -> Result<()> {
        match &self.writer {
            // On SQLite, apalis' `setup` would also turn off syncing to disk, so only its migrations are run.
            Pool::Sqlite(pool) => apalis_sqlite::SqliteStorage::<()>::migrations().run(pool).await?,
            Pool::Postgres(pool) => apalis_postgres::PostgresStorage::setup(pool).await?,
        }
        Ok(())
    }
}

/// How many migrations the database has had. One from a newer forkdx is an error.
pub(super) async fn schema_version(transaction: &mut Transaction) -> Result<usize> {
    let count_version_tables = match transaction {
        Transaction::Sqlite(_) => "SELECT count(*) FROM sqlite_schema WHERE name = 'forkdx'",
        Transaction::Postgres(_) => {
            "SELECT count(*) FROM pg_tables WHERE tablename = 'forkdx' AND schemaname = current_schema"
        }
    };
    if transaction.rows::<(i64,)>(count_version_tables, values![]).await? == [(0,)] {
        return Ok(0);
    }
    let (version,): (i64,) =
        transaction.rows("SELECT version FROM forkdx", values![]).await?.pop().context("it has no version")?;
    let known = MIGRATIONS.len();
    ensure!(version as usize <= known, "it has version {version}, and this forkdx reads up to {known}. Upgrade forkdx");
    Ok(version as usize)
}
