//! Counts what a reasoner spends.

use std::{
    collections::BTreeSet,
    ops::AddAssign,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub(crate) input: u64,
    pub(crate) output: u64,
    /// In billionths of the prices' currency, so that a sum is the same in any order.
    pub(crate) cost: u64,
}

impl Tokens {
    pub(crate) const COST_UNIT: f64 = 1e9;

    pub(crate) fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl AddAssign for Tokens {
    /// The figures come from a server, and may be anything.
    fn add_assign(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.output = self.output.saturating_add(more.output);
        self.cost = self.cost.saturating_add(more.cost);
    }
}

type Tally = Arc<Mutex<(Tokens, BTreeSet<String>)>>;

/// Where a reasoner records the tokens of one call, so that budgets and reports know of them.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    own: Tally,
    total: Option<Tally>,
    /// The most tokens that this call may take.
    pub(crate) allowance: Option<u64>,
}

fn locked(tally: &Tally) -> MutexGuard<'_, (Tokens, BTreeSet<String>)> {
    tally.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Meter {
    /// Adds tokens, whether or not the call then succeeds.
    pub fn record(&self, tokens_in: u64, tokens_out: u64) {
        self.add(Tokens { input: tokens_in, output: tokens_out, cost: 0 });
    }

    pub(crate) fn add(&self, tokens: Tokens) {
        [&self.own].into_iter().chain(&self.total).for_each(|tally| locked(tally).0 += tokens);
    }

    /// Puts a remark into the report, once however often it is made.
    pub(crate) fn note(&self, note: String) {
        locked(self.total.as_ref().unwrap_or(&self.own)).1.insert(note);
    }

    /// A meter for one call, which also adds to this one.
    pub(crate) fn child(&self, allowance: Option<u64>) -> Self {
        Self { own: Tally::default(), total: Some(self.own.clone()), allowance }
    }

    pub(crate) fn tokens(&self) -> Tokens {
        locked(&self.own).0
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        locked(&self.own).1.iter().cloned().collect()
    }
}
