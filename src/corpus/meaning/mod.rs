//! Gives texts vectors whose nearness stands for likeness of meaning, by a local model or by a server.

mod endpoint;
#[cfg_attr(not(feature = "models"), path = "no_local.rs")]
mod local;
mod vectors;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use tokio::sync::{Mutex, OnceCell};

pub(super) use self::vectors::{Neighbour, Vectors, floats_of};
use self::{endpoint::Endpoint, local::Local, vectors::normalize};
pub(crate) use self::{local::download, vectors::similarity};
use crate::{
    config::{Config, EmbeddingsConfig},
    pool,
    record::digest,
};

/// The config's embeddings. Nothing is loaded until a question needs it.
pub(super) struct Meaning {
    config: EmbeddingsConfig,
    cache: Option<PathBuf>,
    embedder: OnceCell<Embedder>,
    pub(super) vectors: OnceCell<Vectors>,
    /// Held while the vectors are made, so that another question need not wait for that.
    pub(super) preparing: Mutex<()>,
}

enum Embedder {
    Local(Arc<Local>),
    Endpoint(Endpoint),
}

impl Meaning {
    pub(super) fn new(config: &Config) -> Option<Self> {
        let own = config.embeddings.clone().filter(|embeddings| embeddings.enabled)?;
        Some(Self {
            config: own,
            cache: config.cache_folder(),
            embedder: OnceCell::new(),
            vectors: OnceCell::new(),
            preparing: Mutex::new(()),
        })
    }

    async fn embedder(&self) -> Result<&Embedder> {
        let load = || async {
            if let Some(name) = &self.config.name {
                return Endpoint::new(&self.config, name).map(Embedder::Endpoint);
            }
            let cache = self.cache.clone().context("there is no folder for the models. Set `cache` in the config")?;
            Ok(Embedder::Local(Arc::new(pool::compute(move || Local::load(&cache)).await?)))
        };
        self.embedder.get_or_try_init(load).await
    }

    /// The vectors of one model mean nothing to another, so each has its own folder.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let model = self.config.name.as_ref().map_or("local".into(), |name| digest([&self.config.base_url, name]));
        Some(self.cache.as_ref()?.join("vectors").join(model))
    }

    /// A vector for each text, scaled to a length of 1.
    pub(super) async fn embed(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        let mut vectors = match self.embedder().await? {
            Embedder::Endpoint(endpoint) => endpoint.embed(&texts).await?,
            Embedder::Local(local) => {
                let local = local.clone();
                pool::compute(move || texts.par_iter().map(|text| local.embed(text)).collect::<Result<_>>()).await?
            }
        };
        for vector in &mut vectors {
            normalize(vector);
        }
        Ok(vectors)
    }

    /// The length of the model's vectors.
    pub(super) async fn width(&self) -> Result<usize> {
        Ok(self.embed(vec!["width".into()]).await?[0].len())
    }

    /// How well each excerpt fits the question. `None` without the local models.
    pub(super) fn judge(&self, question: &str, excerpts: &[String]) -> Option<Vec<f32>> {
        self.score_each(excerpts, |local, excerpt| local.judge(question, excerpt))
    }

    /// How sure the reader is that each excerpt holds the answer. `None` without the local models.
    pub(super) fn read(&self, question: &str, excerpts: &[String]) -> Option<Vec<f32>> {
        self.score_each(excerpts, |local, excerpt| local.read(question, excerpt))
    }

    fn score_each(&self, excerpts: &[String], score: impl Fn(&Local, &str) -> Result<f32> + Sync) -> Option<Vec<f32>> {
        let Embedder::Local(local) = self.embedder.get()? else { return None };
        let scores: Result<_> = excerpts.par_iter().map(|excerpt| score(local, excerpt)).collect();
        scores.inspect_err(|error| tracing::warn!(%error, "a local model failed")).ok()
    }
}

/// Whether someone has asked for the models, whatever has become of them since.
pub(crate) fn is_downloaded(cache: &Path) -> bool {
    cache.join("models").is_dir()
}

/// The length of the config's vectors, or why there are none. `None` if it has no embeddings.
pub(crate) async fn try_embeddings(config: &Config) -> Option<Result<usize>> {
    Some(Meaning::new(config)?.width().await)
}
