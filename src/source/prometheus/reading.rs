//! The results of all queries over one window, and the telemetry that they make.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use futures::future::join_all;
use jiff::Timestamp;

use super::{
    api::{Api, ApiError, Rows},
    evidence,
    grid::Grid,
    jobs, packs,
    plan::Planned,
    survey::Survey,
    surveyor::Surveyor,
    workload::Workloads,
};
use crate::{
    config::{Config, PromQuery, PrometheusConfig, QueryKind},
    record::{Alert, Series, Telemetry},
    source::{SourceError, folder::reconcile_names},
};

/// Seconds after which the server is surveyed again.
const SURVEY_AGE: i64 = 300;
/// The last points of a reading are fetched again, since a slow scrape lands late.
const OVERLAP: usize = 3;

pub(super) struct QueryResults {
    pub(super) survey: Survey,
    surveyed_at: i64,
    pub(super) grid: Grid,
    /// By PromQL.
    pub(super) results: HashMap<String, Rows>,
    /// The PromQL for the server's own alerts, which gives the age of each one's newest sample.
    alerts_query: String,
    /// A line on each query that failed.
    pub(super) failures: Vec<String>,
}

impl QueryResults {
    /// Reads from the surveyor's `start` to `end`. What `last` still holds of that is not asked for again.
    pub(super) async fn fetch(surveyor: Surveyor<'_>, end: i64, last: Option<Self>) -> Result<Self, SourceError> {
        let Surveyor { api, server, config, start, at } = surveyor;
        let (survey, surveyed_at) = match &last {
            Some(last) if (0..SURVEY_AGE).contains(&(at - last.surveyed_at)) => (last.survey.clone(), last.surveyed_at),
            _ => {
                let packs = packs::allowed(server, config).map_err(SourceError::BadInput)?;
                (surveyor.survey(packs).await.map_err(|error| api.endpoint.blind(error))?, at)
            }
        };
        let grid = Grid::new(start.max(survey.data_start.unwrap_or(start)), end, survey.step);
        let alerts_query = format!("time() - timestamp(ALERTS{{alertstate=\"firing\",{}}})", server.matchers());
        let mut reading =
            Self { survey, surveyed_at, grid, results: HashMap::new(), alerts_query, failures: Vec::new() };
        reading.ask_all(api, last).await.map_err(|error| api.endpoint.blind(error))?;
        Ok(reading)
    }

    /// A query that the server refuses is only a blind spot.
    async fn ask_all(&mut self, api: &Api, mut last: Option<Self>) -> Result<(), ApiError> {
        let grid = self.grid;
        let fetches = self.named_queries().into_iter().map(|(name, promql)| {
            let (mut rows, first) = last.as_mut().and_then(|last| last.carry_over(&promql, grid)).unwrap_or_default();
            async move {
                let result = api.range(&promql, grid, first, &mut rows).await;
                (name, promql, result.map(|()| rows))
            }
        });
        for (name, promql, result) in join_all(fetches).await {
            match result {
                Ok(rows) => {
                    self.results.insert(promql, rows);
                }
                Err(ApiError::Query(reason)) => self.failures.push(format!("the query {name} failed: {reason}")),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// What a message calls each query, with its PromQL.
    fn named_queries(&self) -> Vec<(String, String)> {
        let named =
            |Planned { pack, query, .. }: &Planned| (format!("`{}` of {pack}", query.name), query.promql.clone());
        self.survey.queries.iter().map(named).chain([("for alerts".into(), self.alerts_query.clone())]).collect()
    }

    /// Takes out a query's rows, moved onto the later grid `new`, with the first point that must be fetched for them.
    /// `None` if the grids do not share their points.
    fn carry_over(&mut self, promql: &str, new: Grid) -> Option<(Rows, usize)> {
        let old = self.grid;
        if old.step != new.step || !(old.start..=old.end).contains(&new.start) || old.end > new.end {
            return None;
        }
        let mut rows = self.results.remove(promql)?;
        let passed = ((new.start - old.start) / new.step) as usize;
        let kept = (old.len() - passed).saturating_sub(OVERLAP);
        for values in rows.values_mut() {
            values.drain(..passed);
            values.truncate(kept);
            values.resize(new.len(), f64::NAN);
        }
        rows.retain(|_, values| values.iter().any(|value| value.is_finite()));
        Some((rows, kept))
    }

    /// The queries of the survey that did not fail, each with its rows.
    pub(super) fn answered(&self) -> Vec<(&PromQuery, &Rows)> {
        let queries = self.survey.queries.iter().map(|planned| &planned.query);
        queries.filter_map(|query| Some((query, self.results.get(&query.promql)?))).collect()
    }

    /// The epoch second of the last point that any series has a value for.
    pub(super) fn newest_sample(&self) -> Option<i64> {
        let series = self.answered().into_iter().flat_map(|(_, rows)| rows.values());
        let last = series.filter_map(|values| values.iter().rposition(|value| value.is_finite())).max()?;
        Some(self.grid.time(last))
    }

    /// Each of the server's own alerts, with the last time at which it fired.
    pub(super) fn firings(&self, config: &Config) -> Vec<(Alert, Timestamp)> {
        let Some(rows) = self.results.get(&self.alerts_query) else { return Vec::new() };
        evidence::firings(rows, &Workloads::new(&self.answered()), self.grid, config)
    }

    pub(super) fn telemetry(&self, api: &Api, server: &PrometheusConfig, at: i64, config: &Config) -> Telemetry {
        let answered = self.answered();
        let workloads = Workloads::new(&answered);
        let times = self.grid.milliseconds();
        let mut telemetry = Telemetry { calls: server.calls.clone(), ..Telemetry::default() };
        for (query, rows) in answered {
            let origin = Arc::new(api.origin(&query.promql, self.grid));
            telemetry.addresses.extend(evidence::addresses(query, rows, &workloads));
            match query.kind {
                QueryKind::Series => {
                    telemetry.series.extend(evidence::series(query, rows, &workloads, &times, &origin, config))
                }
                QueryKind::Changes => {
                    if let Some(changes) = evidence::changes(query, rows, &workloads, self.grid, &origin) {
                        telemetry.changes.get_or_insert_default().extend(changes);
                    }
                }
                QueryKind::Owners => {}
            }
        }
        let mut names = BTreeSet::new();
        telemetry.series.retain(|series| names.insert(series.name.clone()));
        if let Some(rows) = self.results.get(&self.alerts_query) {
            (telemetry.alerts, telemetry.standing_alerts) = evidence::alerts(rows, &workloads, self.grid, at, config);
        }
        telemetry.blind_spots = self.own_queries_without_series(&telemetry.series);
        telemetry.blind_spots.extend(self.survey.cut.iter().cloned());
        reconcile_names(&mut telemetry);
        telemetry.notes.extend(jobs::note(&self.survey.jobs));
        telemetry
    }

    /// A line on each of the user's queries that was answered, and yet gave none of `series`.
    fn own_queries_without_series(&self, series: &[Series]) -> Vec<String> {
        let mut lines = Vec::new();
        for planned in self.survey.queries.iter().filter(|planned| planned.pack == packs::OWN) {
            let query = &planned.query;
            let is_answered = query.kind == QueryKind::Series && self.results.contains_key(&query.promql);
            if is_answered && !series.iter().any(|series| planned.gave(series)) {
                lines.push(format!("your query `{}` gave no series with any of its `component` labels", query.name));
            }
        }
        lines
    }
}
