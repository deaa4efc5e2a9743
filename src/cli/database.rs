//! `forkdx backup` and `forkdx migrate`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, print};
use crate::{config::Config, store};

#[derive(Args)]
pub(super) struct Backup {
    /// A new file. To restore it, stop the service and name it as `database`
    file: PathBuf,
}

impl Backup {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        store::back_up(&config.database, &self.file).await?;
        print(&format!("Copied {} to {}.\n", config.database, self.file.display())).map(|()| Exit::Done)
    }
}

#[derive(Args)]
pub(super) struct Migrate {
    /// The postgres:// URL of an empty database. A password may go in PGPASSWORD
    url: String,
}

impl Migrate {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let rows = store::move_to_postgres(&config.database, &self.url).await?;
        print(&format!("Copied {rows} rows. Set `database` to the URL; {} is kept.\n", config.database))
            .map(|()| Exit::Done)
    }
}
