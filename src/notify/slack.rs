//! Slack, by an incoming webhook or, with a bot token, as one thread an incident.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{buttons, message::Message, refused::Refused};
use crate::{
    config::Receiver,
    record::{Event, Notification},
    text::clip,
};

/// The values of `error` in a Web API reply that say to try again. They are Slack's codes, not prose.
const TEMPORARY_ERRORS: [&str; 6] =
    ["ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"];
/// Those that find fault with the message itself.
const UNFIT_ERRORS: [&str; 4] = ["invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long"];

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn request(
    post: RequestBuilder,
    receiver: &Receiver,
    notification: &Notification,
    thread: Option<&str>,
    has_buttons: bool,
) -> RequestBuilder {
    let message = Message::of(notification);
    let mut blocks: Vec<Value> = message.lines().iter().map(|line| plain_block(line)).collect();
    blocks.push(link_block(&notification.url));
    blocks.extend(buttons::block(notification).filter(|_| has_buttons));
    let title = escaped(&message.title);
    let mut body = json!({ "text": title, "blocks": blocks, "mrkdwn": false, "unfurl_links": false });
    let Some((channel, token)) = receiver.channel.as_ref().zip(receiver.secret()) else { return post.json(&body) };
    body["channel"] = channel.as_str().into();
    if let Some(thread) = thread {
        // A reply in a thread is easy to miss, and a conflict or a new alert must not be.
        body["thread_ts"] = thread.into();
        body["reply_broadcast"] = (notification.event == Event::Conflict || notification.alerts_are_new).into();
    }
    post.bearer_auth(token).json(&body)
}

/// What a pressed button is answered with. Unless it is `for_all`, only the one who pressed sees it.
pub(crate) fn reply(text: &str, for_all: bool) -> Value {
    json!({
        "response_type": if for_all { "in_channel" } else { "ephemeral" },
        "replace_original": false,
        "text": escaped(text),
        "mrkdwn": false,
        "blocks": [plain_block(text)],
    })
}

/// Plain text makes no links, mentions or formatting. The line is cut so that it fits a section even when escaped.
fn plain_block(line: &str) -> Value {
    const SECTION_BYTES: usize = 3000;
    let mut text = escaped(line);
    if text.len() > SECTION_BYTES {
        text = escaped(clip(line, SECTION_BYTES / "&amp;".len()));
    }
    json!({ "type": "section", "text": { "type": "plain_text", "text": text, "emoji": false } })
}

fn link_block(url: &str) -> Value {
    let text = format!("<{}|Open the incident>", escaped(url));
    json!({ "type": "section", "text": { "type": "mrkdwn", "text": text } })
}

/// The Web API answers 200 whatever happens, and puts the result in the body.
pub(super) fn posted(body: &str, thread: Option<&str>) -> Result<Option<String>, Refused> {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    if reply["ok"] == true {
        return Ok(thread.or(reply["ts"].as_str()).map(str::to_owned));
    }
    Err(match reply["error"].as_str() {
        None => Refused::ForNow { error: "an unreadable reply".into(), wait: None },
        Some(code) if TEMPORARY_ERRORS.contains(&code) => Refused::ForNow { error: code.to_owned(), wait: None },
        Some(code) => Refused::Outright { error: clip(code, 200).to_owned(), is_unfit: UNFIT_ERRORS.contains(&code) },
    })
}
