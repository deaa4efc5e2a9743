//! `forkdx eval`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use futures::{StreamExt, stream};
use indicatif::ProgressBar;
use serde_json::json;

use super::{Exit, Format, json, print};
use crate::{
    config::{Config, WeightsFile},
    corpus::Corpus,
    engine::Engine,
    eval,
    eval::{Bin, Figure, Scores, Set, Systems, calibration, grade, lesson, recommend},
    render::printable,
    text::{clip, counted},
};

#[derive(Args)]
pub(super) struct Eval {
    /// A folder of incident folders with a labels.csv (case,component,fault), or of healthy ones without; or of such sets
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The fork counts to compare, such as 1,2,4,8 [default: agent_diagnostic_forks]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    forks: Vec<usize>,
    /// Hide each case's alert, so that detection must find the onset
    #[arg(long)]
    no_alert: bool,
    /// Fit the checks' weights to these sets, and write them here. Each system is scored with a fit that left it out
    #[arg(long, value_name = "FILE")]
    fit: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Eval {
    pub(super) async fn run(self, config: Config) -> Result<Exit> {
        let counts = if self.forks.is_empty() { vec![config.agent_diagnostic_forks] } else { self.forks.clone() };
        ensure!(!counts.contains(&0), "--forks needs counts of at least 1");
        let mut sets: Vec<Set> = Vec::new();
        for folder in &self.folders {
            sets.extend(eval::sets(folder, eval::Unlabelled::Refuse)?);
        }
        let corpus = Corpus::load(&config).await?;
        let engine = Engine::new(config)?.with_corpus(corpus);
        let passes = counts.len() + usize::from(self.fit.is_some());
        let progress = ProgressBar::new((passes * sets.iter().map(|set| set.cases.len()).sum::<usize>()) as u64);
        let systems = match &self.fit {
            Some(file) => Some(self.fit(&engine, &sets, file, &progress).await?),
            None => None,
        };
        let mut all = Vec::new();
        for set in &sets {
            let held_out = systems.as_ref().map(|systems| systems.fitted(engine.config.weights(), Some(&set.name)));
            let weights = held_out.map(|weights| WeightsFile(weights.into())).or(engine.config.weights.clone());
            for &forks in &counts {
                let engine = engine.adjusted(|config| {
                    config.agent_diagnostic_forks = forks;
                    config.weights.clone_from(&weights);
                });
                // One at a time, so that each case's time is its own.
                let grades = stream::iter(&set.cases).then(|case| grade(&engine, case, !self.no_alert));
                all.push(Scores::new(&set.name, forks, grades.inspect(|_| progress.inc(1)).collect().await));
            }
        }
        progress.finish_and_clear();
        let bins = calibration(all.iter().filter(|scores| Some(&scores.forks) == counts.last()));
        print(&match self.format {
            Format::Json => json(&json!({ "sets": all, "calibration": bins, "recommended_forks": recommend(&all) }))?,
            _ => text(&all, counts.len(), &bins, self.fit.as_deref().zip(systems.as_ref())),
        })?;
        Ok(Exit::Done)
    }

    /// Writes the weights that are fitted on all sets.
    async fn fit(&self, engine: &Engine, sets: &[Set], file: &Path, progress: &ProgressBar) -> Result<Systems> {
        // A fit needs the candidates alone, so no model is asked.
        let offline = engine.without_model();
        let mut systems = Systems::default();
        for set in sets {
            for case in &set.cases {
                if let Some(lesson) = lesson(&offline, case, !self.no_alert).await {
                    systems.add(&set.name, lesson);
                }
                progress.inc(1);
            }
        }
        ensure!(
            systems.incidents() > 0,
            "there is nothing to fit: no case has both a labelled component and a finding"
        );
        let weights = toml::to_string(&systems.fitted(engine.config.weights(), None))?;
        let text = format!("# Written by `forkdx eval --fit`, from {}.\n\n{weights}", extent(&systems));
        std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(systems)
    }
}

fn extent(systems: &Systems) -> String {
    format!("{} of {}", counted(systems.incidents(), "incident"), counted(systems.count(), "system"))
}

/// `all` has `counts` runs of each set, one after another.
fn text(all: &[Scores], counts: usize, bins: &[Bin], fitted: Option<(&Path, &Systems)>) -> String {
    let mut lines = Vec::new();
    for runs in all.chunks(counts) {
        let last = &runs[runs.len() - 1];
        lines.push(last.set.clone());
        lines.push(row("", runs.iter().map(|scores| counted(scores.forks, "fork"))));
        for figure in &last.figures {
            lines.push(row(figure.name, runs.iter().map(|scores| cell(scores, figure.name))));
        }
        lines.extend(misses(last));
        lines.push(String::new());
    }
    for Bin { from, to, cases, stated, right } in bins {
        let answers = counted(*cases, "answer");
        lines.push(format!("Probability {from:.1} to {to:.1}: {answers}, stated {stated:.2}, right {right:.2}"));
    }
    lines.push("Ranges are 95% intervals.".into());
    if let Some((file, systems)) = fitted {
        lines.push(match systems.count() {
            1 => "These figures are from before the fit, since there is no other system to fit on.".into(),
            _ => "Each set was scored with weights fitted without its own system.".into(),
        });
        let file = file.display();
        lines.push(format!("Wrote the weights fitted on {}. To use them, set weights = \"{file}\".", extent(systems)));
    }
    if let Some(forks) = recommend(all) {
        let reason = "No count had fewer silent wrong answers, or as few and more right ones";
        lines.push(format!("Recommended: agent_diagnostic_forks = {forks}. {reason}."));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn row(name: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells.map(|cell| format!("{cell:<26}")).collect();
    format!("  {name:<17}{}", cells.trim_end())
}

fn cell(scores: &Scores, name: &str) -> String {
    match scores.figures.iter().find(|figure| figure.name == name) {
        Some(Figure { mean, interval: Some([low, high]), cases, .. }) => {
            format!("{mean:.2} ({low:.2}-{high:.2}) of {cases}")
        }
        Some(figure) => format!("{:.2}", figure.mean),
        None => "-".into(),
    }
}

fn misses(scores: &Scores) -> Vec<String> {
    if scores.misses.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("  Misses with {}", counted(scores.forks, "fork"))];
    for miss in &scores.misses {
        let place = miss.rank.map_or("not listed".into(), |rank| format!("place {rank}"));
        let warned = if miss.warned { "flagged" } else { "SILENT" };
        let truth = miss.expected.as_ref().map_or(String::new(), |name| format!(" [{warned}; it was {name}, {place}]"));
        lines.push(format!("    {}  {}{truth}", miss.case, clip(&miss.headline, 100)));
    }
    lines
}
