//! Email in plain text, by SMTP. The messages of one incident form one thread.

use anyhow::{Context, Result, ensure};
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    message::{Mailbox, header::ContentType},
    transport::smtp::{self, authentication::Credentials},
};
use reqwest::Url;

use super::{Refused, TIMEOUT, message::Message};
use crate::{
    config::Receiver,
    record::{Notification, digest},
    text::clip,
};

const SUBJECT_BYTES: usize = 250;
/// The replies that find fault with a message's size or content.
const UNFIT_CODES: [u16; 2] = [552, 554];

pub(super) fn check(receiver: &Receiver) -> Result<()> {
    mailbox(&receiver.from, "from")?;
    mailbox(&receiver.to, "to")?;
    server(receiver).map(drop)
}

pub(super) async fn send(receiver: &Receiver, notification: &Notification) -> Result<(), Refused> {
    let mail = mail(receiver, notification).map_err(Refused::unfit)?;
    let server =
        server(receiver).map_err(|error| Refused::Outright { error: format!("{error:#}"), is_unfit: false })?;
    match tokio::time::timeout(TIMEOUT, server.send(mail)).await {
        Ok(sent) => sent.map(drop).map_err(refusal),
        Err(_) => Err(Refused::ForNow { error: "the server did not answer in time".into(), wait: None }),
    }
}

fn mail(receiver: &Receiver, notification: &Notification) -> Result<lettre::Message> {
    let from = mailbox(&receiver.from, "from")?;
    let id = |name: &str| format!("<{name}@{}>", from.email.domain());
    let message = Message::of(notification);
    let mail = lettre::Message::builder()
        // A message that is sent again keeps its id, by which mail programs drop the copy.
        .message_id(Some(id(&digest([&notification.dedup_key, &receiver.name()]))))
        .references(id(&notification.incident_id))
        .from(from)
        .to(mailbox(&receiver.to, "to")?)
        .subject(clip(&message.title, SUBJECT_BYTES))
        .header(ContentType::TEXT_PLAIN);
    Ok(mail.body(format!("{}\n\n{}\n", message.lines().join("\n\n"), notification.url))?)
}

fn mailbox(address: &Option<String>, key: &str) -> Result<Mailbox> {
    address
        .as_ref()
        .and_then(|address| address.parse().ok())
        .with_context(|| format!("`{key}` needs one email address"))
}

fn server(receiver: &Receiver) -> Result<AsyncSmtpTransport<Tokio1Executor>> {
    const ADVICE: &str =
        "it needs a `url` such as smtps://mail.example.com or smtp://mail.example.com:587?tls=required";
    let url: Url = receiver.url().and_then(|url| url.parse().ok()).context(ADVICE)?;
    ensure!(url.username().is_empty(), "give the user as `username`, and the password in a variable");
    let mut server = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str()).context(ADVICE)?;
    if let Some((user, password)) = receiver.username.clone().zip(receiver.secret()) {
        let is_encrypted = url.scheme() == "smtps" || url.query() == Some("tls=required");
        ensure!(is_encrypted, "a password needs smtps://, or ?tls=required at the end of the `url`");
        server = server.credentials(Credentials::new(user, password));
    }
    Ok(server.build())
}

fn refusal(error: smtp::Error) -> Refused {
    let said = clip(&error.to_string(), 200).to_owned();
    if error.is_permanent() || error.is_client() {
        let is_unfit = error.status().is_some_and(|code| UNFIT_CODES.contains(&code.into()));
        return Refused::Outright { error: said, is_unfit };
    }
    Refused::ForNow { error: said, wait: None }
}
