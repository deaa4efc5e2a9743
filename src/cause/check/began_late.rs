//! Did it begin after what it is meant to explain? A cause does not.

use super::{Answer, Check, Trial};
use crate::{cause::shares::FELT, detect::thresholds::SOLID, record::Look};

pub(super) const CHECK: Check = Check { name: "began_late", unfitted: -1.0, settled_by: &[Look::Finer], ask };

/// A delay of this length gives half the value.
const LONG_MS: f64 = 60_000.0;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, accounts, .. } = trial;
    let felt = accounts.iter().filter(|(at, share)| **share >= FELT && Some(**at) != draft.lead);
    let effects = felt.map(|(at, _)| &scene.troubles[*at]);
    let symptoms = effects.filter(|effect| effect.kind.is_symptom() && effect.force() >= SOLID);
    let delays = symptoms.map(|effect| {
        (scene.analysis.delay((draft.component, draft.began), (effect.component, effect.since())), effect.component)
    });
    let (delay, victim) = delays.max().filter(|(delay, _)| *delay > 0)?;
    Answer::of(delay as f64 / (delay as f64 + LONG_MS), format!("The trouble on {victim} began before it did."))
}
