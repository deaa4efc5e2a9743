//! Sees a rollout where the series of a new revision begin.

use std::collections::BTreeSet;

use super::related::Related;
use crate::{
    detect::time::timestamp,
    record::{Change, Series},
    system::instances::{is_of_a_scheduled_run, revision},
};

/// A change for each revision that appeared beside, or in place of, an older one.
pub(crate) fn rollouts(all: &[Series], related: &[Related]) -> Vec<Change> {
    let mut newcomers = Vec::new();
    for (series, related) in all.iter().zip(related) {
        if let Some(predecessor) = related.predecessor
            && let Some((born, _)) = series.points().next()
            && !is_of_a_scheduled_run(series)
            && let Some(new) = revision(series)
            && revision(&all[predecessor]) != Some(new)
        {
            newcomers.push((born, &series.component, new));
        }
    }
    newcomers.sort();

    let mut seen = BTreeSet::new();
    let mut changes = Vec::new();
    for (born, component, revision) in newcomers {
        if seen.insert((component, revision)) {
            let description = format!("the first instance of revision {revision} began to report");
            changes.push(Change::new(timestamp(born), component, &description));
        }
    }
    changes
}
