//! What stays the same from one cycle to the next.

use std::sync::Arc;

use jiff::Timestamp;

use crate::{
    blackboard::Board,
    config::{Config, ConfigError},
    executor::Executor,
    reasoner::{OfflineReasoner, Reasoner},
    source::Corpus,
};

/// A checked config, a reasoner and a corpus. It is cheap to clone, and runs any number of cycles at once.
#[derive(Clone)]
pub struct Engine {
    pub(crate) config: Arc<Config>,
    pub(crate) reasoner: Arc<dyn Reasoner>,
    pub(crate) corpus: Arc<Corpus>,
}

impl Engine {
    /// An engine with the offline reasoner and the built-in documents, or the setting that cannot work.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        config.check().map_err(|invalid| ConfigError::new("config", invalid))?;
        Ok(Self { config: Arc::new(config), reasoner: Arc::new(OfflineReasoner::new()), corpus: Arc::default() })
    }

    /// Replaces the corpus.
    pub fn with_corpus(self, corpus: Corpus) -> Self {
        Self { corpus: Arc::new(corpus), ..self }
    }

    pub(crate) fn executor(&self, remembered: Board, read_at: Timestamp) -> Executor {
        Executor::new(self.config.clone(), self.reasoner.clone(), self.corpus.clone(), remembered, read_at)
    }

    /// Replaces the reasoner.
    pub fn with_reasoner(self, reasoner: Arc<dyn Reasoner>) -> Self {
        Self { reasoner, ..self }
    }
}
