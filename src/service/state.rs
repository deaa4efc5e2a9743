//! What all parts of the running service share. Each file of the service adds the methods of one topic to `Service`.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::Result;
use jiff::Timestamp;
use tokio::sync::Notify;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    clock::Clock,
    intake::alert_queue::AlertQueue,
    metrics::Metrics,
    problem::{Problem, Reply},
    target::Watched,
};
use crate::{
    config::{Config, Holder, Redactor, duration},
    engine::Engine,
    notify,
    record::TargetStatus,
    source::{Alertmanager, Source},
    store::{ReceiverStatus, Store},
};

/// How a request's handler gets the service.
pub(super) type Shared = axum::extract::State<Arc<Service>>;

pub(super) struct Service {
    pub(super) config: Arc<Config>,
    /// The path of `external_url`, with no final slash.
    pub(super) base: String,
    pub(super) began: std::time::Instant,
    pub(super) store: Arc<Store>,
    pub(super) targets: BTreeMap<String, Watched>,
    /// Answers questions on the pages.
    pub(super) answerer: Engine,
    /// The tokens, each with its name and role. With none, the service is open to this machine.
    pub(super) holders: Vec<Holder>,
    pub(super) redactor: Redactor,
    pub(super) clock: Clock,
    pub(super) alertmanager: Option<Alertmanager>,
    pub(super) alert_queue: AlertQueue,
    /// Signalled when there may be a job to fetch.
    pub(super) queued: Notify,
    pub(super) metrics: Metrics,
    pub(super) client: reqwest::Client,
    /// Signalled when the outbox has something new.
    pub(super) mail: Notify,
    pub(super) stopping: CancellationToken,
    /// The cycles and the archives that a stop waits for.
    pub(super) running: TaskTracker,
}

impl Service {
    /// `sources` has one for each of the config's targets.
    pub(super) fn new(
        config: Config,
        engine: &Engine,
        sources: Vec<Box<dyn Source>>,
        store: Arc<Store>,
        holders: Vec<Holder>,
        alert_queue: AlertQueue,
    ) -> Result<Self> {
        let mut targets = BTreeMap::new();
        for (target, source) in config.target.iter().zip(sources) {
            targets.insert(target.name.clone(), Watched::new(target, source, engine, &store));
        }
        Ok(Self {
            base: base_path(&config),
            began: std::time::Instant::now(),
            answerer: engine.without_model(),
            redactor: Redactor::new(&config),
            clock: Clock::default(),
            alertmanager: config.alertmanager.as_ref().map(Alertmanager::new).transpose()?,
            client: notify::client(&config)?,
            config: Arc::new(config),
            metrics: Metrics::new(),
            queued: Notify::new(),
            mail: Notify::new(),
            stopping: CancellationToken::new(),
            running: TaskTracker::new(),
            targets,
            store,
            holders,
            alert_queue,
        })
    }

    pub(super) fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// Sleeps, and says whether the service is still running after that.
    pub(super) async fn rest(&self, length: Duration) -> bool {
        self.stopping.run_until_cancelled(self.clock.sleep(length)).await.is_some()
    }

    pub(super) async fn statuses(&self) -> Result<Vec<TargetStatus>> {
        self.store.statuses(self.targets.keys()).await
    }

    /// Whether a target's cycles have fallen behind, or have not begun.
    pub(super) fn is_late(&self, target: &TargetStatus, now: Timestamp) -> bool {
        let allowed = 2.0 * self.config.agent_monitor_interval + self.config.agent_fork_deadline;
        target.last_cycle.is_none_or(|last| now.duration_since(last).as_secs_f64() > allowed)
    }

    pub(super) async fn receivers(&self) -> Result<Vec<ReceiverStatus>> {
        self.store.receivers(self.config.notify.iter().map(|receiver| receiver.name()).collect()).await
    }

    /// The named target, or all of them.
    pub(super) fn chosen(&self, target: Option<&str>) -> Reply<Vec<String>> {
        match target {
            Some(name) if !self.targets.contains_key(name) => Err(Problem::missing("target")),
            Some(name) => Ok(vec![name.to_owned()]),
            None => Ok(self.targets.keys().cloned().collect()),
        }
    }

    /// The moment that lies a length of time, such as "1h", before `now`.
    pub(super) fn ago(&self, length: &str, now: Timestamp) -> Timestamp {
        now.checked_sub(duration(length).unwrap_or_default()).unwrap_or(Timestamp::UNIX_EPOCH)
    }
}

fn base_path(config: &Config) -> String {
    let url = config.external_url.as_deref().and_then(|url| reqwest::Url::parse(url).ok());
    url.map_or(String::new(), |url| url.path().trim_end_matches('/').to_owned())
}
