//! Lets a fork's verdict stand only as far as its verified claims bear it out.

use std::collections::BTreeSet;

use super::{
    guard,
    progress::{ForkResult, Progress},
};
use crate::{
    detect::Analysis,
    reasoner::{Synthesis, Task, Verdict},
    record::{
        AnomalyType, Claim, Confidence, Content, Document, Evidence, Finding, ForkRecord, ForkStatus, ProbeStatus,
        Signal, SourceRecord, Statement, Tool, figures, verification::Citable,
    },
    text::clip,
};

const REASONING_BYTES: usize = 1500;

pub(super) fn judge(task: &Task, synthesis: Synthesis, progress: Progress) -> ForkResult {
    let Progress { steps, mut rejected, not_run, .. } = progress;
    let sources: Vec<SourceRecord> = steps.iter().flat_map(|step| step.sources.clone()).collect();
    let (statements, faults) = guard::admit(synthesis.statements, &sources, task);
    rejected.extend(faults);
    let citable = Citable::new(&sources);
    let mut claims: Vec<Claim> =
        statements.into_iter().enumerate().map(|(at, statement)| claim(at, statement, &citable)).collect();
    let mut record = ForkRecord { not_run, ..ForkRecord::new(task.fork, ForkStatus::Inconclusive) };
    record.reasoning = backed_reasoning(&synthesis.reasoning, &claims, task);
    match (synthesis.verdict, task.baseline()) {
        (Verdict::Inconclusive, None) => claims.clear(),
        (_, None) => judge_answer(&mut record, &mut claims, &citable),
        (Verdict::Concluded { anomaly_type, component, confidence }, Some(analysis)) => {
            let conclusion = Conclusion { anomaly_type, component, confidence, analysis };
            judge_conclusion(conclusion, &mut record, &mut claims, &citable);
        }
        (Verdict::Refuted, Some(_)) => judge_refutation(&mut record, &claims, &citable),
        (Verdict::Answered | Verdict::Inconclusive, Some(_)) => {}
    }
    record.claim_ids = claims.iter().map(|claim| claim.claim_id.clone()).collect();
    ForkResult { record, sources, claims, rejected, steps, trace: Vec::new(), seconds: 0.0 }
}

/// A question is answered by the claims whose sources all show something.
fn judge_answer(record: &mut ForkRecord, claims: &mut Vec<Claim>, citable: &Citable<'_>) {
    claims.retain(|claim| citable.cited_by([claim]).all(shows_something));
    if !claims.is_empty() {
        record.status = ForkStatus::Concluded;
    }
}

/// That a series did not move is a fact. That a search of the corpus found nothing is not.
pub(super) fn shows_something(document: &Document) -> bool {
    match document.status {
        ProbeStatus::Found => true,
        ProbeStatus::Empty => document.tool_name != Tool::Corpus,
        ProbeStatus::Blind => false,
    }
}

fn judge_refutation(record: &mut ForkRecord, claims: &[Claim], citable: &Citable<'_>) {
    if citable.can_refute(claims) {
        record.status = ForkStatus::Refuted;
    } else {
        record.reasoning = "It rejected its hypothesis, but with no complete evidence against it.".into();
    }
}

fn judge_conclusion(
    conclusion: Conclusion<'_>,
    record: &mut ForkRecord,
    claims: &mut Vec<Claim>,
    citable: &Citable<'_>,
) {
    let cited: Vec<&Document> = citable.cited_by(&*claims).collect();
    let by_a_tool = conclusion.is_named_by_a_tool(claims, citable).then_some(Confidence::Low);
    match conclusion.support(&cited).or_else(|reason| by_a_tool.ok_or(reason)) {
        Ok(most) => {
            let confidence = conclusion.confidence.min(most).min(citable.ceiling(&conclusion.component, &*claims));
            for claim in claims {
                claim.confidence = claim.confidence.min(confidence);
            }
            record.status = ForkStatus::Concluded;
            record.anomaly_type = Some(conclusion.anomaly_type);
            record.component = Some(conclusion.component);
            record.confidence = Some(confidence);
        }
        Err(reason) => {
            record.reasoning = reason.into();
            // The claims were written to back that conclusion, and fall with it.
            claims.clear();
        }
    }
}

/// The cause that a reasoner named, with the telemetry that it is checked against.
struct Conclusion<'a> {
    anomaly_type: AnomalyType,
    component: String,
    confidence: Confidence,
    analysis: &'a Analysis,
}

impl Conclusion<'_> {
    /// The most confidence that the cited documents allow in it, or why they allow none.
    fn support(&self, cited: &[&Document]) -> Result<Confidence, &'static str> {
        if !self.analysis.has_component(&self.component) {
            return Err("It blamed a component that the telemetry does not name.");
        }
        let mut is_hinted_at = false;
        for finding in cited.iter().filter_map(|document| document.finding()) {
            let is_felt = self.is_felt_in(finding, cited);
            let is_of_kind = self.is_of_its_kind(finding);
            if is_of_kind && (self.is_pointed_at_by(finding) || is_felt) {
                return Ok(Confidence::High);
            }
            // Any other move on the component is a hint, except in its log, where anything may be written.
            let touches_it = finding.component == self.component || is_felt;
            is_hinted_at |= touches_it && (finding.tool() != Tool::Logs || is_of_kind);
        }
        if is_hinted_at {
            Ok(Confidence::Low)
        } else {
            Err("It named a cause, but no verified claim shows that fault on that component.")
        }
    }

    /// Whether a quote from an MCP tool's answer names the component. No code can weigh such an answer, so it is a hint.
    fn is_named_by_a_tool(&self, claims: &[Claim], citable: &Citable<'_>) -> bool {
        let is_of_a_tool =
            |cited: &&Evidence| citable.document(cited).is_some_and(|document| document.tool_name == Tool::External);
        let quotes = claims.iter().flat_map(|claim| &claim.evidence).filter(is_of_a_tool);
        let mut words =
            quotes.flat_map(|cited| cited.quote.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c)));
        self.analysis.has_component(&self.component) && words.any(|word| word.trim_end_matches('.') == self.component)
    }

    /// A network fault may show as nothing but lost time.
    fn is_of_its_kind(&self, finding: &Finding) -> bool {
        let is_lost_time = matches!(finding.signal, Signal::Latency | Signal::Wait);
        finding.anomaly_type() == self.anomaly_type || (self.anomaly_type == AnomalyType::NetworkFault && is_lost_time)
    }

    /// A component that only reports a failed call, without naming the callee, is a witness and not the cause.
    fn is_pointed_at_by(&self, finding: &Finding) -> bool {
        finding.named_callee().unwrap_or(&finding.component) == self.component && !finding.is_of_a_witness()
    }

    /// A node is known by what runs on it, and a component that shows nothing itself by what its callers feel.
    fn is_felt_in(&self, finding: &Finding, cited: &[&Document]) -> bool {
        let Self { component, analysis, .. } = self;
        if analysis.series_of(finding).is_some_and(|series| series.placement.grounds.contains(component)) {
            return true;
        }
        let was_changed = cited
            .iter()
            .any(|document| document.is_about(component) && matches!(document.content, Content::Changed(_)));
        let shows_nothing = was_changed || analysis.compared(component).is_empty();
        shows_nothing && analysis.graph.calls(&finding.component, component)
    }
}

fn claim(position: usize, statement: Statement, citable: &Citable<'_>) -> Claim {
    let Statement { text, evidence } = statement;
    let mut claim =
        Claim { claim_id: format!("c{}", position + 1).into(), text, confidence: Confidence::Medium, evidence };
    let signals: BTreeSet<_> = citable.cited_by([&claim]).filter_map(Document::independent_signal).collect();
    if signals.len() > 1 {
        claim.confidence = Confidence::High;
    }
    claim
}

/// Reasoning is read as part of the diagnosis, so it may hold no figure but those of quotes and names.
fn backed_reasoning(reasoning: &str, claims: &[Claim], task: &Task) -> String {
    let quotes = claims.iter().flat_map(|claim| &claim.evidence).map(|cited| cited.quote.as_str());
    let named = task
        .baseline()
        .into_iter()
        .flat_map(|analysis| analysis.components.iter().chain(analysis.telemetry.instances.values()));
    let components = named.map(String::as_str);
    match figures::unsupported(reasoning, quotes.chain(components.filter(|name| reasoning.contains(name)))) {
        None => clip(reasoning.trim(), REASONING_BYTES).to_owned(),
        Some(_) => "Its reasoning is withheld, since it held a figure that no quote backs.".into(),
    }
}
