//! Asks Loki for pages, samples and counts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use async_trait::async_trait;
use futures::future::try_join_all;

use super::{
    ROUTE, logql,
    reply::{Counted, Reply, Stream},
};
use crate::{
    config::{Config, LokiConfig},
    source::{
        endpoint::{ApiError, Endpoint},
        log_server::{Counts, Filter, Page, Search, Slices, Split, Tally, Times, Window, Wording},
    },
    text::{clip, letters},
};

/// How Loki says that a page has passed the 4 MB which its parts send to each other.
const TOO_LARGE: [&str; 3] = ["larger than max", "larger than the max", "ResourceExhausted"];
/// The labels and metadata in which shippers and Loki itself say how grave a line is.
const GRAVITY_LABELS: [&str; 9] = [
    "detected_level",
    "level",
    "log_level",
    "priority",
    "severity",
    "severity_number",
    "severity_text",
    "http_response_status_code",
    "http_status_code",
];
const MILLISECOND: i128 = 1_000_000;
const SECOND: i128 = 1000 * MILLISECOND;

pub(super) struct LokiSearch<'a> {
    endpoint: &'a Endpoint,
    query: String,
    window: Window,
    config: &'a Config,
    max_lines: usize,
    /// It shrinks, for the rest of the reading, when Loki finds a page too large.
    page_lines: AtomicUsize,
}

impl<'a> LokiSearch<'a> {
    pub(super) fn new(
        endpoint: &'a Endpoint,
        query: String,
        loki: &LokiConfig,
        window: Window,
        config: &'a Config,
    ) -> Self {
        Self { endpoint, query, window, config, max_lines: loki.max_lines, page_lines: loki.page_lines.into() }
    }

    /// With `interval_ms`, Loki leaves out each line that is nearer than that to the last one that it gave.
    async fn lines(&self, filter: &Filter, times: Times, limit: usize, interval_ms: i128) -> Result<Page, ApiError> {
        loop {
            let limit = limit.min(self.page_lines.load(Relaxed));
            let mut parameters = vec![
                ("start", times.start().to_string()),
                ("end", (times.end() + 1).to_string()),
                ("limit", limit.to_string()),
                ("query", logql::narrowed(&self.query, filter)),
            ];
            if interval_ms > 0 {
                parameters.push(("interval", (interval_ms as f64 / 1000.0).to_string()));
            }
            match self.endpoint.get_or_post(ROUTE, &parameters).await {
                Err(error) if limit > 1 && is_too_large(&error) => {
                    self.page_lines.fetch_min(limit.div_ceil(4), Relaxed)
                }
                reply => return Ok(self.page_of(&reply?, filter, &times, limit)),
            };
        }
    }

    fn page_of(&self, reply: &Reply<Stream>, filter: &Filter, times: &Times, limit: usize) -> Page {
        let streams = &reply.data.result;
        let lines = streams.iter().flat_map(|stream| stream.lines(&filter.groups, self.window, self.config));
        Page {
            lines: lines.filter(|line| times.contains(&line.time)).collect(),
            is_full: streams.iter().map(Stream::size).sum::<usize>() >= limit,
            lost: None,
        }
    }

    async fn count(&self, wording: Wording, labels: &[&str], slices: Slices) -> Result<Vec<Tally>, ApiError> {
        let seconds = slices.width / SECOND;
        // A step counts the lines of the slice that ends with it.
        let parameters = [
            ("start", (slices.start + slices.width - 1).to_string()),
            ("end", (slices.end() - 1).to_string()),
            ("step", seconds.to_string()),
            ("query", logql::counted(&self.query, wording, labels, seconds)),
        ];
        let reply: serde_json::Value = self.endpoint.get_or_post(ROUTE, &parameters).await?;
        let reply: Reply<Counted> =
            serde_json::from_value(reply).map_err(|_| ApiError::Query("its reply has no counts".into()))?;
        if let Some(warning) = reply.warnings.iter().find(|warning| warning.contains("series")) {
            return Err(ApiError::Query(clip(warning, 200).to_owned()));
        }
        Ok(reply.data.result.into_iter().map(|counted| tally(&counted, wording, labels, slices)).collect())
    }
}

fn tally(counted: &Counted, wording: Wording, labels: &[&str], slices: Slices) -> Tally {
    let mut by_slice = vec![0; slices.count];
    for (second, count) in &counted.values {
        if let Some(place) = slices.place_of(i128::from(*second as i64) * SECOND) {
            by_slice[place] = count.parse::<f64>().unwrap_or(0.0) as u32;
        }
    }
    let pair = |label: &&str| (label.to_string(), counted.metric.get(*label).cloned().unwrap_or_default());
    Tally { group: labels.iter().map(pair).collect(), wording, by_slice }
}

fn is_too_large(error: &ApiError) -> bool {
    matches!(error, ApiError::Query(reason) if TOO_LARGE.iter().any(|words| reason.contains(words)))
}

#[async_trait]
impl Search for LokiSearch<'_> {
    const SLICE_OFFSET: i128 = 1;

    fn max_lines(&self) -> usize {
        self.max_lines
    }

    async fn page(&self, filter: &Filter, times: Times, limit: usize) -> Result<Page, ApiError> {
        self.lines(filter, times, limit, 0).await
    }

    async fn spread(&self, filter: &Filter, times: Times, limit: usize) -> Result<Page, ApiError> {
        let limit = limit.min(self.page_lines.load(Relaxed));
        let interval_ms = (times.end() - times.start()) / limit as i128 / MILLISECOND + 1;
        self.lines(filter, times, limit, interval_ms).await
    }

    async fn counts(&self, split: Split, slices: Slices) -> Result<Counts, ApiError> {
        let naming = self.config.component_labels.iter().map(String::as_str);
        let mut labels =
            Vec::from_iter(naming.filter(|label| logql::is_label(label) && split.goes_by(&letters(label))));
        labels.extend(GRAVITY_LABELS);
        let of_each = try_join_all(Wording::ALL.map(|wording| self.count(wording, &labels, slices))).await?;
        Ok(Counts { tallies: of_each.into_iter().flatten().collect(), lost: None })
    }
}
