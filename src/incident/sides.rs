//! Which sides of a conflict still stand after operators' decisions, and how a report follows from that. Pure.

use crate::{
    diagnosis::replace_advice,
    record::{AnomalyType, Cause, ConflictRecord, Decision, Outcome, Report, Resolution, Suspect, standing_sides},
};

/// Whether a report has evidence for what was decided or, after "neither", for anything else.
pub(super) fn bears_out(report: &Report, decisions: &[Decision]) -> bool {
    let Some(last) = decisions.last() else { return true };
    let standing = standing_sides(report, decisions);
    last.cause.clone().map_or(!standing.is_empty(), |chosen| standing.contains(&chosen))
}

/// Makes the conflicts, the root cause, its confidence and its steps those of the side that stands.
pub(super) fn follow(report: &mut Report, decisions: &[Decision]) {
    if report.conflicts.is_empty() || report.outcome == Outcome::Failed {
        return;
    }
    let standing = standing_sides(report, decisions);
    let chosen =
        decisions.last().and_then(|decision| decision.cause.clone()).filter(|chosen| standing.contains(chosen));
    let leader = chosen.clone().or_else(|| standing.first().cloned());
    let is_open = |side: &Cause| standing.len() > 1 && standing.contains(side) && Some(side) != chosen.as_ref();
    let is_leader = |side: &Cause| Some(side) == leader.as_ref();
    let resolution_of = |conflict: &ConflictRecord| match report.sides_of(conflict) {
        Some([a, b]) if is_open(&a) || is_open(&b) => Resolution::Unresolved,
        Some([a, _]) if is_leader(&a) => Resolution::ResolvedA,
        Some([_, b]) if is_leader(&b) => Resolution::ResolvedB,
        Some(_) => Resolution::Neither,
        None => conflict.resolution,
    };
    let resolutions: Vec<Resolution> = report.conflicts.iter().map(resolution_of).collect();
    let is_unchanged = report.conflicts.iter().map(|conflict| &conflict.resolution).eq(&resolutions);
    if is_unchanged && report.cause() == leader {
        return;
    }

    let outdated = report.note_on_confidence();
    report.notes.retain(|note| Some(note) != outdated.as_ref());
    for (conflict, resolution) in report.conflicts.iter_mut().zip(resolutions) {
        conflict.resolution = resolution;
    }
    match leader {
        Some(leader) => promote(report, &leader),
        None => leave_without_cause(report),
    }
    report.notes.extend(report.note_on_confidence());
    replace_advice(report);
}

fn promote(report: &mut Report, cause: &Cause) {
    let Some(backer) = report.backer_of(cause).cloned() else { return };
    report.lead_with(&backer);
    report.other_faults.retain(|other| other.component != cause.component);
    let suspect = match report.suspects.iter().position(|suspect| suspect.component == cause.component) {
        Some(place) => report.suspects.remove(place),
        None => Suspect { component: cause.component.clone(), score: 0.0 },
    };
    report.suspects.insert(0, suspect);
}

fn leave_without_cause(report: &mut Report) {
    let sides: Vec<String> = report.sides().iter().map(Cause::to_string).collect();
    report.reason = Some(format!("the cause is unknown: it is not {}", sides.join(", or ")));
    report.outcome = Outcome::Inconclusive;
    report.root_cause = None;
    report.anomaly_type = AnomalyType::Unknown;
}
