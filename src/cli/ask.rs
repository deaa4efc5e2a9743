//! `forkdx ask`

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{
    Exit, Format, asked_incident, json,
    run::{RunOptions, TraceFile},
};
use crate::{
    board::Board,
    config::Config,
    corpus::Corpus,
    engine::Engine,
    question::{Asked, ask, ask_about},
    record::{Answer, AnswerVerdict, Trace},
};

#[derive(Args)]
pub(super) struct Ask {
    /// The question
    #[arg(required = true)]
    question: Vec<String>,
    /// Ask about this incident: a folder or an archive, or the id of one of a running service
    #[arg(long, value_name = "FOLDER|ID")]
    incident: Option<String>,
    /// The service that has the incident. Its token goes in FORKDX_TOKEN [default: the config's `listen`]
    #[arg(long, env = "FORKDX_SERVER", value_name = "URL")]
    server: Option<String>,
    #[command(flatten)]
    options: AskOptions,
}

#[derive(Args)]
pub(super) struct AskOptions {
    /// Keep findings in FILE, and reuse them in later runs
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    pub(super) run: RunOptions,
}

impl Ask {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let question = self.question.join(" ");
        ensure!(!question.trim().is_empty(), "the question is empty");
        let mut asker = Asker::open(&self.options, config).await?;
        let incident = match &self.incident {
            Some(incident) => Some(asked_incident::open(incident, self.server, &asker.engine).await?),
            None => None,
        };
        let answer = asker.ask(&question, incident).await?;
        self.options.run.print(&shown(&answer, self.options.run.format)?)?;
        asker.save()?;
        Ok(exit(&answer))
    }
}

/// An engine with its board and its trace.
pub(super) struct Asker {
    engine: Engine,
    board: Board,
    board_file: Option<PathBuf>,
    trace: TraceFile,
}

impl Asker {
    pub(super) async fn open(options: &AskOptions, config: Config) -> Result<Self> {
        let board = options.board.as_deref().map(Board::open).transpose()?.unwrap_or_default();
        Ok(Self {
            engine: options.run.engine(config).await?,
            board,
            // A preview's findings are not the model's.
            board_file: options.board.clone().filter(|_| !options.run.is_preview()),
            trace: options.run.trace_file()?,
        })
    }

    /// Reads the corpus again if one of its files has changed.
    pub(super) async fn refresh(&mut self) -> Result<()> {
        if self.engine.corpus.is_stale() {
            let mut config = (*self.engine.config).clone();
            // A file that was there at the start and is gone now is a document that disappeared, not a typing error.
            config.corpus.retain(|place| place.contains("://") || std::path::Path::new(place).exists());
            self.engine = self.engine.clone().with_corpus(Corpus::load(&config).await?);
        }
        Ok(())
    }

    pub(super) async fn ask(&mut self, question: &str, incident: Option<Asked>) -> Result<Answer> {
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("Making vectors for {pos} of {len} documents, once. {eta} left")?);
        let shown = bar.clone();
        self.engine.vector_progress = Arc::new(move |done, all| {
            shown.set_length(all as u64);
            shown.set_position(done as u64);
        });
        let answer = match incident {
            Some(asked) => ask_about(&self.engine, question, asked, &mut self.board).await,
            None => ask(&self.engine, question, &mut self.board).await,
        };
        bar.finish_and_clear();
        let claims: Vec<&str> = answer.claims.iter().map(|claim| claim.text.as_str()).collect();
        let meta = json!({ "success": answer.verdict == AnswerVerdict::Answered, "answer": claims.join("\n"), "usage": answer.usage });
        self.trace.add(&Trace::new(&answer.question, &answer.reasoner, answer.started_at, &answer.trace, meta))?;
        Ok(answer)
    }

    pub(super) fn save(&self) -> Result<()> {
        Ok(self.board_file.iter().try_for_each(|path| self.board.save(path))?)
    }
}

pub(super) fn shown(answer: &Answer, format: Format) -> Result<String> {
    match format {
        Format::Text => Ok(answer.to_text()),
        Format::Json => json(answer),
        Format::Html => Ok(answer.to_html()),
        Format::Markdown => Ok(answer.to_markdown()),
    }
}

pub(super) fn exit(answer: &Answer) -> Exit {
    Exit::of(&answer.verification, answer.verdict == AnswerVerdict::Failed)
}
