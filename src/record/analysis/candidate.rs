//! What one hypothesis makes of the findings, and what the checks make of that.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::{AnomalyType, Finding};

/// A fault on one component, with how likely it is to be the cause.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    /// The id of the hypothesis whose search gave it.
    pub(crate) hypothesis: &'static str,
    pub(crate) component: String,
    pub(crate) anomaly_type: AnomalyType,
    /// How the fault does its harm, in a sentence with no figures.
    pub(crate) mechanism: String,
    /// Whether that says why the component is ill, and not only that it is.
    pub(crate) says_why: bool,
    /// The findings that show the fault, the most telling first.
    pub(crate) evidence: Vec<Finding>,
    /// The components from the fault to the symptom.
    pub(crate) path: Vec<String>,
    /// The trouble that it starts from, by its place in the scene. One that is only odd starts from none.
    pub(crate) lead: Option<usize>,
    /// How much of each trouble it accounts for.
    pub(crate) accounts: BTreeMap<usize, f64>,
    /// The components whose trouble it mostly accounts for.
    pub(crate) reaches: BTreeSet<String>,
    /// The weight of the trouble that it accounts for, as a share of all.
    pub(crate) share: f64,
    /// The checks whose answer is known.
    pub(crate) answers: Vec<Answered>,
    /// Its hypothesis' prior, plus the effect of each answer.
    pub(crate) score: f64,
    /// That its component is the cause. A component's candidates all have the same.
    pub(crate) probability: f64,
}

/// What one check says of one candidate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answered {
    pub(crate) check: &'static str,
    pub(crate) value: f64,
    /// The value times the check's weight. It speaks for the candidate if it is above 0.
    pub(crate) effect: f64,
    /// What a report says of it, with no figures.
    pub(crate) sentence: String,
}

impl Candidate {
    /// How much of the trouble that `other` starts from is a mere effect of this fault.
    pub(crate) fn covers(&self, other: &Self) -> f64 {
        other.lead.and_then(|lead| self.accounts.get(&lead)).copied().unwrap_or(0.0)
    }

    /// The answers that move its score far enough to be worth telling.
    pub(crate) fn telling_answers(&self) -> impl Iterator<Item = &Answered> {
        const WORTH_TELLING: f64 = 0.5;
        self.answers.iter().filter(|answer| answer.effect.abs() >= WORTH_TELLING)
    }

    pub(crate) fn answer(&self, check: &str) -> Option<&Answered> {
        self.answers.iter().find(|answer| answer.check == check)
    }
}
