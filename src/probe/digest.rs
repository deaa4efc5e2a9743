//! Hashes the raw data behind a source. No detection goes into a digest, so any later release can compare it.
//!
//! Data after the window's end is left out, so that a file may grow without having "changed".

use std::collections::BTreeMap;

use crate::{
    record::{
        Change, Condition, Document, LogLine, Probe, ProbeStatus, Series, SourceRecord, Span, Telemetry, Tool, Window,
        digest,
    },
    source,
};

pub(super) fn of_series<'a>(series: impl Iterator<Item = &'a Series>, window: Window) -> String {
    let points = series.flat_map(|series| series.points().take_while(|(time, _)| *time <= window.end.as_millisecond()));
    digest(points.flat_map(|(time, value)| [time.to_le_bytes(), value.to_le_bytes()]))
}

/// The series that a document's `digest` covers, if the document names them all.
pub(super) fn listed_series(document: &Document) -> Vec<&str> {
    let lists_all = matches!(document.probe, Some(Probe::Metrics { .. })) && document.status == ProbeStatus::Found;
    let names = document.raw_output.lines().filter_map(|line| Some(line.rsplit_once(" baseline=")?.0));
    names.filter(|_| lists_all && document.digest.is_some()).collect()
}

/// Gives each source that does not list its series the digest of the data that it sums up.
pub(crate) fn add_digests(sources: &mut [SourceRecord], first_reading: &Telemetry, window: Window) {
    let mut digests = Digests::new(first_reading, window);
    for SourceRecord { document, .. } in sources {
        if document.status != ProbeStatus::Blind && listed_series(document).is_empty() {
            document.data_digest = digests.behind(document);
        }
    }
}

/// The digests of one reading. Each is worked out once, since many sources share one.
pub(super) struct Digests<'a> {
    telemetry: &'a Telemetry,
    window: Window,
    known: BTreeMap<(Tool, String), String>,
}

impl<'a> Digests<'a> {
    pub(super) fn new(telemetry: &'a Telemetry, window: Window) -> Self {
        Self { telemetry, window, known: BTreeMap::new() }
    }

    /// `None` for a document that is not of the telemetry, or whose look or tool call the reading does not hold.
    pub(super) fn behind(&mut self, document: &Document) -> Option<String> {
        let Self { telemetry, window, .. } = *self;
        let tool = document.tool_name;
        let component = match document.probe.as_ref()? {
            Probe::Runbook { .. } | Probe::Search { .. } | Probe::Report { .. } => return None,
            probe @ Probe::External { .. } => {
                return Some(digest([&telemetry.closer.tools().answer(probe)?.raw_output]));
            }
            Probe::Closer { component, look } => {
                return Some(of_data(&telemetry.closer.given(*look, component)?, tool, component, window));
            }
            // A workload's fault may lie in any object of the cluster.
            Probe::Objects { .. } => "",
            _ => document.component.as_deref()?,
        };
        let known = self.known.entry((tool, component.to_owned()));
        Some(known.or_insert_with(|| of_data(telemetry, tool, component, window)).clone())
    }
}

/// The order in which a reader happens to give things does not count.
fn of_data(telemetry: &Telemetry, tool: Tool, component: &str, window: Window) -> String {
    let end = window.end.as_millisecond();
    let mut parts: Vec<String> = match tool {
        Tool::Metrics => {
            let series = telemetry.series.iter().filter(|series| series.component == component);
            let has_values = |series: &&Series| series.points().next().is_some_and(|(time, _)| time <= end);
            let points = series.filter(has_values).map(|series| of_series([series].into_iter(), window));
            let states = telemetry.conditions.iter().filter(|condition| condition.component == component);
            points.chain(states.map(|Condition { text, .. }| text.clone())).collect()
        }
        Tool::Logs => {
            let lines = telemetry.logs.get(component).into_iter().flatten().filter(|line| line.time <= end);
            let bytes = lines.flat_map(|LogLine { text, .. }| [text.as_bytes(), b"\n"]);
            vec![digest(bytes)]
        }
        Tool::Traces => {
            let spans = telemetry.spans.get(component).into_iter().flatten().filter(|span| span.start <= end);
            let line = |span: &Span| format!("{} {} {:.1} {}", span.trace(), span.id(), span.duration_ms, span.failed);
            spans.map(line).collect()
        }
        Tool::Changes => {
            let is_its_own = |change: &&Change| change.component == component && change.time <= window.end;
            let changes = telemetry.changes.iter().flatten().filter(is_its_own);
            changes.map(|change| format!("{} {}", change.time.as_second(), change.description)).collect()
        }
        Tool::Topology => {
            let calls = telemetry.calls.iter().filter(|(caller, callee)| caller == component || callee == component);
            calls.map(|(caller, callee)| format!("{caller} {callee}")).collect()
        }
        Tool::Cluster => {
            Vec::from_iter(telemetry.cluster.iter().map(|cluster| digest(source::cluster_as_json(cluster))))
        }
        Tool::Corpus | Tool::Report | Tool::External | Tool::Other => Vec::new(),
    };
    parts.sort_unstable();
    parts.dedup();
    digest(parts.into_iter().map(|part| part + "\n"))
}
