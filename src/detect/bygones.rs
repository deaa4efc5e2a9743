//! Finds the faults that were over before the present one began. They are history: no baseline, and nothing to blame.

use rayon::prelude::*;

use super::{
    episode::Episode,
    logs::Log,
    metrics::track::Track,
    statistics::{median_step, quantile},
    survey::Survey,
    thresholds::{LAG_MS, PAUSE_MS, SUSTAINED},
    time::{Period, seconds_with_lines, timestamp},
};
use crate::{record::Window, text::listed};

/// A series is in harm this many times its noise from its calm level.
const HARM: f64 = 12.0;
/// A shorter series has no room for a calm time, an earlier fault and the present one.
const FEWEST_POINTS: usize = 30;
/// A burst of errors has at least this many seconds with one.
const BURST: usize = 6;
/// Harm that pauses for less than this is one fault.
const CALM_MS: i64 = 2 * PAUSE_MS;
/// Errors that come at random also pause, for up to this many times their usual distance.
const NO_CHANCE_PAUSE: i64 = 15;
/// This much calm time must be left to compare with.
const SHORTEST_BASELINE_MS: i64 = 3 * 60_000;
const SETTLING_MS: i64 = 60_000;
/// What is ill for more of the time than this is always like that.
const MOST_OF_THE_TIME: f64 = 0.6;
const LISTED: usize = 5;

/// A stretch of harm, with the component on which it first showed.
#[derive(Clone)]
pub(super) struct Spell {
    pub(super) period: Period,
    /// When its aftermath was over too.
    settled: i64,
    component: String,
}

impl Spell {
    fn new(period: Period, component: &str) -> Self {
        Self { period, settled: period.last, component: component.to_owned() }
    }
}

/// The spells of one reading, around one moment.
pub(super) struct Spells {
    pub(super) earlier: Vec<Spell>,
    /// The one that goes on at that moment, or begins soon after it.
    pub(super) present: Option<Period>,
}

impl Survey<'_> {
    pub(super) fn spells(&self, moment: i64, data: Period) -> Spells {
        let mut all: Vec<Spell> = self.tracks().flat_map_iter(|track| in_track(&track)).collect();
        all.extend(self.logs.iter().flat_map(|log| in_log(log, data)));
        all.sort_by(|a, b| (a.period.first, &a.component).cmp(&(b.period.first, &b.component)));
        let mut joined: Vec<Spell> = Vec::new();
        for spell in all {
            match joined.last_mut().filter(|last| spell.period.first - last.period.last < CALM_MS / 2) {
                Some(last) => last.period = last.period.including(spell.period.last),
                None => joined.push(spell),
            }
        }
        let is_over = |spell: &Spell| spell.period.last + CALM_MS < moment.min(data.last);
        let (mut earlier, later): (Vec<Spell>, Vec<Spell>) = joined.into_iter().partition(is_over);
        let ill: i64 = earlier.iter().map(|spell| spell.period.length()).sum();
        let before = moment - data.first;
        if ill as f64 > MOST_OF_THE_TIME * before as f64 || before - ill < SHORTEST_BASELINE_MS {
            earlier.clear();
        }
        // Queues drain and processes start for a while after a fault, for up to half of the calm that follows.
        let next_starts = earlier.iter().skip(1).chain(later.first()).map(|spell| spell.period.first);
        let calm_until: Vec<i64> = next_starts.chain([moment]).collect();
        for (spell, until) in earlier.iter_mut().zip(calm_until) {
            spell.settled = spell.period.last + SETTLING_MS.min((until - spell.period.last) / 2);
        }
        let present = later.first().map(|spell| spell.period).filter(|period| period.first <= moment + LAG_MS);
        Spells { earlier, present }
    }
}

fn in_track(track: &Track<'_>) -> Vec<Spell> {
    if !track.meaning.signal.is_symptom() || track.meaning.events || track.values.len() < FEWEST_POINTS {
        return Vec::new();
    }
    let direction = track.directions()[0];
    let mut harm: Vec<f64> = track.values.iter().map(|value| value * direction).collect();
    // Faults may fill much of a window, so its calm level is taken from its better part.
    let [best, usual] = [0.1, 0.4].map(|share| quantile(&mut harm, share));
    let is_ill = |value: &f64| {
        let is_worse = value * direction > usual;
        is_worse
            && track.noise_multiple(usual * direction, *value, (usual - best).max(track.slack(usual)), SUSTAINED)
                >= HARM
    };
    let step = median_step(&track.times);
    let mut spells = Vec::new();
    let mut at = 0;
    for run in track.values.chunk_by(|a, b| is_ill(a) == is_ill(b)) {
        let period = Period { first: track.times[at] - step, last: track.times[at + run.len() - 1] };
        let is_lasting = run.len() >= SUSTAINED && run.len() as f64 <= MOST_OF_THE_TIME * track.values.len() as f64;
        if is_ill(&run[0]) && is_lasting {
            spells.push(Spell::new(period, &track.series.component));
        }
        at += run.len();
    }
    spells
}

fn in_log(log: &Log<'_>, data: Period) -> Vec<Spell> {
    let mut spells = Vec::new();
    for complaint in log.complaints.iter().filter(|complaint| complaint.gravity >= 1.0) {
        let seconds = seconds_with_lines(complaint.lines.iter().copied());
        let bursts: Vec<&[i64]> =
            seconds.chunk_by(|a, b| b - a < CALM_MS).filter(|burst| burst.len() >= BURST).collect();
        let periods: Vec<Period> =
            bursts.iter().map(|burst| Period { first: burst[0], last: burst[burst.len() - 1] + 999 }).collect();
        // An everyday error comes in runs by chance, and between them too.
        let is_everyday = 5 * bursts.iter().map(|burst| burst.len()).sum::<usize>() < 4 * seconds.len()
            || periods.iter().map(|period| period.length()).sum::<i64>() as f64
                > MOST_OF_THE_TIME * data.length() as f64;
        let by_chance = CALM_MS..NO_CHANCE_PAUSE * median_step(&seconds);
        let pauses_by_chance = seconds.windows(2).any(|pair| by_chance.contains(&(pair[1] - pair[0])));
        if !is_everyday && !pauses_by_chance {
            spells.extend(periods.into_iter().map(|period| Spell::new(period, log.component)));
        }
    }
    spells
}

impl Spells {
    pub(super) fn bygones(&self) -> Vec<Window> {
        let window = |spell: &Spell| Window { onset: timestamp(spell.period.first), end: timestamp(spell.settled) };
        self.earlier.iter().map(window).collect()
    }

    /// All was calm after the last earlier fault, so nothing that began before then is the present one.
    pub(super) fn keep_present(&self, episodes: &mut Vec<Episode>) {
        let calm = self.earlier.last().map_or(i64::MIN, |spell| spell.settled);
        let over = self.present.map_or(i64::MAX, |present| present.last);
        episodes.retain(|episode| (calm..=over).contains(&episode.start));
    }

    /// Lists the latest of them.
    pub(super) fn note(&self) -> String {
        let line = |Spell { period, component, .. }: &Spell| {
            let [first, last] = [period.first, period.last].map(|time| timestamp(time).strftime("%H:%M:%S"));
            format!("on {component} from {first} to {last}")
        };
        let latest = &self.earlier[self.earlier.len().saturating_sub(LISTED)..];
        format!("Earlier trouble, which is over and was left out, showed {} UTC.", listed(latest.iter().map(line)))
    }
}

pub(super) fn is_among(bygones: &[Window], time: i64) -> bool {
    bygones.iter().any(|over| (over.onset.as_millisecond()..=over.end.as_millisecond()).contains(&time))
}

impl Track<'_> {
    /// All was calm after the last of them, so events such as restarts are counted from then on.
    pub(super) fn leave_out(&mut self, bygones: &[Window]) {
        let calm = bygones.iter().map(|over| over.end.as_millisecond()).max().unwrap_or(i64::MIN);
        let mut left_out = 0.0;
        let mut previous = self.values.first().copied().unwrap_or_default();
        let mut kept = (Vec::new(), Vec::new());
        for (time, value) in self.points() {
            if self.meaning.events && time <= calm {
                left_out += value - previous;
            }
            if !is_among(bygones, time) {
                kept.extend([(time, value - left_out)]);
            }
            previous = value;
        }
        (self.times, self.values) = kept;
    }
}
