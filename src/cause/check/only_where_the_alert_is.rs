//! Does it merely repeat the alert? That latency rose where the alert fired is no cause.

use super::{Answer, Check, Trial};
use crate::record::Look;

pub(super) const CHECK: Check = Check {
    name: "only_where_the_alert_is",
    unfitted: -1.0,
    settled_by: &[Look::Others, Look::Logs, Look::Traces],
    ask,
};

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let alerted = scene.analysis.telemetry.first_alert()?.component.as_deref()?;
    let has_callees = scene.analysis.graph.callees(alerted).next().is_some();
    let repeats = draft.component == alerted && !draft.says_why && has_callees;
    Answer::of(f64::from(repeats), "It only repeats what the alert says.")
}
