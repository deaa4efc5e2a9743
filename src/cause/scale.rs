//! The one scale on which candidates meet: a prior, plus each check's value times its weight, and then a softmax.

use std::collections::BTreeMap;

use super::{check::CHECKS, hypothesis::SEARCHES};
use crate::{config::Weights, record::Candidate};

/// The score of "none of these" before any fit.
const UNFITTED_NONE: f64 = -1.0;

/// Every weight in one row: the checks', the hypotheses' priors, and last the score of "none of these".
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale(pub(crate) Vec<f64>);

/// The places on a scale that a candidate's score is made of, each with its factor.
pub(crate) type Terms = Vec<(usize, f64)>;

impl Scale {
    pub(crate) const NONE_OF_THESE: usize = CHECKS.len() + SEARCHES.len();

    pub(crate) fn of(weights: &Weights) -> Self {
        let checks = CHECKS.iter().map(|check| weights.check.get(check.name).copied().unwrap_or(check.unfitted));
        let priors = SEARCHES.iter().map(|search| weights.prior.get(search.id).copied().unwrap_or(0.0));
        Self(checks.chain(priors).chain([weights.none_of_these.unwrap_or(UNFITTED_NONE)]).collect())
    }

    pub(crate) fn weights(&self) -> Weights {
        let rounded = |at: usize| (self.0[at] * 100.0).round() / 100.0;
        let checks = CHECKS.iter().enumerate().map(|(at, check)| (check.name.to_owned(), rounded(at)));
        let priors = SEARCHES.iter().enumerate().map(|(at, search)| (search.id.to_owned(), rounded(CHECKS.len() + at)));
        Weights { none_of_these: Some(rounded(Self::NONE_OF_THESE)), prior: priors.collect(), check: checks.collect() }
    }

    /// Says what is wrong with a file of weights.
    pub(crate) fn check(weights: &Weights) -> Result<(), String> {
        if let Some(unknown) = weights.prior.keys().find(|id| SEARCHES.iter().all(|search| search.id != *id)) {
            return Err(format!("there is no hypothesis `{unknown}`. Fit the weights again, or remove it"));
        }
        for (name, weight) in &weights.check {
            let Some(at) = CHECKS.iter().position(|check| check.name == name) else {
                return Err(format!("there is no check `{name}`. Fit the weights again, or remove it"));
            };
            if Self::with_its_sign(at, *weight) != *weight {
                return Err(format!("the weight of `{name}` has the wrong sign"));
            }
        }
        let is_sane = |weight: &f64| weight.abs() <= 100.0;
        Self::of(weights).0.iter().all(is_sane).then_some(()).ok_or("each weight must be from -100 to 100".into())
    }

    /// A check speaks for a candidate or against it, and no fit can turn that round.
    pub(crate) fn with_its_sign(at: usize, weight: f64) -> f64 {
        match CHECKS.get(at) {
            Some(check) if check.unfitted * weight < 0.0 => 0.0,
            _ => weight,
        }
    }

    /// A user's hypothesis has no prior.
    pub(crate) fn terms(candidate: &Candidate) -> Terms {
        let prior = SEARCHES.iter().position(|search| search.id == candidate.hypothesis);
        let answers = candidate.answers.iter().map(|answer| (place_of(answer.check), answer.value));
        answers.chain(prior.map(|at| (CHECKS.len() + at, 1.0))).collect()
    }

    pub(crate) fn score(&self, terms: &Terms) -> f64 {
        terms.iter().map(|(at, factor)| self.0[*at] * factor).sum()
    }

    pub(super) fn weight_of(&self, check: &str) -> f64 {
        self.0[place_of(check)]
    }

    /// Gives each candidate its score and its probability, and puts the best first. One component has one cause, so
    /// its best candidate stands for it.
    pub(super) fn weigh(&self, candidates: &mut [Candidate]) {
        for candidate in candidates.iter_mut() {
            for answer in &mut candidate.answers {
                answer.effect = self.weight_of(answer.check) * answer.value;
            }
            candidate.score = self.score(&Self::terms(candidate));
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut best: BTreeMap<String, f64> = BTreeMap::new();
        for candidate in candidates.iter() {
            best.entry(candidate.component.clone()).or_insert(candidate.score);
        }
        let scores: Vec<f64> = best.values().copied().chain([self.0[Self::NONE_OF_THESE]]).collect();
        let probabilities: BTreeMap<&String, f64> = best.keys().zip(softmax(&scores)).collect();
        for candidate in candidates {
            candidate.probability = probabilities[&candidate.component];
        }
    }
}

fn place_of(check: &str) -> usize {
    CHECKS.iter().position(|known| known.name == check).expect("every answer is a check's")
}

pub(crate) fn softmax(scores: &[f64]) -> Vec<f64> {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let odds: Vec<f64> = scores.iter().map(|score| (score - highest).exp()).collect();
    let all: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / all).collect()
}
