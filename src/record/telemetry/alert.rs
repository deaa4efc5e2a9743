//! An alert: as a source gives it, and as the service holds it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    record::Severity,
    text::{clip, some_of},
};

pub(crate) type Labels = BTreeMap<String, String>;

const SUMMARY_BYTES: usize = 500;
/// Grafana sends these in place of a rule's own alert when its query fails or gives nothing, with the rule's labels.
const FAILED_QUERIES: [(&str, &str); 2] = [("DatasourceError", "failed"), ("DatasourceNoData", "gave no data")];

/// An alert that prompted a cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Alert {
    /// When it began to fire.
    #[schema(value_type = String, format = DateTime)]
    pub starts_at: Timestamp,
    /// The alerting rule's name.
    pub name: Option<String>,
    /// Where it fired.
    pub component: Option<String>,
    /// The metric that it watches.
    pub metric: Option<String>,
    /// Its severity label.
    pub severity: Option<Severity>,
    /// The address in its `runbook_url` annotation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runbook_url: Option<String>,
    /// What it says of itself: its `summary` annotation, or else its `description` or `message`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

impl Alert {
    /// An alert of which only the time is known.
    pub fn new(starts_at: Timestamp) -> Self {
        Self { starts_at, name: None, component: None, metric: None, severity: None, runbook_url: None, summary: None }
    }

    /// The runbook of an alert in a webhook, or in `alert.json`.
    pub(crate) fn runbook_in(entry: &Value) -> Option<String> {
        const LONGEST: usize = 500;
        let places = [&entry["annotations"], &entry["labels"], entry];
        let given =
            places.into_iter().find_map(|place| place["runbook_url"].as_str().or(place["runbook"].as_str()))?.trim();
        (!given.is_empty() && given.len() <= LONGEST && !given.contains(char::is_whitespace)).then(|| given.to_owned())
    }

    /// Takes the summary from the alert's `entry` in a webhook, or in `alert.json`. `mask` sees it before it is cut.
    pub(crate) fn described_by(mut self, entry: &Value, mask: impl Fn(&str) -> String) -> Self {
        let notes = &entry["annotations"];
        let places = [&entry["summary"], &notes["summary"], &notes["description"], &notes["message"]];
        let mut summary =
            places.into_iter().filter_map(Value::as_str).find(|text| !text.trim().is_empty()).map(str::to_owned);
        if let Some(what) = self.what_its_query_did() {
            // Its other annotations and labels are the rule's, and tell of a fault that nobody has seen.
            let rule =
                entry["labels"]["rulename"].as_str().map_or("an alert rule".into(), |name| format!("the rule {name}"));
            let error = notes["Error"].as_str().map_or(String::new(), |error| format!(": {error}"));
            summary =
                entry["summary"].as_str().map(str::to_owned).or(Some(format!("The query of {rule} {what}{error}")));
            self.component = None;
            self.metric = None;
            self.runbook_url = None;
        }
        self.summary = summary.map(|text| clip(mask(&text).trim(), SUMMARY_BYTES).to_owned());
        self
    }

    /// Whether alerts of this name fire with no fault: to show that alerting works, or to mute others.
    pub(crate) fn always_fires(name: &str) -> bool {
        ["Watchdog", "DeadMansSwitch", "InfoInhibitor"].contains(&name)
    }

    fn what_its_query_did(&self) -> Option<&'static str> {
        FAILED_QUERIES.iter().find(|(name, _)| self.name.as_deref() == Some(name)).map(|(_, what)| *what)
    }

    /// Whether it says that its sender could not see, and nothing about the system.
    pub(crate) fn is_of_failed_query(&self) -> bool {
        self.what_its_query_did().is_some()
    }

    /// What receivers filter it by. One without a label was still worth firing, so it counts as `High`.
    pub(crate) fn labelled_severity(&self) -> Severity {
        self.severity.unwrap_or(Severity::High)
    }

    /// How bad the fault is that it shows. A failed query shows none, and ranks as blindness does.
    pub(crate) fn severity_of_fault(&self) -> Severity {
        let most = if self.is_of_failed_query() { Severity::Medium } else { Severity::Critical };
        self.labelled_severity().min(most)
    }

    /// Such as "HighLatency on cart". The alerts of one kind differ only in their instance, route and the like.
    pub(crate) fn kind(&self) -> String {
        let name = self.name.as_deref().unwrap_or("An alert");
        self.component.as_ref().map_or(name.to_owned(), |component| format!("{name} on {component}"))
    }

    /// Some alerts in one line: each kind, and its summary as long as there is room.
    pub(crate) fn title<'a>(alerts: impl IntoIterator<Item = &'a Self>) -> String {
        const WITH_SUMMARY: usize = 3;
        const NAMED: usize = 12;
        let mut kinds: Vec<(String, &Self)> = Vec::new();
        let mut seen = std::collections::BTreeSet::new();
        for alert in alerts.into_iter().filter(|alert| seen.insert(alert.kind())) {
            kinds.push((alert.kind(), alert));
        }
        if kinds.len() > WITH_SUMMARY {
            return some_of(&Vec::from_iter(kinds.into_iter().map(|(kind, _)| kind)), NAMED);
        }
        let room = SUMMARY_BYTES / kinds.len().max(1);
        let described = kinds.iter().map(|(kind, alert)| match &alert.summary {
            Some(summary) => format!("{kind}: {}", clip(summary, room).trim_end_matches('.')),
            None => kind.clone(),
        });
        Vec::from_iter(described).join("; ")
    }
}

/// An alert as the service holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Received {
    /// Its labels and its start: a repeat has the same key, and a later firing another.
    pub(crate) key: String,
    pub(crate) firing: bool,
    #[serde(flatten)]
    pub(crate) alert: Alert,
    #[schema(value_type = BTreeMap<String, String>)]
    pub(crate) labels: Labels,
    pub(crate) incident_id: Option<String>,
    /// Stands for the group in which its sender put it. It is empty if the sender named none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
    /// Stands for its labels, which all its firings share.
    #[serde(skip)]
    pub(crate) fingerprint: String,
    /// When its sender last said that it fires.
    #[serde(skip)]
    pub(crate) heard_at: Timestamp,
    /// Whether its messages are in the outbox.
    #[serde(skip)]
    pub(crate) is_told: bool,
}

impl Received {
    /// A label that is added to an alert: how many others of its group the sender left out.
    pub(crate) const TRUNCATED: &str = "forkdx_truncated_alerts";

    /// One that fires, and has no key, label or incident yet.
    pub(crate) fn new(alert: Alert, heard_at: Timestamp) -> Self {
        Self {
            key: String::new(),
            firing: true,
            alert,
            labels: Labels::new(),
            incident_id: None,
            group: String::new(),
            fingerprint: String::new(),
            heard_at,
            is_told: false,
        }
    }

    /// An alert that a source gives with its telemetry has no key, since it is never stored.
    pub(crate) fn came_with_reading(&self) -> bool {
        self.key.is_empty()
    }

    pub(crate) fn has_labels(&self, wanted: &Labels) -> bool {
        wanted.iter().all(|(name, value)| self.labels.get(name) == Some(value))
    }
}
