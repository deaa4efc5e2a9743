//! Decides which hypotheses get a fork.

use std::sync::Arc;

use crate::{
    config::{Config, Hypothesis},
    detect::{Baseline, cause_among},
    reasoner::Task,
};

pub(crate) struct Seeds {
    pub(crate) tasks: Vec<Task>,
    /// The statements of the hypotheses that got no fork.
    pub(crate) untested: Vec<String>,
    /// Says so if there are fewer forks than were asked for.
    pub(crate) note: Option<String>,
}

impl Seeds {
    pub(crate) fn new(config: &Config, baseline: &Arc<Baseline>) -> Self {
        let task = |fork, hypothesis| Task::diagnose(fork, hypothesis, baseline.clone());
        let wanted = config.agent_diagnostic_forks;
        if wanted == 1 {
            return Self { tasks: vec![task(0, None)], untested: Vec::new(), note: None };
        }
        let mut hypotheses = config.hypotheses_for(baseline.anomaly().anomaly_type);
        hypotheses.sort_by_cached_key(|hypothesis| promise(hypothesis, baseline));
        let count = wanted.min(hypotheses.len());
        let untested = hypotheses.split_off(count).into_iter().map(|hypothesis| hypothesis.statement).collect();
        Self {
            tasks: hypotheses.into_iter().enumerate().map(|(fork, hypothesis)| task(fork, Some(hypothesis))).collect(),
            untested,
            note: (count < wanted)
                .then(|| format!("Forks were capped at {count}, the number of hypotheses; {wanted} were asked for.")),
        }
    }
}

/// Lower is better. With few forks, the hypothesis that fits a contender must not be the one left out, and one that
/// the data can test is worth more than one that it cannot.
fn promise(hypothesis: &Hypothesis, baseline: &Baseline) -> (usize, bool) {
    let contenders = baseline.contenders();
    let fits = contenders.iter().position(|suspect| {
        let cause = cause_among(&baseline.moved(&suspect.component).collect::<Vec<_>>());
        let changed = hypothesis.changes && baseline.recent_changes(&suspect.component).next().is_some();
        cause.map_or(changed, |cause| hypothesis.signals.contains(&cause.signal))
    });
    let changed = hypothesis.changes
        && contenders.iter().any(|suspect| baseline.recent_changes(&suspect.component).next().is_some());
    let mut measured = contenders.iter().flat_map(|suspect| baseline.shifts(&suspect.component));
    let testable = (hypothesis.changes && baseline.telemetry.changes.is_some())
        || measured.any(|shift| hypothesis.signals.contains(&shift.signal));
    (fits.unwrap_or(contenders.len() + usize::from(!changed)), !testable)
}
