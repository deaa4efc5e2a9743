//! Failing dependency: the component that the errors name or lead to, even if it is silent or unmonitored.
//!
//! It predicts that its callers fail, and that nothing which it calls does.

use super::Search;
use crate::{
    cause::{draft::Draft, scene::Scene, trouble::Kind},
    record::{AnomalyType, Look, Measure, Signal, Tool},
    text::listed,
};

pub(super) const SEARCH: Search = Search {
    id: "dependency",
    statement: "A dependency is failing",
    signals: &Signal::FAILURES,
    changes: false,
    look: Look::Logs,
    find: |scene| scene.likeliest(Kind::Failing).into_iter().filter_map(|at| explain(scene, at)).collect(),
};

/// The witnesses that a sentence names.
const WITNESSES: usize = 3;

pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    let failing = &scene.troubles[at];
    let component = failing.component;
    let lead = failing.lead()?;
    let mut witnesses: Vec<&str> = Vec::new();
    for shift in &failing.complaints {
        if witnesses.len() < WITNESSES && !witnesses.contains(&shift.component.as_str()) {
            witnesses.push(&shift.component);
        }
    }
    let mechanism = match lead.named_callee() {
        Some(_) if lead.anomaly_type() == AnomalyType::Unavailable => {
            format!("{component} cannot be reached: the errors of {} point to it.", listed(witnesses))
        }
        Some(_) => format!("Calls to {component} fail: the errors of {} point to it.", listed(witnesses)),
        None if lead.measure() == Some(Measure::Calls) => {
            format!("Requests to {component} now make different calls than before.")
        }
        None if lead.tool() == Tool::Logs => format!("{component} logs errors in its own work."),
        None => format!("Requests fail in {component}."),
    };
    let mut draft = Draft::new(scene, at, lead, mechanism);
    draft.evidence.extend(failing.findings.first().into_iter().chain(failing.complaints.first()));
    draft.add_own_symptoms(scene, failing.force());
    draft.says_why = false;
    Some(draft.in_its_own_terms(scene))
}
