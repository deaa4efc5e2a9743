//! A server that answers in JSON: how it is asked, the limits on its replies, and what its errors mean.

mod aws_keys;
mod client;
mod credentials;
mod sigv4;

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::Semaphore;

use self::{
    aws_keys::AwsKeys,
    client::{certificate_files, client},
    credentials::{SignedIn, sign_in},
};
use super::SourceError;
use crate::{
    config::{Access, MASK},
    http,
    http::{Failure, Retries},
    pool,
    text::clip,
};

const MAX_REPLY_BYTES: usize = 64 << 20;
/// Proxies commonly refuse an address of 8 KB.
const LONGEST_ADDRESS: usize = 2048;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ApiError {
    /// The server as a whole is out of reach, so no other query would fare better.
    #[error("{0}")]
    Server(String),
    /// This one query failed.
    #[error("{0}")]
    Query(String),
}

pub(crate) struct Endpoint {
    access: Access,
    /// With the files of its client certificate, as they were when it was built.
    client: Mutex<(Client, Vec<Vec<u8>>)>,
    aws_keys: AwsKeys,
    retries: Retries,
    slots: Semaphore,
}

impl Endpoint {
    pub(super) fn new(access: Access, at_once: usize) -> Result<Self, SourceError> {
        let bad = |problem: String| SourceError::BadInput(format!("{} {problem}", access.kind));
        access.check().map_err(|advice| bad(advice.into()))?;
        let files = certificate_files(&access);
        let client = client(&access).map_err(|error| bad(format!("cannot be asked: {error:#}")))?;
        Ok(Self {
            access,
            client: Mutex::new((client, files)),
            aws_keys: AwsKeys::default(),
            retries: Retries::default(),
            slots: Semaphore::new(at_once),
        })
    }

    /// "Loki at …", for a message.
    pub(super) fn name(&self) -> String {
        format!("{} at {}", self.access.kind, http::shown(&self.access.url))
    }

    pub(super) fn blind(&self, error: ApiError) -> SourceError {
        SourceError::Blind(match error {
            ApiError::Server(reason) => reason,
            ApiError::Query(reason) => format!("{} cannot answer: {reason}", self.name()),
        })
    }

    /// A route's address without credentials, for a person to open.
    pub(super) fn link(&self, route: &str) -> Url {
        link(&self.access.url, route)
    }

    fn link_with(&self, route: &str, parameters: &[(&str, String)]) -> Url {
        let mut link = self.link(route);
        link.query_pairs_mut().extend_pairs(parameters);
        link
    }

    pub(super) async fn get<T: DeserializeOwned + Send + 'static>(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<T, ApiError> {
        self.get_if_there(route, parameters).await?.ok_or_else(|| self.not_found())
    }

    /// For a route that takes its parameters as a form too. A short question is still a GET, which more proxies allow.
    pub(super) async fn get_or_post<T: DeserializeOwned + Send + 'static>(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<T, ApiError> {
        if self.fits_an_address(route, parameters) {
            return self.get(route, parameters).await;
        }
        tracing::debug!(url = %self.link_with(route, parameters), "querying {}", self.access.kind);
        self.answer(self.client().post(joined(&self.access.url, route)).form(parameters)).await
    }

    pub(super) fn fits_an_address(&self, route: &str, parameters: &[(&str, String)]) -> bool {
        self.link_with(route, parameters).as_str().len() <= LONGEST_ADDRESS
    }

    /// For a question that is too long for an address.
    pub(super) async fn post_json(
        &self,
        route: &str,
        parameters: &[(&str, String)],
        body: &Value,
    ) -> Result<Value, ApiError> {
        tracing::debug!(url = %self.link_with(route, parameters), %body, "querying {}", self.access.kind);
        self.answer(self.client().post(joined(&self.access.url, route)).query(parameters).json(body)).await
    }

    /// `None` if the server has no such route. Any other refusal is an error.
    pub(super) async fn get_if_there<T: DeserializeOwned + Send + 'static>(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<Option<T>, ApiError> {
        match self.get_body(route, parameters).await? {
            Some(body) => self.parsed(body).await.map(Some),
            None => Ok(None),
        }
    }

    /// The same, for a reply that may be something other than one JSON document.
    pub(super) async fn get_body(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<Option<Vec<u8>>, ApiError> {
        tracing::debug!(url = %self.link_with(route, parameters), "querying {}", self.access.kind);
        self.send(self.client().get(joined(&self.access.url, route)).query(parameters)).await
    }

    async fn answer<T: DeserializeOwned + Send + 'static>(&self, request: RequestBuilder) -> Result<T, ApiError> {
        self.parsed(self.send(request).await?.ok_or_else(|| self.not_found())?).await
    }

    async fn parsed<T: DeserializeOwned + Send + 'static>(&self, body: Vec<u8>) -> Result<T, ApiError> {
        pool::compute(move || serde_json::from_slice(&body)).await.map_err(|_| self.is_another_server())
    }

    /// It keeps its slot while it waits to retry, so that a busy server gets fewer requests.
    async fn send(&self, request: RequestBuilder) -> Result<Option<Vec<u8>>, ApiError> {
        let _slot = self.slots.acquire().await;
        let signed_in = sign_in(request, &self.access, &self.aws_keys).await;
        let SignedIn { request, secrets } =
            signed_in.map_err(|error| ApiError::Server(format!("{} cannot be asked: {error:#}", self.name())))?;
        let timeout = Duration::from_secs_f64(self.access.timeout);
        let reply = match &self.access.sign_in.tunnel {
            Some(tunnel) => self.retries.attempt(|| tunnel.send(&request, timeout, MAX_REPLY_BYTES)).await,
            None => self.retries.send(&self.client(), &request, MAX_REPLY_BYTES).await,
        };
        match reply {
            Ok(body) => Ok(Some(body)),
            Err(Failure::Refused { status: StatusCode::NOT_FOUND, .. }) => Ok(None),
            Err(Failure::Refused { status, body, .. }) => {
                Err(self.refusal(status, &masked(reason_in(&body), &secrets)))
            }
            Err(Failure::Unanswered(error)) => Err(self.unanswered(error)),
            Err(Failure::Unread(error)) => Err(ApiError::Query(error.to_string())),
        }
    }

    /// It is built anew once its certificate has been renewed. While that is half written, the old one serves.
    fn client(&self) -> Client {
        let files = certificate_files(&self.access);
        let mut known = self.client.lock().unwrap_or_else(PoisonError::into_inner);
        if known.1 != files
            && let Ok(renewed) = client(&self.access)
        {
            *known = (renewed, files);
        }
        known.0.clone()
    }

    pub(super) fn is_another_server(&self) -> ApiError {
        let kind = self.access.kind;
        ApiError::Server(format!("{} does not answer as {kind} does. Check the URL and its path prefix", self.name()))
    }

    fn not_found(&self) -> ApiError {
        self.refusal(StatusCode::NOT_FOUND, "")
    }

    fn unanswered(&self, error: reqwest::Error) -> ApiError {
        if error.is_timeout() && !error.is_connect() {
            ApiError::Query(format!("no reply within {} s", self.access.timeout))
        } else {
            ApiError::Server(format!("{} is unreachable: {}", self.name(), http::failure(error)))
        }
    }

    fn refusal(&self, status: StatusCode, said: &str) -> ApiError {
        let name = self.name();
        match status.as_u16() {
            401 | 403 => ApiError::Server(format!(
                "{name} refused the credentials ({status}). {}",
                credentials::advice(&self.access)
            )),
            300..=399 | 404 | 405 => {
                ApiError::Server(format!("{name} answered {status}. Check the URL and its path prefix"))
            }
            _ if said.trim().is_empty() => ApiError::Query(status.to_string()),
            _ => ApiError::Query(format!("{status}: {}", clip(said.trim(), 300))),
        }
    }
}

/// What a server says of its refusal. A proxy's HTML page says nothing of use.
fn reason_in(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let reply: Value = text.parse().unwrap_or_default();
    let error = &reply["error"];
    let places = [error, &reply["errors"][0], &error["root_cause"][0]["reason"], &error["message"]];
    match places.into_iter().find_map(Value::as_str) {
        Some(reason) => reason.to_owned(),
        None if text.contains('<') => String::new(),
        None => text.into_owned(),
    }
}

/// A server may quote the request that it refuses. This comes before the quote is cut, which would leave half a secret.
fn masked(said: String, secrets: &[String]) -> String {
    secrets.iter().fold(said, |said, secret| said.replace(secret, MASK))
}

/// Keeps the path prefix, with or without its final slash.
fn joined(base: &str, route: &str) -> Url {
    let mut url = Url::parse(base).expect("the config was checked");
    let prefix = url
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/loki/api/v1")
        .trim_end_matches("/api/v1")
        .trim_end_matches("/graph")
        .to_owned();
    url.set_path(&format!("{prefix}/{route}"));
    url
}

pub(super) fn link(base: &str, route: &str) -> Url {
    let mut link = joined(base, route);
    _ = link.set_username("");
    _ = link.set_password(None);
    link.set_query(None);
    link
}
