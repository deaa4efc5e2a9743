//! Sends each probe to the code that answers it.

use std::sync::Arc;

use super::{
    calls::calls, changes::changes, closer, document::blind, logs::logs, metrics::metrics, objects, report,
    traces::traces,
};
use crate::{
    corpus,
    corpus::Corpus,
    detect::Analysis,
    pool,
    record::{Document, Probe, Tool},
};

/// Asks a live server or a model for whatever the probe needs, and then answers it.
pub(crate) async fn ask(
    probe: &Probe,
    analysis: Option<Arc<Analysis>>,
    known: Option<report::Known<'_>>,
    corpus: &Arc<Corpus>,
) -> Vec<Document> {
    if let (Probe::Report { part }, Some(known)) = (probe, known) {
        return vec![Document { probe: Some(probe.clone()), ..report::read(known, *part, analysis.as_deref()) }];
    }
    if let Probe::Search { query } = probe {
        return corpus
            .search(query)
            .await
            .into_iter()
            .map(|document| Document { probe: Some(probe.clone()), ..document })
            .collect();
    }
    if let Some(analysis) = &analysis {
        closer::fetch(probe, analysis).await;
    }
    let probe = probe.clone();
    let corpus = corpus.clone();
    pool::compute(move || answer(&probe, analysis.as_deref(), &corpus)).await
}

/// Never an empty list: a probe that finds nothing, or cannot see, says so in a document.
pub(super) fn answer(probe: &Probe, analysis: Option<&Analysis>, corpus: &Corpus) -> Vec<Document> {
    let (mut documents, component) = match (probe, analysis) {
        (Probe::Runbook { anomaly_type }, _) => (vec![corpus::next_steps(*anomaly_type)], None),
        (Probe::Search { query }, _) => (corpus.answers(query, None), None),
        (Probe::Report { .. }, _) => (blind(Tool::Report, "there is no report to read".into()), None),
        (_, None) => (blind(Tool::Other, "a question has no telemetry".into()), None),
        (Probe::Metrics { component, signals }, Some(analysis)) => {
            (metrics(analysis, component, signals), Some(component))
        }
        (Probe::Logs { component, signals }, Some(analysis)) => (logs(analysis, component, signals), Some(component)),
        (Probe::Traces { component, signals }, Some(analysis)) => {
            (traces(analysis, component, signals), Some(component))
        }
        (Probe::Changes { component }, Some(analysis)) => (changes(analysis, component), Some(component)),
        (Probe::Objects { component }, Some(analysis)) => (objects::objects(analysis, component), Some(component)),
        (Probe::Closer { component, look }, Some(analysis)) => {
            (closer::closer(analysis, component, *look), Some(component))
        }
        (Probe::External { tool, .. }, Some(analysis)) => {
            let answer = analysis.telemetry.closer.tools().answer(probe).cloned();
            (
                answer.map_or_else(|| blind(Tool::External, format!("{tool} cannot be called")), |answer| vec![answer]),
                None,
            )
        }
        (Probe::Calls { component }, Some(analysis)) => (vec![calls(analysis, component)], Some(component)),
    };
    for document in &mut documents {
        document.probe = Some(probe.clone());
        document.component = component.cloned();
    }
    documents
}
