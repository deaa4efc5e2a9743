//! Compares the digests in a saved report with its data, to see whether a source has changed since.

use super::digest::{Digests, listed_series, of_series};
use crate::{
    config::Config,
    corpus::Corpus,
    detect::tidy,
    record::{Answer, Claim, Document, ProbeStatus, Report, Series, SourceId, SourceRecord, Telemetry, Tool},
    source::mask,
    text::listed,
};

#[derive(Default)]
pub(crate) struct Compared {
    /// One for each source that has changed, with the claims that rest on it.
    pub(crate) problems: Vec<String>,
    /// The sources that have no digest.
    pub(crate) not_compared: Vec<SourceId>,
}

pub(crate) fn compare_sources(report: &Report, mut telemetry: Telemetry, config: &Config) -> Compared {
    let mut compared = Compared::default();
    let Some(window) = report.window else {
        compared.not_compared = report.sources.iter().map(|source| source.source_id.clone()).collect();
        return compared;
    };
    mask(&mut telemetry, config);
    tidy(&mut telemetry, config);
    let fetched: Vec<Series> = telemetry.closer.fetched().values().flat_map(|look| look.series.clone()).collect();
    let named = |name: &str| {
        telemetry.series.iter().chain(&fetched).find(|series| series.name.replace(['\n', '\r'], " ") == name)
    };
    let mut digests = Digests::new(&telemetry, window);
    for source in report.sources.iter().filter(|source| is_of_the_data(&source.document)) {
        let saved = &source.document;
        let names = listed_series(saved);
        let is_same = if saved.data_digest.is_some() {
            saved.data_digest == digests.behind(saved)
        } else if !names.is_empty() {
            saved.digest == Some(of_series(names.into_iter().filter_map(named), window))
        } else {
            compared.not_compared.push(source.source_id.clone());
            continue;
        };
        if !is_same {
            compared.problems.push(problem(source, &report.claims));
        }
    }
    compared
}

fn is_of_the_data(document: &Document) -> bool {
    document.tool_name != Tool::Corpus && document.status != ProbeStatus::Blind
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
