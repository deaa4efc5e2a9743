//! `forkdx diagnose`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::{Exit, Format, json, print};
use crate::{config::Config, cycle::run_cycle, engine::Engine, record::Outcome, source::FolderSource};

#[derive(Args)]
pub(super) struct Diagnose {
    /// A folder with any of metrics.csv, logs/, topology.csv, changes.csv and alert.json; or one metrics file
    path: PathBuf,
    /// How many hypotheses to test at once [default: agent_diagnostic_forks, which is 1]
    #[arg(long, value_name = "N")]
    forks: Option<usize>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Diagnose {
    pub(super) async fn run(self, mut config: Config) -> Result<Exit> {
        config.agent_diagnostic_forks = self.forks.unwrap_or(config.agent_diagnostic_forks);
        config.check().context("--forks")?;
        let report = run_cycle(&Engine::new(config)?, &FolderSource::new(self.path)).await?;
        print(&match self.format {
            Format::Text => report.to_text(),
            Format::Json => json(&report)?,
            Format::Markdown => report.to_markdown(),
        })?;
        Ok(match report.outcome {
            _ if !report.verification.ok => Exit::NotVerified,
            Outcome::Failed => Exit::CouldNotDiagnose,
            _ => Exit::Done,
        })
    }
}
