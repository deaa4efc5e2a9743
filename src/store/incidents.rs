//! Reads and writes whole incidents, with their reports and their telemetry.

use anyhow::Result;

use super::{
    database::Store,
    format_1,
    json::{decode, encode},
    listing::search_words,
    sql::{Transaction, values},
};
use crate::record::{Entry, Incident, Report};

const SELECT_INCIDENTS: &str = "SELECT body, report, course, picture FROM incidents JOIN details ON id = incident_id";

type IncidentRow = (String, String, String, String);

fn incident_from_row((body, report, tracking, picture): IncidentRow) -> Result<Incident> {
    let report = Report { picture: decode(&picture)?, ..decode(&report)? };
    let mut incident = Incident { report, tracking: decode(&tracking)?, ..decode(&body)? };
    format_1::upgrade(&mut incident);
    Ok(incident)
}

impl Store {
    /// Applies an operator's step, or a model's answer. It first raises the target's version, so that neither a cycle
    /// in flight nor another operator can undo it. It gives `None` if there is no such incident, and the step's own
    /// error if that refuses.
    pub(crate) async fn edit<E>(
        &self,
        id: &str,
        edit: impl FnOnce(&mut Incident) -> Result<Entry, E>,
    ) -> Result<Option<Result<Incident, E>>> {
        let mut transaction = self.writer.begin().await?;
        let sql = "UPDATE targets SET version = version + 1 WHERE name = (SELECT target FROM incidents WHERE id = $1)";
        transaction.run(sql, values![id]).await?;
        let row = transaction.rows(&format!("{SELECT_INCIDENTS} WHERE id = $1"), values![id]).await?.pop();
        let Some(mut incident) = row.map(incident_from_row).transpose()? else { return Ok(None) };
        match edit(&mut incident) {
            Ok(entry) => transaction.record(entry).await?,
            Err(refusal) => return Ok(Some(Err(refusal))),
        }
        transaction.write_incident(&incident).await?;
        transaction.commit().await?;
        Ok(Some(Ok(incident)))
    }

    /// The targets that have an open incident.
    pub(crate) async fn open_targets(&self) -> Result<Vec<String>> {
        self.readers.column("SELECT DISTINCT target FROM incidents WHERE urgency < 2", values![]).await
    }

    pub(super) async fn open_incidents(&self, target: &str) -> Result<Vec<Incident>> {
        let sql = format!("{SELECT_INCIDENTS} WHERE target = $1 AND urgency < 2 ORDER BY opened_at, id");
        self.readers.rows(&sql, values![target]).await?.into_iter().map(incident_from_row).collect()
    }

    pub(crate) async fn incident(&self, id: &str) -> Result<Option<Incident>> {
        self.readers
            .rows(&format!("{SELECT_INCIDENTS} WHERE id = $1"), values![id])
            .await?
            .pop()
            .map(incident_from_row)
            .transpose()
    }

    pub(crate) async fn keep_folder(&self, id: &str, archive: &[u8]) -> Result<()> {
        let sql = "INSERT INTO folders VALUES ($1, $2) ON CONFLICT (incident_id) DO UPDATE SET archive = $2";
        self.writer.run(sql, values![id, archive]).await.map(drop)
    }

    pub(crate) async fn folder(&self, id: &str) -> Result<Option<Vec<u8>>> {
        self.readers.value("SELECT archive FROM folders WHERE incident_id = $1", values![id]).await
    }

    /// Fills the columns that an earlier version did not have, a batch at a time. A run that is cut short goes on
    /// later.
    pub(super) async fn rewrite_earlier_incidents(&self) -> Result<()> {
        let sql = format!("{SELECT_INCIDENTS} WHERE urgency IN (0, 1, 2) AND severity IS NULL LIMIT 200");
        loop {
            let rows = self.readers.rows(&sql, values![]).await?;
            if rows.is_empty() {
                return Ok(());
            }
            let mut transaction = self.writer.begin().await?;
            for row in rows {
                let incident = incident_from_row(row)?;
                let sql = "UPDATE incidents SET severity = $2, summary = $3 WHERE id = $1 AND severity IS NULL";
                transaction.run(sql, values![&incident.id, incident.severity as i64, search_words(&incident)]).await?;
                transaction.remember(&incident).await?;
            }
            transaction.commit().await?;
        }
    }
}

impl Transaction {
    pub(super) async fn write_incident(&mut self, incident: &Incident) -> Result<()> {
        let Incident { id, target, opened_at, resolved_at, report, tracking, .. } = incident;
        let urgency = urgency(incident);
        let words = search_words(incident);
        let severity = incident.severity as i64;
        let sql = "INSERT INTO incidents VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE
            SET urgency = $3, resolved_at = $5, summary = $6, body = $7, severity = $8";
        self.run(sql, values![id, target, urgency, *opened_at, *resolved_at, words, encode(incident)?, severity])
            .await?;
        self.remember(incident).await?;
        let sql = "INSERT INTO details VALUES ($1, $2, $3, $4) ON CONFLICT (incident_id) DO UPDATE
            SET report = $2, course = $3, picture = $4";
        self.run(sql, values![id, encode(report)?, encode(tracking)?, encode(&report.picture)?]).await.map(drop)
    }
}

/// Lists are sorted by this column, and `urgency < 2` in a query means that the incident is open.
fn urgency(incident: &Incident) -> i64 {
    if !incident.is_open() {
        2
    } else if incident.needs_decision {
        0
    } else {
        1
    }
}
