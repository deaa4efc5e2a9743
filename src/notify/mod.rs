//! Sends one notification to one receiver, and says what to do if that fails.
//!
//! It touches the network.

mod buttons;
mod email;
mod message;
mod pagerduty;
mod refused;
mod slack;
mod teams;
mod template;
mod webhook;

use std::{io::Write, time::Duration};

use reqwest::{Client, RequestBuilder, redirect::Policy};

pub(crate) use self::{
    buttons::{Press, Pressed, SILENCE_FOR, digest_of_sides},
    refused::Refused,
    slack::reply as slack_reply,
};
use crate::{
    config::{Config, Receiver, ReceiverKind},
    http,
    record::Notification,
    text::clip,
};

/// With the longest backoff, a retry comes within 15 s.
const TIMEOUT: Duration = Duration::from_secs(9);

pub(crate) fn client(config: &Config) -> reqwest::Result<Client> {
    let client = Client::builder().timeout(TIMEOUT).redirect(Policy::none());
    let mut urls = config.notify.iter().filter_map(Receiver::url).chain(config.heartbeat_url.clone());
    // Loading the system's certificates is slow, and plain HTTP needs none.
    if urls.all(|url| url.starts_with("http:")) && !config.has_slack_buttons() {
        client.tls_certs_only([])
    } else {
        client
    }
    .build()
}

/// What is wrong with a receiver's settings. It depends on the environment, so only the commands that send check it.
pub(crate) fn check(receiver: &Receiver) -> Result<(), String> {
    receiver.check()?;
    let checked = match (receiver.kind, &receiver.template) {
        (ReceiverKind::Webhook, Some(text)) => template::check(text),
        (_, Some(_)) => Err(anyhow::anyhow!("only a webhook takes a `template`")),
        (ReceiverKind::Email, None) => email::check(receiver),
        (_, None) => Ok(()),
    };
    checked.map_err(|error| format!("the receiver {}: {error:#}", receiver.name()))
}

/// On success, it gives the chat thread that the incident now has.
pub(crate) async fn send(
    client: &Client,
    config: &Config,
    receiver: &Receiver,
    notification: &Notification,
    thread: Option<&str>,
) -> Result<Option<String>, Refused> {
    let post = || client.post(receiver.url().unwrap_or_default());
    let request = match receiver.kind {
        ReceiverKind::Webhook => webhook::request(post(), receiver, notification)?,
        ReceiverKind::Teams => teams::request(post(), notification),
        ReceiverKind::Email => return email::send(receiver, notification).await.map(|()| None),
        ReceiverKind::Slack => slack::request(post(), receiver, notification, thread, config.has_slack_buttons()),
        ReceiverKind::PagerDuty => {
            for page in pagerduty::pages(notification) {
                submit(pagerduty::request(post(), receiver, notification, &page), receiver, thread).await?;
            }
            return Ok(None);
        }
        ReceiverKind::Stdout => {
            print(notification).map_err(|error| Refused::Outright { error: error.to_string(), is_unfit: false })?;
            return Ok(None);
        }
    };
    submit(request, receiver, thread).await
}

fn print(notification: &Notification) -> std::io::Result<()> {
    let mut lines = message::Message::of(notification).lines();
    lines.push(notification.url.clone());
    writeln!(std::io::stdout(), "{}\n", lines.join("\n"))
}

/// Sends the request, and reads from the reply whether the receiver took it.
async fn submit(request: RequestBuilder, receiver: &Receiver, thread: Option<&str>) -> Result<Option<String>, Refused> {
    let response = request
        .send()
        .await
        .map_err(|error| Refused::ForNow { error: http::failure(error).to_string(), wait: None })?;
    let status = response.status();
    let wait = http::retry_after(response.headers());
    let body = String::from_utf8_lossy(&http::body(response, 1 << 20).await.unwrap_or_default()).into_owned();
    let error = format!("{status} {}", clip(body.trim(), 200)).trim_end().to_owned();
    match status.as_u16() {
        200..=299 if receiver.kind == ReceiverKind::Slack && receiver.channel.is_some() => slack::posted(&body, thread),
        200..=299 => Ok(None),
        429 if receiver.kind == ReceiverKind::PagerDuty => {
            Err(Refused::ForNow { error, wait: wait.or(Some(pagerduty::THROTTLED)) })
        }
        408 | 425 | 429 | 500.. => Err(Refused::ForNow { error, wait }),
        status => Err(Refused::Outright { error, is_unfit: matches!(status, 400 | 413 | 422) }),
    }
}
