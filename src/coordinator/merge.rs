//! Joins the forks' results into one report. It is pure, and the order in which forks finish never shows in it.

use std::cmp::Reverse;

use crate::{
    executor::ForkResult,
    record::{AnomalyType, ConflictRecord, ConflictTopic, ForkRecord, ForkStatus, Outcome, Report, Suspect},
};

const LISTED_SUSPECTS: usize = 10;

/// Gives the check that proves or disproves a kind of fault.
pub(crate) type DecidingCheck = fn(AnomalyType) -> &'static str;

/// Fills in `report`, whose `suspects` hold every component, in the order of its best candidate.
pub(crate) fn merge(mut report: Report, mut results: Vec<ForkResult>, check: DecidingCheck) -> Report {
    results.sort_by_key(|result| result.record.index);
    if results.len() > 1 {
        results.iter_mut().for_each(namespace);
    }
    for result in results {
        report.forks.push(result.record);
        report.sources.extend(result.sources);
        report.claims.extend(result.claims);
        report.trace.extend(result.trace);
        report.rejected_quotes.extend(result.rejected);
    }
    match primary(&report.forks, &report.suspects).cloned() {
        Some(primary) => diagnose(&mut report, &primary, check),
        None => (report.outcome, report.reason) = without_cause(&report),
    }
    report.suspects.truncate(LISTED_SUSPECTS);
    report
}

fn namespace(result: &mut ForkResult) {
    let index = result.record.index;
    let sources = result.sources.iter_mut().map(|source| &mut source.source_id);
    let rejected = result.rejected.iter_mut().filter_map(|quote| quote.source_id.as_mut());
    sources.chain(rejected).for_each(|id| *id = id.in_fork(index));
    for claim in &mut result.claims {
        claim.claim_id = claim.claim_id.in_fork(index);
        claim.evidence.iter_mut().for_each(|cited| cited.source_id = cited.source_id.in_fork(index));
    }
    result.record.claim_ids.iter_mut().for_each(|id| *id = id.in_fork(index));
}

/// The most confident of the forks that concluded. Ties go to the better candidate, then to the lower index.
fn primary<'a>(forks: &'a [ForkRecord], ranking: &[Suspect]) -> Option<&'a ForkRecord> {
    let rank =
        |component: &str| ranking.iter().position(|suspect| suspect.component == component).unwrap_or(usize::MAX);
    let concluded = forks.iter().filter_map(|fork| Some((fork, fork.cause()?.1)));
    concluded
        .min_by_key(|(fork, component)| (Reverse(fork.confidence), rank(component), fork.index))
        .map(|(fork, _)| fork)
}

fn diagnose(report: &mut Report, primary: &ForkRecord, check: DecidingCheck) {
    let Some((_, component)) = primary.cause() else { return };
    report.conflicts.extend(report.forks.iter().filter_map(|other| conflict(primary, other, check)));
    let concluded = report.forks.iter().filter_map(|fork| Some(fork.cause()?.1.to_owned()));
    report.suspects =
        in_front([component.to_owned()].into_iter().chain(concluded), std::mem::take(&mut report.suspects));
    report.lead_with(primary);
    report.notes.extend(report.note_on_confidence());
}

/// `suspects`, with these components first.
fn in_front(components: impl Iterator<Item = String>, mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    let mut front: Vec<Suspect> = Vec::new();
    for component in components {
        match suspects.iter().position(|suspect| suspect.component == component) {
            Some(place) => front.push(suspects.remove(place)),
            None if front.iter().any(|suspect| suspect.component == component) => {}
            None => front.push(Suspect { component, score: 0.0 }),
        }
    }
    front.extend(suspects);
    front
}

fn conflict(primary: &ForkRecord, other: &ForkRecord, check: DecidingCheck) -> Option<ConflictRecord> {
    let ((our_type, ours), (their_type, theirs)) = (primary.cause()?, other.cause()?);
    let conflict = ConflictRecord::between(primary, other)?;
    let how = match conflict.topic {
        ConflictTopic::Component => format!("On both {ours} and {theirs}: {}", check(our_type)),
        _ => format!("On {ours}: {} On {theirs}: {}", check(our_type), check(their_type)),
    };
    Some(ConflictRecord {
        notes: format!("{how} If that is true of both, start with the one that began first."),
        ..conflict
    })
}

fn without_cause(report: &Report) -> (Outcome, Option<String>) {
    if report.forks.iter().all(|fork| fork.status == ForkStatus::Failed) {
        let first = report.forks.iter().find_map(|fork| fork.error.as_deref()).unwrap_or_default();
        return (Outcome::Failed, Some(format!("every fork failed: {first}")));
    }
    let seen = report.anomaly.as_ref().filter(|anomaly| anomaly.observed_value.is_some());
    let what = seen.and_then(|anomaly| Some(anomaly.anomaly_type.on(anomaly.affected_component.as_ref()?)));
    let subject = what.unwrap_or_else(|| match report.alerts.first() {
        Some(alert) if alert.name.is_some() => format!("the alert {}", alert.kind()),
        Some(_) => "an alert".into(),
        None => "an anomaly".into(),
    });
    (Outcome::Inconclusive, Some(format!("{subject}, with no cause found")))
}

#[cfg(test)]
mod tests;
