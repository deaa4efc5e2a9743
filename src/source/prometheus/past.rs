//! Fetches the past of a few series, and of no others.

use std::sync::Arc;

use futures::future::try_join_all;
use jiff::Timestamp;

use super::{
    api::{Api, ApiError, Rows},
    evidence,
    grid::Grid,
    promql::narrowed,
    reading::QueryResults,
    workload::Workloads,
};
use crate::{
    config::{Config, PromQuery, QueryKind},
    record::Series,
};

/// Seconds. Days at a finer step would cost the server much and tell no more.
const FINEST_STEP: i64 = 60;

/// The past of one reading's series.
pub(super) struct History<'a> {
    pub(super) api: &'a Api,
    pub(super) selector: &'a str,
    pub(super) reading: &'a QueryResults,
    pub(super) config: &'a Config,
}

impl History<'_> {
    pub(super) async fn series(
        &self,
        names: &[String],
        from: Timestamp,
        to: Timestamp,
    ) -> Result<Vec<Series>, ApiError> {
        let grid = Grid::new(from.as_second(), to.as_second(), self.reading.grid.step.max(FINEST_STEP));
        let answered = self.reading.answered();
        let workloads = Workloads::new(&answered);
        let queries = answered.iter().filter(|(query, _)| query.kind == QueryKind::Series);
        let fetches: Vec<_> =
            queries.map(|(query, rows)| self.of_query(query, rows, &workloads, names, grid)).collect();
        Ok(try_join_all(fetches).await?.concat())
    }

    /// The past of those of `names` that `query` gave in `rows`.
    async fn of_query(
        &self,
        query: &PromQuery,
        rows: &Rows,
        workloads: &Workloads,
        names: &[String],
        grid: Grid,
    ) -> Result<Vec<Series>, ApiError> {
        let origin = Arc::new(self.api.origin(&query.promql, grid));
        let mut wanted =
            evidence::series(query, rows, workloads, &self.reading.grid.milliseconds(), &origin, self.config);
        wanted.retain(|series| names.contains(&series.name));
        if wanted.is_empty() {
            return Ok(wanted);
        }
        let components = wanted.iter().map(|series| series.component.as_str()).collect();
        let promql = match workloads.matcher(query, rows, &components) {
            Some(matcher) => narrowed(&self.template(query), self.selector, matcher),
            None => query.promql.clone(),
        };
        let mut earlier = Rows::new();
        self.api.range(&promql, grid, 0, &mut earlier).await?;
        let past = evidence::series(query, &earlier, workloads, &grid.milliseconds(), &origin, self.config);
        let with_past = |now: Series| {
            let then = past.iter().find(|then| is_same_series(query, &then.name, &now.name))?;
            Some(Series { times: then.times.clone(), values: then.values.clone(), ..now })
        };
        Ok(wanted.into_iter().filter_map(with_past).collect())
    }

    /// It has the rate window of the reading, so that the past can be compared with that.
    fn template(&self, query: &PromQuery) -> String {
        let planned = self.reading.survey.queries.iter().find(|planned| planned.query.promql == query.promql);
        planned.map_or(query.promql.clone(), |planned| planned.at_step(self.reading.grid.step))
    }
}

/// The remark in a name may also name the pod that stood out, which differs from one time to another.
fn is_same_series(query: &PromQuery, one: &str, other: &str) -> bool {
    let has_parts = query.name.contains(" [");
    Series::stem(one) == Series::stem(other) && (!has_parts || part(one) == part(other))
}

/// The first part of the remark in a series' name, such as a route.
fn part(name: &str) -> Option<&str> {
    let (_, remark) = name.split_once(" [")?;
    remark.split([',', ']']).next()
}
