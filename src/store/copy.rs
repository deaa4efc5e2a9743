//! Copies an SQLite database: to a backup, or into PostgreSQL.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use futures::TryStreamExt;
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Row, SqlitePool, TypeInfo,
    sqlite::{SqliteConnectOptions, SqliteRow},
};

use super::{
    database::Store,
    open::is_postgres,
    sql::{Pool, Transaction, Value, values},
};

const TABLES: [&str; 13] = [
    "receivers",
    "confirmed",
    "targets",
    "incidents",
    "details",
    "folders",
    "alerts",
    "changes",
    "outbox",
    "silences",
    "noise",
    "audit",
    "model_spend",
];

fn check_is_file(database: &str) -> Result<()> {
    ensure!(!is_postgres(database), "`database` is PostgreSQL already, which pg_dump backs up");
    ensure!(Path::new(database).is_file(), "there is no database at {database}. Pass the service's --config");
    Ok(())
}

/// Makes a consistent copy, even while the service runs.
pub(crate) async fn back_up(database: &str, copy: &Path) -> Result<()> {
    check_is_file(database)?;
    ensure!(!copy.exists(), "{} exists. Name a new file", copy.display());
    let partial = copy.with_added_extension(format!("partial-{}", std::process::id()));
    let mut source = SqliteConnectOptions::new().filename(database).connect().await?;
    let written = sqlx::query("VACUUM INTO $1").bind(partial.to_string_lossy()).execute(&mut source).await;
    if written.is_err() {
        let _ = std::fs::remove_file(&partial);
    }
    written.with_context(|| format!("cannot write {}", copy.display()))?;
    std::fs::File::open(&partial)?.sync_all()?;
    Ok(std::fs::rename(partial, copy)?)
}

/// Copies everything in one transaction, into a database that holds nothing yet. Gives the number of rows.
pub(crate) async fn move_to_postgres(database: &str, url: &str) -> Result<u64> {
    check_is_file(database)?;
    ensure!(is_postgres(url), "the destination must be a postgres:// URL");
    let from = Store::open(database).await?;
    let to = Store::open(url).await?;
    let Pool::Sqlite(source) = &from.readers else { bail!("the source must be SQLite") };
    let mut transaction = to.writer.begin().await?;
    let mut count = 0;
    for table in TABLES {
        count += copy_table(table, source, &mut transaction).await?;
    }
    // The rows brought their own ids, so the sequences must go on after those.
    for table in ["outbox", "audit"] {
        transaction.script(&format!("SELECT setval('{table}_id_seq', max(id)) FROM {table}")).await?;
    }
    transaction.commit().await?;
    Ok(count)
}

async fn copy_table(table: &str, source: &SqlitePool, destination: &mut Transaction) -> Result<u64> {
    let is_empty = destination.rows::<(i64,)>(&format!("SELECT count(*) FROM {table}"), values![]).await? == [(0,)];
    ensure!(is_empty, "the PostgreSQL database is in use already. Name an empty one");
    let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(source);
    let mut count = 0;
    while let Some(row) = rows.try_next().await? {
        let placeholders: Vec<String> = (1..=row.len()).map(|number| format!("${number}")).collect();
        let sql = format!("INSERT INTO {table} VALUES ({})", placeholders.join(", "));
        let values = (0..row.len()).map(|column| value_in(&row, column)).collect::<Result<_>>()?;
        count += destination.run(&sql, values).await?;
    }
    Ok(count)
}

fn value_in(row: &SqliteRow, column: usize) -> Result<Value> {
    Ok(match row.column(column).type_info().name() {
        "TEXT" => Value::Text(row.try_get(column)?),
        "REAL" => Value::Real(row.try_get(column)?),
        "BLOB" => Value::Bytes(row.try_get(column)?),
        _ => Value::Integer(row.try_get(column)?),
    })
}
