//! The life of an incident: which fault is which, when it is over, and who is told what.
//!
//! A cycle takes a `reading` into the target's `memory`. `opening` and `alerts` sort what is new into incidents, and
//! `follow` moves each on through its `lifecycle`, by what `learning` has taught it. `troubles` does so for those of
//! forkdx itself. Operators act through `decision`, `feedback` and `noise`.
//!
//! `escalation` then writes the messages. It tells each alert to its `receivers` whichever incident has it, and
//! whatever is known of that. The `news` of the incident goes with it, and `pages` decides whether a pager rings.
//!
//! It is pure.

mod alerts;
pub(crate) mod decision;
mod escalation;
pub(crate) mod feedback;
mod follow;
mod learning;
pub(crate) mod lifecycle;
mod memory;
mod news;
mod noise;
mod opening;
mod pages;
mod reading;
mod receivers;
mod scope;
mod settling;
mod sides;
mod silences;
mod slow_harm;
mod trend;
mod troubles;
mod worsening;

pub(crate) use decision::{Refusal, replay_decisions};
pub(crate) use escalation::Escalated;
pub(crate) use lifecycle::MAX_FLAPS;
pub(crate) use memory::Memory;
pub(crate) use opening::{MayAsk, Surveyed, Wanted};
pub(crate) use reading::{Reading, Staleness};
pub(crate) use scope::Scope;
pub(crate) use troubles::Trouble;

#[cfg(test)]
mod tests;
#[cfg(test)]
mod world;
