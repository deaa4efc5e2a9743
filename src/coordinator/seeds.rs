//! Decides which hypotheses get a fork.

use std::sync::Arc;

use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::forks::panic_message;
use crate::{
    cause,
    config::{Budget, Config, Hypothesis, HypothesisMode, Redactor},
    corpus::topic,
    detect::Analysis,
    executor::{Executor, Ledger},
    reasoner::Task,
    record::TraceStep,
};

pub(crate) struct Seeds {
    pub(crate) tasks: Vec<Task>,
    /// The statements of the hypotheses that got no fork.
    pub(crate) untested: Vec<String>,
    pub(crate) notes: Vec<String>,
    /// What is left for the forks.
    pub(crate) budget: Budget,
    pub(crate) trace: Vec<TraceStep>,
}

impl Seeds {
    pub(crate) async fn new(executor: &Arc<Executor>, analysis: &Arc<Analysis>) -> Self {
        let config = &executor.config;
        if config.agent_hypothesis_mode != HypothesisMode::Llm || config.agent_diagnostic_forks == 1 {
            return Self::of(cause::seeds(config, analysis), config, analysis);
        }
        let ledger = Arc::new(executor.ledger(None, config.budget));
        let seeds = match proposed_hypotheses(executor, analysis, &ledger).await {
            Ok(proposed) => Self::of(proposed, config, analysis),
            Err(reason) => {
                let mut seeds = Self::of(cause::seeds(config, analysis), config, analysis);
                let note = format!("The hypotheses are those of map mode, since the reasoner gave none: {reason}.");
                seeds.notes.push(Redactor::new(config).mask(&note));
                seeds
            }
        };
        Self { budget: ledger.left(), trace: ledger.take_trace(), ..seeds }
    }

    fn of(mut hypotheses: Vec<Hypothesis>, config: &Config, analysis: &Arc<Analysis>) -> Self {
        let mut seeds = Self {
            tasks: Vec::new(),
            untested: Vec::new(),
            notes: Vec::new(),
            budget: config.budget,
            trace: Vec::new(),
        };
        let wanted = config.agent_diagnostic_forks;
        if wanted == 1 {
            seeds.tasks.push(Task::diagnose(0, None, analysis.clone()));
            return seeds;
        }
        let count = wanted.min(hypotheses.len());
        if count < wanted {
            seeds
                .notes
                .push(format!("Forks were capped at {count}, the number of hypotheses; {wanted} were asked for."));
        }
        seeds.untested = hypotheses.split_off(count).into_iter().map(|hypothesis| hypothesis.statement).collect();
        for (fork, hypothesis) in hypotheses.into_iter().enumerate() {
            seeds.tasks.push(Task::diagnose(fork, Some(hypothesis), analysis.clone()));
        }
        seeds
    }
}

/// Asks the reasoner in a task of its own, so that a panic or a hang costs only its proposals.
async fn proposed_hypotheses(
    executor: &Arc<Executor>,
    analysis: &Arc<Analysis>,
    ledger: &Arc<Ledger>,
) -> Result<Vec<Hypothesis>, String> {
    let deadline = executor.config.fork_deadline();
    let task = Task::diagnose(0, None, analysis.clone());
    let executor = executor.clone();
    let ledger = ledger.clone();
    let asking = async move { executor.hypothesize(&task, &ledger).await };
    match timeout(deadline, AbortOnDropHandle::new(tokio::spawn(asking.in_current_span()))).await {
        Ok(Ok(result)) => distinct(result.map_err(|error| error.to_string())?),
        Ok(Err(error)) => Err(panic_message(error)),
        Err(_) => Err("it timed out".into()),
    }
}

/// Without those that say the same in another order or tense.
fn distinct(mut hypotheses: Vec<Hypothesis>) -> Result<Vec<Hypothesis>, String> {
    let mut seen = std::collections::BTreeSet::from([topic("")]);
    hypotheses.retain(|hypothesis| seen.insert(topic(&hypothesis.statement)));
    if hypotheses.len() < 2 { Err("it proposed fewer than two distinct ones".into()) } else { Ok(hypotheses) }
}
