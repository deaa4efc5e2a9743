//! Do traces show the time to be lost in the component itself?

use super::{Answer, Check, Trial};
use crate::{
    cause::{propagation::has_own_time, trouble::Kind},
    record::{Finding, Look, Signal, Tool},
};

pub(super) const CHECK: Check = Check { name: "own_time", unfitted: 1.0, settled_by: &[Look::Traces], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let slow = trial.lead().filter(|lead| lead.kind == Kind::Slow)?;
    if has_own_time(slow) {
        return Answer::of(1.0, "Traced requests lose their time in it, and not in what it calls.");
    }
    let is_timed = |finding: &&Finding| finding.tool() == Tool::Traces && finding.signal == Signal::Latency;
    let weightiest = trial.scene.analysis.compared(slow.component).iter().find(is_timed)?;
    Answer::of(-f64::from(!weightiest.moved()), "Traced requests lose no time in it.")
}
