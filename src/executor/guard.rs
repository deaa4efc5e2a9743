//! Holds a reasoner to its evidence: no claim without a checked quote, and no verdict without a claim.

use std::collections::BTreeSet;

use super::{ForkResult, Progress};
use crate::{
    reasoner::{Synthesis, Task, Verdict},
    record::{
        Claim, Confidence, Document, ForkRecord, ForkStatus, ProbeStatus, RejectedQuote, SourceRecord, Statement, clip,
        figures, verification::Citable,
    },
};

const REASONING_BYTES: usize = 1500;

/// The statements that pass, and what was wrong with the rest.
pub(super) fn admit(mut statements: Vec<Statement>, sources: &[SourceRecord]) -> (Vec<Statement>, Vec<RejectedQuote>) {
    let citable = Citable::new(sources);
    let mut rejected = Vec::new();
    statements.retain(|statement| {
        let faults = citable.faults(&statement.text, &statement.evidence);
        let passed = faults.is_empty();
        rejected.extend(faults);
        passed
    });
    (statements, rejected)
}

pub(super) fn judge(task: &Task, synthesis: Synthesis, progress: Progress) -> ForkResult {
    let Progress { steps, mut rejected, not_run } = progress;
    let sources: Vec<SourceRecord> = steps.iter().flat_map(|step| step.sources.clone()).collect();
    let (statements, faults) = admit(synthesis.statements, &sources);
    rejected.extend(faults);
    let citable = Citable::new(&sources);
    let mut claims: Vec<Claim> =
        statements.into_iter().enumerate().map(|(at, statement)| claim(at, statement, &citable)).collect();
    let mut record = ForkRecord::new(task.fork, ForkStatus::Inconclusive);
    record.reasoning = backed(&synthesis.reasoning, &claims, task);
    record.not_run = not_run;
    match synthesis.verdict {
        verdict if task.question().is_some() => {
            // That a search found nothing is no answer, and a reasoner that gives none has no claims.
            claims.retain(|claim| {
                verdict != Verdict::Inconclusive
                    && citable.cited_by([claim]).all(|document| document.status == ProbeStatus::Found)
            });
            record.status = if claims.is_empty() { ForkStatus::Inconclusive } else { ForkStatus::Concluded };
        }
        Verdict::Concluded { component, .. }
            if !task.baseline().is_some_and(|baseline| baseline.has_component(&component)) =>
        {
            record.reasoning = "It blamed a component that the telemetry does not name.".into();
            claims.retain(|claim| !claim.text.contains(&component));
        }
        Verdict::Concluded { .. }
            if !citable.cited_by(&claims).any(|document| document.independent_signal().is_some()) =>
        {
            record.reasoning = "It named a cause, but no verified claim shows anything wrong.".into();
        }
        Verdict::Concluded { anomaly_type, component, confidence } => {
            let confidence = confidence.min(citable.ceiling(&component, &claims));
            claims.iter_mut().for_each(|claim| claim.confidence = claim.confidence.min(confidence));
            record.status = ForkStatus::Concluded;
            (record.anomaly_type, record.component, record.confidence) =
                (Some(anomaly_type), Some(component), Some(confidence));
        }
        Verdict::Refuted if citable.can_refute(&claims) => record.status = ForkStatus::Refuted,
        Verdict::Refuted => {
            record.reasoning = "It rejected its hypothesis, but with no complete evidence against it.".into()
        }
        Verdict::Answered | Verdict::Inconclusive => {}
    }
    record.claim_ids = claims.iter().map(|claim| claim.claim_id.clone()).collect();
    ForkResult { record, sources, claims, rejected, steps, trace: Vec::new() }
}

fn claim(position: usize, statement: Statement, citable: &Citable<'_>) -> Claim {
    let Statement { text, evidence } = statement;
    let mut claim =
        Claim { claim_id: format!("c{}", position + 1).into(), text, confidence: Confidence::Medium, evidence };
    if citable.cited_by([&claim]).filter_map(Document::independent_signal).collect::<BTreeSet<_>>().len() > 1 {
        claim.confidence = Confidence::High;
    }
    claim
}

/// Reasoning is read as part of the diagnosis, so it may hold no figure but those of quotes and names.
fn backed(reasoning: &str, claims: &[Claim], task: &Task) -> String {
    let quotes = claims.iter().flat_map(|claim| &claim.evidence).map(|cited| cited.quote.as_str());
    let names = task
        .baseline()
        .into_iter()
        .flat_map(|baseline| &baseline.ranking)
        .map(|suspect| suspect.component.as_str())
        .filter(|name| reasoning.contains(name));
    match figures::unsupported(reasoning, quotes.chain(names)) {
        None => clip(reasoning.trim(), REASONING_BYTES).to_owned(),
        Some(_) => "Its reasoning is withheld, since it held a figure that no quote backs.".into(),
    }
}
