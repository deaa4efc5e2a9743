//! The pages. Their forms take the same steps as the API.

mod incident;
mod list;
pub(super) mod session;

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};

use super::{
    Service,
    api::{Problem, Shared},
};
use crate::render::html::{self, Site};

pub(super) fn routes() -> Router<Arc<Service>> {
    let script = include_str!("../../../templates/live.js");
    Router::new()
        .route("/", get(async |State(service): Shared| service.redirect("/incidents")))
        .route("/incidents", get(list::show))
        .route("/incidents/{id}", get(incident::show).post(incident::act))
        .route("/sign-in", get(session::form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css")], html::STYLE)))
        .route("/live.js", get(([(header::CONTENT_TYPE, "text/javascript")], script)))
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<h1>This page cannot be shown</h1><p role="alert">{{ self.0 }}.</p><p><a href="{{ self.1 }}/incidents">Go to the list</a></p>"#
)]
struct Trouble<'a>(String, &'a str);

impl Service {
    fn redirect(&self, path: &str) -> Redirect {
        Redirect::to(&format!("{}{path}", self.base))
    }

    /// `content` is a status, a title and a rendered body.
    fn page(&self, content: Result<(StatusCode, String, String), Problem>) -> Response {
        let trouble = |Problem(status, message)| {
            (status, "Error".into(), Trouble(crate::record::capitalized(&message), &self.base).to_string())
        };
        let (status, title, body) = content.unwrap_or_else(trouble);
        let site = Site { base: &self.base, can_sign_out: !self.tokens.is_empty() && title != session::TITLE };
        (status, Html(html::page(&title, Some(site), body))).into_response()
    }
}
