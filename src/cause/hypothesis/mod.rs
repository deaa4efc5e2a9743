//! The hypotheses, one file each. Each searches the whole system for candidates of its kind.

mod cannot_run;
mod change;
mod exhausted;
mod failing;
mod ground;
mod load;
mod objects;
pub(super) mod odd;
pub(super) mod own;
mod slow;

use super::{draft::Draft, scene::Scene};
use crate::record::{Look, Signal};

/// A built-in hypothesis.
pub(super) struct Search {
    pub(super) id: &'static str,
    pub(super) statement: &'static str,
    /// The metrics and log complaints that would show it.
    pub(super) signals: &'static [Signal],
    /// Whether a recent change would show it.
    pub(super) changes: bool,
    /// The closer look that is most likely to show it.
    pub(super) look: Look,
    pub(super) find: for<'a> fn(&Scene<'a>) -> Vec<Draft<'a>>,
}

/// A new hypothesis is a file in this folder, and a row here.
pub(super) const SEARCHES: &[Search] = &[
    exhausted::SEARCH,
    failing::SEARCH,
    slow::SEARCH,
    change::SEARCH,
    load::SEARCH,
    cannot_run::SEARCH,
    ground::SEARCH,
    odd::SEARCH,
];
