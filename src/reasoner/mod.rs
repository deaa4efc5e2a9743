//! The three steps of thinking that an executor asks for. Every check on their results sits outside them.
//!
//! It touches only the model's server and its recordings.

pub(crate) mod dag;
mod meter;
mod model;
mod offline;
mod plan;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
pub use meter::Meter;
pub(crate) use meter::Tokens;
pub(crate) use model::{ModelReasoner, Recording, Transport};
pub use offline::OfflineReasoner;
pub(crate) use offline::offline_statement;
pub use plan::{Plan, Subtask};

use crate::{
    config::Hypothesis,
    detect::Analysis,
    probe::Known,
    record::{AnomalyType, Confidence, Incident, Look, Probe, Report, SourceRecord, Statement},
};

/// Plans probes, reads their results, and draws a conclusion. One instance serves all forks at once.
#[async_trait]
pub trait Reasoner: Send + Sync {
    /// The report's `reasoner` field.
    fn name(&self) -> &str;

    /// Whether `research` can tell for itself if a passage answers a question. It then also gets the nearest passages
    /// of a search that found no sure answer.
    fn judges_passages(&self) -> bool {
        false
    }

    /// Proposes `count` distinct hypotheses, when `agent_hypothesis_mode` is `llm`. With fewer than two, or an error,
    /// those of `map` mode are used.
    async fn hypothesize(&self, _task: &Task, _count: usize) -> Result<Vec<Hypothesis>, ReasonerError> {
        Ok(Vec::new())
    }

    /// Chooses what to look at next. `done` holds the subtasks of earlier plans.
    async fn plan(&self, task: &Task, done: &[Step]) -> Result<Plan, ReasonerError>;

    /// States what a subtask's sources show. It sees no hypothesis, since other forks may share its finding.
    async fn research(&self, request: &Research) -> Result<Notes, ReasonerError>;

    /// Gives the verdict on everything that was found.
    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError>;
}

/// Why a reasoner has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReasonerError {
    message: String,
    transient: bool,
    retry_after: Option<Duration>,
}

impl ReasonerError {
    /// A failure that may pass. The fork is started again, after a wait.
    pub fn transient(message: impl Into<String>) -> Self {
        Self { message: message.into(), transient: true, retry_after: None }
    }

    /// A failure that a retry would repeat. It ends the fork.
    pub fn permanent(message: impl Into<String>) -> Self {
        Self { message: message.into(), transient: false, retry_after: None }
    }

    /// Replaces the backoff with the wait that a server asked for.
    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.transient
    }

    pub(crate) fn wait(&self) -> Option<Duration> {
        self.retry_after
    }
}

/// What one fork is to find out.
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) fork: usize,
    pub(crate) hypothesis: Option<Hypothesis>,
    pub(crate) goal: Goal,
    /// For a question, the incident that it is about.
    pub(crate) about: Option<Arc<About>>,
    pub(crate) meter: Meter,
    /// How many more closer looks the fork has the budget for.
    pub(crate) looks_left: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    Diagnose(Arc<Analysis>),
    Answer(Arc<str>),
}

/// An incident that has been diagnosed.
#[derive(Debug)]
pub(crate) struct About {
    pub(crate) report: Report,
    /// `None` if the report has no window, or its telemetry is gone.
    pub(crate) analysis: Option<Arc<Analysis>>,
    /// `None` unless a service has it.
    pub(crate) incident: Option<Incident>,
}

impl About {
    pub(crate) fn known(&self) -> Known<'_> {
        Known { report: &self.report, incident: self.incident.as_ref() }
    }
}

impl Task {
    pub(crate) fn diagnose(fork: usize, hypothesis: Option<Hypothesis>, analysis: Arc<Analysis>) -> Self {
        Self { fork, hypothesis, goal: Goal::Diagnose(analysis), about: None, meter: Meter::default(), looks_left: 0 }
    }

    pub(crate) fn answer(question: &str, about: Option<Arc<About>>) -> Self {
        Self {
            fork: 0,
            hypothesis: None,
            goal: Goal::Answer(question.into()),
            about,
            meter: Meter::default(),
            looks_left: 0,
        }
    }

    /// What its probes look at.
    pub(crate) fn telemetry(&self) -> Option<Arc<Analysis>> {
        match &self.goal {
            Goal::Diagnose(analysis) => Some(analysis.clone()),
            Goal::Answer(_) => self.about.as_ref()?.analysis.clone(),
        }
    }

    pub(crate) fn metered(&self, meter: Meter) -> Self {
        Self { meter, ..self.clone() }
    }

    /// Where to record the tokens of this call.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// The question to answer, if this is no diagnosis.
    pub fn question(&self) -> Option<&str> {
        match &self.goal {
            Goal::Answer(question) => Some(question),
            Goal::Diagnose(_) => None,
        }
    }

    /// The fork's index, from 0.
    pub fn fork(&self) -> usize {
        self.fork
    }

    /// The lead to test. A single fork has none, and considers everything.
    pub fn hypothesis(&self) -> Option<&Hypothesis> {
        self.hypothesis.as_ref()
    }

    /// What detection found, if this is a diagnosis: in the first reading, and in what this fork has fetched since.
    pub fn baseline(&self) -> Option<&Analysis> {
        match &self.goal {
            Goal::Diagnose(analysis) => Some(analysis),
            Goal::Answer(_) => None,
        }
    }
}

/// One subtask's question, with what its probes returned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Research {
    /// The subtask's question.
    pub question: String,
    /// The documents to quote, as `d1`, `d2` and so on. Each fork that asked gets the citations under its own ids.
    pub sources: Vec<SourceRecord>,
    /// What the subtasks that this one depends on found.
    pub context: Vec<String>,
    /// Where to record the tokens of this call.
    pub meter: Meter,
}

/// What research made of a subtask's sources.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// Facts, each with its quotes.
    pub statements: Vec<Statement>,
}

impl Notes {
    /// A finding of these statements.
    pub fn new(statements: Vec<Statement>) -> Self {
        Self { statements }
    }
}

/// A subtask that has run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// What was asked.
    pub subtask: Subtask,
    /// What its probes returned, under the ids that a synthesis cites.
    pub sources: Vec<SourceRecord>,
    /// The statements of its finding that passed verification.
    pub statements: Vec<Statement>,
}

impl Step {
    /// The closer looks among its probes.
    pub(crate) fn looks(&self) -> impl Iterator<Item = (Look, &str)> {
        self.subtask.probes.iter().filter_map(Probe::look)
    }
}

/// A fork's last word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Synthesis {
    /// How the fork ends, if its statements bear that out.
    pub verdict: Verdict,
    /// Why, in a sentence or two. It is dropped if it holds a figure that no quote does.
    pub reasoning: String,
    /// The statements to make claims of, the one that best shows the verdict first.
    pub statements: Vec<Statement>,
}

impl Synthesis {
    /// A verdict with its reasons.
    pub fn new(verdict: Verdict, reasoning: impl Into<String>, statements: Vec<Statement>) -> Self {
        Self { verdict, reasoning: reasoning.into(), statements }
    }
}

/// What a reasoner makes of the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It found the cause, which may differ from the hypothesis.
    Concluded {
        /// The kind of fault.
        anomaly_type: AnomalyType,
        /// Where it is.
        component: String,
        /// How sure the reasoner is. The evidence may lower it.
        confidence: Confidence,
    },
    /// The evidence speaks against the hypothesis.
    Refuted,
    /// The statements answer the question.
    Answered,
    /// The evidence decides nothing.
    Inconclusive,
}
