//! Does another candidate that says why account for it, as extra load does for a full CPU?
//!
//! What is passed up from a callee is left to `caught_from_a_callee`.

use super::{Answer, Check, Trial};
use crate::{cause::draft::Followed, record::Look};

pub(super) const CHECK: Check =
    Check { name: "follows_from_another", unfitted: -2.0, settled_by: &[Look::Others], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let lead = trial.draft.lead?;
    let brings_it_about = |other: &Followed<'_>| {
        let (_, share) = other.draft.direct.iter().find(|(at, _)| *at == lead)?;
        let theirs = other.draft.lead.filter(|theirs| *theirs != lead)?;
        let is_a_reason = other.draft.says_why && other.draft.assumptions.is_empty();
        let in_return = trial.accounts.get(&theirs).copied().unwrap_or(0.0);
        (is_a_reason && *share > in_return).then_some(*share)
    };
    let explained = trial.all.iter().filter_map(|other| Some((brings_it_about(other)?, other.draft.component)));
    let (share, cause) = explained.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Answer::of(share, format!("It may follow from another fault, on {cause}."))
}
