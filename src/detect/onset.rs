//! Finds by surprise alone when the fault behind an alert began, where no series of known meaning shows that.
//!
//! An alert fires some time after its fault begins, and that time must not count as normal.

use std::borrow::Borrow;

use rayon::prelude::*;

use super::{
    metrics::{level, track::Track},
    surprise::{self, SURPRISING},
    survey::Survey,
    thresholds::{LAG_MS, TELLING},
};

/// A cause, then its symptom, and then the alert.
const LONGEST_LAG_MS: i64 = 2 * LAG_MS;
/// A cause begins up to this many points before its symptom.
const FEW: usize = 6;

/// When a series left its past, and how much that speaks for the fault having begun then.
struct Vote {
    time: i64,
    /// In points before the alert.
    lag: usize,
    surprise: f64,
}

impl Vote {
    /// Something is always on the move, so the longer before the alert a series left, the less that counts.
    fn weight(&self) -> f64 {
        self.surprise / (1.0 + (self.lag as f64).ln_1p())
    }
}

fn weightiest<V: Borrow<Vote>>(votes: impl Iterator<Item = V>) -> Option<V> {
    votes.max_by(|a, b| a.borrow().weight().total_cmp(&b.borrow().weight()))
}

impl Survey<'_> {
    /// `None` if no series left its past before the alert.
    pub(super) fn onset_by_surprise(&self, alert: i64, end: i64) -> Option<i64> {
        let votes: Vec<Vote> = self.tracks().filter_map(|track| vote(&track, alert, end)).collect();
        let main = weightiest(votes.iter()).filter(|main| main.weight() >= SURPRISING)?;
        let may_be_cause = |vote: &&Vote| vote.lag <= main.lag + FEW && vote.surprise >= TELLING * main.surprise;
        let earliest = votes.iter().filter(may_be_cause).map(|vote| vote.time).min()?;
        (earliest < alert).then_some(earliest)
    }
}

/// It tries the alert's own time and each of a few points before it, and then ever earlier ones.
fn vote(track: &Track<'_>, alert: i64, end: i64) -> Option<Vote> {
    let at_alert = track.times.partition_point(|time| *time < alert);
    let end = track.times.partition_point(|time| *time <= end);
    let from = level::baseline_start(track, at_alert.min(end.checked_sub(1)?));
    let lags = std::iter::successors(Some(0), |lag| Some(if *lag < FEW { lag + 1 } else { lag * 2 }));
    let onsets = lags.map_while(|lag| at_alert.checked_sub(lag)).filter(|onset| (from..end).contains(onset));
    let near = onsets.take_while(|onset| alert - track.times[*onset] <= LONGEST_LAG_MS);
    let votes = near.filter_map(|onset| {
        let departure = surprise::departure(&track.values[from..end], onset - from)?;
        let left = from + departure.since;
        Some(Vote {
            time: track.times[left],
            lag: at_alert.abs_diff(left),
            surprise: track.trust() * departure.surprise,
        })
    });
    weightiest(votes)
}
