//! Reads an incident straight from Prometheus, or from a server that speaks its API.

mod api;
mod closer;
mod evidence;
mod expression;
mod grid;
mod guess;
mod intervals;
mod jobs;
mod others;
mod packs;
mod past;
mod plan;
mod promql;
mod reading;
mod survey;
mod surveyor;
mod unknown_jobs;
mod workload;

use std::{collections::BTreeSet, sync::Arc};

use async_trait::async_trait;
use jiff::Timestamp;
use tokio::sync::Mutex;

pub(crate) use self::jobs::{Coverage, Jobs};
use self::{api::Api, past::History, reading::QueryResults, surveyor::Surveyor};
use super::{Past, Source, SourceError};
use crate::{
    config::{Config, PrometheusConfig},
    record::{Alert, Closer, Series, Telemetry},
};

/// Data that ends more steps than this before the time asked for is stale.
const STALE_STEPS: i64 = 5;

/// A Prometheus server. Each reading after the first fetches only the points that are new.
pub struct PrometheusSource {
    server: PrometheusConfig,
    api: Arc<Api>,
    at: Option<Timestamp>,
    last: Mutex<Option<QueryResults>>,
}

impl PrometheusSource {
    /// A source for the window that ends now. It contacts nothing yet.
    pub fn new(server: PrometheusConfig) -> Result<Self, SourceError> {
        server.check().map_err(|advice| SourceError::BadInput(format!("Prometheus {advice}")))?;
        let api = Arc::new(Api::new(server.clone())?);
        Ok(Self { server, api, at: None, last: Mutex::default() })
    }

    /// Reads the window before `time` instead, and a quarter as much after it.
    pub fn at(self, time: Timestamp) -> Self {
        Self { at: Some(time), ..self }
    }

    /// The packs that the last reading used.
    pub(crate) async fn packs(&self) -> BTreeSet<String> {
        let last = self.last.lock().await;
        last.iter().flat_map(|reading| &reading.survey.queries).map(|planned| planned.pack.clone()).collect()
    }

    /// What the last reading made of each job.
    pub(crate) async fn jobs(&self) -> Jobs {
        self.last.lock().await.as_ref().map(|reading| reading.survey.jobs.clone()).unwrap_or_default()
    }

    /// For the window that ends at the epoch second `at`.
    fn surveyor<'a>(&'a self, at: i64, config: &'a Config) -> Surveyor<'a> {
        Surveyor { api: &self.api, server: &self.server, config, start: at - self.window(), at }
    }

    /// Seconds that one reading covers.
    pub(crate) fn window(&self) -> i64 {
        self.server.window_seconds()
    }

    /// All that the readings from `from` to `to` would hold, and each alert with the last time at which it fired.
    pub(crate) async fn stretch(
        &self,
        from: Timestamp,
        to: Timestamp,
        config: &Config,
    ) -> Result<(Telemetry, Vec<(Alert, Timestamp)>), SourceError> {
        let reading = QueryResults::fetch(self.surveyor(from.as_second(), config), to.as_second(), None).await?;
        let mut telemetry = reading.telemetry(&self.api, &self.server, from.as_second(), config);
        telemetry.alerts.clear();
        telemetry.blind_spots.extend(reading.failures.iter().cloned());
        let firings = reading.firings(config);
        *self.last.lock().await = Some(reading);
        Ok((telemetry, firings))
    }

    /// When the server's data begins, if that is after `from`. A second, finer look tells where the first one found it.
    pub(crate) async fn data_start(&self, from: Timestamp, to: Timestamp) -> Option<Timestamp> {
        const POINTS: i64 = 1000;
        let mut span = (from.as_second(), to.as_second());
        for _ in 0..2 {
            let step = ((span.1 - span.0) / POINTS).max(1);
            let grid = grid::Grid::new(span.0, span.1 + step, step);
            let promql = format!("count(count_over_time(up{{{}}}[{step}s]))", self.server.matchers());
            let mut rows = api::Rows::new();
            self.api.range(&promql, grid, 0, &mut rows).await.ok()?;
            let first = grid.time(rows.values().next()?.iter().position(|value| value.is_finite())?);
            span = (first - step, first);
        }
        Timestamp::from_second(span.1).ok().filter(|start| *start > from && *start < to)
    }

    /// A reading with no series, or with none that reaches the epoch second `at`, cannot show that all is well.
    fn check_fresh(&self, telemetry: &Telemetry, reading: &QueryResults, at: i64) -> Result<(), SourceError> {
        let newest = reading.newest_sample().filter(|_| !telemetry.series.is_empty());
        let problem = match (newest, telemetry.blind_spots.first()) {
            (Some(newest), _) if at - newest <= STALE_STEPS * reading.grid.step.max(12) => return Ok(()),
            (Some(newest), _) => {
                format!("has only stale series: they end at {}", Timestamp::from_second(newest).unwrap_or_default())
            }
            (None, Some(reason)) => format!("gave no series: {reason}"),
            (None, None) => "has only stale series: none has a sample in the window".into(),
        };
        Err(SourceError::Blind(format!("{} {problem}", self.api.name())))
    }
}

/// Cuts off the times at either end for which the whole server has no data, since those are no gaps of a series.
fn trim_to_data(telemetry: &mut Telemetry) {
    let Some((first, last)) = telemetry.span_of_series() else { return };
    let times = telemetry.series[0].between(first, last).times;
    for series in &mut telemetry.series {
        *series = Series { times: times.clone(), ..series.between(first, last) };
    }
}

#[async_trait]
impl Source for PrometheusSource {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let now = Timestamp::now().as_second();
        let at = self.at.map_or(now, |time| time.as_second());
        if at > now + 60 {
            let time = self.at.unwrap_or_default();
            return Err(SourceError::BadInput(format!("{time} is in the future. Check the time zone")));
        }
        let end = now.min(at + self.window() / 4);
        let mut last = self.last.lock().await;
        let reading = QueryResults::fetch(self.surveyor(at.min(now), config), end, last.take()).await?;
        let reading = last.insert(reading);

        let mut telemetry = reading.telemetry(&self.api, &self.server, at, config);
        let workloads = workload::Workloads::new(&reading.answered());
        let watched = expression::series(&self.api, &telemetry.alerts, &workloads, reading.grid, config).await;
        telemetry.series.extend(watched);
        let warnings =
            self.api.take_warnings().into_iter().map(|warning| format!("the data may be partial: {warning}"));
        telemetry.blind_spots.splice(..0, reading.failures.iter().cloned().chain(warnings));
        telemetry.asked_about = Timestamp::from_second(at).ok();
        trim_to_data(&mut telemetry);
        self.check_fresh(&telemetry, reading, at)?;
        let server = closer::Server::new(self.api.clone(), self.server.matchers(), reading, config);
        telemetry.closer = Arc::new(Closer::live(server));
        Ok(telemetry)
    }

    fn past(&self) -> Option<&dyn Past> {
        Some(self)
    }
}

#[async_trait]
impl Past for PrometheusSource {
    async fn series(
        &self,
        names: &[String],
        from: Timestamp,
        to: Timestamp,
        config: &Config,
    ) -> Result<Vec<Series>, SourceError> {
        let last = self.last.lock().await;
        let Some(reading) = last.as_ref() else { return Ok(Vec::new()) };
        let history = History { api: &self.api, selector: self.server.matchers(), reading, config };
        let past = history.series(names, from, to).await;
        // A warning about last week says nothing of the next reading.
        self.api.take_warnings();
        past.map_err(|error| self.api.endpoint.blind(error))
    }
}
