//! What is remembered of an incident whose cause was confirmed, and how alike two incidents are.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{AnomalyType, Incident};

/// The findings of an incident, as far as they tell it from another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Imprint {
    /// The weight of each trouble, by its component and signal.
    pub(crate) troubles: BTreeMap<String, f64>,
    /// By component, the score and the kind of its best candidate.
    pub(crate) scores: BTreeMap<String, f64>,
    pub(crate) kinds: BTreeMap<String, AnomalyType>,
}

impl Imprint {
    /// From 0 to 1: half for the same troubles, and half for troubles that point at the same components.
    pub(crate) fn likeness(&self, other: &Self) -> f64 {
        let by_scores = cosine(&self.scores, &other.scores);
        if other.troubles.is_empty() { by_scores } else { by_scores.midpoint(cosine(&self.troubles, &other.troubles)) }
    }

    /// The components that it points at, the most first.
    pub(crate) fn leaders(&self) -> Vec<&String> {
        let mut leaders: Vec<(&String, &f64)> = self.scores.iter().collect();
        leaders.sort_by(|a, b| b.1.total_cmp(a.1));
        leaders.into_iter().map(|(component, _)| component).collect()
    }
}

fn cosine(one: &BTreeMap<String, f64>, other: &BTreeMap<String, f64>) -> f64 {
    let length = |weights: &BTreeMap<String, f64>| weights.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    let shared: f64 = one.iter().filter_map(|(key, weight)| Some(weight * other.get(key)?)).sum();
    shared / (length(one) * length(other)).max(f64::MIN_POSITIVE)
}

/// A past incident whose findings were like those of a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SimilarIncident {
    /// The incident's id, or the name of its folder.
    pub id: String,
    /// Its confirmed cause.
    pub component: String,
    /// The kind of that fault.
    pub anomaly_type: AnomalyType,
    /// How alike the findings are, from 0 to 1.
    #[serde(default)]
    pub similarity: f64,
    /// Its onset.
    #[serde(default)]
    pub began_at: Option<Timestamp>,
    /// How long it lasted.
    #[serde(default)]
    pub lasted_seconds: Option<i64>,
    /// What its operators noted.
    #[serde(default)]
    pub note: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Remembered {
    pub(crate) incident: SimilarIncident,
    pub(crate) imprint: Imprint,
}

impl Incident {
    /// All that its operators wrote with their steps.
    pub(crate) fn notes(&self) -> String {
        let signatures = self.feedback.iter().map(|mark| &mark.signature);
        let signatures = signatures
            .chain(self.decisions.iter().map(|made| &made.signature))
            .chain(&self.closed)
            .chain(&self.acknowledged);
        let notes: Vec<&str> =
            signatures.map(|signature| signature.note.trim()).filter(|note| !note.is_empty()).collect();
        notes.join("; ")
    }

    /// `None` until it is over and a person has confirmed its cause, by a mark or else by a decision.
    pub(crate) fn remembered(&self) -> Option<Remembered> {
        let resolved_at = self.resolved_at?;
        let (component, kind) = match &self.feedback {
            Some(mark) => (mark.component.clone()?, mark.anomaly_type),
            None => self.decisions.last()?.cause.clone().map(|cause| (cause.component, Some(cause.anomaly_type)))?,
        };
        let imprint = self.report.picture.imprint.clone();
        let shown = self.tracking.onset.zip(self.tracking.last_seen);
        let (began_at, ended_at) = shown.unwrap_or((self.opened_at, resolved_at));
        let incident = SimilarIncident {
            id: self.id.clone(),
            anomaly_type: kind.or(imprint.kinds.get(&component).copied()).unwrap_or_default(),
            similarity: 0.0,
            began_at: Some(began_at),
            lasted_seconds: Some(ended_at.duration_since(began_at).as_secs()),
            note: self.notes(),
            component,
        };
        Some(Remembered { incident, imprint })
    }
}
