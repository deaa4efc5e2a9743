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
    /// `None` for what is spent before the forks start.
    fork: Option<usize>,
    is_priced: bool,
    book: Mutex<Book>,
}

#[derive(Default)]
struct Book {
    calls: u64,
    tokens: Tokens,
    trace: Vec<TraceStep>,
}

impl Ledger {
    pub(super) fn new(fork: Option<usize>, share: Budget, is_priced: bool) -> Self {
        let deadline = share.seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        Self { share, deadline, fork, is_priced, book: Mutex::default() }
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many more calls fit, beside the one that is kept for the synthesis. A call to come is taken to cost as
    /// much as the mean so far.
    pub(super) fn room(&self) -> u64 {
        let book = self.book();
        let calls_in = |limit: u64, spent: u64| match spent {
            0 if limit > 0 => u64::MAX,
            _ => limit.saturating_sub(spent) / spent.div_ceil(book.calls.max(1)).max(1),
        };
        let limits = [
            self.share.calls.map(|limit| limit.saturating_sub(book.calls)),
            self.share.tokens.map(|limit| calls_in(limit, book.tokens.total())),
            self.share.cost.map(|limit| calls_in((limit * Tokens::COST_UNIT) as u64, book.tokens.cost)),
            self.deadline.filter(|deadline| Instant::now() >= *deadline).map(|_| 0),
        ];
        limits.into_iter().flatten().min().unwrap_or(u64::MAX).saturating_sub(1)
    }

    pub(super) fn tokens_left(&self) -> Option<u64> {
        self.left().tokens
    }

    /// What remains of the budget.
    pub(crate) fn left(&self) -> Budget {
        let book = self.book();
        let mut left = self.share;
        left.calls = left.calls.map(|limit| limit.saturating_sub(book.calls));
        left.tokens = left.tokens.map(|limit| limit.saturating_sub(book.tokens.total()));
        left.cost = left.cost.map(|limit| (limit - book.tokens.cost as f64 / Tokens::COST_UNIT).max(0.0));
        left.seconds = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64());
        left
    }

    /// A fork is charged for every call that it asks for, shared or not.
    pub(super) fn charge(&self, tokens: Tokens) {
        let mut book = self.book();
        book.calls += 1;
        book.tokens += tokens;
    }

    pub(crate) fn trace(&self, kind: StepKind, name: &'static str, began: Timestamp, mut payload: Value) {
        payload["fork"] = self.fork.into();
        self.book().trace.push(TraceStep::new(kind, name, began, payload));
    }

    pub(crate) fn usage(&self) -> ForkUsage {
        let Book { calls, tokens, .. } = *self.book();
        ForkUsage {
            calls,
            tokens_in: tokens.input,
            tokens_out: tokens.output,
            cost: self.is_priced.then(|| tokens.cost as f64 / Tokens::COST_UNIT),
        }
    }

    pub(crate) fn take_trace(&self) -> Vec<TraceStep> {
        std::mem::take(&mut self.book().trace)
    }
}
