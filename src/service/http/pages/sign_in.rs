//! Signing in and out. A step that was taken with no session waits in the sign-in form, and is then taken.

use askama::Template;
use axum::{
    Form,
    extract::{FromRequest, Query, Request, State},
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::layout::{list_with, only_id};
use crate::service::{
    http::access::Need,
    state::{Service, Shared},
};

const TOKEN: &str = "token";

type Fields = Vec<(String, String)>;

/// Where a browser was going. Without any field, that is the list.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Destination {
    incident: String,
    status: bool,
    /// The list's search, as it stands in its address.
    search: String,
}

impl Destination {
    fn of(uri: &Uri) -> Self {
        let path = uri.path();
        let search = uri.query().filter(|_| path == "/incidents").unwrap_or_default().into();
        let incident = path.strip_prefix("/incidents/").and_then(|rest| rest.split('/').next());
        Self { incident: incident.unwrap_or_default().into(), status: path == "/status", search }
    }

    fn path(&self) -> String {
        if self.status {
            return "/status".into();
        }
        match only_id(&self.incident).as_str() {
            "" => list_with(&self.search),
            id => format!("/incidents/{id}"),
        }
    }

    fn by_way_of_sign_in(&self) -> String {
        if self.status {
            "/sign-in?status=true".into()
        } else if let Some((_, search)) = list_with(&self.search).split_once('?') {
            format!("/sign-in?search={}", search.replace('%', "%25").replace('&', "%26").replace('+', "%2B"))
        } else {
            format!("/sign-in?incident={}", only_id(&self.incident))
        }
    }
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    action: String,
    refusal: Option<&'a str>,
    /// The form of the step that waits.
    waiting: Fields,
}

fn page(
    service: &Service,
    status: StatusCode,
    to: &Destination,
    refusal: Option<&str>,
    mut waiting: Fields,
) -> Response {
    waiting.retain(|(name, _)| name != TOKEN);
    let action = format!("{}{}", service.base, to.by_way_of_sign_in());
    service.static_page(status, "Sign in", SignIn { action, refusal, waiting })
}

pub(crate) async fn ask_to_sign_in(service: &Service, request: Request) -> Response {
    let to = Destination::of(request.uri());
    if request.method().is_safe() {
        return service.redirect(&to.by_way_of_sign_in()).into_response();
    }
    let waiting = Form::<Fields>::from_request(request, &()).await.map(|Form(fields)| fields).unwrap_or_default();
    page(service, StatusCode::UNAUTHORIZED, &to, None, waiting)
}

pub(super) async fn form(State(service): Shared, Query(to): Query<Destination>) -> Response {
    page(&service, StatusCode::OK, &to, None, Fields::new())
}

pub(super) async fn sign_in(
    State(service): Shared,
    Query(to): Query<Destination>,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Response {
    let offered = fields.iter().find(|(name, _)| name == TOKEN).map_or("", |(_, token)| token.trim());
    let Some(holder) = service.holder_of(offered.as_bytes()) else {
        let refusal = "That is not one of this service's tokens.";
        return page(&service, StatusCode::UNAUTHORIZED, &to, Some(refusal), fields);
    };
    let has_step = fields.iter().any(|(name, _)| name == "step");
    let need = if has_step { Need::Act } else { Need::Read };
    if !need.is_met_by(holder.role) {
        return page(&service, StatusCode::FORBIDDEN, &to, Some("That token's role does not allow this."), fields);
    }
    // After a temporary redirect, the browser posts the same form again.
    let redirect = if has_step { Redirect::temporary } else { Redirect::to };
    match service.begin_session(holder, &headers).await {
        Ok(cookies) => (cookies, redirect(&format!("{}{}", service.base, to.path()))).into_response(),
        Err(error) => service.error_page(error.into()),
    }
}

pub(super) async fn sign_out(State(service): Shared, headers: HeaderMap) -> Response {
    match service.end_session(&headers).await {
        Ok(cookies) => (cookies, service.redirect("/sign-in")).into_response(),
        Err(error) => service.error_page(error.into()),
    }
}
