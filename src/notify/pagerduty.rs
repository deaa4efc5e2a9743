//! PagerDuty's Events API v2. Its `dedup_key` names a page, and a trigger on one that is open notifies nobody.

use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::json;

use super::message::Message;
use crate::{
    config::Receiver,
    record::{Event, Notification, Page, Severity},
    render::printable,
    text::clip,
};

/// PagerDuty sends no `Retry-After` with a 429, and asks for a wait of minutes.
pub(super) const THROTTLED: Duration = Duration::from_secs(120);

/// A message that names no page, such as one that was meant for another receiver, goes to its incident's first.
pub(super) fn pages(Notification { to_pages, incident, .. }: &Notification) -> Vec<Page> {
    if to_pages.is_empty() { Page::all(&incident.id, &[incident.severity]) } else { to_pages.clone() }
}

pub(super) fn request(
    post: RequestBuilder,
    receiver: &Receiver,
    notification: &Notification,
    page: &Page,
) -> RequestBuilder {
    let message = Message::of(notification);
    let severity = match page.severity {
        Severity::Critical => "critical",
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "info",
    };
    post.json(&json!({
        "routing_key": receiver.secret(),
        "event_action": if notification.event == Event::Resolved { "resolve" } else { "trigger" },
        "dedup_key": page.key,
        "payload": {
            "summary": clip(&message.title, 1024),
            "source": printable(&notification.incident.target),
            "severity": severity,
            "custom_details": { "diagnosis": message.details, "alerts": message.alerts },
        },
        "links": [{ "href": notification.url, "text": "The incident in forkdx" }],
    }))
}
