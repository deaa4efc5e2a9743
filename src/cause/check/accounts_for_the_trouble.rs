//! How much of all the trouble follows from it? The value is the logarithm of that share.

use super::{Answer, Check, Trial};

pub(super) const CHECK: Check = Check { name: "accounts_for_the_trouble", unfitted: 2.0, settled_by: &[], ask };

/// Troubles of this weight may be chance. Where there are no weightier ones, this check tells no candidates apart.
const FAINT: f64 = 0.1;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let explained = trial.scene.weight_of(trial.accounts);
    let share = (explained + FAINT) / (trial.scene.whole_weight() + FAINT);
    let how_much = if share < 0.5 { "Much" } else { "Some" };
    Answer::of(share.ln(), format!("{how_much} of the trouble is left unexplained."))
}
