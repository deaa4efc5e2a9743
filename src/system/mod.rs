//! What a system is made of: its components, their instances and products, and who calls whom.
//!
//! `names` is the one place that says when two spellings are one name.
//!
//! It is pure.

pub(crate) mod callee;
pub(crate) mod calls;
pub(crate) mod coverage;
pub(crate) mod directory;
pub(crate) mod instances;
mod names;
pub(crate) mod products;
pub(crate) mod supervisors;
