//! Answers probes from the baseline. This is the only code that writes a telemetry source's `raw_output`.
//!
//! It may go back to a source.

mod answer;
mod calls;
mod changes;
mod closer;
mod course;
mod digest;
mod document;
mod logs;
mod metrics;
mod objects;
mod recheck;
mod report;
mod toolbox;
mod traces;

pub(crate) use report::Known;

pub(crate) use self::{
    answer::ask,
    digest::add_digests,
    recheck::{Compared, changed_passages, compare_sources},
    toolbox::Toolbox,
};
