//! Jaeger's v3 query API. A search gives whole traces, with the spans of all of them in one list.

use std::{collections::BTreeMap, ops::Range};

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    jaeger_v1::JaegerV1,
    server::{Hit, Search, TraceServer, read_spans},
};
use crate::{
    pool,
    record::Telemetry,
    source::endpoint::{ApiError, Endpoint},
    text::clip,
};

const SERVICES: &str = "api/v3/services";

pub(super) struct Jaeger;

#[async_trait]
impl TraceServer for Jaeger {
    fn name(&self) -> &'static str {
        "Jaeger"
    }

    fn usual_traces(&self) -> usize {
        240
    }

    async fn older_api(&self, endpoint: &Endpoint) -> Result<Option<&'static dyn TraceServer>, ApiError> {
        // Jaeger answers a route that it does not have with the page of its UI, and a proxy may refuse it.
        let has_v3 = match endpoint.get_body(SERVICES, &[]).await {
            Ok(body) => body.is_some_and(|body| lists_services(&body)),
            Err(error) => return JaegerV1::answers(endpoint).await.then_some(Some(&JaegerV1 as _)).ok_or(error),
        };
        Ok((!has_v3).then_some(&JaegerV1))
    }

    async fn services(&self, endpoint: &Endpoint, _: &Range<Timestamp>) -> Result<Vec<String>, ApiError> {
        let reply: Value = endpoint.get(SERVICES, &[]).await?;
        let names = list(&reply["services"]).iter().filter_map(Value::as_str);
        Ok(names.filter(|name| !is_jaeger_itself(name)).map(str::to_owned).collect())
    }

    async fn search(&self, endpoint: &Endpoint, search: Search<'_>) -> Result<Vec<Hit>, ApiError> {
        // It answers 404 if it finds no trace.
        let Some(body) = endpoint.get_body("api/v3/traces", &parameters(&search)).await? else { return Ok(Vec::new()) };
        let parts = pool::compute(move || documents(&body)).await.map_err(|_| endpoint.is_another_server())?;
        if let Some(error) = parts.iter().find_map(|part| part["error"]["message"].as_str()) {
            return Err(ApiError::Query(clip(error, 300).to_owned()));
        }
        Ok(by_trace(&parts))
    }

    async fn spans(&self, _: &Endpoint, hit: Hit) -> Result<Telemetry, ApiError> {
        read_spans(&hit.reply)
    }
}

/// Jaeger traces its own queries too.
pub(super) fn is_jaeger_itself(service: &str) -> bool {
    service.starts_with("jaeger")
}

/// An empty list is left out of the reply.
fn lists_services(body: &[u8]) -> bool {
    serde_json::from_slice::<Value>(body).is_ok_and(|reply| reply["services"].is_array() || reply == json!({}))
}

/// The names have changed between releases, and each release ignores those that it does not know.
fn parameters(search: &Search<'_>) -> Vec<(&'static str, String)> {
    let mut values = vec![
        (["query.serviceName", "query.service_name"], search.service.to_owned()),
        (["query.startTimeMin", "query.start_time_min"], search.period.start.to_string()),
        (["query.startTimeMax", "query.start_time_max"], search.period.end.to_string()),
        (["query.searchDepth", "query.num_traces"], search.limit.to_string()),
    ];
    if search.least_ms > 0 {
        values.push((["query.durationMin", "query.duration_min"], format!("{}s", search.least_ms as f64 / 1000.0)));
    }
    values.into_iter().flat_map(|(names, value)| names.map(|name| (name, value.clone()))).collect()
}

/// Some releases give one document, and others one for each trace.
fn documents(body: &[u8]) -> serde_json::Result<Vec<Value>> {
    serde_json::Deserializer::from_slice(body).into_iter().collect()
}

fn by_trace(parts: &[Value]) -> Vec<Hit> {
    let mut traces: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for resource in parts.iter().flat_map(|part| list(&part["result"]["resourceSpans"])) {
        let scopes = list(&resource["scopeSpans"]).iter().chain(list(&resource["instrumentationLibrarySpans"]));
        let mut own: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
        for span in scopes.flat_map(|scope| list(&scope["spans"])) {
            own.entry(span["traceId"].to_string()).or_default().push(span);
        }
        for (id, spans) in own {
            let part = json!({ "resource": resource["resource"], "scopeSpans": [{ "spans": spans }] });
            traces.entry(id).or_default().push(part);
        }
    }
    traces.into_iter().map(|(id, parts)| Hit { id, reply: json!({ "resourceSpans": parts }) }).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
