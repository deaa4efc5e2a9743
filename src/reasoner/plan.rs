//! What a reasoner wants looked at.

use serde::{Deserialize, Serialize};

use crate::record::Probe;

/// Subtasks that form a DAG. Those whose dependencies are done run at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The subtasks, the most useful first.
    pub subtasks: Vec<Subtask>,
    /// Whether the reasoner wants to plan again once it has seen their results.
    pub plan_again: bool,
}

impl Plan {
    /// A last plan: synthesis follows it.
    pub fn new(subtasks: Vec<Subtask>) -> Self {
        Self { subtasks, plan_again: false }
    }

    /// Asks for another round, which is granted up to `agent_max_tool_rounds`.
    pub fn and_plan_again(self) -> Self {
        Self { plan_again: true, ..self }
    }
}

/// One question, and the probes that answer it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subtask {
    /// From 1, and unique among all of a fork's plans. Subtask 2's first document is `r2:d1`.
    pub id: u32,
    /// Worded without the hypothesis, so that its finding is neutral.
    pub question: String,
    /// What to read.
    pub probes: Vec<Probe>,
    /// The subtasks that must finish first, of this plan or an earlier one.
    pub depends_on: Vec<u32>,
}

impl Subtask {
    /// A subtask that depends on no other.
    pub fn new(id: u32, question: impl Into<String>, probes: Vec<Probe>) -> Self {
        Self { id, question: question.into(), probes, depends_on: Vec::new() }
    }

    /// Makes it wait for other subtasks, and see their findings.
    pub fn after(mut self, ids: impl IntoIterator<Item = u32>) -> Self {
        self.depends_on.extend(ids);
        self
    }
}
