//! Sets the explanations against each other: which are causes, which are their symptoms, and how sure each can be.

use crate::{
    config::Hypothesis,
    detect::{
        Analysis,
        thresholds::{CLOSE, DOUBT, ENOUGH, LIKELY, MARGIN, SETTLED, SOLID, SURE},
    },
    record::{Candidate, Confidence, listed},
};

/// A conflict with more sides than this helps nobody.
const SIDES: usize = 3;

pub(crate) struct Contest<'a> {
    analysis: &'a Analysis,
    /// The explanations that no better one makes a symptom of, the best first.
    causes: Vec<&'a Candidate>,
    /// The best of them, and those too close to it to dismiss.
    pub(crate) sides: Vec<&'a Candidate>,
}

/// What comes of following one hypothesis.
#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    /// Its own best explanation is a side of the contest, or a symptom of one.
    Leads { own: &'a Candidate, cause: &'a Candidate },
    /// Its best explanation accounts for too little.
    FallsShort(&'a Candidate),
    /// Its search found nothing.
    Nothing,
}

impl<'a> Contest<'a> {
    pub(crate) fn new(analysis: &'a Analysis) -> Self {
        let mut causes: Vec<&Candidate> = Vec::new();
        for candidate in analysis.candidates() {
            if !causes.iter().any(|better| settles(better, candidate)) {
                causes.push(candidate);
            }
        }
        let bar = causes.first().map_or(0.0, |best| too_close_to(best.score()));
        let mut sides: Vec<&Candidate> = causes.iter().copied().take_while(|cause| cause.score() >= bar).collect();
        if let Some(favoured) = analysis.favoured_by_the_past() {
            sides.retain(|side| side.component != favoured.component);
            sides.insert(0, favoured);
        }
        sides.truncate(SIDES);
        Self { analysis, causes, sides }
    }

    /// With no hypothesis, every one is weighed and the best is followed.
    pub(crate) fn follow(&self, hypothesis: Option<&Hypothesis>) -> Outcome<'a> {
        let is_own = |candidate: &&Candidate| hypothesis.is_none_or(|seed| self.is_of(seed, candidate));
        let skipped = hypothesis.map_or(0, |seed| seed.runner_up);
        // A side of its own kind comes first, so that each side has its case made.
        if let Some(side) = self.sides.iter().copied().filter(is_own).nth(skipped) {
            return Outcome::Leads { own: side, cause: side };
        }
        let Some(own) = self.analysis.candidates().iter().find(is_own) else { return Outcome::Nothing };
        match self.sides.iter().find(|side| side.component == own.component || side.covers(own) >= DOUBT) {
            Some(cause) => Outcome::Leads { own, cause },
            None => Outcome::FallsShort(own),
        }
    }

    /// A hypothesis of the user's or a model's takes any explanation that rests on its signals.
    fn is_of(&self, hypothesis: &Hypothesis, candidate: &Candidate) -> bool {
        if let Some(component) = &hypothesis.component {
            return candidate.component == *component;
        }
        if let Some(search) = hypothesis.search {
            return candidate.hypothesis == search;
        }
        let findings = self.analysis.moved(&candidate.component).chain(&candidate.evidence);
        let mut telling = findings.filter(|finding| finding.weight >= DOUBT * candidate.evidence[0].weight);
        let rests_on_change = hypothesis.changes && self.analysis.was_just_changed(&candidate.component);
        rests_on_change || telling.any(|finding| hypothesis.signals.contains(&finding.signal))
    }

    /// A clear fault that is no side, and has nothing to do with any.
    pub(crate) fn other_fault(&self) -> Option<&'a Candidate> {
        let is_apart = |cause: &&Candidate| {
            let lead = &cause.evidence[0];
            let is_doubted = cause.doubts.iter().any(|(left, _)| *left < DOUBT);
            let is_shared =
                |side: &&Candidate| side.component == cause.component || !side.reaches.is_disjoint(&cause.reaches);
            lead.weight >= ENOUGH && !lead.is_incidental() && !is_doubted && !self.sides.iter().any(is_shared)
        };
        self.causes.iter().copied().find(is_apart)
    }

    /// From how much the explanation leaves unexplained and how close the next one is, with the reason for any doubt.
    pub(crate) fn confidence(&self, candidate: &Candidate) -> (Confidence, Option<String>) {
        if let Some(rivalry) = self.rivalry(candidate) {
            return (Confidence::Low, Some(rivalry));
        }
        let doubt = gravest_doubt(candidate);
        let doubt_or = |reason: &str| Some(doubt.clone().unwrap_or_else(|| reason.to_owned()));
        let lead = &candidate.evidence[0];
        if lead.failed_call().is_some_and(|call| call.callee.is_none()) {
            return (Confidence::Low, doubt);
        }
        if candidate.evidence.iter().all(|finding| finding.weight < SOLID) {
            return match lead.fault() {
                Some(_) => (Confidence::Low, doubt_or("It has been so for long, and may not be what is wrong now.")),
                None => (Confidence::Low, Some("The move is small, and may be chance.".into())),
            };
        }

        // A second, unrelated fault is explained, though not by this.
        let apart = self.other_fault();
        let score = candidate.score() / (1.0 - apart.map_or(0.0, |other| other.share.min(DOUBT)));
        if score < LIKELY {
            return (Confidence::Low, doubt_or("Much of the trouble is left unexplained."));
        }
        if score < SURE {
            return (Confidence::Medium, doubt_or("Some of the trouble is left unexplained."));
        }
        if let Some(next) = self.causes.iter().find(|other| other.component != candidate.component)
            && apart.is_none_or(|other| other.component != next.component)
            && next.score() > DOUBT * candidate.score()
        {
            return (Confidence::Medium, Some(format!("Some of the data points at {}.", next.component)));
        }
        let confidence = if doubt.is_some() { Confidence::Medium } else { Confidence::High };
        (confidence, doubt)
    }

    /// Says so if the data points elsewhere as strongly, or more so.
    fn rivalry(&self, candidate: &Candidate) -> Option<String> {
        let others = self.sides.iter().filter(|side| side.component != candidate.component);
        let rivals: Vec<&str> = others.map(|side| side.component.as_str()).collect();
        if self.analysis.favoured_by_the_past().is_some_and(|favoured| std::ptr::eq(favoured, candidate)) {
            let why = "It comes first only because it was the cause of a similar incident";
            return Some(format!("{why}: today's data alone points more at {}.", listed(rivals)));
        }
        (!rivals.is_empty()).then(|| format!("The data points about as strongly at {}.", listed(rivals)))
    }
}

/// The reason for the doubt that takes most from the score, if it takes enough to be worth telling.
fn gravest_doubt(candidate: &Candidate) -> Option<String> {
    let grave = candidate.doubts.iter().filter(|(left, _)| *left <= CLOSE);
    grave.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, reason)| reason.clone())
}

/// The score from which a rival cannot be dismissed. A best explanation that leaves much open dismisses less.
fn too_close_to(best: f64) -> f64 {
    (best - MARGIN).clamp(LIKELY * best, CLOSE * best)
}

/// One component has one cause, and a symptom is none. Two that account for each other are rivals.
fn settles(better: &Candidate, other: &Candidate) -> bool {
    let is_symptom = better.covers(other) >= SETTLED && other.covers(better) < SETTLED;
    better.component == other.component || is_symptom
}
