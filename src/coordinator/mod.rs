//! Seeds the forks, runs them side by side, and merges the survivors.
//!
//! It starts tasks, and has no input or output of its own.

mod fallback;
mod forks;
mod merge;
mod seeds;

pub(crate) use fallback::fallback;
pub(crate) use forks::run_forks;
pub(crate) use merge::merge;
pub(crate) use seeds::Seeds;
