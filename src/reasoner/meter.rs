//! Counts the tokens that a reasoner spends.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub(crate) input: u64,
    pub(crate) output: u64,
}

/// Where a reasoner records the tokens of one call, so that budgets and reports know of them.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    own: Arc<[AtomicU64; 2]>,
    total: Option<Arc<[AtomicU64; 2]>>,
}

impl Meter {
    /// Adds tokens, whether or not the call then succeeds.
    pub fn record(&self, tokens_in: u64, tokens_out: u64) {
        for [input, output] in [&self.own].into_iter().chain(&self.total).map(|counts| &**counts) {
            input.fetch_add(tokens_in, Relaxed);
            output.fetch_add(tokens_out, Relaxed);
        }
    }

    /// A meter for one call, which also adds to this one.
    pub(crate) fn child(&self) -> Self {
        Self { own: Arc::default(), total: Some(self.own.clone()) }
    }

    pub(crate) fn tokens(&self) -> Tokens {
        Tokens { input: self.own[0].load(Relaxed), output: self.own[1].load(Relaxed) }
    }
}
