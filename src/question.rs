//! One question: retract, run the executor, remember, verify.
//!
//! It has no input or output of its own.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use tracing::Instrument;

use crate::{
    board::Board,
    config::Redactor,
    coordinator::{fallback, run_forks},
    detect::{compare, tidy},
    engine::Engine,
    executor::ForkResult,
    pool,
    reasoner::{About, Task},
    record::{
        Answer, AnswerVerdict, BoardConflict, ConflictRecord, ConflictTopic, Document, Incident, Passage, Report,
        Resolution, Retraction, SCHEMA_VERSION, Telemetry, cycle_id,
    },
    source::mask,
    text::{clip, listed},
};

/// The rest of a longer question is not read.
const QUESTION_BYTES: usize = 8000;

/// Answers `question` from the engine's corpus, reusing what `board` remembers and adding to it.
pub async fn ask(engine: &Engine, question: &str, board: &mut Board) -> Answer {
    answer(engine, question, None, board).await
}

/// What can be asked about an incident with no model. The pages offer these.
pub(crate) const USUAL_QUESTIONS: [&str; 9] = [
    "What broke?",
    "How sure is that?",
    "When did it start?",
    "Is it getting worse?",
    "Which services are affected?",
    "Which instances and routes?",
    "Did a deploy matter?",
    "What was ruled out?",
    "What should I do?",
];

/// An incident to ask about.
#[derive(Clone)]
pub(crate) struct Asked {
    pub(crate) report: Report,
    pub(crate) telemetry: Option<Telemetry>,
    /// `None` unless a service has it.
    pub(crate) incident: Option<Incident>,
}

/// Answers from an incident as it is now.
pub(crate) async fn ask_about(engine: &Engine, question: &str, asked: Asked, board: &mut Board) -> Answer {
    let Asked { report, telemetry, incident } = asked;
    let config = engine.config.clone();
    let window = report.window;
    let compared = move || {
        let mut telemetry = telemetry?;
        mask(&mut telemetry, &config);
        tidy(&mut telemetry, &config);
        Some(Arc::new(compare(telemetry, window?, &config)))
    };
    let about = About { analysis: pool::compute(compared).await, report, incident };
    let mut answer = answer(engine, question, Some(Arc::new(about)), board).await;
    if answer.verdict == AnswerVerdict::Unanswered {
        let usual = USUAL_QUESTIONS.join(" ");
        answer.notes.push(format!("You can ask about a component, a signal or the logs, or one of these: {usual}"));
    }
    answer
}

async fn answer(engine: &Engine, question: &str, about: Option<Arc<About>>, board: &mut Board) -> Answer {
    let mut answer = begin(engine, question);
    answer.retracted = retract_outdated(engine, board).await;
    answer.notes.extend(engine.corpus.prepare(&*engine.vector_progress).await);

    let task = Task::answer(&answer.question, about);
    for result in research_with_fallback(engine, &task, board, &mut answer).await {
        answer.board_conflicts = remember(engine, board, &answer.reasoner, &result).await;
        answer.passages = nearest_passages(&result);
        fill(&mut answer, result, &task);
    }
    answer.conflicts = conflicts(&answer);
    answer.usage.memory.entries = board.len() as u64;
    answer.usage.memory.conflicts = board.conflicts().len() as u64;

    answer.verification = answer.verify();
    if !answer.verification.ok {
        answer.verdict = AnswerVerdict::Failed;
        answer.reason = Some("the answer failed verification".into());
    }
    answer
}

/// An answer that holds only the question, with its secrets masked.
fn begin(engine: &Engine, question: &str) -> Answer {
    let started_at = Timestamp::now();
    let masked = Redactor::new(&engine.config).mask(question.trim());
    let mut notes = engine.corpus.notes();
    if masked.len() > QUESTION_BYTES {
        notes.push(format!("Only the first {QUESTION_BYTES} bytes of the question were read."));
    }
    Answer {
        schema_version: SCHEMA_VERSION,
        cycle_id: cycle_id(started_at),
        started_at,
        question: clip(&masked, QUESTION_BYTES).to_owned(),
        notes,
        ..Answer::default()
    }
}

/// Takes off the board what rests on documents that have changed. It works on a copy, so that a question which is
/// cancelled meanwhile leaves the board whole.
async fn retract_outdated(engine: &Engine, board: &mut Board) -> Vec<Retraction> {
    let corpus = engine.corpus.clone();
    let mut copy = board.clone();
    let (retracted, current) = pool::compute(move || (copy.retract(&corpus.digests()), copy)).await;
    *board = current;
    retracted
}

/// If the model cannot answer, the offline reasoner does.
async fn research_with_fallback(engine: &Engine, task: &Task, board: &Board, answer: &mut Answer) -> Vec<ForkResult> {
    let results = research(engine, task, board, answer).await;
    let Some((offline, fallback)) = engine.offline().zip(fallback(&results)) else { return results };
    answer.trace.extend(results.into_iter().flat_map(|result| result.trace));
    answer.fallback = Some(fallback);
    research(&offline, task, board, answer).await
}

/// Puts the result's findings on the board, and gives the board's conflicts that involve one of them.
async fn remember(engine: &Engine, board: &mut Board, reasoner: &str, result: &ForkResult) -> Vec<BoardConflict> {
    let found = board.learn(reasoner, &result.steps);
    merge_by_meaning(engine, board, &found).await;
    let mut conflicts = board.conflicts();
    conflicts.retain(|conflict| found.contains(&conflict.a.key) || found.contains(&conflict.b.key));
    conflicts
}

/// With no embeddings, or if they fail, the findings simply stay apart.
async fn merge_by_meaning(engine: &Engine, board: &mut Board, found: &BTreeSet<String>) {
    let findings = board.around(found);
    if findings.len() < 2 {
        return;
    }
    let texts = findings.iter().map(|finding| finding.answer.clone()).collect();
    if let Some(Ok(vectors)) = engine.corpus.embed(texts).await {
        board.merge_alike(&findings, &vectors);
    }
}

/// A question is one fork, with a fork's retries and deadline.
async fn research(engine: &Engine, task: &Task, board: &Board, answer: &mut Answer) -> Vec<ForkResult> {
    let executor = Arc::new(engine.executor(board.clone(), answer.started_at));
    let span = tracing::error_span!("question", id = answer.cycle_id);
    let results =
        run_forks(&executor, vec![task.clone()], engine.config.budget, &*engine.progress).instrument(span).await;
    answer.reasoner = engine.reasoner.name().to_owned();
    answer.notes.extend(executor.notes());
    answer.usage = answer.usage.then(executor.usage());
    results
}

/// For the first search that was made. A reader can often tell an answer in them that nothing here could vouch for.
fn nearest_passages(result: &ForkResult) -> Vec<Passage> {
    let mut nearest = result.sources.iter().map(|source| &source.document.nearest);
    nearest.find(|documents| !documents.is_empty()).into_iter().flatten().map(passage).collect()
}

/// The heading of a setting is often the only place that names it.
fn passage(document: &Document) -> Passage {
    let heading = document.heading.as_ref().map(|heading| format!("{heading}: "));
    Passage {
        text: heading.unwrap_or_default() + &document.raw_output,
        source: document.location.clone().unwrap_or_default(),
    }
}

/// Puts the result into the answer, with only those sources that its claims cite.
fn fill(answer: &mut Answer, mut result: ForkResult, task: &Task) {
    (answer.verdict, answer.reason) = verdict(&result, task);
    let cited: Vec<_> = result.claims.iter().flat_map(|claim| &claim.evidence).map(|cited| &cited.source_id).collect();
    result.sources.retain(|source| cited.contains(&&source.source_id));
    answer.claims = result.claims;
    answer.sources = result.sources;
    answer.rejected_quotes = result.rejected;
    answer.not_run = result.record.not_run;
    answer.trace.extend(result.trace);
}

/// The verdict and, unless the question is answered, the reason for it.
fn verdict(result: &ForkResult, task: &Task) -> (AnswerVerdict, Option<String>) {
    if let Some(error) = &result.record.error {
        return (AnswerVerdict::Failed, Some(error.clone()));
    }
    if !result.record.not_run.is_empty() {
        return (AnswerVerdict::Partial, Some("the budget ran out".into()));
    }
    if result.claims.is_empty() && !result.rejected.is_empty() {
        return (AnswerVerdict::Unanswered, Some("none of the reasoner's statements passed verification".into()));
    }
    let read = if task.about.is_some() { "what is known of the incident" } else { "the corpus" };
    if result.claims.is_empty() {
        return (AnswerVerdict::Unanswered, Some(format!("{read} does not answer this question")));
    }
    let fruitless = result.steps.iter().filter(|step| step.statements.is_empty());
    let open_questions = listed(fruitless.map(|step| format!("\"{}\"", step.subtask.question)));
    if !open_questions.is_empty() {
        return (AnswerVerdict::Partial, Some(format!("{read} does not answer {open_questions}")));
    }
    (AnswerVerdict::Answered, None)
}

/// The board's conflicts of which both sides are claims of this answer.
fn conflicts(answer: &Answer) -> Vec<ConflictRecord> {
    let mut records: Vec<ConflictRecord> =
        answer.board_conflicts.iter().filter_map(|conflict| between_claims(conflict, answer)).collect();
    records.sort_by(|one, other| one.conflict_id.cmp(&other.conflict_id));
    records.dedup_by(|one, other| one.conflict_id == other.conflict_id);
    records
}

fn between_claims(conflict: &BoardConflict, answer: &Answer) -> Option<ConflictRecord> {
    let claim_saying = |text: &str| answer.claims.iter().find(|claim| claim.text == text);
    let claim_a_id = claim_saying(&conflict.a.answer)?.claim_id.clone();
    let claim_b_id = claim_saying(&conflict.b.answer)?.claim_id.clone();
    Some(ConflictRecord {
        conflict_id: format!("b-{claim_a_id}-{claim_b_id}").into(),
        topic: ConflictTopic::Answer,
        claim_a_id,
        claim_b_id,
        resolution: Resolution::Unresolved,
        notes: format!(
            "Check which of {} and {} is current, and correct the other.",
            conflict.a.location, conflict.b.location
        ),
    })
}
