//! Does it answer as well as before? A strain or a change that no caller feels is no cause.

use super::{Answer, Check, Trial};
use crate::cause::{propagation::shows_symptoms, trouble::Kind};

pub(super) const CHECK: Check = Check { name: "harms_nobody", unfitted: -1.0, settled_by: &[], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let component = draft.component;
    let would_show = match trial.lead()?.kind {
        Kind::Changed => !scene.analysis.compared(component).is_empty(),
        Kind::Strain => shows_symptoms(scene.analysis, component),
        _ => false,
    };
    let is_well = would_show && scene.symptoms_on(component).next().is_none();
    Answer::of(f64::from(is_well), format!("{component} answers as well as before."))
}
