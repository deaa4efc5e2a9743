//! Sets the candidates against each other: which are causes, which are their symptoms, and which are too close to call.

use super::{
    again,
    shares::{FELT, SYMPTOM},
};
use crate::{
    cause,
    config::Hypothesis,
    detect::{Analysis, thresholds::TELLING},
    record::{AnomalyType, Candidate},
};

/// A conflict with more sides than this helps nobody.
const SIDES: usize = 3;
/// A candidate this likely stands alone.
const UNDISPUTED: f64 = 0.65;
/// Below that, each rival this likely is a side.
const RIVAL: f64 = 0.03;
/// So is a rival this likely that has a reason of its own.
const RIVAL_WITH_A_REASON: f64 = 0.1;
/// A second fault is reported from this weight of its finding.
const CLEAR_FAULT: f64 = 0.6;

pub(crate) struct Contest<'a> {
    pub(super) analysis: &'a Analysis,
    /// The candidates that no better one makes a symptom of, the best first.
    pub(crate) causes: Vec<&'a Candidate>,
    /// The best of them, and those too close to it to dismiss.
    pub(crate) sides: Vec<&'a Candidate>,
}

/// What comes of following one hypothesis.
#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    /// Its own best candidate is a side of the contest, or a symptom of one.
    Leads { own: &'a Candidate, cause: &'a Candidate },
    /// Its best candidate accounts for too little.
    FallsShort(&'a Candidate),
    /// Its search found nothing.
    Nothing,
}

impl<'a> Contest<'a> {
    pub(crate) fn new(analysis: &'a Analysis) -> Self {
        let causes = causes(cause::candidates(analysis));
        let rivals = causes.iter().skip(1).filter(|rival| is_too_close(rival, causes[0]));
        let mut sides: Vec<&Candidate> = causes.first().into_iter().chain(rivals).copied().collect();
        if let Some(favoured) = again::favoured_by_the_past(analysis) {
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
        // No other fork may have seen it, so a fork tells what it has found even if it looked for something else.
        if let Some(found) = self.found_by_looking() {
            return Outcome::Leads { own: found, cause: found };
        }
        let Some(own) = cause::candidates(self.analysis).iter().find(is_own) else { return Outcome::Nothing };
        match self.sides.iter().find(|side| side.component == own.component || side.covers(own) >= FELT) {
            Some(cause) => Outcome::Leads { own, cause },
            None => Outcome::FallsShort(own),
        }
    }

    /// The best side, if closer looks have made it that.
    fn found_by_looking(&self) -> Option<&'a Candidate> {
        let best = *self.sides.first().filter(|_| !self.analysis.looks.is_empty())?;
        let choice = (best.component.clone(), best.anomaly_type);
        (self.analysis.first_choice != Some(choice)).then_some(best)
    }

    /// Whether the component is a side, with this kind of fault.
    pub(crate) fn has_side(&self, (kind, component): (AnomalyType, &str)) -> bool {
        self.sides.iter().any(|side| side.component == component && side.anomaly_type == kind)
    }

    /// A hypothesis of the user's or a model's takes any candidate that rests on its signals.
    pub(super) fn is_of(&self, hypothesis: &Hypothesis, candidate: &Candidate) -> bool {
        if let Some(component) = &hypothesis.component {
            return candidate.component == *component;
        }
        if let Some(search) = hypothesis.search {
            return candidate.hypothesis == search;
        }
        let findings = self.analysis.moved(&candidate.component).chain(&candidate.evidence);
        let mut telling = findings.filter(|finding| finding.weight >= TELLING * candidate.evidence[0].weight);
        let rests_on_change = hypothesis.changes && self.analysis.was_just_changed(&candidate.component);
        rests_on_change || telling.any(|finding| hypothesis.signals.contains(&finding.signal))
    }

    /// A clear fault that is no side, and has nothing to do with any.
    pub(crate) fn other_fault(&self) -> Option<&'a Candidate> {
        let is_apart = |cause: &&Candidate| {
            let lead = &cause.evidence[0];
            let is_doubted = cause.answer("caught_from_a_callee").is_some_and(|caught| caught.value >= FELT);
            let is_shared = |side: &&Candidate| {
                side.component == cause.component
                    || side.reaches.contains(&cause.component)
                    || !side.reaches.is_disjoint(&cause.reaches)
            };
            lead.weight >= CLEAR_FAULT && !lead.is_incidental() && !is_doubted && !self.sides.iter().any(is_shared)
        };
        self.causes.iter().copied().find(is_apart)
    }
}

/// One component has one cause, and a symptom of a better candidate is none.
fn causes(best_first: &[Candidate]) -> Vec<&Candidate> {
    let mut causes: Vec<&Candidate> = Vec::new();
    let mut on_causes: Vec<&Candidate> = Vec::new();
    for candidate in best_first {
        if causes.iter().any(|cause| cause.component == candidate.component) {
            on_causes.push(candidate);
        } else if !on_causes.iter().any(|better| is_a_symptom(candidate, better)) {
            causes.push(candidate);
            on_causes.push(candidate);
        }
    }
    causes
}

/// Two that account for each other are rivals.
fn is_a_symptom(candidate: &Candidate, better: &Candidate) -> bool {
    better.covers(candidate) >= SYMPTOM && candidate.covers(better) < SYMPTOM
}

fn is_too_close(rival: &Candidate, best: &Candidate) -> bool {
    if best.probability < UNDISPUTED {
        return rival.probability >= RIVAL;
    }
    rival.says_why && best.covers(rival) < FELT && rival.probability >= RIVAL_WITH_A_REASON
}
