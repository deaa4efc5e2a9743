//! Is it what changed most, by surprise alone? This is the second opinion on every candidate.

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check = Check { name: "odd_one_out", unfitted: 1.0, settled_by: &[Look::Others], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    // A node, or what only errors name, is as odd as where it shows.
    let share = scene.oddness.share(draft.component).max(scene.oddness.share(&draft.evidence[0].component));
    Answer::of(share, "It changed more than the others did.")
}
