//! Draws a fork's conclusion, as far as the results of its own probes bear it out.

use super::{
    facts::{Fact, Facts},
    inquiry::Inquiry,
};
use crate::{
    cause::Outcome,
    reasoner::{Synthesis, Verdict},
    record::{Candidate, Confidence, Detail, Document, Finding, Look, Probe, ProbeStatus, Statement, Tool},
    text::{capitalized, listed},
};

const UNTRACED: &str = "Something moved, but it was not traced to a cause.";
/// Of a longer path, the two ends are told.
const LONGEST_PATH: usize = 6;

pub(super) fn synthesize(inquiry: &Inquiry<'_>) -> Synthesis {
    match inquiry.outcome {
        Outcome::Leads { cause, .. } => {
            conclude(inquiry, cause).unwrap_or_else(|| Synthesis::new(Verdict::Inconclusive, UNTRACED, Vec::new()))
        }
        Outcome::FallsShort(own) => falls_short(inquiry, own),
        Outcome::Nothing => without_lead(inquiry),
    }
}

fn conclude(inquiry: &Inquiry<'_>, cause: &Candidate) -> Option<Synthesis> {
    let component = &cause.component;
    // The latest look at a component is the fullest.
    let facts = Facts::new(inquiry, inquiry.done.iter().rev().flat_map(|step| &step.sources));
    if facts.showing(&cause.evidence[0]).is_none() || !inquiry.has_inspected(component) {
        return None;
    }

    let mut evidence: Vec<Fact<'_>> = cause.evidence.iter().filter_map(|finding| facts.showing(finding)).collect();
    evidence.extend(facts.supporting(cause, &evidence));
    let closer = facts.closer_looks_at(component);
    let on_callees = inquiry.callees(cause).into_iter().flat_map(|callee| facts.on(callee));
    let calm_below: Vec<Fact<'_>> = on_callees.filter(|fact| is_calm_symptom(fact.document)).collect();
    let (confidence, doubt) = certainty(inquiry, cause, &evidence);

    let mut story = vec![cause.mechanism.clone()];
    if !cause.evidence.iter().any(names_routes) {
        story.extend(part_at_fault(&closer));
    }
    story.extend(path(cause));
    story.extend(not_passed_up(&calm_below));
    story.extend(doubt);

    let mut cited = evidence;
    cited.extend(closer);
    cited.extend(facts.felt_by_victim(cause));
    let others = inquiry.contest.sides.iter().copied().chain(inquiry.contest.other_fault());
    cited.extend(others.filter_map(|other| facts.showing(&other.evidence[0])));
    if inquiry.hypothesis.is_none() {
        // A single fork rules things out on the way to its conclusion.
        cited.extend(facts.steady_metrics_on(component));
    }
    cited.extend(calm_below);

    let verdict = Verdict::Concluded { anomaly_type: cause.anomaly_type, component: component.clone(), confidence };
    Some(Synthesis::new(verdict, story.join(" "), distinct_statements(&cited)))
}

/// Then the report says already which requests the fault reaches.
fn names_routes(finding: &Finding) -> bool {
    matches!(&finding.detail, Detail::Log { spread, .. } if !spread.routes.is_empty())
}

fn part_at_fault(closer: &[Fact<'_>]) -> Option<String> {
    let is_of_parts = |fact: &&Fact<'_>| matches!(fact.document.probe, Some(Probe::Closer { look: Look::Parts, .. }));
    closer.iter().find(is_of_parts).map(|fact| format!("{}.", fact.statement.text))
}

fn not_passed_up(calm_below: &[Fact<'_>]) -> Option<String> {
    let callees = listed(calm_below.iter().filter_map(|fact| fact.document.component.as_ref()));
    (!callees.is_empty()).then(|| format!("It does not come from {callees}, which it calls."))
}

fn distinct_statements(facts: &[Fact<'_>]) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for fact in facts {
        if !statements.contains(fact.statement) {
            statements.push(fact.statement.clone());
        }
    }
    statements
}

fn is_calm_symptom(document: &Document) -> bool {
    document.status == ProbeStatus::Empty
        && matches!(&document.probe, Some(Probe::Metrics { signals, .. }) if signals.len() == 1 && signals[0].is_symptom())
}

/// How sure the conclusion is, and what speaks against it.
fn certainty(inquiry: &Inquiry<'_>, cause: &Candidate, facts: &[Fact<'_>]) -> (Confidence, Option<String>) {
    let about_it = facts.iter().filter(|fact| fact.document.is_about(&cause.component));
    let mut signals = about_it.filter_map(|fact| fact.document.independent_signal());
    let has_second = signals.next().is_some_and(|first| signals.any(|other| other != first));
    match inquiry.contest.confidence(cause) {
        (Confidence::High, _) if !has_second => {
            (Confidence::Medium, Some("Only one signal points to this cause.".into()))
        }
        certainty => certainty,
    }
}

/// The way from the cause to the symptom.
fn path(Candidate { path, mechanism, .. }: &Candidate) -> Option<String> {
    match &path[..] {
        [] | [_] => None,
        // Load goes down the calls, and its harm comes back up to where it came in.
        [start, .., victim] if start == victim => None,
        [_, victim] if mechanism.split([' ', ',']).any(|word| word.trim_end_matches('.') == victim) => None,
        [_, victim] => Some(format!("It affects {victim} too.")),
        [_, between @ .., victim] if path.len() <= LONGEST_PATH => {
            Some(format!("It affects {victim} too, through {}.", between.join(", then ")))
        }
        [_, next, .., victim] => Some(format!("It affects {victim} too, through {next} and others.")),
    }
}

/// Something of the hypothesis' kind did move, so it is not ruled out.
fn falls_short(inquiry: &Inquiry<'_>, own: &Candidate) -> Synthesis {
    let lead = &own.evidence[0];
    let seen = match inquiry.analysis.recent_changes(&own.component).next() {
        Some(_) if inquiry.hypothesis.is_some_and(|seed| seed.changes) => format!("{} was changed", own.component),
        _ => format!("{} on {} moved", capitalized(lead.signal.noun()), lead.component),
    };
    let fact = Facts::new(inquiry, inquiry.tested()).showing(lead);
    let reasoning = format!("{seen}, but that explains too little of the incident.");
    Synthesis::new(Verdict::Inconclusive, reasoning, Vec::from_iter(fact.map(|fact| fact.statement.clone())))
}

/// Refuted if the hypothesis could have been seen on every cause, and was seen nowhere. The reasoning names what was
/// checked, since that is all that the verdict covers.
fn without_lead(inquiry: &Inquiry<'_>) -> Synthesis {
    let facts = Facts::new(inquiry, inquiry.tested());
    let scope = inquiry.scope();
    // A quiet log is too little: most faults leave no line.
    let is_calm = |fact: &Fact<'_>| fact.document.status == ProbeStatus::Empty && fact.document.tool_name != Tool::Logs;
    let moved_on = |name: &str| facts.on(name).iter().any(|fact| fact.document.status == ProbeStatus::Found);
    let calm = |name: &str| facts.on(name).into_iter().find(is_calm).filter(|_| !moved_on(name));
    let statements: Vec<Statement> =
        scope.iter().filter_map(|name| calm(name)).map(|fact| fact.statement.clone()).collect();
    let (checked, unseen): (Vec<&str>, Vec<&str>) = scope.iter().partition(|name| calm(name).is_some());
    let was_asked = |name: &&str| inquiry.tested().any(|source| source.document.component.as_deref() == Some(name));
    let is_cause = |name: &&str| inquiry.contest.sides.iter().any(|side| side.component == *name);
    let inconclusive = |reasoning: &str| Synthesis::new(Verdict::Inconclusive, reasoning, statements.clone());
    if !scope.iter().all(was_asked) {
        return inconclusive("Not every suspect was looked at.");
    }
    let moved = listed(scope.iter().filter(|name| moved_on(name)));
    if !moved.is_empty() {
        return inconclusive(&format!("There is a sign of it on {moved}, which was not traced to a cause."));
    }
    match inquiry.hypothesis {
        None if checked.is_empty() => inconclusive("No series has values both before and after the onset."),
        None => inconclusive("Nothing moved beyond its usual range."),
        Some(_) if !checked.is_empty() && !unseen.iter().any(is_cause) => {
            Synthesis::new(Verdict::Refuted, format!("No sign of it on {}.", listed(checked)), statements)
        }
        Some(hypothesis) if hypothesis.signals.is_empty() => inconclusive("There is no record of changes."),
        Some(_) => inconclusive(&format!("There are no such metrics for {}.", listed(unseen))),
    }
}
