//! Fits the weights of the checks to labelled incidents.

use std::collections::BTreeMap;

use crate::{
    cause::{Scale, Terms, softmax},
    record::{AnomalyType, Candidate},
};

const ROUNDS: usize = 600;
/// How strongly each weight is held to the one that the fit began with, in incidents' worth of evidence.
const HELD: f64 = 4.0;
/// How much naming the right kind of fault counts, beside naming the right component.
const FOR_THE_KIND: f64 = 0.5;

/// One choice that a diagnosis had to make. Each alternative stands for the best of its candidates.
struct Choice {
    alternatives: Vec<Vec<Terms>>,
    right: usize,
    counts: f64,
}

/// What one labelled incident teaches.
pub(crate) struct Lesson(Vec<Choice>);

impl Lesson {
    /// `kinds` are the types of fault that are right, if the label says.
    pub(super) fn new(candidates: &[Candidate], component: &str, kinds: &[AnomalyType]) -> Self {
        let mut by_component: BTreeMap<&str, Vec<Terms>> = BTreeMap::new();
        for candidate in candidates {
            by_component.entry(&candidate.component).or_default().push(Scale::terms(candidate));
        }
        let right = by_component.keys().position(|name| *name == component).unwrap_or(by_component.len());
        let none_of_these = vec![vec![(Scale::NONE_OF_THESE, 1.0)]];
        let alternatives = by_component.into_values().chain([none_of_these]).collect();
        let mut choices = vec![Choice { alternatives, right, counts: 1.0 }];

        let own = candidates.iter().filter(|candidate| candidate.component == component);
        let (of_its_kind, others): (Vec<_>, Vec<_>) =
            own.partition(|candidate| kinds.contains(&candidate.anomaly_type));
        if !of_its_kind.is_empty() && !others.is_empty() {
            let alternatives = [of_its_kind, others].map(|some| some.into_iter().map(Scale::terms).collect()).into();
            choices.push(Choice { alternatives, right: 0, counts: FOR_THE_KIND });
        }
        Self(choices)
    }
}

impl Choice {
    /// Adds `share` of the way in which each weight would have to move to make the right alternative likelier.
    fn pull(&self, scale: &Scale, share: f64, pulls: &mut [f64]) {
        let best = |candidates: &'_ Vec<Terms>| {
            let scored = candidates.iter().map(|terms| scale.score(terms)).enumerate();
            scored.max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
        };
        let (places, scores): (Vec<usize>, Vec<f64>) = self.alternatives.iter().map(best).unzip();
        for (alternative, probability) in softmax(&scores).into_iter().enumerate() {
            let error = f64::from(alternative == self.right) - probability;
            for (at, factor) in &self.alternatives[alternative][places[alternative]] {
                pulls[*at] += share * self.counts * error * factor;
            }
        }
    }
}

/// The weights that make the labels likeliest, with every system counting the same. With few incidents they stay
/// near `start`.
pub(super) fn fit(start: &Scale, systems: &[&[Lesson]]) -> Scale {
    const PACE: f64 = 0.5;
    const MOMENTUM: f64 = 0.9;
    let incidents = systems.iter().map(|lessons| lessons.len()).sum::<usize>().max(1) as f64;
    let mut scale = start.clone();
    let mut speeds = vec![0.0; start.0.len()];
    for round in 0..ROUNDS {
        let mut pulls: Vec<f64> =
            start.0.iter().zip(&scale.0).map(|(start, now)| HELD / incidents * (start - now)).collect();
        for lessons in systems {
            let share = 1.0 / (systems.len() * lessons.len()) as f64;
            for choice in lessons.iter().flat_map(|lesson| &lesson.0) {
                choice.pull(&scale, share, &mut pulls);
            }
        }
        // The steps shrink to nothing, so that the weights come to rest.
        let pace = PACE * (1.0 - round as f64 / ROUNDS as f64);
        for (at, pull) in pulls.into_iter().enumerate() {
            speeds[at] = MOMENTUM * speeds[at] + pull;
            scale.0[at] = Scale::with_its_sign(at, scale.0[at] + pace * speeds[at]);
        }
    }
    scale
}
