//! What one hypothesis makes of the findings.

use std::collections::{BTreeMap, BTreeSet};

use super::{AnomalyType, Finding};

/// A fault on one component, with how much of the trouble it accounts for.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    /// The id of the hypothesis whose search gave it.
    pub(crate) hypothesis: &'static str,
    pub(crate) component: String,
    pub(crate) anomaly_type: AnomalyType,
    /// How the fault does its harm, in a sentence with no figures.
    pub(crate) mechanism: String,
    /// The findings that show the fault, the most telling first.
    pub(crate) evidence: Vec<Finding>,
    /// The components from the fault to the symptom.
    pub(crate) path: Vec<String>,
    /// The trouble that it starts from, by its place in the scene.
    pub(crate) lead: usize,
    /// How much of each trouble it accounts for.
    pub(crate) accounts: BTreeMap<usize, f64>,
    /// The components whose trouble it mostly accounts for.
    pub(crate) reaches: BTreeSet<String>,
    /// The weight of the trouble that it accounts for, as a share of all.
    pub(crate) share: f64,
    /// Below 1 if it says where the fault is but not why.
    pub(crate) depth: f64,
    /// What speaks against it, each with the share of the score that it leaves.
    pub(crate) doubts: Vec<(f64, String)>,
}

impl Candidate {
    /// The one scale on which explanations meet.
    pub(crate) fn score(&self) -> f64 {
        self.doubts.iter().fold(self.share * self.depth, |score, (left, _)| score * left)
    }

    /// How much of the trouble that `other` starts from is a mere effect of this fault.
    pub(crate) fn covers(&self, other: &Self) -> f64 {
        self.accounts.get(&other.lead).copied().unwrap_or(0.0)
    }
}
