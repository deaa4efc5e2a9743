//! Answers a probe of a component's traces.

use super::document::{blind, found, in_units, wanted};
use crate::{
    detect::Analysis,
    record::{Content, Detail, Document, Measure, ProbeStatus, Signal, Tool, Unit, figures},
};

/// The furthest move of each measure or, if none moved, the steady figures.
pub(super) fn traces(analysis: &Analysis, component: &str, signals: &[Signal]) -> Vec<Document> {
    let mut documents = Vec::new();
    let mut seen = Vec::new();
    for shift in wanted(analysis, component, signals) {
        let Detail::Spans { measure, before, during, requests: [earlier, later], example, .. } = &shift.detail else {
            continue;
        };
        let what = match measure {
            Measure::OwnTime => "median_own_ms",
            Measure::Transit => "median_transit_ms",
            Measure::Failures => "percent_failed",
            Measure::Calls => "percent_calling",
        };
        let is_time = shift.moved() && shift.signal == Signal::Latency;
        let in_units = if is_time { in_units(Unit::MILLISECONDS, *before, *during) } else { String::new() };
        let (before, during) = figures::pair(*before, *during);
        let line = format!(
            "{component} traces of {}: {what} baseline={before} incident={during} requests={earlier}+{later}{in_units}",
            shift.name
        );
        if shift.moved() && !seen.contains(measure) {
            seen.push(*measure);
            documents.push(found(Tool::Traces, shift, format!("{line}\n{example}")));
        } else if documents.is_empty() {
            return vec![Document {
                content: Content::Steady(vec![shift.signal]),
                ..Document::new(Tool::Traces, ProbeStatus::Empty, line)
            }];
        }
    }
    if documents.is_empty() {
        return blind(Tool::Traces, format!("{component} has no such spans both before and after the onset"));
    }
    documents
}
