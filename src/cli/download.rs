//! `forkdx download`

use anyhow::{Context, Result};

use super::{Exit, print};
use crate::{config::Config, corpus};

pub(super) async fn run(config: Config) -> Result<Exit> {
    let cache = config
        .cache_folder()
        .context("there is no folder for the models. Set `cache` in the config, or FORKDX_CACHE")?;
    corpus::download(&cache, |name| eprintln!("Downloading {name}")).await?;
    print(&format!("The models are in {}. `forkdx ask` now finds answers by their meaning too.\n", cache.display()))?;
    Ok(Exit::Done)
}
