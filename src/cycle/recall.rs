//! Fetches what a cycle needs of the days before its reading: from the source or, in a replay, from the saved folder.
//!
//! What cannot be had in time is judged as having no past.

use std::{collections::BTreeMap, time::Duration};

use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};

use crate::{
    config::{Config, Redactor},
    detect::{DAYS_BEFORE, Routine, thresholds::HISTORY_MS, tidy},
    record::{Series, Telemetry},
    source::{self, Source, SourceError},
};

/// The longest wait for the past. An alert that comes meanwhile waits for the next cycle.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Recall<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) reading: &'a Telemetry,
    pub(crate) config: &'a Config,
    /// Whether to keep what is fetched with the reading. The service keeps only what it learns from it.
    pub(crate) keeps: bool,
}

impl Recall<'_> {
    pub(crate) fn has_past(&self) -> bool {
        self.source.past().is_some() || !self.reading.earlier.lock().series.is_empty()
    }

    /// The past of these series up to `end`.
    pub(crate) async fn series(&self, names: &[String], end: i64) -> Vec<Series> {
        let Some(past) = self.source.past() else {
            let saved = self.reading.earlier.lock();
            return saved.series.iter().filter(|series| names.contains(&series.name)).cloned().collect();
        };
        let [from, to] = [end - HISTORY_MS, end].map(|time| Timestamp::from_millisecond(time).unwrap_or_default());
        let series = self.in_time(past.series(names, from, to, self.config)).await.unwrap_or_default();
        if self.keeps {
            let kept = &mut self.reading.earlier.lock().series;
            kept.retain(|old| series.iter().all(|new| new.name != old.name));
            kept.extend(series.iter().cloned());
        }
        series
    }

    /// The logs and traces at the time of `onset` on other days, by how many days before.
    pub(crate) async fn days(&self, onset: Timestamp) -> BTreeMap<i32, Telemetry> {
        let mut days = if self.reading.earlier.lock().is_saved {
            self.reading.earlier.lock().days.clone()
        } else {
            join_all(DAYS_BEFORE.map(|days| self.day(onset, days))).await.into_iter().flatten().collect()
        };
        if self.keeps {
            self.reading.earlier.lock().days.clone_from(&days);
        }
        days.values_mut().for_each(|day| tidy(day, self.config));
        days
    }

    async fn day(&self, onset: Timestamp, days_before: i32) -> Option<(i32, Telemetry)> {
        let Telemetry { logs, spans, .. } = self.reading;
        let times =
            logs.values().flatten().map(|line| line.time).chain(spans.values().flatten().map(|span| span.start));
        let length = SignedDuration::from_millis(self.reading.end()?.as_millisecond() - times.min()?);
        let source = self.source.entries_at(Routine::moment_to_read(onset, length, days_before))?;
        // A day beyond what the source keeps is nothing to warn of.
        let mut day = tokio::time::timeout(PATIENCE, source.read(self.config)).await.ok()?.ok()?;
        source::mask(&mut day, self.config);
        Some((days_before, day))
    }

    async fn in_time<T>(&self, fetch: impl Future<Output = Result<T, SourceError>>) -> Option<T> {
        let answer = tokio::time::timeout(PATIENCE, fetch).await;
        let warn = |error: &SourceError| {
            tracing::warn!(error = Redactor::new(self.config).mask(&error.to_string()), "the history was not read")
        };
        answer.unwrap_or_else(|_| Err(SourceError::Blind("it did not come in time".into()))).inspect_err(warn).ok()
    }
}
