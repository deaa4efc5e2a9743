//! `forkdx diagnose`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use super::{Exit, Format, json, run::RunOptions};
use crate::{
    config::Config,
    cycle::run_cycle,
    record::{Outcome, Trace},
    source::FolderSource,
};

#[derive(Args)]
pub(super) struct Diagnose {
    /// A folder with any of metrics.csv, logs/, topology.csv, changes.csv and alert.json; or one metrics file
    path: PathBuf,
    /// How many hypotheses to test at once [default: agent_diagnostic_forks, which is 1]
    #[arg(long, value_name = "N")]
    forks: Option<usize>,
    #[command(flatten)]
    options: RunOptions,
}

impl Diagnose {
    pub(super) async fn run(self, mut config: Config) -> Result<Exit> {
        config.agent_diagnostic_forks = self.forks.unwrap_or(config.agent_diagnostic_forks);
        config.check().context("--forks")?;
        let (engine, mut trace) = (self.options.engine(config).await?, self.options.trace_file()?);
        let report = run_cycle(&engine, &FolderSource::new(&self.path)).await?;
        self.options.print(&match self.options.format {
            Format::Text => report.to_text(),
            Format::Json => json(&report)?,
            Format::Markdown => report.to_markdown(),
        })?;
        let success = matches!(report.outcome, Outcome::Diagnosed | Outcome::Healthy);
        let meta = json!({ "success": success, "answer": report.headline(), "forks": report.forks.len(), "usage": report.usage });
        trace.add(&Trace::new(
            &self.path.to_string_lossy(),
            &report.reasoner,
            report.started_at,
            &report.trace,
            meta,
        ))?;
        Ok(Exit::of(&report.verification, report.outcome == Outcome::Failed))
    }
}
