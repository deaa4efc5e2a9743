//! What the forks of a cycle share: facts, never conclusions.

mod once;

use std::sync::Arc;

use self::once::Once;
use crate::{
    reasoner::Finding,
    record::{Document, MemoryUsage, Probe},
};

/// All that a research call sees: its question, its probes and what its dependencies found.
pub(crate) type ResearchKey = (String, Vec<Probe>, Vec<String>);

/// Runs identical probes and research calls once a cycle.
#[derive(Default)]
pub(crate) struct Blackboard {
    pub(crate) probes: Once<Probe, Arc<Vec<Document>>>,
    pub(crate) research: Once<ResearchKey, Arc<Finding>>,
}

impl Blackboard {
    pub(crate) fn usage(&self) -> MemoryUsage {
        let (hits, misses) = (self.probes.hits() + self.research.hits(), self.probes.misses() + self.research.misses());
        let hit_rate = (hits as f64 / (hits + misses).max(1) as f64 * 1000.0).round() / 1000.0;
        MemoryUsage { entries: self.probes.entries() + self.research.entries(), hits, misses, hit_rate, conflicts: 0 }
    }
}
