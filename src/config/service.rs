//! The tables that only `forkdx serve` reads.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use reqwest::Url;
use serde::Deserialize;

use super::{
    Access, AlertmanagerConfig, Config, FlinkConfig, Hook, KubernetesConfig, LogsConfig, LokiConfig, OpenSearchConfig,
    PrometheusConfig, Receiver, TracesConfig, duration, is_http,
    range::{FEWEST_FALSE, Invalid, MOST_FALSE},
    secret,
};
use crate::record::NO_TARGET;

/// The variable whose token is accepted without any `[[token]]` table.
pub(crate) const TOKEN_VARIABLE: &str = "FORKDX_TOKEN";

/// A system to watch.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Target {
    /// The name that incidents, receivers' filters and commands know it by.
    pub(crate) name: String,
    /// An incident folder, which is read again for each cycle.
    pub(crate) folder: Option<PathBuf>,
    /// A Prometheus server to read metrics from.
    pub(crate) prometheus: Option<PrometheusConfig>,
    /// A Loki server to read logs from.
    pub(crate) loki: Option<LokiConfig>,
    /// An OpenSearch or Elasticsearch server to read logs from. The table may also be called `elasticsearch`.
    #[serde(alias = "elasticsearch")]
    pub(crate) opensearch: Option<OpenSearchConfig>,
    /// A Flink cluster to read.
    pub(crate) flink: Option<FlinkConfig>,
    /// A Kubernetes cluster to read.
    pub(crate) kubernetes: Option<KubernetesConfig>,
    /// A server to read traces from. For Jaeger, the table may also be called `jaeger`.
    #[serde(alias = "jaeger")]
    pub(crate) traces: Option<TracesConfig>,
    /// Log files to read.
    pub(crate) logs: Option<LogsConfig>,
    /// The labels that an alert must have to be this target's.
    #[serde(default, rename = "match")]
    pub(crate) matchers: BTreeMap<String, String>,
    /// The number of forks for this target, in place of the general one.
    pub(crate) agent_diagnostic_forks: Option<usize>,
    /// The budget of false incidents for this target, in place of the general one.
    pub(crate) false_incidents_a_week: Option<f64>,
    /// The age at which the newest data makes the target blind, or "never". The default is an hour.
    pub(crate) stale_after: Option<String>,
}

impl Target {
    /// Puts its own settings in the place of the general ones.
    pub(crate) fn adjust(&self, config: &mut Config) {
        config.agent_diagnostic_forks = self.agent_diagnostic_forks.unwrap_or(config.agent_diagnostic_forks);
        config.false_incidents_a_week = self.false_incidents_a_week.unwrap_or(config.false_incidents_a_week);
    }

    fn servers(&self) -> Vec<Access> {
        let mut servers = Vec::new();
        servers.extend(self.prometheus.as_ref().map(PrometheusConfig::access));
        servers.extend(self.loki.as_ref().map(LokiConfig::access));
        servers.extend(self.opensearch.as_ref().map(OpenSearchConfig::access));
        servers.extend(self.flink.as_ref().map(FlinkConfig::access));
        servers.extend(self.traces.as_ref().map(|traces| traces.access("traces")));
        servers
    }

    fn check(&self) -> Result<(), String> {
        if self.servers().is_empty() && self.folder.is_none() && self.kubernetes.is_none() && self.logs.is_none() {
            let tables = "`prometheus`, `loki`, `opensearch`, `logs`, `traces`, `flink` or `kubernetes`";
            return Err(format!("needs a `folder`, or a {tables} table"));
        }
        if self.false_incidents_a_week.is_some_and(|budget| !(FEWEST_FALSE..=MOST_FALSE).contains(&budget)) {
            return Err(format!("needs `false_incidents_a_week` between {FEWEST_FALSE} and {MOST_FALSE}"));
        }
        if self.agent_diagnostic_forks == Some(0) {
            return Err("needs `agent_diagnostic_forks` of at least 1".into());
        }
        if self.stale_after.as_deref().is_some_and(|age| age != "never" && duration(age).is_none()) {
            return Err("needs a `stale_after` such as \"10m\", or \"never\"".into());
        }
        self.prometheus.as_ref().map_or(Ok(()), PrometheusConfig::check)
    }
}

/// A named caller of the API.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Token {
    /// The caller's name, for the audit trail.
    name: String,
    /// The variable that holds the token.
    env: String,
    /// What the caller may do. The default is `operator`.
    #[serde(default)]
    role: TokenRole,
}

/// What a caller may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum TokenRole {
    /// Reads everything, and changes nothing.
    Viewer,
    /// Posts alerts and changes, and reads nothing.
    Sender,
    #[default]
    Operator,
}

/// A token, with its value from the environment.
pub(crate) struct Holder {
    pub(crate) name: String,
    pub(crate) token: String,
    pub(crate) role: TokenRole,
}

impl Config {
    pub(crate) fn alert_grace(&self) -> jiff::SignedDuration {
        duration(&self.alert_grace).and_then(|length| length.try_into().ok()).unwrap_or_default()
    }

    /// Each caller with its token, or the variable that is not set.
    pub(crate) fn tokens(&self) -> Result<Vec<Holder>, String> {
        let named = self.token.iter().map(|Token { name, env, role }| {
            let token = secret(env).ok_or(format!("the token {name} needs its value in {env}"))?;
            Ok(Holder { name: name.clone(), token, role: *role })
        });
        let unnamed =
            secret(TOKEN_VARIABLE).map(|token| Ok(Holder { name: "token".into(), token, role: TokenRole::Operator }));
        named.chain(unnamed).collect()
    }

    fn servers(&self) -> Vec<Access> {
        let mut servers = Vec::new();
        servers.extend(self.prometheus.as_ref().map(PrometheusConfig::access));
        servers.extend(self.loki.as_ref().map(LokiConfig::access));
        servers.extend(self.opensearch.as_ref().map(OpenSearchConfig::access));
        servers.extend(self.flink.as_ref().map(FlinkConfig::access));
        servers.extend(self.traces.as_ref().map(|traces| traces.access("traces")));
        servers.extend(self.alertmanager.as_ref().map(AlertmanagerConfig::access));
        servers
    }

    pub(super) fn service_secrets(&self) -> impl Iterator<Item = String> {
        let tokens = self.token.iter().map(|token| token.env.as_str()).chain([TOKEN_VARIABLE]).filter_map(secret);
        let of_targets = self.target.iter().flat_map(Target::servers);
        let servers = Vec::from_iter(self.servers().into_iter().chain(of_targets));
        let servers = Access::secrets_of_all(&servers);
        tokens
            .chain(servers)
            .chain(self.notify.iter().filter_map(Receiver::secret))
            .chain(self.hook.iter().filter_map(Hook::secret))
    }

    pub(super) fn check_service(&self) -> Result<(), Invalid> {
        self.check_targets()?;
        self.check_receivers()?;
        self.check_hooks()?;
        self.check_lengths_of_time()?;
        self.check_urls()
    }

    fn check_targets(&self) -> Result<(), Invalid> {
        let mut names = BTreeSet::new();
        for target in self.target.iter() {
            let invalid = |advice: String| Invalid::new("target", format!("`{}` {advice}", target.name));
            if target.name.is_empty() || target.name == NO_TARGET || !names.insert(&target.name) {
                return Err(invalid("needs a name of its own".into()));
            }
            target.check().map_err(invalid)?;
        }
        Ok(())
    }

    fn check_receivers(&self) -> Result<(), Invalid> {
        let targets: BTreeSet<&String> = self.target.iter().map(|target| &target.name).collect();
        let mut names = BTreeSet::new();
        for receiver in &self.notify {
            if !names.insert(receiver.name()) {
                return Err(Invalid::new("notify", "has two receivers that look alike. Give each a `name`"));
            }
            if let Some(unknown) = receiver.targets.iter().find(|name| !targets.contains(name)) {
                return Err(Invalid::new("notify", format!("filters by the target `{unknown}`, which does not exist")));
            }
        }
        Ok(())
    }

    fn check_lengths_of_time(&self) -> Result<(), Invalid> {
        const CENTURY_SECONDS: u64 = 100 * 365 * 86_400;
        let is_length = |text: &String| duration(text).is_some_and(|length| length.as_secs() <= CENTURY_SECONDS);
        let settings = [
            ("retention", Some(&self.retention)),
            ("alert_timeout", self.alert_timeout.as_ref()),
            ("alertmanager", self.alertmanager.as_ref().map(|server| &server.ended_after)),
            ("alert_grace", Some(&self.alert_grace)),
            ("remind_every", self.remind_every.as_ref()),
        ];
        for (key, text) in settings {
            if !text.is_none_or(is_length) {
                return Err(Invalid::new(key, "needs a length of time, such as \"30m\" or \"90d\""));
            }
        }
        Ok(())
    }

    fn check_urls(&self) -> Result<(), Invalid> {
        let external = self.external_url.as_deref().and_then(|url| Url::parse(url).ok());
        if external.is_some_and(|url| !is_plain_path(url.path())) {
            return Err(Invalid::new("external_url", "needs a path of letters, digits and dashes"));
        }
        for (key, url) in [("external_url", &self.external_url), ("heartbeat_url", &self.heartbeat_url)] {
            if !url.as_deref().is_none_or(is_http) {
                return Err(Invalid::new(key, "needs an http(s) URL"));
            }
        }
        Ok(())
    }
}

/// The path goes into routes, links and cookies as it is.
fn is_plain_path(path: &str) -> bool {
    !path.contains("//") && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte))
}
