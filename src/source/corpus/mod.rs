//! The documents that executors quote.

mod runbook;

pub(crate) use runbook::{deciding_check, next_steps, steps_in};
