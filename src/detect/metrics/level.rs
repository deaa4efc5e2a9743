//! Measures how far each series moved between the baseline and the incident, or that it is at its limit.

use super::track::Track;
use crate::{
    detect::{
        blips,
        statistics::{jitter, lowest, median, median_step, quantile, sigma},
        surprise::has_a_past,
        thresholds::{CLEAR, DAY_MS, LAG_MS, MIN_BASELINE, MOVED, SLOT_MS, SUSTAINED},
        time::timestamp,
    },
    record::{AT_LIMIT, Detail, Finding, Levels, Shape, Signal, Window},
};

/// A move in one direction.
struct Move {
    before: f64,
    during: f64,
    noise_multiple: f64,
    /// The place of the point at which it began to matter.
    since: usize,
    shape: Shape,
}

/// `None` where either side of the onset has too few points to compare. Its weight is given later, beside the others.
pub(crate) fn finding(track: &Track<'_>, window: Window) -> Option<Finding> {
    let (onset, end) = places(track, window);
    if !has_a_past(track.values.len(), onset) || end == onset {
        return None;
    }
    let values = &track.values[..end];
    let from = baseline_start(track, onset);
    let steps = track.directions().iter().map(|direction| step(track, &values[from..], onset - from, *direction));
    let mut step = steps.max_by(|a, b| a.noise_multiple.total_cmp(&b.noise_multiple))?;
    step.since += from;
    let found = if step.noise_multiple > MOVED {
        at_limit(track, &step).unwrap_or(step)
    } else {
        climb(track, values, onset).or_else(|| at_limit(track, &step)).unwrap_or(step)
    };
    let Move { before, during, noise_multiple, since, shape } = found;
    during.is_finite().then(|| Finding {
        component: track.series.component.clone(),
        signal: track.meaning.signal,
        name: track.series.name.clone(),
        strength: if noise_multiple > MOVED { noise_multiple.log2() * track.trust() } else { 0.0 },
        surprise: 0.0,
        weight: 0.0,
        since: timestamp(track.times[since]),
        detail: Detail::Level(Levels { before, during, scale: track.scale, shape, series: track.index }),
    })
}

/// The places of the incident's first point, and of the one after its last.
pub(super) fn places(track: &Track<'_>, window: Window) -> (usize, usize) {
    let onset = track.times.partition_point(|time| *time < window.onset.as_millisecond());
    (onset, track.times.partition_point(|time| *time <= window.end.as_millisecond()).max(onset))
}

/// Over days a series has its peaks and its jobs, so a step is then held against the hours before it, as a live
/// reading would have them.
pub(crate) fn baseline_start(track: &Track<'_>, onset: usize) -> usize {
    const POINTS: usize = 60;
    let began = track.times[onset];
    if began - track.times[0] <= DAY_MS {
        return 0;
    }
    track.times.partition_point(|time| *time < began - 2 * SLOT_MS).min(onset.saturating_sub(POINTS))
}

/// How far the level after `onset` lies from the one before it, in one direction.
fn step(track: &Track<'_>, values: &[f64], onset: usize, direction: f64) -> Move {
    let usual = median(&mut values[..onset].to_vec());
    let noise = sigma(&values[..onset], usual);
    let mut away: Vec<f64> = values.iter().map(|value| (value - usual) * direction).collect();
    let distance = sustained(&away[onset..], median_step(&track.times));
    // A cause begins before its symptom. Its first points are then no part of the baseline.
    let has_begun = |away: f64| away > (distance / 10.0).max(MOVED * noise);
    let late_baseline = &away[(onset / 2).max(SUSTAINED).min(onset)..onset];
    let early = late_baseline.iter().rev().take_while(|away| has_begun(**away)).count();
    let began = if has_begun(away[onset]) { onset - early } else { onset };
    let since = began + away[began..].iter().position(|away| *away >= distance / 2.0).unwrap_or(0);
    if track.does_harm() {
        away = blips::cut_off(&away).unwrap_or(away);
    }
    let strays = &mut away[..began];
    // A level that the baseline itself reached is not a move.
    let spread = noise.max(quantile(strays, 0.9)).max(quantile(strays, 0.995) / MOVED);
    let during = usual + distance * direction;
    let noise_multiple =
        if distance > 0.0 { track.noise_multiple(usual, during, spread, values.len() - since) } else { 0.0 };
    Move { before: usual, during, noise_multiple, since, shape: Shape::Step }
}

/// The level that holds for half of the incident or, for a fault that builds up or passes, for half of any third of it
/// or for ten minutes on end.
fn sustained(values: &[f64], step: i64) -> f64 {
    let upper_median = |values: &[f64]| *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1;
    let thirds = values.rchunks_exact((values.len() / 3).max(5)).map(upper_median);
    let points = ((LAG_MS / step) as usize).max(2);
    let held = values.windows(points).step_by(points / 2).map(lowest);
    thirds.chain(held).fold(upper_median(values), f64::max)
}

/// Something that fills up, and rose in every quarter of the baseline. Against its own middle it has hardly moved.
fn climb(track: &Track<'_>, values: &[f64], onset: usize) -> Option<Move> {
    // What is stored grows in good health too, so only a known size says that it is too much.
    let may_have_room = track.meaning.signal == Signal::Disk && track.scale.full.is_none();
    if !track.meaning.signal.fills_up() || may_have_room || onset < 4 * MIN_BASELINE {
        return None;
    }
    let direction = track.directions()[0];
    let quarters: Vec<f64> = values[..onset].chunks_exact(onset / 4).map(|part| median(&mut part.to_vec())).collect();
    let jitter = jitter(&values[..onset]);
    if !quarters.windows(2).all(|pair| (pair[1] - pair[0]) * direction > jitter) {
        return None;
    }
    let before = median(&mut values[..SUSTAINED].to_vec());
    // Whatever ran out may have been restarted, so its level is the one at the onset or after, if that is worse.
    let worst = |part: &[f64]| direction * median(&mut part.to_vec());
    let during = direction * worst(&values[onset - SUSTAINED..onset]).max(worst(&values[onset..]));
    let is_near = |value: &f64| (value - before) / (during - before) >= AT_LIMIT;
    let noise_multiple = track.noise_multiple(before, during, jitter, values.len());
    let since = values.iter().position(is_near).unwrap_or(onset).min(onset);
    (noise_multiple > MOVED).then_some(Move { before, during, noise_multiple, since, shape: Shape::Climb })
}

/// A resource at its limit is a clear finding, however restless it was before, and even if that is nothing new.
fn at_limit(track: &Track<'_>, step: &Move) -> Option<Move> {
    const FAR_FROM_IT: f64 = 0.25;
    if !track.is_at_limit(step.during) {
        return None;
    }
    let noise_multiple = step.noise_multiple.max(CLEAR.exp2());
    let had_room = (step.during - step.before).abs() >= FAR_FROM_IT * track.scale.full?;
    if had_room || step.noise_multiple > MOVED {
        return Some(Move { noise_multiple, ..*step });
    }
    let since = track.values.iter().position(|value| track.is_at_limit(*value))?;
    Some(Move { noise_multiple, since, shape: Shape::Standing, ..*step })
}
