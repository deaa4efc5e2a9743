//! Routes for running the service: its health, its targets, silences, the outbox and the audit trail.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Problem, Reply, Shared, auth::Actor, parsed};
use crate::{
    config::duration,
    record::{Labels, Silence},
    source::read_time,
    store::Entry,
};

pub(super) async fn ready(State(service): Shared) -> Reply<&'static str> {
    let is_ready = !service.stopping.is_cancelled() && service.store.is_readable().await;
    if is_ready { Ok("ok\n") } else { Err(Problem::busy("the service is not ready")) }
}

pub(super) async fn metrics(State(service): Shared) -> Reply<impl IntoResponse> {
    Ok((
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        service.metrics_text().await?,
    ))
}

pub(super) async fn targets(State(service): Shared) -> Json<Value> {
    let each = service.targets.iter().map(|(name, target)| {
        let mut status = json!(target.status());
        status["name"] = name.as_str().into();
        status
    });
    Json(json!({ "targets": each.collect::<Vec<_>>() }))
}

pub(super) async fn silences(State(service): Shared) -> Reply {
    Ok(Json(json!({ "silences": service.store.silences(Timestamp::now()).await? })))
}

/// With no target, incident or labels, it silences everything.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Quiet {
    /// A time, or a length of time such as "2h".
    until: String,
    target: Option<String>,
    incident_id: Option<String>,
    #[serde(default)]
    labels: Labels,
    #[serde(default)]
    note: String,
}

pub(super) async fn silence(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    body: Bytes,
) -> Reply<(StatusCode, Json<Silence>)> {
    let Quiet { until, target, incident_id, labels, note } = parsed(&body)?;
    let signature = actor.signs(&service, &note);
    let ends_at = duration(&until)
        .map_or_else(|| read_time(&until, &service.config).ok(), |length| signature.at.checked_add(length).ok());
    let ends_at = ends_at
        .filter(|end| *end > signature.at)
        .ok_or(Problem::bad("`until` needs a time to come, or a length of time such as 2h"))?;
    service.chosen(target.as_deref())?;
    if let Some(id) = &incident_id {
        service.store.incident(id).await?.ok_or(Problem::missing("incident"))?;
    }
    let silence =
        Silence { id: format!("sil-{:08x}", fastrand::u32(..)), target, incident_id, labels, ends_at, signature };
    let detail = format!("{} until {ends_at:.0} {}", silence.id, silence.signature.note);
    service
        .store
        .add_silence(
            &silence,
            Entry::new(silence.signature.at, &actor.0, "silenced", silence.incident_id.as_deref(), detail.trim_end()),
        )
        .await?;
    Ok((StatusCode::CREATED, Json(silence)))
}

pub(super) async fn unsilence(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
) -> Reply {
    let found = service.store.end_silence(&id, Entry::new(Timestamp::now(), &actor.0, "unsilenced", None, &id)).await?;
    found.then(|| Json(json!({ "id": id }))).ok_or(Problem::missing("silence"))
}

#[derive(Deserialize)]
pub(super) struct Which {
    state: Option<String>,
    incident_id: Option<String>,
    #[serde(default)]
    after: i64,
}

pub(super) async fn notifications(State(service): Shared, Query(which): Query<Which>) -> Reply {
    Ok(Json(
        json!({ "notifications": service.store.deliveries(which.incident_id.as_deref(), which.state.as_deref()).await? }),
    ))
}

pub(super) async fn retry(State(service): Shared, Extension(actor): Extension<Actor>, Path(id): Path<i64>) -> Reply {
    let found = service
        .store
        .unpark(id, Entry::new(Timestamp::now(), &actor.0, "retried", None, format!("notification {id}")))
        .await?;
    found.then(|| Json(json!({ "id": id }))).ok_or(Problem::missing("parked notification"))
}

pub(super) async fn audit(State(service): Shared, Query(which): Query<Which>) -> Reply<impl IntoResponse> {
    let entries = service.store.audit(which.incident_id.as_deref(), which.after, 10_000).await?;
    Ok((
        [(header::CONTENT_TYPE, "application/x-ndjson")],
        entries.iter().map(|entry| format!("{}\n", json!(entry))).collect::<String>(),
    ))
}
