//! Incidents, and the one transaction in which a cycle takes effect.

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::{Entry, Store, Transaction, decode, encode};
use crate::record::{Incident, Notification, Received, name_of};

type Row = (String, String, String);

fn incident((body, report, course): Row) -> Result<Incident> {
    Ok(Incident { report: decode(&report)?, course: decode(&course)?, ..decode(&body)? })
}

/// What a cycle begins from.
pub(crate) struct Snapshot<P> {
    pub(crate) version: i64,
    pub(crate) past: Vec<P>,
    pub(crate) incidents: Vec<Incident>,
    pub(crate) alerts: Vec<Received>,
}

/// What a cycle leaves behind.
pub(crate) struct Outgoing<'a> {
    pub(crate) target: &'a str,
    /// The target's version when the cycle began.
    pub(crate) version: i64,
    pub(crate) past: String,
    pub(crate) incidents: &'a [Incident],
    /// The alerts that it put into an incident.
    pub(crate) assigned: Vec<&'a Received>,
    pub(crate) notifications: &'a [(Notification, Vec<String>)],
    pub(crate) shadow: bool,
}

#[derive(Default, Deserialize)]
pub(crate) struct Filter {
    target: Option<String>,
    open: Option<bool>,
    limit: Option<u32>,
    offset: Option<u32>,
}

impl Store {
    /// The version is read first, so that any later change shows at the commit.
    pub(crate) async fn snapshot<P: serde::de::DeserializeOwned>(
        &self,
        target: &str,
        expired: Timestamp,
    ) -> Result<Snapshot<P>> {
        let row: Option<(i64, String)> = sqlx::query_as("SELECT version, past FROM targets WHERE name = ?")
            .bind(target)
            .fetch_optional(&self.readers)
            .await?;
        let (version, past) = row.unwrap_or((0, "[]".into()));
        let select = sqlx::query_as(
            "SELECT body, report, course FROM incidents WHERE target = ? AND resolved_at IS NULL ORDER BY opened_at, rowid",
        );
        let rows: Vec<Row> = select.bind(target).fetch_all(&self.readers).await?;
        let incidents = rows.into_iter().map(incident).collect::<Result<_>>()?;
        Ok(Snapshot { version, past: decode(&past)?, incidents, alerts: self.live_alerts(target, expired).await? })
    }

    /// `false`, with nothing written, if the target has changed since the cycle began.
    pub(crate) async fn commit(&self, outgoing: Outgoing<'_>, now: Timestamp) -> Result<bool> {
        let Outgoing { target, version, past, incidents, assigned, notifications, shadow } = outgoing;
        let mut transaction = self.begin().await?;
        let sql = "INSERT INTO targets VALUES (?1, 1, ?3) ON CONFLICT (name) DO UPDATE SET version = version + 1, past = ?3 WHERE version = ?2";
        if sqlx::query(sql).bind(target).bind(version).bind(past).execute(&mut *transaction).await?.rows_affected() == 0
        {
            return Ok(false);
        }
        for incident in incidents {
            write(incident, &mut transaction).await?;
        }
        for alert in assigned {
            let mark = sqlx::query("UPDATE alerts SET unread = 0, incident_id = ? WHERE target = ? AND key = ?");
            mark.bind(&alert.incident_id).bind(target).bind(&alert.key).execute(&mut *transaction).await?;
        }
        for (notification, receivers) in notifications {
            let Notification { event, dedup_key, incident_id, incident, .. } = notification;
            Entry::new(now, Entry::SERVICE, &name_of(event), Some(incident_id), &incident.summary)
                .write(&mut transaction)
                .await?;
            for receiver in receivers {
                let insert = sqlx::query(
                    "INSERT INTO outbox (receiver, incident_id, dedup_key, state, due_at, body) VALUES (?, ?, ?, ?, ?, ?)",
                );
                let insert = insert.bind(receiver).bind(incident_id).bind(dedup_key).bind(if shadow {
                    "shadow"
                } else {
                    "pending"
                });
                insert.bind(now.as_millisecond()).bind(encode(notification)?).execute(&mut *transaction).await?;
            }
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Applies an operator's step. It raises the target's version, so that a cycle in flight cannot undo it.
    pub(crate) async fn edit<E>(
        &self,
        id: &str,
        edit: impl FnOnce(&mut Incident) -> Result<Entry, E>,
    ) -> Result<Option<Result<Incident, E>>> {
        let mut transaction = self.begin().await?;
        let row = sqlx::query_as("SELECT body, report, course FROM incidents WHERE id = ?")
            .bind(id)
            .fetch_optional(&mut *transaction)
            .await?;
        let Some(mut incident) = row.map(incident).transpose()? else { return Ok(None) };
        match edit(&mut incident) {
            Ok(entry) => entry.write(&mut transaction).await?,
            Err(refusal) => return Ok(Some(Err(refusal))),
        }
        write(&incident, &mut transaction).await?;
        sqlx::query("UPDATE targets SET version = version + 1 WHERE name = ?")
            .bind(&incident.target)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(Some(Ok(incident)))
    }

    pub(crate) async fn incident(&self, id: &str) -> Result<Option<Incident>> {
        let select = sqlx::query_as("SELECT body, report, course FROM incidents WHERE id = ?").bind(id);
        select.fetch_optional(&self.readers).await?.map(incident).transpose()
    }

    /// Without their reports. Open ones come first, then the newest.
    pub(crate) async fn incidents(&self, filter: &Filter) -> Result<Vec<Incident>> {
        let sql = "SELECT body FROM incidents WHERE (?1 IS NULL OR target = ?1) AND (?2 IS NULL OR (resolved_at IS NULL) = ?2)
            ORDER BY resolved_at IS NOT NULL, opened_at DESC, id LIMIT ?3 OFFSET ?4";
        let select =
            sqlx::query_scalar(sql).bind(&filter.target).bind(filter.open).bind(filter.limit.unwrap_or(200).min(1000));
        let bodies: Vec<String> = select.bind(filter.offset.unwrap_or(0)).fetch_all(&self.readers).await?;
        bodies.iter().map(|body| decode(body)).collect()
    }
}

async fn write(incident: &Incident, transaction: &mut Transaction) -> Result<()> {
    let sql = "INSERT INTO incidents VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id) DO UPDATE SET resolved_at = ?4, body = ?5, report = ?6, course = ?7";
    let upsert = sqlx::query(sql).bind(&incident.id).bind(&incident.target).bind(incident.opened_at.as_millisecond());
    let upsert = upsert.bind(incident.resolved_at.map(|time| time.as_millisecond())).bind(encode(incident)?);
    upsert.bind(encode(&incident.report)?).bind(encode(&incident.course)?).execute(&mut **transaction).await?;
    Ok(())
}
