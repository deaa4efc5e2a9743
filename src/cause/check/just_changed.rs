//! Was it changed shortly before the trouble began?

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check = Check { name: "just_changed", unfitted: 1.0, settled_by: &[Look::Others], ask };

/// Deploy tools often log a rollout when it ends.
const LOGGED_LATE_MS: i64 = 3 * 60_000;

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let began = draft.evidence[0].since.as_millisecond();
    let mut changes = scene.analysis.recent_changes(draft.component);
    let is_before =
        changes.any(|change| change.time.as_millisecond() <= began + LOGGED_LATE_MS.max(3 * scene.analysis.step));
    Answer::of(f64::from(is_before), "It was changed just before.")
}
