//! One fork's work: plan, check the DAG, run its waves, synthesize, and let through only what the evidence bears out.

mod dag;
mod guard;
mod ledger;
mod wave;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use jiff::Timestamp;
use serde_json::json;

pub(crate) use self::ledger::Ledger;
use crate::{
    blackboard::{Blackboard, Board},
    config::{Config, Redactor},
    reasoner::{Meter, Reasoner, ReasonerError, Step, Synthesis, Task, Tokens, Verdict},
    record::{Claim, ForkRecord, ForkStatus, RejectedQuote, SourceRecord, StepKind, TraceStep, Usage},
    source::Corpus,
};

/// What a fork hands to the merge, under its own ids.
#[derive(Clone, Debug)]
pub(crate) struct ForkResult {
    pub(crate) record: ForkRecord,
    pub(crate) sources: Vec<SourceRecord>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) rejected: Vec<RejectedQuote>,
    pub(crate) steps: Vec<Step>,
    pub(crate) trace: Vec<TraceStep>,
}

impl ForkResult {
    pub(crate) fn new(index: usize, status: ForkStatus) -> Self {
        let record = ForkRecord::new(index, status);
        Self {
            record,
            sources: Vec::new(),
            claims: Vec::new(),
            rejected: Vec::new(),
            steps: Vec::new(),
            trace: Vec::new(),
        }
    }
}

/// What all forks of a cycle run on.
pub(crate) struct Executor {
    pub(crate) config: Arc<Config>,
    reasoner: Arc<dyn Reasoner>,
    corpus: Arc<Corpus>,
    board: Blackboard,
    /// One time for all sources, since all come from one reading.
    read_at: Timestamp,
    calls: AtomicU64,
    /// Every token that was really spent: once for a shared call, and for a cancelled one too.
    meter: Meter,
}

/// How far a fork has come.
#[derive(Default)]
struct Progress {
    steps: Vec<Step>,
    rejected: Vec<RejectedQuote>,
    /// What the budget left no room for.
    not_run: Vec<String>,
}

impl Executor {
    /// `remembered` is what was on the board before the cycle or question began.
    pub(crate) fn new(
        config: Arc<Config>,
        reasoner: Arc<dyn Reasoner>,
        corpus: Arc<Corpus>,
        remembered: Board,
        read_at: Timestamp,
    ) -> Self {
        Self {
            config,
            reasoner,
            corpus,
            board: Blackboard::new(remembered),
            read_at,
            calls: AtomicU64::new(0),
            meter: Meter::default(),
        }
    }

    pub(crate) async fn run(&self, task: &Task, ledger: &Ledger) -> Result<ForkResult, ReasonerError> {
        let mut progress = Progress::default();
        for round in 1..=self.config.agent_max_tool_rounds {
            // A plan is of use only if one of its subtasks can run too.
            if ledger.room() < 2 {
                progress.not_run.push(if round == 1 { "The plan" } else { "A further plan" }.into());
                break;
            }
            let (began, call) = (Timestamp::now(), task.metered(self.meter.child()));
            let plan = self.charged("plan", ledger, &call.meter, self.reasoner.plan(&call, &progress.steps)).await?;
            ledger.trace(StepKind::Note, "plan", began, json!({ "round": round, "subtasks": plan.subtasks }));
            let waves = dag::waves(&plan, progress.steps.iter().map(|step| step.subtask.id))
                .map_err(|error| ReasonerError::permanent(format!("the plan was rejected: {error}")))?;
            tracing::debug!(round, subtasks = plan.subtasks.len(), waves = waves.len(), "planned");
            for wave in &waves {
                self.wave(task, wave, ledger, &mut progress).await?;
            }
            if !plan.plan_again || waves.is_empty() || !progress.not_run.is_empty() {
                break;
            }
        }
        let synthesis = if progress.steps.is_empty() && !progress.not_run.is_empty() {
            Synthesis::new(Verdict::Inconclusive, "The budget ran out before anything was found.", Vec::new())
        } else {
            let call = task.metered(self.meter.child());
            self.charged("synthesize", ledger, &call.meter, self.reasoner.synthesize(&call, &progress.steps)).await?
        };
        Ok(guard::judge(task, synthesis, progress))
    }

    /// Makes a reasoner call, and counts and traces it.
    async fn call<T>(
        &self,
        name: &'static str,
        ledger: &Ledger,
        meter: &Meter,
        call: impl Future<Output = Result<T, ReasonerError>>,
    ) -> Result<T, ReasonerError> {
        self.calls.fetch_add(1, Relaxed);
        let began = Timestamp::now();
        let result = call.await;
        let Tokens { input, output } = meter.tokens();
        let error = result.as_ref().err().map(|error| Redactor::new(&self.config).mask(&error.to_string()));
        ledger.trace(
            StepKind::Llm,
            name,
            began,
            json!({ "tokens_in": input, "tokens_out": output, "ok": error.is_none(), "error": error }),
        );
        result
    }

    async fn charged<T>(
        &self,
        name: &'static str,
        ledger: &Ledger,
        meter: &Meter,
        call: impl Future<Output = Result<T, ReasonerError>>,
    ) -> Result<T, ReasonerError> {
        let result = self.call(name, ledger, meter, call).await;
        ledger.charge(meter.tokens());
        result
    }

    pub(crate) fn usage(&self) -> Usage {
        let Tokens { input, output } = self.meter.tokens();
        Usage {
            llm_calls: self.calls.load(Relaxed),
            skipped_by_memory: self.board.calls_saved(),
            tokens: input + output,
            memory: self.board.usage(),
        }
    }
}
