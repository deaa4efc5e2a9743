//! What a board holds. The names of these fields are those of the board file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::record::{Document, FindingSummary, ProbeStatus, SourceRecord, Tool, digest};

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) key: String,
    pub(super) answer: String,
    pub(super) evidence: Vec<Citation>,
    /// The questions that it answered.
    pub(super) topics: BTreeSet<String>,
    /// The findings that its research was shown.
    pub(super) derived_from: BTreeSet<String>,
    /// An earlier finding that says the same in other words. While that stands, this is one more source for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) same_as: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Citation {
    #[serde(flatten)]
    pub(super) passage: Passage,
    pub(super) location: String,
    pub(super) quote: String,
}

/// One passage of one version of a document.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Passage {
    pub(super) evidence_id: String,
    pub(super) document: String,
    pub(super) document_digest: String,
}

/// One research call: what it was asked, what it read, and what it found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ResearchCall {
    pub(super) reasoner: String,
    pub(super) topic: BTreeSet<String>,
    pub(super) passages: BTreeSet<Passage>,
    pub(super) findings: Vec<String>,
}

impl Passage {
    /// The passages that were found, or `None` if anything else was read too.
    pub(super) fn all_in(sources: &[SourceRecord]) -> Option<BTreeSet<Self>> {
        let found_nothing =
            |document: &&Document| document.tool_name == Tool::Corpus && document.status == ProbeStatus::Empty;
        let documents = sources.iter().map(|source| &source.document);
        documents.filter(|document| !found_nothing(document)).map(Self::of).collect()
    }

    /// Gives `None` for telemetry, which is never remembered.
    pub(super) fn of(document: &Document) -> Option<Self> {
        let (origin, document_digest) = document.origin.clone().zip(document.digest.clone())?;
        Some(Self { evidence_id: digest([&origin, &document.raw_output]), document: origin, document_digest })
    }
}

impl Citation {
    pub(super) fn is_in(&self, document: &Document) -> bool {
        let is_its_version = document.origin.as_ref() == Some(&self.passage.document)
            && document.digest.as_ref() == Some(&self.passage.document_digest);
        is_its_version && document.raw_output.contains(&self.quote)
    }
}

impl Entry {
    pub(super) fn summary(&self) -> FindingSummary {
        let location = self.evidence.first().map(|cited| cited.location.clone()).unwrap_or_default();
        FindingSummary { key: self.key.clone(), answer: self.answer.clone(), location }
    }

    pub(super) fn passages(&self) -> BTreeSet<&Passage> {
        self.evidence.iter().map(|cited| &cited.passage).collect()
    }
}
