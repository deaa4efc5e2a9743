//! Checks a plan before any of it runs, and cuts it into waves.

use std::collections::BTreeSet;

use super::{Plan, Subtask};
use crate::text::listed;

const MAX_SUBTASKS: usize = 64;
const MAX_PROBES: usize = 16;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PlanError {
    #[error("the subtask id {0} is used twice")]
    DuplicateId(u32),
    #[error("subtask ids start at 1")]
    ZeroId,
    #[error("subtask {0} depends on {1}, which does not exist")]
    UnknownDependency(u32, u32),
    #[error("subtasks {} depend on each other in a cycle", listed(.0.iter().map(u32::to_string)))]
    Cycle(Vec<u32>),
    #[error("a plan has at most {MAX_SUBTASKS} subtasks, each with at most {MAX_PROBES} probes")]
    TooLarge,
}

/// Each wave holds the subtasks whose dependencies are all in `done` or in earlier waves, in the plan's order.
pub(crate) fn waves(plan: &Plan, done: impl IntoIterator<Item = u32>) -> Result<Vec<Vec<&Subtask>>, PlanError> {
    if plan.subtasks.len() > MAX_SUBTASKS || plan.subtasks.iter().any(|subtask| subtask.probes.len() > MAX_PROBES) {
        return Err(PlanError::TooLarge);
    }
    let mut finished: BTreeSet<u32> = done.into_iter().collect();
    let mut known = finished.clone();
    if let Some(repeat) = plan.subtasks.iter().find(|subtask| !known.insert(subtask.id)) {
        return Err(PlanError::DuplicateId(repeat.id));
    }
    if known.contains(&0) {
        return Err(PlanError::ZeroId);
    }
    for subtask in &plan.subtasks {
        if let Some(unknown) = subtask.depends_on.iter().find(|id| !known.contains(id)) {
            return Err(PlanError::UnknownDependency(subtask.id, *unknown));
        }
    }
    let mut waves = Vec::new();
    let mut waiting = Vec::from_iter(&plan.subtasks);
    while !waiting.is_empty() {
        let (ready, blocked): (Vec<_>, Vec<_>) =
            waiting.into_iter().partition(|subtask| subtask.depends_on.iter().all(|id| finished.contains(id)));
        if ready.is_empty() {
            return Err(PlanError::Cycle(blocked.iter().map(|subtask| subtask.id).collect()));
        }
        finished.extend(ready.iter().map(|subtask| subtask.id));
        waves.push(ready);
        waiting = blocked;
    }
    Ok(waves)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(subtasks: &[(u32, &[u32])], done: &[u32]) -> Result<Vec<Vec<u32>>, PlanError> {
        let plan =
            Plan::new(subtasks.iter().map(|(id, after)| Subtask::new(*id, "", vec![]).after(after.to_vec())).collect());
        Ok(waves(&plan, done.to_vec())?.iter().map(|wave| wave.iter().map(|subtask| subtask.id).collect()).collect())
    }

    #[test]
    fn a_diamond_runs_in_three_waves() {
        assert_eq!(ids(&[(5, &[3, 4]), (4, &[2]), (3, &[2]), (2, &[1])], &[1]), Ok(vec![vec![2], vec![4, 3], vec![5]]));
    }

    #[test]
    fn a_broken_plan_is_rejected() {
        assert_eq!(ids(&[(1, &[]), (2, &[3]), (3, &[2])], &[]), Err(PlanError::Cycle(vec![2, 3])));
        assert_eq!(ids(&[(1, &[1])], &[]), Err(PlanError::Cycle(vec![1])));
        assert_eq!(ids(&[(1, &[9])], &[]), Err(PlanError::UnknownDependency(1, 9)));
        assert_eq!(ids(&[(1, &[]), (1, &[])], &[]), Err(PlanError::DuplicateId(1)));
        assert_eq!(ids(&[(1, &[])], &[1]), Err(PlanError::DuplicateId(1)));
        assert_eq!(ids(&[(0, &[])], &[]), Err(PlanError::ZeroId));
    }
}
