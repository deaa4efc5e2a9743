//! Tells the cause from the symptoms among the things that moved on one component.

use super::{CLEAR, rank::weighted};
use crate::record::{AnomalyType, Shift, Signal};

/// Each can bring about those after it: a full disk fills the page cache, and a full heap burns CPU on collection.
const CAUSE_BEFORE_EFFECT: [Signal; 19] = {
    use Signal::*;
    [
        Disk,
        Memory,
        Cpu,
        Network,
        Busy,
        Restarts,
        Backpressure,
        Checkpoint,
        Queue,
        Skew,
        Watermark,
        Availability,
        Errors,
        Latency,
        Wait,
        Connections,
        Traffic,
        Host,
        Other,
    ]
};

/// Shifts within this share of each other are too alike in size for size to decide.
const COMPARABLE: f64 = 0.75;

/// Whether a shift is a fault of the component itself, which it cannot have caught from another.
pub(super) fn is_fault(shift: &Shift) -> bool {
    use Signal::*;
    match shift.signal {
        Disk | Memory | Cpu | Network | Busy | Restarts => true,
        _ => shift.anomaly_type() == AnomalyType::Unavailable,
    }
}

/// The shift that names the kind of fault. It depends on the shifts alone, so every fork finds the same one.
pub(crate) fn cause_among<'a>(shifts: &[&'a Shift]) -> Option<&'a Shift> {
    let strongest = |shifts: &[&Shift]| shifts.iter().map(|shift| weighted(shift)).fold(0.0, f64::max);
    let top = strongest(shifts);
    // A log that names the fault backs a metric that moved only a little, and the other way round.
    let seconded =
        |shift: &Shift| shifts.iter().any(|other| other.signal == shift.signal && other.tool() != shift.tool());
    let clear = |shift: &&&Shift| {
        is_fault(shift) && (shift.strength >= CLEAR || weighted(shift) >= COMPARABLE * top || seconded(shift))
    };
    let faults: Vec<&Shift> = shifts.iter().filter(clear).copied().collect();
    let field = if faults.is_empty() { shifts } else { &faults };
    let bar = COMPARABLE * strongest(field);
    let order = |shift: &Shift| CAUSE_BEFORE_EFFECT.iter().position(|signal| *signal == shift.signal);
    let close = field.iter().filter(|shift| weighted(shift) >= bar || is_fault(shift) && seconded(shift));
    close
        .copied()
        .min_by(|a, b| (order(a), a.is_log()).cmp(&(order(b), b.is_log())).then(b.strength.total_cmp(&a.strength)))
}
