//! Begins a cycle: makes what a source gave ready to be judged.

use std::{collections::BTreeSet, time::Duration};

use jiff::{SignedDuration, Timestamp};

use super::memory::Memory;
use crate::{
    config::{Config, Target, duration},
    detect,
    detect::tidy,
    record::{Incident, Received, Sight, Telemetry, key_of},
    system::coverage::Coverage,
};

/// An incident is cut out of the readings of this long after it. Then it stays in, to show what happens at that hour.
const CUT_FOR: SignedDuration = SignedDuration::from_hours(20);

/// Data is stale by default once it is this old, and older than this many of its own steps.
const USUALLY_STALE: Duration = Duration::from_secs(3600);
const STALE_STEPS: u32 = 3;
/// Files that were written this long after their data ends are a copy of a recording, and no feed that has stopped.
const RECORDED_BEFORE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// When the newest data is too old to show how a target is now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Staleness {
    #[default]
    Never,
    /// The config gives no age. Stale data makes the target blind, and is still diagnosed for what it is worth.
    Usual,
    After(Duration),
}

impl Staleness {
    pub(crate) fn of(target: &Target) -> Self {
        target.stale_after.as_deref().map_or(Self::Usual, |age| duration(age).map_or(Self::Never, Self::After))
    }

    fn age(self, telemetry: &Telemetry, end: Option<Timestamp>) -> Option<Duration> {
        let is_recording =
            telemetry.written_at.zip(end).is_some_and(|(written, end)| written.duration_since(end) > RECORDED_BEFORE);
        match self {
            Self::Never => None,
            Self::Usual if is_recording => None,
            Self::Usual => {
                let step = Duration::from_millis(telemetry.slowest_step().unsigned_abs());
                Some(USUALLY_STALE.max(step * STALE_STEPS))
            }
            Self::After(age) => Some(age),
        }
    }
}

/// One reading, ready to be judged. Its alerts have gone to the memory.
#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) telemetry: Telemetry,
    /// The last time with any data.
    pub(crate) end: Option<Timestamp>,
    /// Why each part of the source that cannot be seen cannot: it gave nothing, or is stale.
    pub(crate) lapses: Vec<String>,
    pub(crate) sights: Vec<Sight>,
    /// All of it is older than the config allows.
    pub(crate) is_useless: bool,
    /// Whether a past incident was cut out of it.
    pub(super) is_cut: bool,
}

impl Memory {
    pub(crate) fn take_reading(&mut self, mut telemetry: Telemetry, config: &Config, now: Timestamp) -> Reading {
        tidy(&mut telemetry, config);
        let coverage = Coverage::of(&telemetry, config);
        telemetry.notes.extend(coverage.note());
        self.respell_alerts(&telemetry);
        self.take_own_alerts(&mut telemetry, now);
        let end = telemetry.end();
        if !self.history.is_hindsight
            && let Some(end) = end
        {
            // What lies after the end is stamped by a clock that is ahead.
            telemetry.cut(end.as_millisecond() + 1, i64::MAX);
        }

        let measured = telemetry.span_of_series();
        let end_of_metrics = measured.and_then(|(_, last)| Timestamp::from_millisecond(last).ok());
        let oldest = self.staleness.age(&telemetry, end);
        let is_stale =
            |end: &Timestamp| oldest.is_some_and(|age| now.duration_since(*end).as_secs_f64() > age.as_secs_f64());
        let is_all_stale = end.as_ref().is_some_and(is_stale);
        let lapse = if is_all_stale {
            end.map(|end| format!("the data is stale: it ends at {end}"))
        } else {
            end_of_metrics.filter(is_stale).map(|end| format!("the metrics are stale: they end at {end}"))
        };
        telemetry.blind_spots.extend(lapse.clone());

        self.history.keep_up_with(&telemetry, config);
        let is_cut = end.is_some_and(|end| self.cut_ended(&mut telemetry, end, config));
        let lapses = lapse.into_iter().chain(telemetry.lost_sources.iter().cloned()).collect();
        let is_useless = is_all_stale && matches!(self.staleness, Staleness::After(_));
        Reading { telemetry, end, lapses, sights: coverage.sights, is_useless, is_cut }
    }

    /// Gives the component of each alert the name that the cluster has for it.
    fn respell_alerts(&mut self, telemetry: &Telemetry) {
        let Some(examined) = &telemetry.examined else { return };
        for name in self.alerts.iter_mut().filter_map(|received| received.alert.component.as_mut()) {
            examined.respell(name);
        }
    }

    /// Alerts that came with the reading are heard anew each cycle, and go to the incident that has their kind. One
    /// that has none is new, unless it began before the data or before an operator closed an incident.
    fn take_own_alerts(&mut self, telemetry: &mut Telemetry, now: Timestamp) {
        let closed = self.ended.iter().filter(|ended| ended.closed_with.is_some()).map(|ended| ended.resolved_at).max();
        // One that has been posted too is the same alert, and that copy has its labels.
        let posted: BTreeSet<String> = self.alerts.iter().map(|received| received.alert.kind()).collect();
        let begun = telemetry.alerts.drain(..).map(|alert| (Some(alert.starts_at) > closed, alert));
        for (may_be_new, alert) in begun.chain(telemetry.standing_alerts.drain(..).map(|alert| (false, alert))) {
            let kind = alert.kind();
            let holder: Option<&Incident> = self.incidents.iter().find(|open| open.tracking.kinds.contains(&kind));
            if (may_be_new || holder.is_some()) && !posted.contains(&kind) {
                self.alerts.push(Received {
                    incident_id: holder.map(|incident| incident.id.clone()),
                    is_told: holder.is_some_and(|incident| incident.tracking.told.kinds.contains(&kind)),
                    ..Received::new(alert, now)
                });
            }
        }
    }

    /// A past fault is not normal, and must not hide the next one. This says whether any was cut out.
    fn cut_ended(&mut self, telemetry: &mut Telemetry, end: Timestamp, config: &Config) -> bool {
        let mut is_cut = false;
        self.history.incidents.clear();
        self.history.told.clear();
        for ended in self.ended.iter().filter(|ended| ended.closed_with.is_none()) {
            let Some((from, to)) = ended.span.filter(|(_, to)| *to < end) else { continue };
            let [first, last] = [from, to].map(Timestamp::as_millisecond);
            self.history.told.extend(ended.causes.iter().map(|cause| (cause.clone(), (first, last))));
            if !ended.was_blip {
                self.history.incidents.push((first, last));
            }
            if !ended.new_normal.is_empty() {
                start_anew(telemetry, &ended.new_normal, first);
            } else if end.duration_since(to) < CUT_FOR {
                detect::cut_incident(telemetry, first, last, config);
                is_cut = true;
            }
        }
        is_cut
    }
}

/// Drops the points before `onset` of the series with these keys, so that their new level is their baseline.
fn start_anew(telemetry: &mut Telemetry, keys: &BTreeSet<String>, onset: i64) {
    let reaches_back =
        telemetry.series.iter_mut().filter(|series| series.times.first().is_some_and(|first| *first < onset));
    for series in reaches_back.filter(|series| keys.contains(&key_of(&series.component, &series.metric))) {
        *series = series.between(onset, i64::MAX);
    }
}
