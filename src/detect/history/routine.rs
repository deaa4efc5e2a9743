//! The past of logs and traces: what they showed at this time on other days, such as a nightly job's complaints.
//!
//! It is read only when they would open an incident by themselves.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::History;
use crate::{
    config::{Config, Rules},
    detect::{Analysis, Detection, detect, logs::tells_of_harm},
    record::{Detail, Finding, Measure, Sizes, Telemetry, Window, key_of},
};

/// A nightly job has shown on the first two of these days before, and a weekly one on the last two.
pub(crate) const DAYS_BEFORE: [i32; 4] = [1, 2, 7, 14];
/// A scheduled job starts within this time of its hour.
const PUNCTUAL: SignedDuration = SignedDuration::from_mins(30);
/// What goes on for longer than this is told in any case, while the reading still has the calm time before it.
const LONGEST: SignedDuration = SignedDuration::from_mins(40);
/// Two estimates of one onset differ by less than this.
const SAME_ONSET: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    /// The onset for which the other days were read.
    onset: Option<Timestamp>,
    /// By the key of a finding, its size and how long it lasted on each day that had it.
    seen: BTreeMap<String, Vec<(f64, SignedDuration)>>,
}

/// Failed requests, failed calls and known faults are never routine.
fn may_recur(finding: &Finding, config: &Config) -> bool {
    match &finding.detail {
        Detail::Log { example, call: None, .. } => !tells_of_harm(example, Rules(config)),
        Detail::Durations { .. } => true,
        Detail::Spans { measure, .. } => *measure != Measure::Failures,
        _ => false,
    }
}

impl Routine {
    /// Whether the other days could excuse some of this anomaly, and have not been read for it.
    pub(crate) fn is_needed_for(&self, analysis: &Analysis) -> bool {
        !self.is_about(analysis.window) && analysis.clear().any(|finding| may_recur(finding, &analysis.config))
    }

    fn is_about(&self, window: Window) -> bool {
        self.onset.is_some_and(|onset| onset.duration_since(window.onset).abs() <= SAME_ONSET)
    }

    /// The moment to read about, so that a reading of `length` has the calm time before a job and its end.
    pub(crate) fn moment_to_read(onset: Timestamp, length: SignedDuration, days_before: i32) -> Timestamp {
        onset - SignedDuration::from_hours(24) * days_before + LONGEST.min(length * 2 / 3)
    }

    /// `days` has the reading of each of some days before `onset`.
    pub(crate) fn of(onset: Timestamp, days: &BTreeMap<i32, Telemetry>, config: &Config) -> Self {
        let mut routine = Self { onset: Some(onset), seen: BTreeMap::new() };
        for (days_before, telemetry) in days {
            let Detection::Anomalous(then) = detect(telemetry.clone(), config, &History::in_hindsight()) else {
                continue;
            };
            let is_punctual =
                (onset - SignedDuration::from_hours(24) * *days_before).duration_since(then.window.onset).abs()
                    <= PUNCTUAL;
            let lasted = then.window.end.duration_since(then.window.onset);
            let harmless = then.clear().filter(|finding| is_punctual && may_recur(finding, config));
            let sizes = BTreeMap::from_iter(
                harmless.map(|found| (key_of(&found.component, &then.subject_of(found)), then.size_of(found))),
            );
            sizes.into_iter().for_each(|(key, size)| routine.seen.entry(key).or_default().push((size, lasted)));
        }
        routine
    }

    /// The findings that came on two days, and have not yet lasted twice as long as they did then.
    pub(crate) fn excuses(&self, window: Window) -> Sizes {
        let so_far = window.end.duration_since(window.onset);
        let excuse = |(key, days): (&String, &Vec<(f64, SignedDuration)>)| {
            let longest = days.iter().map(|(_, lasted)| *lasted).max()?;
            let is_on_time = so_far <= (longest * 2 + SAME_ONSET).min(LONGEST);
            (days.len() >= 2 && is_on_time)
                .then(|| (key.clone(), days.iter().map(|(size, _)| *size).fold(0.0, f64::max)))
        };
        self.seen.iter().filter(|_| self.is_about(window)).filter_map(excuse).collect()
    }
}
