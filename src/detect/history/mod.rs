//! What is known of the past of the series that have looked wrong, summed up so that it can be kept between cycles.

pub(super) mod habit;
pub(super) mod vetting;

use std::collections::{BTreeMap, HashMap};

use super::{
    metrics::{counter, related, track::Track},
    statistics::{lowest, median, median_step},
    thresholds::{HELD_MS, SLOT_MS},
};
use crate::{
    config::{Config, Rules},
    record::Series,
};

/// One stretch of `SLOT_MS` of one series.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    /// Counted from the epoch.
    pub(super) number: i64,
    points: usize,
    pub(super) median: f64,
    /// The highest and the lowest level that held for longer than a blip.
    pub(super) high: f64,
    pub(super) low: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Whether the source has more of the past than a reading holds.
    pub(crate) can_ask: bool,
    /// Whether an episode that is over counts too.
    pub(crate) is_hindsight: bool,
    /// When past incidents began and ended. A fault is no precedent.
    pub(crate) incidents: Vec<(i64, i64)>,
    /// By the name of a series.
    known: HashMap<String, Known>,
}

#[derive(Clone, Debug)]
struct Known {
    slots: Vec<Slot>,
    /// The time up to which it was asked for.
    until: i64,
    /// It rises and falls, so it is no counter.
    is_level: bool,
}

/// How many points in a row make a level.
pub(super) fn held_points(track: &Track<'_>) -> usize {
    ((HELD_MS / median_step(&track.times)) as usize).max(2)
}

fn slots_of(track: &Track<'_>) -> Vec<Slot> {
    let held = held_points(track);
    let highest = |run: &[f64]| run.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut slots = Vec::new();
    let mut from = 0;
    for times in track.times.chunk_by(|a, b| a.div_euclid(SLOT_MS) == b.div_euclid(SLOT_MS)) {
        let to = from + times.len();
        // Each run of points belongs to the slot in which it ends.
        let runs = track.values[(from + 1).saturating_sub(held)..to].windows(held);
        let high = runs.clone().map(lowest).reduce(f64::max);
        let low = runs.map(highest).reduce(f64::min);
        if let Some((high, low)) = high.zip(low) {
            let median = median(&mut track.values[from..to].to_vec());
            slots.push(Slot { number: times[0].div_euclid(SLOT_MS), points: times.len(), median, high, low });
        }
        from = to;
    }
    slots
}

impl History {
    pub(crate) fn in_hindsight() -> Self {
        Self { is_hindsight: true, ..Self::default() }
    }

    /// Takes in the source's answer. A series that it left out has no past.
    pub(crate) fn learn(&mut self, asked: &[String], past: &[Series], until: i64, config: &Config) {
        self.known.extend(asked.iter().map(|name| (name.clone(), Known { slots: Vec::new(), until, is_level: false })));
        let related = related::of(past, Rules(config));
        for track in (0..past.len()).filter_map(|at| Track::new(at, past, &related)) {
            let values: Vec<f64> = track.series.points().map(|(_, value)| value).collect();
            let known = Known { slots: slots_of(&track), until, is_level: !counter::is_cumulative(&values) };
            self.known.insert(track.series.name.clone(), known);
        }
    }

    /// Forgets what no longer reaches up to a reading that begins at `start`, so that it is asked for again.
    pub(crate) fn forget_before(&mut self, start: i64) {
        self.known.retain(|_, known| known.until >= start);
    }

    pub(super) fn must_ask_for(&self, series: &Series) -> bool {
        self.can_ask && !self.known.contains_key(&series.name)
    }

    /// An hour of a morning's rise looks like a counter, until its past is known.
    pub(super) fn is_level(&self, series: &Series) -> bool {
        self.known.get(&series.name).is_some_and(|known| known.is_level)
    }

    /// The known past of a track and its own points, as one row of slots.
    pub(super) fn slots(&self, track: &Track<'_>) -> Vec<Slot> {
        let Some(Known { slots: past, .. }) = self.known.get(&track.series.name) else { return slots_of(track) };
        let own = slots_of(track);
        let older = past.partition_point(|slot| own.first().is_none_or(|first| slot.number < first.number));
        let mut recent: BTreeMap<i64, Slot> = past[older..].iter().map(|slot| (slot.number, *slot)).collect();
        for slot in own {
            recent.entry(slot.number).and_modify(|known| *known = known.joined(slot)).or_insert(slot);
        }
        past[..older].iter().copied().chain(recent.into_values()).collect()
    }

    pub(super) fn had_incident(&self, slot: &Slot) -> bool {
        let numbers = |(from, to): &(i64, i64)| from.div_euclid(SLOT_MS)..=to.div_euclid(SLOT_MS);
        self.incidents.iter().any(|incident| numbers(incident).contains(&slot.number))
    }
}

impl Slot {
    /// Each of the two may have seen only a part of it.
    fn joined(self, other: Self) -> Self {
        let fuller = if self.points > other.points { self } else { other };
        Self { high: self.high.max(other.high), low: self.low.min(other.low), ..fuller }
    }
}
