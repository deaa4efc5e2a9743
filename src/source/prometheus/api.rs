//! Prometheus' HTTP API: its queries, and what its replies mean.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use jiff::Timestamp;
use serde::{Deserialize, de::DeserializeOwned};

use super::grid::Grid;
pub(super) use crate::source::endpoint::ApiError;
use crate::{
    config::PrometheusConfig,
    record::{Labels, Query},
    source::{
        SourceError,
        endpoint::{Endpoint, link},
        folder::tells_of_loss,
    },
    text::clip,
};

/// The server refuses more than 11,000.
const POINTS_A_QUERY: usize = 10_000;

/// Each series with a value for every point of a grid, NaN where it has none.
pub(super) type Rows = BTreeMap<Labels, Vec<f64>>;

pub(super) struct Api {
    config: PrometheusConfig,
    pub(super) endpoint: Endpoint,
    /// What the server said may be missing from its replies.
    warnings: Mutex<BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Envelope<T> {
    data: T,
    #[serde(default)]
    warnings: Vec<String>,
    /// VictoriaMetrics' way to say that some of its storage did not answer.
    #[serde(default, rename = "isPartial")]
    is_partial: bool,
}

#[derive(Deserialize)]
struct Results {
    result: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    metric: Labels,
    #[serde(default)]
    values: Vec<(f64, Sample)>,
    value: Option<(f64, Sample)>,
}

/// Values are strings, so that they can be NaN or infinite.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "String")]
struct Sample(f64);

impl From<String> for Sample {
    fn from(text: String) -> Self {
        Self(text.parse().ok().filter(|value: &f64| value.is_finite()).unwrap_or(f64::NAN))
    }
}

impl Api {
    pub(super) fn new(config: PrometheusConfig) -> Result<Self, SourceError> {
        Ok(Self {
            endpoint: Endpoint::new(config.access(), config.max_concurrent_queries)?,
            config,
            warnings: Mutex::default(),
        })
    }

    pub(super) fn name(&self) -> String {
        self.endpoint.name()
    }

    pub(super) fn take_warnings(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    async fn call<T: DeserializeOwned + Send + 'static>(
        &self,
        route: &str,
        parameters: &[(&str, String)],
    ) -> Result<T, ApiError> {
        let path = format!("api/v1/{route}");
        let envelope: Envelope<T> = match route {
            "query" | "query_range" | "series" | "labels" => self.endpoint.get_or_post(&path, parameters).await?,
            _ => self.endpoint.get(&path, parameters).await?,
        };
        let partial = envelope.is_partial.then(|| "part of the storage did not answer".to_owned());
        let losses = envelope.warnings.iter().filter(|warning| tells_of_loss(warning));
        let warnings = losses.map(|warning| clip(warning, 200).to_owned()).chain(partial).take(5);
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
        Ok(envelope.data)
    }

    /// The values of a label among the series that `matchers` select. The server reads only its index for this.
    pub(super) async fn label_values(
        &self,
        label: &str,
        matchers: &str,
        start: i64,
        end: i64,
    ) -> Result<BTreeSet<String>, ApiError> {
        let mut parameters = vec![("start", start.to_string()), ("end", end.to_string())];
        parameters.extend((!matchers.is_empty()).then(|| ("match[]", format!("{{{matchers}}}"))));
        Ok(self.call::<Option<_>>(&format!("label/{label}/values"), &parameters).await?.unwrap_or_default())
    }

    /// The labels of the series that any of the selectors chooses. The server reads only its index for this too.
    pub(super) async fn series(&self, selectors: Vec<String>, start: i64, end: i64) -> Result<Vec<Labels>, ApiError> {
        let mut parameters = vec![("start", start.to_string()), ("end", end.to_string())];
        parameters.extend(selectors.into_iter().map(|selector| ("match[]", selector)));
        Ok(self.call::<Option<_>>("series", &parameters).await?.unwrap_or_default())
    }

    pub(super) async fn instant(&self, promql: &str, time: i64) -> Result<Vec<(Labels, f64)>, ApiError> {
        let results: Results = self.call("query", &[("query", promql.to_owned()), ("time", time.to_string())]).await?;
        let sampled = |row: Row| row.value.map(|(_, Sample(value))| (row.metric, value));
        Ok(results.result.into_iter().filter_map(sampled).collect())
    }

    /// The metrics that their exporters declare to be counters. Not every server keeps that.
    pub(super) async fn counters(&self) -> BTreeSet<String> {
        #[derive(Deserialize)]
        struct Declared {
            #[serde(rename = "type")]
            kind: String,
        }
        let all: BTreeMap<String, Vec<Declared>> = self.call("metadata", &[]).await.unwrap_or_default();
        all.into_iter()
            .filter(|(_, declared)| declared.iter().any(|one| one.kind == "counter"))
            .map(|(name, _)| name)
            .collect()
    }

    /// The expression of each alerting rule, by its name. Not every server has rules.
    pub(super) async fn alerting_rules(&self) -> BTreeMap<String, String> {
        #[derive(Default, Deserialize)]
        struct Groups {
            groups: Vec<Group>,
        }
        #[derive(Deserialize)]
        struct Group {
            rules: Vec<Rule>,
        }
        #[derive(Deserialize)]
        struct Rule {
            name: String,
            query: String,
        }
        let all: Groups = self.call("rules", &[("type", "alert".to_owned())]).await.unwrap_or_default();
        all.groups.into_iter().flat_map(|group| group.rules).map(|rule| (rule.name, rule.query)).collect()
    }

    /// Fills in `rows` for the points of `grid` from `first` on.
    pub(super) async fn range(&self, promql: &str, grid: Grid, first: usize, rows: &mut Rows) -> Result<(), ApiError> {
        for from in (first..grid.len()).step_by(POINTS_A_QUERY) {
            let to = (from + POINTS_A_QUERY).min(grid.len()) - 1;
            let parameters = [
                ("query", promql.to_owned()),
                ("start", grid.time(from).to_string()),
                ("end", grid.time(to).to_string()),
                ("step", grid.step.to_string()),
            ];
            for row in self.call::<Results>("query_range", &parameters).await?.result {
                if !grid.has_room_for(rows.len()) {
                    return Err(ApiError::Query(format!(
                        "it has more than {} series. Narrow it with a selector",
                        rows.len()
                    )));
                }
                let values = rows.entry(row.metric).or_insert_with(|| vec![f64::NAN; grid.len()]);
                for (time, Sample(value)) in row.values {
                    if let Some(at) = grid.place(time) {
                        values[at] = value;
                    }
                }
            }
        }
        Ok(())
    }

    /// How to see a query's result again.
    pub(super) fn origin(&self, promql: &str, grid: Grid) -> Query {
        let [start, end] = [grid.start, grid.end].map(|second| Timestamp::from_second(second).unwrap_or_default());
        let mut link = link(self.config.external_url.as_ref().unwrap_or(&self.config.url), "graph");
        let until = end.strftime("%Y-%m-%d %H:%M:%S").to_string();
        let view = [
            ("g0.expr", promql),
            ("g0.tab", "0"),
            ("g0.range_input", &format!("{}s", grid.end - grid.start)),
            ("g0.end_input", &until),
        ];
        link.query_pairs_mut().clear().extend_pairs(view);
        // The graph page of Prometheus 2 does not read a plus as a space in every field.
        Query {
            query: promql.to_owned(),
            start,
            end,
            step_seconds: grid.step as u64,
            link: link.as_str().replace('+', "%20"),
        }
    }
}
