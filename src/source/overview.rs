//! Says how a reading was understood.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::{
    config::{Config, Rules},
    record::{LogLine, Telemetry, cluster::Cluster},
    text::{counted, listed, some_of},
};

const LISTED_COMPONENTS: usize = 40;
const LISTED_METRICS: usize = 8;
const LISTED_LOGS: usize = 100;

/// Lines for a person, each with its subject.
pub(crate) fn overview(telemetry: &Telemetry, config: &Config) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    lines.extend(components(telemetry).map(|line| ("components", line)));
    lines.extend(series(telemetry).map(|line| ("metrics", line)));
    lines.extend(metrics_by_kind(telemetry, config).map(|line| ("metrics", line)));
    lines.extend(logs(telemetry).map(|line| ("logs", line)));
    lines.extend(spans(telemetry).map(|line| ("traces", line)));
    if let Some(cluster) = &telemetry.cluster {
        lines.push(("cluster", objects(cluster)));
    }
    if !telemetry.calls.is_empty() {
        lines.push(("topology", counted(telemetry.calls.len(), "call")));
    }
    if let Some(changes) = &telemetry.changes {
        lines.push(("changes", counted(changes.len(), "change")));
    }
    if let Some(first) = telemetry.alerts.first() {
        lines.push(("alerts", format!("{}, from {}", counted(telemetry.alerts.len(), "alert"), first.starts_at)));
    }
    lines.extend(telemetry.notes.iter().map(|note| ("note", note.clone())));
    lines
}

/// `None` for a cluster alone, whose components are known only once it is examined.
fn components(telemetry: &Telemetry) -> Option<String> {
    let mut names: BTreeSet<&String> = telemetry.logs.keys().chain(telemetry.spans.keys()).collect();
    names.extend(telemetry.series.iter().map(|series| &series.component));
    names.extend(telemetry.conditions.iter().map(|condition| &condition.component));
    if names.is_empty() && telemetry.cluster.is_some() {
        return None;
    }
    let names: Vec<String> = names.into_iter().cloned().collect();
    Some(format!("{}: {}", names.len(), some_of(&names, LISTED_COMPONENTS)))
}

fn series(Telemetry { series, .. }: &Telemetry) -> Option<String> {
    let ends = series.iter().flat_map(|series| [series.points().next(), series.points().next_back()]);
    let times = ends.flatten().map(|(time, _)| time);
    (!series.is_empty()).then(|| format!("{} series {}", series.len(), time_range(times)))
}

fn metrics_by_kind(telemetry: &Telemetry, config: &Config) -> impl Iterator<Item = String> {
    let metrics: BTreeSet<&String> = telemetry.series.iter().map(|series| &series.metric).collect();
    let mut by_kind: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for metric in metrics {
        let kind = Rules(config).metric(metric).map_or("ignored", |meaning| meaning.signal.noun());
        by_kind.entry(kind).or_default().push(metric.clone());
    }
    by_kind.into_iter().map(|(kind, metrics)| format!("{kind}: {}", some_of(&metrics, LISTED_METRICS)))
}

fn logs(telemetry: &Telemetry) -> impl Iterator<Item = String> {
    let listed = telemetry.logs.iter().filter(|(_, entries)| !entries.is_empty()).take(LISTED_LOGS);
    listed.map(|(component, entries)| {
        let range = time_range(entries.iter().map(|line| line.time));
        format!("{component}: {} entries {range}", LogLine::total(entries))
    })
}

fn spans(telemetry: &Telemetry) -> Option<String> {
    let starts = telemetry.spans.values().flatten().map(|span| span.start);
    let count = starts.clone().count();
    (count > 0).then(|| format!("{} {}", counted(count, "span"), time_range(starts)))
}

fn objects(cluster: &Cluster) -> String {
    let parts = [
        counted(cluster.nodes.len(), "node"),
        counted(cluster.pods.len(), "pod"),
        counted(cluster.services.len(), "Service"),
        counted(cluster.events.len(), "event"),
    ];
    format!("{} at {:.0}, with {}", counted(cluster.size(), "object"), cluster.view.seen_at, listed(parts))
}

/// `times` are epoch milliseconds.
fn time_range(times: impl Iterator<Item = i64>) -> String {
    let mut first = i64::MAX;
    let mut last = i64::MIN;
    for time in times {
        first = first.min(time);
        last = last.max(time);
    }
    let [first, last] = [first, last].map(|time| Timestamp::from_millisecond(time).unwrap_or_default());
    format!("from {first:.0} to {last:.0}")
}
