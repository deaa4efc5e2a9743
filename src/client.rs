//! A client of a running service's API.
//!
//! It touches the network.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Method, RequestBuilder, Url};
use serde_json::Value;

use crate::{
    config::{Config, TOKEN_VARIABLE, secret},
    http,
};

const MAX_REPLY_BYTES: usize = 256 << 20;

pub(crate) struct Client {
    base: Url,
    client: reqwest::Client,
}

impl Client {
    /// A client for `server` or, without one, for the service that `config` describes.
    pub(crate) fn new(server: Option<String>, config: &Config) -> Result<Self> {
        let host = if config.listen.ip().is_unspecified() {
            format!("127.0.0.1:{}", config.listen.port())
        } else {
            config.listen.to_string()
        };
        let base = server.unwrap_or(format!("http://{host}")).parse().context("--server needs an http(s) URL")?;
        Ok(Self { base, client: reqwest::Client::builder().timeout(Duration::from_secs(60)).build()? })
    }

    /// `parameters` go into the query of a GET, and into the body of anything else. Nulls are left out.
    pub(crate) async fn bytes(&self, method: Method, path: &[&str], parameters: Value) -> Result<Vec<u8>> {
        let sent = self.request(method, path, parameters)?.send().await;
        let response = sent.map_err(http::failure).with_context(|| {
            let server = http::shown(self.base.as_str());
            format!("cannot reach the service at {server}. Start `forkdx serve`, or pass --server")
        })?;
        let status = response.status();
        let body = http::body(response, MAX_REPLY_BYTES).await?;
        if !status.is_success() {
            let refusal: Value = serde_json::from_slice(&body).unwrap_or_default();
            bail!("{}", refusal["error"].as_str().unwrap_or(status.as_str()));
        }
        Ok(body)
    }

    fn request(&self, method: Method, path: &[&str], mut parameters: Value) -> Result<RequestBuilder> {
        let mut given = parameters.as_object_mut().map(std::mem::take).unwrap_or_default();
        given.retain(|_, value| !value.is_null());
        let mut request = self.client.request(method.clone(), self.url(path)?);
        request = if method == Method::GET { request.query(&given) } else { request.json(&given) };
        if let Some(token) = secret(TOKEN_VARIABLE) {
            request = request.bearer_auth(token);
        }
        Ok(request)
    }

    fn url(&self, path: &[&str]) -> Result<Url> {
        let mut url = self.base.clone();
        let Ok(mut segments) = url.path_segments_mut() else { bail!("--server needs an http(s) URL") };
        segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        drop(segments);
        Ok(url)
    }

    pub(crate) async fn json(&self, method: Method, path: &[&str], parameters: Value) -> Result<Value> {
        serde_json::from_slice(&self.bytes(method, path, parameters).await?).context("that server is not forkdx")
    }

    pub(crate) async fn get(&self, path: &[&str], parameters: Value) -> Result<Value> {
        self.json(Method::GET, path, parameters).await
    }
}
