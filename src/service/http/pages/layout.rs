//! What all pages have in common.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Redirect, Response},
};

use crate::{
    render::{html, html::Site},
    service::{
        http::access::{Actor, Need},
        problem::{Problem, Reply},
        state::Service,
    },
    text::capitalized,
};

/// Who looks at a page, and what became of their last step.
pub(super) struct Visit {
    pub(super) can_act: bool,
    pub(super) refusal: Option<Problem>,
    /// What they had written for a step that was refused.
    pub(super) note: String,
}

impl Visit {
    pub(super) fn by(actor: &Actor) -> Self {
        Self { can_act: actor.may(Need::Act).is_ok(), refusal: None, note: String::new() }
    }
}

pub(super) struct Content {
    pub(super) title: String,
    /// Rendered HTML.
    pub(super) body: String,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    base: &'a str,
    message: String,
}

/// Keeps only the characters that an id can have, so that the text is safe in a redirect.
pub(super) fn only_id(text: &str) -> String {
    text.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect()
}

/// The path of the list with a search. One with any character that a form would have escaped is left out.
pub(super) fn list_with(search: &str) -> String {
    let is_escaped = search.chars().all(|c| c.is_ascii_alphanumeric() || "%+=&*._-".contains(c));
    if search.is_empty() || !is_escaped { "/incidents".into() } else { format!("/incidents?{search}") }
}

impl Service {
    pub(super) fn redirect(&self, path: &str) -> Redirect {
        Redirect::to(&format!("{}{path}", self.base))
    }

    /// A page that keeps itself up to date.
    pub(super) fn live_page(&self, visit: Visit, content: Reply<Content>) -> Response {
        let Content { title, body } = match content {
            Ok(content) => content,
            Err(problem) => return self.error_page(problem),
        };
        let status = visit.refusal.as_ref().map_or(StatusCode::OK, |problem| problem.status);
        let kept = if visit.note.is_empty() { "" } else { " Your note is still in the form." };
        let notice = visit.refusal.map(|problem| format!("That was not saved: {}.{kept}", problem.message));
        let site = Site { base: &self.base, can_sign_out: !self.holders.is_empty(), is_live: true, notice };
        (status, Html(html::page(&title, Some(site), body))).into_response()
    }

    pub(super) fn static_page(&self, status: StatusCode, title: &str, body: impl ToString) -> Response {
        let site = Site { base: &self.base, can_sign_out: false, is_live: false, notice: None };
        (status, Html(html::page(title, Some(site), body))).into_response()
    }

    pub(in crate::service) fn error_page(&self, Problem { status, message }: Problem) -> Response {
        self.static_page(status, "Error", ErrorPage { base: &self.base, message: capitalized(&message) })
    }
}
