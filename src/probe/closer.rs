//! Answers a closer look, from what the server gave or a saved folder holds.

use super::{
    document::{blind, second},
    logs::logs,
    metrics::{lines, metrics, queries},
};
use crate::{
    config::Redactor,
    detect::{
        Analysis, compare,
        thresholds::{SOLID, TELLING},
    },
    record::{Content, Document, Finding, Look, LookRequest, Probe, ProbeStatus, Series, Telemetry, Tool},
    source::mask,
    text::listed,
};

/// The series of a component that are asked for again.
const SERIES: usize = 3;
const PARTS_NAMED: usize = 3;

/// Asks the live server for what `probe` needs, if it is a closer look.
pub(super) async fn fetch(probe: &Probe, analysis: &Analysis) {
    let Probe::Closer { component, look } = probe else { return };
    let moved = analysis.moved(component).filter(|finding| finding.weight >= SOLID).filter_map(Finding::levels);
    let series = moved.take(SERIES).map(|levels| analysis.telemetry.series[levels.series].clone()).collect();
    let request = LookRequest { look: *look, component: component.clone(), window: analysis.window, series };
    analysis.telemetry.closer.fetch(request, |telemetry| mask(telemetry, &analysis.config)).await;
}

pub(super) fn closer(analysis: &Analysis, component: &str, look: Look) -> Vec<Document> {
    let tool = match look {
        Look::Parts | Look::Finer | Look::Others => Tool::Metrics,
        Look::Logs => Tool::Logs,
        Look::Traces => Tool::Traces,
    };
    let Some(mut fetched) = analysis.telemetry.closer.fetched().get(&(look, component.to_owned())).cloned() else {
        return blind(tool, format!("no server can be asked for more of {component}"));
    };
    if let Some(reason) = fetched.blind_spots.pop() {
        return blind(tool, reason);
    }
    fetched.bygones.clone_from(&analysis.telemetry.bygones);
    for series in &mut fetched.series {
        component.clone_into(&mut series.component);
    }
    let document = match look {
        Look::Traces => slowest(&fetched, component, &Redactor::new(&analysis.config)),
        Look::Logs => return logs(&compare(fetched, analysis.window, &analysis.config), component, &[]),
        Look::Others => return metrics(&compare(fetched, analysis.window, &analysis.config), component, &[]),
        Look::Parts => parts(&compare(fetched, analysis.window, &analysis.config), component),
        Look::Finer => first_move(&compare(fetched, analysis.window, &analysis.config), component),
    };
    document.map_or_else(
        || blind(tool, format!("a closer look at {component} shows nothing more")),
        |document| vec![document],
    )
}

fn said(analysis: &Analysis, findings: &[&Finding], sentence: String) -> Document {
    let raw_output = lines(findings);
    Document {
        content: Content::Closer(sentence),
        queries: queries(analysis, &findings[..1]),
        ..Document::new(Tool::Metrics, ProbeStatus::Found, raw_output)
    }
}

/// The parts that moved, if others of the same series did not.
fn parts(analysis: &Analysis, component: &str) -> Option<Document> {
    let part = |finding: &Finding| Series::remark(&finding.name).map(str::to_owned);
    analysis.moved(component).filter(|lead| lead.weight >= SOLID).find_map(|lead| {
        let all = analysis
            .compared(component)
            .iter()
            .filter(|finding| Series::stem(&finding.name) == Series::stem(&lead.name));
        let (moved, calm): (Vec<&Finding>, Vec<&Finding>) =
            all.partition(|finding| finding.weight >= TELLING * lead.weight);
        // A series with an empty label is no part that anybody knows.
        let is_named = |finding: &&&Finding| part(finding).is_some_and(|part| !part.ends_with(' '));
        let spared = calm.iter().find(is_named).filter(|_| moved.len() <= PARTS_NAMED)?;
        let sentence = format!(
            "On {component}, it affects {} but not {}",
            listed(moved.iter().filter_map(|finding| part(finding))),
            part(spared)?
        );
        Some(said(analysis, &[&moved[..], &[spared]].concat(), sentence))
    })
}

fn first_move(analysis: &Analysis, component: &str) -> Option<Document> {
    let first =
        analysis.moved(component).filter(|finding| finding.weight >= SOLID).min_by_key(|finding| finding.since)?;
    Some(said(
        analysis,
        &[first],
        format!("At a finer step, {} on {component} began to move at {}", first.signal.noun(), second(first.since)),
    ))
}

fn slowest(fetched: &Telemetry, component: &str, redactor: &Redactor) -> Option<Document> {
    let span = fetched.spans.get(component)?.iter().max_by(|a, b| a.duration_ms.total_cmp(&b.duration_ms))?;
    let operation = redactor.mask(span.operation()).replace(['\n', '\r'], " ");
    let milliseconds = span.duration_ms.round();
    let raw_output =
        format!("{component} slowest span: {operation} duration_ms={milliseconds} trace_id={}", span.trace());
    let sentence =
        format!("The slowest traced request in {component} took {milliseconds} ms, in the trace {}", span.trace());
    Some(Document { content: Content::Closer(sentence), ..Document::new(Tool::Traces, ProbeStatus::Found, raw_output) })
}
