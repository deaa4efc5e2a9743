//! `forkdx mcp`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use rmcp::ServiceExt;

use super::Exit;
use crate::{
    client::Client,
    config::Config,
    corpus::Corpus,
    engine::Engine,
    mcp::{Results, Tools},
};

#[derive(Args)]
pub(super) struct Mcp {
    /// A folder under which the client may diagnose, beside the config's targets. Repeat it for more
    #[arg(long, value_name = "DIR")]
    folder: Vec<PathBuf>,
    /// The service whose incidents it may read [default: the config's `listen`]
    #[arg(long, env = "FORKDX_SERVER", value_name = "URL")]
    server: Option<String>,
}

impl Mcp {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let canonical =
            |folder: &PathBuf| folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()));
        let (folders, service) =
            (self.folder.iter().map(canonical).collect::<Result<_>>()?, Client::new(self.server, &config)?);
        let corpus = Corpus::load(&config).await?;
        let tools =
            Tools { engine: Engine::new(config)?.with_corpus(corpus), folders, service, results: Results::default() };
        tools.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(Exit::Done)
    }
}
