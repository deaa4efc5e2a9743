//! Signing in. The cookie is an end time signed with the token, so any replica can check it and it never holds the token.

use askama::Template;
use axum::{
    Form,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::service::{Service, api::Shared};

pub(super) const TITLE: &str = "Sign in";
const SECONDS: i64 = 7 * 86_400;

fn cookie(token: &str, end: i64) -> String {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(token.as_bytes()).expect("HMAC takes a key of any length");
    format!(
        "{end}.{}",
        BASE64_URL_SAFE_NO_PAD.encode(mac.chain_update(format!("session {end}")).finalize().into_bytes())
    )
}

impl Service {
    /// The name of the token with which this browser signed in.
    pub(in crate::service) fn signed_in(&self, headers: &HeaderMap) -> Option<&str> {
        let mut cookies = headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'));
        let given = cookies.find_map(|cookie| cookie.trim().strip_prefix("forkdx="))?;
        let end = given.split_once('.')?.0.parse().ok().filter(|end| *end > Timestamp::now().as_second())?;
        self.tokens
            .iter()
            .find(|(_, token)| cookie(token, end).as_bytes().ct_eq(given.as_bytes()).into())
            .map(|(name, _)| name.as_str())
    }

    pub(in crate::service) fn ask_to_sign_in(&self, path: &str) -> Response {
        self.redirect(&format!("/sign-in?incident={}", only_id(path.strip_prefix("/incidents/").unwrap_or_default())))
            .into_response()
    }

    /// Lax, so that a link in a chat message arrives signed in.
    fn with_cookie(&self, value: &str, seconds: i64, path: &str) -> Response {
        let secure = if self.config.external_url.iter().any(|url| url.starts_with("https")) { "; Secure" } else { "" };
        let cookie = format!("forkdx={value}; Path={}/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}", self.base);
        ([(header::SET_COOKIE, cookie)], self.redirect(path)).into_response()
    }
}

fn only_id(text: &str) -> String {
    text.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect()
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    has_failed: bool,
}

pub(super) async fn form(State(service): Shared) -> Response {
    service.page(Ok((StatusCode::OK, TITLE.into(), SignIn { has_failed: false }.to_string())))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    token: String,
    incident: String,
}

pub(super) async fn sign_in(State(service): Shared, Query(next): Query<Fields>, Form(given): Form<Fields>) -> Response {
    if service.holder_of(given.token.trim().as_bytes()).is_none() {
        return service.page(Ok((StatusCode::UNAUTHORIZED, TITLE.into(), SignIn { has_failed: true }.to_string())));
    }
    let path = format!("/incidents/{}", only_id(&next.incident));
    service.with_cookie(
        &cookie(given.token.trim(), Timestamp::now().as_second() + SECONDS),
        SECONDS,
        path.trim_end_matches('/'),
    )
}

pub(super) async fn sign_out(State(service): Shared) -> Response {
    service.with_cookie("", 0, "/sign-in")
}
