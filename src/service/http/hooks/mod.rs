//! Takes the webhooks of other services as they are. Each proves its sender with a secret of its own, and needs no token.

mod pagerduty;
mod proof;
mod slack;

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
};
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    config::{Hook, HookKind},
    record::digest,
    service::{
        problem::{Problem, Reply},
        state::{Service, Shared},
    },
    source::read_deploys,
};

/// The routes that begin with this check their senders themselves.
pub(crate) const PREFIX: &str = "/api/v1/hooks/";
/// Longer than any of the services goes on sending a webhook again.
const REPEATS_FOR: SignedDuration = SignedDuration::from_hours(72);

/// Take a webhook of GitHub, GitLab, Argo CD, Flux, Slack or PagerDuty
///
/// `name` is that of a `[[hook]]` in the config. The reply counts what was `recorded`.
#[utoipa::path(post, path = "/api/v1/hooks/{name}", request_body = Object, security(()),
    responses((status = 200, body = Object)))]
pub(crate) async fn hook(
    State(service): Shared,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Reply<Json<Value>> {
    let hook = service.config.hook.iter().find(|hook| hook.name() == name).ok_or(Problem::missing("hook"))?;
    if !proof::holds(hook, &headers, &body, service.now()) {
        tracing::warn!(hook = name, "a webhook did not prove its sender");
        return Err(Problem::new(StatusCode::UNAUTHORIZED, "its signature or secret is missing, wrong or too old"));
    }
    let event = event_in(&body)?;
    // A service that saw no answer sends the same again, and so could anyone who overheard it.
    let ticket = digest([&name, &event.to_string()]);
    let work = service.running.spawn({
        let (service, hook) = (service.clone(), hook.clone());
        // It outlives the request, so that a ticket is never left standing for what was not done.
        async move { service.once(&ticket, REPEATS_FOR, take(&service, &hook, &event)).await }
    });
    let recorded = work.await.unwrap_or_else(|_| Err(Problem::busy("the webhook could not be taken")))?;
    Ok(Json(json!({ "recorded": recorded })))
}

/// Slack sends its JSON as the field `payload` of a form, and so does GitHub by default.
fn event_in(body: &[u8]) -> Reply<Value> {
    let of_form = || form_urlencoded::parse(body).find(|(name, _)| name == "payload").map(|(_, json)| json);
    let parsed = match body.starts_with(b"payload=").then(of_form).flatten() {
        Some(json) => serde_json::from_str(&json),
        None => serde_json::from_slice(body),
    };
    parsed.map_err(|error| Problem::bad(format!("the body is no JSON: {error}")))
}

async fn take(service: &Service, hook: &Hook, event: &Value) -> Reply<usize> {
    match hook.kind {
        HookKind::Slack => slack::take(service, hook, event).await,
        HookKind::PagerDuty => pagerduty::take(service, event).await,
        HookKind::GitHub | HookKind::GitLab | HookKind::ArgoCd | HookKind::Flux => {
            let changes = read_deploys(hook, event).map_err(|error| Problem::bad(format!("{error:#}")))?;
            for change in &changes {
                service.record_change(change.clone(), hook.target.as_deref(), &hook.name()).await?;
            }
            Ok(changes.len())
        }
    }
}
