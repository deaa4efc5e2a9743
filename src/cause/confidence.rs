//! Says how sure a fork can be of a candidate, and what speaks against it.

use super::{Contest, again};
use crate::{
    detect::thresholds::SOLID,
    record::{Answered, Candidate, Confidence, Signal},
    text::listed,
};

// The cut-offs on the probability.
const HIGH: f64 = 0.9;
const MEDIUM: f64 = 0.75;

impl Contest<'_> {
    /// From the probability, with the reason for any doubt.
    pub(crate) fn confidence(&self, candidate: &Candidate) -> (Confidence, Option<String>) {
        if let Some(rivalry) = self.rivalry(candidate) {
            return (Confidence::Low, Some(rivalry));
        }
        if let Some(flaw) = self.flaw(candidate) {
            return (Confidence::Low, Some(flaw));
        }
        match candidate.probability {
            HIGH.. => (Confidence::High, None),
            MEDIUM.. => (Confidence::Medium, Some(self.doubt(candidate))),
            _ => (Confidence::Low, Some(self.doubt(candidate))),
        }
    }

    /// What keeps a candidate from being trusted, even if it is the only one.
    fn flaw(&self, candidate: &Candidate) -> Option<String> {
        let lead = &candidate.evidence[0];
        let said_by = |check: &str| candidate.answer(check).map(|answer| answer.sentence.clone());
        let is_faint =
            candidate.evidence.iter().all(|finding| finding.weight < SOLID && finding.signal != Signal::Other);
        let faint = match lead.fault() {
            Some(_) => "It has been like this for a long time, so it may not be what is wrong now.",
            None => "The move is small, and may be chance.",
        };
        said_by("only_a_witness")
            .filter(|_| lead.is_of_a_witness())
            .or_else(|| said_by("only_where_the_alert_is").filter(|_| self.are_callees_unseen(candidate)))
            .or_else(|| said_by("may_be_no_fault"))
            .or_else(|| is_faint.then(|| faint.to_owned()))
    }

    fn doubt(&self, candidate: &Candidate) -> String {
        let next = self.causes.iter().find(|other| other.component != candidate.component);
        let elsewhere = next.filter(|next| 3.0 * next.probability >= 1.0 - candidate.probability);
        match (gravest_objection(candidate), elsewhere) {
            (Some(objection), _) => objection.sentence.clone(),
            (None, Some(next)) => format!("Some evidence points to {}.", next.component),
            (None, None) => "The cause may be something that was not read.".into(),
        }
    }

    /// Whether nothing that it calls is measured for the symptom that it shows.
    fn are_callees_unseen(&self, candidate: &Candidate) -> bool {
        let signal = candidate.evidence[0].signal;
        let is_unseen = |callee: &str| self.analysis.compared(callee).iter().all(|finding| finding.signal != signal);
        self.analysis.graph.callees(&candidate.component).all(is_unseen)
    }

    /// Says so if there are other sides.
    fn rivalry(&self, candidate: &Candidate) -> Option<String> {
        let others = self.sides.iter().filter(|side| side.component != candidate.component);
        let rivals: Vec<&str> = others.map(|side| side.component.as_str()).collect();
        if again::favoured_by_the_past(self.analysis).is_some_and(|favoured| std::ptr::eq(favoured, candidate)) {
            let why = "It comes first only because it was the cause of a similar incident";
            return Some(format!("{why}: today's evidence alone points more to {}.", listed(rivals)));
        }
        (!rivals.is_empty()).then(|| format!("The evidence also points to {}.", listed(rivals)))
    }
}

fn gravest_objection(candidate: &Candidate) -> Option<&Answered> {
    let objections = candidate.telling_answers().filter(|answer| answer.effect < 0.0);
    objections.min_by(|a, b| a.effect.total_cmp(&b.effect))
}
