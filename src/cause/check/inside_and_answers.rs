//! Is it ill both inside and in its answers? A cause is, and a victim is ill only in its answers.
//!
//! The idea is that of PRISM (arXiv 2601.21359).

use super::{Answer, Check, Trial};
use crate::{cause::trouble::Kind, record::Look};

pub(super) const CHECK: Check =
    Check { name: "inside_and_answers", unfitted: 1.0, settled_by: &[Look::Others, Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let in_answers = scene.strongest(scene.symptoms_on(draft.component))?;
    let both = scene.force(draft.component, Kind::Strain).min(scene.troubles[in_answers].force());
    Answer::of(both, "Its use of resources changed, and so did its latency or its errors.")
}
