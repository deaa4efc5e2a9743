//! The life of an incident: which fault is which, when it is over, and who is told what.

mod decision;
mod escalation;
mod lifecycle;
mod watch;

pub(crate) use decision::{Refusal, decide, decide_between};
pub(crate) use escalation::escalate;
pub(crate) use watch::{Memory, advance};

#[cfg(test)]
mod tests;
