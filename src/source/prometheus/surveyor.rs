//! The cheap questions that tell what a server has.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    api::{Api, ApiError, Rows},
    grid::Grid,
    jobs::OF_MONITORING,
    packs::metrics,
};
use crate::config::{Config, Product, PrometheusConfig};

/// At an hour, a fault of a minute or two then has a few points.
pub(super) const POINTS_A_WINDOW: i64 = 180;
/// A scraped job has the first, and one that OpenTelemetry pushes has the second.
pub(super) const OF_EVERY_JOB: [&str; 2] = ["up", "target_info"];
/// Series that ended less than this before the window are stale, not missing.
const STALE_LOOKBACK: i64 = 7 * 86_400;

/// Asks about the window from `start` to `at`, in epoch seconds.
pub(super) struct Surveyor<'a> {
    pub(super) api: &'a Api,
    pub(super) server: &'a PrometheusConfig,
    pub(super) config: &'a Config,
    pub(super) start: i64,
    pub(super) at: i64,
}

/// How many series each metric has in each job.
pub(super) type SeriesCounts = BTreeMap<String, BTreeMap<String, usize>>;

/// The jobs that have any of these metrics. A job comes once for each that it has.
pub(super) fn jobs_with<'a, 'm>(
    counts: &'a SeriesCounts,
    metrics: impl IntoIterator<Item = &'m str>,
) -> impl Iterator<Item = &'a String> {
    metrics.into_iter().filter_map(|metric| counts.get(metric)).flat_map(BTreeMap::keys)
}

fn metrics_of(packs: &[Product]) -> BTreeSet<&str> {
    // `up` keeps the list from being empty, and makes this a real check of a server that has no health page.
    packs.iter().flat_map(|pack| &pack.queries).flat_map(metrics).chain(OF_EVERY_JOB).chain(OF_MONITORING).collect()
}

impl Surveyor<'_> {
    /// The matchers for these metrics, within the user's selector.
    fn scoped(&self, names: &BTreeSet<&str>) -> String {
        let names = Vec::from_iter(names.iter().copied()).join("|");
        format!("__name__=~\"{names}\",{}", self.server.matchers()).trim_end_matches(',').to_owned()
    }

    /// Those of the packs' metrics that the server has had of late.
    pub(super) async fn present_metrics(&self, packs: &[Product]) -> Result<BTreeSet<String>, ApiError> {
        self.api.label_values("__name__", &self.scoped(&metrics_of(packs)), self.start - STALE_LOOKBACK, self.at).await
    }

    pub(super) async fn namespaces(&self, packs: &[Product]) -> Result<BTreeSet<String>, ApiError> {
        self.api.label_values("namespace", &self.scoped(&metrics_of(packs)), self.start, self.at).await
    }

    pub(super) async fn knows_native_histograms(&self) -> bool {
        self.api.instant("histogram_sum(vector(1))", self.at).await.is_ok()
    }

    /// A server that was started minutes ago has no hour of data, and a step for an hour would give it too few points.
    pub(super) async fn data_start(&self, present: &BTreeSet<String>) -> Option<i64> {
        let grid = Grid::new(self.start, self.at, ((self.at - self.start) / POINTS_A_WINDOW).max(1));
        let mut rows = Rows::new();
        if !present.contains("up") {
            return None;
        }
        self.api.range(&format!("count(up{{{}}})", self.server.matchers()), grid, 0, &mut rows).await.ok()?;
        let first = rows.values().next()?.iter().position(|value| value.is_finite())?;
        let before = grid.time(first.checked_sub(1)?);
        // Data that was loaded, or pushed, has no `up`.
        let earlier = format!("count({{{}}})", self.scoped(&present.iter().map(String::as_str).collect()));
        self.api.instant(&earlier, before).await.ok()?.is_empty().then_some(before)
    }

    /// A job that has just died has no series now, so the middle of the window is asked too.
    pub(super) async fn series_counts(&self, packs: &[Product], seconds: i64) -> Result<SeriesCounts, ApiError> {
        let promql = format!("count by (__name__, job) ({{{}}})", self.scoped(&metrics_of(packs)));
        let (earlier, now) =
            futures::try_join!(self.api.instant(&promql, self.at - seconds / 2), self.api.instant(&promql, self.at))?;
        let mut counts = SeriesCounts::new();
        for (mut labels, count) in earlier.into_iter().chain(now) {
            let Some(metric) = labels.remove("__name__") else { continue };
            counts.entry(metric).or_default().insert(labels.remove("job").unwrap_or_default(), count as usize);
        }
        Ok(counts)
    }
}
