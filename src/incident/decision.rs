//! An operator's answer to a conflict, which sets the verdict and outlasts later cycles. Pure.

use super::{
    feedback,
    sides::{bears_out, follow},
};
use crate::{
    record::{Alert, Cause, Decision, Incident, Outcome, Report, Side, Signature},
    text::capitalized,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("this incident has no conflict {0}")]
    NoSuchConflict(String),
    #[error("{} has already decided for {}", .0.signature.by, .0.chosen)]
    AlreadyDecided(Box<Decision>),
}

/// The side that a conflict's `a` or `b` stands for.
pub(crate) fn side(incident: &Incident, conflict_id: &str, side: Side) -> Result<Cause, Refusal> {
    let conflict = incident.report.conflicts.iter().find(|conflict| conflict.conflict_id.as_str() == conflict_id);
    let sides = conflict.and_then(|conflict| incident.report.sides_of(conflict));
    let [a, b] = sides.ok_or_else(|| Refusal::NoSuchConflict(conflict_id.to_owned()))?;
    Ok(if side == Side::A { a } else { b })
}

/// Chooses one side, or none, and rules out the others. `seen` holds the sides that the operator was shown, if that
/// is known: one that has come up since then stays open.
pub(crate) fn decide(
    incident: &mut Incident,
    chosen: Option<Cause>,
    seen: Option<&[Cause]>,
    signature: Signature,
) -> Result<Decision, Refusal> {
    let standing = incident.standing_sides();
    let is_other = |side: &&Cause| Some(*side) != chosen.as_ref() && seen.is_none_or(|seen| seen.contains(side));
    let ruled_out: Vec<Cause> = standing.iter().filter(is_other).cloned().collect();
    let is_on_offer = chosen.iter().all(|chosen| standing.contains(chosen));
    if !incident.needs_decision || !is_on_offer || ruled_out.is_empty() {
        return Err(match (incident.decisions.last(), chosen) {
            (Some(earlier), _) => Refusal::AlreadyDecided(Box::new(earlier.clone())),
            (None, Some(chosen)) => Refusal::NoSuchConflict(format!("with {chosen} as a side")),
            (None, None) => Refusal::NoSuchConflict("to decide".into()),
        });
    }
    let decision = Decision::new(chosen, ruled_out, signature);
    incident.decisions.push(decision.clone());
    follow_decisions(incident);
    feedback::drop_overruled_mark(incident);
    Ok(decision)
}

/// Takes back the last decision, if there is one.
pub(crate) fn undecide(incident: &mut Incident) -> Option<Decision> {
    let undone = incident.decisions.pop()?;
    // A report that was set aside for this decision may now be the right one.
    incident.tracking.wants_diagnosis |= !incident.tracking.set_aside.is_empty();
    incident.tracking.set_aside.clear();
    // Those who heard of the decision must hear that the question is open again.
    incident.tracking.told.verdicts.clear();
    incident.tracking.told.conflicts.clear();
    follow_decisions(incident);
    Some(undone)
}

/// Brings the report and the incident's own verdict in line with the decisions.
pub(super) fn follow_decisions(incident: &mut Incident) {
    follow(&mut incident.report, &incident.decisions);
    incident.needs_decision = incident.report.unresolved_conflicts().next().is_some();
    incident.component = incident.report.root_cause.as_ref().map(|cause| cause.component.clone());
    incident.summary = match incident.decisions.last().filter(|decision| decision.cause.clone().is_some()) {
        Some(decision) => format!("{}, decided by {}", capitalized(&decision.chosen), decision.signature.by),
        None => summary_of(&incident.report),
    };
    feedback::label_by_verdict(incident);
}

/// While no cause is known, an incident goes by what its alerts say.
fn summary_of(report: &Report) -> String {
    if report.outcome == Outcome::Diagnosed || report.alerts.iter().all(|alert| alert.name.is_none()) {
        return report.headline();
    }
    format!("{}. {}", Alert::title(&report.alerts), report.state_of_search())
}

/// For a new report on the folder of an incident that operators have decided.
pub(crate) fn replay_decisions(report: &mut Report, decisions: &[Decision]) {
    let Some(last) = decisions.last() else { return };
    let decided = format!("{} decided for {}, not {}.", last.signature.by, last.chosen, last.rejected);
    // "Neither" needs no evidence: it leaves the incident with no cause.
    if last.cause.clone().is_none() || bears_out(report, decisions) {
        follow(report, decisions);
        report.notes.push(format!("{decided} {}", last.signature.note).trim_end().to_owned());
    } else {
        report.notes.push(format!("{decided} No fork of this run bears that out."));
    }
}
