//! Measures how unlike its own past something is, with no regard to its name, its unit or its words.
//!
//! A surprise is the logarithm of one plus how far out it lies, so that series, lines and traces share one scale.

use super::{episode::MIN_POINTS, statistics::median, thresholds::SUSTAINED};

/// From this surprise, something is a finding even if nothing is known of its meaning.
pub(crate) const SURPRISING: f64 = 1.0;
/// Further out than this is no more surprising, since it only says that the past was still.
const FURTHEST: f64 = 1000.0;
/// A past may be still by luck, so it is taken to stray by at least this share of its level.
const LEAST_STRAY: f64 = 0.02;
/// A cause begins before its symptom, so up to this many points before the onset are no part of the past.
const LEAD_IN: usize = 2;
/// In a long past, this share of the points at each end is taken for blips.
const BLIPS: f64 = 0.005;

/// `far` is a distance in units of what chance gives.
pub(super) fn of_distance(far: f64) -> f64 {
    far.clamp(0.0, FURTHEST).ln_1p()
}

/// How a series left the range of its past.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Departure {
    pub(super) surprise: f64,
    /// The middle of its past, and the level that it held outside it.
    pub(super) before: f64,
    pub(super) during: f64,
    /// The place of the point at which it left.
    pub(super) since: usize,
}

/// `None` if the values from `onset` on stay in the range of those before, or there are too few to tell.
pub(super) fn departure(values: &[f64], onset: usize) -> Option<Departure> {
    let split = onset - LEAD_IN.min(onset / 5);
    if !has_a_past(values.len(), split) || onset == values.len() {
        return None;
    }
    let (past, recent) = values.split_at(split);
    let (low, high) = range(past);
    let beyond = |value: f64| (value - high).max(low - value).max(0.0);
    let during = held_level(recent, values.len() - onset, beyond);
    if beyond(during) == 0.0 {
        return None;
    }
    let before = median(&mut past.to_vec());
    // A past that never moved might have moved once, by the smallest step that the series makes.
    let one_step = smallest_step(values) / (past.len() as f64).sqrt();
    let stray = ((high - low) / 2.0).max(LEAST_STRAY * before.abs()).max(one_step);
    let far = beyond(during) / stray;
    let is_out = |value: &f64| beyond(*value) > stray;
    let left = recent.iter().position(|value| is_out(value) && beyond(*value) >= beyond(during) / 10.0)?;
    let stayed_out = recent[left..].iter().filter(|value| is_out(value)).count() as f64 / (recent.len() - left) as f64;
    (far > 1.0).then(|| Departure {
        surprise: of_distance(far) * stayed_out.sqrt(),
        before,
        during,
        since: split + left,
    })
}

/// It takes a few points to say what is usual, unless the whole series is only a handful of readings.
pub(super) fn has_a_past(points: usize, before_onset: usize) -> bool {
    before_onset >= if points < MIN_POINTS { 1 } else { SUSTAINED }
}

fn range(past: &[f64]) -> (f64, f64) {
    let blips = (BLIPS * past.len() as f64) as usize;
    let mut past = past.to_vec();
    let last = past.len() - 1;
    let low = *past.select_nth_unstable_by(blips, f64::total_cmp).1;
    (low, *past.select_nth_unstable_by(last - blips, f64::total_cmp).1)
}

/// The furthest level that lasted for two points or, if the incident has no more than that, for one.
fn held_level(recent: &[f64], since_onset: usize, beyond: impl Fn(f64) -> f64) -> f64 {
    let by_distance = |a: &f64, b: &f64| beyond(*a).total_cmp(&beyond(*b));
    let stretches = recent.windows(if since_onset > 2 { 2 } else { 1 });
    stretches.filter_map(|stretch| stretch.iter().copied().min_by(by_distance)).max_by(by_distance).unwrap_or(recent[0])
}

fn smallest_step(values: &[f64]) -> f64 {
    let steps = values.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    steps.filter(|step| *step > 0.0).fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surprise(past: impl Iterator<Item = f64>, recent: &[f64]) -> f64 {
        let mut values = Vec::from_iter(past);
        let onset = values.len();
        values.extend(recent);
        departure(&values, onset).map_or(0.0, |departure| departure.surprise)
    }

    #[test]
    fn a_flag_that_flips_is_more_surprising_the_longer_it_was_still() {
        let after = |points| surprise(std::iter::repeat_n(0.0, points), &[1.0; 5]);
        assert!(SURPRISING < after(12) && after(12) < after(200));
    }

    #[test]
    fn a_flag_that_flips_all_day_and_a_single_blip_are_no_surprise() {
        assert_eq!(surprise((0..60).map(|at| f64::from(at / 10 % 2)), &[1.0; 5]), 0.0);
        assert_eq!(surprise((0..60).map(|at| f64::from(at % 3)), &[1.0, 90.0, 1.0, 2.0]), 0.0);
    }

    #[test]
    fn the_unit_and_the_direction_change_nothing() {
        let of = |scale: f64| surprise((0..40).map(|at| scale * f64::from(50 + at % 5)), &[scale * 200.0; 4]);
        assert!(of(1.0) > 4.0);
        for scale in [1e-6, 1e9, -1.0] {
            assert!((of(scale) - of(1.0)).abs() < 1e-9);
        }
    }
}
