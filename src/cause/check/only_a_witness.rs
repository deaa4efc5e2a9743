//! Does it only report that something else is slow or failing?

use super::{Answer, Check, Trial};
use crate::record::{Look, Signal};

pub(super) const CHECK: Check = Check { name: "only_a_witness", unfitted: -1.0, settled_by: &[Look::Logs], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let lead = trial.draft.evidence[0];
    if lead.signal == Signal::Wait {
        return Answer::of(1.0, "It only waits for something else.");
    }
    Answer::of(f64::from(lead.is_of_a_witness()), "It only reports a failed call, and does not say to what.")
}
