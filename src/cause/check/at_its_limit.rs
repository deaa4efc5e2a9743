//! Has a resource that it names run out?

use super::{Answer, Check, Trial};
use crate::record::{Finding, Levels, Look, Signal};

pub(super) const CHECK: Check =
    Check { name: "at_its_limit", unfitted: 1.0, settled_by: &[Look::Others, Look::Parts], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let full = trial.draft.evidence.iter().find(|finding| has_run_out(finding))?;
    Answer::of(full.weight, format!("The {} of {} has run out.", full.signal.resource(), full.component))
}

/// By its level or, where it has none, by the component's own word.
fn has_run_out(finding: &Finding) -> bool {
    let is_resource = finding.signal.can_run_out() || finding.signal == Signal::Locks;
    is_resource && finding.levels().is_none_or(Levels::is_full)
}
