//! A disagreement that is handed to a person.

use serde::{Deserialize, Serialize};

use super::{ClaimId, ConflictId};

/// Two claims that cannot both name the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConflictRecord {
    /// `xf-<primary>-<other>` for a conflict between forks.
    pub conflict_id: ConflictId,
    /// What the sides disagree on.
    pub topic: ConflictTopic,
    /// The primary side's leading claim.
    pub claim_a_id: ClaimId,
    /// The other side's leading claim.
    pub claim_b_id: ClaimId,
    /// Only a person resolves a conflict.
    pub resolution: Resolution,
    /// The check that would settle it.
    pub notes: String,
}

/// What the sides of a conflict disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConflictTopic {
    /// The kind of fault.
    AnomalyType,
    /// Where the same kind of fault is.
    Component,
    /// What two documents say on one subject.
    Answer,
}

/// Which side a person chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resolution {
    /// Nobody has decided.
    Unresolved,
    /// The first side is right.
    ResolvedA,
    /// The second side is right.
    ResolvedB,
}
