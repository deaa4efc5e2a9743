//! What the commands that run an executor share: their flags, their engine and their trace.

use std::{
    fs::File,
    io::Write,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Format, json, print};
use crate::{
    config::{Config, ModelConfig},
    corpus::Corpus,
    engine::Engine,
    reasoner::{Recording, Transport},
    record::Trace,
    render::printable,
    text::counted,
};

#[derive(Args)]
pub(super) struct RunOptions {
    /// Your own documents: a folder, a file or an http(s) URL, in Markdown, HTML, reStructuredText, AsciiDoc or text. Repeat it for more
    #[arg(long, value_name = "PLACE")]
    corpus: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Write each plan, probe, reasoner call and board hit to FILE, in agent-harness-eval's format
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Print the prompts that a model would get, in place of the result, and send nothing
    #[arg(long, help_heading = "Model", conflicts_with_all = ["record", "replay"])]
    show_prompts: bool,
    /// Save the model's replies in FILE
    #[arg(long, value_name = "FILE", help_heading = "Model", conflicts_with = "replay")]
    record: Option<PathBuf>,
    /// Take the model's replies from FILE, with no server
    #[arg(long, value_name = "FILE", help_heading = "Model")]
    replay: Option<PathBuf>,
    #[arg(skip)]
    prompts: Arc<Mutex<Vec<String>>>,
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
        let transport = self.transport(&mut config)?;
        let corpus = Corpus::load(&config).await?;
        Ok(Engine::with_transport(config, transport)?.with_corpus(corpus))
    }

    fn transport(&self, config: &mut Config) -> Result<Transport> {
        if self.show_prompts {
            config.model.get_or_insert_with(|| {
                let mut model = ModelConfig::default();
                model.name = "any".into();
                model
            });
            return Ok(Transport::Preview(self.prompts.clone()));
        }
        if self.record.is_none() && self.replay.is_none() {
            return Ok(Transport::Live);
        }
        ensure!(config.model.is_some(), "--record and --replay need a [model] table. Pass the config with --config");
        let recording = self
            .record
            .as_deref()
            .map(Recording::record)
            .or(self.replay.as_deref().map(Recording::replay))
            .transpose()?;
        Ok(recording.map_or(Transport::Live, |recording| Transport::Recorded(Arc::new(recording))))
    }

    pub(super) fn is_preview(&self) -> bool {
        self.show_prompts
    }

    /// Prints a run's result or, with --show-prompts, the prompts that it made.
    pub(super) fn print(&self, result: &str) -> Result<()> {
        if !self.show_prompts {
            return print(result);
        }
        let mut prompts = std::mem::take(&mut *self.prompts.lock().unwrap_or_else(PoisonError::into_inner));
        // Forks race, and the output should not.
        prompts.sort_by_cached_key(|prompt| {
            (["hypotheses", "plan", "finding"].map(|name| !prompt[4..].starts_with(name)), prompt.clone())
        });
        if self.format == Format::Json {
            return print(&json(&serde_json::json!({ "prompts": prompts }))?);
        }
        let lines = prompts.iter().flat_map(|prompt| prompt.lines()).map(|line| printable(line) + "\n");
        let count = counted(prompts.len(), "prompt");
        print(&format!(
            "{}{count}; nothing was sent. Later prompts follow the offline reasoner's plans, and a model's would differ.\n",
            lines.collect::<String>()
        ))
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
