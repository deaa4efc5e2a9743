//! Answers a question with the corpus' own passages.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    config::Pattern,
    corpus::topic,
    reasoner::{About, Plan, Step, Subtask, Synthesis, Verdict},
    record::{Document, Evidence, Probe, ProbeStatus, SourceRecord, Statement, figures, quote},
};

const MAX_PARTS: usize = 8;
const ASKING: &str = "why|how|what|which|when|where|who|is|are|does|do|did|can|could|should|will|would";

/// A subtask for each question in the text. One that points back with "it" or "that" waits for the one before it.
pub(super) fn plan(question: &str, about: Option<&About>) -> Plan {
    static POINTS_BACK: LazyLock<Regex> =
        LazyLock::new(|| Pattern::built_in(r"\b(it|that|this|them|they|those|these)\b"));
    let mut subtasks: Vec<Subtask> = Vec::new();
    let mut subject = "";
    for (part, id) in parts(question).into_iter().zip(1..) {
        let follows = id > 1 && POINTS_BACK.is_match(part);
        let query = if follows { format!("{subject} {part}") } else { part.to_owned() };
        subject = if follows { subject } else { part };
        let probes = about.map(|about| super::about::probes(part, about)).filter(|probes| !probes.is_empty());
        let probes = probes.unwrap_or_else(|| vec![Probe::Search { query: query.clone() }]);
        subtasks.push(Subtask::new(id, query, probes).after(follows.then_some(id - 1)));
    }
    Plan::new(subtasks)
}

/// A description of symptoms stays with the question that follows it, and so does a question with no topic of its own.
fn parts(question: &str) -> Vec<&str> {
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        Pattern::built_in(&format!(r"(?:[?;]\s+(?:and |also,? )?|,?\s+and\s+(?:also )?)({ASKING})\b"))
    });
    static ASKS: LazyLock<Regex> = LazyLock::new(|| Pattern::built_in(&format!(r"^\s*({ASKING})\b")));
    let mut parts = Vec::new();
    let mut start = 0;
    for found in NEXT.captures_iter(question) {
        let end = found.get_match().start();
        let next = found.get(1).map_or(0, |word| word.start());
        let part = &question[start..end];
        let stands_alone = ASKS.is_match(part) && !topic(part).is_empty();
        if stands_alone && !topic(&question[next..]).is_empty() && parts.len() + 1 < MAX_PARTS {
            parts.push(part.trim());
            start = next;
        }
    }
    parts.push(question[start..].trim());
    parts
}

/// Passages are quoted whole, so that no sentence loses its "unless" and no step its neighbours.
pub(super) fn statement(source: &SourceRecord) -> Option<Statement> {
    let document = Some(&source.document).filter(|document| document.status == ProbeStatus::Found)?;
    let passages: Vec<&str> =
        document.raw_output.split("\n\n").map(str::trim).filter(|text| !quote::is_trivial(text)).collect();
    let words: Vec<&str> = passages.iter().flat_map(|passage| passage.split_whitespace()).collect();
    let mut text = words.join(" ");
    if let Some(heading) = heading_of(document, &passages) {
        text = format!("{heading}: {text}");
    }
    let evidence = passages.into_iter().map(|passage| Evidence::new(source.source_id.clone(), passage)).collect();
    Some(Statement::new(text, evidence))
}

/// The heading of a setting is often the only place that names it. It loses its number, and is left out if it still has
/// a figure that the passages lack.
fn heading_of<'a>(document: &'a Document, passages: &[&str]) -> Option<&'a str> {
    let heading = document.heading.as_deref()?.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').trim();
    (!heading.is_empty() && figures::unsupported(heading, passages.iter().copied()).is_none()).then_some(heading)
}

pub(super) fn synthesize(done: &[Step]) -> Synthesis {
    let mut statements: Vec<Statement> = Vec::new();
    for statement in done.iter().flat_map(|step| &step.statements) {
        if !statements.iter().any(|known| known.text == statement.text) {
            statements.push(statement.clone());
        }
    }
    Synthesis::new(if statements.is_empty() { Verdict::Inconclusive } else { Verdict::Answered }, "", statements)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_split_into_a_dag() {
        let plan = plan("What causes consumer lag, and how do I prevent it? Why is DNS slow?", None);
        let shape: Vec<_> =
            plan.subtasks.iter().map(|subtask| (subtask.question.as_str(), subtask.depends_on.clone())).collect();
        assert_eq!(
            shape,
            [
                ("What causes consumer lag", vec![]),
                ("What causes consumer lag how do I prevent it", vec![1]),
                ("Why is DNS slow?", vec![]),
            ]
        );
    }

    #[test]
    fn symptoms_stay_with_their_question() {
        for question in ["lag grows and is skewed, what do I check?", "why is the disk full and what do I do?"] {
            assert_eq!(parts(question), [question]);
        }
    }
}
