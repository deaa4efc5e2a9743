//! What a reasoner says, before and after it is checked.

use serde::{Deserialize, Serialize};

use crate::record::{ClaimId, Evidence, SourceId};

/// How sure a claim or a verdict is. Code lowers it to what the evidence allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Confidence {
    /// A lead: the evidence is thin, or another suspect is close.
    Low,
    /// One signal, or something could not be checked.
    Medium,
    /// Two independent signals agree, and nothing speaks against them.
    High,
}

impl Confidence {
    /// The name in reports, such as `HIGH`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "LOW",
            Self::Medium => "MEDIUM",
            Self::High => "HIGH",
        }
    }
}

/// A sentence from a reasoner with its citations, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    /// The sentence. Each figure in it must stand in a quote.
    pub text: String,
    /// The citations.
    pub evidence: Vec<Evidence>,
}

impl Statement {
    /// A sentence and its citations.
    pub fn new(text: impl Into<String>, evidence: Vec<Evidence>) -> Self {
        Self { text: text.into(), evidence }
    }
}

/// A statement that passed verification.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The id that verdicts and conflicts refer to.
    pub claim_id: ClaimId,
    /// The sentence.
    pub text: String,
    /// How sure it is.
    pub confidence: Confidence,
    /// The quotes that back it; at least one.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
}

/// A citation that failed its check. The statement that made it is dropped whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RejectedQuote {
    /// The source that was cited, if any was.
    pub source_id: Option<SourceId>,
    /// The quote as the reasoner gave it.
    pub quote: String,
    /// The statement that it was to support.
    pub statement: String,
    /// Why it was rejected.
    pub reason: String,
}
