//! Gets vectors from an OpenAI-compatible `/embeddings` route.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::{Client, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    config::{EmbeddingsConfig, MASK},
    http,
    http::{Failure, Retries},
    text::clip,
};

const MAX_REPLY_BYTES: usize = 64 << 20;

pub(super) struct Endpoint {
    client: Client,
    url: Url,
    name: String,
    key: Option<String>,
    /// It shrinks for good when the server refuses a request.
    batch_size: AtomicUsize,
    retries: Retries,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Endpoint {
    pub(super) fn new(config: &EmbeddingsConfig, name: &str) -> Result<Self> {
        let mut url = Url::parse(&config.base_url)?;
        url.set_path(&format!("{}/embeddings", url.path().trim_end_matches('/')));
        let client = Client::builder().timeout(Duration::from_secs_f64(config.timeout)).build()?;
        Ok(Self {
            client,
            url,
            name: name.to_owned(),
            key: config.key(),
            batch_size: config.batch_size.into(),
            retries: Retries::default(),
        })
    }

    pub(super) async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        self.in_batches(texts).await.with_context(|| format!("{} gave no embeddings", http::shown(self.url.as_str())))
    }

    async fn in_batches(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        while vectors.len() < texts.len() {
            let rest = &texts[vectors.len()..];
            let batch = &rest[..rest.len().min(self.batch_size.load(Relaxed))];
            match self.ask(batch).await {
                Ok(body) => vectors.extend(vectors_in(&body, batch.len())?),
                // Servers have no common status or words for too many texts.
                Err(Failure::Refused { status, .. })
                    if batch.len() > 1 && [400, 413, 422].contains(&status.as_u16()) =>
                {
                    self.batch_size.store(batch.len() / 2, Relaxed);
                }
                Err(failure) => return Err(self.explained(failure)),
            }
        }
        Ok(vectors)
    }

    async fn ask(&self, texts: &[String]) -> Result<Vec<u8>, Failure> {
        let mut request = self.client.post(self.url.clone()).json(&json!({ "model": self.name, "input": texts }));
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        self.retries.send(&self.client, &request.build().map_err(Failure::Unanswered)?, MAX_REPLY_BYTES).await
    }

    fn explained(&self, failure: Failure) -> anyhow::Error {
        match failure {
            // A server may echo part of the key that it refuses, which no pattern would catch.
            Failure::Refused { status, .. } if [401, 403].contains(&status.as_u16()) => {
                anyhow!("it refused the key ({status})")
            }
            Failure::Refused { status, body, .. } => {
                let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
                let places = [&reply["error"]["message"], &reply["error"], &reply["message"], &reply["detail"]];
                let Some(said) = places.into_iter().find_map(Value::as_str) else {
                    return anyhow!("it answered {status}");
                };
                let said = self.key.as_ref().map_or(said.to_owned(), |key| said.replace(key, MASK));
                anyhow!("it answered {status}: {}", clip(&said, 300))
            }
            Failure::Unanswered(error) => http::failure(error),
            Failure::Unread(error) => error,
        }
    }
}

fn vectors_in(body: &[u8], texts: usize) -> Result<Vec<Vec<f32>>> {
    let Reply { mut data } = serde_json::from_slice(body).ok().context("its reply has no list of them")?;
    ensure!(data.len() == texts, "it gave {} for {texts} texts", data.len());
    ensure!(data.iter().all(|one| !one.embedding.is_empty()), "one of them is empty");
    data.sort_by_key(|one| one.index);
    Ok(data.into_iter().map(|one| one.embedding).collect())
}
