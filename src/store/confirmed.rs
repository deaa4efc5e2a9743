//! The incidents that later ones are compared with.

use anyhow::Result;

use super::{
    database::Store,
    json::{decode_all, encode},
    sql::{Transaction, values},
};
use crate::{
    record::{Imprint, Incident, Remembered},
    text::clip,
};

/// An incident is compared with the newest of those that pointed at one of its own first few suspects. That keeps the
/// work the same however many there are.
const SUSPECTS: usize = 5;
const NEWEST: usize = 20;
const NAME_BYTES: usize = 500;

impl Store {
    pub(crate) async fn confirmed_like(&self, target: &str, today: &Imprint) -> Result<Vec<Remembered>> {
        let sql = format!(
            "SELECT body FROM confirmed WHERE target = $1 AND leader = $2 ORDER BY opened_at DESC LIMIT {NEWEST}"
        );
        let mut found = Vec::new();
        for leader in today.leaders().into_iter().take(SUSPECTS) {
            found.extend(decode_all(self.readers.rows(&sql, values![target, clip(leader, NAME_BYTES)]).await?)?);
        }
        Ok(found)
    }
}

impl Transaction {
    /// Keeps the incident for comparison if its cause is confirmed. One that was opened again, or whose mark was taken
    /// back, is forgotten.
    pub(super) async fn remember(&mut self, incident: &Incident) -> Result<()> {
        self.run("DELETE FROM confirmed WHERE incident_id = $1", values![&incident.id]).await?;
        let Some(remembered) = incident.remembered() else { return Ok(()) };
        let leader = remembered.imprint.leaders().first().map_or("", |name| clip(name, NAME_BYTES));
        let row = values![&incident.id, &incident.target, leader, incident.opened_at, encode(&remembered)?];
        self.run("INSERT INTO confirmed VALUES ($1, $2, $3, $4, $5)", row).await.map(drop)
    }
}
