//! The HTTP API. Each handler declares its own route, and the OpenAPI document is made from those.

mod body;
mod incidents;
mod inputs;
mod operations;
mod outbox;
mod steps;

use std::sync::Arc;

use axum::{Json, Router};
use utoipa::{
    OpenApi,
    openapi::{
        Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::hooks;
use crate::service::{problem::Refused, state::Service};

/// These routes need no token.
pub(crate) const HEALTH_CHECKS: [&str; 2] = ["/healthz", "/readyz"];

/// Finds the cause of a production incident.
#[derive(OpenApi)]
#[openapi(info(title = "forkdx"), components(schemas(Refused)), security(("token" = []), ()))]
struct Document;

fn documented_routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(operations::alive))
        .routes(routes!(operations::ready))
        .routes(routes!(operations::metrics))
        .routes(routes!(openapi))
        .routes(routes!(inputs::alerts, inputs::list_alerts))
        .routes(routes!(inputs::change))
        .routes(routes!(hooks::hook))
        .routes(routes!(inputs::cycle))
        .routes(routes!(incidents::list))
        .routes(routes!(incidents::show))
        .routes(routes!(incidents::folder))
        .routes(routes!(incidents::post_mortem))
        .routes(routes!(steps::ack))
        .routes(routes!(steps::note))
        .routes(routes!(steps::decide))
        .routes(routes!(steps::resolve))
        .routes(routes!(steps::feedback))
        .routes(routes!(steps::close))
        .routes(routes!(steps::normal))
        .routes(routes!(steps::undo))
        .routes(routes!(operations::targets))
        .routes(routes!(outbox::receivers))
        .routes(routes!(outbox::retry_receiver))
        .routes(routes!(outbox::drop_receiver))
        .routes(routes!(operations::noise))
        .routes(routes!(operations::end_noise))
        .routes(routes!(operations::silences, operations::silence))
        .routes(routes!(operations::unsilence))
        .routes(routes!(outbox::notifications))
        .routes(routes!(outbox::retry))
        .routes(routes!(outbox::drop_notification))
        .routes(routes!(operations::audit))
}

pub(crate) fn routes() -> Router<Arc<Service>> {
    documented_routes().into()
}

/// This document
#[utoipa::path(get, path = "/api/v1/openapi.json", responses((status = 200, body = Object)))]
async fn openapi() -> Json<utoipa::openapi::OpenApi> {
    let mut document = documented_routes().into_openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let refused = ResponseBuilder::new()
        .description("401 with no token, 403 if its role forbids this, and 503 if it should be tried again")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Refused"))))
        .build();
    for item in document.paths.paths.values_mut() {
        for operation in [&mut item.get, &mut item.post, &mut item.put, &mut item.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), refused.clone().into());
        }
    }
    // One handler takes both methods, and OpenAPI allows each id once.
    if let Some(put) = document.paths.paths.get_mut("/api/v1/alerts").and_then(|item| item.put.as_mut()) {
        put.operation_id = Some("put_alerts".into());
    }
    Json(document)
}
