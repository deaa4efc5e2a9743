//! Measures how far each series moved between the baseline and the incident.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{
    CLEAR, at,
    track::{Track, median, quantile},
};
use crate::record::{Condition, Detail, Levels, Series, Shift, Signal, Window};

/// A move of under three times the noise is no move.
pub(super) const MOVED: f64 = 3.0;
const MIN_BASELINE: usize = 3;
/// Turns a median absolute deviation into a standard deviation.
const MAD_TO_SIGMA: f64 = 1.48;

/// `None` where either side of the onset has too few points to compare.
pub(super) fn shift(track: &Track<'_>, window: Window) -> Option<Shift> {
    let onset = track.times.partition_point(|time| *time < window.onset.as_millisecond());
    let end = track.times.partition_point(|time| *time <= window.end.as_millisecond()).max(onset);
    let (before, during) = (&track.values[..onset], &track.values[onset..end]);
    if before.len() < MIN_BASELINE || during.is_empty() {
        return None;
    }
    let usual = median(&mut before.to_vec());
    let sigma = MAD_TO_SIGMA * median(&mut before.iter().map(|value| (value - usual).abs()).collect::<Vec<_>>());
    let moves = track.directions().iter().map(|&direction| {
        let signed = |values: &[f64]| values.iter().map(|value| (value - usual) * direction).collect::<Vec<f64>>();
        let distance = sustained(&mut signed(during));
        let mut strays = signed(before);
        // A level that the baseline itself reached, even once, is not a move.
        let spread = sigma.max(quantile(&mut strays, 0.9)).max(quantile(&mut strays, 0.995) / MOVED);
        let level = usual + distance * direction;
        (if distance > 0.0 { track.noise_multiple(usual, level, spread) } else { 0.0 }, level)
    });
    let (multiple, level) = moves.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(_, level)| level.is_finite())?;
    let halfway = during.iter().position(|value| (value - usual) / (level - usual) >= 0.5).unwrap_or(0);
    Some(Shift {
        component: track.series.component.clone(),
        signal: track.meaning.signal,
        name: track.series.name.clone(),
        strength: if multiple > MOVED { multiple.log2() * track.trust() } else { 0.0 },
        since: at(track.times[onset + halfway]),
        detail: Detail::Level(Levels {
            before: usual,
            during: level,
            per_second: track.per_second,
            series: track.index,
        }),
    })
}

/// The level that holds for half of the incident or, for a fault that builds up, for half of its last part.
fn sustained(values: &mut [f64]) -> f64 {
    let upper_median = |values: &mut [f64]| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1;
    let tail = values.len().saturating_sub((values.len() / 3).max(5));
    upper_median(&mut values[tail..]).max(upper_median(values))
}

/// Components whose series all reported without a gap and then stopped, while others went on.
pub(super) fn silences(series: &[Series]) -> Vec<Shift> {
    const MISSED_STEPS: i64 = 5;
    let mut components: BTreeMap<&str, (i64, Option<i64>)> = BTreeMap::new();
    let end_of = |series: &Series| series.points().next_back().map(|(last, _)| last);
    let newest = series.iter().filter_map(end_of).max();
    // Counting points is slow, and tells nothing about a component that still reports.
    let reporting: BTreeSet<&str> =
        series.iter().filter(|series| end_of(series) == newest).map(|series| &*series.component).collect();
    for series in series.iter().filter(|series| !reporting.contains(&*series.component)) {
        let (Some((first, _)), Some(last)) = (series.points().next(), end_of(series)) else { continue };
        let count = series.points().count();
        let rows = series.times.iter().filter(|time| **time <= last).count();
        let step = (count >= super::episode::MIN_POINTS && count == rows).then(|| (last - first) / (count as i64 - 1));
        let known = components.entry(&series.component).or_insert((last, step));
        *known = (known.0.max(last), known.1.max(step));
    }
    let end = newest.unwrap_or(0);
    let silent = components.into_iter().filter_map(|(component, (last, step))| {
        let step = step.filter(|step| end - last >= MISSED_STEPS * step)?;
        Some(Shift {
            component: component.to_owned(),
            signal: Signal::Availability,
            name: component.to_owned(),
            // A missing series may only be a missing scrape, so this is as weak as an anomaly can be.
            strength: CLEAR,
            since: at(last + step),
            detail: Detail::Silence,
        })
    });
    silent.collect()
}

/// Whether something that began at `since` began with the incident.
pub(super) fn fits(since: Timestamp, window: Window) -> bool {
    (window.onset.as_second() - 120..=window.end.as_second()).contains(&since.as_second())
}

/// A harmful state is as strong as a clear move, and one that is a fault of the component itself a little stronger.
pub(super) fn conditions(all: &[Condition]) -> impl Iterator<Item = Shift> {
    all.iter().map(|condition| Shift {
        component: condition.component.clone(),
        signal: condition.signal,
        name: condition.component.clone(),
        strength: if !condition.is_harmful {
            0.0
        } else if condition.signal.is_symptom() {
            4.0
        } else {
            5.0
        },
        since: condition.since,
        detail: Detail::Condition(condition.text.clone()),
    })
}
