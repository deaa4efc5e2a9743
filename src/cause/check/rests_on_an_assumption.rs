//! Does it take for granted something that the data does not show? A user's search gives its doubts here too.

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check =
    Check { name: "rests_on_an_assumption", unfitted: -1.0, settled_by: &[Look::Parts], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let assumptions = &trial.draft.assumptions;
    Answer::of(assumptions.len() as f64, assumptions.join(" "))
}
