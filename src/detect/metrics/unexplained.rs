//! Makes a finding of a series that left its own past in a way that its meaning does not account for.

use super::{level, track::Track};
use crate::{
    detect::{
        surprise::{self, Departure, SURPRISING},
        thresholds::MOVED,
        time::timestamp,
        weight,
    },
    record::{Detail, Finding, Levels, Shape, Signal, Window},
};

/// A move in the direction that does no harm, as when memory falls, is a finding if its levels are this many times apart.
const HARMLESS_RATIO: f64 = 2.0;

/// Compares a series by its meaning, and gives it its surprise. `None` where it has too few points for either.
pub(crate) fn compare(track: &Track<'_>, window: Window) -> Option<Finding> {
    let by_meaning = level::finding(track, window);
    let Some(departure) = departure(track, window) else { return by_meaning };
    let is_seen = by_meaning.as_ref().is_some_and(Finding::moved);
    let unexplained = of_unknown_meaning(track, departure);
    let is_unjudged = by_meaning.is_none() || is_beyond_its_meaning(track, &unexplained);
    if !is_seen && is_unjudged && departure.surprise >= SURPRISING {
        return Some(unexplained);
    }
    by_meaning.map(|finding| Finding { surprise: departure.surprise, ..finding })
}

fn departure(track: &Track<'_>, window: Window) -> Option<Departure> {
    let (onset, end) = level::places(track, window);
    if onset == end {
        return None;
    }
    let from = level::baseline_start(track, onset);
    let departure = surprise::departure(&track.values[from..end], onset - from)?;
    Some(Departure { since: from + departure.since, surprise: departure.surprise * track.trust(), ..departure })
}

/// A meaning can show a move to be too small to matter. It says nothing of a flag, nor of a large move the other way.
fn is_beyond_its_meaning(track: &Track<'_>, unexplained: &Finding) -> bool {
    let direction = if unexplained.fell() { -1.0 } else { 1.0 };
    let is_large = unexplained.levels().is_some_and(|levels| levels.ratio() >= HARMLESS_RATIO);
    let is_flag = !track.meaning.is_stated && track.values.iter().all(|value| [0.0, 1.0].contains(value));
    track.meaning.signal == Signal::Other || is_flag || (is_large && !track.directions().contains(&direction))
}

fn of_unknown_meaning(track: &Track<'_>, departure: Departure) -> Finding {
    let Departure { surprise, before, during, since } = departure;
    Finding {
        component: track.series.component.clone(),
        signal: Signal::Other,
        name: track.series.name.clone(),
        strength: MOVED.log2(),
        surprise,
        weight: weight::of_surprise(surprise),
        since: timestamp(track.times[since]),
        detail: Detail::Level(Levels { before, during, scale: track.scale, shape: Shape::Step, series: track.index }),
    }
}
