//! The rules that make a report trustworthy: its quotes, its figures, and that it follows from its forks.

pub(crate) mod figures;
pub(crate) mod quote;
mod remerge;
pub(crate) mod verification;
