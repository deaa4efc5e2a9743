//! Draws a fork's conclusion from the results of its own probes.

use super::inquiry::Inquiry;
use crate::{
    detect::{CLEAR, cause_among},
    reasoner::{Synthesis, Verdict},
    record::{
        Confidence, Detail, Document, Measure, Probe, ProbeStatus, Reading, Shift, Signal, SourceRecord, Statement,
        Tool, capitalized, listed,
    },
};

/// The most things on the suspect, beside the cause, that become claims.
const SUPPORTING: usize = 4;

/// A verified statement, with the document that it rests on.
type Fact<'a> = (&'a Document, &'a Statement);

pub(super) fn synthesize(inquiry: &Inquiry<'_>) -> Synthesis {
    inquiry.path().and_then(|path| conclude(inquiry, &path)).unwrap_or_else(|| without_lead(inquiry))
}

fn facts<'a>(inquiry: &Inquiry<'a>, sources: impl Iterator<Item = &'a SourceRecord>) -> Vec<Fact<'a>> {
    let statements = || inquiry.done.iter().flat_map(|step| &step.statements);
    let stated = |source: &'a SourceRecord| {
        let statement = statements()
            .find(|statement| statement.evidence.first().is_some_and(|cited| cited.source_id == source.source_id))?;
        Some((&source.document, statement))
    };
    let mut facts: Vec<Fact<'a>> = Vec::new();
    for fact in sources.filter_map(stated) {
        if !facts.iter().any(|known| known.1.text == fact.1.text) {
            facts.push(fact);
        }
    }
    facts
}

/// Traffic, host load and the like move with almost any incident, so they confirm none.
fn is_telling(document: &Document) -> bool {
    match &document.reading {
        Reading::Moved(shift) => !matches!(shift.signal, Signal::Traffic | Signal::Host | Signal::Other | Signal::Wait),
        Reading::Changed(_) => true,
        _ => false,
    }
}

fn conclude(inquiry: &Inquiry<'_>, path: &[&str]) -> Option<Synthesis> {
    let suspect = path.last().copied().filter(|suspect| inquiry.has_inspected(suspect))?;
    // The latest look at a component is the fullest.
    let all = facts(inquiry, inquiry.done.iter().rev().flat_map(|step| &step.sources));
    let on =
        |name: &str| all.iter().copied().filter(|fact| fact.0.component.as_deref() == Some(name)).collect::<Vec<_>>();
    let leading = |facts: &[Fact<'_>]| {
        let cause = cause_among(&facts.iter().filter_map(|fact| fact.0.shift()).collect::<Vec<_>>());
        facts.iter().position(|fact| cause.is_some() && fact.0.shift() == cause)
    };
    let victim = inquiry.victim_of(suspect).or(path.first().copied().filter(|first| *first != suspect));
    let felt = victim.and_then(|victim| {
        on(victim).into_iter().find(|fact| fact.0.shift().is_some_and(|shift| shift.signal.is_symptom()))
    });

    let (mut own, steady): (Vec<_>, Vec<_>) =
        on(suspect).into_iter().partition(|fact| fact.0.status == ProbeStatus::Found);
    let lead = own.remove(leading(&own).or(own.iter().position(|fact| fact.0.tool_name == Tool::Changes))?);
    let anomaly_type = lead.0.shift().or(felt.and_then(|fact| fact.0.shift()))?.anomaly_type();
    own.sort_by_key(|fact| (!is_telling(fact.0), fact.0.tool_name != Tool::Changes));
    own.truncate(SUPPORTING);

    let rivals: Vec<&str> = inquiry.contenders.iter().copied().filter(|name| *name != suspect).collect();
    let rival_facts = rivals.iter().map(|rival| on(rival)).filter_map(|facts| Some(facts[leading(&facts)?]));
    let callees: Vec<&str> = inquiry.baseline.graph.callees(suspect).collect();
    let calm_below: Vec<Fact<'_>> =
        callees.iter().flat_map(|callee| on(callee)).filter(|fact| is_calm_symptom(fact.0)).collect();
    let second_signal =
        own.iter().any(|fact| is_telling(fact.0) && fact.0.independent_signal() != lead.0.independent_signal());
    let (confidence, doubt) = certainty(inquiry, suspect, &rivals, second_signal);

    let mut reasoning = vec![story(suspect, lead.0, &own)];
    reasoning.extend(felt.and(victim).map(|victim| format!("{victim} depends on {suspect} and suffers with it.")));
    if !calm_below.is_empty() {
        reasoning.push(format!(
            "It is not passed up from {}.",
            listed(calm_below.iter().filter_map(|fact| fact.0.component.as_ref()))
        ));
    }
    reasoning.extend(doubt);
    let steady =
        steady.into_iter().find(|fact| fact.0.tool_name == Tool::Metrics).filter(|_| inquiry.hypothesis.is_none());
    let mut statements: Vec<Statement> = Vec::new();
    for (_, statement) in [lead].into_iter().chain(own).chain(felt).chain(rival_facts).chain(steady).chain(calm_below) {
        if !statements.contains(statement) {
            statements.push(statement.clone());
        }
    }
    let verdict = Verdict::Concluded { anomaly_type, component: suspect.to_owned(), confidence };
    Some(Synthesis::new(verdict, reasoning.join(" "), statements))
}

fn is_calm_symptom(document: &Document) -> bool {
    document.status == ProbeStatus::Empty
        && matches!(&document.probe, Some(Probe::Metrics { signals, .. }) if signals.len() == 1 && signals[0].is_symptom())
}

/// How sure the conclusion is, and what speaks against it.
fn certainty(
    inquiry: &Inquiry<'_>,
    suspect: &str,
    rivals: &[&str],
    second_signal: bool,
) -> (Confidence, Option<String>) {
    let ranked = inquiry.baseline.ranked(suspect);
    if !rivals.is_empty() {
        (Confidence::Low, Some(format!("The data points about as strongly at {}.", listed(rivals))))
    } else if let Some(other) = ranked.and_then(|ranked| ranked.explained_by.as_ref()) {
        (Confidence::Low, Some(format!("It may have caught this from {other}.")))
    } else if ranked.is_none_or(|ranked| ranked.score < CLEAR) {
        (Confidence::Low, Some("The move is small, and may be chance.".into()))
    } else if second_signal {
        (Confidence::High, None)
    } else {
        (Confidence::Medium, Some("No second signal confirms it.".into()))
    }
}

fn story(suspect: &str, lead: &Document, others: &[Fact<'_>]) -> String {
    let subject = |shift: &Shift| {
        if shift.is_log() {
            "the log"
        } else if shift.measure() == Some(Measure::Calls) {
            "the path of requests"
        } else {
            shift.signal.noun()
        }
    };
    let Some(cause) = lead.shift() else {
        return format!("{suspect} was changed just before the onset, and has no metrics of its own.");
    };
    let mut along: Vec<&str> =
        others.iter().filter(|fact| is_telling(fact.0)).filter_map(|fact| fact.0.shift()).map(subject).collect();
    along.retain(|other| *other != subject(cause));
    along.dedup();
    let along = if along.is_empty() { String::new() } else { format!(", and {} changed with it", listed(along)) };
    let changed = others.iter().any(|fact| fact.0.tool_name == Tool::Changes);
    let change = if changed { " It was changed just before." } else { "" };
    if matches!(cause.detail, Detail::Condition(_)) {
        return format!("Flink's own figures for {} put the fault on {suspect}.{change}", subject(cause));
    }
    format!("{} on {suspect} broke from its usual pattern{along}.{change}", capitalized(subject(cause)))
}

/// Refuted if the hypothesis could have been seen on every contender, and was seen on none.
fn without_lead(inquiry: &Inquiry<'_>) -> Synthesis {
    let facts = facts(inquiry, inquiry.tested());
    let scope = if inquiry.contenders.is_empty() { inquiry.scope() } else { inquiry.contenders.clone() };
    // A quiet log is too little: most faults leave no line.
    let calm = |name: &str| {
        facts.iter().copied().find(|fact| {
            fact.0.status == ProbeStatus::Empty
                && fact.0.tool_name != Tool::Logs
                && fact.0.component.as_deref() == Some(name)
        })
    };
    let statements: Vec<Statement> = scope.iter().filter_map(|name| calm(name)).map(|fact| fact.1.clone()).collect();
    let unseen: Vec<&str> = scope.iter().copied().filter(|name| calm(name).is_none()).collect();
    let shown = inquiry.tested().any(|source| source.document.independent_signal().is_some());
    let (verdict, reasoning) = match inquiry.hypothesis {
        _ if shown => (Verdict::Inconclusive, "Something moved, but it was not traced to a cause.".into()),
        _ if !scope
            .iter()
            .all(|name| inquiry.tested().any(|source| source.document.component.as_deref() == Some(name))) =>
        {
            (Verdict::Inconclusive, "Not every suspect was looked at.".into())
        }
        None if statements.is_empty() => {
            (Verdict::Inconclusive, "No series has values both before and after the onset.".into())
        }
        None => (Verdict::Inconclusive, "Nothing moved beyond its usual range.".into()),
        Some(_) if unseen.is_empty() && !scope.is_empty() => {
            (Verdict::Refuted, format!("It does not show on {}.", listed(&scope)))
        }
        Some(hypothesis) if hypothesis.signals.is_empty() => {
            (Verdict::Inconclusive, "There is no record of changes.".into())
        }
        Some(_) => (Verdict::Inconclusive, format!("There are no such metrics for {}.", listed(unseen))),
    };
    Synthesis::new(verdict, reasoning, statements)
}
