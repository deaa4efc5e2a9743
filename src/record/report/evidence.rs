//! What probes return, and the quotes that point into it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{Change, Finding, Probe, Signal, SourceId};

/// Whether a probe saw something, saw nothing, or could not see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeStatus {
    /// It saw what it looked for.
    #[default]
    Found,
    /// It had the data, and what it looked for is not there.
    Empty,
    /// It had no data to look at. This never refutes anything.
    Blind,
}

/// The kind of data that a document comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tool {
    /// Series.
    Metrics,
    /// Log lines.
    Logs,
    /// Spans.
    Traces,
    /// Deploys and config changes.
    Changes,
    /// The call graph.
    Topology,
    /// Runbooks and other documents.
    Corpus,
    /// Kubernetes objects and their events.
    Cluster,
    /// The report on the incident that a question is about.
    Report,
    /// A tool of another MCP server.
    External,
    /// A kind that this release does not know.
    #[serde(other)]
    Other,
}

/// One part of a probe's result. Code writes it; a reasoner can only quote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// The kind of data.
    pub tool_name: Tool,
    /// The question that it answers.
    #[serde(default)]
    pub probe: Option<Probe>,
    /// Whether the probe saw anything.
    #[serde(default)]
    pub status: ProbeStatus,
    /// Whether some of the result was left out.
    #[serde(default)]
    pub truncated: bool,
    /// The component that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// The signal that moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// For a complaint about a failed call, the callee that it names. It is evidence about that one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub names: Option<String>,
    /// When what it shows began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    /// Where to find the original, such as `runbooks/disk_pressure.md:7`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// With a search's first document, the passages that came nearest, whether or not they answer.
    #[serde(skip)]
    pub(crate) nearest: Vec<Document>,
    /// For a passage, the heading that it stands under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// A hash of the points or the document behind it, which shows an edit that `raw_output` hides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// A hash of all the component's data of this kind, where `digest` does not cover what the text says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data_digest: Option<String>,
    /// For a deploy, the web page of its commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// For a live source, the queries that it came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<Query>,
    /// The text that quotes are checked against.
    pub raw_output: String,
    /// For a passage, the id of its document.
    #[serde(skip)]
    pub(crate) origin: Option<String>,
    #[serde(skip)]
    pub(crate) content: Content,
    /// What its first series is called in a sentence, where a query gives that a title.
    #[serde(skip)]
    pub(crate) called: Option<Called>,
    /// For series, the one that each line of `raw_output` is about.
    #[serde(skip)]
    pub(crate) by_line: Vec<Finding>,
}

/// What a live source was asked, and how to see its answer again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Query {
    /// The query, in the source's own language.
    pub query: String,
    /// The start of its range.
    pub start: Timestamp,
    /// The end of its range.
    pub end: Timestamp,
    /// The time between its points.
    pub step_seconds: u64,
    /// A page that opens it.
    pub link: String,
}

impl Query {
    /// A query over a range of time. Set `link` if a page can show its answer.
    pub fn new(query: &str, start: Timestamp, end: Timestamp) -> Self {
        Self { query: query.to_owned(), start, end, step_seconds: 0, link: String::new() }
    }
}

/// A series in words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Called {
    pub(crate) title: String,
    /// The component that measured it, if that is a caller.
    pub(crate) seen_by: Option<String>,
    pub(crate) is_per_second: bool,
}

/// The values behind a document's text, so that the offline reasoner parses no prose.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Content {
    #[default]
    Text,
    Moved(Box<Finding>),
    Steady(Vec<Signal>),
    Changed(Change),
    /// What a closer look shows, in a sentence. It says where a fault is, and is no second sign of it.
    Closer(String),
}

impl Document {
    pub(crate) fn new(tool_name: Tool, status: ProbeStatus, raw_output: String) -> Self {
        Self {
            tool_name,
            probe: None,
            status,
            truncated: false,
            component: None,
            signal: None,
            names: None,
            since: None,
            location: None,
            commit: None,
            nearest: Vec::new(),
            heading: None,
            digest: None,
            data_digest: None,
            raw_output,
            queries: Vec::new(),
            origin: None,
            content: Content::Text,
            called: None,
            by_line: Vec::new(),
        }
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        match &self.content {
            Content::Moved(finding) => Some(finding),
            _ => None,
        }
    }

    /// What a quote of this document is about.
    pub(crate) fn finding_at(&self, quote: &str) -> Option<&Finding> {
        let before = &self.raw_output[..self.raw_output.find(quote)?];
        self.by_line.get(before.matches('\n').count()).or(self.finding())
    }

    /// A component that reports a failed call is only a witness.
    pub(crate) fn is_about(&self, component: &str) -> bool {
        self.names.as_ref().or(self.component.as_ref()).is_some_and(|subject| subject == component)
    }

    /// Documents with equal keys are one signal, however many forks read them. Advice and topology are none.
    pub(crate) fn independent_signal(&self) -> Option<(Tool, Option<Signal>)> {
        match (self.status, self.tool_name) {
            // These say where or when within a fault, and are no second sign of it.
            _ if self.signal.is_none() && matches!(self.probe, Some(Probe::Closer { .. })) => None,
            (ProbeStatus::Found, Tool::Metrics) => Some((Tool::Metrics, self.signal)),
            (ProbeStatus::Found, tool @ (Tool::Logs | Tool::Traces | Tool::Changes | Tool::Cluster)) => {
                Some((tool, None))
            }
            _ => None,
        }
    }
}

/// A document under the id that claims cite it by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceRecord {
    /// The id to cite.
    pub source_id: SourceId,
    /// When the cycle read it.
    pub retrieved_at: Timestamp,
    /// The content.
    #[serde(flatten)]
    pub document: Document,
}

/// A quote, and the source that it is said to come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The source.
    pub source_id: SourceId,
    /// One unbroken span of the source's `raw_output`.
    pub quote: String,
}

impl Evidence {
    /// A citation, which is checked before it reaches a claim.
    pub fn new(source_id: SourceId, quote: impl Into<String>) -> Self {
        Self { source_id, quote: quote.into() }
    }
}
