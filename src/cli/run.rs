//! What the commands that run an executor share: their flags, their engine and their trace.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::Format;
use crate::{config::Config, engine::Engine, record::Trace, source::Corpus};

#[derive(Args)]
pub(super) struct RunOptions {
    /// Your own documents: a folder, a file or an http(s) URL, in Markdown, text or HTML. Repeat it for more
    #[arg(long, value_name = "PLACE")]
    corpus: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Write each plan, probe, reasoner call and board hit to FILE, in agent-harness-eval's format
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Stop after this many reasoner calls, and report what was found
    #[arg(long, value_name = "N", help_heading = "Budget")]
    max_calls: Option<u64>,
    /// Stop after about this many model tokens
    #[arg(long, value_name = "N", help_heading = "Budget")]
    max_tokens: Option<u64>,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", help_heading = "Budget")]
    max_seconds: Option<f64>,
}

impl RunOptions {
    pub(super) async fn engine(&self, mut config: Config) -> Result<Engine> {
        config.corpus.extend(self.corpus.iter().cloned());
        config.budget.calls = self.max_calls.or(config.budget.calls);
        config.budget.tokens = self.max_tokens.or(config.budget.tokens);
        config.budget.seconds = self.max_seconds.or(config.budget.seconds);
        let corpus = Corpus::load(&config).await?;
        Ok(Engine::new(config)?.with_corpus(corpus))
    }

    /// Opened before the run, so that a wrong path costs no work.
    pub(super) fn trace_file(&self) -> Result<TraceFile> {
        let create =
            |path: &PathBuf| File::create(path).with_context(|| format!("cannot write the trace {}", path.display()));
        Ok(TraceFile(self.trace.as_ref().map(create).transpose()?))
    }
}

pub(super) struct TraceFile(Option<File>);

impl TraceFile {
    pub(super) fn add(&mut self, trace: &Trace<'_>) -> Result<()> {
        let Some(file) = &mut self.0 else { return Ok(()) };
        writeln!(file, "{}", serde_json::to_string(trace)?).context("cannot write the trace")
    }
}
