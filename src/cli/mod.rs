//! The command line: one file a command.
//!
//! It touches the terminal, files and the network.

mod ask;
mod asked_incident;
mod backtest;
mod check;
mod database;
mod diagnose;
mod download;
mod eval;
mod export;
mod incidents;
mod init;
mod live;
mod manual;
mod mcp;
mod plugin;
#[cfg(test)]
mod reference;
mod replay;
mod run;
mod serve;
mod session;
mod trace_flags;
mod verify;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{ArgAction, Args, CommandFactory, Parser, Subcommand, ValueEnum};
use tracing_subscriber::EnvFilter;

use crate::{
    config::{Config, DateOrder, Redactor},
    record::Verification,
    render::printable,
};

/// Finds the cause of a production incident, and backs every claim with a checked quote.
#[derive(Parser)]
#[command(
    name = "forkdx",
    version,
    after_help = "Exit codes: 0 done, 1 could not diagnose, 2 bad usage or input, 3 verification failed."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
    /// Show a diagnosis' scores and counters, and log each step to standard error. FORKDX_LOG takes a filter
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// Write logs as JSON lines
    #[arg(long, global = true, env = "FORKDX_LOG_JSON")]
    log_json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Diagnose an incident folder, one metrics file, a Kubernetes cluster, or what a Prometheus server shows
    Diagnose(Box<diagnose::Diagnose>),
    /// Answer a question from the runbooks, the built-in notes and your own documents
    Ask(ask::Ask),
    /// Answer a series of questions on one board
    Session(session::Session),
    /// Download three small models, 510 MB in all, with which `ask` finds answers in other words than the question's
    Download,
    /// Check a saved JSON report or answer from scratch
    Verify(verify::Verify),
    /// Score diagnoses of labelled incidents, and compare fork counts
    Eval(eval::Eval),
    /// Replay days or weeks with the service's settings, and list the incidents and messages that there would have been
    Backtest(backtest::Backtest),
    /// Watch systems, diagnose on a schedule and on alerts, and tell people
    Serve(serve::Serve),
    /// List, show and act on the incidents of a running service
    Incidents(incidents::Incidents),
    /// Serve diagnose, ask, verify and incident look-up as MCP tools, on standard input and output
    Mcp(mcp::Mcp),
    /// Write a commented config from what a Prometheus server has
    Init(init::Init),
    /// Validate the config and try each service that it names, or show how a folder is understood
    Check(Box<check::Check>),
    /// Copy the service's SQLite database, consistently, while it runs
    Backup(database::Backup),
    /// Copy a stopped service's SQLite database into PostgreSQL
    Migrate(database::Migrate),
    /// Print a completion script for a shell
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Man),
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
struct Settings {
    /// A TOML config file. FORKDX_<KEY> variables override it, and flags override both
    #[arg(long, global = true, env = "FORKDX_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// The zone of times that name none, such as Europe/Berlin or +02:00 [default: UTC]
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    timezone: Option<String>,
    /// How to read a date such as 03/04/2026
    #[arg(long, global = true, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// The strftime format of the times in an unusual log, such as "%y%m%d %H%M%S". Repeat it for more
    #[arg(long, global = true, value_name = "FORMAT")]
    time_format: Vec<String>,
}

impl Settings {
    fn load(self) -> Result<Config> {
        let mut config = Config::load(self.config.as_deref())?;
        config.timezone = self.timezone.or(config.timezone);
        config.date_order = self.date_order.or(config.date_order);
        config.time_format.splice(..0, self.time_format);
        if config.cache_folder().is_some_and(|cache| crate::corpus::is_downloaded(&cache)) {
            config.embeddings.get_or_insert_default();
        }
        config.zone().context("--timezone")?;
        Ok(config)
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    /// One file with charts, for `diagnose`, `ask` and `backtest`
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    CouldNotDiagnose = 1,
    BadInput = 2,
    NotVerified = 3,
}

impl Exit {
    fn of(verification: &Verification, failed: bool) -> Self {
        match (verification.ok, failed) {
            (false, _) => Self::NotVerified,
            (true, true) => Self::CouldNotDiagnose,
            (true, false) => Self::Done,
        }
    }
}

/// The whole of the `forkdx` binary.
#[tokio::main]
pub async fn main() -> ExitCode {
    let cli = Cli::parse_from(plugin::arguments(Cli::command));
    cli.start_logging();
    if matches!(cli.command, Command::Diagnose(_)) {
        crate::config::load_built_in_meanwhile();
    }
    let config = cli.settings.load();
    let redactor = config.as_ref().map(Redactor::new).unwrap_or_default();
    let ended = match config {
        Ok(config) => cli.command.run(config, cli.verbose > 0).await,
        Err(error) => Err(error),
    };
    let exit = ended.unwrap_or_else(|error| {
        eprintln!("error: {}", printable(&redactor.mask(&format!("{error:#}"))));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

impl Cli {
    fn start_logging(&self) {
        let level = match self.command {
            _ if self.verbose > 0 => "forkdx=debug,warn",
            Command::Serve(_) => "forkdx=info,warn",
            _ => "warn",
        };
        let filter = EnvFilter::try_from_env("FORKDX_LOG").unwrap_or_else(|_| EnvFilter::new(level));
        let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(io::stderr);
        if self.log_json { logs.json().flatten_event(true).init() } else { logs.init() }
    }
}

impl Command {
    async fn run(self, config: Config, verbose: bool) -> Result<Exit> {
        match self {
            Self::Diagnose(command) => command.run(config, verbose).await,
            Self::Ask(command) => command.run(config).await,
            Self::Session(command) => command.run(config).await,
            Self::Download => download::run(config).await,
            Self::Verify(command) => command.run(config).await,
            Self::Eval(command) => command.run(config).await,
            Self::Backtest(command) => command.run(config).await,
            Self::Serve(command) => command.run(config).await,
            Self::Incidents(command) => command.run(config).await,
            Self::Mcp(command) => command.run(config).await,
            Self::Init(command) => command.run(config).await,
            Self::Check(command) => command.run(config).await,
            Self::Backup(command) => command.run(config).await,
            Self::Migrate(command) => command.run(config).await,
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
