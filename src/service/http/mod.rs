//! The HTTP server: what every request passes on its way to the API or to a page.

pub(super) mod access;
pub(super) mod api;
pub(super) mod hooks;
mod once;
pub(super) mod pages;
pub(super) mod sessions;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use tokio::{net::TcpListener, sync::Semaphore};

use self::access::Need;
use super::{
    problem::Problem,
    state::{Service, Shared},
};

const MAX_BODY_BYTES: usize = 4 << 20;
const MAX_REQUESTS: usize = 256;
const REQUEST_TIME: Duration = Duration::from_secs(30);
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src \
    data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) async fn serve(service: Arc<Service>, listener: TcpListener) -> anyhow::Result<()> {
    let router = api::routes()
        .merge(pages::routes())
        .fallback(unknown)
        .layer(middleware::from_fn_with_state(service.clone(), admit))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(Semaphore::new(MAX_REQUESTS)), bounded))
        .with_state(service.clone());
    // A proxy may pass its prefix on, or strip it.
    let router = match service.base.as_str() {
        "" => router,
        base => Router::new().nest_service(base, router.clone()).fallback_service(router),
    };
    Ok(axum::serve(listener, router).with_graceful_shutdown(service.stopping.clone().cancelled_owned()).await?)
}

fn is_for_programs(path: &str) -> bool {
    path.starts_with("/api/") || path == "/metrics"
}

/// A program is refused in JSON, and a person with a page.
fn refusal(service: &Service, path: &str, problem: Problem) -> Response {
    if is_for_programs(path) { problem.into_response() } else { service.error_page(problem) }
}

async fn unknown(State(service): Shared, request: Request) -> Response {
    let path = request.uri().path();
    refusal(&service, path, Problem::missing(if is_for_programs(path) { "route" } else { "page" }))
}

/// Limits how many requests run at once and for how long, and sets the security headers.
async fn bounded(State(slots): State<Arc<Semaphore>>, request: Request, next: Next) -> Response {
    let slot = slots.try_acquire();
    // A busy process is alive, and must not be restarted for it.
    if slot.is_err() && request.uri().path() != "/healthz" {
        return Problem::busy("there are too many requests").into_response();
    }
    let Ok(response) = tokio::time::timeout(REQUEST_TIME, next.run(request)).await else {
        return Problem::busy("the request took too long").into_response();
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, response).into_response()
}

/// Lets a request through only if its sender may make it, and tells the handler who that is.
async fn admit(State(service): Shared, mut request: Request, next: Next) -> Response {
    let path = request.uri().path().to_owned();
    if api::HEALTH_CHECKS.contains(&path.as_str()) || path.starts_with(hooks::PREFIX) {
        return next.run(request).await;
    }
    if service.is_from_another_site(request.headers()) {
        return Problem::forbidden("the request names another site. Set external_url, or use a token").into_response();
    }
    if pages::OPEN_TO_ALL.contains(&path.as_str()) {
        return next.run(request).await;
    }
    let actor = match service.actor(request.method(), request.headers()).await {
        Ok(Some(actor)) => actor,
        Ok(None) if is_for_programs(&path) => return ask_for_token(),
        Ok(None) => return pages::ask_to_sign_in(&service, request).await,
        Err(problem) => return refusal(&service, &path, problem),
    };
    if let Err(problem) = actor.may(Need::of(request.method(), &path)) {
        return refusal(&service, &path, problem);
    }
    request.extensions_mut().insert(actor);
    next.run(request).await
}

fn ask_for_token() -> Response {
    let problem = Problem::new(StatusCode::UNAUTHORIZED, "this needs a token, as `Authorization: Bearer …`");
    ([(header::WWW_AUTHENTICATE, "Basic realm=\"forkdx\"")], problem).into_response()
}
