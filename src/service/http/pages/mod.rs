//! The pages. Their forms take the same steps as the API.

mod ask;
mod form;
mod incident;
mod layout;
mod list;
mod sign_in;
mod status;
mod troubles;

use std::sync::Arc;

use axum::{
    Extension, Form, Router,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::{Uri, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};

pub(crate) use self::sign_in::ask_to_sign_in;
use self::{form::Fields, layout::Visit};
use super::access::Actor;
use crate::{
    render::html,
    service::{
        problem::Problem,
        state::{Service, Shared},
    },
};

/// These routes need no token.
pub(crate) const OPEN_TO_ALL: [&str; 5] = ["/sign-in", "/sign-out", "/style.css", "/page.js", "/live.js"];

pub(crate) fn routes() -> Router<Arc<Service>> {
    let file = |kind: &'static str, content: &'static str| get(([(header::CONTENT_TYPE, kind)], content));
    Router::new()
        .route("/", get(async |State(service): Shared| service.redirect("/incidents")))
        .route("/incidents", get(show_list).post(act_on_list))
        .route("/incidents/{id}", get(show_incident).post(act_on_incident))
        .route("/incidents/{id}/ask", get(ask::page))
        .route("/status", get(show_status).post(act_on_status))
        .route("/sign-in", get(sign_in::form).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/style.css", file("text/css", html::STYLE))
        .route("/page.js", file("text/javascript", html::SCRIPT))
        .route("/live.js", file("text/javascript", include_str!("../../../../templates/live.js")))
}

async fn show_list(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    wanted: Result<Query<list::Search>, QueryRejection>,
) -> Response {
    match wanted {
        Ok(Query(wanted)) => list::page(&service, Visit::by(&actor), wanted).await,
        Err(rejection) => service.error_page(Problem::bad(format!("that is no search: {}", rejection.body_text()))),
    }
}

async fn show_incident(State(service): Shared, Extension(actor): Extension<Actor>, Path(id): Path<String>) -> Response {
    incident::page(&service, Visit::by(&actor), &id).await
}

async fn show_status(State(service): Shared, Extension(actor): Extension<Actor>) -> Response {
    status::page(&service, Visit::by(&actor)).await
}

async fn act_on_list(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    uri: Uri,
    Form(fields): Form<Fields>,
) -> Response {
    match form::submit(&service, &actor, "", fields).await {
        Ok(()) => service.redirect(&layout::list_with(uri.query().unwrap_or_default())).into_response(),
        Err(refused) => {
            list::page(
                &service,
                refused,
                Query::try_from_uri(&uri).map_or_else(|_| Default::default(), |query| query.0),
            )
            .await
        }
    }
}

async fn act_on_incident(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    Form(fields): Form<Fields>,
) -> Response {
    match form::submit(&service, &actor, &id, fields).await {
        Ok(()) => service.redirect(&format!("/incidents/{}", layout::only_id(&id))).into_response(),
        Err(refused) => incident::page(&service, refused, &id).await,
    }
}

async fn act_on_status(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Form(fields): Form<Fields>,
) -> Response {
    match form::submit(&service, &actor, "", fields).await {
        Ok(()) => service.redirect("/status").into_response(),
        Err(refused) => status::page(&service, refused).await,
    }
}
