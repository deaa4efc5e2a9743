//! Decides, by statistics alone, whether something is wrong, since when, and which components are suspect.

mod baseline;
mod cause;
mod episode;
mod follow;
mod graph;
mod level;
mod logs;
mod rank;
mod track;

use std::collections::HashMap;

use jiff::Timestamp;

pub use baseline::Baseline;
pub(crate) use cause::cause_among;
use episode::Episode;
pub(crate) use follow::present;
use logs::Complaints;
use track::Track;

use crate::{
    config::{Config, Meaning, Redactor, Rules},
    record::{Shift, Signal, Telemetry, Window, counted},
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

/// Telemetry with its names understood and its logs sorted into patterns.
struct Survey<'a> {
    telemetry: &'a Telemetry,
    meanings: Vec<Option<Meaning>>,
    complaints: Vec<Complaints<'a>>,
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
    if let Some(alert) = alert.filter(|alert| !episode::covers((first, last), *alert)) {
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
        let complaints = telemetry.logs.iter().map(|(component, lines)| Complaints::new(component, lines, rules));
        Self { telemetry, meanings: meanings.collect(), complaints: complaints.collect(), config }
    }

    /// Made as they are needed, so that a large file is never held twice.
    fn tracks(&self) -> impl Iterator<Item = Track<'a>> + '_ {
        let series = self.telemetry.series.iter().zip(&self.meanings).enumerate();
        series.filter_map(|(index, (series, meaning))| Some(Track::new(index, series, (*meaning)?)))
    }

    /// The first and the last time with any data.
    fn span(&self) -> Option<(i64, i64)> {
        let points =
            self.telemetry.series.iter().flat_map(|series| [series.points().next(), series.points().next_back()]);
        let lines = self.telemetry.logs.values().flatten().map(|line| line.time);
        let times = points.flatten().map(|(time, _)| time).chain(lines);
        times
            .fold(None, |span, time| Some(span.map_or((time, time), |(first, last)| (time.min(first), time.max(last)))))
    }

    fn episodes(&self, first: i64, last: i64) -> Vec<Episode> {
        // These describe a component's neighbours, whose own series show it if they are in trouble.
        let own = self.tracks().filter(|track| !matches!(track.meaning.signal, Signal::Wait | Signal::Host));
        let levels = own.filter_map(|track| episode::in_track(&track));
        let silences = level::silences(&self.telemetry.series).into_iter().map(|shift| Episode::open_ended(&shift));
        let bursts = self.complaints.iter().filter_map(|complaints| complaints.burst(first, last));
        levels.chain(silences).chain(bursts).filter(|episode| episode.strength >= CLEAR).collect()
    }

    fn shifts(&self, window: Window) -> Vec<Shift> {
        let redactor = Redactor::new(self.config);
        let log_span = logs::span(&self.telemetry.logs);
        let levels = self.tracks().filter_map(|track| level::shift(&track, window));
        let silences = level::silences(&self.telemetry.series);
        let patterns = self.complaints.iter().flat_map(|complaints| complaints.shifts(window, log_span, &redactor));
        levels.chain(silences.into_iter().filter(|shift| level::fits(shift.since, window))).chain(patterns).collect()
    }

    /// Quiet is health only if there was enough data to have seen a fault.
    fn verdict_without_anomaly(&self, first: i64, last: i64) -> Detection {
        let series = self.tracks().filter(|track| track.values.len() >= episode::MIN_POINTS).count();
        let lines: usize = self.telemetry.logs.values().map(Vec::len).sum();
        if series == 0 && (lines < 2 * episode::MIN_POINTS || first == last) {
            return Detection::Blind(format!(
                "there is too little data to tell normal from abnormal. Without an alert a series needs {} points",
                episode::MIN_POINTS
            ));
        }
        let logs = if lines > 0 { format!(" and {}", counted(lines, "log line")) } else { String::new() };
        Detection::Healthy(format!(
            "nothing left its usual range in {series} series{logs}, from {} to {}",
            at(first),
            at(last)
        ))
    }
}

#[cfg(test)]
mod tests;
