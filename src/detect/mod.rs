//! Finds what is wrong, and since when. It is pure, and it blames nobody.
//!
//! Start with `judge`, which is the whole flow:
//!
//! 1. `tidy` has set aside what cannot be believed, and `survey` makes sense of the names and the log lines.
//! 2. Each series, log and trace gives its `episode`s. With no alert, `vetting` holds them against the `history`.
//! 3. The strongest episode sets the window, and `findings` compares everything before and after its onset.
//! 4. `weight` says how much each finding matters, and the `baseline` hands them all to the forks.
//!
//! In later cycles, a `meter` reads the `gauge`s and `sign`s of an incident. By them `presence` tells whether its fault
//! still shows, and a `watch` whether it is worse.

mod baseline;
mod blips;
mod buckets;
mod callee;
mod cluster;
mod counter;
mod directory;
mod durations;
mod episode;
mod failures;
mod findings;
mod gauge;
mod graph;
mod habit;
mod history;
mod instances;
mod judge;
mod known_fault;
mod level;
mod log_shifts;
mod logs;
mod meter;
mod objects;
mod patterns;
mod peers;
mod picture;
mod presence;
mod products;
mod reading;
mod related;
mod sign;
mod sizes;
mod skeleton;
mod states;
mod statistics;
mod status;
mod survey;
pub(crate) mod thresholds;
mod tidy;
mod time;
mod traces;
mod track;
mod verdict;
mod vetting;
mod visit;
mod watch;
mod weight;

pub use baseline::Baseline;
pub(crate) use baseline::signal_of;
pub(crate) use history::History;
pub(crate) use judge::{NO_DATA, compare, detect, detect_or_ask};
pub(crate) use meter::{Extent, Meter};
pub(crate) use patterns::{group_lines, shape_of_line};
pub(crate) use presence::Presence;
pub(crate) use sizes::key_of;
pub(crate) use tidy::tidy;
pub(crate) use verdict::Detection;

#[cfg(test)]
mod tests;
