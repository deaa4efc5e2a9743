//! Says by which series a fault is followed, and at which level of each it is over.
//!
//! A *gauge* is such a series, and its *bar* is how far from its old level it stays while the fault lasts.

use std::collections::BTreeSet;

use super::{
    baseline::Baseline,
    habit::Leap,
    thresholds::{AT_LIMIT, CLEAR, DOUBT, MOVED, SOLID},
    time::timestamp,
    track::Track,
};
use crate::{
    config::Worse,
    record::{Detail, Gauge, Levels, OpeningPoints, Series, Shape, Shift, Signal},
};

const KEPT_POINTS: usize = 60;
const KEPT_SERIES: usize = 400;
/// A fault lasts down to this share of what it takes to open one, so that a value at the edge does not flap.
pub(super) const LASTS: f64 = 0.75;
/// A fault has lessened when this share of its move is left, and is almost over at the second.
pub(super) const HALF_OVER: f64 = 0.5;
pub(super) const ALMOST_OVER: f64 = 0.25;

/// `bar` is how far from `before` it must stay.
fn gauge(track: &Track<'_>, before: f64, direction: f64, bar: f64) -> Gauge {
    let Series { name, component, metric, .. } = track.series;
    Gauge {
        name: name.clone(),
        component: component.clone(),
        metric: metric.clone(),
        signal: track.meaning.signal,
        does_harm: track.does_harm(),
        is_rate: track.scale.per_second,
        before,
        direction,
        bar,
        usual_day: Vec::new(),
        out_at: timestamp(track.times.last().copied().unwrap_or(0)),
    }
}

/// A symptom is over once it is near its old level. Anything else drifts through the day, and is over once most of
/// its move is gone.
fn bar(track: &Track<'_>, before: f64, distance: f64) -> f64 {
    let least = if track.meaning.signal.is_symptom() { DOUBT * before.abs() } else { ALMOST_OVER * distance };
    least.max(MOVED * track.slack(before)).min(HALF_OVER * distance)
}

pub(super) fn of_leap(leap: &Leap<'_>) -> Gauge {
    let track = leap.habit.track;
    let (before, during) = leap.levels();
    let distance = (during - before).abs();
    let noise = distance / track.noise_multiple(before, during, 0.0, 1).max(1.0);
    let bar = bar(track, before, distance).max((MOVED * noise).min(HALF_OVER * distance));
    // A resource's fault goes on through the hour of a job that would have taken as much.
    let usual_day = if track.meaning.signal.drifts() { leap.usual_day() } else { Vec::new() };
    Gauge { usual_day, ..gauge(track, before, leap.habit.direction, bar) }
}

pub(super) fn of_shift(track: &Track<'_>, shift: &Shift, levels: &Levels) -> Option<Gauge> {
    let distance = levels.distance();
    let direction = (levels.during - levels.before).signum();
    match levels.shape {
        Shape::Step => {
            // Strength is a logarithm, so this is the distance at which the move would just keep an incident open.
            let least_strength = LASTS * CLEAR * shift.strength / shift.urgency();
            let unusual = distance * (least_strength - shift.strength).exp2();
            let bar = bar(track, levels.before, distance).max(unusual.min(HALF_OVER * distance));
            Some(gauge(track, levels.before, direction, bar))
        }
        Shape::Climb => Some(gauge(track, levels.before, direction, AT_LIMIT * distance)),
        // A full cache or a busy CPU may stay so when all is well again.
        Shape::Standing if shift.signal != Signal::Disk => None,
        Shape::Standing => {
            let full = levels.scale.full?;
            let (empty, direction) = if track.meaning.worse == Worse::Down { (full, -1.0) } else { (0.0, 1.0) };
            Some(gauge(track, empty, direction, AT_LIMIT * full))
        }
    }
}

fn last_points_before(series: &Series, onset: i64) -> Vec<(i64, f64)> {
    let mut points: Vec<_> = series.points().rev().filter(|(time, _)| *time < onset).take(KEPT_POINTS).collect();
    points.reverse();
    points
}

impl Baseline {
    /// The last points before the onset of these components' series, those of the troubled ones first. An incident
    /// keeps them, since the source's window will move on.
    pub(crate) fn opening_points(&self, components: &BTreeSet<String>) -> OpeningPoints {
        let onset = self.window.onset.as_millisecond();
        let troubled = self.troubled().into_iter().filter(|name| components.contains(*name));
        let steady = components.iter().map(String::as_str).filter(|name| self.moved(name).next().is_none());
        let shifts = troubled.chain(steady).flat_map(|name| self.shifts(name));
        let kept = shifts.filter_map(|shift| self.series_of(shift)).take(KEPT_SERIES);
        kept.map(|series| (series.name.clone(), last_points_before(series, onset))).collect()
    }

    /// The moves that are clear enough to keep an incident open, the weightiest of each component first.
    pub(super) fn clear(&self) -> impl Iterator<Item = &Shift> {
        let all = self.troubled().into_iter().flat_map(|component| self.moved(component));
        all.filter(|shift| shift.urgency() >= LASTS * CLEAR)
    }

    /// The clear moves on these components, and the complaints that name them.
    pub(super) fn clear_about<'a>(&'a self, components: &'a BTreeSet<String>) -> impl Iterator<Item = &'a Shift> {
        self.clear().filter(|shift| {
            components.contains(&shift.component)
                || shift.named_callee().is_some_and(|callee| components.contains(callee))
        })
    }

    /// The solid symptoms of the others that the fault of `causes` reaches. They may outlast their cause.
    pub(super) fn harm_to_victims(&self, causes: &BTreeSet<String>) -> Vec<&Shift> {
        let is_of_causes = |shift: &Shift| {
            shift.named_callee().into_iter().chain([&*shift.component]).any(|name| causes.contains(name))
        };
        let is_harm = |shift: &Shift| {
            shift.signal.is_symptom() && shift.weight >= SOLID && !matches!(shift.detail, Detail::Silence(_))
        };
        let reached = self.reach(causes);
        self.clear()
            .filter(|shift| reached.contains(&shift.component) && is_harm(shift) && !is_of_causes(shift))
            .collect()
    }

    /// The series by which the fault of these components is followed, the most telling first.
    pub(crate) fn gauges(&self, causes: &BTreeSet<String>) -> Vec<Gauge> {
        // A move that does no harm may be the time of day. It counts if it is a main part of the fault, unless the past
        // has said which moves are strange.
        let heaviest = self.clear_about(causes).map(|shift| shift.weight).fold(0.0, f64::max);
        let counts =
            |shift: &&Shift| shift.signal.is_symptom() || self.leaps.is_empty() && shift.weight >= DOUBT * heaviest;
        let gauge_of = |shift: &Shift| {
            let levels = shift.levels()?;
            of_shift(&self.track(levels)?, shift, levels)
        };
        let clear = self.clear_about(causes).filter(counts).chain(self.harm_to_victims(causes)).filter_map(gauge_of);
        self.leaps.iter().cloned().chain(clear).take(KEPT_SERIES).collect()
    }
}
