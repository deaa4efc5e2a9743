//! Findings from the corpus, kept from one question to the next.
//!
//! It touches its own file.

mod entry;
mod file;
mod learn;
mod likeness;
mod recall;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::entry::{Entry, Passage, ResearchCall};
pub use self::file::BoardError;
use crate::record::{BoardConflict, Retraction};

/// What earlier questions found. A later question on the same topic and the same passages reuses it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    findings: Vec<Entry>,
    readings: Vec<ResearchCall>,
    /// Pairs of keys, the earlier first.
    conflicts: Vec<[String; 2]>,
}

impl Board {
    /// How many findings it holds.
    pub fn len(&self) -> usize {
        self.findings.iter().filter(|entry| entry.same_as.is_none()).count()
    }

    /// Whether it holds no finding.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    /// The contradictions among its findings, for a reviewer. One ends when either side's document is edited.
    pub fn conflicts(&self) -> Vec<BoardConflict> {
        let side = |key: &String| self.entry(key).map(Entry::summary);
        self.conflicts
            .iter()
            .filter_map(|[earlier, later]| Some(BoardConflict { a: side(earlier)?, b: side(later)? }))
            .collect()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.findings.iter().find(|entry| entry.key == key)
    }

    /// The keys of the findings whose research shared a term with `topic`.
    fn keys_on(&self, topic: &BTreeSet<String>) -> BTreeSet<&String> {
        let on_topic = self.readings.iter().filter(|reading| !reading.topic.is_disjoint(topic));
        on_topic.flat_map(|reading| &reading.findings).collect()
    }

    /// Removes the findings whose documents differ from `current`, and those derived from them.
    pub(crate) fn retract(&mut self, current: &BTreeMap<&str, &str>) -> Vec<Retraction> {
        let why_outdated = |passage: &Passage| why_outdated(passage, current);
        let mut retracted: Vec<Retraction> = Vec::new();
        let mut gone = BTreeSet::new();
        // A finding comes after those that it derives from, so one pass reaches them all.
        for entry in &self.findings {
            let derived = (!entry.derived_from.is_disjoint(&gone)).then_some("it was derived from a retracted finding");
            if let Some(reason) = entry.evidence.iter().find_map(|cited| why_outdated(&cited.passage)).or(derived) {
                gone.insert(entry.key.clone());
                retracted.push(Retraction { finding: entry.summary(), reason: reason.into() });
            }
        }
        self.readings.retain(|reading| reading.passages.iter().all(|passage| why_outdated(passage).is_none()));
        self.keep(|key| !gone.contains(key));
        retracted
    }

    /// Keeps the findings whose keys are `wanted`, and drops all that refers to any other.
    fn keep(&mut self, wanted: impl Fn(&String) -> bool) {
        self.findings.retain(|entry| wanted(&entry.key));
        // A finding whose twin has gone stands by itself again.
        for entry in &mut self.findings {
            entry.same_as.take_if(|twin| !wanted(twin));
        }
        self.readings.retain(|reading| reading.findings.iter().all(&wanted));
        self.conflicts.retain(|pair| pair.iter().all(&wanted));
    }
}

/// `current` has each document's digest, by its id.
fn why_outdated(passage: &Passage, current: &BTreeMap<&str, &str>) -> Option<&'static str> {
    match current.get(passage.document.as_str()) {
        None => Some("its document is no longer in the corpus"),
        Some(digest) => (*digest != passage.document_digest).then_some("its document has changed"),
    }
}
