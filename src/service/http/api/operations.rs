//! Routes for running the service: its health, its targets, silences, known noise and the audit trail.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::body::parsed;
use crate::{
    record::{Entry, KnownNoise, Silence, TargetStatus},
    service::{
        http::access::Actor,
        operator::silences::Quiet,
        problem::{Problem, Reply},
        state::Shared,
    },
};

/// While a cycle waits this long for a core, another replica should take the alerts.
const LONGEST_BACKLOG: std::time::Duration = std::time::Duration::from_secs(15);

/// Whether the process is up
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, body = String)))]
pub(super) async fn alive() -> &'static str {
    "ok\n"
}

/// Whether it can take alerts
#[utoipa::path(get, path = "/readyz", security(()), responses((status = 200, body = String)))]
pub(super) async fn ready(State(service): Shared) -> Reply<&'static str> {
    let now = service.now();
    let is_ready = !service.stopping.is_cancelled()
        && crate::pool::backlog() < LONGEST_BACKLOG
        && !service.alert_queue.has_just_failed(now)
        && service.store.is_writable(now).await;
    if is_ready { Ok("ok\n") } else { Err(Problem::busy("the service is not ready")) }
}

/// Its own metrics, for Prometheus
#[utoipa::path(get, path = "/metrics",
    responses((status = 200, body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(State(service): Shared) -> Reply<impl IntoResponse> {
    // Metrics matter most while the database is away, so a failed query only leaves its gauges as they were.
    if let Ok(undelivered) = service.store.undelivered().await {
        service.metrics.set_outbox(&undelivered);
    }
    for status in service.statuses().await.unwrap_or_default() {
        service.metrics.set_target(&status);
    }
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], service.metrics.to_text()?))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Targets {
    targets: Vec<TargetStatus>,
}

/// List targets, with their state and what their last cycle read
#[utoipa::path(get, path = "/api/v1/targets", responses((status = 200, body = Targets)))]
pub(super) async fn targets(State(service): Shared) -> Reply<Json<Targets>> {
    Ok(Json(Targets { targets: service.statuses().await? }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Silences {
    silences: Vec<Silence>,
}

/// List the silences in force
#[utoipa::path(get, path = "/api/v1/silences", responses((status = 200, body = Silences)))]
pub(super) async fn silences(State(service): Shared) -> Reply<Json<Silences>> {
    Ok(Json(Silences { silences: service.store.silences(service.now()).await? }))
}

/// Silence incidents until a time
#[utoipa::path(post, path = "/api/v1/silences", request_body = Quiet, responses((status = 201, body = Silence)))]
pub(super) async fn silence(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    body: Bytes,
) -> Reply<(StatusCode, Json<Silence>)> {
    Ok((StatusCode::CREATED, Json(service.silence(&actor, parsed(&body)?).await?)))
}

/// End a silence
#[utoipa::path(delete, path = "/api/v1/silences/{id}", responses((status = 200, body = Object)))]
pub(super) async fn unsilence(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
) -> Reply<Json<Value>> {
    service.unsilence(&id, actor.signs(&service, "")).await?;
    Ok(Json(json!({ "id": id })))
}

#[derive(Deserialize, IntoParams)]
pub(super) struct OfTarget {
    target: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Noise {
    noise: Vec<KnownNoise>,
}

/// List what has been called normal
#[utoipa::path(get, path = "/api/v1/noise", params(OfTarget), responses((status = 200, body = Noise)))]
pub(super) async fn noise(State(service): Shared, Query(whose): Query<OfTarget>) -> Reply<Json<Noise>> {
    Ok(Json(Noise { noise: service.store.noise(whose.target.as_deref(), service.now()).await? }))
}

/// Take back that something is normal
#[utoipa::path(delete, path = "/api/v1/noise/{id}", responses((status = 200, body = Object)))]
pub(super) async fn end_noise(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
) -> Reply<Json<Value>> {
    service.end_noise(&id, actor.signs(&service, "")).await?;
    Ok(Json(json!({ "id": id })))
}

#[derive(Deserialize, IntoParams)]
pub(super) struct WhichEntries {
    incident_id: Option<String>,
    /// The id of the last entry that the caller has.
    #[serde(default)]
    after: i64,
}

/// The audit trail as JSON Lines, 10,000 entries at a time
#[utoipa::path(get, path = "/api/v1/audit", params(WhichEntries),
    responses((status = 200, body = Entry, content_type = "application/x-ndjson")))]
pub(super) async fn audit(State(service): Shared, Query(which): Query<WhichEntries>) -> Reply<impl IntoResponse> {
    let entries = service.store.audit(which.incident_id.as_deref(), which.after, 10_000).await?;
    let lines: String = entries.iter().map(|entry| format!("{}\n", json!(entry))).collect();
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines))
}
