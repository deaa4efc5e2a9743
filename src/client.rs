//! A client of a running service's API.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Method, Url};
use serde_json::Value;

use crate::{
    config::{Config, TOKEN_VARIABLE, secret},
    http,
};

pub(crate) struct Client {
    base: Url,
    client: reqwest::Client,
}

impl Client {
    /// For `server` or, without one, for the service that `config` describes.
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
    pub(crate) async fn bytes(&self, method: Method, path: &[&str], mut parameters: Value) -> Result<Vec<u8>> {
        let mut url = self.base.clone();
        url.path_segments_mut()
            .ok()
            .context("--server needs an http(s) URL")?
            .pop_if_empty()
            .extend(["api", "v1"])
            .extend(path);
        let mut given = parameters.as_object_mut().map(std::mem::take).unwrap_or_default();
        given.retain(|_, value| !value.is_null());
        let request = self.client.request(method.clone(), url);
        let request = if method == Method::GET { request.query(&given) } else { request.json(&given) };
        let request = secret(TOKEN_VARIABLE).into_iter().fold(request, reqwest::RequestBuilder::bearer_auth);
        let unreachable = || {
            format!(
                "cannot reach the service at {}. Start `forkdx serve`, or pass --server",
                http::shown(self.base.as_str())
            )
        };
        let response = request.send().await.map_err(http::failure).with_context(unreachable)?;
        let (status, body) = (response.status(), http::body(response, 256 << 20).await?);
        if !status.is_success() {
            bail!(
                "{}",
                serde_json::from_slice::<Value>(&body).unwrap_or_default()["error"].as_str().unwrap_or(status.as_str())
            );
        }
        Ok(body)
    }

    pub(crate) async fn json(&self, method: Method, path: &[&str], parameters: Value) -> Result<Value> {
        serde_json::from_slice(&self.bytes(method, path, parameters).await?).context("that server is not forkdx")
    }

    pub(crate) async fn get(&self, path: &[&str], parameters: Value) -> Result<Value> {
        self.json(Method::GET, path, parameters).await
    }
}
