//! PagerDuty's Events API v2. Its `dedup_key` names the incident, so later events join the first page.

use reqwest::RequestBuilder;
use serde_json::json;

use super::message::Message;
use crate::{
    config::Receiver,
    record::{Event, Notification, Severity, clip},
    render::printable,
};

pub(super) fn request(post: RequestBuilder, receiver: &Receiver, notification: &Notification) -> RequestBuilder {
    let (message, incident) = (Message::of(notification), &notification.incident);
    let severity = match incident.severity {
        Severity::Critical => "critical",
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "info",
    };
    post.json(&json!({
        "routing_key": receiver.secret(),
        "event_action": if notification.event == Event::Resolved { "resolve" } else { "trigger" },
        "dedup_key": incident.id,
        "payload": {
            "summary": clip(&printable(&message.title), 1024),
            "source": incident.target,
            "severity": severity,
            "custom_details": { "diagnosis": message.details },
        },
        "links": [{ "href": notification.url, "text": "The incident in forkdx" }],
    }))
}
