//! Finds harm that comes too slowly to be a step: a drift against last week, and a resource that will soon be full.
//!
//! Each becomes a condition of the reading, which a report quotes. So do failures that were there before it began.

use rayon::prelude::*;

use super::{
    History,
    slots::{SLOTS_A_DAY, Slot, Slots},
    vetting::ASKED_A_CYCLE,
};
use crate::{
    config::{Config, Worse},
    detect::{
        follow::gauge,
        metrics::{related::Related, track::Track},
        statistics::median,
        survey::Survey,
        thresholds::{MIN_BASELINE, MOVED, NOISE_FLOOR, ROOMY, SLOT_MS, SUSTAINED},
        time::timestamp,
    },
    record::{Condition, Gauge, Series, Signal, Telemetry, figures},
    text::{capitalized, counted},
};

/// The service learns the past of this many series in each cycle, until it knows all that can have a trend.
const LEARNED_A_CYCLE: usize = 10;
/// A drift has held for this many slots.
const LASTING: i64 = 4;
/// Harm has drifted once it is this many times the most that it was last week.
const DRIFTED: f64 = 2.0;
/// Traffic has faded once it is under this share of the least that it was at this time last week.
const FADED: f64 = 0.25;
/// The same where the history is too short to have seen a weekend.
const NEARLY_GONE: f64 = 0.05;
/// A climb is looked for over two hours, six hours and a day. Each is a number of slots.
const CLIMBS: [i64; 3] = [4, 12, SLOTS_A_DAY];
/// A climb is trusted to go on for this many times as long as it has lasted, and for a day at most.
const FORESIGHT: i64 = 6;

/// What one series shows.
#[derive(Clone, Debug)]
pub(crate) struct Trend {
    pub(crate) condition: Condition,
    /// It keeps the old level, which next week's history will have lost.
    pub(crate) gauge: Gauge,
}

fn can_have_one(related: &Related) -> bool {
    related.meaning.is_some_and(|meaning| {
        meaning.requests || !meaning.events && (meaning.signal.creeps() || meaning.signal.can_run_out())
    })
}

/// Ready to be held against their past, and in order.
fn tracks<'a>(all: &'a [Series], related: &[Related]) -> Vec<Track<'a>> {
    // Below this many series, other threads cost more than they save.
    const SHARE: usize = 64;
    let places = (0..all.len()).into_par_iter().with_min_len(SHARE).filter(|at| can_have_one(&related[*at]));
    places.filter_map(|at| Track::new(at, all, related)).filter(|track| track.values.len() >= MIN_BASELINE).collect()
}

/// What one reading shows, and the names of the series whose past would show more.
pub(crate) fn trends(telemetry: &Telemetry, history: &History, config: &Config) -> (Vec<Trend>, Vec<String>) {
    let all = &telemetry.series;
    let related = Survey::related_knowing(all, history, config);
    let tracks = tracks(all, &related);
    let found = tracks.iter().filter_map(|track| trend_of(track, history)).collect();

    let mut unknown = Vec::from_iter(tracks.iter().filter(|track| history.must_ask_for(track)));
    unknown.sort_by_cached_key(|track| {
        (!track.meaning.signal.fills_up() || track.scale.full.is_none(), !track.does_harm())
    });
    unknown.truncate(if history.is_hindsight { ASKED_A_CYCLE } else { LEARNED_A_CYCLE });
    // A share of requests needs the past of the requests too.
    let places = unknown.iter().flat_map(|track| [Some(track.index), related[track.index].requests]).flatten();
    (found, places.map(|at| all[at].name.clone()).collect())
}

fn trend_of(track: &Track<'_>, history: &History) -> Option<Trend> {
    let last = &track.values[track.values.len() - SUSTAINED..];
    let now = Now { track, level: median(&mut last.to_vec()) };
    let past = history.past_of(track).filter(|past| past.holds_a_day());
    let slow = past.and_then(|past| now.filling(&past.slots).or_else(|| now.drift(&past.slots, history)));
    slow.or_else(|| now.failing_all_along())
}

struct Now<'a> {
    track: &'a Track<'a>,
    level: f64,
}

impl Now<'_> {
    /// A reading that begins in the middle of an outage has no calm time to compare with.
    fn failing_all_along(&self) -> Option<Trend> {
        let Self { track, level } = *self;
        let full = track.scale.full.filter(|_| track.meaning.signal == Signal::Errors)?;
        let [first, last] = [track.times[0], *track.times.last()?];
        let at_first = median(&mut track.values[..MIN_BASELINE].to_vec());
        let says = || {
            let minutes = counted(((last - first) / 60_000) as usize, "minute");
            format!(
                "{}% of requests fail, as they have for all of the last {minutes}",
                figures::written(100.0 * level / full, 2)
            )
        };
        (level.min(at_first) > full / 2.0).then(|| self.trend(0.0, says()))
    }

    /// A steady climb, beyond all earlier levels, that soon reaches the limit.
    fn filling(&self, slots: &Slots) -> Option<Trend> {
        let Self { track, level } = *self;
        let full = track.scale.full.filter(|_| track.meaning.signal.fills_up())?;
        let used = |level: f64| if track.meaning.worse == Worse::Down { full - level } else { level };
        let used_at = |number: i64| Some(used(slots.get(number)?.median()));
        let last = slots.end() - 1;
        CLIMBS.into_iter().rev().find_map(|length| {
            let marks: Vec<f64> = (0..=4).map(|part| used_at(last - length + part * length / 4)).collect::<Option<_>>()?;
            let rise = marks[4] - marks[0];
            let is_steady = rise > 0.0 && marks.windows(2).all(|pair| pair[1] - pair[0] >= rise / 12.0);
            let slots_left = (full - used(level)) / rise * length as f64;
            if !is_steady || used(level) < marks[3] || slots_left > (FORESIGHT * length).min(SLOTS_A_DAY) as f64 {
                return None;
            }
            // What fills and is emptied every day has been as full before.
            let highest = (slots.numbers().start..=last - length).filter_map(used_at).fold(marks[0], f64::max);
            let before = slots.get(last - length)?.median();
            let says = || {
                let [from, to] = [marks[0], used(level)].map(|amount| figures::written(100.0 * amount / full, 2));
                let [lasted, left] = [length as f64, slots_left].map(hours);
                let noun = track.meaning.signal.noun();
                format!("{noun} in use rose steadily from {from}% to {to}% in {lasted}, and is full in about {left} at that rate")
            };
            (used(level) > highest + rise / 2.0 && slots_left > 0.0).then(|| self.trend(before, says()))
        })
    }

    /// Harm that has lasted at a level which the older half of the history never saw.
    fn drift(&self, slots: &Slots, history: &History) -> Option<Trend> {
        let track = self.track;
        let direction = if track.meaning.requests || track.meaning.worse == Worse::Down { -1.0 } else { 1.0 };
        let lately: Vec<f64> = (slots.end() - LASTING..slots.end())
            .map(|number| Some(slots.get(number)?.median()))
            .collect::<Option<_>>()?;
        let held =
            direction * lately.iter().chain([&self.level]).map(|level| direction * level).fold(f64::MAX, f64::min);

        let days = slots.days();
        let older = slots.numbers().start..slots.end() - (days / 2).max(1) * SLOTS_A_DAY + LASTING;
        let is_same_time = |number: &i64| (slots.end() + 1 - number).rem_euclid(SLOTS_A_DAY) <= LASTING + 2;
        let counted_in = older.filter(|number| !track.meaning.requests || is_same_time(number));
        let calm = counted_in.filter(|number| history.is_calm(*number)).filter_map(|number| slots.get(number));
        let mut levels = Vec::from_iter(calm.map(Slot::median));
        // A leak may have begun in the older half, so it is measured from the first day.
        if track.meaning.signal == Signal::Memory && track.scale.full.is_none() {
            levels.truncate(SLOTS_A_DAY as usize);
        }
        let extreme =
            direction * levels.iter().map(|level| direction * level).reduce(f64::max).filter(|_| days >= 2)?;
        if direction * (held - extreme) <= 0.0 || !self.has_drifted(extreme, held, slots) {
            return None;
        }
        let before = median(&mut levels);
        let (from, to) = track.scale.unit.pair(before, self.level).unwrap_or_else(|| figures::pair(before, self.level));
        let verb = if direction > 0.0 { "risen" } else { "fallen" };
        let (noun, earlier) = (track.meaning.signal.noun(), if days >= 7 { "last week" } else { "some days ago" });
        Some(self.trend(before, format!("{noun} has {verb} to {to}, from {from} {earlier}, and stays there")))
    }

    /// `extreme` is the furthest that it was then, and `held` the least far that it has been lately.
    fn has_drifted(&self, extreme: f64, held: f64, slots: &Slots) -> bool {
        let (track, days) = (self.track, slots.days());
        let is_clear = track.noise_multiple(extreme, held, track.slack(extreme), MIN_BASELINE) >= DRIFTED * MOVED;
        match (track.meaning.signal, track.scale.full) {
            (Signal::Traffic, _) => is_clear && held < extreme * if days >= 7 { FADED } else { NEARLY_GONE },
            (signal, _) if signal.creeps() => is_clear && held >= DRIFTED * extreme,
            (_, Some(full)) => track.is_at_limit(held) && (held - extreme).abs() > ROOMY / 2.0 * full,
            (Signal::Memory, None) => {
                is_clear && extreme > 0.0 && held >= 2.0 * DRIFTED * extreme && self.climbs(slots)
            }
            (_, None) => false,
        }
    }

    /// Whether it has risen all through the last day, as a leak does and a step does not.
    fn climbs(&self, slots: &Slots) -> bool {
        let marks = [4, 3, 2, 1]
            .map(|quarters| slots.get(slots.end() - quarters * SLOTS_A_DAY / 4).map_or(f64::NAN, Slot::median));
        marks.iter().chain([&self.level]).is_sorted_by(|earlier, later| (1.0 + NOISE_FLOOR / 2.0) * **earlier < **later)
    }

    fn trend(&self, before: f64, says: String) -> Trend {
        let Self { track, level } = *self;
        let Series { component, metric, .. } = track.series;
        let text = format!("{} ({metric})", capitalized(&says));
        // Its true start lies before the reading, where nothing else could be compared.
        let [since, seen_at] = [MIN_BASELINE / 2, 1].map(|back| timestamp(track.times[track.times.len() - back]));
        Trend {
            condition: Condition::harmful(component, track.meaning.signal, &text, seen_at).since(since),
            gauge: gauge::of_trend(track, before, level),
        }
    }
}

fn hours(slots: f64) -> String {
    counted((slots * SLOT_MS as f64 / 3_600_000.0).round().max(1.0) as usize, "hour")
}
