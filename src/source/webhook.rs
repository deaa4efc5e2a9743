//! Reads what Alertmanager and Grafana post.

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde_json::Value;

use super::subject::subject_of_alert;
use crate::{
    config::{Config, Redactor},
    record::{Alert, Labels, Received, Severity, digest},
    text::clip,
};

const MAX_ALERTS: usize = 10_000;
const LABEL_BYTES: usize = 300;

pub(crate) struct Webhook {
    pub(crate) alerts: Vec<Received>,
    /// Those that always fire.
    pub(crate) ignored: usize,
    /// Those that the sender left out, for its `max_alerts`.
    pub(crate) truncated: usize,
    /// Their group, if the sender names it and calls it resolved.
    pub(crate) ended_group: Option<String>,
}

/// Neither sender repeats a request that got a 4xx, so an alert with a field missing is still taken.
pub(crate) fn read_webhook(body: &[u8], config: &Config, redactor: &Redactor, now: Timestamp) -> Result<Webhook> {
    let body: Value = serde_json::from_slice(body).context("the body is not JSON")?;
    let Some(entries) = body["alerts"].as_array().filter(|entries| entries.iter().all(Value::is_object)) else {
        bail!("the body has no list of `alerts`. Send an Alertmanager or Grafana webhook, without a custom template");
    };
    if entries.len() > MAX_ALERTS {
        bail!("the body has more than {MAX_ALERTS} alerts. Set max_alerts on the receiver");
    }
    let truncated = body["truncatedAlerts"].as_u64().unwrap_or(0).min(u32::MAX.into()) as usize;
    // A group that says that it fires does so, even if the alerts that fire were all among those left out.
    let fires_unseen =
        truncated > 0 && body["status"] == "firing" && entries.iter().all(|entry| is_resolved(entry, &body));
    let group = body["groupKey"].as_str().filter(|key| !key.is_empty()).map(|key| digest([key])).unwrap_or_default();
    let mut alerts = Vec::new();
    for entry in entries {
        let given = labels_of(entry);
        let mut labels = masked(&given, redactor);
        if truncated > 0 {
            labels.insert(Received::TRUNCATED.into(), truncated.to_string());
        }
        let started = start_of(entry);
        let alert = Alert {
            name: labels.get("alertname").cloned(),
            component: subject_of_alert(&labels, config),
            runbook_url: Alert::runbook_in(entry).map(|url| redactor.mask(&url)),
            metric: labels.get("metric").cloned(),
            severity: labels.get("severity").and_then(|label| Severity::from_label(label)),
            ..Alert::new(started.unwrap_or(now))
        };
        if !alert.name.as_deref().is_some_and(Alert::always_fires) {
            alerts.push(Received {
                key: key(&given, started),
                firing: fires_unseen || !is_resolved(entry, &body),
                labels,
                group: group.clone(),
                fingerprint: fingerprint_of(entry),
                ..Received::new(alert.described_by(entry, |text| redactor.mask(text)), now)
            });
        }
    }
    let ignored = entries.len() - alerts.len();
    let ended_group = Some(group).filter(|group| !group.is_empty() && body["status"] == "resolved");
    Ok(Webhook { alerts, ignored, truncated, ended_group })
}

/// An alert with no status of its own has that of its group.
fn is_resolved(entry: &Value, group: &Value) -> bool {
    let status = entry["status"].as_str().or(group["status"].as_str());
    status.is_some_and(|status| status.eq_ignore_ascii_case("resolved"))
}

fn labels_of(entry: &Value) -> Labels {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let given = entry["labels"].as_object().into_iter().flatten();
    given.map(|(name, value)| (name.clone(), text(value))).collect()
}

/// The labels as they may be stored: not too long, and without secrets.
fn masked(given: &Labels, redactor: &Redactor) -> Labels {
    let mut labels = Labels::new();
    for (name, value) in given {
        // The value is masked with its name in front, so that a label called `token` is masked too.
        let pair = redactor.mask(&format!("{name}={value}"));
        let value = pair.split_once('=').map_or("", |(_, value)| value);
        labels.insert(clip(name, LABEL_BYTES).to_owned(), clip(value, LABEL_BYTES).to_owned());
    }
    labels
}

/// The senders write the year 1 for a time that they do not know.
fn start_of(entry: &Value) -> Option<Timestamp> {
    let time: Timestamp = entry["startsAt"].as_str()?.parse().ok()?;
    (time.as_second() > 0).then_some(time)
}

/// It is the same for every firing of an alert, in a webhook and in Alertmanager's own list.
pub(super) fn fingerprint_of(entry: &Value) -> String {
    digest([serde_json::json!(labels_of(entry)).to_string()])
}

/// It is the same each time that one firing of an alert is sent.
fn key(labels: &Labels, started: Option<Timestamp>) -> String {
    let start = started.unwrap_or_default().as_second().to_string();
    let parts = labels.iter().flat_map(|(name, value)| [name, "\0", value, "\0"]);
    digest(parts.chain([start.as_str()]))
}
