//! `forkdx verify`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::Value;

use super::{Exit, Format, json, print};
use crate::{
    config::Config,
    corpus::Corpus,
    pool, probe,
    probe::Compared,
    record::{Answer, Report, SCHEMA_VERSION, SourceId, Verification},
    render::printable,
    source,
    source::{FolderSource, Source},
    text::{counted, listed},
};

#[derive(Args)]
pub(super) struct Verify {
    /// A report or an answer that was saved with --format json
    report: PathBuf,
    /// Also read this incident, or an answer's corpus, again, and fail if a source has changed
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Verify {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let not_a_report = || {
            format!(
                "{} is not a forkdx report. Save one with `forkdx diagnose PATH --format json`",
                self.report.display()
            )
        };
        let saved: Value = serde_json::from_str(&source::read_text(&self.report)?).with_context(not_a_report)?;
        if let Some(version) = saved["schema_version"].as_u64().filter(|version| *version > SCHEMA_VERSION.into()) {
            bail!(
                "{} has schema_version {version}, and this forkdx reads up to {SCHEMA_VERSION}. Upgrade forkdx",
                self.report.display()
            );
        }
        let count = |field: &str, noun| counted(saved[field].as_array().map_or(0, Vec::len), noun);
        let checked = format!("{} against {}", count("claims", "claim"), count("sources", "source"));
        let Compared { problems, not_compared } = if saved.get("question").is_some() {
            self.check_answer(serde_json::from_value(saved).with_context(not_a_report)?, config).await?
        } else {
            self.check_report(serde_json::from_value(saved).with_context(not_a_report)?, config).await?
        };
        let verification = Verification { not_compared, ..Verification::of(problems) };
        let problems: String =
            verification.problems.iter().map(|problem| format!("- {}\n", printable(problem))).collect();
        print(&match self.format {
            Format::Json => json(&verification)?,
            _ if verification.ok => format!("Verified {checked}{}.\n", self.of_the_data(&verification)),
            _ => format!("Verification failed:\n{problems}"),
        })?;
        Ok(Exit::of(&verification, false))
    }

    /// What can be said of the data, where no source has changed.
    fn of_the_data(&self, Verification { not_compared, .. }: &Verification) -> String {
        match not_compared.len() {
            _ if self.against.is_none() => String::new(),
            0 => ", none changed".into(),
            count => format!(
                ". {} cannot be compared with the data, since the report has no digest of it: {}. No other has changed",
                counted(count, "source"),
                printable(&listed(not_compared.iter().map(SourceId::as_str)))
            ),
        }
    }

    async fn check_report(&self, report: Report, config: Config) -> Result<Compared> {
        let problems = report.verify().problems;
        let mut compared = Compared::default();
        if let Some(path) = &self.against {
            let telemetry = FolderSource::new(path).read(&config).await?;
            compared = pool::compute(move || probe::compare_sources(&report, telemetry, &config)).await;
        }
        compared.problems.splice(..0, problems);
        Ok(compared)
    }

    async fn check_answer(&self, answer: Answer, mut config: Config) -> Result<Compared> {
        let mut problems = answer.verify().problems;
        if let Some(path) = &self.against {
            config.corpus.push(path.to_string_lossy().into_owned());
            problems.extend(probe::changed_passages(&answer, &Corpus::load(&config).await?));
        }
        Ok(Compared { problems, ..Compared::default() })
    }
}
