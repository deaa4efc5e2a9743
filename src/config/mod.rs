//! Settings, declared once. `config/` holds the built-in hypotheses and name rules.
//!
//! It reads files and the environment.

mod access;
mod budget;
mod embeddings;
mod hook;
mod hypothesis;
mod kubernetes;
mod layers;
mod mcp_server;
mod model;
mod names;
mod pattern;
mod product;
mod prometheus;
mod range;
mod reason;
mod receiver;
mod redact;
#[cfg(test)]
mod reference;
mod rules;
mod servers;
mod service;
mod traces;
mod weights;

use std::{sync::Arc, time::Duration};

pub(crate) use access::{Access, AccessKeys, secret_in_file};
pub use budget::Budget;
pub(crate) use embeddings::EmbeddingsConfig;
pub(crate) use hook::{Hook, HookKind};
pub use hypothesis::{Hypothesis, HypothesisMode};
pub(crate) use kubernetes::{KubernetesConfig, Mute, names_a_host};
pub use layers::ConfigError;
pub(crate) use mcp_server::McpServer;
pub use model::{ModelConfig, Provider};
pub(crate) use names::NAMES;
pub(crate) use pattern::Pattern;
pub(crate) use product::{COMPONENT_LABELS, KnownFault, Product, Role, WHOSE_LABELS};
pub use prometheus::PrometheusConfig;
pub(crate) use prometheus::{PromQuery, QueryKind, RollUp, duration};
pub(crate) use reason::{FaultOf, Reason};
pub(crate) use receiver::{Receiver, ReceiverKind};
pub(crate) use redact::{MASK, Redactor, names_a_secret};
pub(crate) use rules::{Meaning, Rules, Worse, words};
use serde::Deserialize;
pub(crate) use servers::{AlertmanagerConfig, FlinkConfig, LogsConfig, LokiConfig, OpenSearchConfig};
pub(crate) use service::{Holder, TOKEN_VARIABLE, Target, TokenRole};
pub(crate) use traces::TracesConfig;
pub(crate) use weights::{Weights, WeightsFile};

/// Every setting. Start from [`Config::default`] or [`Config::load`].
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// How many forks a cycle runs. Above 1, each tests its own hypothesis.
    pub agent_diagnostic_forks: usize,
    /// Where hypotheses come from. The default is `map`.
    pub agent_hypothesis_mode: HypothesisMode,
    /// How often a fork is started again after a transient failure.
    pub agent_max_retries: u32,
    /// Seconds before the first retry. Each further wait doubles, with jitter.
    pub agent_retry_base_delay: f64,
    /// Seconds that a fork may take, retries included.
    pub agent_fork_deadline: f64,
    /// How often a fork may plan.
    pub agent_max_tool_rounds: u32,
    /// The most tokens in one reply from a model.
    pub agent_max_tokens: u32,
    /// Seconds between the service's cycles.
    pub agent_monitor_interval: f64,
    /// Whether the service folds repeated diagnoses into one incident.
    pub agent_incident_dedup: bool,
    /// An incident resolves after more than this many healthy cycles.
    pub agent_incident_ongoing_gap: u32,
    /// An incident is worsening once its anomaly has grown by this share.
    pub agent_incident_worsen_pct: f64,
    /// How many false incidents a week a target may open with no alert. A smaller budget also finds fewer faults.
    pub false_incidents_a_week: f64,
    /// The zone of times that name none, such as `Europe/Berlin`. The default is UTC.
    pub timezone: Option<String>,
    /// How to read a date such as `03/04/2026` when the file does not settle it.
    pub date_order: Option<DateOrder>,
    /// strftime formats for the times in logs of an unusual kind.
    #[serde(deserialize_with = "one_or_more")]
    pub time_format: Vec<String>,
    /// The labels that name a component, in order of preference.
    pub component_labels: Vec<String>,
    /// The user's own documents: folders, files and http(s) URLs.
    ///
    /// [`Corpus::load`](crate::Corpus::load) reads them.
    pub corpus: Vec<String>,
    /// What `ask` finds meaning with. By default, the local models once they are downloaded.
    pub(crate) embeddings: Option<EmbeddingsConfig>,
    /// The folder for models, vectors and the findings of `--history`. It can be deleted at any time. The default is
    /// `forkdx` in `XDG_CACHE_HOME`, or else in `~/.cache`.
    pub(crate) cache: Option<std::path::PathBuf>,
    /// What one cycle or question may spend.
    pub budget: Budget,
    /// The language model. Without one, the offline reasoner answers.
    pub model: Option<ModelConfig>,
    /// Other MCP servers, whose tools a model may call.
    pub(crate) mcp_server: Vec<McpServer>,
    /// The server that `forkdx diagnose` reads when it is given no path.
    pub prometheus: Option<PrometheusConfig>,
    /// A Loki server to read logs from.
    pub(crate) loki: Option<LokiConfig>,
    /// An OpenSearch or Elasticsearch server to read logs from. The table may also be called `elasticsearch`.
    #[serde(alias = "elasticsearch")]
    pub(crate) opensearch: Option<OpenSearchConfig>,
    /// A Flink cluster to read.
    pub(crate) flink: Option<FlinkConfig>,
    /// A Kubernetes cluster to read.
    pub(crate) kubernetes: Option<KubernetesConfig>,
    /// Known faults of Kubernetes objects, to leave out of a diagnosis.
    pub(crate) mute: Vec<Mute>,
    /// A server to read traces from. For Jaeger, the table may also be called `jaeger`.
    #[serde(alias = "jaeger")]
    pub(crate) traces: Option<TracesConfig>,
    /// Log files to read.
    pub(crate) logs: Option<LogsConfig>,
    /// The files of the team's own products.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(crate) products: Vec<product::OwnProduct>,
    /// A file of weights from `forkdx eval --fit`, in place of the built-in ones.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(crate) weights: Option<WeightsFile>,
    /// Regular expressions for secrets to mask, beside the built-in kinds.
    pub(crate) redact: Vec<pattern::SecretPattern>,
    /// Hypotheses beside the built-in ones.
    #[serde(rename = "hypothesis")]
    pub hypotheses: Vec<Hypothesis>,
    /// The address that the service listens on. Any but loopback needs a token.
    pub(crate) listen: std::net::SocketAddr,
    /// The service's database: the path of an SQLite file, or a `postgres://` URL.
    pub(crate) database: String,
    /// Cycles that one replica runs at once.
    pub(crate) workers: usize,
    /// The service's address in links.
    pub(crate) external_url: Option<String>,
    /// Record incidents, and send nothing.
    pub(crate) shadow: bool,
    /// Fetched regularly while cycles keep up, so that something else notices when they do not.
    pub(crate) heartbeat_url: Option<String>,
    /// How often to remind receivers of an open incident that nobody has acknowledged. By default, never.
    pub(crate) remind_every: Option<String>,
    /// How long resolved incidents are kept.
    pub(crate) retention: String,
    /// An alert that its sender has not repeated for this long has ended. By default, only its sender can end it.
    pub(crate) alert_timeout: Option<String>,
    /// Receivers are told when an incident's data has been well for this long while its alert still fires.
    pub(crate) alert_grace: String,
    /// The Alertmanager to ask whether an alert has ended or is silenced.
    pub(crate) alertmanager: Option<AlertmanagerConfig>,
    /// The header in which a proxy names the signed-in user.
    pub(crate) trusted_user_header: Option<String>,
    /// The header in which a proxy gives that user's role. It can only narrow what the proxy's token may do.
    pub(crate) trusted_role_header: Option<String>,
    /// The systems that the service watches.
    #[serde(deserialize_with = "shared")]
    pub(crate) target: Arc<[Target]>,
    /// The receivers that the service tells.
    pub(crate) notify: Vec<Receiver>,
    /// Other services that post their own webhooks.
    pub(crate) hook: Vec<Hook>,
    /// The callers of the service's API.
    pub(crate) token: Vec<service::Token>,
    /// Rules that say what a metric measures. They come before the built-in ones.
    pub(crate) metric_rule: Vec<rules::MetricRule>,
    /// Rules that say what a log line complains of. They come before the built-in ones.
    pub(crate) log_rule: Vec<rules::LogRule>,
    /// The smallest moves of metrics that mean anything.
    pub(crate) noise_floor: Vec<rules::NoiseFloor>,
    #[serde(skip)]
    pub(crate) known_names: rules::KnownNames,
}

/// Whether the day or the month comes first in a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
}

impl Default for Config {
    fn default() -> Self {
        let labels = [
            "component",
            "exported_job",
            "service",
            "service_name",
            "service.name",
            "app",
            "application",
            "workload",
            "deployment",
            "statefulset",
            "daemonset",
            "task_name",
            "operator_name",
            "consumergroup",
            "container",
            "pod",
            "job",
            "instance",
            "host",
        ];
        Self {
            agent_diagnostic_forks: 1,
            agent_hypothesis_mode: HypothesisMode::Map,
            agent_max_retries: 2,
            agent_retry_base_delay: 1.0,
            agent_fork_deadline: 300.0,
            agent_max_tool_rounds: 15,
            agent_max_tokens: 8192,
            agent_monitor_interval: 60.0,
            agent_incident_dedup: true,
            agent_incident_ongoing_gap: 1,
            agent_incident_worsen_pct: 0.25,
            false_incidents_a_week: 1.0,
            timezone: None,
            date_order: None,
            time_format: Vec::new(),
            component_labels: labels.map(String::from).into(),
            corpus: Vec::new(),
            embeddings: None,
            cache: None,
            budget: Budget::default(),
            model: None,
            mcp_server: Vec::new(),
            prometheus: None,
            loki: None,
            opensearch: None,
            flink: None,
            kubernetes: None,
            mute: Vec::new(),
            traces: None,
            logs: None,
            products: Vec::new(),
            weights: None,
            redact: Vec::new(),
            hypotheses: Vec::new(),
            listen: ([127, 0, 0, 1], 7878).into(),
            database: "forkdx.db".into(),
            workers: 64,
            external_url: None,
            shadow: false,
            heartbeat_url: None,
            remind_every: None,
            retention: "90d".into(),
            alert_timeout: None,
            alert_grace: "30m".into(),
            alertmanager: None,
            trusted_user_header: None,
            trusted_role_header: None,
            target: Arc::default(),
            notify: Vec::new(),
            hook: Vec::new(),
            token: Vec::new(),
            metric_rule: Vec::new(),
            log_rule: Vec::new(),
            noise_floor: Vec::new(),
            known_names: Default::default(),
        }
    }
}

impl Config {
    /// How often a fork may plan.
    pub(crate) fn planning_rounds(&self) -> u32 {
        self.agent_max_tool_rounds.min(self.model.as_ref().map_or(u32::MAX, |model| model.max_rounds))
    }

    pub(crate) fn fork_deadline(&self) -> Duration {
        Duration::from_secs_f64(self.agent_fork_deadline)
    }
}

/// The most time that one reading may cover.
const MAX_WINDOW: Duration = Duration::from_secs(31 * 86_400);

/// Whether `text` is a length of time that one reading may cover.
pub(crate) fn is_window(text: &str) -> bool {
    duration(text).is_some_and(|window| window <= MAX_WINDOW)
}

/// Compiles the built-in rules and packs on another core, while this one reads the input.
pub(crate) fn load_built_in_meanwhile() {
    std::thread::spawn(|| {
        product::load_built_in();
        rules::load_built_in();
    });
}

fn is_http(url: &str) -> bool {
    reqwest::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// The value of an environment variable, if it has one.
pub(crate) fn secret(variable: &str) -> Option<String> {
    std::env::var(variable).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn one_or_more<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema))]
    #[serde(untagged, expecting = "a text, or a list of them")]
    enum Given {
        One(String),
        More(Vec<String>),
    }
    Ok(match Given::deserialize(input)? {
        Given::One(text) => vec![text],
        Given::More(texts) => texts,
    })
}

/// Each target has its own copy of the config, so the copies share the list of targets.
fn shared<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Arc<[Target]>, D::Error> {
    Vec::deserialize(input).map(Arc::from)
}
