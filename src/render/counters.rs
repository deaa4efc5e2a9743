//! The scores and counters of a report, which only `--verbose` shows.

use super::words::usage;
use crate::{
    record::{ForkStatus, Report},
    text::counted,
};

/// The suspects whose scores are shown.
const SUSPECTS: usize = 5;

pub(super) fn lines(report: &Report) -> Vec<String> {
    if report.forks.is_empty() {
        return Vec::new();
    }
    let lines = [scores(report), Some(endings(report)), untested(report), Some(usage(&report.usage)), tokens(report)];
    lines.into_iter().flatten().collect()
}

fn untested(report: &Report) -> Option<String> {
    let untested = &report.untested_hypotheses;
    (!untested.is_empty()).then(|| format!("Not tested: {}.", untested.join("; ")))
}

/// What a model cost is the one counter that everyone sees.
pub(super) fn cost(report: &Report) -> Option<String> {
    let price = report.usage.cost.map_or(String::new(), |cost| format!(", at a cost of {cost:.4}"));
    (report.usage.tokens > 0).then(|| format!("The model used {} tokens{price}.", report.usage.tokens))
}

fn scores(report: &Report) -> Option<String> {
    let scored = report.suspects.iter().filter(|suspect| suspect.score > 0.0).take(SUSPECTS);
    let scored: Vec<String> = scored.map(|suspect| format!("{} {:.2}", suspect.component, suspect.score)).collect();
    (!scored.is_empty()).then(|| format!("Suspects by score: {}.", scored.join(", ")))
}

fn endings(report: &Report) -> String {
    let mut endings = Vec::new();
    for status in [ForkStatus::Concluded, ForkStatus::Refuted, ForkStatus::Inconclusive, ForkStatus::Failed] {
        let count = report.forks.iter().filter(|fork| fork.status == status).count();
        if count > 0 {
            endings.push(format!("{count} {}", status.as_str()));
        }
    }
    format!(
        "{} ({} reasoner): {}. {} {}, {} rejected.",
        counted(report.forks.len(), "fork"),
        report.reasoner,
        endings.join(", "),
        counted(report.claims.len(), "claim"),
        if report.verification.ok { "verified" } else { "NOT verified" },
        counted(report.rejected_quotes.len(), "quote"),
    )
}

fn tokens(report: &Report) -> Option<String> {
    let by_fork: Vec<u64> =
        report.forks.iter().map(|fork| fork.usage.tokens_in.saturating_add(fork.usage.tokens_out)).collect();
    if by_fork.iter().all(|tokens| *tokens == 0) {
        return None;
    }
    let figures: Vec<String> = by_fork.iter().map(u64::to_string).collect();
    Some(format!("Tokens by fork, shared calls included: {}", figures.join(", ")))
}
