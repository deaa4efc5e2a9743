//! Does it say why the component is ill? One that says only where yields to one that says both.

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check = Check { name: "says_why", unfitted: 1.0, settled_by: &[Look::Others, Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let weight = trial.draft.evidence.iter().map(|finding| finding.weight).fold(0.0, f64::max);
    Answer::of(f64::from(trial.draft.says_why) * weight, "It explains why the component is in trouble.")
}
