//! Says by which series a fault is followed, and at which level of each it is over.
//!
//! A *gauge* is such a series, and its *bar* is how far from its old level it stays while the fault lasts.

use std::collections::BTreeSet;

use crate::{
    config::Worse,
    detect::{
        analysis::Analysis,
        history::usual::Leap,
        metrics::track::Track,
        thresholds::{CLEAR, MOVED, SOLID, TELLING},
        time::timestamp,
    },
    record::{AT_LIMIT, Detail, Finding, Gauge, Levels, OpeningPoints, Series, Shape, Signal},
};

/// A symptom is over within this share of its old level.
const NEAR_OLD_LEVEL: f64 = 0.5;

const KEPT_POINTS: usize = 60;
const KEPT_SERIES: usize = 400;
/// A fault lasts down to this share of what it takes to open one, so that a value at the edge does not flap.
pub(crate) const LASTS: f64 = 0.75;
/// A fault has lessened when this share of its move is left, and is almost over at the second.
pub(crate) const HALF_OVER: f64 = 0.5;
pub(crate) const ALMOST_OVER: f64 = 0.25;

/// `bar` is how far from `before` it must stay.
fn gauge(track: &Track<'_>, before: f64, direction: f64, bar: f64) -> Gauge {
    let Series { name, component, metric, .. } = track.series;
    Gauge {
        name: name.clone(),
        component: component.clone(),
        metric: metric.clone(),
        signal: track.meaning.signal,
        does_harm: track.is_felt(),
        is_rate: track.scale.per_second,
        before,
        direction,
        bar,
        usual_day: Vec::new(),
        harmless_since: None,
        out_at: timestamp(track.times.last().copied().unwrap_or(0)),
    }
}

/// A symptom is over once it is near its old level. Anything else drifts through the day, and is over once most of
/// its move is gone.
fn bar(track: &Track<'_>, before: f64, distance: f64) -> f64 {
    let least = if track.meaning.signal.is_symptom() { NEAR_OLD_LEVEL * before.abs() } else { ALMOST_OVER * distance };
    least.max(MOVED * track.slack(before)).min(HALF_OVER * distance)
}

pub(crate) fn of_leap(leap: &Leap<'_>) -> Gauge {
    let track = leap.usual.track;
    let (before, during) = leap.levels();
    let distance = (during - before).abs();
    let noise = distance / track.noise_multiple(before, during, 0.0, 1).max(1.0);
    let bar = bar(track, before, distance).max((MOVED * noise).min(HALF_OVER * distance));
    // A resource's fault goes on through the hour of a job that would have taken as much.
    let usual_day = if track.meaning.signal.drifts() { leap.usual_day() } else { Vec::new() };
    Gauge { usual_day, ..gauge(track, before, leap.usual.direction, bar) }
}

/// A trend is harm that is on its way, so it never becomes normal. It is over once it is halfway back.
pub(crate) fn of_trend(track: &Track<'_>, before: f64, level: f64) -> Gauge {
    Gauge { does_harm: true, ..gauge(track, before, (level - before).signum(), HALF_OVER * (level - before).abs()) }
}

pub(crate) fn of_finding(track: &Track<'_>, finding: &Finding, levels: &Levels) -> Option<Gauge> {
    let distance = levels.distance();
    let direction = (levels.during - levels.before).signum();
    match levels.shape {
        Shape::Step => {
            // Strength is a logarithm, so this is the distance at which the move would just keep an incident open.
            let least_strength = LASTS * CLEAR * finding.strength / finding.urgency();
            let unusual = distance * (least_strength - finding.strength).exp2();
            let bar = bar(track, levels.before, distance).max(unusual.min(HALF_OVER * distance));
            Some(gauge(track, levels.before, direction, bar))
        }
        Shape::Climb => Some(gauge(track, levels.before, direction, AT_LIMIT * distance)),
        // A full cache or a busy CPU may stay so when all is well again.
        Shape::Standing if finding.signal != Signal::Disk => None,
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

impl Analysis {
    /// The last points before the onset of these components' series, those of the troubled ones first. An incident
    /// keeps them, since the source's window will move on.
    pub(crate) fn opening_points(&self, components: &BTreeSet<String>) -> OpeningPoints {
        let onset = self.window.onset.as_millisecond();
        let troubled = self.troubled().into_iter().filter(|name| components.contains(*name));
        let steady = components.iter().map(String::as_str).filter(|name| self.moved(name).next().is_none());
        let findings = troubled.chain(steady).flat_map(|name| self.compared(name));
        let kept = findings.filter_map(|finding| self.series_of(finding)).take(KEPT_SERIES);
        kept.map(|series| (series.name.clone(), last_points_before(series, onset))).collect()
    }

    /// The moves that are clear enough to keep an incident open, the weightiest of each component first.
    pub(crate) fn clear(&self) -> impl Iterator<Item = &Finding> {
        let all = self.troubled().into_iter().flat_map(|component| self.moved(component));
        all.filter(|finding| finding.urgency() >= LASTS * CLEAR)
    }

    /// The clear moves on these components, and the complaints that name them.
    pub(crate) fn clear_about<'a>(&'a self, components: &'a BTreeSet<String>) -> impl Iterator<Item = &'a Finding> {
        self.clear().filter(|finding| {
            components.contains(&finding.component)
                || finding.named_callee().is_some_and(|callee| components.contains(callee))
        })
    }

    /// The solid symptoms of the others that the fault of `causes` has `reached`. They may outlast their cause.
    pub(crate) fn harm_to_victims(&self, causes: &BTreeSet<String>, reached: &BTreeSet<String>) -> Vec<&Finding> {
        let is_of_causes = |finding: &Finding| {
            finding.named_callee().into_iter().chain([&*finding.component]).any(|name| causes.contains(name))
        };
        let is_harm = |finding: &Finding| {
            finding.signal.is_symptom() && finding.weight >= SOLID && !matches!(finding.detail, Detail::Silence(_))
        };
        self.clear()
            .filter(|finding| reached.contains(&finding.component) && is_harm(finding) && !is_of_causes(finding))
            .collect()
    }

    /// The components whose series their own past showed to be strange.
    pub(crate) fn leapers(&self) -> BTreeSet<String> {
        self.leaps.iter().map(|gauge| gauge.component.clone()).collect()
    }

    /// The series by which the fault of these components is followed, the most telling first.
    pub(crate) fn gauges(&self, causes: &BTreeSet<String>, reached: &BTreeSet<String>) -> Vec<Gauge> {
        // A move that does no harm may be the time of day. It counts if it is a main part of the fault, unless the past
        // has said which moves are strange.
        let heaviest = self.clear_about(causes).map(|finding| finding.weight).fold(0.0, f64::max);
        let counts = |finding: &&Finding| {
            finding.signal.is_symptom() || self.leaps.is_empty() && finding.weight >= TELLING * heaviest
        };
        let gauge_of = |finding: &Finding| {
            let levels = finding.levels()?;
            of_finding(&self.track(finding)?, finding, levels)
        };
        let clear =
            self.clear_about(causes).filter(counts).chain(self.harm_to_victims(causes, reached)).filter_map(gauge_of);
        self.leaps.iter().cloned().chain(clear).take(KEPT_SERIES).collect()
    }
}
