//! Asks a saved report's probes again, to see whether their sources have changed since.

use super::{answer::answer, earlier};
use crate::{
    config::Config,
    corpus::Corpus,
    detect::{compare, tidy},
    record::{ANALYSIS, Answer, Claim, Document, Report, SourceRecord, Telemetry, Tool, listed},
    source::mask,
};

/// A problem for each source of `report` that `telemetry` no longer gives, with the claims that rest on it.
pub(crate) fn changed_sources(report: &Report, mut telemetry: Telemetry, config: &Config) -> Vec<String> {
    let Some(window) = report.window else {
        return Vec::from_iter(
            (!report.sources.is_empty()).then(|| "the report has no window to read its sources in".into()),
        );
    };
    mask(&mut telemetry, config);
    let read = report.sources.iter().filter(|source| source.document.tool_name != Tool::Corpus);
    let mut changed: Vec<&SourceRecord> = read.collect();
    if report.analysis != ANALYSIS {
        let data = earlier::Data { telemetry: &telemetry, window, config };
        changed.retain(|source| !data.still_holds(&source.document));
    }
    // Most answers are the same in every version of the analysis.
    tidy(&mut telemetry, config);
    let analysis = compare(telemetry, window, config);
    let still_given = |saved: &Document| {
        let same = |fresh: &Document| {
            (&fresh.raw_output, &fresh.digest, fresh.status) == (&saved.raw_output, &saved.digest, saved.status)
        };
        saved.probe.as_ref().is_some_and(|probe| answer(probe, Some(&analysis), &Corpus::default()).iter().any(same))
    };
    changed.retain(|source| !still_given(&source.document));
    changed.into_iter().map(|source| problem(source, &report.claims)).collect()
}

/// A problem for each passage of `answer` that is no longer in its document.
pub(crate) fn changed_passages(answer: &Answer, corpus: &Corpus) -> Vec<String> {
    answer
        .sources
        .iter()
        .filter(|source| source.document.tool_name == Tool::Corpus && !corpus.still_has(&source.document))
        .map(|source| problem(source, &answer.claims))
        .collect()
}

fn problem(changed: &SourceRecord, claims: &[Claim]) -> String {
    let id = &changed.source_id;
    let citing = claims.iter().filter(|claim| claim.evidence.iter().any(|cited| cited.source_id == *id));
    match listed(citing.map(|claim| claim.claim_id.as_str())) {
        claims if claims.is_empty() => format!("source {id} has changed; no claim cites it"),
        claims => format!("claim {claims}: its source {id} has changed"),
    }
}
