//! The lines of a prompt's data block: the task, its telemetry, and what earlier steps found.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    cause::Contest,
    detect::Analysis,
    reasoner::{Step, Task},
    record::{Answered, Candidate, Finding, Look, SourceRecord},
    text::clip,
};

/// The most components in any one list.
const COMPONENTS: usize = 12;
const CANDIDATES: usize = 3;

/// The question, or the hypothesis and the symptom.
pub(super) fn goal(task: &Task) -> Vec<Value> {
    let question = task.question().map(|question| json!({ "question": clip(question, 1500) }));
    let hypothesis = task
        .hypothesis()
        .map(|seed| json!({ "hypothesis": seed.statement, "signals": seed.signals, "changes": seed.changes }));
    let symptom = task
        .baseline()
        .map(|analysis| json!({ "anomaly": analysis.anomaly(), "alert": analysis.telemetry.alerts.first() }));
    [question, hypothesis, symptom].into_iter().flatten().collect()
}

/// What moved on each component, with no word on which is the cause. The weightiest come first, so that a full prompt
/// loses the least.
pub(super) fn findings(task: &Task) -> Vec<Value> {
    let Some(analysis) = task.baseline() else { return Vec::new() };
    analysis.troubled().into_iter().take(COMPONENTS).map(|component| finding(analysis, component)).collect()
}

fn finding(analysis: &Analysis, component: &str) -> Value {
    let moved: BTreeSet<_> = analysis.moved(component).map(|found| found.signal).collect();
    let calls: Vec<&str> = analysis.graph.callees(component).take(COMPONENTS).collect();
    let named: BTreeSet<&str> = analysis.moved(component).filter_map(Finding::named_callee).take(COMPONENTS).collect();
    let since = analysis.moved(component).next().map(|found| format!("{:.0}", found.since));
    let mut line = json!({ "component": component, "moved": moved, "since": since, "calls": calls });
    if !named.is_empty() {
        line["errors_name"] = json!(named);
    }
    line
}

/// What the checks say of the likeliest candidates, after all that the fork has fetched.
pub(super) fn checks(task: &Task) -> Vec<Value> {
    let Some(analysis) = task.baseline() else { return Vec::new() };
    let line = |candidate: &Candidate| {
        let (speaks_for, against): (Vec<_>, Vec<_>) =
            candidate.telling_answers().partition(|answer| answer.effect > 0.0);
        let sentences =
            |answers: Vec<&Answered>| Vec::from_iter(answers.into_iter().map(|answer| answer.sentence.clone()));
        json!({ "candidate": candidate.component, "for": sentences(speaks_for), "against": sentences(against) })
    };
    Contest::new(analysis).causes.into_iter().take(CANDIDATES).map(line).collect()
}

/// The closer looks that could settle a check, and that the fork has not taken.
pub(super) fn open_looks(task: &Task, done: &[Step]) -> Option<Value> {
    let taken: Vec<(Look, &str)> = done.iter().flat_map(Step::looks).collect();
    let mut open = Contest::new(task.baseline()?).open_looks(task.hypothesis(), task.fork);
    open.retain(|look| !taken.contains(look));
    open.truncate(task.looks_left);
    let probe = |(look, component): &(Look, &str)| json!({ "kind": kind_of(*look), "component": component });
    (!open.is_empty()).then(|| json!({ "worth_fetching": Vec::from_iter(open.iter().map(probe)) }))
}

fn kind_of(look: Look) -> &'static str {
    match look {
        Look::Others => "others",
        Look::Parts => "parts",
        Look::Finer => "finer",
        Look::Logs => "wholelog",
        Look::Traces => "slowest",
    }
}

pub(super) fn source(source: &SourceRecord) -> Value {
    let document = &source.document;
    let mut line = json!({
        "source_id": source.source_id,
        "tool": document.tool_name,
        "about": document.component.as_ref().or(document.location.as_ref()),
        "status": document.status,
        "text": document.raw_output,
    });
    if let Some(heading) = &document.heading {
        line["heading"] = json!(heading);
    }
    line
}

/// The results of a step that none of its statements tells of.
pub(super) fn unquoted_sources(step: &Step) -> Vec<Value> {
    let evidence = step.statements.iter().flat_map(|statement| &statement.evidence);
    let quoted: Vec<_> = evidence.map(|cited| &cited.source_id).collect();
    step.sources.iter().filter(|one| !quoted.contains(&&one.source_id)).map(source).collect()
}

/// What a step found, without the quotes, which a plan does not need.
pub(super) fn statements(step: &Step) -> impl Iterator<Item = Value> {
    step.statements.iter().map(|statement| json!({ "subtask": step.subtask.id, "found": statement.text }))
}
