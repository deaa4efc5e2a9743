//! Answers a probe of whom a component calls, and who calls it.

use crate::{
    detect::Analysis,
    record::{Document, ProbeStatus, Tool},
};

const SHOWN: usize = 40;

/// Calls that are only assumed are left out, since they are no evidence.
pub(super) fn calls(analysis: &Analysis, component: &str) -> Document {
    let graph = &analysis.graph;
    let outgoing = graph.callees(component).map(|callee| (component, callee));
    let incoming = graph.callers(component).map(|caller| (caller, component));
    let known = outgoing.chain(incoming).filter(|(caller, callee)| !graph.is_assumed(caller, callee));
    let lines: Vec<String> = known.map(|(caller, callee)| format!("{caller} calls {callee}")).collect();
    if lines.is_empty() {
        return Document::new(Tool::Topology, ProbeStatus::Blind, format!("{component} is in no known call graph"));
    }
    let shown = lines[..lines.len().min(SHOWN)].join("\n");
    Document { truncated: lines.len() > SHOWN, ..Document::new(Tool::Topology, ProbeStatus::Found, shown) }
}
