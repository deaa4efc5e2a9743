//! Finds what is wrong, and since when. It ranks no cause.
//!
//! Start with `judge`, which is the whole flow:
//!
//! 1. `tidy` has set aside what cannot be believed, and `survey` makes sense of the names and the log lines.
//! 2. Each series, log and trace gives its `episode`s. With no alert, `vetting` holds them against the `history`.
//! 3. The strongest episode sets the window, and `comparison` compares everything before and after its onset.
//! 4. `weight` says how much each finding matters, and the `analysis` hands them all to the forks.
//!
//! In later cycles, `follow` tells whether the fault of an incident still shows.
//!
//! It is pure.

mod analysis;
mod blips;
mod buckets;
mod bygones;
mod closer;
mod cluster;
mod comparison;
mod episode;
mod failures;
mod follow;
mod history;
mod judge;
mod known_fault;
mod last_words;
mod logs;
mod metrics;
mod onset;
mod picture;
mod states;
mod statistics;
pub(crate) mod surprise;
mod survey;
pub(crate) mod thresholds;
mod tidy;
mod time;
mod traces;
mod verdict;
pub(crate) mod weight;

pub use analysis::Analysis;
pub(crate) use analysis::signal_of;
pub(crate) use follow::{
    cut::cut_incident,
    meter::{Extent, Meter},
    presence::Presence,
    watch,
};
pub(crate) use history::{
    History,
    routine::{DAYS_BEFORE, Routine},
    trend::{Trend, trends},
};
pub(crate) use judge::{NO_DATA, compare, detect, detect_or_ask};
#[cfg(test)]
pub(crate) use logs::patterns::group_lines;
pub(crate) use tidy::tidy;
pub(crate) use verdict::Detection;

#[cfg(test)]
mod tests;
