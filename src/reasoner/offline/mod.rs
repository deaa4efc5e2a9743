//! The default reasoner: deterministic, and in need of no model or key.

mod inquiry;
mod verdict;
mod wording;

use async_trait::async_trait;

use self::inquiry::Inquiry;
use super::{Finding, Plan, Reasoner, ReasonerError, Research, Step, Synthesis, Task};

/// Tests a hypothesis on the leading suspects, then follows what it finds along the call graph to a cause.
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
        Ok(Inquiry::new(&task.baseline, task.hypothesis(), done).plan())
    }

    async fn research(&self, request: &Research) -> Result<Finding, ReasonerError> {
        Ok(Finding::new(request.sources.iter().filter_map(wording::statement).collect()))
    }

    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError> {
        Ok(verdict::synthesize(&Inquiry::new(&task.baseline, task.hypothesis(), done)))
    }
}
