//! Reads a gauge or a sign off the end of a reading.

use std::{cell::OnceCell, collections::BTreeSet};

use crate::{
    config::{Config, Redactor, Rules},
    detect::{
        logs::durations,
        metrics::{counter, related, related::Related, track::Track},
        statistics::median,
        thresholds::{DAY_MS, MIN_BASELINE, MOVED, SLOT_MS, SUSTAINED},
        traces::{operation_name, visit, visit::Visit},
    },
    record::{Gauge, Instrument, LogLine, Measure, Points, Series, Shown, Sign, Telemetry},
    text::shape_of_line,
};

pub(crate) const MINUTE_MS: i64 = 60_000;
/// What lies this near the end of a reading is the present.
pub(crate) const RECENT_MS: i64 = 3 * MINUTE_MS;
/// Longer than the longest wait in a crash loop.
const RECENT_EVENT_MS: i64 = 6 * MINUTE_MS;
/// Of the requests of a rare operation, this many of the last count, however old they are.
const LAST_REQUESTS: usize = 5;

/// How far something is from its level before the fault, in the direction of the fault.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) now: f64,
    /// The same, a little earlier.
    pub(crate) earlier: f64,
    /// How much of it may be chance, where it rests on a count.
    pub(crate) chance: f64,
    /// How far its usual level at this time of day lies in the same direction.
    pub(crate) drift: f64,
    /// The last time in the data that it rests on.
    pub(crate) at: i64,
}

impl Extent {
    pub(crate) fn is_beyond(&self, bar: f64) -> bool {
        self.now >= bar + self.drift && self.now > 0.0
    }
}

/// One reading, made ready for the instruments on some components.
pub(crate) struct Meter<'a> {
    pub(crate) telemetry: &'a Telemetry,
    pub(super) config: &'a Config,
    pub(crate) end: i64,
    series: Vec<Series>,
    related: Vec<Related>,
    visits: OnceCell<Vec<Visit<'a>>>,
}

impl<'a> Meter<'a> {
    /// `end` is that of the reading, in epoch milliseconds.
    pub(crate) fn new(telemetry: &'a Telemetry, components: &BTreeSet<&str>, end: i64, config: &'a Config) -> Self {
        let own = telemetry.series.iter().filter(|series| components.contains(series.component.as_str()));
        let series: Vec<Series> = own.cloned().collect();
        let related = related::of(&series, Rules(config));
        Self { telemetry, config, end, series, related, visits: OnceCell::new() }
    }

    /// `None` if the reading has nothing to measure it by, and for a state.
    pub(crate) fn read(&self, instrument: &Instrument) -> Option<Extent> {
        match instrument {
            Instrument::Gauge(gauge) => self.of_gauge(gauge, i64::MIN),
            Instrument::Sign(sign) => self.of_sign(sign, i64::MIN),
        }
    }

    /// When it last passed `bar` for good, or as near as can be told.
    pub(crate) fn passed_at(&self, instrument: &Instrument, bar: f64) -> i64 {
        let gauge = match instrument {
            Instrument::Gauge(gauge) => gauge,
            Instrument::Sign(sign) => return self.end - sign.span,
        };
        let passed = |track: Track<'_>| {
            let points = as_gauged(gauge, &track)?;
            let beyond = points.iter().rev().take_while(|(_, value)| (value - gauge.before) * gauge.direction >= bar);
            beyond.last().map(|(time, _)| *time)
        };
        self.tracks(gauge).into_iter().filter_map(passed).min().unwrap_or(self.end - RECENT_MS)
    }

    /// The last time at which any series of a component has a value.
    pub(crate) fn newest(&self, component: &str) -> Option<i64> {
        self.series.iter().filter(|series| series.component == component).filter_map(last_time).max()
    }

    /// The furthest of its tracks. What lies before `onset` does not count.
    pub(crate) fn of_gauge(&self, gauge: &Gauge, onset: i64) -> Option<Extent> {
        let extents = self.tracks(gauge).into_iter().filter_map(|track| extent_of_track(gauge, &track, onset));
        extents.max_by(|a, b| a.now.total_cmp(&b.now))
    }

    /// A gauge's own series. If that has ended, as a replaced pod's does, those of its kind that go on.
    fn tracks(&self, gauge: &Gauge) -> Vec<Track<'_>> {
        let Some(newest) = self.newest(&gauge.component) else { return Vec::new() };
        let is_current = |series: &Series| {
            series.component == gauge.component
                && series.metric == gauge.metric
                && last_time(series).is_some_and(|last| last >= newest - RECENT_MS)
        };
        let mut current: Vec<usize> = (0..self.series.len()).filter(|at| is_current(&self.series[*at])).collect();
        if let Some(own) = current.iter().find(|at| self.series[**at].name == gauge.name) {
            current = vec![*own];
        }
        current.into_iter().filter_map(|at| Track::new(at, &self.series, &self.related)).collect()
    }

    /// What lies before `onset` does not count.
    pub(crate) fn of_sign(&self, sign: &Sign, onset: i64) -> Option<Extent> {
        let log = || self.telemetry.logs.get(&sign.component).into_iter().flatten();
        match &sign.shown {
            Shown::Lines { words, .. } => {
                let recent = log().filter(|line| line.time > self.end - 2 * sign.span);
                Some(self.extent_of_lines(sign, &lines_with(words, recent), onset))
            }
            Shown::ShareOfLines { words } => {
                let recent: Vec<&LogLine> = log().filter(|line| line.time > self.end - 2 * sign.span).collect();
                self.extent_of_share(sign, &lines_with(words, recent.iter().copied()), &recent)
            }
            Shown::Durations { words } => {
                let mut lines = lines_with(words, log().filter(|line| line.time > self.end - SLOT_MS));
                lines.sort_by_key(|line| line.time);
                self.extent_of_requests(sign, &durations::last_stated(&lines), onset, false)
            }
            Shown::Spans { measure, name } => {
                let is_share = matches!(measure, Measure::Failures | Measure::Calls);
                self.extent_of_requests(sign, &self.traced(&sign.component, *measure, name), onset, is_share)
            }
            Shown::Silence { .. } | Shown::Condition | Shown::Object => None,
        }
    }

    fn extent_of_lines(&self, sign: &Sign, lines: &[&LogLine], onset: i64) -> Extent {
        let from = (self.end - sign.span).max(onset.saturating_sub(1));
        let level = rate(lines, from, self.end);
        let minutes = (self.end - from).max(MINUTE_MS) as f64 / MINUTE_MS as f64;
        Extent {
            now: (level - sign.before) * sign.direction,
            earlier: (rate(lines, from - sign.span, from) - sign.before) * sign.direction,
            // By chance alone, a count strays by about its square root.
            chance: MOVED * (level * minutes).sqrt() / minutes,
            drift: 0.0,
            at: lines.iter().map(|line| line.time).max().filter(|_| sign.direction > 0.0).unwrap_or(self.end),
        }
    }

    /// `None` if the log has too few lines to tell a share.
    fn extent_of_share(&self, sign: &Sign, own: &[&LogLine], all: &[&LogLine]) -> Option<Extent> {
        let from = self.end - sign.span;
        let share = |from: i64| 100.0 * rate(own, from, from + sign.span) / rate(all, from, from + sign.span);
        let count = LogLine::total(all.iter().copied().filter(|line| line.time > from));
        (count >= MIN_BASELINE).then(|| Extent {
            now: share(from) - sign.before,
            earlier: share(from - sign.span).max(0.0) - sign.before,
            chance: chance_of_share(share(from), count),
            drift: 0.0,
            at: self.end,
        })
    }

    /// `requests` are in order of time. Each has a duration or, for a share, 0 or 100.
    fn extent_of_requests(&self, sign: &Sign, requests: &[(i64, f64)], onset: i64, is_share: bool) -> Option<Extent> {
        let requests = &requests[requests.partition_point(|(time, _)| *time < onset)..];
        let (at, _) = *requests.last()?;
        let recent = requests.partition_point(|(time, _)| *time <= self.end - sign.span);
        let (older, last) = requests.split_at(recent.min(requests.len().saturating_sub(LAST_REQUESTS)));
        let level = |part: &[(i64, f64)]| {
            let mut values: Vec<f64> = part.iter().map(|(_, value)| *value).collect();
            if is_share { values.iter().sum::<f64>() / values.len() as f64 } else { median(&mut values) }
        };
        let away =
            |part: &[(i64, f64)]| if part.is_empty() { 0.0 } else { (level(part) - sign.before) * sign.direction };
        Some(Extent {
            now: away(last),
            earlier: away(&older[older.len().saturating_sub(last.len())..]),
            chance: if is_share { chance_of_share(level(last), last.len()) } else { 0.0 },
            drift: 0.0,
            at,
        })
    }

    /// One measure of each traced request of the operation or the call that has this name.
    pub(super) fn traced(&self, component: &str, measure: Measure, name: &str) -> Points {
        let redactor = Redactor::new(self.config);
        let mut names = foldhash::HashMap::default();
        let mut points = Points::new();
        for visit in self.visits.get_or_init(|| visit::visits(&self.telemetry.spans)) {
            let value = if measure == Measure::Transit {
                let is_named = name.split_once(" to ") == visit.caller.map(|caller| (caller, visit.component));
                visit.transit_ms.filter(|_| is_named)
            } else if visit.component == component {
                let operation = visit.span.operation();
                let operation = names.entry(operation).or_insert_with(|| operation_name(operation, &redactor));
                name.strip_prefix(operation.as_str()).and_then(|rest| measure_of_visit(visit, measure, rest))
            } else {
                None
            };
            points.extend(value.map(|value| (visit.span.start, value)));
        }
        points
    }
}

/// How far a percentage of so many events may stray by chance alone.
fn chance_of_share(percent: f64, events: usize) -> f64 {
    MOVED * (percent * (100.0 - percent) / events as f64).max(0.0).sqrt()
}

/// `rest` is what follows the visit's operation in the name of the measure.
fn measure_of_visit(visit: &Visit<'_>, measure: Measure, rest: &str) -> Option<f64> {
    let percent = |holds: bool| 100.0 * f64::from(holds);
    match measure {
        Measure::Calls => Some(percent(visit.callees.contains(&rest.strip_prefix(" to ")?))),
        Measure::OwnTime if rest.is_empty() => Some(visit.own_ms),
        Measure::Failures if rest.is_empty() => Some(percent(visit.span.failed)),
        _ => None,
    }
}

/// The lines whose pattern has all these words.
pub(crate) fn lines_with<'a>(words: &[String], lines: impl Iterator<Item = &'a LogLine>) -> Vec<&'a LogLine> {
    let mut shape = Vec::new();
    let has_words = |line: &&LogLine| {
        shape_of_line(&line.text, &mut shape);
        words.iter().all(|word| shape.split(|byte| *byte == b' ').any(|own| own == word.as_bytes()))
    };
    lines.filter(has_words).collect()
}

/// Lines a minute after `from` and up to `to`. A shorter time than a minute counts as one.
pub(crate) fn rate(lines: &[&LogLine], from: i64, to: i64) -> f64 {
    let count = LogLine::total(lines.iter().copied().filter(|line| from < line.time && line.time <= to));
    count as f64 * MINUTE_MS as f64 / (to - from).max(MINUTE_MS) as f64
}

fn last_time(series: &Series) -> Option<i64> {
    series.points().next_back().map(|(time, _)| time)
}

/// The points of a track as a rate or as a level, whichever its gauge was. A stretch that holds only the fault, or only
/// calm, may not tell a counter from a level.
fn as_gauged(gauge: &Gauge, track: &Track<'_>) -> Option<Points> {
    if gauge.is_rate && !track.scale.per_second && !track.scale.of_requests {
        let (times, raw): (Vec<i64>, Vec<f64>) = track.series.points().unzip();
        Some(times.get(1..)?.iter().copied().zip(counter::rates(&times, &raw)).collect())
    } else if !gauge.is_rate && track.scale.per_second {
        Some(track.series.points().collect())
    } else {
        Some(track.points().collect())
    }
}

fn extent_of_track(gauge: &Gauge, track: &Track<'_>, onset: i64) -> Option<Extent> {
    let (times, values): (Vec<i64>, Vec<f64>) = as_gauged(gauge, track)?.into_iter().unzip();
    let at = *times.last()?;
    let first = times.partition_point(|time| *time < onset).min(values.len() - 1);
    if track.meaning.events && counter::is_cumulative(&values) {
        // A running total stays high for ever. It is trouble only while it grows.
        let recent = times.partition_point(|time| *time < at - RECENT_EVENT_MS);
        let is_growing = values[recent.max(first).saturating_sub(1)..].windows(2).any(|pair| pair[1] > pair[0]);
        let now = if is_growing { gauge.bar.max(1.0) } else { 0.0 };
        return Some(Extent { now, earlier: now, chance: 0.0, drift: 0.0, at });
    }
    let away: Vec<f64> = values[first..].iter().map(|value| (value - gauge.before) * gauge.direction).collect();
    let level = |part: &[f64]| median(&mut part[part.len().saturating_sub(SUSTAINED)..].to_vec());
    let part_of_day = (at.rem_euclid(DAY_MS) / SLOT_MS) as usize;
    let drift = gauge.usual_day.get(part_of_day).map_or(0.0, |usual| (usual - gauge.before) * gauge.direction);
    Some(Extent {
        now: level(&away),
        earlier: level(&away[..away.len().saturating_sub(SUSTAINED).max(1)]),
        chance: 0.0,
        drift: drift.max(0.0),
        at,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::record::Span;

    #[test]
    fn a_share_of_four_times_the_events_strays_half_as_far() {
        assert!((chance_of_share(30.0, 50) / chance_of_share(30.0, 200) - 2.0).abs() < 1e-9);
    }

    #[test]
    fn the_transit_of_a_call_is_that_of_its_own_caller() {
        let mut telemetry = Telemetry::default();
        for (caller, waited_ms) in [("web", 110), ("mail", 510)] {
            let span = |id, parent, ms| {
                Span::new(caller, id, "get", jiff::Timestamp::UNIX_EPOCH, Duration::from_millis(ms)).with_parent(parent)
            };
            telemetry.add_span(
                caller,
                Span::new(caller, "root", "serve", jiff::Timestamp::UNIX_EPOCH, Duration::from_secs(1)),
            );
            telemetry.add_span(caller, span("client", "root", waited_ms));
            telemetry.add_span("db", span("server", "client", 10));
        }
        let config = Config::default();
        let meter = Meter::new(&telemetry, &BTreeSet::new(), 0, &config);
        assert_eq!(meter.traced("db", Measure::Transit, "web to db"), [(0, 100.0)]);
    }
}
