//! The checks, one to a file. A check is a question about a candidate, whose answer is a value or "not known".
//!
//! A value is mostly from -1 to 1, and says how far the answer is yes. The weights are in `config/weights.toml`.

mod accounts_for_the_alert;
mod accounts_for_the_surprise;
mod accounts_for_the_trouble;
mod at_its_limit;
mod began_first;
mod began_late;
mod callers_disagree;
mod caught_from_a_callee;
mod follows_from_another;
mod harms_nobody;
mod inside_and_answers;
mod just_changed;
mod may_be_no_fault;
mod named_by_errors;
mod odd_one_out;
mod only_a_witness;
mod only_where_the_alert_is;
mod own_time;
mod rests_on_an_assumption;
mod said_something_new;
mod says_why;
mod stopped_or_restarted;

use std::collections::BTreeMap;

use super::{
    draft::{Draft, Followed},
    scene::Scene,
    trouble::Trouble,
};
use crate::record::{Answered, Look};

pub(super) struct Check {
    pub(super) name: &'static str,
    /// Its weight before any fit. The sign says whether a yes speaks for the candidate, and never changes.
    pub(super) unfitted: f64,
    /// The closer looks that could change its answer.
    pub(super) settled_by: &'static [Look],
    ask: fn(&Trial<'_, '_>) -> Option<Answer>,
}

/// A new check is a file in this folder, and a row here.
pub(super) const CHECKS: &[Check] = &[
    accounts_for_the_trouble::CHECK,
    accounts_for_the_alert::CHECK,
    accounts_for_the_surprise::CHECK,
    caught_from_a_callee::CHECK,
    follows_from_another::CHECK,
    began_late::CHECK,
    began_first::CHECK,
    own_time::CHECK,
    only_a_witness::CHECK,
    callers_disagree::CHECK,
    at_its_limit::CHECK,
    inside_and_answers::CHECK,
    harms_nobody::CHECK,
    may_be_no_fault::CHECK,
    says_why::CHECK,
    rests_on_an_assumption::CHECK,
    named_by_errors::CHECK,
    just_changed::CHECK,
    stopped_or_restarted::CHECK,
    said_something_new::CHECK,
    only_where_the_alert_is::CHECK,
    odd_one_out::CHECK,
];

/// A candidate before the checks.
pub(super) struct Trial<'s, 'a> {
    pub(super) scene: &'s Scene<'a>,
    pub(super) draft: &'s Draft<'a>,
    /// How much of each trouble it accounts for.
    pub(super) accounts: &'s BTreeMap<usize, f64>,
    /// Every candidate, this one too.
    pub(super) all: &'s [Followed<'a>],
}

impl<'s, 'a> Trial<'s, 'a> {
    /// The trouble that the candidate starts from.
    fn lead(&self) -> Option<&'s Trouble<'a>> {
        Some(&self.scene.troubles[self.draft.lead?])
    }
}

struct Answer {
    value: f64,
    /// What a report says of it, with no figures.
    sentence: String,
}

impl Answer {
    /// `None` for a value that says nothing either way.
    fn of(value: f64, sentence: impl Into<String>) -> Option<Self> {
        (value.is_finite() && value != 0.0).then(|| Self { value, sentence: sentence.into() })
    }
}

pub(super) fn answers(trial: &Trial<'_, '_>) -> Vec<Answered> {
    let answered = |check: &Check| {
        let Answer { value, sentence } = (check.ask)(trial)?;
        Some(Answered { check: check.name, value, effect: 0.0, sentence })
    };
    CHECKS.iter().filter_map(answered).collect()
}
