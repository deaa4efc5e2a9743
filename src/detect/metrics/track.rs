//! A series made ready to compare: gaps dropped, counters differenced, errors as a share, and a floor under its noise.

use super::{counter, related::Related};
use crate::{
    config::{Meaning, Worse},
    detect::{
        statistics::{median, median_step},
        thresholds::{
            CLEAR, FELT_MS, MAX_MULTIPLE, NOISE_FLOOR, PLAIN_FAILURE, RATE_WINDOW_MS, ROOMY, SUSTAINED,
            TOLERATED_FAILURES,
        },
    },
    record::{AT_LIMIT, Scale, Series, Signal, Unit, Unnamed},
};

pub(crate) struct Track<'a> {
    pub(crate) index: usize,
    pub(crate) series: &'a Series,
    pub(crate) meaning: Meaning,
    pub(crate) times: Vec<i64>,
    pub(crate) values: Vec<f64>,
    pub(crate) scale: Scale,
    /// The smallest move that can mean anything: a whole unit of a count, or one point of a percentage.
    grain: f64,
    /// How far one failed request moves it.
    one_failure: f64,
    /// How far the same metric strays on other components, as a multiple of its level.
    pub(crate) peer_stray: f64,
}

impl<'a> Track<'a> {
    /// `None` for a series that says nothing about health.
    pub(crate) fn new(index: usize, all: &'a [Series], related: &[Related]) -> Option<Self> {
        let Related { limit, requests, is_reshuffled, .. } = related[index];
        if is_reshuffled {
            return None;
        }
        let mut track = Self::plain(index, all, related[index])?;
        track.find_scale(limit);
        if let Some(requests) = requests.and_then(|at| Self::plain(at, all, related[at])) {
            track.set_against(&requests);
        }
        Some(track)
    }

    /// For a series whose name says that it is no measure of health, such as a limit. It may still be surprising.
    pub(crate) fn of_setting(index: usize, all: &'a [Series], related: &[Related]) -> Option<Self> {
        let related = Some(related[index]).filter(|related| related.is_setting)?;
        Self::plain(index, all, Related { meaning: Some(Meaning::UNKNOWN), ..related })
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = (i64, f64)> {
        self.times.iter().copied().zip(self.values.iter().copied())
    }

    pub(crate) fn value_at(&self, time: i64) -> Option<f64> {
        self.times.binary_search(&time).ok().map(|at| self.values[at])
    }

    /// The series by itself, with no regard to its limit or its requests.
    fn plain(index: usize, all: &'a [Series], related: Related) -> Option<Self> {
        let series = &all[index];
        let meaning = related.meaning?;
        let (mut times, mut values) = points(series, related.predecessor.map(|predecessor| &all[predecessor]), meaning);
        // A share that is only ever 0 or 1 is no count, and its one step is its whole scale.
        let is_all_or_nothing =
            meaning.ratio && !meaning.percent && values.iter().all(|value| [0.0, 1.0].contains(value));
        let is_whole = !is_all_or_nothing && values.iter().all(|value| value.fract() == 0.0);
        let mut grain = if is_whole && !meaning.events && !meaning.is_stated { 1.0 } else { 0.0 };
        let per_second = !meaning.events && !related.is_level && counter::is_counter(&values, meaning);
        if per_second {
            grain /= median_step(&times) as f64 / 1000.0;
            values = counter::rates(&times, &values);
            times.remove(0);
        } else if meaning.events && counter::is_cumulative(&values) {
            values = counter::events_so_far(&values);
        }
        let scale = Scale {
            unit: if per_second { Unit::Unknown } else { meaning.unit },
            per_second,
            is_well_named: meaning.is_stated,
            ..Scale::default()
        };
        // One whole error is judged by how long such errors go on, and so is no fixed floor under the noise.
        let counts_errors = meaning.signal == Signal::Errors;
        let one_failure = if counts_errors { grain } else { 0.0 };
        let grain = f64::max(if counts_errors { 0.0 } else { grain }, meaning.floor);
        Some(Self { index, series, meaning, times, values, scale, grain, one_failure, peer_stray: 0.0 })
    }

    /// Finds the top of its scale, from a stated limit or from its being a share.
    fn find_scale(&mut self, limit: Option<f64>) {
        let meaning = self.meaning;
        let highest = self.values.iter().copied().fold(0.0, f64::max);
        let whole = if meaning.percent || highest > 1.05 { 100.0 } else { 1.0 };
        if meaning.signal == Signal::Availability {
            self.grain = 0.0;
            self.scale.full = Some(if highest > 90.0 && highest <= 100.0 { 100.0 } else { highest.max(1.0) });
        } else if limit.is_some() {
            self.scale.full = limit;
        } else if meaning.ratio && !self.scale.per_second {
            self.scale.full = Some(whole).filter(|whole| highest <= 1.05 * whole);
            if meaning.signal != Signal::Errors {
                self.grain = meaning.floor.max(whole / 100.0);
            }
        }
    }

    /// Judges failures by how many requests stand behind them.
    fn set_against(&mut self, requests: &Track<'_>) {
        let usual = median(&mut requests.values.iter().copied().filter(|value| *value > 0.0).collect::<Vec<_>>());
        if usual.is_nan() || self.meaning.events {
            return;
        }
        if self.scale.full.is_none() && !self.turn_into_share(requests, usual) {
            return;
        }
        let Some(full) = self.scale.full else { return };
        if !self.meaning.ratio && !self.scale.of_requests && !self.is_share() {
            return;
        }
        // A share of no requests is nothing, though many exporters write it as zero.
        let known = self.points().filter(|(time, value)| *value > 0.0 || requests.value_at(*time) != Some(0.0));
        (self.times, self.values) = known.unzip();
        self.one_failure = full / requests.in_one_point(usual);
        self.grain = self.grain.max(full * TOLERATED_FAILURES);
    }

    /// An availability with values between its ends is the share that succeeds. One with none says "up" or "down".
    fn is_share(&self) -> bool {
        self.values.iter().any(|value| value.fract() != 0.0) || self.scale.full == Some(100.0)
    }

    /// Whether these errors could be put as a percentage of the requests, which takes a common unit and common times.
    fn turn_into_share(&mut self, requests: &Track<'_>, usual: f64) -> bool {
        let born = self.times.first().copied().unwrap_or(i64::MAX);
        // A counter of errors often does not exist until the first one.
        let errors = |time: i64| if time < born { Some(0.0) } else { self.value_at(time) };
        let pairs: Vec<(i64, f64, f64)> =
            requests.points().filter_map(|(time, all)| Some((time, errors(time)?, all))).collect();
        let shared = pairs.iter().filter(|(time, ..)| *time >= born).count();
        let outnumbered = pairs.iter().filter(|(_, errors, all)| errors > all).count();
        let fits = self.scale.per_second == requests.scale.per_second && 2 * shared >= self.times.len();
        if !fits || 2 * outnumbered > pairs.len() {
            return false;
        }
        let share = |errors: f64, all: f64| if errors > 0.0 { 100.0 * errors / all.max(errors) } else { 0.0 };
        (self.times, self.values) = pairs.into_iter().map(|(time, errors, all)| (time, share(errors, all))).unzip();
        self.scale = Scale {
            unit: Unit::Percent,
            per_second: false,
            of_requests: true,
            full: Some(100.0),
            is_well_named: false,
        };
        self.grain *= 100.0 / usual;
        true
    }

    /// How many requests one point at this level stands for. A rate is rarely taken over less than a minute.
    fn in_one_point(&self, level: f64) -> f64 {
        let is_rate =
            self.scale.per_second || self.meaning.rate || self.values.iter().any(|value| value.fract() != 0.0);
        let step = median_step(&self.times) as f64 / 1000.0;
        level * if is_rate { step.max(60.0) } else { 1.0 }
    }

    /// The noise below which a move opens no incident by itself: a CPU that goes from 2% to 15% is not running out,
    /// and nobody feels a millisecond.
    pub(crate) fn slack(&self, before: f64) -> f64 {
        if let (Signal::Latency, Unit::Time(seconds)) = (self.meaning.signal, self.scale.unit) {
            return FELT_MS / 1000.0 / seconds / CLEAR.exp2();
        }
        let runs_out = self.meaning.signal.can_run_out() || self.meaning.signal == Signal::Backpressure;
        let full = self.scale.full.filter(|_| runs_out && self.meaning.worse == Worse::Up);
        full.map_or(0.0, |full| NOISE_FLOOR * (full - before))
    }

    /// Whether a resource that had room even at its `highest` is at its limit at `level`. Its blips are then no measure
    /// of the move.
    pub(crate) fn runs_out_between(&self, highest: f64, level: f64) -> bool {
        let full = self.limit().filter(|_| self.meaning.worse == Worse::Up);
        full.is_some_and(|full| highest < ROOMY * full && level >= AT_LIMIT * full)
    }

    /// Whether its move is trouble in itself: a symptom, an event such as a restart, or a resource that runs out.
    pub(crate) fn does_harm(&self) -> bool {
        let runs_out = || self.limit().is_some() && self.values.iter().any(|value| self.is_at_limit(*value));
        self.meaning.signal.is_symptom() || self.meaning.events || runs_out()
    }

    /// The same, where somebody feels it. Connections in use follow the load, and harm nobody until they run out.
    pub(crate) fn is_felt(&self) -> bool {
        let has_run_out = || self.values.iter().any(|value| self.is_at_limit(*value));
        self.does_harm() && (self.meaning.signal != Signal::Connections || has_run_out())
    }

    /// Whether it measures an application's own work, in a way that nobody has named.
    pub(crate) fn is_watched_unnamed(&self) -> bool {
        self.meaning.unnamed.is_some_and(Unnamed::is_watched)
    }

    /// The noise by which a move is judged that is no harm in itself, such as that of traffic or of an unnamed series.
    ///
    /// Such a series swings by a share of its level, and over hours by more than a short baseline shows. It can fall no
    /// further than to nothing, so a stop would otherwise never stand out of a restless one.
    pub(crate) fn swing(&self, before: f64, during: f64, spread: f64) -> f64 {
        const CALMEST: f64 = 0.2;
        const SLOW_SWING: f64 = 0.1;
        if !self.is_watched_unnamed() && self.meaning.signal != Signal::Traffic {
            return spread;
        }
        let has_fallen = self.is_watched_unnamed() && (0.0..before).contains(&during);
        let left = if has_fallen { (during / before).max(CALMEST) } else { 1.0 };
        (left * spread).max(SLOW_SWING * before.abs().min(during.abs()))
    }

    /// Whether requests plainly fail at its last points, or what fills up has no room left. A busy CPU is neither.
    pub(crate) fn ends_in_plain_harm(&self) -> bool {
        let Some(full) = self.scale.full else { return false };
        let is_plain = |value: &f64| match self.meaning.signal {
            Signal::Errors => *value >= PLAIN_FAILURE * full,
            Signal::Availability if self.is_share() => *value <= (1.0 - PLAIN_FAILURE) * full,
            Signal::Availability => is_at_the_end(*value, -1.0, full),
            signal => signal.fills_up() && self.is_at_limit(*value),
        };
        self.values.last_chunk::<SUSTAINED>().is_some_and(|last| last.iter().all(is_plain))
    }

    /// All that there is of a resource that can run out.
    fn limit(&self) -> Option<f64> {
        self.scale.full.filter(|_| self.meaning.signal.can_run_out())
    }

    /// Whether nearly all of a resource is used up at this value, which may count what is used or what is free.
    pub(crate) fn is_at_limit(&self, value: f64) -> bool {
        let Some(full) = self.limit() else { return false };
        match self.meaning.worse {
            Worse::Down => is_at_the_end(value, -1.0, full),
            Worse::Up | Worse::Either => is_at_the_end(value, 1.0, full),
        }
    }

    /// +1 where a rise is harmful and -1 where a fall is.
    pub(crate) fn directions(&self) -> &'static [f64] {
        match self.meaning.worse {
            Worse::Up => &[1.0],
            Worse::Down => &[-1.0],
            Worse::Either => &[1.0, -1.0],
        }
    }

    /// How many times the noise lies between two levels. `spread` is how far the baseline itself strays, and the
    /// second level has lasted for `points`.
    pub(crate) fn noise_multiple(&self, before: f64, during: f64, spread: f64, points: usize) -> f64 {
        // Near the top of a scale, what matters is the room that is left: 90% to 99% is a large move.
        let room = self.scale.full.map_or(f64::INFINITY, |full| (full - before.max(during)).abs());
        let level = before.abs().min(during.abs()).min(room);
        let distance = (during - before).abs();
        let floors = [spread, NOISE_FLOOR.max(self.peer_stray) * level, self.grain, self.chance_failures(points)];
        let noise = floors.into_iter().fold(distance / MAX_MULTIPLE, f64::max);
        Some(distance / noise).filter(|multiple| multiple.is_finite()).unwrap_or(0.0)
    }

    /// One failure is chance. One in every window, for many windows, is not.
    fn chance_failures(&self, points: usize) -> f64 {
        if self.one_failure == 0.0 {
            return 0.0;
        }
        let step = (self.times[self.times.len() - 1] - self.times[0]) as f64 / self.times.len() as f64;
        let windows = points as f64 * (step / RATE_WINDOW_MS as f64).min(1.0);
        self.one_failure / windows.max(1.0)
    }

    /// A series that is mostly gaps rests on few requests, and is trusted less.
    pub(crate) fn trust(&self) -> f64 {
        let rows = &self.series.times;
        if self.values.len() + 1 >= rows.len() {
            return 1.0;
        }
        let Some((first, last)) = self.times.first().zip(self.times.last()) else { return 0.0 };
        // A column may be sampled less often than its table, so its own usual step is the measure.
        let step = median_step(&self.times) as f64;
        let spanned = (rows[rows.len() - 1] - rows[0]).max(last - first) as f64;
        let expected = (spanned / step + 1.0).min(rows.len() as f64);
        (self.values.len() as f64 / expected).min(1.0).sqrt()
    }
}

/// Whether a level is nearly at the end of a scale from 0 to `full`: the top if `direction` is 1, and 0 if it is -1.
pub(crate) fn is_at_the_end(level: f64, direction: f64, full: f64) -> bool {
    if direction > 0.0 { level >= AT_LIMIT * full } else { level <= (1.0 - AT_LIMIT) * full }
}

/// The times and values that count, after those of the predecessor where the series is of a new instance.
fn points(series: &Series, predecessor: Option<&Series>, meaning: Meaning) -> (Vec<i64>, Vec<f64>) {
    let born = series.points().next().map_or(i64::MAX, |(time, _)| time);
    let inherited =
        predecessor.into_iter().flat_map(|predecessor| predecessor.points().take_while(|(time, _)| *time < born));
    let has_gaps = zero_is_a_gap(series, meaning);
    let mut times = Vec::with_capacity(series.times.len());
    let mut values = Vec::with_capacity(series.times.len());
    for (time, value) in inherited.chain(series.points()).filter(|(_, value)| !has_gaps || *value != 0.0) {
        times.push(time);
        values.push(value);
    }
    (times, values)
}

/// No request takes no time, so a duration of zero is what some exporters write where there were no requests.
fn zero_is_a_gap(series: &Series, meaning: Meaning) -> bool {
    let is_duration = matches!(meaning.signal, Signal::Latency | Signal::Wait)
        && !meaning.named_counter
        && (!meaning.is_stated || meaning.unit != Unit::Unknown);
    if !is_duration || !series.values.contains(&0.0) {
        return false;
    }
    // Among whole numbers, a zero may be a short time that was rounded down.
    series.points().any(|(_, value)| value.fract() != 0.0) || series.points().all(|(_, value)| value == 0.0)
}
