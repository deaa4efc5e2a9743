//! Whether forkdx itself is working, and what it has been told to keep quiet about.

use askama::Template;
use axum::response::Response;

use super::{
    layout::{Content, Visit},
    troubles::Health,
};
use crate::{
    record::{KnownNoise, LastReading, Silence, TargetState, TargetStatus, name_of},
    service::{problem::Reply, state::Service},
    text::{counted, listed},
};

#[derive(Template)]
#[template(path = "status.html")]
struct Status<'a> {
    base: &'a str,
    can_act: bool,
    health: Health,
    silences: Vec<Silence>,
    noise: Vec<KnownNoise>,
}

pub(super) async fn page(service: &Service, visit: Visit) -> Response {
    let content = content(service, &visit).await;
    service.live_page(visit, content)
}

async fn content(service: &Service, visit: &Visit) -> Reply<Content> {
    let now = service.now();
    let status = Status {
        base: &service.base,
        can_act: visit.can_act,
        health: service.health().await?,
        silences: service.store.silences(now).await?,
        noise: service.store.noise(None, now).await?,
    };
    Ok(Content { title: "Status".into(), body: status.to_string() })
}

pub(super) fn state_of(target: &TargetStatus) -> String {
    match target.state {
        Some(TargetState::Healthy) if !target.coverage.blind_spots.is_empty() => "partly blind".into(),
        state => state.map_or("starting".into(), name_of),
    }
}

fn what_was_read(coverage: &LastReading) -> String {
    let mut parts = Vec::new();
    if coverage.series > 0 {
        parts.push(format!("{} series", coverage.series));
    }
    let others =
        [(coverage.log_entries, "log line"), (coverage.spans, "span"), (coverage.cluster_objects, "cluster object")];
    parts.extend(others.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
    if parts.is_empty() { "nothing".into() } else { listed(parts) }
}

fn what_it_covers(silence: &Silence) -> String {
    let mut parts = Vec::from_iter(silence.incident_id.clone());
    parts.extend(silence.target.iter().map(|target| format!("the target {target}")));
    parts.extend(silence.labels.iter().map(|(name, value)| format!("{name}={value}")));
    if parts.is_empty() { "Everything".into() } else { listed(parts) }
}
