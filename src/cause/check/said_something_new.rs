//! Has it logged what it never did before, at any level? An error about something else does not count.

use super::{Answer, Check, Trial};
use crate::{
    cause::oddness,
    record::{Detail, Finding, Look},
};

pub(super) const CHECK: Check = Check { name: "said_something_new", unfitted: 1.0, settled_by: &[Look::Logs], ask };

/// This much surprise gives half the value.
const MUCH: f64 = 4.0;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let odd = trial.scene.oddness.of(trial.draft.component)?;
    let is_new = |finding: &&Finding| matches!(finding.detail, Detail::Log { before: 0, call: None, .. });
    let size = oddness::together(odd.findings.iter().copied().filter(is_new));
    Answer::of(size / (size + MUCH), "It logged something that it had not logged before.")
}
