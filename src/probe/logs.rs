//! Answers a probe of a component's log.

use std::collections::BTreeMap;

use super::document::{SHOWN, blind, found, in_units, second, wanted};
use crate::{
    detect::Analysis,
    record::{Content, Detail, Document, Finding, LogLine, ProbeStatus, Signal, Tool, figures},
};

pub(super) fn logs(analysis: &Analysis, component: &str, signals: &[Signal]) -> Vec<Document> {
    let window = analysis.window.onset.as_millisecond()..=analysis.window.end.as_millisecond();
    let lines = LogLine::total(
        analysis.telemetry.logs.get(component).into_iter().flatten().filter(|line| window.contains(&line.time)),
    );
    let queries = || Vec::from_iter(analysis.telemetry.log_origin.as_deref().cloned());
    let mut patterns: Vec<&Finding> =
        wanted(analysis, component, signals).filter(|finding| finding.tool() == Tool::Logs).collect();
    if lines == 0 && patterns.is_empty() {
        return blind(Tool::Logs, format!("{component} has no log lines from the time of the incident"));
    }
    // A flood of one complaint must not crowd out the single line that names the fault.
    let mut seen: BTreeMap<(Signal, Option<&str>), usize> = BTreeMap::new();
    patterns.sort_by_cached_key(|finding| {
        *seen.entry((finding.signal, finding.named_callee())).and_modify(|count| *count += 1).or_default()
    });
    let shown = SHOWN.max(seen.len());
    let documents = patterns.iter().take(shown).map(|finding| Document {
        queries: queries(),
        truncated: patterns.len() > shown,
        ..found(Tool::Logs, finding, logged(finding))
    });
    let documents: Vec<Document> = documents.collect();
    if !documents.is_empty() {
        return documents;
    }
    let raw_output = format!("{component} log: lines_during={lines} matching_new_or_surging_complaints=0");
    vec![Document {
        queries: queries(),
        content: Content::Steady(signals.to_vec()),
        ..Document::new(Tool::Logs, ProbeStatus::Empty, raw_output)
    }]
}

fn logged(finding: &Finding) -> String {
    let component = &finding.component;
    match &finding.detail {
        Detail::Log { before, during, example, gist, .. } => {
            let names = finding.named_callee().map_or(String::new(), |callee| format!(" points_to={callee}"));
            let error = if example.contains(gist.as_str()) { String::new() } else { format!("\n{gist}") };
            format!("{component} log pattern: lines_before={before} lines_during={during}{names}\n{example}{error}")
        }
        Detail::Durations { before, during, unit, example, .. } => {
            let (usual, level) = figures::pair(*before, *during);
            let in_units = in_units(*unit, *before, *during);
            format!("{component} log pattern: median_duration baseline={usual} incident={level}{in_units}\n{example}")
        }
        _ => format!("{component} log: no_lines_since={}", second(finding.since)),
    }
}
