//! What the answers to all probes have in common.

use jiff::Timestamp;

use crate::{
    detect::Analysis,
    record::{Content, Document, Finding, ProbeStatus, Signal, Tool, Unit},
};

/// The most series, patterns or changes that one result shows.
pub(super) const SHOWN: usize = 4;

/// A component's findings of these signals, or of all if none is named.
pub(super) fn wanted<'a>(
    analysis: &'a Analysis,
    component: &str,
    signals: &'a [Signal],
) -> impl Iterator<Item = &'a Finding> {
    analysis.compared(component).iter().filter(move |finding| signals.is_empty() || signals.contains(&finding.signal))
}

pub(super) fn blind(tool: Tool, reason: String) -> Vec<Document> {
    vec![Document::new(tool, ProbeStatus::Blind, reason)]
}

pub(super) fn found(tool: Tool, finding: &Finding, raw_output: String) -> Document {
    Document {
        signal: Some(finding.signal),
        names: finding.named_callee().map(str::to_owned),
        since: Some(finding.since),
        content: Content::Moved(Box::new(finding.clone())),
        ..Document::new(tool, ProbeStatus::Found, raw_output)
    }
}

pub(super) fn second(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// Two levels as a claim will write them, where that differs from how the series has them.
pub(super) fn in_units(unit: Unit, before: f64, during: f64) -> String {
    let pair = unit.pair(before, during).filter(|_| unit.has_multiples());
    pair.map_or(String::new(), |(before, during)| format!(" ({before} to {during})"))
}
