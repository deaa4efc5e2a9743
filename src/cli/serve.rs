//! `forkdx serve`

use std::net::SocketAddr;

use anyhow::Result;
use clap::Args;

use super::Exit;
use crate::{
    config::Config,
    corpus::Corpus,
    engine::Engine,
    service,
    service::Demo,
    source::{Source, of_target},
};

#[derive(Args)]
pub(super) struct Serve {
    /// The address to listen on. Any but loopback needs a token [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Record incidents, and send nothing
    #[arg(long)]
    shadow: bool,
    /// Play a demo incident from healthy, through a conflict, to resolved, again and again
    #[arg(long)]
    demo: bool,
}

impl Serve {
    pub(super) async fn run(self, mut config: Config) -> Result<Exit> {
        let stop = stop_signal()?;
        config.listen = self.listen.unwrap_or(config.listen);
        config.shadow |= self.shadow;
        let sources: Vec<Box<dyn Source>> = match self.demo {
            true => vec![Box::new(Demo::new(&mut config)?)],
            false => config.target.iter().map(of_target).collect::<Result<_, _>>()?,
        };
        let corpus = Corpus::load(&config).await?;
        service::serve(Engine::new(config)?.with_corpus(corpus), sources, stop).await?;
        Ok(Exit::Done)
    }
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
