//! `forkdx diagnose`

use std::{io::IsTerminal, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use clap::{Args, builder::PossibleValuesParser};
use indicatif::ProgressBar;
use jiff::Timestamp;
use serde_json::json;
use tokio::sync::Mutex;

use super::{
    Exit, Format, json,
    live::Live,
    replay::replay,
    run::{RunOptions, TraceFile},
};
use crate::{
    config::Config,
    cycle::run_cycle,
    engine::Engine,
    past::PastFolders,
    record::{Alert, Outcome, Report, Telemetry, Trace},
    render,
    render::TerminalStyle,
    source,
    source::{FolderSource, Past, Source, SourceError, examples},
};

#[derive(Args)]
pub(super) struct Diagnose {
    /// A folder with any of metrics.csv, logs/, kubernetes/, traces.csv, topology.csv, changes.csv and alert.json; one such file; a .zip or .tar.gz of the folder; or - for standard input
    path: Option<PathBuf>,
    /// Diagnose an incident that is built in, to see what a report is like
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "clear-cause", conflicts_with = "path")]
    #[arg(value_parser = PossibleValuesParser::new(examples::names()))]
    example: Option<String>,
    /// How many hypotheses to test at once [default: agent_diagnostic_forks, which is 1]
    #[arg(long, value_name = "N")]
    forks: Option<usize>,
    /// The alert, in the form of alert.json, in place of any that the source has
    #[arg(long, value_name = "FILE")]
    alert: Option<PathBuf>,
    /// Cite the most similar of the past incidents in DIR, a labelled set such as `incidents export` writes
    #[arg(long, value_name = "DIR")]
    history: Option<PathBuf>,
    /// Export what was read as a new incident folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    live: Live,
}

/// A source that has been read already, since a downloaded folder says how it is to be diagnosed.
struct AlreadyRead {
    source: Box<dyn Source>,
    reading: Mutex<Option<Result<Telemetry, SourceError>>>,
}

#[async_trait]
impl Source for AlreadyRead {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        self.source.entries_at(moment)
    }

    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        match self.reading.lock().await.take() {
            Some(reading) => reading,
            None => self.source.read(config).await,
        }
    }

    fn past(&self) -> Option<&dyn Past> {
        self.source.past()
    }
}

impl Diagnose {
    pub(super) async fn run(mut self, mut config: Config, verbose: bool) -> Result<Exit> {
        config.agent_diagnostic_forks = self.forks.unwrap_or(config.agent_diagnostic_forks);
        config.check().context("--forks")?;
        let unpacked = self.example.is_some().then(examples::unpacked).transpose()?;
        if let Some((folder, name)) = unpacked.as_ref().zip(self.example.as_ref()) {
            self.path = Some(folder.path().join(name));
        }
        let source = self.source(&mut config).await?;
        if let Some(folder) = &self.save {
            source::check_unused(folder)?;
        }
        let alerts = self.alerts(&config)?;
        let mut engine = self.engine(config).await?;
        let mut trace = self.options.trace_file()?;

        let spinner = show_progress(&mut engine);
        let diagnosed = self.diagnose(&engine, source, alerts).await;
        spinner.finish_and_clear();
        let report = diagnosed?;

        self.options.print(&match self.options.format {
            Format::Text => render::for_terminal(&report, terminal_style(), verbose),
            Format::Html => report.to_html(),
            Format::Json => json(&report)?,
            Format::Markdown => report.to_markdown(),
        })?;
        self.write_trace(&mut trace, &report)?;
        Ok(Exit::of(&report.verification, report.outcome == Outcome::Failed))
    }

    async fn source(&self, config: &mut Config) -> Result<Box<dyn Source>> {
        // A folder alone is not mixed with the servers of the config.
        if let Some(path) = self.path.as_ref().filter(|_| !self.live.is_asked_for()) {
            return Ok(Box::new(FolderSource::new(path)));
        }
        match self.live.servers(config).await?.together(self.path.as_ref()) {
            Some(sources) => Ok(Box::new(sources)),
            None => bail!(
                "name an incident folder, or a server with --prometheus, --kubernetes, --logs or another flag of --help. To see a report first, give --example"
            ),
        }
    }

    fn alerts(&self, config: &Config) -> Result<Option<Vec<Alert>>> {
        let Some(path) = &self.alert else { return Ok(None) };
        let alerts = source::read_alerts(&source::read_text(path)?, config);
        alerts.map(Some).with_context(|| path.display().to_string())
    }

    async fn engine(&self, config: Config) -> Result<Engine> {
        let mut engine = self.options.engine(config).await?;
        if let Some(set) = &self.history {
            engine.past = Some(Arc::new(PastFolders::open(set, self.path.as_deref(), &engine).context("--history")?));
        }
        Ok(engine)
    }

    async fn diagnose(&self, engine: &Engine, source: Box<dyn Source>, alerts: Option<Vec<Alert>>) -> Result<Report> {
        source.attend_to(&Vec::from_iter(alerts.iter().flatten().filter_map(|alert| alert.component.clone())));
        let mut reading = source.read(&engine.config).await;
        let mut to_save = None;
        let mut kept = None;
        if let Ok(telemetry) = &mut reading {
            if let Some(alerts) = alerts {
                telemetry.alerts = alerts;
            }
            if let Some(folder) = &self.save {
                source::mask(telemetry, &engine.config);
                // The copy shares the closer looks that the forks will add.
                to_save = Some((folder, telemetry.clone()));
            }
            kept = telemetry.kept.clone();
        }
        let source = AlreadyRead { source, reading: Mutex::new(Some(reading)) };
        let report = match &kept {
            Some(kept) => replay(engine, &source, kept, self.forks).await?,
            None => run_cycle(engine, &source).await?,
        };
        if let Some((folder, telemetry)) = to_save {
            source::save(&telemetry, &engine.config, folder)?;
        }
        Ok(report)
    }

    fn write_trace(&self, trace: &mut TraceFile, report: &Report) -> Result<()> {
        let meta = json!({
            "success": matches!(report.outcome, Outcome::Diagnosed | Outcome::Healthy),
            "answer": report.headline(),
            "forks": report.forks.len(),
            "usage": report.usage,
        });
        let task = self.path.as_ref().map_or("prometheus".into(), |path| path.display().to_string());
        trace.add(&Trace::new(&task, &report.reasoner, report.started_at, &report.trace, meta))
    }
}

fn show_progress(engine: &mut Engine) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message("Reading");
    let shared = spinner.clone();
    engine.progress = Arc::new(move |ended, all| shared.set_message(format!("{ended} of {all} forks have ended")));
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}

fn terminal_style() -> TerminalStyle {
    let is_colourless = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    match (std::io::stdout().is_terminal(), is_colourless) {
        (false, _) => TerminalStyle::Plain,
        (true, true) => TerminalStyle::Sparklines,
        (true, false) => TerminalStyle::Colour,
    }
}
