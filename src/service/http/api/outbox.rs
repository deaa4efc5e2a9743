//! Routes for receivers, and for the messages that have not reached them.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Query, State},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::body::parsed;
use crate::{
    service::{http::access::Actor, problem::Reply, state::Shared},
    store::{Delivery, ReceiverStatus, Which},
};

#[derive(Serialize, ToSchema)]
pub(super) struct Receivers {
    receivers: Vec<ReceiverStatus>,
}

/// List receivers, with what has not reached them
#[utoipa::path(get, path = "/api/v1/receivers", responses((status = 200, body = Receivers)))]
pub(super) async fn receivers(State(service): Shared) -> Reply<Json<Receivers>> {
    Ok(Json(Receivers { receivers: service.receivers().await? }))
}

#[derive(Deserialize, ToSchema)]
pub(super) struct Destination {
    /// For a receiver that has left the config, the one that takes over its messages and its open pages.
    to: Option<String>,
}

/// Send again all that has not reached a receiver
#[utoipa::path(post, path = "/api/v1/receivers/{name}/retry", request_body = Destination,
    responses((status = 200, body = Object)))]
pub(super) async fn retry_receiver(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(name): Path<String>,
    body: Bytes,
) -> Reply<Json<Value>> {
    let signature = actor.signs(&service, "");
    match parsed::<Option<Destination>>(&body)?.and_then(|destination| destination.to) {
        Some(to) => service.hand_over(&name, &to, signature).await?,
        None => service.retry(Which::AllOf(&name), signature).await?,
    }
    Ok(Json(json!({ "name": name })))
}

/// Give up on all that has not reached a receiver
#[utoipa::path(post, path = "/api/v1/receivers/{name}/drop", responses((status = 200, body = Object)))]
pub(super) async fn drop_receiver(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(name): Path<String>,
) -> Reply<Json<Value>> {
    service.drop_unsent(Which::AllOf(&name), actor.signs(&service, "")).await?;
    Ok(Json(json!({ "name": name })))
}

#[derive(Deserialize, IntoParams)]
pub(super) struct WhichNotifications {
    /// pending, delivered, parked, superseded, dropped or shadow.
    state: Option<String>,
    incident_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Notifications {
    notifications: Vec<Delivery>,
}

/// List notifications, the newest first
#[utoipa::path(get, path = "/api/v1/notifications", params(WhichNotifications),
    responses((status = 200, body = Notifications)))]
pub(super) async fn notifications(
    State(service): Shared,
    Query(which): Query<WhichNotifications>,
) -> Reply<Json<Notifications>> {
    let notifications = service.store.deliveries(which.incident_id.as_deref(), which.state.as_deref()).await?;
    Ok(Json(Notifications { notifications }))
}

/// Send a notification that has failed again now
#[utoipa::path(post, path = "/api/v1/notifications/{id}/retry", responses((status = 200, body = Object)))]
pub(super) async fn retry(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<i64>,
) -> Reply<Json<Value>> {
    service.retry(Which::One(id), actor.signs(&service, "")).await?;
    Ok(Json(json!({ "id": id })))
}

/// Give up on a notification
#[utoipa::path(post, path = "/api/v1/notifications/{id}/drop", responses((status = 200, body = Object)))]
pub(super) async fn drop_notification(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<i64>,
) -> Reply<Json<Value>> {
    service.drop_unsent(Which::One(id), actor.signs(&service, "")).await?;
    Ok(Json(json!({ "id": id })))
}
