//! What forks and questions share: facts, never conclusions.

mod board;
mod file;
mod likeness;
mod once;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use self::once::Once;
pub use self::{board::Board, file::BoardError};
use crate::{
    reasoner::{Finding, Research, Tokens},
    record::{Document, MemoryUsage, Probe},
};

/// All that a research call sees: its question, its probes and what its dependencies found.
pub(crate) type ResearchKey = (String, Vec<Probe>, Vec<String>);

/// One cycle's view: identical probes and research calls run once, and earlier findings are reused by topic.
pub(crate) struct Blackboard {
    pub(crate) probes: Once<Probe, Arc<Vec<Document>>>,
    pub(crate) research: Once<ResearchKey, (Finding, Tokens)>,
    remembered: Board,
    recalled: AtomicU64,
}

impl Blackboard {
    pub(crate) fn new(remembered: Board) -> Self {
        Self { probes: Once::default(), research: Once::default(), remembered, recalled: AtomicU64::new(0) }
    }

    pub(crate) fn recall(&self, reasoner: &str, request: &Research) -> Option<Finding> {
        self.remembered.recall(reasoner, request).inspect(|_| _ = self.recalled.fetch_add(1, Relaxed))
    }

    pub(crate) fn calls_saved(&self) -> u64 {
        self.research.hits() + self.recalled.load(Relaxed)
    }

    /// Counts requests for research, which is what costs.
    pub(crate) fn usage(&self) -> MemoryUsage {
        let (hits, misses) = (self.calls_saved(), self.research.misses());
        let hit_rate = (hits as f64 / (hits + misses).max(1) as f64 * 1000.0).round() / 1000.0;
        MemoryUsage { entries: self.research.entries(), hits, misses, hit_rate, conflicts: 0 }
    }
}
