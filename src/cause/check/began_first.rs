//! Did it leave its past before the other odd components did?

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check = Check { name: "began_first", unfitted: 1.0, settled_by: &[Look::Finer], ask };

/// It is compared with this many of the oddest.
const COMPARED: usize = 8;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let own = (draft.component, scene.oddness.of(draft.component)?.since);
    let mut ahead = 0.0;
    let mut all = 0.0;
    for other in scene.oddness.ranked.iter().filter(|other| **other != draft.component).take(COMPARED) {
        let odd = scene.oddness.of(other)?;
        ahead -= odd.size * scene.analysis.delay(own, (other, odd.since)).signum() as f64;
        all += odd.size;
    }
    let sentence = if ahead > 0.0 { "It was the first to move." } else { "Others moved before it did." };
    Answer::of(ahead / all, sentence)
}
