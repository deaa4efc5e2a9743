//! Was it so before, or may it be on purpose or about to pass?

use super::{Answer, Check, Trial};
use crate::record::{Shape, Signal, cluster::Gravity};

pub(super) const CHECK: Check = Check { name: "may_be_no_fault", unfitted: -1.0, settled_by: &[], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let lead = trial.draft.evidence[0];
    let was_as_full =
        lead.levels().is_some_and(|levels| levels.shape == Shape::Standing) && lead.signal != Signal::Disk;
    let restarted_once =
        lead.signal == Signal::Restarts && lead.levels().is_some_and(|levels| levels.during - levels.before <= 1.0);
    if restarted_once && trial.scene.analysis.was_just_changed(&lead.component) {
        return Answer::of(1.0, "The restart may just be part of the change.");
    }
    match lead.fault().map(|fault| fault.gravity) {
        Some(Gravity::Early) => Answer::of(1.0, "It may still be starting."),
        Some(Gravity::Latent) => Answer::of(1.0, "It may be set up like this on purpose."),
        _ => Answer::of(f64::from(was_as_full), "It was as full before the incident."),
    }
}
