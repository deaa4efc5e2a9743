//! Says how likely each cause is. It is pure.

mod again;
mod contest;
mod draft;
mod hypothesis;
mod incidents;
mod propagation;
#[cfg(test)]
mod rule_tests;
mod scene;
mod seeding;
#[cfg(test)]
mod simulator;
#[cfg(test)]
mod tests;
mod trouble;

pub(crate) use self::{
    contest::{Contest, Outcome},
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

impl Analysis {
    /// What every hypothesis' search gives, the best first. Each search runs once, however many forks ask.
    pub(crate) fn candidates(&self) -> &[Candidate] {
        self.searched.get_or_init(|| {
            let scene = Scene::new(self);
            // The user's come first, so that they win a tie.
            let mut all = own::candidates(&scene);
            for search in SEARCHES {
                all.extend((search.find)(&scene).into_iter().map(|draft| draft.weigh(search.id, &scene)));
            }
            all.sort_by(|a, b| b.score().total_cmp(&a.score()));
            scene.trace();
            for candidate in &all {
                trace(candidate);
            }
            all
        })
    }

    /// Every component, the most suspect first: by its best explanation, and then by its weightiest finding.
    pub fn suspects(&self) -> Vec<Suspect> {
        const LEAST: f64 = 0.001;
        let explained = self
            .favoured_by_the_past()
            .into_iter()
            .chain(self.candidates())
            .map(|candidate| (&*candidate.component, candidate.score().max(LEAST)));
        let troubled = self.troubled().into_iter().map(|component| (component, LEAST));
        let rest = self.components.iter().map(|component| (component.as_str(), 0.0));
        let mut seen = std::collections::HashSet::new();
        let first_mentions = explained.chain(troubled).chain(rest).filter(|(component, _)| seen.insert(*component));
        let rounded = |score: f64| (score * 1000.0).round() / 1000.0;
        first_mentions
            .map(|(component, score)| Suspect { component: component.to_owned(), score: rounded(score) })
            .collect()
    }
}

fn trace(candidate: &Candidate) {
    let Candidate { hypothesis, component, share, doubts, .. } = candidate;
    tracing::trace!(hypothesis, component, score = candidate.score(), share, ?doubts, "explanation");
}
