//! A browser's session. The store holds only hashes of it, so every replica can check it and end it.

use anyhow::Result;
use axum::http::{HeaderMap, header};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};

use crate::{config::Holder, service::state::Service};

const COOKIE: &str = "forkdx";
const MOST_COOKIES: usize = 4;
const LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);

fn hash(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

/// Binds a session to the value of its token, so that changing the token ends it.
fn proof(session: &str, holder: &Holder) -> String {
    hash(&format!("{session} {}", holder.token))
}

/// A browser sends one cookie of this name for each path that it was set with.
fn sessions_in(headers: &HeaderMap) -> Vec<String> {
    let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let own = lines.flat_map(Cookie::split_parse).flatten().filter(|cookie| cookie.name() == COOKIE);
    own.take(MOST_COOKIES).map(|cookie| cookie.value().to_owned()).collect()
}

impl Service {
    /// The token with which this browser signed in.
    pub(crate) async fn signed_in(&self, headers: &HeaderMap) -> Result<Option<&Holder>> {
        for session in sessions_in(headers) {
            let stored = self.store.ticket(&hash(&session), Timestamp::now()).await?;
            if let Some(holder) = self.holders.iter().find(|holder| stored == Some(proof(&session, holder))) {
                return Ok(Some(holder));
            }
        }
        Ok(None)
    }

    /// It takes the place of any that this browser has, which could otherwise never be ended.
    pub(crate) async fn begin_session(&self, holder: &Holder, headers: &HeaderMap) -> Result<CookieJar> {
        self.end_stored_sessions(headers).await?;
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(anyhow::Error::msg)?;
        let now = Timestamp::now();
        let session = format!("{}.{}", now.as_second(), BASE64_URL_SAFE_NO_PAD.encode(secret));
        self.store.issue_ticket(&hash(&session), &proof(&session, holder), now, now + LASTS).await?;
        let mut cookie = self.cookie(session);
        cookie.set_max_age(LASTS.unsigned_abs().try_into().ok());
        Ok(CookieJar::new().add(cookie))
    }

    pub(crate) async fn end_session(&self, headers: &HeaderMap) -> Result<CookieJar> {
        self.end_stored_sessions(headers).await?;
        Ok(CookieJar::from_headers(headers).remove(self.cookie(String::new())))
    }

    async fn end_stored_sessions(&self, headers: &HeaderMap) -> Result<()> {
        for session in sessions_in(headers) {
            self.store.end_ticket(&hash(&session)).await?;
        }
        Ok(())
    }

    /// The cookie is `Lax` rather than `Strict`, so that a link in a chat message arrives signed in.
    fn cookie(&self, value: String) -> Cookie<'static> {
        let is_secure = self.config.external_url.iter().any(|url| url.starts_with("https"));
        let cookie =
            Cookie::build((COOKIE, value)).path(if self.base.is_empty() { "/".into() } else { self.base.clone() });
        cookie.http_only(true).same_site(SameSite::Lax).secure(is_secure).build()
    }
}
