//! The receivers: one server that takes or refuses each message, and keeps those that it took.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header::RETRY_AFTER},
    routing::post,
};
use jiff::Timestamp;
use serde_json::Value;
use tokio::net::TcpListener;

use super::{plan::Outage, system::second};

/// All that was seen from outside the service.
#[derive(Default)]
pub(super) struct Record {
    pub(super) messages: Vec<Message>,
    /// When a receiver first refused one.
    pub(super) first_refusal: Option<i64>,
    /// When an operator ended an incident, and its id.
    pub(super) closed: Vec<(i64, String)>,
}

pub(super) struct Message {
    pub(super) at: i64,
    pub(super) receiver: String,
    pub(super) body: Value,
    /// The body as it was sent.
    pub(super) text: String,
}

impl Message {
    pub(super) fn field(&self, pointer: &str) -> &str {
        self.body.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for message in &self.messages {
            let fields = ["/event_action", "/dedup_key", "/incident/summary", "/news/0", "/payload/summary", "/text"];
            writeln!(out, "{} {} {}", message.at, message.receiver, fields.map(|name| message.field(name)).join(" "))?;
        }
        writeln!(out, "closed: {:?}", self.closed)
    }
}

/// Starts the server, and gives its URL.
pub(super) async fn open(record: Arc<Mutex<Record>>, outage: Option<Outage>, clock: Arc<Mutex<Timestamp>>) -> String {
    let take = async move |Path(receiver): Path<String>, Json(body): Json<Value>| {
        let at = second(*clock.lock().unwrap());
        let mut record = record.lock().unwrap();
        if let Some(outage) = outage.filter(|outage| outage.receiver == receiver && outage.during.contains(&at)) {
            record.first_refusal.get_or_insert(at);
            // PagerDuty names no wait.
            let wait = (outage.status == 429 && !receiver.contains("pager")).then(|| (RETRY_AFTER, 90.into()));
            return (StatusCode::from_u16(outage.status).unwrap(), HeaderMap::from_iter(wait));
        }
        record.messages.push(Message { at, receiver, text: body.to_string(), body });
        (StatusCode::OK, HeaderMap::new())
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/{receiver}", post(take))).into_future());
    url
}
