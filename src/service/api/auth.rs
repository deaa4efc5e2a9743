//! Decides who a request is from.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use reqwest::Url;
use subtle::ConstantTimeEq;

use super::{Problem, Service, Shared};
use crate::record::{Signature, clip};

const NOTE_BYTES: usize = 4000;

/// The name that the audit trail gives a request's sender.
#[derive(Clone)]
pub(crate) struct Actor(pub(super) String);

impl Actor {
    pub(in crate::service) fn signs(&self, service: &Service, note: &str) -> Signature {
        Signature {
            by: self.0.clone(),
            at: Timestamp::now(),
            note: clip(&service.redactor.mask(note), NOTE_BYTES).to_owned(),
        }
    }
}

impl Service {
    pub(in crate::service) fn holder_of(&self, offered: &[u8]) -> Option<&str> {
        self.tokens.iter().find(|(_, token)| token.as_bytes().ct_eq(offered).into()).map(|(name, _)| name.as_str())
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// A bearer token, or the password of basic auth, which is what a browser and Grafana can send.
fn offered(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, value) = text(headers, "authorization")?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(value.trim().into());
    }
    Some(BASE64_STANDARD.decode(value.trim()).ok()?.splitn(2, |byte| *byte == b':').nth(1)?.into())
}

/// Keeps a web page from using an operator's browser: by a request from another site or, where no token is needed, by
/// a name of its own that it points at loopback.
fn is_from_another_site(service: &Service, headers: &HeaderMap) -> bool {
    let host_of =
        |url: &str| Url::parse(url).ok().map(|url| (url.host_str().unwrap_or_default().to_owned(), url.port()));
    let (host, external) = (
        text(headers, "host").and_then(|host| host_of(&format!("http://{host}"))),
        service.config.external_url.as_deref().and_then(host_of),
    );
    let is_ours = |origin: &str| host_of(origin).is_some_and(|origin| [&host, &external].contains(&&Some(origin)));
    let is_local = |(name, _): &(String, _)| {
        name == "localhost" || name.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok()
    };
    !text(headers, "origin").is_none_or(is_ours)
        || (service.tokens.is_empty() && !host.iter().all(is_local) && host != external)
}

pub(super) async fn admit(State(service): Shared, mut request: Request, next: Next) -> Response {
    if matches!(request.uri().path(), "/healthz" | "/readyz") {
        return next.run(request).await;
    }
    let headers = request.headers();
    if is_from_another_site(&service, headers) {
        return Problem(
            StatusCode::FORBIDDEN,
            "the request names another site. Set external_url, or use a token".into(),
        )
        .into_response();
    }
    let path = request.uri().path();
    if matches!(path, "/sign-in" | "/style.css" | "/live.js") {
        return next.run(request).await;
    }
    // A browser names its origin whenever it posts, and that was checked above.
    let by_cookie =
        || service.signed_in(headers).filter(|_| request.method().is_safe() || headers.contains_key(header::ORIGIN));
    let name = offered(headers).and_then(|token| service.holder_of(&token)).or_else(by_cookie);
    let Some(name) = name.or(service.tokens.is_empty().then_some("local")) else {
        if !path.starts_with("/api/") && path != "/metrics" {
            return service.ask_to_sign_in(path);
        }
        let problem = Problem(StatusCode::UNAUTHORIZED, "this needs a token, as `Authorization: Bearer …`".into());
        return ([(header::WWW_AUTHENTICATE, "Basic realm=\"forkdx\"")], problem).into_response();
    };
    let user = service
        .config
        .trusted_user_header
        .as_deref()
        .and_then(|header| text(headers, header))
        .filter(|user| !user.is_empty());
    let actor = Actor(user.map_or(name.to_owned(), |user| format!("{} (via {name})", clip(user, 200))));
    request.extensions_mut().insert(actor);
    next.run(request).await
}
