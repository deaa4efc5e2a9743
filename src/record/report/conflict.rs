//! A disagreement that is handed to a person.

use serde::{Deserialize, Serialize};

use crate::record::{ClaimId, ConflictId, ForkRecord};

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

impl ConflictRecord {
    /// The conflict between the primary fork and another, if they concluded different things. It has no notes yet.
    pub(crate) fn between(primary: &ForkRecord, other: &ForkRecord) -> Option<Self> {
        let ((our_type, ours), (their_type, theirs)) = (primary.cause()?, other.cause()?);
        let topic = if our_type != their_type {
            ConflictTopic::AnomalyType
        } else if ours != theirs {
            ConflictTopic::Component
        } else {
            return None;
        };
        Some(Self {
            conflict_id: format!("xf-{}-{}", primary.index, other.index).into(),
            topic,
            claim_a_id: primary.claim_ids.first()?.clone(),
            claim_b_id: other.claim_ids.first()?.clone(),
            resolution: Resolution::Unresolved,
            notes: String::new(),
        })
    }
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
    /// Both sides are wrong.
    Neither,
}
