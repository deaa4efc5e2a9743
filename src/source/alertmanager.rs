//! Asks Alertmanager for the alerts that it holds, since its webhook says nothing more of one that is silenced.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{SourceError, endpoint::Endpoint, webhook::fingerprint_of};
use crate::config::AlertmanagerConfig;

pub(crate) struct Alertmanager(Endpoint);

impl Alertmanager {
    pub(crate) fn new(config: &AlertmanagerConfig) -> Result<Self, SourceError> {
        Endpoint::new(config.access(), 1).map(Self)
    }

    /// By fingerprint, whether each alert that has not ended is silenced. One that is only inhibited still fires.
    pub(crate) async fn silenced_by_fingerprint(&self) -> Result<BTreeMap<String, bool>, SourceError> {
        let listed: Vec<Value> = self.0.get("api/v2/alerts", &[]).await.map_err(|error| self.0.blind(error))?;
        let is_silenced = |alert: &Value| alert["status"]["silencedBy"].as_array().is_some_and(|ids| !ids.is_empty());
        Ok(listed.iter().map(|alert| (fingerprint_of(alert), is_silenced(alert))).collect())
    }
}
