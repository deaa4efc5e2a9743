//! The next steps of a report, quoted from the team's documents and the runbooks.

use crate::{
    cause::reason,
    corpus,
    detect::Analysis,
    engine::Engine,
    pool,
    record::{Advice, Cause, Document, Evidence, ForkRecord, ProbeStatus, Report, SourceId, SourceRecord, Tool},
};

/// Finds the steps for the verdict and, where forks disagree, for each side that an operator may choose.
pub(super) async fn advise(engine: &Engine, analysis: &Analysis, report: &mut Report) {
    if report.conflicts.is_empty() {
        let advice = advice_on(report.cause().as_ref(), engine, analysis, report).await;
        put_advice(report, advice);
    } else {
        for side in report.sides() {
            let advice = advice_on(Some(&side), engine, analysis, report).await;
            report.picture.advice.push((side, advice));
        }
        replace_advice(report);
    }
    report.notes.extend(engine.corpus.notes());
}

/// Makes the steps those of the report's present verdict.
pub(crate) fn replace_advice(report: &mut Report) {
    let cause = report.cause();
    let kept = report.picture.advice.iter().find(|(side, _)| Some(side) == cause.as_ref());
    let advice = kept.map(|(_, advice)| advice.clone()).unwrap_or_else(|| {
        let backer = cause.and_then(|cause| report.backer_of(&cause));
        as_advice(report, backer, [corpus::next_steps(report.anomaly_type)])
    });
    put_advice(report, advice);
}

fn put_advice(report: &mut Report, advice: Advice) {
    let old = std::mem::replace(&mut report.next_steps, advice.steps);
    let is_old_advice = |source: &SourceRecord| {
        let is_quoted = old.iter().any(|step| step.source_id == source.source_id);
        let is_replaced = advice.sources.iter().any(|new| new.source_id == source.source_id);
        (is_quoted && source.document.tool_name == Tool::Corpus) || is_replaced
    };
    report.sources.retain(|source| !is_old_advice(source));
    report.sources.extend(advice.sources);
}

/// Quotes the team's own documents, then the most exact runbook.
async fn advice_on(cause: Option<&Cause>, engine: &Engine, analysis: &Analysis, report: &Report) -> Advice {
    let kind = cause.map_or(report.anomaly_type, |cause| cause.anomaly_type);
    let component = cause.map(|cause| cause.component.clone());
    let corpus = engine.corpus.clone();
    let alerts = report.alerts.clone();
    let own = pool::compute(move || corpus.advice(kind, component.as_deref(), &alerts)).await;

    let backer = cause.and_then(|cause| report.backer_of(cause));
    let cited: Vec<&Document> = cited_by(backer, report).map(|source| &source.document).collect();
    let signals: Vec<_> = cited.iter().filter_map(|document| document.signal).collect();
    let known = cited.first().and_then(|lead| analysis.recognize(lead.finding()?));
    let of_product = known.map(|known| corpus::listed_steps(&known.fault.steps, &known.product.location));
    let about_it = cited.iter().filter(|document| cause.is_some_and(|cause| document.is_about(&cause.component)));
    let reason = about_it.take(2).find_map(|document| reason::known_in(document.finding()?));
    let reason = reason.filter(|reason| !reason.is_vague || cited[0].tool_name == Tool::Logs);
    let of_reason = || reason.map(|reason| corpus::listed_steps(&reason.steps, &reason.location));
    let steps = of_product
        .or_else(of_reason)
        .or_else(|| corpus::narrower_steps(&signals))
        .unwrap_or_else(|| corpus::next_steps(kind));
    as_advice(report, backer, own.into_iter().chain([steps]))
}

/// The first source of each of a fork's claims.
fn cited_by<'a>(fork: Option<&'a ForkRecord>, report: &'a Report) -> impl Iterator<Item = &'a SourceRecord> {
    let claims = fork.into_iter().flat_map(|fork| &fork.claim_ids).filter_map(|id| report.claim(id));
    claims.filter_map(|claim| report.source(&claim.evidence.first()?.source_id))
}

/// The command that shows the faulty object which a fork blames, and no other's.
fn command_for_object(fork: &ForkRecord, report: &Report) -> Option<Evidence> {
    let component = fork.component.as_deref()?;
    let own =
        |source: &&SourceRecord| source.document.tool_name == Tool::Cluster && source.document.is_about(component);
    cited_by(Some(fork), report).filter(own).find_map(|source| {
        let step = source.document.finding()?.fault()?.confirmation();
        Some(Evidence::new(source.source_id.clone(), step))
    })
}

/// Such a step needs a change on record.
fn is_a_rollback(step: &str) -> bool {
    step.starts_with("Roll back")
}

/// The documents become subtask 0 of the fork whose verdict they follow, since plans start at 1.
fn as_advice(report: &Report, backer: Option<&ForkRecord>, documents: impl IntoIterator<Item = Document>) -> Advice {
    let mut advice = Advice::default();
    let mut command = backer.and_then(|fork| command_for_object(fork, report));
    let is_a_change = |source: &SourceRecord| {
        source.document.tool_name == Tool::Changes && source.document.status == ProbeStatus::Found
    };
    let was_changed = cited_by(backer, report).any(is_a_change);
    for (at, document) in documents.into_iter().enumerate() {
        // The team's own documents, which alone have a digest, come before the command.
        if document.digest.is_none() {
            advice.steps.extend(command.take());
        }
        let source_id = match report.forks.len() {
            0 | 1 => SourceId::of(0, at),
            _ => SourceId::of(0, at).in_fork(backer.map_or(0, |fork| fork.index)),
        };
        let mut steps = corpus::steps_in(&document);
        if document.digest.is_none() && !was_changed {
            steps.retain(|step| !is_a_rollback(step));
        }
        advice.steps.extend(steps.into_iter().map(|step| Evidence::new(source_id.clone(), step)));
        advice.sources.push(SourceRecord { source_id, retrieved_at: report.started_at, document });
    }
    advice
}
