//! Prometheus' HTTP API: credentials, limits, and what its replies and errors mean.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use jiff::Timestamp;
use reqwest::{Certificate, StatusCode, Url, header::HeaderMap, redirect::Policy};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::sync::Semaphore;

use super::grid::Grid;
use crate::{
    config::{PrometheusConfig, secret},
    http, pool,
    record::{Query, clip},
};

const MAX_REPLY_BYTES: usize = 64 << 20;
/// The server refuses more than 11,000.
const POINTS_A_QUERY: usize = 10_000;

pub(super) type Labels = BTreeMap<String, String>;
/// Each series with a value for every point of a grid, NaN where it has none.
pub(super) type Rows = BTreeMap<Labels, Vec<f64>>;

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum ApiError {
    /// No other query would fare better.
    #[error("{0}")]
    Server(String),
    #[error("{0}")]
    Query(String),
}

pub(super) struct Api {
    config: PrometheusConfig,
    client: reqwest::Client,
    slots: Semaphore,
    /// What the server said may be missing from its replies.
    warnings: Mutex<BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Envelope<T> {
    data: T,
    #[serde(default)]
    warnings: Vec<String>,
    /// VictoriaMetrics' way to say that some of its storage did not answer.
    #[serde(default, rename = "isPartial")]
    is_partial: bool,
}

#[derive(Deserialize)]
struct Results {
    result: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    metric: Labels,
    #[serde(default)]
    values: Vec<(f64, Sample)>,
    value: Option<(f64, Sample)>,
}

/// Values are strings, so that they can be NaN or infinite.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "String")]
struct Sample(f64);

impl From<String> for Sample {
    fn from(text: String) -> Self {
        Self(text.parse().ok().filter(|value: &f64| value.is_finite()).unwrap_or(f64::NAN))
    }
}

impl Api {
    pub(super) fn new(config: PrometheusConfig) -> Result<Self> {
        let mut headers = HeaderMap::new();
        if let Some(tenant) = &config.tenant {
            let name: reqwest::header::HeaderName =
                config.tenant_header.parse().context("`tenant_header` is no header name")?;
            headers.insert(name, tenant.parse().context("`tenant` cannot go in a header")?);
        }
        // A redirect is mostly a proxy's sign-in page, and would carry the tenant elsewhere.
        let mut client = reqwest::Client::builder()
            .default_headers(headers)
            .redirect(Policy::none())
            .timeout(Duration::from_secs_f64(config.timeout));
        if let Some(path) = &config.ca_file {
            let context = || format!("cannot read a PEM certificate from {}", path.display());
            let certificates =
                Certificate::from_pem_bundle(&std::fs::read(path).with_context(context)?).with_context(context)?;
            client = client.tls_certs_only(Some(certificates).filter(|found| !found.is_empty()).with_context(context)?);
        }
        Ok(Self {
            client: client.build()?,
            slots: Semaphore::new(config.max_concurrent_queries),
            config,
            warnings: Mutex::default(),
        })
    }

    /// "Prometheus at …", for a message.
    pub(super) fn name(&self) -> String {
        format!("Prometheus at {}", http::shown(&self.config.url))
    }

    pub(super) fn take_warnings(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    async fn call<T: DeserializeOwned + Send + 'static>(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<T, ApiError> {
        let _slot = self.slots.acquire().await;
        tracing::debug!(route, ?parameters, "querying Prometheus");
        let url = joined(&self.config.url, &format!("api/v1/{route}"));
        let mut request = self.client.get(url).query(parameters);
        request = match (&self.config.username, secret(&self.config.bearer_token_env)) {
            (Some(user), _) => request.basic_auth(user, secret(&self.config.password_env)),
            (None, Some(token)) => request.bearer_auth(token),
            (None, None) => request,
        };
        let response = request.send().await.map_err(|error| match error.is_timeout() && !error.is_connect() {
            true => ApiError::Query(format!("no reply within {} s", self.config.timeout)),
            false => ApiError::Server(format!("{} is unreachable: {}", self.name(), http::failure(error))),
        })?;
        let status = response.status();
        let body = http::body(response, MAX_REPLY_BYTES).await.map_err(|error| ApiError::Query(error.to_string()))?;
        if !status.is_success() {
            return Err(self.refusal(status, &body));
        }
        let envelope: Envelope<T> = pool::compute(move || serde_json::from_slice(&body)).await.map_err(|_| {
            ApiError::Server(format!(
                "{} does not answer as Prometheus does. Check the URL and its path prefix",
                self.name()
            ))
        })?;
        let partial = envelope.is_partial.then(|| "part of the storage did not answer".to_owned());
        let warnings = envelope.warnings.iter().map(|warning| clip(warning, 200).to_owned()).chain(partial).take(5);
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
        Ok(envelope.data)
    }

    fn refusal(&self, status: StatusCode, body: &[u8]) -> ApiError {
        let (name, config) = (self.name(), &self.config);
        let said = serde_json::from_slice::<serde_json::Value>(body)
            .ok()
            .and_then(|reply| Some(clip(reply["error"].as_str()?, 300).to_owned()));
        match (status.as_u16(), said) {
            (401 | 403, _) => ApiError::Server(format!(
                "{name} refused the credentials ({status}). Put a token in {}, or give a username and put its password in {}, and check the tenant",
                config.bearer_token_env, config.password_env
            )),
            (300..=399 | 404 | 405, _) => {
                ApiError::Server(format!("{name} answered {status}. Check the URL and its path prefix"))
            }
            (_, Some(said)) => ApiError::Query(format!("{status}: {said}")),
            (_, None) => ApiError::Query(status.to_string()),
        }
    }

    /// The values of a label among the series that `matchers` select. The server reads only its index for this.
    pub(super) async fn label_values(
        &self,
        label: &str,
        matchers: &str,
        start: i64,
        end: i64,
    ) -> Result<BTreeSet<String>, ApiError> {
        let parameters =
            [("match[]", format!("{{{matchers}}}")), ("start", start.to_string()), ("end", end.to_string())];
        Ok(self.call::<Option<_>>(&format!("label/{label}/values"), &parameters).await?.unwrap_or_default())
    }

    pub(super) async fn instant(&self, promql: &str, time: i64) -> Result<Vec<(Labels, f64)>, ApiError> {
        let results: Results = self.call("query", &[("query", promql.to_owned()), ("time", time.to_string())]).await?;
        Ok(results.result.into_iter().filter_map(|row| Some((row.metric, row.value?.1.0))).collect())
    }

    /// Fills in `rows` for the points of `grid` from `first` on.
    pub(super) async fn range(&self, promql: &str, grid: Grid, first: usize, rows: &mut Rows) -> Result<(), ApiError> {
        for from in (first..grid.len()).step_by(POINTS_A_QUERY) {
            let to = (from + POINTS_A_QUERY).min(grid.len()) - 1;
            let parameters = [
                ("query", promql.to_owned()),
                ("start", grid.time(from).to_string()),
                ("end", grid.time(to).to_string()),
                ("step", grid.step.to_string()),
            ];
            for row in self.call::<Results>("query_range", &parameters).await?.result {
                if !grid.has_room_for(rows.len()) {
                    return Err(ApiError::Query(format!(
                        "it has more than {} series. Narrow it with a selector",
                        rows.len()
                    )));
                }
                let values = rows.entry(row.metric).or_insert_with(|| vec![f64::NAN; grid.len()]);
                row.values
                    .into_iter()
                    .filter_map(|(time, value)| Some((grid.place(time)?, value.0)))
                    .for_each(|(at, value)| values[at] = value);
            }
        }
        Ok(())
    }

    /// How to see a query's result again.
    pub(super) fn origin(&self, promql: &str, grid: Grid) -> Query {
        let [start, end] = [grid.start, grid.end].map(|second| Timestamp::from_second(second).unwrap_or_default());
        let mut link = joined(self.config.external_url.as_ref().unwrap_or(&self.config.url), "graph");
        let _ = (link.set_username(""), link.set_password(None));
        let until = end.strftime("%Y-%m-%d %H:%M:%S").to_string();
        let view = [
            ("g0.expr", promql),
            ("g0.tab", "0"),
            ("g0.range_input", &format!("{}s", grid.end - grid.start)),
            ("g0.end_input", &until),
        ];
        link.query_pairs_mut().clear().extend_pairs(view);
        // The graph page of Prometheus 2 does not read a plus as a space in every field.
        Query {
            query: promql.to_owned(),
            start,
            end,
            step_seconds: grid.step as u64,
            link: link.as_str().replace('+', "%20"),
        }
    }
}

/// Keeps the path prefix, with or without its final slash.
fn joined(base: &str, route: &str) -> Url {
    let mut url = Url::parse(base).expect("the config was checked");
    let prefix = url.path().trim_end_matches('/').trim_end_matches("/api/v1").trim_end_matches("/graph").to_owned();
    url.set_path(&format!("{prefix}/{route}"));
    url
}
