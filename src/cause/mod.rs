//! Says how likely each cause is.
//!
//! 1. The `scene` sorts the findings into `trouble`s, and knows how one can bring about another. Beside that,
//!    `oddness` says how surprising each component is.
//! 2. Each `hypothesis` proposes candidates, as `draft`s.
//! 3. Each `check` answers one question about a candidate, and the `scale` turns the answers into a probability.
//! 4. The `contest` says which candidates are the sides, and `open` what a fork could fetch to tell them apart.
//!
//! It is pure.

pub(crate) mod again;
mod check;
mod confidence;
mod contest;
mod draft;
mod hypothesis;
pub(crate) mod incidents;
mod oddness;
mod open;
mod propagation;
pub(crate) mod reason;
#[cfg(test)]
mod rule_tests;
mod scale;
mod scene;
mod seeding;
mod shares;
#[cfg(test)]
mod simulator;
#[cfg(test)]
mod tests;
mod trouble;

pub(crate) use self::{
    again::most_similar,
    contest::{Contest, Outcome},
    scale::{Scale, Terms, softmax},
    seeding::seeds,
};
use self::{
    hypothesis::{SEARCHES, own},
    scene::Scene,
};
use crate::{
    detect::Analysis,
    record::{Candidate, Suspect},
};

/// A suspect on which anything moved has at least this score.
const LEAST_SCORE: f64 = 0.001;

/// What every hypothesis' search gives, the best first. Each search runs once, however many forks ask.
pub(crate) fn candidates(analysis: &Analysis) -> &[Candidate] {
    analysis.searched.get_or_init(|| {
        let scene = Scene::new(analysis);
        // The user's come first, so that they win a tie.
        let mut proposed = own::proposals(&scene);
        for search in SEARCHES {
            proposed.extend((search.find)(&scene).into_iter().map(|draft| draft.followed(search.id, &scene)));
        }
        let mut all: Vec<Candidate> = proposed.iter().map(|one| one.checked(&scene, &proposed)).collect();
        Scale::of(analysis.config.weights()).weigh(&mut all);
        scene.trace();
        all.iter().for_each(trace);
        all
    })
}

/// The best candidate on a component.
pub(crate) fn candidate_on<'a>(analysis: &'a Analysis, component: &str) -> Option<&'a Candidate> {
    candidates(analysis).iter().find(|candidate| candidate.component == component)
}

impl Analysis {
    /// Every component, the most suspect first: by its probability, and then by its weightiest finding.
    pub fn suspects(&self) -> Vec<Suspect> {
        let candidates = again::favoured_by_the_past(self).into_iter().chain(candidates(self));
        let weighed = candidates.map(|candidate| (&*candidate.component, candidate.probability.max(LEAST_SCORE)));
        let troubled = self.troubled().into_iter().map(|component| (component, LEAST_SCORE));
        let rest = self.components.iter().map(|component| (component.as_str(), 0.0));
        let mut seen = std::collections::HashSet::new();
        let first_mentions = weighed.chain(troubled).chain(rest).filter(|(component, _)| seen.insert(*component));
        let rounded = |score: f64| (score * 1000.0).round() / 1000.0;
        first_mentions
            .map(|(component, score)| Suspect { component: component.to_owned(), score: rounded(score) })
            .collect()
    }
}

fn trace(candidate: &Candidate) {
    let Candidate { hypothesis, component, score, probability, answers, .. } = candidate;
    let effects = || Vec::from_iter(answers.iter().map(|answer| format!("{} {:+.1}", answer.check, answer.effect)));
    tracing::trace!(hypothesis, component, score, probability, checks = effects().join(", "), "candidate");
}
