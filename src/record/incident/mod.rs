//! A fault as the service remembers it, from one cycle to the next.

pub(super) mod instrument;
pub(super) mod notification;
pub(super) mod past;
pub(super) mod target;
pub(super) mod tracking;
pub(super) mod verdict;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Decision, Feedback, Labels, Outcome, Received, Report, Severity, Signature, Sizes, Tracking, Watch};

/// The target of the alerts that match no other, and of the troubles of the service as a whole.
pub(crate) const NO_TARGET: &str = "no target";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IncidentStatus {
    New,
    Ongoing,
    Worsening,
    Resolved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IncidentKind {
    Fault,
    /// The target's source cannot be seen.
    Blind,
    /// Messages do not reach a receiver.
    Undelivered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    A,
    B,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    Right,
    Wrong,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Incident {
    pub(crate) id: String,
    pub(crate) target: String,
    pub(crate) kind: IncidentKind,
    pub(crate) status: IncidentStatus,
    /// The highest that it has had.
    pub(crate) severity: Severity,
    /// The report's headline, or what an operator decided. While no cause is known, its alerts come first.
    pub(crate) summary: String,
    /// The component of that verdict.
    pub(crate) component: Option<String>,
    pub(crate) needs_decision: bool,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) opened_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) updated_at: Timestamp,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub(crate) resolved_at: Option<Timestamp>,
    /// The values that each label has among its alerts, up to a limit.
    pub(crate) labels: BTreeMap<String, BTreeSet<String>>,
    pub(crate) alerts_firing: usize,
    /// Its data has been well for `alert_grace`, and only its alerts keep it open.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_calm: bool,
    pub(crate) acknowledged: Option<Signature>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) feedback: Option<Feedback>,
    /// Set if an operator ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) closed: Option<Signature>,
    /// These two are large, and are stored beside the rest.
    #[serde(skip)]
    pub(crate) report: Report,
    #[serde(skip)]
    pub(crate) tracking: Tracking,
}

impl Incident {
    /// Its summary or, once an operator has marked that wrong, their word.
    pub(crate) fn headline(&self) -> String {
        match self.correction() {
            Some(Feedback { component: Some(name), signature, .. }) => {
                format!("The cause is {name}, says {}", signature.by)
            }
            Some(_) => format!("Marked wrong: {}", self.summary),
            None => self.summary.clone(),
        }
    }

    /// The mark that says the diagnosis is wrong, if it has one.
    pub(crate) fn correction(&self) -> Option<&Feedback> {
        self.feedback.as_ref().filter(|mark| mark.diagnosis == Mark::Wrong)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.status != IncidentStatus::Resolved
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.report.outcome == Outcome::Failed
    }

    pub(crate) fn has_labels(&self, wanted: &Labels) -> bool {
        wanted.iter().all(|(name, value)| self.labels.get(name).is_some_and(|values| values.contains(value)))
    }

    pub(crate) fn state(&self) -> String {
        if self.needs_decision && self.is_open() { "decide".into() } else { name_of(self.status) }
    }
}

/// An operator's word that the findings of an incident are normal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct KnownNoise {
    pub(crate) id: String,
    pub(crate) target: String,
    pub(crate) incident_id: String,
    pub(crate) summary: String,
    #[schema(value_type = BTreeMap<String, f64>)]
    pub(crate) findings: Sizes,
    /// The level of each that is harm, so that a worse one is noticed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub(crate) watches: Vec<Watch>,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) ends_at: Timestamp,
    #[serde(flatten)]
    pub(crate) signature: Signature,
}

/// A time in which matching incidents are recorded, and nobody is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Silence {
    pub(crate) id: String,
    pub(crate) target: Option<String>,
    pub(crate) incident_id: Option<String>,
    #[schema(value_type = BTreeMap<String, String>)]
    pub(crate) labels: Labels,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) ends_at: Timestamp,
    #[serde(flatten)]
    pub(crate) signature: Signature,
}

/// One step in the audit trail.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Entry {
    pub(crate) id: i64,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) time: Timestamp,
    pub(crate) actor: String,
    pub(crate) action: String,
    pub(crate) incident_id: Option<String>,
    pub(crate) detail: String,
}

impl Entry {
    /// The actor of the service's own steps.
    pub(crate) const SERVICE: &str = "forkdx";

    pub(crate) fn new(
        time: Timestamp,
        actor: &str,
        action: &str,
        incident_id: Option<&str>,
        detail: impl Into<String>,
    ) -> Self {
        Self {
            id: 0,
            time,
            actor: actor.into(),
            action: action.into(),
            incident_id: incident_id.map(Into::into),
            detail: detail.into(),
        }
    }
}

impl Silence {
    /// Whether it covers an incident whose live alerts are these. One with labels must cover them all.
    pub(crate) fn covers(&self, incident: &Incident, alerts: &[&Received]) -> bool {
        let has_labels = match alerts {
            [] => incident.has_labels(&self.labels),
            _ => alerts.iter().all(|received| received.has_labels(&self.labels)),
        };
        has_labels
            && self.target.iter().all(|target| *target == incident.target)
            && self.incident_id.iter().all(|id| *id == incident.id)
    }
}

/// An enum's name in JSON.
pub(crate) fn name_of(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
