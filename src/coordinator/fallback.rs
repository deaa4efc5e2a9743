//! Decides when the offline reasoner answers in the model's place.

use crate::{
    executor::ForkResult,
    record::{Fallback, ForkStatus},
};

/// `Some` if no fork concluded and the model, not the evidence, is the reason.
pub(crate) fn fallback(results: &[ForkResult]) -> Option<Fallback> {
    let forks = || results.iter().map(|result| &result.record);
    if forks().any(|fork| fork.status == ForkStatus::Concluded) {
        return None;
    }
    let spent = forks().any(|fork| !fork.not_run.is_empty()).then(|| "the budget is spent".to_owned());
    let unfounded = results.iter().any(|result| result.claims.is_empty() && !result.rejected.is_empty());
    let reason = forks()
        .find_map(|fork| fork.error.clone())
        .or(spent)
        .or(unfounded.then(|| "none of its statements passed verification".into()))?;
    // Their claims are not in the report.
    let forks = forks().cloned().map(|mut fork| {
        fork.claim_ids.clear();
        fork
    });
    Some(Fallback {
        reason,
        forks: forks.collect(),
        rejected_quotes: results.iter().flat_map(|result| result.rejected.clone()).collect(),
    })
}
