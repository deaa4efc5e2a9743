//! One fork's work: plan, check the DAG, run its waves, synthesize, and let through only what the evidence bears out.
//!
//! It asks only through a probe or a reasoner.

mod guard;
mod ledger;
mod names;
mod progress;
mod run;
mod shared;
mod verdict;
mod view;
mod wave;

pub(crate) use self::{
    ledger::Ledger,
    progress::{ForkResult, Progress},
    shared::Executor,
};
