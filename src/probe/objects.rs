//! Answers the probe of a component's Kubernetes objects.

use super::document::{SHOWN, blind, found};
use crate::{
    detect::Analysis,
    record::{Content, Document, ProbeStatus, Signal, Tool},
};

/// A document for each fault: its reason, its facts on a line each, and then the command that shows them.
pub(super) fn objects(analysis: &Analysis, component: &str) -> Vec<Document> {
    let faults: Vec<_> = analysis.moved(component).filter_map(|finding| Some((finding, finding.fault()?))).collect();
    let documents = faults.iter().take(SHOWN).map(|(finding, fault)| Document {
        truncated: faults.len() > SHOWN,
        since: fault.since,
        ..found(
            Tool::Cluster,
            finding,
            format!("{} on {component}\n{}\n{}", fault.reason, fault.facts.join("\n"), fault.confirmation()),
        )
    });
    let state = analysis.telemetry.examined.as_ref().and_then(|examined| examined.components.get(component));
    match state {
        _ if !faults.is_empty() => documents.collect(),
        Some(state) => {
            let content = Content::Steady(vec![Signal::Availability, Signal::Restarts]);
            vec![Document { content, ..Document::new(Tool::Cluster, ProbeStatus::Empty, state.clone()) }]
        }
        None => blind(Tool::Cluster, format!("{component} is no workload or node of a known cluster")),
    }
}
