//! The default reasoner: deterministic, and in need of no model or key.

mod about;
mod facts;
mod inquiry;
mod question;
mod verdict;
mod wording;

use async_trait::async_trait;

use self::inquiry::Inquiry;
pub(crate) use self::wording::statement as offline_statement;
use super::{Goal, Notes, Plan, Reasoner, ReasonerError, Research, Step, Synthesis, Task};
use crate::record::{SourceRecord, Tool};

/// Searches the whole system for the best candidate of a hypothesis' kind, and follows it to a cause. It answers a
/// question with the passages that match it best.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OfflineReasoner;

impl OfflineReasoner {
    /// The reasoner. It holds no state.
    pub fn new() -> Self {
        Self
    }
}

#[async_trait]
impl Reasoner for OfflineReasoner {
    fn name(&self) -> &str {
        "offline"
    }

    async fn plan(&self, task: &Task, done: &[Step]) -> Result<Plan, ReasonerError> {
        Ok(match &task.goal {
            Goal::Diagnose(analysis) => Inquiry::new(analysis, task, done).plan(),
            Goal::Answer(question) => question::plan(question, task.about.as_deref()),
        })
    }

    async fn research(&self, request: &Research) -> Result<Notes, ReasonerError> {
        let statement = |source: &SourceRecord| match source.document.tool_name {
            Tool::Corpus | Tool::Report => question::statement(source),
            _ => wording::statement(source),
        };
        Ok(Notes::new(request.sources.iter().filter_map(statement).collect()))
    }

    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError> {
        Ok(match &task.goal {
            Goal::Diagnose(analysis) => verdict::synthesize(&Inquiry::new(analysis, task, done)),
            Goal::Answer(_) => question::synthesize(done),
        })
    }
}
