//! Reads a sample of a server's traces, spread over the time that it has any for.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use async_trait::async_trait;
use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Mutex;

use super::{
    kept::{Kept, Slice},
    server::{Hit, Search, TraceServer},
};
use crate::{
    config::{Config, TracesConfig, duration},
    record::{CloserLooks, Look, LookRequest, Telemetry},
    source::{
        Source, SourceError,
        endpoint::{ApiError, Endpoint},
    },
    text::some_of,
};

const SHORTEST_PERIOD: SignedDuration = SignedDuration::from_secs(20);
const MOST_SERVICES: usize = 60;
const REQUESTS_AT_ONCE: usize = 4;
/// How many traces a closer look asks for.
const SLOWEST: usize = 20;

type Period = Range<Timestamp>;

#[derive(Clone)]
pub(crate) struct TraceSource {
    server: &'static dyn TraceServer,
    endpoint: Arc<Endpoint>,
    config: TracesConfig,
    at: Option<Timestamp>,
    kept: Arc<Mutex<Kept>>,
}

impl TraceSource {
    pub(super) fn of_server(
        server: &'static dyn TraceServer,
        config: TracesConfig,
        at: Option<Timestamp>,
    ) -> Result<Self, SourceError> {
        config.check().map_err(|advice| SourceError::BadInput(format!("{} {advice}", server.name())))?;
        let endpoint = Endpoint::new(config.access(server.name()), REQUESTS_AT_ONCE)?;
        Ok(Self { server, endpoint: Arc::new(endpoint), config, at, kept: Arc::default() })
    }

    /// The window before the moment of the incident, and a quarter as much after it.
    fn period(&self) -> Period {
        let now = Timestamp::now();
        let window = duration(&self.config.window).unwrap_or_default();
        let at = self.at.map_or(now, |at| at.min(now));
        at.checked_sub(window).unwrap_or(Timestamp::MIN)..now.min(at + window / 4)
    }

    /// The same source, speaking the API that the server has today.
    async fn as_served(&self) -> Result<Self, ApiError> {
        let server = self.server.older_api(&self.endpoint).await?.unwrap_or(self.server);
        Ok(Self { server, ..self.clone() })
    }

    async fn sample(&self) -> Result<Telemetry, ApiError> {
        let mut telemetry = Telemetry::default();
        let services = self.services(&mut telemetry.blind_spots).await?;
        let period = self.period_with_traces(&services).await?;
        let traces = self.config.max_traces.unwrap_or(self.server.usual_traces());
        let slices = BTreeSet::from_iter(services.iter().flat_map(|service| Slice::all_of(service, &period, traces)));

        let mut kept = self.kept.lock().await;
        let began = Timestamp::now();
        kept.retain(|slice| slices.contains(slice));
        // A reading that is given up halfway must leave nothing behind that had not settled.
        let mut found = std::mem::take(&mut *kept);
        let (hits, failed_search) = self.search_new_slices(slices, &mut found).await;
        let failed_trace = self.fetch(hits, &mut found.traces).await.err();
        for trace in found.traces.values() {
            telemetry.absorb(trace.clone());
        }
        found.retain_settled(began);
        *kept = found;

        telemetry.blind_spots.dedup();
        if let Some(error) = failed_search.or(failed_trace) {
            telemetry.blind_spots.push(format!("{} left out some traces: {error}", self.endpoint.name()));
        }
        Ok(telemetry)
    }

    async fn services(&self, blind_spots: &mut Vec<String>) -> Result<Vec<String>, ApiError> {
        let mut services = self.config.services.clone();
        if services.is_empty() {
            services = self.server.services(&self.endpoint, &self.period()).await?;
            services.sort();
        }
        if services.len() > MOST_SERVICES {
            let unread = some_of(&services.split_off(MOST_SERVICES), 5);
            blind_spots.push(format!("{} was not asked for {unread}. Choose with `services`", self.endpoint.name()));
        }
        Ok(services)
    }

    /// The period, halved for as long as its first half has no trace of any service.
    async fn period_with_traces(&self, services: &[String]) -> Result<Period, ApiError> {
        let Range { mut start, end } = self.period();
        while end.duration_since(start) > SHORTEST_PERIOD {
            let middle = start + end.duration_since(start) / 2;
            for service in services {
                let search = Search { service, period: start..middle, limit: 1, least_ms: 0 };
                if !self.server.search(&self.endpoint, search).await?.is_empty() {
                    return Ok(start..end);
                }
            }
            start = middle;
        }
        Ok(start..end)
    }

    /// The traces that are not known yet, each once, and the reason if a search failed.
    async fn search_new_slices(&self, mut slices: BTreeSet<Slice>, found: &mut Kept) -> (Vec<Hit>, Option<ApiError>) {
        slices.retain(|slice| !found.ids.contains_key(slice));
        let mut searches = Vec::new();
        for Slice { service, start, end, limit } in &slices {
            let search = Search { service, period: *start..*end, limit: *limit, least_ms: 0 };
            searches.push(self.server.search(&self.endpoint, search));
        }
        let answers = join_all(searches).await;
        let mut new = BTreeMap::new();
        let mut failure = None;
        for (slice, answer) in slices.into_iter().zip(answers) {
            match answer {
                Ok(mut hits) => {
                    hits.truncate(slice.limit);
                    found.ids.insert(slice, hits.iter().map(|hit| hit.id.clone()).collect());
                    new.extend(hits.into_iter().map(|hit| (hit.id.clone(), hit)));
                }
                Err(error) => failure = Some(error),
            }
        }
        new.retain(|id, _| !found.traces.contains_key(id));
        (new.into_values().collect(), failure)
    }

    /// Adds every trace that can be read, by its id. If one cannot, the error says why.
    async fn fetch(&self, hits: Vec<Hit>, traces: &mut BTreeMap<String, Telemetry>) -> Result<(), ApiError> {
        let ids = Vec::from_iter(hits.iter().map(|hit| hit.id.clone()));
        let answers = join_all(hits.into_iter().map(|hit| self.server.spans(&self.endpoint, hit))).await;
        let mut result = Ok(());
        for (id, answer) in ids.into_iter().zip(answers) {
            match answer {
                Ok(trace) => _ = traces.insert(id, trace),
                Err(error) => result = Err(error),
            }
        }
        result
    }
}

#[async_trait]
impl Source for TraceSource {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { at: Some(moment), kept: Arc::default(), ..self.clone() }))
    }

    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        let source = self.as_served().await.map_err(|error| self.endpoint.blind(error))?;
        let mut telemetry = source.sample().await.map_err(|error| self.endpoint.blind(error))?;
        if telemetry.spans.is_empty() {
            let none = format!("{} has no traces in the window", self.endpoint.name());
            return Err(SourceError::Blind(telemetry.blind_spots.pop().unwrap_or(none)));
        }
        let mut longest_ms = BTreeMap::new();
        for (service, spans) in &telemetry.spans {
            let longest = spans.iter().map(|span| span.duration_ms).fold(0.0, f64::max);
            longest_ms.insert(service.clone(), longest as u64);
        }
        telemetry.offer_closer_looks(SlowestTraces { source, longest_ms });
        Ok(telemetry)
    }
}

/// Looks for traces that are at least as slow as the slowest of the sample.
struct SlowestTraces {
    source: TraceSource,
    longest_ms: BTreeMap<String, u64>,
}

#[async_trait]
impl CloserLooks for SlowestTraces {
    fn offers(&self, look: Look) -> bool {
        look == Look::Traces
    }

    async fn look(&self, request: &LookRequest) -> Result<Telemetry, String> {
        let TraceSource { server, endpoint, .. } = &self.source;
        let search = Search {
            service: &request.component,
            period: request.window.onset..request.window.end,
            limit: SLOWEST,
            least_ms: self.longest_ms.get(&request.component).copied().unwrap_or(0),
        };
        let hits = server.search(endpoint, search).await.map_err(|error| error.to_string())?;
        let mut traces = BTreeMap::new();
        self.source.fetch(hits, &mut traces).await.map_err(|error| error.to_string())?;
        let mut telemetry = Telemetry::default();
        traces.into_values().for_each(|trace| telemetry.absorb(trace));
        // The slowest traces are often the largest, and a part of one still shows how long it took.
        telemetry.blind_spots.clear();
        Ok(telemetry)
    }
}
