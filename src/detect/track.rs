//! A series made ready to compare: gaps dropped, counters differenced, and a floor under its noise.

use std::collections::HashMap;

use super::{
    episode::{LONG, MIN_POINTS},
    level::MOVED,
};
use crate::{
    config::{Meaning, Worse},
    record::{Series, Signal},
};

pub(super) struct Track<'a> {
    pub(super) index: usize,
    pub(super) series: &'a Series,
    pub(super) meaning: Meaning,
    pub(super) times: Vec<i64>,
    pub(super) values: Vec<f64>,
    pub(super) per_second: bool,
    /// The smallest move that can mean anything: a whole unit of a count, or one point of a percentage.
    grain: f64,
    /// The top of the scale, for a share.
    full: Option<f64>,
    restlessness: f64,
}

/// A move of under this share of the level is noise, however still the baseline was.
const NOISE_FLOOR: f64 = 0.05;
/// Caps a move from a baseline of zero, which would otherwise be infinite.
const MAX_NOISE_MULTIPLE: f64 = 200.0;

impl<'a> Track<'a> {
    pub(super) fn new(index: usize, series: &'a Series, meaning: Meaning, restlessness: f64) -> Self {
        let (mut times, mut values): (Vec<i64>, Vec<f64>) = match series.values.iter().all(|value| value.is_finite()) {
            true => (series.times.to_vec(), series.values.clone()),
            false => series.points().unzip(),
        };
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let per_second = !meaning.events && is_counter(&values, meaning);
        let mut grain = if whole && !meaning.events { 1.0 } else { 0.0 };
        if per_second {
            let seconds = |pair: &[i64]| (pair[1] - pair[0]).max(1) as f64 / 1000.0;
            grain /= median(&mut times.windows(2).map(seconds).collect::<Vec<_>>());
            values = values.windows(2).zip(times.windows(2)).map(|(v, t)| increase(v) / seconds(t)).collect();
            times.remove(0);
        } else if meaning.events && is_cumulative(&values) {
            // One restart is a single point as a rate, but a lasting step as a running total.
            let steps = values.windows(2).map(|pair| if pair[1] < pair[0] { 0.0 } else { pair[1] - pair[0] });
            let totals = std::iter::once(0.0).chain(steps).scan(0.0, |total, step| {
                *total += step;
                Some(*total)
            });
            values = totals.collect();
        }
        let highest = values.iter().copied().fold(0.0, f64::max);
        let full = if meaning.signal == Signal::Availability {
            grain = 0.0;
            Some(if highest > 90.0 && highest <= 100.0 { 100.0 } else { highest.max(1.0) })
        } else if meaning.percent && meaning.signal != Signal::Errors && !per_second {
            grain = 1.0;
            (highest <= 100.0).then_some(100.0)
        } else {
            None
        };
        Self { index, series, meaning, times, values, per_second, grain: grain.max(meaning.floor), full, restlessness }
    }

    /// The noise below which a move opens no incident by itself: a CPU that goes from 2% to 15% is not running out.
    pub(super) fn slack(&self, before: f64) -> f64 {
        let runs_out = matches!(
            self.meaning.signal,
            Signal::Cpu | Signal::Memory | Signal::Disk | Signal::Busy | Signal::Backpressure
        );
        self.full
            .filter(|_| runs_out && self.meaning.worse == Worse::Up)
            .map_or(0.0, |full| NOISE_FLOOR * (full - before))
    }

    /// +1 where a rise is harmful and -1 where a fall is.
    pub(super) fn directions(&self) -> &'static [f64] {
        match self.meaning.worse {
            Worse::Up => &[1.0],
            Worse::Down => &[-1.0],
            Worse::Either => &[1.0, -1.0],
        }
    }

    /// How many times the noise lies between two levels. `spread` is how far the baseline itself strays.
    pub(super) fn noise_multiple(&self, before: f64, during: f64, spread: f64) -> f64 {
        // Near the top of a scale, what matters is the room that is left: 90% to 99% is a large move.
        let room = self.full.map_or(f64::INFINITY, |full| (full - before.max(during)).abs());
        let level = before.abs().min(during.abs()).min(room);
        let distance = (during - before).abs();
        let noise =
            spread.max(NOISE_FLOOR.max(self.restlessness) * level).max(self.grain).max(distance / MAX_NOISE_MULTIPLE);
        Some(distance / noise).filter(|multiple| multiple.is_finite()).unwrap_or(0.0)
    }

    /// A series that is mostly gaps rests on few requests, and is trusted less.
    pub(super) fn trust(&self) -> f64 {
        let rows = &self.series.times;
        if self.values.len() == rows.len() {
            return 1.0;
        }
        let Some((first, last)) = self.times.first().zip(self.times.last()) else { return 0.0 };
        // A column may be sampled less often than its table, so its own usual step is the measure.
        let step = median(&mut self.times.windows(2).map(|pair| (pair[1] - pair[0]) as f64).collect::<Vec<_>>());
        let spanned = (rows[rows.len() - 1] - rows[0]).max(last - first) as f64;
        let expected = (spanned / step + 1.0).min(rows.len() as f64);
        (self.values.len() as f64 / expected).min(1.0).sqrt()
    }
}

/// A short baseline may be calm by luck. The same metric on other components shows how far it strays with no fault.
pub(super) fn restlessness(all: &[Series], meanings: &[Option<Meaning>]) -> Vec<f64> {
    const PEERS: usize = 5;
    let mut strays: HashMap<&str, Vec<f64>> = HashMap::new();
    let levels = all.iter().zip(meanings).filter(|(_, meaning)| meaning.is_some_and(|meaning| !meaning.events));
    for (series, _) in levels.filter(|(series, _)| series.values.len() < LONG) {
        let early = series.values[..series.values.len() * 3 / 5].iter().copied();
        let mut early: Vec<f64> = early.filter(|value| value.is_finite()).collect();
        let (is_rising, usual) = (early.is_sorted(), median(&mut early));
        if usual > 0.0 && !is_rising {
            strays.entry(&series.metric).or_default().push(quantile(&mut early, 1.0) / usual - 1.0);
        }
    }
    strays.retain(|_, peers| peers.len() >= PEERS);
    let typical: HashMap<&str, f64> =
        strays.into_iter().map(|(metric, mut peers)| (metric, quantile(&mut peers, 0.75) / MOVED)).collect();
    // The longer a series, the more it speaks for itself.
    let lent = |series: &Series| (MIN_POINTS as f64 / series.values.len() as f64).min(1.0);
    all.iter().map(|series| typical.get(&*series.metric).map_or(0.0, |typical| typical * lent(series))).collect()
}

/// After a reset a counter starts again from zero.
fn increase(pair: &[f64]) -> f64 {
    if pair[1] < pair[0] { pair[1] } else { pair[1] - pair[0] }
}

/// It never falls, apart from the odd reset.
fn is_cumulative(values: &[f64]) -> bool {
    let falls = || values.windows(2).filter(|pair| pair[1] < pair[0]);
    values.len() >= 3
        && values.iter().all(|value| *value >= 0.0)
        && falls().count() <= 1 + values.len() / 10
        && falls().all(|pair| pair[1] <= pair[0] * 0.75)
}

fn is_counter(values: &[f64], meaning: Meaning) -> bool {
    use Signal::*;
    // Memory, lag and the like can climb steadily too, and that climb is the incident.
    if meaning.percent
        || matches!(meaning.signal, Queue | Connections | Availability | Busy | Backpressure)
        || !is_cumulative(values)
    {
        return false;
    }
    let rises = |part: &[f64]| part.windows(2).filter(|pair| pair[1] > pair[0]).count() as f64 / part.len() as f64;
    let early = &values[..values.len().div_ceil(3).max(3)];
    match meaning.signal {
        // A named counter that sat still and then stepped once is a gauge with a misleading name.
        _ if meaning.named_counter => {
            rises(values) * values.len() as f64 > 1.5 || values[0] > 0.0 && meaning.signal == Errors
        }
        Memory | Disk | Latency | Wait => false,
        _ => values.len() >= 8 && rises(early) >= 0.6,
    }
}

pub(super) fn quantile(values: &mut [f64], share: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let position = share * (values.len() - 1) as f64;
    let (_, low, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let high = above.iter().copied().reduce(f64::min).unwrap_or(*low);
    *low + (high - *low) * position.fract()
}

pub(super) fn median(values: &mut [f64]) -> f64 {
    quantile(values, 0.5)
}
