//! One fork's work: plan, check the DAG, run its waves, synthesize, and let through only what the evidence bears out.

mod dag;
mod guard;

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use futures::future::join_all;
use jiff::Timestamp;

use crate::{
    blackboard::Blackboard,
    config::Config,
    pool,
    reasoner::{Reasoner, ReasonerError, Research, Step, Subtask, Task},
    record::{Claim, Document, ForkRecord, Probe, RejectedQuote, SourceId, SourceRecord, Usage},
    source,
};

/// What a fork hands to the merge, under its own ids.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ForkResult {
    pub(crate) record: ForkRecord,
    pub(crate) sources: Vec<SourceRecord>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) rejected: Vec<RejectedQuote>,
}

/// What all forks of a cycle run on.
pub(crate) struct Executor {
    pub(crate) config: Arc<Config>,
    reasoner: Arc<dyn Reasoner>,
    board: Blackboard,
    /// One time for all sources, since all come from one reading.
    read_at: Timestamp,
    calls: AtomicU64,
}

impl Executor {
    pub(crate) fn new(config: Arc<Config>, reasoner: Arc<dyn Reasoner>, read_at: Timestamp) -> Self {
        Self { config, reasoner, board: Blackboard::default(), read_at, calls: AtomicU64::new(0) }
    }

    pub(crate) async fn run(&self, task: &Task) -> Result<ForkResult, ReasonerError> {
        let (mut steps, mut rejected) = (Vec::<Step>::new(), Vec::new());
        for round in 1..=self.config.agent_max_tool_rounds {
            let plan = self.counted().plan(task, &steps).await?;
            let waves = dag::waves(&plan, steps.iter().map(|step| step.subtask.id))
                .map_err(|error| ReasonerError::permanent(format!("the plan was rejected: {error}")))?;
            tracing::debug!(round, subtasks = plan.subtasks.len(), waves = waves.len(), "planned");
            for wave in &waves {
                // `join_all` keeps the plan's order, so the order in which subtasks finish never shows.
                for result in join_all(wave.iter().map(|subtask| self.step(task, subtask, &steps))).await {
                    let (step, faults) = result?;
                    steps.push(step);
                    rejected.extend(faults);
                }
            }
            if !plan.plan_again || waves.is_empty() {
                break;
            }
        }
        let synthesis = self.counted().synthesize(task, &steps).await?;
        let sources = steps.into_iter().flat_map(|step| step.sources).collect();
        Ok(guard::judge(task, synthesis, sources, rejected))
    }

    /// Probe, research, cite.
    async fn step(
        &self,
        task: &Task,
        subtask: &Subtask,
        done: &[Step],
    ) -> Result<(Step, Vec<RejectedQuote>), ReasonerError> {
        let results = join_all(subtask.probes.iter().map(|probe| self.probe(task, probe))).await;
        let label = |id: &dyn Fn(usize) -> SourceId| {
            let documents = results.iter().flat_map(|documents| documents.iter().cloned()).enumerate();
            documents
                .map(|(at, document)| SourceRecord { source_id: id(at), retrieved_at: self.read_at, document })
                .collect()
        };
        let earlier = done.iter().filter(|step| subtask.depends_on.contains(&step.subtask.id));
        let request = Research {
            question: subtask.question.clone(),
            sources: label(&|at| format!("d{}", at + 1).into()),
            context: earlier.flat_map(|step| &step.statements).map(|statement| statement.text.clone()).collect(),
        };
        let key = (request.question.clone(), subtask.probes.clone(), request.context.clone());
        let (finding, shared) =
            self.board.research.get(key, || async { self.counted().research(&request).await.map(Arc::new) }).await?;
        tracing::debug!(subtask = subtask.id, question = ?subtask.question, shared, "researched");

        let sources: Vec<SourceRecord> = label(&|at| SourceId::of(subtask.id, at));
        let mut statements = finding.statements.clone();
        for cited in statements.iter_mut().flat_map(|statement| &mut statement.evidence) {
            cited.source_id = format!("r{}:{}", subtask.id, cited.source_id).into();
        }
        let (statements, rejected) = guard::admit(statements, &sources);
        Ok((Step { subtask: subtask.clone(), sources, statements }, rejected))
    }

    async fn probe(&self, task: &Task, probe: &Probe) -> Arc<Vec<Document>> {
        let (question, baseline) = (probe.clone(), task.baseline.clone());
        let answer = || async {
            Ok::<_, Infallible>(Arc::new(pool::compute(move || source::answer(&question, &baseline)).await))
        };
        let Ok((documents, _)) = self.board.probes.get(probe.clone(), answer).await;
        documents
    }

    fn counted(&self) -> &dyn Reasoner {
        self.calls.fetch_add(1, Relaxed);
        &*self.reasoner
    }

    pub(crate) fn usage(&self) -> Usage {
        Usage {
            llm_calls: self.calls.load(Relaxed),
            skipped_by_memory: self.board.research.hits(),
            tokens: 0,
            memory: self.board.usage(),
        }
    }
}
