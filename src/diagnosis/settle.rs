//! Weighs the forks' conclusions against all that any of them fetched. A conflict is only what that leaves open.

use std::sync::Arc;

use crate::{
    cause::Contest,
    detect::Analysis,
    executor::{Executor, ForkResult},
    record::{ForkRecord, ForkStatus},
};

/// Gives the analysis with every fork's looks. A fork that followed the checks to a cause which those looks then rule
/// out, in favour of one that another fork has concluded, ends inconclusive and says why.
pub(super) async fn settle(executor: &Executor, first: &Arc<Analysis>, results: &mut [ForkResult]) -> Arc<Analysis> {
    let steps: Vec<_> = results.iter().flat_map(|result| &result.steps).collect();
    let pooled = executor.analysis_after(first, steps).await;
    if pooled.looks.is_empty() {
        return pooled;
    }
    let contest = Contest::new(&pooled);
    let stands = |result: &&ForkResult| result.record.cause().is_some_and(|cause| contest.has_side(cause));
    let Some(cause) = results.iter().find(stands).and_then(|result| result.record.component.clone()) else {
        return pooled;
    };
    for result in results {
        let own = executor.analysis_after(first, &result.steps).await;
        let is_outdated = |cause| Contest::new(&own).has_side(cause) && !contest.has_side(cause);
        if result.record.cause().is_some_and(is_outdated) {
            withdraw(&mut result.record, &cause);
        }
    }
    pooled
}

/// Its claims are still true, and stay.
fn withdraw(fork: &mut ForkRecord, cause: &str) {
    let component = fork.component.take().unwrap_or_default();
    fork.status = ForkStatus::Inconclusive;
    fork.anomaly_type = None;
    fork.confidence = None;
    fork.reasoning = format!("It got as far as {component}. What another fork fetched from {cause} accounts for that.");
}
