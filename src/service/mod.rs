//! `forkdx serve`: takes alerts, runs cycles as jobs, and delivers the outbox.
//!
//! Requests come in by `http`. `intake` stores alerts and changes, `jobs` runs the cycles, and `delivery` sends what they
//! put into the outbox. `operator` has the steps that people take. All of them share one `state`.
//!
//! It touches the network and, through the store, the database.

mod clock;
mod delivery;
mod demo;
mod http;
mod intake;
mod jobs;
mod memory;
mod metrics;
mod operator;
mod problem;
#[cfg(test)]
mod simulation;
mod state;
mod target;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use tokio::{net::TcpListener, task::JoinSet, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

pub(crate) use self::demo::Demo;
use self::{
    intake::alert_queue::{AlertQueue, Inbox},
    state::Service,
};
use crate::{
    config::{Config, Holder, TOKEN_VARIABLE},
    engine::Engine,
    source::Source,
    store::Store,
};

/// How long running cycles and deliveries get to finish after a signal.
const DRAIN: Duration = Duration::from_secs(20);

/// What must hold, beyond a valid config, for the service to start.
pub(crate) fn check(config: &Config) -> Result<Vec<Holder>> {
    ensure!(!config.target.is_empty(), "there is nothing to watch. Add a [[target]] to the config, or try --demo");
    let tokens = config.tokens().map_err(|problem| anyhow!(problem))?;
    let is_local = config.listen.ip().is_loopback();
    ensure!(
        is_local || !tokens.is_empty(),
        "listening on {} needs a token. Put one in {TOKEN_VARIABLE}, or add a [[token]]",
        config.listen
    );
    for receiver in &config.notify {
        crate::notify::check(receiver).map_err(|problem| anyhow!(problem))?;
    }
    if let Some(hook) = config.hook.iter().find(|hook| hook.secret().is_none()) {
        return Err(anyhow!("the hook {} needs its secret in {}", hook.name(), hook.secret_env));
    }
    Ok(tokens)
}

/// Runs until `stop` ends. `sources` has one for each of the config's targets.
pub(crate) async fn serve(engine: Engine, sources: Vec<Box<dyn Source>>, stop: impl Future<Output = ()>) -> Result<()> {
    let mut config = (*engine.config).clone();
    let holders = check(&config)?;
    let store = Arc::new(Store::open(&config.database).await?);
    let listener =
        TcpListener::bind(config.listen).await.with_context(|| format!("cannot listen on {}", config.listen))?;
    config.listen = listener.local_addr()?;
    let (alert_queue, inbox) = AlertQueue::new();
    let service = Arc::new(Service::new(config, &engine, sources, store, holders, alert_queue)?);
    service.follow_renamed_receivers().await?;
    log_start(&service);

    let mut tasks = Tasks::start(&service, listener, inbox);
    // Vectors take long to make, and a question on a page must not wait for them.
    let corpus = engine.corpus.clone();
    let _preparing = AbortOnDropHandle::new(tokio::spawn(async move { corpus.prepare(&|_, _| {}).await }));
    let ended = tokio::select! {
        () = stop => Ok(()),
        Some(ended) = tasks.work.join_next() => Err(anyhow!("a part of the service stopped: {ended:?}")),
        Some(ended) = tasks.deliveries.join_next() => Err(anyhow!("a part of the service stopped: {ended:?}")),
    };
    tasks.drain(&service).await;
    ended
}

fn log_start(service: &Service) {
    let config = &service.config;
    let pages = format!("http://{}/", config.listen);
    let targets = service.targets.len();
    tracing::info!(address = %config.listen, %pages, targets, shadow = config.shadow, "listening");
    if config.notify.is_empty() {
        tracing::warn!("there is no [[notify]] table, so nobody will be told of an incident");
    }
}

/// The service's long-running tasks, in the two groups in which they stop.
struct Tasks {
    /// These take work in, and stop first.
    work: JoinSet<Result<()>>,
    /// These stop last, so that the final alerts are stored and the final cycles' notifications still go out.
    deliveries: JoinSet<Result<()>>,
    stop_deliveries: CancellationToken,
}

impl Tasks {
    fn start(service: &Arc<Service>, listener: TcpListener, inbox: Inbox) -> Self {
        let mut work = JoinSet::new();
        work.spawn(http::serve(service.clone(), listener));
        work.spawn(jobs::work(service.clone()));
        work.spawn(jobs::dispatch::run(service.clone()));
        work.spawn(jobs::upkeep::run(service.clone()));
        work.spawn(jobs::schedule::run(service.clone()));

        let stop_deliveries = CancellationToken::new();
        let mut deliveries = JoinSet::new();
        deliveries.spawn(intake::write(service.clone(), inbox, stop_deliveries.clone()));
        if !service.config.shadow {
            for receiver in &service.config.notify {
                deliveries.spawn(delivery::deliver(service.clone(), receiver.clone(), stop_deliveries.clone()));
            }
        }
        Self { work, deliveries, stop_deliveries }
    }

    async fn drain(self, service: &Service) {
        tracing::info!("draining");
        service.stopping.cancel();
        service.running.close();
        let _ = timeout(DRAIN, self.work.join_all()).await;
        self.stop_deliveries.cancel();
        let _ = timeout(DRAIN / 4, self.deliveries.join_all()).await;
        let _ = timeout(DRAIN / 10, service.store.close()).await;
    }
}
