//! How much of all the surprise is on it, and on what depends on it? The value is the logarithm of that share.
//!
//! It stands in for `accounts_for_the_trouble`, as far as no trouble of known meaning shows.

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check =
    Check { name: "accounts_for_the_surprise", unfitted: 1.0, settled_by: &[Look::Others], ask };

/// Surprise may be chance, so no candidate is taken to account for less than this share.
const LEAST: f64 = 0.1;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let understood = scene.troubles.iter().map(|trouble| trouble.weight).fold(0.0, f64::max);
    if understood >= 1.0 {
        return None;
    }
    // Squared, so that many faint surprises do not outweigh one large one.
    let size = |component: &str| scene.oddness.size(component).powi(2);
    let own = size(draft.component);
    // A cause is about as large as its effect.
    let above: f64 = scene.analysis.graph.above(draft.component).into_iter().map(|caller| size(caller).min(own)).sum();
    let all: f64 = scene.oddness.ranked.iter().map(|component| size(component)).sum();
    let share = ((own + above) / all + LEAST) / (1.0 + LEAST);
    Answer::of((1.0 - understood) * share.ln(), "Other components changed too, and do not depend on it.")
}
