//! Answers a probe of a component's metrics.

use super::{
    digest,
    document::{SHOWN, blind, found, in_units, second, wanted},
};
use crate::{
    config::Rules,
    detect::Analysis,
    record::{Called, Content, Detail, Document, Finding, ProbeStatus, Query, Series, Signal, Tool, figures},
    text::listed,
};

/// A document for each signal that moved, then one for all that stayed steady.
pub(super) fn metrics(analysis: &Analysis, component: &str, signals: &[Signal]) -> Vec<Document> {
    let groups = by_signal(wanted(analysis, component, signals).filter(|finding| finding.tool() == Tool::Metrics));
    if groups.is_empty() {
        return blind(
            Tool::Metrics,
            format!("{component} has no such series with values both before and after the onset"),
        );
    }
    let (moved, steady): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group[0].moved());
    let mut documents: Vec<Document> = moved.into_iter().map(|group| of_moved_signal(analysis, group)).collect();
    if !steady.is_empty() {
        documents.push(of_steady_signals(analysis, component, steady));
    }
    documents
}

/// The groups, and the findings within each, keep their order: the weightiest first.
fn by_signal<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        match groups.iter_mut().find(|group| group[0].signal == finding.signal) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn of_moved_signal(analysis: &Analysis, mut group: Vec<&Finding>) -> Document {
    group.retain(|finding| finding.moved());
    let shown = &group[..group.len().min(SHOWN)];
    Document {
        truncated: group.len() > SHOWN,
        digest: Some(digest(analysis, shown)),
        queries: queries(analysis, shown),
        called: called(analysis, group[0]),
        by_line: shown.iter().copied().cloned().collect(),
        ..found(Tool::Metrics, group[0], lines(shown))
    }
}

fn called(analysis: &Analysis, finding: &Finding) -> Option<Called> {
    let series = analysis.series_of(finding)?;
    let title = Rules(&analysis.config).title(&series.metric)?;
    let is_per_second = Series::stem(&series.metric).ends_with("per-second");
    Some(Called { title, seen_by: series.caller.clone(), is_per_second })
}

/// It counts all the series, and shows one of each signal.
fn of_steady_signals(analysis: &Analysis, component: &str, mut groups: Vec<Vec<&Finding>>) -> Document {
    groups.sort_by_key(|group| group[0].signal);
    let all = groups.concat();
    let samples: Vec<&Finding> = groups.iter().map(|group| group[0]).collect();
    let names = listed(samples.iter().map(|finding| finding.signal.noun()));
    let raw_output = format!("{component}: {} series of {names} compared, 0 moved\n{}", all.len(), lines(&samples));
    Document {
        queries: queries(analysis, &samples),
        // The line with the count takes the first sample's chart.
        by_line: samples[..1].iter().chain(&samples).copied().cloned().collect(),
        content: Content::Steady(samples.iter().map(|finding| finding.signal).collect()),
        ..Document::new(Tool::Metrics, ProbeStatus::Empty, raw_output)
    }
}

pub(super) fn lines(findings: &[&Finding]) -> String {
    findings.iter().map(|finding| line(finding)).collect::<Vec<_>>().join("\n")
}

pub(super) fn queries(analysis: &Analysis, findings: &[&Finding]) -> Vec<Query> {
    let all = &analysis.telemetry.series;
    let series = |finding: &&Finding| {
        finding
            .levels()
            .map(|levels| &all[levels.series])
            .or_else(|| all.iter().find(|series| series.component == finding.component))
    };
    let mut queries: Vec<Query> =
        findings.iter().filter_map(series).filter_map(|series| series.origin.as_deref().cloned()).collect();
    queries.dedup();
    queries
}

fn line(finding: &Finding) -> String {
    let name = finding.name.replace(['\n', '\r'], " ");
    if let Detail::Condition(text) = &finding.detail {
        return format!("{name}: {text}");
    }
    let Some(levels) = finding.levels() else { return format!("{name} no_samples_since={}", second(finding.since)) };
    let unit = if levels.scale.per_second {
        "/s"
    } else if levels.scale.of_requests {
        "%"
    } else {
        ""
    };
    let (before, during) = figures::pair(levels.before, levels.during);
    let line = format!("{name} baseline={before}{unit} incident={during}{unit}");
    if !finding.moved() {
        return line;
    }
    let is_stated = |full: &f64| finding.signal.can_run_out() && ![1.0, 100.0].contains(full);
    let limit = levels.scale.full.filter(is_stated).map(|full| format!(" limit={}", figures::pair(full, full).0));
    let of_requests = levels.scale.of_requests.then(|| " of requests".to_owned());
    let in_units = in_units(levels.scale.unit, levels.before, levels.during);
    format!("{line}{} since={}{in_units}", limit.or(of_requests).unwrap_or_default(), second(finding.since))
}

fn digest(analysis: &Analysis, findings: &[&Finding]) -> String {
    let series =
        findings.iter().filter_map(|finding| finding.levels()).map(|levels| &analysis.telemetry.series[levels.series]);
    digest::of_series(series, analysis.window)
}
