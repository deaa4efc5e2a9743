//! Do the errors of others name it?

use super::{Answer, Check, Trial};
use crate::{cause::trouble::Kind, record::Look};

pub(super) const CHECK: Check = Check { name: "named_by_errors", unfitted: 1.0, settled_by: &[Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let complaint = scene.troubles[scene.find(draft.component, Kind::Failing)?].complaints.first()?;
    Answer::of(complaint.weight, format!("The errors of {} name it.", complaint.component))
}
