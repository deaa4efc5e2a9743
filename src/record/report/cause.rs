//! What the sides of a conflict are, and how a report follows one of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    record::{AnomalyType, ClaimId, ConflictRecord, ForkRecord, Report, RootCause},
    text::capitalized,
};

/// A kind of fault on a component. Unlike the ids of forks and conflicts, it is the same in every cycle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct Cause {
    pub(crate) anomaly_type: AnomalyType,
    pub(crate) component: String,
}

impl Cause {
    pub(crate) fn of(fork: &ForkRecord) -> Option<Self> {
        fork.cause().map(|(anomaly_type, component)| Self { anomaly_type, component: component.to_owned() })
    }
}

/// "CPU saturation on cart", for the middle of a sentence.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.anomaly_type.on(&self.component))
    }
}

impl Report {
    /// The root cause, with its kind.
    pub(crate) fn cause(&self) -> Option<Cause> {
        let component = self.root_cause.as_ref()?.component.clone();
        Some(Cause { anomaly_type: self.anomaly_type, component })
    }

    fn holder_of(&self, claim: &ClaimId) -> Option<&ForkRecord> {
        self.forks.iter().find(|fork| fork.claim_ids.contains(claim))
    }

    pub(crate) fn sides_of(&self, conflict: &ConflictRecord) -> Option<[Cause; 2]> {
        let side = |claim| Cause::of(self.holder_of(claim)?);
        Some([side(&conflict.claim_a_id)?, side(&conflict.claim_b_id)?])
    }

    /// Each cause that a fork concluded, once. The primary fork's is first, whatever an operator has decided.
    pub(crate) fn sides(&self) -> Vec<Cause> {
        let disputed = self.conflicts.iter().filter_map(|conflict| self.sides_of(conflict)).flatten();
        let mut sides = Vec::new();
        for side in disputed.chain(self.forks.iter().filter_map(Cause::of)) {
            if !sides.contains(&side) {
                sides.push(side);
            }
        }
        sides
    }

    /// The fork that speaks for a cause: the primary fork for its own, and otherwise the surest.
    pub(crate) fn backer_of(&self, cause: &Cause) -> Option<&ForkRecord> {
        let primary = self.conflicts.first().and_then(|conflict| self.holder_of(&conflict.claim_a_id));
        let backers = primary.into_iter().chain(&self.forks).filter(|fork| Cause::of(fork).as_ref() == Some(cause));
        backers.min_by_key(|fork| std::cmp::Reverse(fork.confidence))
    }

    /// Makes what `fork` concluded the root cause. While a conflict is open, the headline names every side.
    pub(crate) fn lead_with(&mut self, fork: &ForkRecord) {
        let (Some(cause), Some(confidence)) = (Cause::of(fork), fork.confidence) else { return };
        let summary = match self.unresolved_conflicts().next() {
            None => capitalized(&cause.to_string()),
            Some(_) => {
                let sides: Vec<String> = self.sides().iter().map(Cause::to_string).collect();
                format!("Forks disagree: {}", sides.join(", or "))
            }
        };
        if !self.affected_components.contains(&cause.component) {
            self.affected_components.insert(0, cause.component.clone());
        }
        self.outcome = crate::record::Outcome::Diagnosed;
        self.reason = None;
        self.anomaly_type = cause.anomaly_type;
        self.root_cause = Some(RootCause {
            component: cause.component,
            summary,
            confidence: confidence.min(self.confidence_cap().0),
            probability: fork.probability,
            reason: fork.reason.clone(),
            reach: fork.reach.clone(),
            reasoning: fork.reasoning.clone(),
            claim_ids: fork.claim_ids.clone(),
        });
    }

    /// Says why the root cause is less sure than the fork that found it.
    pub(crate) fn note_on_confidence(&self) -> Option<String> {
        let (cap, reason) = self.confidence_cap();
        let own = self.backer_of(&self.cause()?)?.confidence?;
        reason.filter(|_| cap < own).map(|reason| format!("Confidence is capped at MEDIUM because {reason}."))
    }
}
