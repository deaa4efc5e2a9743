//! What all forks of a cycle share, and the count of their calls to the reasoner.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use jiff::Timestamp;
use serde_json::json;

use super::ledger::Ledger;
use crate::{
    blackboard::Blackboard,
    board::Board,
    config::{Budget, Config, Redactor},
    corpus::Corpus,
    probe::Toolbox,
    reasoner::{Meter, Reasoner, ReasonerError, Tokens},
    record::{StepKind, Usage},
};

/// What all forks of a cycle run on.
pub(crate) struct Executor {
    pub(crate) config: Arc<Config>,
    pub(super) reasoner: Arc<dyn Reasoner>,
    pub(super) corpus: Arc<Corpus>,
    pub(crate) toolbox: Toolbox,
    pub(super) board: Blackboard,
    /// One time for all sources, since all come from one reading.
    pub(super) read_at: Timestamp,
    calls: AtomicU64,
    /// Every token that was really spent: once for a shared call, and for a cancelled one too.
    pub(super) meter: Meter,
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
            toolbox: Toolbox::default(),
            board: Blackboard::new(remembered),
            read_at,
            calls: AtomicU64::new(0),
            meter: Meter::default(),
        }
    }

    /// A ledger for `budget`, which knows whether tokens have a price.
    pub(crate) fn ledger(&self, fork: Option<usize>, budget: Budget) -> Ledger {
        Ledger::new(fork, budget, self.is_priced())
    }

    fn is_priced(&self) -> bool {
        self.config.model.iter().flat_map(|model| model.models()).any(|model| model.is_priced())
    }

    /// What reasoners remarked on, such as a clipped prompt.
    pub(crate) fn notes(&self) -> Vec<String> {
        self.meter.notes()
    }

    /// Makes a reasoner call, and counts and traces it.
    pub(super) async fn call<T>(
        &self,
        name: &'static str,
        ledger: &Ledger,
        meter: &Meter,
        call: impl Future<Output = Result<T, ReasonerError>>,
    ) -> Result<T, ReasonerError> {
        self.calls.fetch_add(1, Relaxed);
        let began = Timestamp::now();
        let result = call.await;
        let Tokens { input, output, .. } = meter.tokens();
        let error = result.as_ref().err().map(|error| Redactor::new(&self.config).mask(&error.to_string()));
        let payload = json!({ "tokens_in": input, "tokens_out": output, "ok": error.is_none(), "error": error });
        ledger.trace(StepKind::Llm, name, began, payload);
        result
    }

    /// Makes a call that is the fork's alone, and charges its ledger whether or not the call succeeds.
    pub(super) async fn charged<T>(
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
        let tokens = self.meter.tokens();
        Usage {
            llm_calls: self.calls.load(Relaxed),
            skipped_by_memory: self.board.calls_saved(),
            tokens: tokens.total(),
            cost: self.is_priced().then(|| tokens.cost as f64 / Tokens::COST_UNIT),
            memory: self.board.usage(),
        }
    }
}
