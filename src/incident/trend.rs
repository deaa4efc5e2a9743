//! Tells a fault that has got worse from one that is still building up, and one that is fading.

use jiff::{SignedDuration, Timestamp};

use crate::record::Trend;

/// A fault is steady while it moves by under this share of what would make it worse.
const STEADY: f64 = 0.25;

/// Below this share of its peak, a fault is on its way out.
const FALLEN: f64 = 0.5;

/// Victims recover within this time of their cause. What shows after that is a fault of its own.
pub(super) const RECOVERY: SignedDuration = SignedDuration::from_mins(10);

/// Takes in how far the leading series is out, and was a few points earlier. It says whether the fault has got
/// worse, which is a step up from a plateau: behind a lock, a wait grows for ever while nothing changes.
pub(super) fn take(trend: &mut Trend, extent: f64, earlier: f64, worse_by: f64, end: Timestamp) -> bool {
    // Each time takes a larger step, so that noise cannot keep it up.
    let step = (1.0 + worse_by).powi(1 + trend.times_worse);
    let is_worse = trend.plateau.is_some_and(|plateau| extent > step * plateau);
    if is_worse {
        trend.plateau = None;
        trend.times_worse += 1;
    } else if extent > 0.0 && (extent - earlier).abs() <= STEADY * worse_by * extent {
        trend.plateau = Some(trend.peak.max(extent));
    }
    trend.peak = trend.peak.max(extent);
    let has_fallen = extent < FALLEN * trend.peak;
    trend.fading_since = if has_fallen { trend.fading_since.or(Some(end)) } else { None };
    is_worse
}

pub(super) fn is_fading(trend: &Trend, end: Timestamp) -> bool {
    trend.fading_since.is_some_and(|since| end.duration_since(since) < RECOVERY)
}
