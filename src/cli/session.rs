//! `forkdx session`

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{
    Exit, Format,
    ask::{AskOptions, Asker, exit, shown},
    json, print,
};
use crate::{config::Config, record::Answer, source::read_text, text::counted};

/// Related questions, of which the later ones come back to earlier topics.
const BUILT_IN: &str = include_str!("../../corpus/questions.txt");

#[derive(Args)]
pub(super) struct Session {
    /// The questions, each in quotes. With none, and neither --file nor --n, they are read from standard input
    questions: Vec<String>,
    /// Read questions from FILE, one a line
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Ask this many built-in, related questions, to show what the board saves
    #[arg(long, short, value_name = "N")]
    n: Option<usize>,
    #[command(flatten)]
    options: AskOptions,
}

fn question_in(line: &str) -> Option<&str> {
    Some(line.trim()).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Session {
    /// `None` if the questions are to come from standard input.
    fn listed(&self) -> Result<Option<Vec<String>>> {
        if self.questions.is_empty() && self.file.is_none() && self.n.is_none() {
            return Ok(None);
        }
        let built_in: Vec<&str> = BUILT_IN.lines().filter_map(question_in).collect();
        ensure!(
            self.n.is_none_or(|n| (1..=built_in.len()).contains(&n)),
            "--n must be between 1 and {}",
            built_in.len()
        );
        let file = self.file.as_deref().map(read_text).transpose()?.unwrap_or_default();
        let own = self.questions.iter().map(String::as_str).chain(file.split(['\n', '\r'])).filter_map(question_in);
        let questions: Vec<String> =
            built_in.into_iter().take(self.n.unwrap_or(0)).chain(own).map(str::to_owned).collect();
        ensure!(!questions.is_empty(), "there are no questions. Write one a line");
        Ok(Some(questions))
    }

    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let mut listed = self.listed()?.map(Vec::into_iter);
        let format = self.options.run.format;
        let mut asker = Asker::open(&self.options, config).await?;
        let mut typed = BufReader::new(tokio::io::stdin()).lines();
        let mut answers: Vec<Answer> = Vec::new();
        loop {
            let line = match &mut listed {
                Some(questions) => questions.next(),
                None => {
                    if io::stdin().is_terminal() {
                        eprint!(
                            "{}? ",
                            if answers.is_empty() { "Ask a question, or press Ctrl-D to end.\n" } else { "" }
                        );
                    }
                    let line = typed.next_line().await?.filter(|line| !matches!(line.trim(), "exit" | "quit"));
                    asker.refresh().await?;
                    line
                }
            };
            let Some(line) = line else { break };
            let Some(question) = question_in(&line) else { continue };
            let answer = asker.ask(question, None).await?;
            if format != Format::Json && !self.options.run.is_preview() {
                print(&(shown(&answer, format)? + "\n"))?;
            }
            asker.save()?;
            answers.push(answer);
        }
        self.options.run.print(&summary(&answers, format)?)?;
        Ok(answers.iter().map(exit).max().unwrap_or(Exit::Done))
    }
}

fn summary(answers: &[Answer], format: Format) -> Result<String> {
    let calls: u64 = answers.iter().map(|answer| answer.usage.llm_calls).sum();
    let saved: u64 = answers.iter().map(|answer| answer.usage.skipped_by_memory).sum();
    if format == Format::Json {
        return json(&json!({ "answers": answers, "llm_calls": calls, "skipped_by_memory": saved }));
    }
    Ok(format!(
        "Session: {} took {}; the board saved {saved} of {}.\n",
        counted(answers.len(), "question"),
        counted(calls as usize, "call"),
        calls + saved
    ))
}
