//! From a baseline to a verified report: hypothesize, fork, merge, advise, verify.
//!
//! It has no input or output of its own.

mod advice;
mod reason;
mod settle;

use std::sync::Arc;

pub(crate) use self::advice::replace_advice;
use crate::{
    board::Board,
    cause,
    cause::{Contest, again},
    coordinator::{Seeds, fallback, merge, run_forks},
    corpus,
    detect::Analysis,
    engine::Engine,
    executor::ForkResult,
    pool,
    probe::{Toolbox, add_digests},
    record::{Alert, ClaimId, Imprint, OtherFault, Outcome, Picture, Report, Severity},
};

/// `report` says which cycle this is.
pub(crate) async fn diagnose(engine: &Engine, analysis: Arc<Analysis>, mut report: Report) -> Report {
    describe(&mut report, &analysis);
    if report.affected_components.is_empty() && has_only_failed_queries(&report) {
        let reason = "nothing is clearly wrong in the data, and an alert's own query failed. Check its data source";
        return without_cause(report, Outcome::Inconclusive, reason.into());
    }
    let imprint = recall(engine, &analysis, &mut report).await;
    let searched = analysis.clone();
    pool::compute(move || _ = cause::candidates(&searched)).await;
    let (mut results, mut seen) = investigate(engine, &analysis, &mut report).await;
    if let Some((offline, fallback)) = engine.offline().zip(fallback(&results)) {
        report.trace.extend(results.into_iter().flat_map(|result| result.trace));
        report.fallback = Some(fallback);
        (results, seen) = investigate(&offline, &analysis, &mut report).await;
    }
    let (first, analysis) = (analysis, seen);
    weigh_conclusions(&analysis, &mut results, &mut report);
    let fork_seconds = results.iter().map(|result| result.seconds).collect();
    let suspects = report.suspects.clone();
    let mut report = merge(report, results, corpus::deciding_check);
    report.other_faults.extend(other_fault(&report, &analysis));
    report.picture = Picture { fork_seconds, imprint, ..analysis.picture(&report, &suspects) };
    advice::advise(engine, &analysis, &mut report).await;
    let mut sources = std::mem::take(&mut report.sources);
    report.sources = pool::compute(move || {
        add_digests(&mut sources, &first.telemetry, first.window);
        sources
    })
    .await;
    verified(report)
}

/// The suspects and the probabilities rest on all that any fork fetched.
fn weigh_conclusions(analysis: &Analysis, results: &mut [ForkResult], report: &mut Report) {
    report.suspects = analysis.suspects();
    report.candidates = cause::candidates(analysis).to_vec();
    for result in results {
        reason::add_to(result, analysis);
        let fork = &mut result.record;
        let suspect = report.suspects.iter().find(|suspect| Some(&suspect.component) == fork.component.as_ref());
        fork.probability = suspect.map(|suspect| suspect.score);
    }
}

fn has_only_failed_queries(report: &Report) -> bool {
    !report.alerts.is_empty() && report.alerts.iter().all(Alert::is_of_failed_query)
}

/// Finds the past incidents that are like this one, and gives the imprint that they were compared with.
async fn recall(engine: &Engine, analysis: &Arc<Analysis>, report: &mut Report) -> Imprint {
    let searched = analysis.clone();
    let imprint = pool::compute(move || again::imprint(&searched)).await;
    if let Some(past) = &engine.past {
        let (similar, notes) = past.similar(&imprint).await;
        analysis.recall(similar);
        report.similar = analysis.similar().to_vec();
        report.notes.extend(notes);
    }
    imprint
}

/// Seeds the forks and runs them. It also gives the analysis with all that they fetched.
async fn investigate(
    engine: &Engine,
    analysis: &Arc<Analysis>,
    report: &mut Report,
) -> (Vec<ForkResult>, Arc<Analysis>) {
    let closer = &analysis.telemetry.closer;
    let mut executor = engine.executor(Board::default(), report.started_at);
    if engine.config.model.is_some() {
        executor.toolbox = Toolbox::open(&engine.config, closer.clone()).await;
    }
    let executor = Arc::new(executor);
    let seeds = Seeds::new(&executor, analysis).await;
    let mut results = run_forks(&executor, seeds.tasks, seeds.budget, &*engine.progress).await;
    report.reasoner = engine.reasoner.name().to_owned();
    report.untested_hypotheses = seeds.untested;
    let mut notes: Vec<String> = seeds.notes.into_iter().chain(executor.notes()).collect();
    notes.retain(|note| !report.notes.contains(note));
    report.notes.extend(notes);
    if engine.config.model.is_some() {
        report.blind_spots.extend(closer.tools().blind_spots());
    }
    report.trace.extend(seeds.trace);
    report.usage = report.usage.then(executor.usage());
    let seen = settle::settle(&executor, analysis, &mut results).await;
    (results, seen)
}

/// The report of a cycle that had nothing to diagnose, or could see nothing.
pub(crate) fn without_cause(report: Report, outcome: Outcome, reason: String) -> Report {
    verified(ended(report, outcome, reason))
}

fn ended(mut report: Report, outcome: Outcome, reason: String) -> Report {
    if outcome == Outcome::Failed {
        report.severity = report.severity.max(Severity::Medium);
    }
    Report { outcome, reason: Some(reason), ..report }
}

fn describe(report: &mut Report, analysis: &Analysis) {
    tracing::debug!(anomaly = analysis.anomaly().anomaly_type.as_str(), "detected");
    report.anomaly = Some(analysis.anomaly().clone());
    report.anomaly_type = analysis.anomaly().anomaly_type;
    report.window = Some(analysis.window);
    report.severity = analysis.severity();
    report.affected_components = analysis.affected_components();
    report.alerts.clone_from(&analysis.telemetry.alerts);
    report.notes.clone_from(&analysis.telemetry.notes);
    report.unread.clone_from(&analysis.telemetry.unread);
    report.blind_spots.clone_from(&analysis.telemetry.blind_spots);
}

/// A fault apart from the root cause, if a verified claim shows it.
fn other_fault(report: &Report, analysis: &Analysis) -> Option<OtherFault> {
    let cause = report.root_cause.as_ref()?;
    let other = Contest::new(analysis).other_fault().filter(|other| other.component != cause.component)?;
    // A replica shows its primary's fault.
    let product = |name: &String| analysis.telemetry.products.get(name);
    let is_same_product = product(&cause.component).is_some_and(|own| Some(own) == product(&other.component));
    if is_same_product && other.anomaly_type == report.anomaly_type {
        return None;
    }
    let shows_it = |id: &&ClaimId| {
        let cited = report.claim(id).and_then(|claim| report.source(&claim.evidence.first()?.source_id));
        cited.is_some_and(|source| source.document.finding() == other.evidence.first())
    };
    let claim_id = cause.claim_ids.iter().find(shows_it)?.clone();
    Some(OtherFault { component: other.component.clone(), anomaly_type: other.anomaly_type, claim_id })
}

/// A report that fails its own check is never passed off as a diagnosis.
fn verified(mut report: Report) -> Report {
    report.verification = report.verify();
    if report.verification.ok {
        return report;
    }
    tracing::error!(cycle = report.cycle_id, problems = ?report.verification.problems, "the report failed verification");
    report.root_cause = None;
    report.next_steps = Vec::new();
    ended(report, Outcome::Failed, "the report failed verification".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Claim, Confidence};

    #[test]
    fn a_report_that_fails_verification_is_no_diagnosis() {
        let orphan =
            Claim { claim_id: "c1".into(), text: "It is DNS".into(), confidence: Confidence::High, evidence: vec![] };
        let report =
            verified(Report { outcome: Outcome::Inconclusive, claims: vec![orphan], ..Report::begin("offline") });
        assert_eq!(
            (report.outcome, report.verification.problems),
            (Outcome::Failed, vec!["claim c1: it has no evidence".into()])
        );
    }
}
