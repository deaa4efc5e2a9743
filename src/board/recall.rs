//! Answers a research call from what the board remembers.

use super::{
    Board,
    entry::{Citation, Entry, Passage, ResearchCall},
    likeness::jaccard,
};
use crate::{
    corpus::topic,
    reasoner::{Notes, Research},
    record::{Evidence, SourceRecord, Statement},
};

/// The Jaccard similarity from which two questions are on one topic.
const SAME_TOPIC: f64 = 0.5;

impl Board {
    /// An earlier finding on this topic, if its research read every passage that this one would.
    pub(crate) fn recall(&self, reasoner: &str, request: &Research) -> Option<Notes> {
        let reading = self.nearest_reading(reasoner, request)?;
        let sources = &request.sources;
        let mut entries: Vec<&Entry> = reading.findings.iter().filter_map(|key| self.entry(key)).collect();
        // The statements follow the order of today's sources, as those of fresh research would.
        entries.sort_by_key(|entry| entry.evidence.first().and_then(|cited| place_of(cited, sources)));
        Some(Notes::new(entries.into_iter().filter_map(|entry| restated(entry, sources)).collect()))
    }

    /// Of the readings that could stand in for `request`, the one whose question was most like it.
    fn nearest_reading(&self, reasoner: &str, request: &Research) -> Option<&ResearchCall> {
        let offered = Passage::all_in(&request.sources).filter(|passages| !passages.is_empty())?;
        let asked = topic(&request.question);
        self.readings
            .iter()
            .filter(|reading| reading.reasoner == reasoner && offered.is_subset(&reading.passages))
            .map(|reading| (jaccard(&reading.topic, &asked), reading))
            .filter(|(likeness, _)| *likeness >= SAME_TOPIC)
            .max_by(|(one, _), (other, _)| one.total_cmp(other))
            .map(|(_, reading)| reading)
    }
}

/// Which of `sources` has the quote, in the same version of its document.
fn place_of(cited: &Citation, sources: &[SourceRecord]) -> Option<usize> {
    sources.iter().position(|source| cited.is_in(&source.document))
}

/// The finding with its quotes under the ids of `sources`, or `None` if they lack one of the quotes.
fn restated(entry: &Entry, sources: &[SourceRecord]) -> Option<Statement> {
    let mut evidence = Vec::new();
    for cited in &entry.evidence {
        let source = &sources[place_of(cited, sources)?];
        evidence.push(Evidence::new(source.source_id.clone(), &cited.quote));
    }
    Some(Statement::new(&entry.answer, evidence))
}
