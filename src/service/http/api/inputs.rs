//! What starts a cycle or feeds one: alerts, changes, and a plain request.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Query, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::body::parsed;
use crate::{
    pool,
    record::{Change, NO_TARGET, Received},
    service::{
        http::access::Actor,
        problem::{Problem, Reply},
        state::{Service, Shared},
    },
    source,
    source::Webhook,
};

/// A webhook up to this size is read at once, since it is not worth queueing behind a detection.
const SMALL_WEBHOOK_BYTES: usize = 64 << 10;

/// Take an Alertmanager or Grafana webhook
///
/// The reply counts the alerts that were `accepted`, `unmatched` and `ignored`, and any that the sender `truncated`.
#[utoipa::path(method(post, put), path = "/api/v1/alerts", request_body = Object,
    responses((status = 202, body = std::collections::BTreeMap<String, usize>)))]
pub(super) async fn alerts(State(service): Shared, body: Bytes) -> Reply<(StatusCode, Json<Value>)> {
    let Webhook { alerts, ignored, truncated, ended_group } = read_webhook(service.clone(), body).await?;
    let count = alerts.len();
    let mut unmatched = 0;
    let mut rows = Vec::new();
    for alert in alerts {
        let mut targets = service.targets_of(&alert.labels);
        if targets.is_empty() {
            tracing::warn!(alert = ?alert.alert.name, "an alert matches no target");
            unmatched += 1;
            targets.push(NO_TARGET);
        }
        rows.extend(targets.into_iter().map(|target| (target.to_owned(), alert.clone())));
    }
    if !rows.is_empty() && !service.alert_queue.store(rows, ended_group).await {
        service.metrics.alerts("refused", count);
        return Err(Problem::busy("the alerts could not be stored"));
    }
    let mut counts = vec![("accepted", count - unmatched), ("unmatched", unmatched), ("ignored", ignored)];
    if truncated > 0 {
        tracing::warn!(truncated, "the sender left alerts out. Raise max_alerts on its receiver");
        counts.push(("truncated", truncated));
    }
    for (result, count) in &counts {
        service.metrics.alerts(result, *count);
    }
    Ok((StatusCode::ACCEPTED, Json(counts.into_iter().collect())))
}

async fn read_webhook(service: Arc<Service>, body: Bytes) -> Reply<Webhook> {
    let is_small = body.len() <= SMALL_WEBHOOK_BYTES;
    let read = move || source::read_webhook(&body, &service.config, &service.redactor, service.now());
    let webhook = if is_small { read() } else { pool::compute(read).await };
    webhook.map_err(|error| Problem::bad(format!("{error:#}")))
}

#[derive(Deserialize, IntoParams)]
pub(super) struct WhichAlerts {
    target: Option<String>,
    incident_id: Option<String>,
    #[serde(default)]
    unmatched: bool,
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Alerts {
    alerts: Vec<Received>,
}

/// List alerts, the newest first
#[utoipa::path(get, path = "/api/v1/alerts", params(WhichAlerts), responses((status = 200, body = Alerts)))]
pub(super) async fn list_alerts(State(service): Shared, Query(which): Query<WhichAlerts>) -> Reply<Json<Alerts>> {
    let target = if which.unmatched { Some(NO_TARGET) } else { which.target.as_deref() };
    let limit = which.limit.unwrap_or(200).min(50_000);
    Ok(Json(Alerts { alerts: service.store.alerts(which.incident_id.as_deref(), target, limit).await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Posted {
    component: String,
    description: String,
    /// Now, if left out.
    time: Option<String>,
    /// Every target, if left out.
    target: Option<String>,
}

/// Record a deploy or a config change
#[utoipa::path(post, path = "/api/v1/changes", request_body = Posted, responses((status = 201, body = Change)))]
pub(super) async fn change(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    body: Bytes,
) -> Reply<(StatusCode, Json<Change>)> {
    let posted: Posted = parsed(&body)?;
    let time = posted.time.map(|text| source::read_time(&text, &service.config)).transpose().map_err(Problem::bad)?;
    let change = Change::new(time.unwrap_or(service.now()), &posted.component, &posted.description);
    let change = service.record_change(change, posted.target.as_deref(), &actor.name).await?;
    Ok((StatusCode::CREATED, Json(change)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    /// Every target, if left out.
    target: Option<String>,
}

/// Start a cycle
#[utoipa::path(post, path = "/api/v1/cycles", request_body = Wanted, responses((status = 202, body = Object)))]
pub(super) async fn cycle(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    body: Bytes,
) -> Reply<(StatusCode, Json<Value>)> {
    let Wanted { target } = parsed(&body)?;
    let targets = service.start_cycles(target.as_deref(), actor.signs(&service, "")).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "targets": targets }))))
}
