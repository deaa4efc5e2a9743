//! The `[prometheus]` table, and the form of a query.

use std::{path::PathBuf, sync::LazyLock, time::Duration};

use jiff::{Span, SpanRelativeTo};
use regex::Regex;
use serde::Deserialize;

use super::{MAX_WINDOW, Worse, access::TENANT_HEADER, is_http, range::require};
use crate::record::{Series, Signal};

/// A Prometheus server, or one that speaks its API, and how much to ask of it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PrometheusConfig {
    /// The server, with any path prefix.
    pub url: String,
    /// The address in links, if people reach the server by another.
    pub external_url: Option<String>,
    /// Label matchers that every query gets, such as `namespace="shop"`.
    pub selector: Option<String>,
    /// How far back to read, such as `1h`.
    pub window: String,
    /// The time between points. By default the window has 180, and they are no closer than the usual jobs are scraped.
    pub step: Option<String>,
    /// The variable that holds a bearer token.
    pub bearer_token_env: String,
    /// The user, for basic auth.
    pub username: Option<String>,
    /// The variable that holds that user's password.
    pub password_env: String,
    /// A PEM file with a private CA's certificate.
    pub ca_file: Option<PathBuf>,
    /// Further ways to sign in.
    pub(crate) sign_in: super::access::SignIn,
    /// The tenant, for Mimir or Thanos.
    pub tenant: Option<String>,
    /// The header that names the tenant.
    pub tenant_header: String,
    /// The most series that packs fetch whole. Beyond that, the server finds what moved, and only that is fetched.
    pub max_series: usize,
    /// The same for the metrics that no pack reads. 0 leaves those metrics unread.
    pub max_guessed_series: usize,
    /// The most queries in flight at once.
    pub max_concurrent_queries: usize,
    /// Seconds that one query may take.
    pub timeout: f64,
    /// Who calls whom, as `[caller, callee]`, beside what a service mesh reports.
    pub calls: Vec<(String, String)>,
    /// The only built-in packs to use. By default, all whose metrics the server has.
    pub packs: Option<Vec<String>>,
    /// Queries of your own.
    #[serde(rename = "query")]
    pub(crate) queries: Vec<PromQuery>,
}

/// One PromQL query, and how its result becomes evidence.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct PromQuery {
    /// The metric's name, or a change's description. `{label}` stands for that label's value.
    pub(crate) name: String,
    /// What a report calls its series, such as "Sessions waiting for a lock". The default is its name.
    pub(crate) title: Option<String>,
    /// The query. `$selector`, `$step` and `$rate` are filled in.
    pub(crate) promql: String,
    /// What its result is. The default is `series`.
    #[serde(default)]
    pub(crate) kind: QueryKind,
    /// The labels that name the component; the first that a series has counts.
    #[serde(default)]
    pub(crate) component: Vec<String>,
    /// The labels that name its caller.
    #[serde(default)]
    pub(crate) caller: Vec<String>,
    /// The labels that tell a component's pods or partitions apart.
    #[serde(default)]
    pub(crate) member: Vec<String>,
    /// How a component's members become one series. The default is `max`.
    #[serde(default)]
    pub(crate) roll_up: RollUp,
    /// What it measures, where its name would not tell.
    pub(crate) signal: Option<Signal>,
    /// The direction in which a move is harmful. The default is `up`.
    #[serde(default)]
    pub(crate) worse: Worse,
    /// The smallest move that means anything.
    #[serde(default)]
    pub(crate) floor: f64,
    /// The labels by which a closer look takes it apart, such as the route.
    #[serde(default)]
    pub(crate) split: Vec<String>,
    /// Whether it is too large to ask for except in a closer look.
    #[serde(default)]
    pub(crate) only_closer: bool,
    /// Its job is an exporter's, whose name may say so.
    #[serde(skip)]
    pub(crate) is_of_exporter: bool,
}

impl PromQuery {
    /// The name that its series have, behind that of their component.
    pub(crate) fn metric(&self) -> String {
        Series::stem(&self.name).replace('_', "-")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum QueryKind {
    #[default]
    Series,
    /// A series that appears beside an older one of its component is a change.
    Changes,
    /// It tells which workload owns each pod.
    Owners,
}

/// How the members of a component become one series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum RollUp {
    /// The worst at each moment, so that one bad pod among many shows.
    #[default]
    Max,
    Min,
    Sum,
    /// Each point counts events, and the series is their running total.
    Events,
}

impl Default for PrometheusConfig {
    fn default() -> Self {
        Self {
            url: String::new(),
            external_url: None,
            selector: None,
            window: "1h".into(),
            step: None,
            bearer_token_env: "PROMETHEUS_TOKEN".into(),
            username: None,
            password_env: "PROMETHEUS_PASSWORD".into(),
            ca_file: None,
            sign_in: Default::default(),
            tenant: None,
            tenant_header: TENANT_HEADER.into(),
            max_series: 50_000,
            max_guessed_series: 10_000,
            max_concurrent_queries: 4,
            timeout: 30.0,
            calls: Vec::new(),
            packs: None,
            queries: Vec::new(),
        }
    }
}

/// A length of time such as `90s`, `1h 30m` or `2 days`.
pub(crate) fn duration(text: &str) -> Option<Duration> {
    text.trim().parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
}

const MAX_POINTS: u64 = 50_000;

impl PrometheusConfig {
    /// The defaults, for the server at `url`.
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), ..Self::default() }
    }

    pub(crate) fn window_seconds(&self) -> i64 {
        duration(&self.window).unwrap_or_default().as_secs() as i64
    }

    /// The selector without its braces.
    pub(crate) fn matchers(&self) -> &str {
        let selector = self.selector.as_deref().unwrap_or_default().trim();
        selector
            .strip_prefix('{')
            .and_then(|inner| inner.strip_suffix('}'))
            .unwrap_or(selector)
            .trim()
            .trim_end_matches(',')
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        static MATCHERS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r#"(?-u)^(?:\s*(?:\w+|(?u:"[^"\\]+"))\s*(?:=~?|![=~])\s*(?u:"(?:[^"\\]|\\.)*"|'[^']*')\s*(?:,|$))*$"#,
            )
            .expect("valid regex")
        });
        let window = duration(&self.window).filter(|window| (Duration::from_secs(10)..=MAX_WINDOW).contains(window));
        let fits = |step: &String| {
            duration(step)
                .is_some_and(|step| step.as_secs() * MAX_POINTS >= window.unwrap_or_default().as_secs().max(1))
        };
        let has_urls = is_http(&self.url) && self.external_url.as_deref().is_none_or(is_http);
        require(has_urls, "needs a `url` such as http://127.0.0.1:9090")?;
        require(
            MATCHERS.is_match(self.matchers()),
            r#"needs a `selector` of label matchers with quotes, such as 'namespace="shop"'"#,
        )?;
        require(window.is_some(), "needs a `window` between 10s and 31d, such as 1h")?;
        require(self.step.iter().all(fits), "needs a `step` of 1s or more, with at most 50,000 steps in the window")?;
        require((1..=64).contains(&self.max_concurrent_queries), "needs `max_concurrent_queries` between 1 and 64")?;
        Ok(self.access().check()?)
    }
}
