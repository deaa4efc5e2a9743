//! Adds the trends of a reading to its conditions, so that each is told once.

use super::{memory::Memory, reading::Reading};
use crate::{
    config::Config,
    detect::{Trend, thresholds::HISTORY_MS, trends},
    record::{Shown, Tracking, key_of},
};

fn key_of_trend(trend: &Trend) -> String {
    key_of(&trend.gauge.component, &trend.gauge.metric)
}

impl Memory {
    /// It gives the names of the series whose past would show more.
    pub(crate) fn take_trends(&mut self, reading: &mut Reading, config: &Config) -> Vec<String> {
        let telemetry = &mut reading.telemetry;
        // The service has put those into a folder that it kept.
        if telemetry.kept.is_some() {
            return Vec::new();
        }
        let (mut found, unknown) = trends(telemetry, &self.history, config);
        found.retain(|trend| !self.is_dealt_with(trend));
        for Trend { condition, .. } in &found {
            if !telemetry.conditions.contains(condition) {
                telemetry.conditions.push(condition.clone());
            }
        }
        telemetry.earlier.lock().trends = found.iter().map(|trend| trend.condition.clone()).collect();
        self.history.trends = found;
        unknown
    }

    /// Whether an open incident has the series of a trend.
    pub(super) fn follows(&self, trend: &Trend) -> bool {
        let has_it = |tracking: &Tracking| tracking.gauges.iter().any(|gauge| gauge.name == trend.gauge.name);
        self.incidents.iter().any(|incident| has_it(&incident.tracking))
    }

    /// A step that an incident has told of is no trend as well, however long it lasts. Nor is what an operator has put
    /// aside, until the history has forgotten the level before it.
    fn is_dealt_with(&self, trend: &Trend) -> bool {
        let (key, gauge) = (key_of_trend(trend), &trend.gauge);
        let began_as_a_step = |tracking: &Tracking| {
            let mut signs = tracking.signs().iter();
            tracking.gauges.iter().any(|own| own.name == gauge.name)
                && !signs.any(|sign| sign.shown == Shown::Condition && sign.component == gauge.component)
        };
        let recent = self
            .ended
            .iter()
            .filter(|ended| gauge.out_at.duration_since(ended.resolved_at).as_millis() < HISTORY_MS.into());
        let closed = recent.filter_map(|ended| ended.closed_with.as_ref());
        let mut put_aside = closed.chain(self.noise.iter().map(|noise| &noise.findings));
        self.incidents.iter().any(|open| began_as_a_step(&open.tracking))
            || put_aside.any(|sizes| sizes.contains_key(&key))
    }
}
