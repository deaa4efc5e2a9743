//! What one fork has spent, against its share of the budget.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;

use crate::{
    config::Budget,
    reasoner::Tokens,
    record::{ForkUsage, StepKind, TraceStep},
};

/// It outlives the fork's attempts, so that a retry gets no fresh budget and a failed fork's cost is still known.
pub(crate) struct Ledger {
    share: Budget,
    pub(super) deadline: Option<Instant>,
    fork: usize,
    book: Mutex<(ForkUsage, Vec<TraceStep>)>,
}

impl Ledger {
    pub(crate) fn new(fork: usize, share: Budget) -> Self {
        let deadline = share.seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        Self { share, deadline, fork, book: Mutex::default() }
    }

    fn book(&self) -> MutexGuard<'_, (ForkUsage, Vec<TraceStep>)> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many more calls fit, beside the one that is kept for the synthesis. A call to come is taken to cost as
    /// many tokens as the mean so far.
    pub(super) fn room(&self) -> u64 {
        let spent = self.usage();
        let tokens = spent.tokens_in + spent.tokens_out;
        let by_calls = self.share.calls.map(|limit| limit.saturating_sub(spent.calls));
        let by_tokens = self.share.tokens.map(|limit| match tokens {
            0 if limit > 0 => u64::MAX,
            _ => limit.saturating_sub(tokens) / tokens.div_ceil(spent.calls.max(1)).max(1),
        });
        let by_time = self.deadline.filter(|deadline| Instant::now() >= *deadline).map(|_| 0);
        [by_calls, by_tokens, by_time].into_iter().flatten().min().unwrap_or(u64::MAX).saturating_sub(1)
    }

    /// A fork is charged for every call that it asks for, shared or not.
    pub(super) fn charge(&self, tokens: Tokens) {
        let usage = &mut self.book().0;
        usage.calls += 1;
        usage.tokens_in += tokens.input;
        usage.tokens_out += tokens.output;
    }

    pub(crate) fn trace(&self, kind: StepKind, name: &'static str, began: Timestamp, mut payload: Value) {
        payload["fork"] = self.fork.into();
        self.book().1.push(TraceStep::new(kind, name, began, payload));
    }

    pub(crate) fn usage(&self) -> ForkUsage {
        self.book().0
    }

    pub(crate) fn take_trace(&self) -> Vec<TraceStep> {
        std::mem::take(&mut self.book().1)
    }
}
