//! Decides, by statistics alone, whether something is wrong, since when, and which components are suspect.

mod baseline;
mod cause;
mod episode;
mod failures;
mod follow;
mod graph;
mod level;
mod logs;
mod patterns;
mod picture;
mod rank;
mod traces;
mod track;
mod visit;

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use rayon::prelude::*;

pub use baseline::Baseline;
pub(crate) use cause::cause_among;
use episode::Episode;
pub(crate) use follow::present;
use logs::Complaints;
use track::Track;

use crate::{
    config::{Config, Meaning, Redactor, Rules},
    record::{Shift, Signal, Telemetry, Window, counted, listed},
};

/// The weighted strength at which a shift is an anomaly by itself: about six times the noise.
pub(crate) const CLEAR: f64 = 2.5;

#[derive(Debug)]
pub(crate) enum Detection {
    Anomalous(Box<Baseline>),
    /// With what was looked at.
    Healthy(String),
    /// With the reason why nothing could be judged.
    Blind(String),
}

/// How everything moved, and the calls that traces show.
type Measured = (Vec<Shift>, Vec<(String, String)>);

/// Telemetry with its names understood and its logs sorted into patterns.
struct Survey<'a> {
    telemetry: &'a Telemetry,
    meanings: Vec<Option<Meaning>>,
    /// For each series, how far those of its name stray on other components, as a multiple of their level.
    restlessness: Vec<f64>,
    complaints: Vec<Complaints<'a>>,
    visits: Vec<visit::Visit<'a>>,
    config: &'a Config,
}

pub(crate) fn detect(telemetry: Telemetry, config: &Config) -> Detection {
    let survey = Survey::new(&telemetry, config);
    let Some((first, last)) = survey.span() else {
        return Detection::Blind("there is no data: no metric has a value and no log has a line with a time".into());
    };
    let episodes = survey.episodes(first, last);
    let alert = telemetry.alerts.iter().map(|alert| alert.starts_at.as_millisecond()).min();
    let Some((onset, end)) = episode::window(&episodes, alert, (first, last)) else {
        return survey.verdict_without_anomaly(first, last);
    };
    let window = Window { onset: at(onset), end: at(end) };
    let shifts = survey.shifts(window);
    let mut baseline = Baseline::new(telemetry, window, shifts, config);
    if let Some(alert) =
        alert.filter(|alert| !episode::covers((first, last), *alert) && baseline.telemetry.conditions.is_empty())
    {
        let (alert, first, last) = (at(alert), at(first), at(last));
        baseline.telemetry.blind_spots.push(format!(
            "the data runs from {first} to {last}, which does not cover the start of the alert at {alert}. Check the time range and the time zone"
        ));
    }
    Detection::Anomalous(Box::new(baseline))
}

/// The baseline for a window that is already known, as when a saved report is checked.
pub(crate) fn compare(telemetry: Telemetry, window: Window, config: &Config) -> Baseline {
    let shifts = Survey::new(&telemetry, config).shifts(window);
    Baseline::new(telemetry, window, shifts, config)
}

fn at(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or(Timestamp::MAX)
}

impl<'a> Survey<'a> {
    fn new(telemetry: &'a Telemetry, config: &'a Config) -> Self {
        let rules = Rules(config);
        let mut known = HashMap::new();
        let meanings =
            telemetry.series.iter().map(|s| *known.entry(&s.metric).or_insert_with(|| rules.metric(&s.metric)));
        let meanings: Vec<Option<Meaning>> = meanings.collect();
        let complaints = telemetry.logs.par_iter().map(|(component, lines)| Complaints::new(component, lines, rules));
        let (restlessness, visits) =
            (track::restlessness(&telemetry.series, &meanings), visit::visits(&telemetry.spans));
        Self { telemetry, meanings, restlessness, complaints: complaints.collect(), visits, config }
    }

    /// Made as they are needed, so that a large file is never held twice.
    fn tracks(&self) -> impl ParallelIterator<Item = Track<'a>> + '_ {
        // Below this many series, other threads cost more than they save.
        const SHARE: usize = 64;
        let series = self.telemetry.series.par_iter().enumerate().with_min_len(SHARE);
        series.filter_map(|(at, series)| Some(Track::new(at, series, self.meanings[at]?, self.restlessness[at])))
    }

    /// The first and the last time with any data.
    fn span(&self) -> Option<(i64, i64)> {
        let points =
            self.telemetry.series.iter().flat_map(|series| [series.points().next(), series.points().next_back()]);
        let lines = self.telemetry.logs.values().flatten().map(|line| line.time);
        let times =
            points.flatten().map(|(time, _)| time).chain(lines).chain(self.visits.iter().map(|visit| visit.span.start));
        let times = times.chain(self.telemetry.conditions.iter().map(|condition| condition.seen_at.as_millisecond()));
        times
            .fold(None, |span, time| Some(span.map_or((time, time), |(first, last)| (time.min(first), time.max(last)))))
    }

    fn episodes(&self, first: i64, last: i64) -> Vec<Episode> {
        let (bar, shows_harm) = (self.bar(), self.meanings.iter().flatten().any(|meaning| meaning.signal.is_symptom()));
        // These describe a component's neighbours, whose own series show it if they are in trouble.
        let own = self.tracks().filter(|track| !matches!(track.meaning.signal, Signal::Wait | Signal::Host));
        let levels: Vec<Episode> = own.filter_map(|track| episode::in_track(&track, shows_harm)).collect();
        let silences = level::silences(&self.telemetry.series)
            .into_iter()
            .chain(level::conditions(&self.telemetry.conditions))
            .map(|shift| Episode::open_ended(&shift));
        let bursts = self.complaints.iter().filter_map(|complaints| complaints.burst(first, last));
        let chance = levels.into_iter().chain(traces::episodes(&self.visits)).filter(|episode| episode.strength >= bar);
        let plain = silences.chain(bursts).chain(failures::episodes(&self.visits));
        chance.chain(plain.filter(|episode| episode.strength >= CLEAR)).collect()
    }

    /// The strength that makes an episode. Among many short series one is always far out by chance, and in one long
    /// series a record is rare.
    fn bar(&self) -> f64 {
        let all = &self.telemetry.series;
        let Some(points) = all.iter().map(|series| series.values.len()).max() else { return CLEAR };
        let lowest = if points >= episode::LONG { CLEAR - 1.0 } else { CLEAR };
        (CLEAR + (all.len() as f64 / points as f64).log10()).clamp(lowest, CLEAR + 1.5)
    }

    fn shifts(&self, window: Window) -> Measured {
        let redactor = Redactor::new(self.config);
        let log_span = logs::span(&self.telemetry.logs);
        let mut shifts: Vec<Shift> = self.tracks().filter_map(|track| level::shift(&track, window)).collect();
        let silences = level::silences(&self.telemetry.series);
        // Logs and traces are often kept for a shorter time than metrics. If they begin after the onset, the alert divides them.
        let alert = self.telemetry.alerts.iter().map(|alert| alert.starts_at).min();
        let from = |first: i64| match alert.filter(|_| first >= window.onset.as_millisecond()) {
            Some(alert) => Window { onset: alert.max(window.onset), ..window },
            None => window,
        };
        let patterns =
            self.complaints.iter().flat_map(|complaints| complaints.shifts(from(log_span.0), log_span, &redactor));
        shifts.extend(silences.into_iter().filter(|shift| level::fits(shift.since, window)).chain(patterns));
        shifts.extend(level::conditions(&self.telemetry.conditions));
        shifts.extend(
            traces::Traces {
                visits: &self.visits,
                window: from(self.visits.first().map_or(0, |visit| visit.span.start)),
                redactor: &redactor,
            }
            .shifts(),
        );
        let calls: BTreeSet<(&str, &str)> =
            self.visits.iter().filter_map(|visit| Some((visit.caller?, visit.component))).collect();
        (shifts, calls.into_iter().map(|(caller, callee)| (caller.into(), callee.into())).collect())
    }

    /// Quiet is health only if there was enough data to have seen a fault.
    fn verdict_without_anomaly(&self, first: i64, last: i64) -> Detection {
        let series = self.tracks().filter(|track| track.values.len() >= episode::MIN_POINTS).count()
            + self.telemetry.conditions.len();
        let lines: usize = self.telemetry.logs.values().map(Vec::len).sum();
        if series == 0 && (lines + self.visits.len() < 2 * episode::MIN_POINTS || first == last) {
            return Detection::Blind(format!(
                "there is too little data to tell normal from abnormal. Without an alert a series needs {} points",
                episode::MIN_POINTS
            ));
        }
        let logs = (lines > 0).then(|| counted(lines, "log line"));
        let spans = (!self.visits.is_empty()).then(|| counted(self.visits.len(), "traced request"));
        let seen = listed([format!("{series} series")].into_iter().chain(logs).chain(spans));
        Detection::Healthy(format!("nothing left its usual range in {seen}, from {} to {}", at(first), at(last)))
    }
}

#[cfg(test)]
pub(crate) fn group_lines(lines: &[crate::record::LogLine]) -> Vec<Vec<u32>> {
    patterns::group(lines).into_iter().map(|group| group.lines).collect()
}

#[cfg(test)]
mod tests;
