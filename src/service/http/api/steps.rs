//! An operator's steps on an incident.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, State},
    http::StatusCode,
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::body::parsed;
use crate::{
    incident::decision,
    record::{Cause, Incident, KnownNoise, Mark, Side},
    service::{
        http::access::Actor,
        operator::{silences::NORMAL_FOR, steps::Undo},
        problem::{Problem, Reply},
        state::Shared,
    },
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Remark {
    #[serde(default)]
    note: String,
}

/// Acknowledge an incident
#[utoipa::path(post, path = "/api/v1/incidents/{id}/ack", request_body = Remark,
    responses((status = 200, body = Incident)))]
pub(super) async fn ack(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Remark { note } = parsed(&body)?;
    service.acknowledge(&id, actor.signs(&service, &note)).await.map(Json)
}

/// Add a note to an incident's timeline
#[utoipa::path(post, path = "/api/v1/incidents/{id}/notes", request_body = Remark,
    responses((status = 200, body = Incident)))]
pub(super) async fn note(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Remark { note } = parsed(&body)?;
    service.add_note(&id, actor.signs(&service, &note)).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ruling {
    /// One of the sides.
    cause: Option<Cause>,
    /// True, in place of `cause`, if no side is right.
    #[serde(default)]
    neither: bool,
    #[serde(default)]
    note: String,
}

/// Choose among all sides of a conflict, or choose none
#[utoipa::path(post, path = "/api/v1/incidents/{id}/decision", request_body = Ruling,
    responses((status = 200, body = Incident)))]
pub(super) async fn decide(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Ruling { cause, neither, note } = parsed(&body)?;
    if cause.is_some() == neither {
        return Err(Problem::bad("give either `cause`, or `neither` as true"));
    }
    service
        .decide(&id, |incident| decision::decide(incident, cause, None, actor.signs(&service, &note)))
        .await
        .map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    side: Side,
    #[serde(default)]
    note: String,
}

/// Choose one side of a conflict. That rules out every other side, of other conflicts too
#[utoipa::path(post, path = "/api/v1/incidents/{id}/conflicts/{conflict_id}", request_body = Choice,
    responses((status = 200, body = Incident)))]
pub(super) async fn resolve(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path((id, conflict_id)): Path<(String, String)>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Choice { side, note } = parsed(&body)?;
    let incident = service.incident(&id).await?;
    // A caller that goes through the conflicts one by one chooses the same side in each, which is no error.
    let is_decided = !incident.decisions.is_empty() && !incident.needs_decision;
    let is_same_side =
        decision::side(&incident, &conflict_id, side).is_ok_and(|chosen| Some(chosen) == incident.report.cause());
    if is_decided && is_same_side {
        return match note.trim() {
            "" => Ok(Json(incident)),
            note => service.add_note(&id, actor.signs(&service, note)).await.map(Json),
        };
    }
    let decide = |incident: &mut Incident| {
        let chosen = decision::side(incident, &conflict_id, side)?;
        decision::decide(incident, Some(chosen), None, actor.signs(&service, &note))
    };
    service.decide(&id, decide).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    diagnosis: Mark,
    /// The true cause, if it is known.
    component: Option<String>,
    #[serde(default)]
    note: String,
}

/// Mark the diagnosis right or wrong
#[utoipa::path(post, path = "/api/v1/incidents/{id}/feedback", request_body = Verdict,
    responses((status = 200, body = Incident)))]
pub(super) async fn feedback(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Verdict { diagnosis, component, note } = parsed(&body)?;
    service.mark(&id, diagnosis, component, actor.signs(&service, &note)).await.map(Json)
}

/// End an incident by hand
#[utoipa::path(post, path = "/api/v1/incidents/{id}/close", request_body = Remark,
    responses((status = 200, body = Incident)))]
pub(super) async fn close(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Remark { note } = parsed(&body)?;
    service.close(&id, actor.signs(&service, &note)).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Normal {
    /// A time, or a length of time. It is "30d" if left out.
    until: Option<String>,
    #[serde(default)]
    note: String,
}

/// Call its findings normal, and close it
#[utoipa::path(post, path = "/api/v1/incidents/{id}/normal", request_body = Normal,
    responses((status = 201, body = KnownNoise)))]
pub(super) async fn normal(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<(StatusCode, Json<KnownNoise>)> {
    let Normal { until, note } = parsed(&body)?;
    let noise = service.call_normal(&id, until.as_deref().unwrap_or(NORMAL_FOR), actor.signs(&service, &note)).await?;
    Ok((StatusCode::CREATED, Json(noise)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TakenBack {
    step: Undo,
    #[serde(default)]
    note: String,
}

/// Take back an acknowledgement, a decision, a mark or a closing
#[utoipa::path(post, path = "/api/v1/incidents/{id}/undo", request_body = TakenBack,
    responses((status = 200, body = Incident)))]
pub(super) async fn undo(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let TakenBack { step, note } = parsed(&body)?;
    service.undo(&id, step, actor.signs(&service, &note)).await.map(Json)
}
