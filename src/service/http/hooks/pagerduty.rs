//! Follows an acknowledgement in PagerDuty, from its V3 webhook.

use serde_json::Value;

use crate::{
    record::Page,
    service::{http::access::Actor, operator::steps::Undo, problem::Reply, state::Service},
};

const VIA: &str = "PagerDuty";

/// An event about a page that forkdx did not ring is no error, since PagerDuty turns off a webhook that keeps failing.
pub(super) async fn take(service: &Service, body: &Value) -> Reply<usize> {
    let event = &body["event"];
    let id = Page::incident_of(event["data"]["incident_key"].as_str().unwrap_or_default());
    let Some(incident) = service.store.incident(id).await? else { return Ok(0) };
    let signature = Actor::via(VIA, event["agent"]["summary"].as_str().unwrap_or("someone")).signs(service, "");
    let was_acknowledged_there = incident.acknowledged.is_some_and(|ack| Actor::came_via(VIA, &ack.by));
    match event["event_type"].as_str() {
        Some("incident.acknowledged") => service.acknowledge(id, signature).await?,
        Some("incident.unacknowledged") if was_acknowledged_there => service.undo(id, Undo::Ack, signature).await?,
        _ => return Ok(0),
    };
    Ok(1)
}
