//! How each service shows that a webhook is its own.

use axum::http::HeaderMap;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::config::{Hook, HookKind};

/// Slack asks that an older request be taken for a replay.
const SLACK_SECONDS: u64 = 300;

pub(super) fn holds(hook: &Hook, headers: &HeaderMap, body: &[u8], now: Timestamp) -> bool {
    hook.secret().is_some_and(|secret| holds_for(hook.kind, &secret, headers, body, now))
}

fn holds_for(kind: HookKind, secret: &str, headers: &HeaderMap, body: &[u8], now: Timestamp) -> bool {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_the_secret = |offered: &str| bool::from(offered.as_bytes().ct_eq(secret.as_bytes()));
    let signs = |signature: &str, prefix: &str, text: &[u8]| {
        let offered = signature.trim().strip_prefix(prefix).and_then(|digits| hex::decode(digits).ok());
        let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
        offered.is_some_and(|offered| mac.chain_update(text).verify_slice(&offered).is_ok())
    };
    match kind {
        HookKind::GitHub => signs(header("x-hub-signature-256"), "sha256=", body),
        HookKind::Flux => signs(header("x-signature"), "sha256=", body),
        HookKind::GitLab => is_the_secret(header("x-gitlab-token")),
        // Argo CD signs nothing, and can only send a header.
        HookKind::ArgoCd => header("authorization").strip_prefix("Bearer ").is_some_and(is_the_secret),
        // While its secret is being replaced, it signs with both.
        HookKind::PagerDuty => header("x-pagerduty-signature").split(',').any(|one| signs(one, "v1=", body)),
        HookKind::Slack => {
            let time = header("x-slack-request-timestamp");
            let is_fresh = time.parse().is_ok_and(|second| now.as_second().abs_diff(second) <= SLACK_SECONDS);
            is_fresh && signs(header("x-slack-signature"), "v0=", &[b"v0:", time.as_bytes(), b":", body].concat())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_in_githubs_docs_holds_and_no_other_body_does() {
        let signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        let headers = HeaderMap::from_iter([("x-hub-signature-256".parse().unwrap(), signature.parse().unwrap())]);
        let holds = |body: &[u8]| {
            holds_for(HookKind::GitHub, "It's a Secret to Everybody", &headers, body, Timestamp::UNIX_EPOCH)
        };
        assert!(holds(b"Hello, World!") && !holds(b"Hello, World?"));
    }
}
