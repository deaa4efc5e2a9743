//! Slack, by an incoming webhook or, with a bot token, as one thread an incident.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{Refused, message::Message};
use crate::{
    config::Receiver,
    record::{Event, Notification, clip},
    render::printable,
};

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn request(
    post: RequestBuilder,
    receiver: &Receiver,
    notification: &Notification,
    thread: Option<&str>,
) -> RequestBuilder {
    let message = Message::of(notification);
    // Plain text makes no links, mentions or formatting. Each line is far below a section's 3000 characters.
    let plain = |line: &String| json!({ "type": "section", "text": { "type": "plain_text", "text": escaped(&printable(line)), "emoji": false } });
    let link = json!({ "type": "section", "text": { "type": "mrkdwn", "text": format!("<{}|Open the incident>", escaped(&notification.url)) } });
    let blocks: Vec<Value> =
        message.lines().iter().map(|line| clip(line, 590).to_owned()).map(|line| plain(&line)).chain([link]).collect();
    let mut body = json!({ "text": escaped(&printable(&message.title)), "blocks": blocks, "mrkdwn": false, "unfurl_links": false });
    let Some((channel, token)) = receiver.channel.as_ref().zip(receiver.secret()) else { return post.json(&body) };
    body["channel"] = channel.as_str().into();
    if let Some(thread) = thread {
        // A reply in a thread is easy to miss, and a conflict must not be.
        (body["thread_ts"], body["reply_broadcast"]) = (thread.into(), (notification.event == Event::Conflict).into());
    }
    post.bearer_auth(token).json(&body)
}

/// The Web API answers 200 whatever happens, and puts the result in the body.
pub(super) fn posted(body: &str, thread: Option<&str>) -> Result<Option<String>, Refused> {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    match clip(reply["error"].as_str().unwrap_or("an unreadable reply"), 200) {
        _ if reply["ok"] == true => Ok(thread.or(reply["ts"].as_str()).map(str::to_owned)),
        error @ ("ratelimited"
        | "rate_limited"
        | "internal_error"
        | "fatal_error"
        | "service_unavailable"
        | "request_timeout"
        | "an unreadable reply") => Err(Refused::ForNow { error: error.to_owned(), wait: None }),
        error => Err(Refused::ForGood(error.to_owned())),
    }
}
