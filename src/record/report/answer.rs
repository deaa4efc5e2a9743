//! The result of a question.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{
    Claim, ConflictRecord, Fallback, RejectedQuote, SourceRecord, TraceStep, Usage, Verification,
    verify::verification::evidence_problems,
};

/// How far the corpus answers a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnswerVerdict {
    /// Every part of it has a claim.
    Answered,
    /// Some part has none, or a budget ran out.
    Partial,
    /// The corpus has no answer, and nothing is cited.
    Unanswered,
    /// The reasoner failed, or the answer failed verification.
    #[default]
    Failed,
}

/// The claims that answer a question, with the sources to check them against.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The version of this format.
    pub schema_version: u32,
    /// Names the run, here and in logs.
    pub cycle_id: String,
    /// When it began.
    pub started_at: Timestamp,
    /// `offline`, `model`, or the name of a reasoner of your own.
    pub reasoner: String,
    /// Set if the offline reasoner answered because the model could not.
    #[serde(default)]
    pub fallback: Option<Fallback>,
    /// The question, with any secret in it masked.
    pub question: String,
    /// How far it is answered.
    pub verdict: AnswerVerdict,
    /// Why it is not fully answered.
    pub reason: Option<String>,
    /// The answer.
    pub claims: Vec<Claim>,
    /// The passages that the claims cite.
    pub sources: Vec<SourceRecord>,
    /// Up to three passages of the documents, the nearest to the question first, whether or not they answer it.
    #[serde(default)]
    pub passages: Vec<Passage>,
    /// Claims of this answer that contradict each other.
    pub conflicts: Vec<ConflictRecord>,
    /// The board's contradictions that touch this answer, with findings from earlier questions too.
    pub board_conflicts: Vec<BoardConflict>,
    /// Findings that were taken off the board before this question, since their documents had changed.
    pub retracted: Vec<Retraction>,
    /// The subtasks that a budget left no room for.
    pub not_run: Vec<String>,
    /// Citations that failed their check.
    pub rejected_quotes: Vec<RejectedQuote>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    /// The result of checking this answer from scratch.
    pub verification: Verification,
    /// What it cost.
    pub usage: Usage,
    #[serde(skip)]
    pub(crate) trace: Vec<TraceStep>,
}

impl Answer {
    /// Checks every id, quote and figure from scratch.
    pub fn verify(&self) -> Verification {
        let mut problems = evidence_problems(&self.sources, &self.claims, &self.conflicts);
        problems.extend(
            (self.verdict == AnswerVerdict::Answered && self.claims.is_empty())
                .then(|| "an answer has no claim".into()),
        );
        Verification::of(problems)
    }
}

/// A part of a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// Its own words.
    pub text: String,
    /// Its file and line.
    pub source: String,
}

/// Two findings that say different things on one topic. Both stay on the board, for a reviewer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardConflict {
    /// The earlier finding.
    pub a: FindingSummary,
    /// The later one.
    pub b: FindingSummary,
}

/// A finding that the board no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Retraction {
    /// The finding.
    pub finding: FindingSummary,
    /// What happened to its grounds.
    pub reason: String,
}

/// A finding on the board, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingSummary {
    /// Its key on the board.
    pub key: String,
    /// What it says.
    pub answer: String,
    /// The file and line that it quotes first.
    pub location: String,
}
