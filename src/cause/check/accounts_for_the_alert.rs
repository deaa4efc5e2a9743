//! Does the symptom that the alert is about follow from it?

use super::{Answer, Check, Trial};

pub(super) const CHECK: Check = Check { name: "accounts_for_the_alert", unfitted: 1.0, settled_by: &[], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let alerted = trial.scene.alerted()?;
    let explained = trial.accounts.get(&alerted).copied().unwrap_or(0.0);
    let trouble = &trial.scene.troubles[alerted];
    let unexplained = (1.0 - explained) * trouble.weight.min(1.0);
    Answer::of(-unexplained, format!("It does not fully account for the alert on {}.", trouble.component))
}
