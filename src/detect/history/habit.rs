//! Holds a move against a series' own past: how far it moves every day, and what it does at this time of day.
//!
//! The past comes in slots of half an hour. A *step* is what a series did in one slot, and a *leap* is a step beyond
//! its everyday ones. The *strangeness* of a leap is the logarithm of how many times an everyday step it is.

use super::{History, Slot, held_points};
use crate::detect::{
    episode::Episode,
    metrics::track::Track,
    statistics::{median, quantile},
    thresholds::{ANY_TIME, BEYOND, CLEAR, DAY_MS, FAR_BEYOND, HISTORY_MS, SLOT_MS, STRANGE, SUSTAINED},
};

/// A move that does harm counts this many times.
const FOR_HARM: f64 = 2.0;

/// An earlier step of this share of the present one is a precedent for it.
const PRECEDENT: f64 = 0.5;

const SLOTS_A_DAY: i64 = DAY_MS / SLOT_MS;
/// The last few hours, in slots.
const LATELY: usize = 8;

/// How one series has moved in one direction. Levels are multiplied by that direction, so more is always further.
pub(crate) struct Habit<'a> {
    pub(crate) track: &'a Track<'a>,
    pub(crate) direction: f64,
    steps: Vec<Step>,
    /// The move that it makes in one slot out of four.
    everyday: f64,
    does_harm: bool,
}

/// What a series did in one slot.
#[derive(Clone, Copy)]
struct Step {
    number: i64,
    /// The median of the slot before.
    from: f64,
    /// The furthest level that held.
    to: f64,
    had_incident: bool,
}

impl Step {
    fn size(&self) -> f64 {
        self.to - self.from
    }
}

/// A move beyond the everyday ones.
pub(crate) struct Leap<'a> {
    pub(crate) habit: &'a Habit<'a>,
    step: Step,
    /// How many times the everyday move it is, or the smallest that means anything.
    multiple: f64,
}

impl<'a> Habit<'a> {
    pub(crate) fn new(track: &'a Track<'a>, direction: f64, slots: &[Slot], history: &History) -> Self {
        let step = |pair: &[Slot]| Step {
            number: pair[1].number,
            from: direction * pair[0].median,
            to: if direction > 0.0 { pair[1].high } else { -pair[1].low },
            had_incident: history.had_incident(&pair[1]),
        };
        let steps: Vec<Step> = slots.windows(2).map(step).collect();
        let mut moves: Vec<f64> = steps.iter().map(Step::size).collect();
        Self { track, direction, does_harm: track.does_harm(), everyday: quantile(&mut moves, 0.75), steps }
    }

    /// The steps of the last week or so before slot `number`, without those that lead up to it.
    fn before(&self, number: i64) -> &[Step] {
        let place = |number: i64| self.steps.partition_point(|step| step.number < number);
        &self.steps[place(number - HISTORY_MS / SLOT_MS)..place(number - 1)]
    }

    /// Whether it was seen at this time of day before.
    pub(crate) fn has_a_day_before(&self, number: i64) -> bool {
        self.steps.first().is_some_and(|first| first.number < number - SLOTS_A_DAY)
    }

    fn step(&self, number: i64) -> Option<Step> {
        self.steps.binary_search_by_key(&number, |step| step.number).ok().map(|at| self.steps[at])
    }

    /// Its level around this time on the days before slot `number`. NaN if it has not been seen then.
    fn usual_at(&self, number: i64) -> f64 {
        let mut levels = Vec::new();
        for days in 1..=HISTORY_MS / DAY_MS {
            // A step begins at the level of the slot before it, so these give that slot and its two neighbours.
            let then = number - days * SLOTS_A_DAY;
            levels.extend((then..=then + 2).filter_map(|number| self.step(number)).map(|step| step.from));
        }
        median(&mut levels)
    }

    pub(crate) fn leap(&'a self, number: i64) -> Option<Leap<'a>> {
        let mut step = self.step(number)?;
        // A return to the level of the last calm hours, or to the usual one for this time of day, is no leap.
        let lately = self.before(number).iter().rev().filter(|step| !step.had_incident).take(LATELY);
        let lately = median(&mut lately.map(|step| step.from).collect::<Vec<_>>());
        step.from = step.from.max(lately).max(self.usual_at(number));
        let has_risen = step.to > step.from;
        if !has_risen {
            return None;
        }
        let from = self.direction * step.from;
        let to = self.direction * step.to;
        let noise = self.everyday.max(self.track.slack(from));
        let multiple = self.track.noise_multiple(from, to, noise, held_points(self.track));
        (multiple > 1.0).then_some(Leap { habit: self, step, multiple })
    }

    /// For a running total of events: whether it grew in this slot, and does not do so at this time every day.
    pub(crate) fn is_new_event(&self, number: i64) -> bool {
        let earlier = self.before(number);
        if earlier.is_empty() {
            return true;
        }
        let Some(now) = self.step(number) else { return false };
        let is_precedent = |step: &&Step| is_same_time(step.number, number) && step.size() >= PRECEDENT * now.size();
        now.size() > 0.0 && earlier.iter().filter(is_precedent).count() < SUSTAINED
    }

    /// Whether it went beyond all that it had reached before `episode`, other than in an incident.
    pub(crate) fn left_its_range(&self, episode: &Episode) -> bool {
        let first = episode.start.div_euclid(SLOT_MS);
        let last = episode.end.unwrap_or(i64::MAX).div_euclid(SLOT_MS);
        let during = self.steps.iter().filter(|step| (first..=last).contains(&step.number));
        let Some(reached) = during.map(|step| step.to).reduce(f64::max) else { return true };
        let counts = |step: &&Step| !step.had_incident || is_same_time(step.number, first);
        let earlier = || self.before(first).iter().filter(counts);
        let Some(highest) = earlier().map(|step| step.to).reduce(f64::max) else { return true };
        let lowest = earlier().map(|step| step.from).fold(highest, f64::min);
        // A resource cannot go far beyond its range if that would be past its limit.
        let ran_out = self.track.is_at_limit(self.direction * reached);
        let margin = if ran_out || self.has_a_day_before(first) { BEYOND } else { FAR_BEYOND };
        reached > highest + margin * (highest - lowest)
    }
}

/// Whether slot `earlier` is at the same time of day as slot `number`, give or take one, on an earlier day.
fn is_same_time(earlier: i64, number: i64) -> bool {
    number - earlier > 1 && (number - earlier + 1).rem_euclid(SLOTS_A_DAY) <= 2
}

impl Leap<'_> {
    /// The logarithm of how many times `precedent` it is. It counts double where it does harm.
    fn beyond(&self, precedent: f64) -> f64 {
        let of_precedent = self.step.size() / precedent.max(f64::MIN_POSITIVE);
        let for_harm = if self.habit.does_harm { FOR_HARM } else { 1.0 };
        for_harm * self.multiple.min(of_precedent).ln().max(0.0)
    }

    pub(crate) fn strangeness(&self) -> f64 {
        self.beyond(0.0)
    }

    /// The usual level in each slot of the day from midnight UTC.
    pub(crate) fn usual_day(&self) -> Vec<f64> {
        let next = |of_day: i64| self.step.number + (of_day - self.step.number).rem_euclid(SLOTS_A_DAY);
        let usual = (0..SLOTS_A_DAY).map(|of_day| self.habit.usual_at(next(of_day)));
        usual.map(|level| self.habit.direction * if level.is_nan() { self.step.from } else { level }).collect()
    }

    /// The level before it, and the one that it reached.
    pub(crate) fn levels(&self) -> (f64, f64) {
        (self.habit.direction * self.step.from, self.habit.direction * self.step.to)
    }

    /// From the first point past half of the move to the last. `None` if the track's own points do not show it.
    pub(crate) fn episode(&self, strangeness: f64) -> Option<Episode> {
        let track = self.habit.track;
        let Step { number, from, to, .. } = self.step;
        let points = track.times.len();
        let held = held_points(track);
        let is_out = |at: usize| self.habit.direction * track.values[at] >= from.midpoint(to);
        let stays_out = |at: &usize| (*at..at + held).all(is_out);
        let stays_back = |at: &usize| at + SUSTAINED <= points && !(*at..at + SUSTAINED).any(is_out);

        // A level that first holds in this slot may have begun just before it.
        let first = track.times.partition_point(|time| *time < number * SLOT_MS).saturating_sub(held - 1);
        let start = (first..=points.checked_sub(held)?).find(stays_out)?;
        let end = (start..points).find(stays_back).map(|back| track.times[back - 1]);
        (start >= SUSTAINED).then(|| Episode {
            start: track.times[start],
            end,
            strength: CLEAR + strangeness,
            is_nameless: false,
        })
    }
}

/// The strangeness of several series that move together.
pub(crate) fn together(each: impl Iterator<Item = f64>) -> f64 {
    each.map(|one| one * one).sum::<f64>().sqrt()
}

/// Whether these leaps have come together before: at this time of day, or at several other times. A job that runs each
/// night is thus routine at its hour and at no other.
pub(crate) fn is_routine(leaps: &[Leap<'_>], number: i64) -> bool {
    let Some(first) = leaps.first() else { return true };
    let resembles = |earlier: &&Step| {
        let precedent = |leap: &Leap<'_>| leap.habit.step(earlier.number).map_or(0.0, |step| step.size());
        together(leaps.iter().map(|leap| leap.beyond(precedent(leap)))) < STRANGE
    };
    let mut times_of_day = Vec::new();
    let mut days_ago_at_this_time = None;
    for earlier in first.habit.before(number).iter().filter(resembles) {
        if is_same_time(earlier.number, number) {
            // Once is a schedule only if that was a day or a week ago.
            let days = (number - earlier.number + 1) / SLOTS_A_DAY;
            if [1, 7].contains(&days) || days_ago_at_this_time.is_some_and(|known| known != days) {
                return true;
            }
            days_ago_at_this_time = Some(days);
        }
        let is_apart = |other: &i64| (earlier.number - other + 2).rem_euclid(SLOTS_A_DAY) > 4;
        if !earlier.had_incident && times_of_day.iter().all(is_apart) {
            times_of_day.push(earlier.number);
        }
    }
    times_of_day.len() >= ANY_TIME
}
