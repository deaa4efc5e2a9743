//! Decides who a request is from, and what they may do.

use axum::http::{HeaderMap, Method, header};
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Url;
use subtle::ConstantTimeEq;

use crate::{
    config::{Holder, TokenRole},
    record::Signature,
    service::{
        problem::{Problem, Reply},
        state::Service,
    },
    text::clip,
};

const NOTE_BYTES: usize = 4000;

/// What a request does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Read,
    /// It brings an alert or a change.
    Send,
    Act,
}

impl Need {
    pub(crate) fn of(method: &Method, path: &str) -> Self {
        if method.is_safe() {
            return Self::Read;
        }
        match path {
            "/api/v1/alerts" | "/api/v1/changes" => Self::Send,
            _ => Self::Act,
        }
    }

    pub(crate) fn is_met_by(self, role: TokenRole) -> bool {
        match role {
            TokenRole::Viewer => self == Self::Read,
            TokenRole::Sender => self == Self::Send,
            TokenRole::Operator => true,
        }
    }
}

/// A request's sender.
#[derive(Clone)]
pub(crate) struct Actor {
    /// The name under which the audit trail records its steps.
    pub(crate) name: String,
    /// Its token's role, and the one that a proxy gave it. Both must allow a request.
    roles: Vec<TokenRole>,
}

impl Actor {
    /// A person for whom another service vouches.
    pub(crate) fn via(service: &str, person: &str) -> Self {
        Self { name: format!("{} (via {service})", clip(person, 200)), roles: Vec::new() }
    }

    pub(crate) fn came_via(service: &str, name: &str) -> bool {
        name.ends_with(&format!(" (via {service})"))
    }

    pub(crate) fn may(&self, need: Need) -> Reply<()> {
        match self.roles.iter().find(|role| !need.is_met_by(**role)) {
            Some(TokenRole::Sender) => Err(Problem::forbidden("a sender may only post alerts and changes")),
            Some(_) => Err(Problem::forbidden("a viewer may only read. This needs an operator's token")),
            None => Ok(()),
        }
    }

    /// Who takes a step and when, with their note, in which secrets are masked.
    pub(crate) fn signs(&self, service: &Service, note: &str) -> Signature {
        let note = clip(&service.redactor.mask(note), NOTE_BYTES).to_owned();
        Signature { by: self.name.clone(), at: service.now(), note }
    }
}

impl Service {
    pub(crate) fn holder_of(&self, offered: &[u8]) -> Option<&Holder> {
        self.holders.iter().find(|holder| holder.token.as_bytes().ct_eq(offered).into())
    }

    /// Gives `None` if the request needs a token and has none.
    pub(crate) async fn actor(&self, method: &Method, headers: &HeaderMap) -> Reply<Option<Actor>> {
        let mut holder = offered_token(headers).and_then(|token| self.holder_of(&token));
        // A browser names its origin whenever it posts, and `is_from_another_site` has checked that.
        if holder.is_none() && (method.is_safe() || headers.contains_key(header::ORIGIN)) {
            holder = self.signed_in(headers).await?;
        }
        let (name, role) = match holder {
            Some(holder) => (holder.name.as_str(), holder.role),
            None if self.holders.is_empty() => ("local", TokenRole::Operator),
            None => return Ok(None),
        };
        let mut actor = Actor { name: name.to_owned(), roles: vec![role] };
        if let Some(user) = from_proxy(headers, self.config.trusted_user_header.as_deref()) {
            actor.name = Actor::via(name, &user).name;
        }
        if let Some(role) = from_proxy(headers, self.config.trusted_role_header.as_deref()) {
            let unknown = |_| Problem::forbidden("the proxy gave a role other than viewer, sender or operator");
            actor.roles.push(serde_json::from_value(role.to_lowercase().into()).map_err(unknown)?);
        }
        Ok(Some(actor))
    }

    /// Keeps a web page from using an operator's browser to reach the service.
    pub(crate) fn is_from_another_site(&self, headers: &HeaderMap) -> bool {
        let host = text(headers, "host").and_then(|host| Authority::of(&format!("http://{host}")));
        let external = self.config.external_url.as_deref().and_then(Authority::of);
        // Where no token is needed, a page could point a name of its own at loopback, which is DNS rebinding.
        let has_foreign_host = host.as_ref().is_some_and(|host| !host.is_local()) && host != external;
        if self.holders.is_empty() && has_foreign_host {
            return true;
        }
        let Some(origin) = text(headers, "origin") else { return false };
        let origin = Authority::of(origin);
        let is_ours = origin.is_some() && (origin == host || origin == external);
        !is_ours
    }
}

/// The part of a URL that tells one site from another.
#[derive(PartialEq)]
struct Authority {
    host: String,
    port: Option<u16>,
}

impl Authority {
    fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        Some(Self { host: url.host_str().unwrap_or_default().to_owned(), port: url.port() })
    }

    /// Whether no outsider's DNS can decide where it leads.
    fn is_local(&self) -> bool {
        self.host == "localhost" || self.host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok()
    }
}

/// The value of a header that the config trusts a proxy to set, unless it is empty.
fn from_proxy(headers: &HeaderMap, name: Option<&str>) -> Option<String> {
    let value = String::from_utf8_lossy(headers.get(name?)?.as_bytes()).into_owned();
    (!value.is_empty()).then_some(value)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// A bearer token, or the password of basic auth, which is what a browser and Grafana can send.
fn offered_token(headers: &HeaderMap) -> Option<Vec<u8>> {
    let (scheme, value) = text(headers, "authorization")?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(value.trim().into());
    }
    let credentials = BASE64_STANDARD.decode(value.trim()).ok()?;
    let password = credentials.splitn(2, |byte| *byte == b':').nth(1)?;
    Some(password.into())
}
