//! Works out again what the merge must have given, so that a report cannot lose a conflict or gain confidence.

use super::verification::Citable;
use crate::record::{Confidence, ConflictRecord, ForkRecord, Outcome, Report, Resolution};

impl Report {
    pub(crate) fn merge_problems(&self, citable: &Citable<'_>) -> Vec<String> {
        let concluded: Vec<&ForkRecord> = self.forks.iter().filter(|fork| fork.cause().is_some()).collect();
        let mut problems: Vec<String> = concluded
            .iter()
            .filter(|fork| !self.bears_out_confidence(fork, citable))
            .map(|fork| format!("fork {}: its confidence is higher than its claims allow", fork.index))
            .collect();
        if concluded.is_empty() || self.outcome == Outcome::Failed {
            return problems;
        }
        let Some(cause) = &self.root_cause else {
            let is_ruled_out = |conflict: &ConflictRecord| conflict.resolution == Resolution::Neither;
            if self.conflicts.is_empty() || !self.conflicts.iter().all(is_ruled_out) {
                problems.push("a fork concluded, but the report has no root cause".into());
            }
            return problems;
        };
        // Which of the most confident forks leads is a tie that the report does not record.
        let highest = concluded.iter().filter_map(|fork| fork.confidence).max();
        let mut primaries = concluded.iter().filter(|fork| fork.confidence == highest);
        if !primaries.any(|primary| self.has_conflicts_of(primary)) {
            problems.push("the conflicts are not those that follow from the forks' conclusions".into());
        }
        let backer = concluded.iter().find(|fork| fork.claim_ids == cause.claim_ids);
        if backer.is_none_or(|fork| fork.confidence < Some(cause.confidence)) {
            problems.push("no fork is as sure of the root cause as the report is".into());
        }
        if !self.headline_names_open_sides() {
            problems.push("the headline leaves out a side of a conflict".into());
        }
        problems
    }

    /// A claim is marked LOW only where its fork was.
    fn bears_out_confidence(&self, fork: &ForkRecord, citable: &Citable<'_>) -> bool {
        let claims = || fork.claim_ids.iter().filter_map(|id| self.claim(id));
        let ceiling = citable.ceiling(fork.component.as_deref().unwrap_or_default(), claims());
        let was_low = claims().any(|claim| claim.confidence == Confidence::Low);
        fork.confidence <= Some(if was_low { Confidence::Low } else { ceiling })
    }

    fn has_conflicts_of(&self, primary: &ForkRecord) -> bool {
        let key = |conflict: &ConflictRecord| {
            (conflict.conflict_id.clone(), conflict.topic, conflict.claim_a_id.clone(), conflict.claim_b_id.clone())
        };
        let due = self.forks.iter().filter_map(|other| ConflictRecord::between(primary, other));
        due.map(|conflict| key(&conflict)).eq(self.conflicts.iter().map(key))
    }

    fn headline_names_open_sides(&self) -> bool {
        let headline = self.headline();
        let mut sides = self.unresolved_conflicts().filter_map(|conflict| self.sides_of(conflict)).flatten();
        sides.all(|side| headline.contains(&side.to_string()))
    }
}
