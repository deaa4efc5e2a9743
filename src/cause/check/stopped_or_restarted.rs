//! Did it stop, start again or fall silent?

use super::{Answer, Check, Trial};
use crate::{cause::trouble::Kind, record::Look};

pub(super) const CHECK: Check =
    Check { name: "stopped_or_restarted", unfitted: 1.0, settled_by: &[Look::Others, Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    Answer::of(trial.scene.force(trial.draft.component, Kind::Down), "It stopped, or was started again.")
}
