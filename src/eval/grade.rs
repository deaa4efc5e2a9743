//! Diagnoses one labelled incident, and says what the report got right.

use std::{collections::BTreeSet, time::Instant};

use serde::Serialize;

use super::{fit::Lesson, set::Case};
use crate::{
    cycle::run_cycle,
    engine::Engine,
    record::{AnomalyType, Confidence, Outcome, Report},
    source::{FolderSource, Source, SourceError},
};

/// A conflict with more sides than this gets no credit for having the true cause among them.
const FEW_SIDES: usize = 3;

/// What one diagnosis got right.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Grade {
    pub(crate) case: String,
    /// The labelled component.
    pub(crate) expected: Option<String>,
    pub(crate) headline: String,
    pub(crate) confidence: Option<Confidence>,
    pub(crate) probability: Option<f64>,
    /// The place of the labelled component among the suspects, from 1.
    pub(crate) rank: Option<usize>,
    #[serde(skip)]
    pub(super) is_fault: bool,
    #[serde(skip)]
    pub(super) outcome: Outcome,
    #[serde(skip)]
    pub(super) kind_is_right: Option<bool>,
    /// Whether the first paragraph has the labelled reason, if there is one.
    #[serde(skip)]
    pub(super) says_the_reason: Option<bool>,
    #[serde(skip)]
    pub(super) has_conflict: bool,
    /// The labelled component is among the few that the forks of a conflict conclude.
    #[serde(skip)]
    pub(super) is_a_side: bool,
    /// The report warns that its first suspect may be the wrong one.
    pub(crate) warned: bool,
    #[serde(skip)]
    pub(super) calls: u64,
    #[serde(skip)]
    pub(super) seconds: f64,
}

impl Grade {
    /// Whether the labelled component is among the first `places` suspects.
    pub(super) fn is_within(&self, places: usize) -> bool {
        self.rank.is_some_and(|rank| rank <= places)
    }

    pub(super) fn is_right(&self) -> bool {
        self.is_within(1)
    }

    pub(super) fn is_detected(&self) -> bool {
        matches!(self.outcome, Outcome::Diagnosed | Outcome::Inconclusive)
    }

    pub(crate) fn is_miss(&self) -> bool {
        match (self.is_fault, &self.expected) {
            (false, _) => self.outcome != Outcome::Healthy,
            (true, None) => !self.is_detected(),
            (true, Some(_)) => self.rank != Some(1),
        }
    }
}

/// A case that cannot be read counts as a failed diagnosis.
pub(crate) async fn grade(engine: &Engine, case: &Case, with_alert: bool) -> Grade {
    let began = Instant::now();
    let report = diagnose(engine, case, with_alert).await;
    let report = report.unwrap_or_else(|error| Report { reason: Some(error.to_string()), ..Report::default() });
    let expected = case.component.clone();
    let confidence = report.root_cause.as_ref().map(|cause| cause.confidence);
    let has_conflict = report.unresolved_conflicts().next().is_some();
    let blamed: BTreeSet<&str> = report.forks.iter().filter_map(|fork| Some(fork.cause()?.1)).collect();
    let is_blamed = expected.as_deref().is_some_and(|component| blamed.contains(component));
    let kinds = kinds(&case.fault);
    let story = report.root_cause.as_ref().map(|cause| cause.story()).unwrap_or_default();
    Grade {
        case: case.name.clone(),
        headline: report.headline(),
        rank: expected.as_deref().and_then(|component| rank(&report, component)),
        is_fault: case.is_fault,
        outcome: report.outcome,
        kind_is_right: (!kinds.is_empty()).then(|| kinds.contains(&report.anomaly_type)),
        says_the_reason: case.reason.as_ref().map(|reason| reason.is_match(&story)),
        warned: confidence == Some(Confidence::Low)
            || matches!(report.outcome, Outcome::Inconclusive | Outcome::Failed)
            || (has_conflict && blamed.len() > 1),
        is_a_side: has_conflict && is_blamed && blamed.len() <= FEW_SIDES,
        calls: report.usage.llm_calls,
        seconds: began.elapsed().as_secs_f64(),
        expected,
        confidence,
        probability: report.root_cause.as_ref().and_then(|cause| cause.probability),
        has_conflict,
    }
}

/// What a case teaches a fit. `None` unless it has a labelled component and any candidate.
pub(crate) async fn lesson(engine: &Engine, case: &Case, with_alert: bool) -> Option<Lesson> {
    let component = case.component.as_deref()?;
    let candidates = diagnose(engine, case, with_alert).await.ok()?.candidates;
    (!candidates.is_empty()).then(|| Lesson::new(&candidates, component, &kinds(&case.fault)))
}

async fn diagnose(engine: &Engine, case: &Case, with_alert: bool) -> Result<Report, SourceError> {
    let mut telemetry = FolderSource::new(&case.path).read(&engine.config).await?;
    if !with_alert {
        telemetry.alerts.clear();
    }
    run_cycle(engine, &telemetry).await
}

/// A failed diagnosis still lists suspects, and gets no credit for them.
fn rank(report: &Report, component: &str) -> Option<usize> {
    if report.outcome == Outcome::Failed {
        return None;
    }
    report.suspects.iter().position(|suspect| suspect.component == component).map(|at| at + 1)
}

/// The types that are right for a label: an `anomaly_type`, or the usual name of an injected fault.
fn kinds(fault: &str) -> Vec<AnomalyType> {
    use AnomalyType::*;
    match fault {
        "cpu" => vec![CpuSaturation],
        "memory" => vec![MemoryPressure],
        "disk" => vec![DiskPressure],
        "delay" => vec![LatencySpike, NetworkFault],
        "loss" => vec![NetworkFault],
        "error" => vec![ErrorBurst],
        name => serde_json::from_value(name.into()).into_iter().filter(|kind| *kind != Unknown).collect(),
    }
}
