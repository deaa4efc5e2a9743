//! Does the trouble of something that it calls account for its own symptom?

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check =
    Check { name: "caught_from_a_callee", unfitted: -1.0, settled_by: &[Look::Others, Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let (cause, share) = trial.scene.caught[trial.draft.symptom?]?;
    let cause = &trial.scene.troubles[cause];
    Answer::of(share * share, format!("Its trouble may come from {}.", cause.callee.unwrap_or(cause.component)))
}
