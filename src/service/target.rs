//! One watched system, and what this replica remembers of it between cycles.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicI64, Ordering::SeqCst},
};

use async_trait::async_trait;
use tokio::sync::Mutex;

use super::jobs::follow_up_plan::FollowUpLocks;
use crate::{
    cause::most_similar,
    config::Target,
    detect::History,
    engine::{Engine, Recall},
    record::{Imprint, SimilarIncident},
    source::Source,
    store::Store,
};

pub(super) struct Watched {
    pub(super) config: Target,
    pub(super) source: Box<dyn Source>,
    pub(super) engine: Engine,
    /// Cycles run on this engine, which has no model, so that a page never waits for one.
    pub(super) offline: Engine,
    /// What the last cycle on this replica knew of the series' past.
    pub(super) history: Mutex<History>,
    /// Whether that cycle could read all the target's sources.
    pub(super) saw_all: AtomicBool,
    pub(super) follow_up: FollowUpLocks,
    /// The moment of this replica's last request.
    requested: AtomicI64,
    /// While a cycle runs here, the latest request that has come to this replica. Otherwise 0.
    wanted: AtomicI64,
}

/// A target's own confirmed incidents.
struct StoredPast {
    store: Arc<Store>,
    target: String,
}

#[async_trait]
impl Recall for StoredPast {
    async fn similar(&self, today: &Imprint) -> (Vec<SimilarIncident>, Vec<String>) {
        match self.store.confirmed_like(&self.target, today).await {
            Ok(found) => (most_similar(today, found), Vec::new()),
            Err(error) => {
                tracing::error!(error = %format!("{error:#}"), "cannot read past incidents");
                (Vec::new(), vec!["Past incidents could not be read.".into()])
            }
        }
    }
}

impl Watched {
    pub(super) fn new(target: &Target, source: Box<dyn Source>, engine: &Engine, store: &Arc<Store>) -> Self {
        let mut engine = engine.adjusted(|config| target.adjust(config));
        engine.past = Some(Arc::new(StoredPast { store: store.clone(), target: target.name.clone() }));
        Self {
            config: target.clone(),
            source,
            offline: engine.without_model(),
            engine,
            history: Mutex::default(),
            saw_all: false.into(),
            follow_up: FollowUpLocks::default(),
            requested: 0.into(),
            wanted: 0.into(),
        }
    }

    pub(super) fn is_new_request(&self, due: i64) -> bool {
        self.requested.swap(due, SeqCst) != due
    }

    /// The right to run this target's cycles. Gives `None` if another job has it, and leaves the request to that job.
    pub(super) fn take_turn(&self, due: i64) -> Option<Turn<'_>> {
        let was_idle = self.wanted.fetch_max(due, SeqCst) == 0;
        was_idle.then(|| Turn { wanted: &self.wanted, is_over: false })
    }
}

/// Frees the target for the next job, even if the cycle panics or is cancelled.
pub(super) struct Turn<'a> {
    wanted: &'a AtomicI64,
    is_over: bool,
}

impl Turn<'_> {
    /// Ends the turn, unless a later request than `served` has come meanwhile. Then it gives that request.
    pub(super) fn end_or_next(&mut self, served: i64) -> Option<i64> {
        let later = self.wanted.compare_exchange(served, 0, SeqCst, SeqCst).err();
        self.is_over = later.is_none();
        later
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        // Once the turn is over, another job may have begun its own.
        if !self.is_over {
            self.wanted.store(0, SeqCst);
        }
    }
}
