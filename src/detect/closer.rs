//! Takes what a fork has fetched into the analysis, where it counts as the first reading does.

use super::{analysis::Analysis, judge::compare, statistics::median_step, thresholds::SOLID};
use crate::record::{Look, Looks, Telemetry};

/// When something began, and by how many milliseconds that may be off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Onset {
    at: i64,
    step: i64,
}

impl Analysis {
    /// The first reading together with these looks, compared in the same window.
    pub(crate) fn with_looks(&self, looks: Looks) -> Self {
        let mut telemetry = self.telemetry.clone();
        let mut finer = Vec::new();
        for (look, component) in &looks {
            let Some(fetched) = self.telemetry.closer.given(*look, component) else { continue };
            match look {
                // A few minutes at a finer step say when a move began, and are no second move.
                Look::Finer => {
                    finer.extend(self.first_move(fetched, component).map(|onset| (component.clone(), onset)))
                }
                _ => telemetry.take_in(fetched),
            }
        }
        let mut analysis = compare(telemetry, self.window, &self.config);
        analysis.recalled = self.recalled.clone();
        analysis.finer = finer.into_iter().collect();
        analysis.looks = looks;
        analysis
    }

    fn first_move(&self, fetched: Telemetry, component: &str) -> Option<Onset> {
        let step = median_step(&fetched.series.first()?.times);
        let analysis = compare(fetched, self.window, &self.config);
        let solid = analysis.moved(component).filter(|finding| finding.weight >= SOLID);
        Some(Onset { at: solid.map(|finding| finding.since.as_millisecond()).min()?, step })
    }

    /// By how many milliseconds one thing surely began after another. Each is a component and a time. It is negative
    /// where the second surely began later, and 0 where the data cannot tell.
    pub(crate) fn delay(&self, (one, began): (&str, i64), (other, other_began): (&str, i64)) -> i64 {
        let (apart, step) = match self.finer.get(one).zip(self.finer.get(other)).filter(|_| one != other) {
            Some((one, other)) => (one.at - other.at, one.step.max(other.step)),
            None => (began.saturating_sub(other_began), self.step),
        };
        // A rate is taken over a few steps, so two that moved at once may show it a step or two apart.
        apart.signum() * (apart.saturating_abs() - 2 * step).max(0)
    }
}
