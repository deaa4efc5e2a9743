//! Reads logs from OpenSearch or Elasticsearch.

mod counts;
mod dsl;
mod search;

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::Mutex;

use self::search::IndexSearch;
use super::{
    Source, SourceError,
    endpoint::{ApiError, Endpoint},
    log_server::{Filter, NewestLine, Reading, Search, Window},
    parse::clock::Clock,
};
use crate::{
    config::{Config, OpenSearchConfig},
    record::{Query, Telemetry},
    text::counted,
};

const REQUESTS_AT_ONCE: usize = 4;
/// The server's times are in milliseconds.
const NANOS_A_UNIT: i128 = 1_000_000;
const USUAL_MESSAGES: &str = "`message`, `body.text`, `body`, `msg` or `log`";

pub(crate) struct OpenSearchSource {
    config: OpenSearchConfig,
    endpoint: Endpoint,
    at: Option<Timestamp>,
    reading: Mutex<Reading>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn skip_missing_indices() -> (&'static str, String) {
    ("ignore_unavailable", "true".into())
}

/// A body as the parameters of an address.
fn in_address(body: &Value) -> [(&'static str, String); 3] {
    [("source", body.to_string()), ("source_content_type", "application/json".into()), skip_missing_indices()]
}

impl OpenSearchSource {
    pub(crate) fn new(config: OpenSearchConfig, at: Option<Timestamp>) -> Result<Self, SourceError> {
        config.check().map_err(|advice| SourceError::BadInput(format!("OpenSearch {advice}")))?;
        Ok(Self { endpoint: Endpoint::new(config.access(), REQUESTS_AT_ONCE)?, config, at, reading: Mutex::default() })
    }

    fn route(&self) -> String {
        format!("{}/_search", self.config.index)
    }

    /// A short body goes in the address, since many proxies let only a GET through to a reader, and drop its body.
    async fn search(&self, body: &Value) -> Result<Value, ApiError> {
        let reply: Value = if self.endpoint.fits_an_address(&self.route(), &in_address(body)) {
            self.endpoint.get(&self.route(), &in_address(body)).await?
        } else {
            // Such a proxy refuses this one search, and not the credentials.
            let posted = self.endpoint.post_json(&self.route(), &[skip_missing_indices()], body).await;
            posted.map_err(|error| ApiError::Query(error.to_string()))?
        };
        if !reply["hits"]["hits"].is_array() {
            let reason = "its reply has no `hits`. Check the URL, which is not that of the dashboards";
            return Err(ApiError::Query(reason.into()));
        }
        Ok(reply)
    }

    /// How each field is mapped.
    async fn fields(&self) -> Result<Value, ApiError> {
        let route = format!("{}/_field_caps", self.config.index);
        self.endpoint.get(&route, &[("fields", "*".into()), skip_missing_indices()]).await
    }

    /// The query found no line. The newest line of the index, whatever it says, tells quiet from blind.
    async fn without_matches(&self, window: Window, search: IndexSearch<'_>) -> Result<Telemetry, SourceError> {
        let OpenSearchConfig { index, time_field, query, .. } = &self.config;
        let name = self.endpoint.name();
        let page = IndexSearch { query: "*", ..search }.page(&Filter::default(), 0..=window.end, 1).await;
        let Some(found) = page.map_err(|error| self.endpoint.blind(error))?.lines.pop() else {
            return Err(SourceError::Blind(format!(
                "{name} has no document with `{time_field}` in {index}. Check `index` and `time_field`"
            )));
        };
        let (component, _) = found.line.ok_or_else(|| self.has_no_messages())?;
        let newest = NewestLine { component, time: found.time };
        Ok(window.without_matches(query, newest, |last| format!("{index} of {name} has been quiet since {last:.0}.")))
    }

    fn has_no_messages(&self) -> SourceError {
        let (name, index) = (self.endpoint.name(), &self.config.index);
        SourceError::Blind(format!(
            "{name} has documents in {index}, but no message in a field such as {USUAL_MESSAGES}"
        ))
    }

    fn origin(&self, window: Window) -> Query {
        const SHOWN: usize = 100;
        let query = dsl::query(&self.config, &self.config.query, &Filter::default(), &(window.start..=window.end));
        let mut link = self.endpoint.link(&self.route());
        link.query_pairs_mut().extend_pairs(in_address(&dsl::newest(&self.config, query, SHOWN)));
        window.origin(self.config.query.clone(), link.into())
    }
}

#[async_trait]
impl Source for OpenSearchSource {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        Some(Box::new(Self::new(self.config.clone(), Some(moment)).ok()?))
    }

    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let mut reading = self.reading.lock().await;
        let window = Window::new(&self.config.window, self.at, NANOS_A_UNIT);
        let clock = Clock::new(config).map_err(|error| self.endpoint.blind(ApiError::Query(error.to_string())))?;
        let search = IndexSearch { source: self, query: &self.config.query, clock: &clock, config };
        reading.advance(&search, window).await.map_err(|error| self.endpoint.blind(error))?;
        let name = self.endpoint.name();
        let mut telemetry = reading.telemetry(window, &name, "query");
        let without_message = reading.without_message();
        if telemetry.logs.is_empty() {
            return match telemetry.blind_spots.pop() {
                Some(reason) => Err(SourceError::Blind(reason)),
                None if without_message > 0 => Err(self.has_no_messages()),
                None => self.without_matches(window, search).await,
            };
        }
        if without_message > 0 {
            let documents = counted(without_message, "document");
            telemetry.notes.push(format!("{name} gave {documents} with no message, level or status."));
        }
        telemetry.set_log_query(self.origin(window));
        Ok(telemetry)
    }
}
