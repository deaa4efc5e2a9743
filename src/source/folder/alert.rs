//! Reads `alert.json`: one plain alert, or a saved Alertmanager webhook.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::{
    config::{Config, Redactor},
    record::{Alert, Labels, Severity},
    source::{parse::clock::Clock, subject_of_alert},
    text::letters,
};

pub(super) fn read(text: &str, config: &Config, clock: &mut Clock) -> Result<Vec<Alert>> {
    let body: Value = serde_json::from_str(text).context("it is not valid JSON")?;
    let mut entries: Vec<&Value> = match field(&body, "alerts").unwrap_or(&body) {
        Value::Array(list) => list.iter().collect(),
        _ => vec![&body],
    };
    entries.retain(|entry| !label(entry, "alertname").as_deref().is_some_and(Alert::always_fires));
    // A webhook saved after the incident holds only resolved alerts, and they still tell when it began.
    if entries.iter().any(|entry| is_firing(entry)) {
        entries.retain(|entry| is_firing(entry));
    }
    clock.learn_order(entries.iter().filter_map(|entry| label(entry, "startsat")));
    let mut alerts: Vec<Alert> = entries.into_iter().map(|entry| alert(entry, config, clock)).collect::<Result<_>>()?;
    alerts.sort_by_key(|alert| alert.starts_at);
    Ok(alerts)
}

fn is_firing(entry: &Value) -> bool {
    !label(entry, "status").is_some_and(|status| status.eq_ignore_ascii_case("resolved"))
}

fn alert(entry: &Value, config: &Config, clock: &Clock) -> Result<Alert> {
    let Some(starts_at) = label(entry, "startsat") else {
        bail!(
            r#"an alert has no `starts_at`. Write {{"starts_at": "2026-03-04T10:42:00Z"}}, or save an Alertmanager webhook"#
        );
    };
    let alert = Alert {
        starts_at: clock.read(&starts_at).context("`starts_at`")?,
        name: label(entry, "alertname").or_else(|| label(entry, "name")),
        component: label(entry, "component").or_else(|| subject_of_alert(&labels(entry, config), config)),
        runbook_url: Alert::runbook_in(entry),
        metric: label(entry, "metric"),
        severity: label(entry, "severity").and_then(|label| Severity::from_label(&label)),
        summary: None,
    };
    Ok(alert.described_by(entry, |text| Redactor::new(config).mask(text)))
}

/// `starts_at`, `startsAt` and `StartsAt` are one name.
fn field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(other, _)| letters(other) == name).map(|(_, value)| value)
}

/// A field of the alert itself or, failing that, one of its labels.
fn label(entry: &Value, name: &str) -> Option<String> {
    match field(entry, name).or_else(|| field(field(entry, "labels")?, name))? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Its labels, with those that name a component taken from its own fields too, however they are spelt.
fn labels(entry: &Value, config: &Config) -> Labels {
    let given = field(entry, "labels").and_then(Value::as_object).into_iter().flat_map(|labels| labels.keys());
    given
        .chain(&config.component_labels)
        .filter_map(|name| Some((name.clone(), label(entry, &letters(name))?)))
        .collect()
}
