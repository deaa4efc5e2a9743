//! How one fork ended.

use serde::{Deserialize, Serialize};

use crate::record::{AnomalyType, ClaimId, Confidence, RejectedQuote};

/// The four ways in which a fork ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForkStatus {
    /// It names a cause, with at least one verified claim.
    Concluded,
    /// It has evidence against its hypothesis.
    Refuted,
    /// It has evidence for neither.
    Inconclusive,
    /// It ended in an error, a time-out or a panic.
    Failed,
}

impl ForkStatus {
    /// The name in reports, such as `refuted`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Concluded => "concluded",
            Self::Refuted => "refuted",
            Self::Inconclusive => "inconclusive",
            Self::Failed => "failed",
        }
    }
}

/// One fork's line in a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ForkRecord {
    /// The fork's number, from 0.
    pub index: usize,
    /// The lead that it tested. A single fork has none.
    pub hypothesis: Option<String>,
    /// That hypothesis' id in the config.
    #[serde(default)]
    pub hypothesis_id: Option<String>,
    /// How it ended.
    pub status: ForkStatus,
    /// How often it was started.
    pub attempts: u32,
    /// The kind of fault that it concluded.
    pub anomaly_type: Option<AnomalyType>,
    /// The component that it blames.
    pub component: Option<String>,
    /// How sure it is of that.
    #[serde(default)]
    pub confidence: Option<Confidence>,
    /// How likely the checks make it that this component is the cause, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// What is wrong with the component, in a sentence that quotes the system's own words where it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Which requests and instances the fault reaches, where the data says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<String>,
    /// Why it ended as it did.
    #[serde(default)]
    pub reasoning: String,
    /// Its claims, the leading one first.
    #[serde(default)]
    pub claim_ids: Vec<ClaimId>,
    /// What made it fail.
    pub error: Option<String>,
    /// The subtasks that its share of the budget left no room for.
    #[serde(default)]
    pub not_run: Vec<String>,
    /// What it was charged.
    #[serde(default)]
    pub usage: ForkUsage,
}

/// What a fork asked for. A call that another fork shared with it counts in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ForkUsage {
    /// Reasoner calls.
    pub calls: u64,
    /// Tokens sent to a model.
    pub tokens_in: u64,
    /// Tokens that a model wrote.
    pub tokens_out: u64,
    /// What those tokens cost, if the model has prices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

/// Why the offline reasoner answered in the model's place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fallback {
    /// The first error, a spent budget, or that nothing passed verification.
    pub reason: String,
    /// How each of the model's forks ended.
    pub forks: Vec<ForkRecord>,
    /// The model's citations that failed their check.
    pub rejected_quotes: Vec<RejectedQuote>,
}

impl ForkRecord {
    pub(crate) fn new(index: usize, status: ForkStatus) -> Self {
        Self {
            index,
            hypothesis: None,
            hypothesis_id: None,
            status,
            attempts: 1,
            anomaly_type: None,
            component: None,
            confidence: None,
            probability: None,
            reason: None,
            reach: None,
            reasoning: String::new(),
            claim_ids: Vec::new(),
            error: None,
            not_run: Vec::new(),
            usage: ForkUsage::default(),
        }
    }

    /// The kind of fault and the component, if the fork concluded.
    pub(crate) fn cause(&self) -> Option<(AnomalyType, &str)> {
        self.anomaly_type.zip(self.component.as_deref()).filter(|_| self.status == ForkStatus::Concluded)
    }
}
