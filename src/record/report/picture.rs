//! What is kept beside a report, above all for a page to draw. It is no part of the JSON report.

use serde::{Deserialize, Serialize};

use crate::record::{Cause, Change, ClaimId, Evidence, Imprint, SourceRecord};

/// Epoch milliseconds and values, in order of time.
pub(crate) type Points = Vec<(i64, f64)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Picture {
    pub(crate) charts: Vec<Chart>,
    pub(crate) calls: Vec<(String, String)>,
    pub(crate) changes: Vec<Change>,
    /// By the forks' indexes.
    pub(crate) fork_seconds: Vec<f64>,
    /// For each side of a conflict, so that the steps can follow a decision.
    pub(crate) advice: Vec<(Cause, Advice)>,
    /// What a later incident is compared with.
    pub(crate) imprint: Imprint,
}

/// Next steps, with the documents that they quote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Advice {
    pub(crate) steps: Vec<Evidence>,
    pub(crate) sources: Vec<SourceRecord>,
}

/// A series, a log pattern or a traced operation that a claim cites.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chart {
    pub(crate) name: String,
    pub(crate) component: String,
    /// Such as "ms", "B/s" or "%". Empty if the name gives none.
    pub(crate) unit: String,
    pub(crate) baseline: f64,
    /// The level during the incident.
    pub(crate) quoted: Option<f64>,
    /// What the claims state, where that is a count and not the level.
    pub(crate) counted: Option<String>,
    pub(crate) points: Points,
    pub(crate) claims: Vec<ClaimId>,
}
