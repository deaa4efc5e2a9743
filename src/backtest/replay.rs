//! A source that shows recorded telemetry as a live server would have, and nothing from after its moment.

use std::{collections::BTreeMap, ops::Deref};

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};

use crate::{
    config::Config,
    record::{Alert, Change, LogLine, Series, Span, Telemetry},
    source::{Past, PrometheusSource, Source, SourceError},
};

/// A reading of files covers an hour, as one of Prometheus does, or this many points if that is longer.
const POINTS: usize = 60;
const HOUR_MS: i64 = 3_600_000;
/// Series that end more steps than this before a cycle are stale, as those of a live server would be.
const STALE_STEPS: i64 = 5;
/// A server is read in stretches of this many windows.
const WINDOWS_A_STRETCH: i64 = 6;
/// A file does not say when an alert ended.
const ALERT_LASTS: SignedDuration = SignedDuration::from_mins(5);

pub(crate) struct Replay {
    /// Logs and spans are in order of time.
    recorded: Telemetry,
    /// Each alert, with the last time at which it fired.
    alerts: Vec<(Alert, Timestamp)>,
    /// The server that `recorded` is a stretch of, and the end of that stretch.
    server: Option<(PrometheusSource, Timestamp)>,
    /// Why the stretch could not be read.
    lapse: Option<SourceError>,
    window_ms: i64,
    now: Timestamp,
}

/// The entries of each component from `from` to `to`. A component with none is left out.
fn between<T: Clone, List: Deref<Target: AsRef<[T]>> + From<Vec<T>>>(
    all: &BTreeMap<String, List>,
    time: impl Fn(&T) -> i64,
    from: i64,
    to: i64,
) -> BTreeMap<String, List> {
    let mut kept = BTreeMap::new();
    for (component, entries) in all {
        let entries = entries.deref().as_ref();
        let first = entries.partition_point(|entry| time(entry) < from);
        let after = entries.partition_point(|entry| time(entry) <= to);
        if first < after {
            kept.insert(component.clone(), entries[first..after].to_vec().into());
        }
    }
    kept
}

impl Replay {
    pub(crate) fn of_files(mut recorded: Telemetry) -> Self {
        for lines in recorded.logs.values_mut() {
            lines.sort_by_key(|line| line.time);
        }
        for spans in recorded.spans.values_mut() {
            spans.sort_by_key(|span| span.start);
        }
        let alerts = recorded.alerts.drain(..).map(|alert| (alert.clone(), alert.starts_at + ALERT_LASTS)).collect();
        let first_points = |series: &Series| Some(series.times.get(POINTS)? - series.times[0]);
        let window_ms = recorded.series.iter().filter_map(first_points).min().unwrap_or(0).max(HOUR_MS);
        Self { recorded, alerts, server: None, lapse: None, window_ms, now: Timestamp::MIN }
    }

    pub(crate) fn of_server(server: PrometheusSource) -> Self {
        let window_ms = 1000 * server.window();
        Self { server: Some((server, Timestamp::MIN)), window_ms, ..Self::of_files(Telemetry::default()) }
    }

    /// For files, from when there is enough data to judge until it ends.
    pub(crate) fn span(&self) -> Option<(Timestamp, Timestamp)> {
        let Telemetry { logs, spans, .. } = &self.recorded;
        let others = logs.values().filter_map(|lines| lines.first()).map(|line| line.time);
        let others = others.chain(spans.values().filter_map(|spans| spans.first()).map(|span| span.start));
        let first = self.recorded.span_of_series().map(|(first, _)| first).or(others.min())?;
        let first = Timestamp::from_millisecond(first).ok()?;
        let last = self.recorded.end()?;
        let warm_up = SignedDuration::from_millis(self.window_ms).min(last.duration_since(first) / 3);
        Some((first + warm_up, last))
    }

    /// For a server whose data begins after `from`, when there is enough of it to judge.
    pub(crate) async fn later_start(&self, from: Timestamp, to: Timestamp) -> Option<Timestamp> {
        let first = self.server.as_ref()?.0.data_start(from, to).await?;
        Some(first + SignedDuration::from_millis(self.window_ms).min(to.duration_since(first) / 3))
    }

    /// Moves on to `now`, and reads the next stretch of a server if need be. That is never past `last`.
    pub(super) async fn go_to(&mut self, now: Timestamp, last: Timestamp, config: &Config) -> Result<(), SourceError> {
        self.now = now;
        let Some((server, end)) = self.server.as_mut().filter(|(_, end)| *end < now) else { return Ok(()) };
        let is_first = *end == Timestamp::MIN;
        *end = last.min(now + SignedDuration::from_millis(WINDOWS_A_STRETCH * self.window_ms));
        match server.stretch(now, *end, config).await {
            Ok((recorded, mut alerts)) => {
                for (alert, until) in &mut alerts {
                    alert.starts_at = self.true_start(alert, *until);
                }
                self.recorded = recorded;
                self.alerts = alerts;
                self.lapse = None;
            }
            Err(error) if is_first => return Err(error),
            Err(error) => self.lapse = Some(error),
        }
        Ok(())
    }

    /// An alert that fires across two stretches began in the first, which is still the present one.
    fn true_start(&self, alert: &Alert, until: Timestamp) -> Timestamp {
        for (known, ended) in &self.alerts {
            let is_same = known.name == alert.name && known.component == alert.component;
            let overlaps = (known.starts_at..=until).contains(ended) && *ended >= alert.starts_at;
            if is_same && overlaps {
                return known.starts_at;
            }
        }
        alert.starts_at
    }
}

#[async_trait]
impl Source for Replay {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        let [from, to] = [-self.window_ms, self.window_ms / 4].map(|offset| moment.as_millisecond() + offset);
        let Telemetry { logs, spans, .. } = &self.recorded;
        let logs = between(logs, |line: &LogLine| line.time, from, to);
        Some(Box::new(Telemetry {
            logs,
            spans: between(spans, |span: &Span| span.start, from, to),
            ..Telemetry::default()
        }))
    }

    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        if let Some(error) = &self.lapse {
            return Err(error.clone());
        }
        let all = &self.recorded;
        let to = self.now.as_millisecond();
        let from = to - self.window_ms;
        let series = all.series.iter().map(|series| series.between(from, to));
        let series = Vec::from_iter(series.filter(|series| series.points().next().is_some()));
        let newest = series.iter().filter_map(|series| Some(series.points().next_back()?.0)).max();
        let longest_pause = (STALE_STEPS * self.window_ms / POINTS as i64).max(STALE_STEPS * 60_000);
        if let Some(newest) =
            newest.filter(|newest| to - newest > longest_pause && all.logs.is_empty() && all.spans.is_empty())
        {
            let newest = Timestamp::from_millisecond(newest).unwrap_or_default();
            return Err(SourceError::Blind(format!("the data has a gap after {newest}")));
        }
        let is_recent = |change: &&Change| (from..=to).contains(&change.time.as_millisecond());
        let firing = self.alerts.iter().filter(|(alert, until)| (alert.starts_at..=*until).contains(&self.now));
        Ok(Telemetry {
            series,
            logs: between(&all.logs, |line: &LogLine| line.time, from, to),
            spans: between(&all.spans, |span: &Span| span.start, from, to),
            changes: all.changes.as_ref().map(|changes| changes.iter().filter(is_recent).cloned().collect()),
            alerts: firing.map(|(alert, _)| alert.clone()).collect(),
            calls: all.calls.clone(),
            addresses: all.addresses.clone(),
            blind_spots: all.blind_spots.clone(),
            ..Telemetry::default()
        })
    }

    fn past(&self) -> Option<&dyn Past> {
        Some(self)
    }
}

#[async_trait]
impl Past for Replay {
    async fn series(
        &self,
        names: &[String],
        from: Timestamp,
        to: Timestamp,
        config: &Config,
    ) -> Result<Vec<Series>, SourceError> {
        let to = to.min(self.now);
        if let Some((server, _)) = &self.server {
            return server.series(names, from, to, config).await;
        }
        let wanted = self.recorded.series.iter().filter(|series| names.contains(&series.name));
        Ok(wanted.map(|series| series.between(from.as_millisecond(), to.as_millisecond())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_replay_knows_who_listens_at_each_address_as_a_live_reading_does() {
        let addresses = BTreeMap::from([("10.0.0.7:5432".to_owned(), "db".to_owned())]);
        let mut replay = Replay::of_files(Telemetry { addresses: addresses.clone(), ..Telemetry::default() });
        replay.now = Timestamp::UNIX_EPOCH;
        assert_eq!(replay.read(&Config::default()).await.unwrap().addresses, addresses);
    }
}
