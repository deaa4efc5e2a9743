//! Turns the text of a log into entries, each with its time and its writer.

mod days;
mod entries;
mod file_name;
mod line;
mod origin;
mod runtime;
#[cfg(test)]
mod samples;
mod stamp;
mod stream;
pub(in crate::source) mod thin;

use jiff::Timestamp;
pub(in crate::source) use line::is_part_of_a_trace;

use self::origin::Origin;
pub(in crate::source) use self::{
    entries::REPEATED,
    file_name::{ENDING, component_of},
    stamp::Stamps,
    stream::{FileName, Log, log_entries},
};
use super::clock::Clock;
use crate::config::Config;

/// What `check` calls a log that begins with `head`.
pub(in crate::source) fn form_of(head: &str) -> &'static str {
    Origin::of(head).map_or("a log", |origin| origin.form)
}

/// A table begins with a header, and a log with a line that has a time.
pub(in crate::source) fn begins_as_a_log(head: &str) -> bool {
    let Ok(clock) = Clock::new(&Config::default()) else { return false };
    let stamps = Stamps { clock: &clock, formats: &[], near: Timestamp::now() };
    let is_timed = |line: &str| !matches!(stamps.find(line), Ok(None));
    Origin::of(head).is_some() || head.trim_start().lines().next().is_some_and(is_timed)
}
