//! What operators have said of an incident's cause: their decisions and their marks.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::record::{AnomalyType, Cause, Incident, Mark, Report};

/// Who did something, when, and what they said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Signature {
    pub(crate) by: String,
    #[schema(value_type = String, format = DateTime)]
    pub(crate) at: Timestamp,
    pub(crate) note: String,
}

/// An operator's choice among all sides of a conflict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Decision {
    /// `cause` in words, or "neither".
    pub(crate) chosen: String,
    /// `ruled_out` in words.
    pub(crate) rejected: String,
    /// Empty if it was neither.
    pub(crate) component: String,
    /// `None` if no side was right.
    #[serde(default)]
    pub(crate) cause: Option<Cause>,
    #[serde(default)]
    pub(crate) ruled_out: Vec<Cause>,
    #[serde(flatten)]
    pub(crate) signature: Signature,
}

impl Decision {
    pub(crate) fn new(cause: Option<Cause>, ruled_out: Vec<Cause>, signature: Signature) -> Self {
        Self {
            chosen: cause.as_ref().map_or("neither".into(), Cause::to_string),
            rejected: Vec::from_iter(ruled_out.iter().map(Cause::to_string)).join(" or "),
            component: cause.as_ref().map(|cause| cause.component.clone()).unwrap_or_default(),
            cause,
            ruled_out,
            signature,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Feedback {
    pub(crate) diagnosis: Mark,
    /// The true cause, if the operator knows it.
    pub(crate) component: Option<String>,
    /// The kind of fault on that component, if a diagnosis that was marked right gave it.
    #[serde(default)]
    pub(crate) anomaly_type: Option<AnomalyType>,
    #[serde(flatten)]
    pub(crate) signature: Signature,
}

impl Incident {
    /// The sides of its report that no operator has ruled out.
    pub(crate) fn standing_sides(&self) -> Vec<Cause> {
        standing_sides(&self.report, &self.decisions)
    }

    /// The components that its report names.
    pub(crate) fn components(&self) -> BTreeSet<&String> {
        let report = &self.report;
        let called = report.picture.calls.iter().flat_map(|(caller, callee)| [caller, callee]);
        report
            .suspects
            .iter()
            .map(|suspect| &suspect.component)
            .chain(&report.affected_components)
            .chain(called)
            .collect()
    }

    /// The true cause may be something that forkdx cannot see, so a strange name is kept, with this warning.
    pub(crate) fn warning_on_mark(&self) -> Option<String> {
        let known = self.components();
        let name = self.correction()?.component.as_ref().filter(|name| !known.is_empty() && !known.contains(name))?;
        let nearest = known
            .into_iter()
            .filter(|own| strsim::osa_distance(&own.to_lowercase(), &name.to_lowercase()) <= 2)
            .min_by_key(|own| strsim::osa_distance(own, name));
        let guess = nearest.map_or(String::new(), |own| format!(" If you meant {own}, mark it again."));
        Some(format!("This incident has no component called {name}.{guess}"))
    }
}

pub(crate) fn standing_sides(report: &Report, decisions: &[Decision]) -> Vec<Cause> {
    let chosen = decisions.last().and_then(|decision| decision.cause.as_ref());
    let is_ruled_out = |side: &Cause| decisions.iter().any(|decision| decision.ruled_out.contains(side));
    report.sides().into_iter().filter(|side| Some(side) == chosen || !is_ruled_out(side)).collect()
}
