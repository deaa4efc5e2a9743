//! What forks and questions share: facts, never conclusions.
//!
//! It lives in memory, for one cycle or question.

mod once;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use self::once::Once;
use crate::{
    board::Board,
    detect::Analysis,
    reasoner::{Notes, Research, Tokens},
    record::{Document, Looks, MemoryUsage, Probe},
};

/// All that a research call sees: its question, its probes with their answers, and what its dependencies found.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ResearchKey {
    pub(crate) question: String,
    pub(crate) probes: Vec<Probe>,
    pub(crate) sources: Vec<String>,
    pub(crate) context: Vec<String>,
}

/// One cycle's view: identical probes and research calls run once, and earlier findings are reused by topic.
pub(crate) struct Blackboard {
    /// By the probe, and the looks that its answer takes in.
    pub(crate) probes: Once<(Probe, Looks), Arc<Vec<Document>>>,
    pub(crate) analyses: Once<Looks, Arc<Analysis>>,
    pub(crate) research: Once<ResearchKey, (Notes, Tokens)>,
    remembered: Board,
    recalled: AtomicU64,
}

impl Blackboard {
    pub(crate) fn new(remembered: Board) -> Self {
        Self {
            probes: Once::default(),
            analyses: Once::default(),
            research: Once::default(),
            remembered,
            recalled: AtomicU64::new(0),
        }
    }

    pub(crate) fn recall(&self, reasoner: &str, request: &Research) -> Option<Notes> {
        let finding = self.remembered.recall(reasoner, request)?;
        self.recalled.fetch_add(1, Relaxed);
        Some(finding)
    }

    pub(crate) fn calls_saved(&self) -> u64 {
        self.research.hits() + self.recalled.load(Relaxed)
    }

    /// Only requests for research are counted, since probes cost no tokens.
    pub(crate) fn usage(&self) -> MemoryUsage {
        let hits = self.calls_saved();
        let misses = self.research.misses();
        let hit_rate = (hits as f64 / (hits + misses).max(1) as f64 * 1000.0).round() / 1000.0;
        MemoryUsage { entries: self.research.entries(), hits, misses, hit_rate, conflicts: 0 }
    }
}
