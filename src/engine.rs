//! What stays the same from one cycle to the next.
//!
//! It has no input or output of its own.

use std::sync::Arc;

use jiff::Timestamp;

use crate::{
    board::Board,
    cause,
    config::{Budget, Config, ConfigError, HypothesisMode},
    corpus::Corpus,
    executor::Executor,
    reasoner::{ModelReasoner, OfflineReasoner, Reasoner, Transport},
    record::{Imprint, Kept, SimilarIncident},
};

type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// A record of incidents whose causes were confirmed.
#[async_trait::async_trait]
pub(crate) trait Recall: Send + Sync {
    /// Those that are like `today`, the most similar first, and a note on each that could not be read.
    async fn similar(&self, today: &Imprint) -> (Vec<SimilarIncident>, Vec<String>);
}

/// A downloaded incident's past is what the service cited.
#[async_trait::async_trait]
impl Recall for Kept {
    async fn similar(&self, _: &Imprint) -> (Vec<SimilarIncident>, Vec<String>) {
        (self.similar.clone(), Vec::new())
    }
}

/// A checked config, a reasoner and a corpus. It is cheap to clone, and runs any number of cycles at once.
#[derive(Clone)]
pub struct Engine {
    pub(crate) config: Arc<Config>,
    pub(crate) reasoner: Arc<dyn Reasoner>,
    pub(crate) corpus: Arc<Corpus>,
    /// Where past incidents are looked up.
    pub(crate) past: Option<Arc<dyn Recall>>,
    /// Told how many forks have ended, and how many there are.
    pub(crate) progress: Progress,
    /// Told how many documents have got their vectors, and how many need them.
    pub(crate) vector_progress: Progress,
}

impl Engine {
    /// An engine with the built-in documents, and with the config's model or else the offline reasoner.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        Self::with_transport(config, Transport::Live)
    }

    pub(crate) fn with_transport(config: Config, transport: Transport) -> Result<Self, ConfigError> {
        config.check().map_err(|invalid| ConfigError::new("config", invalid))?;
        cause::Scale::check(config.weights()).map_err(|invalid| ConfigError::new("weights", invalid))?;
        let reasoner: Arc<dyn Reasoner> = match &config.model {
            Some(model) => Arc::new(ModelReasoner::new(model, &config, transport)),
            None => Arc::new(OfflineReasoner::new()),
        };
        Ok(Self {
            config: Arc::new(config),
            reasoner,
            corpus: Arc::default(),
            past: None,
            progress: Arc::new(|_, _| {}),
            vector_progress: Arc::new(|_, _| {}),
        })
    }

    /// The engine that answers when the model cannot, unless that is turned off. It costs nothing, so it has no budget.
    pub(crate) fn offline(&self) -> Option<Self> {
        self.config.model.as_ref().filter(|model| model.fallback).map(|_| self.without_model())
    }

    /// The engine whose verdict a page goes out with.
    pub(crate) fn without_model(&self) -> Self {
        if self.config.model.is_none() {
            return self.clone();
        }
        let mode = self.config.agent_hypothesis_mode;
        let agent_hypothesis_mode = if mode == HypothesisMode::Llm { HypothesisMode::Map } else { mode };
        let config = Config { model: None, budget: Budget::default(), agent_hypothesis_mode, ..(*self.config).clone() };
        Self { config: Arc::new(config), reasoner: Arc::new(OfflineReasoner::new()), ..self.clone() }
    }

    /// The same reasoner and corpus, under other settings.
    pub(crate) fn adjusted(&self, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = (*self.config).clone();
        adjust(&mut config);
        Self { config: Arc::new(config), ..self.clone() }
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
