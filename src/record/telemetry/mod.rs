//! What a source hands to a cycle.

pub(super) mod alert;
pub(super) mod closer;
pub(super) mod condition;
pub(super) mod earlier;
mod excerpt;
mod join;
pub(super) mod kept;
pub(super) mod route;
pub(super) mod said;
pub(super) mod series;
pub(super) mod signal;
pub(super) mod span;
pub(super) mod tool_log;
pub(super) mod unit;
pub(super) mod unnamed;

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Alert, Closer, CloserLooks, Condition, Query, Series, Severity, Span, SpanNames, Spans,
    cluster::{Cluster, Examined},
    without_ids,
};

/// Everything that a source knows about an incident. Each part is optional.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Telemetry {
    /// Metrics, with some time before the incident as a baseline.
    pub series: Vec<Series>,
    /// Log lines by component.
    pub logs: BTreeMap<String, Vec<LogLine>>,
    /// Who calls whom, as `(caller, callee)`. In a streaming job, data flows from caller to callee.
    pub calls: Vec<(String, String)>,
    /// Deploys and config changes. `None` means unknown, and an empty list that nothing changed.
    pub changes: Option<Vec<Change>>,
    /// The alerts that prompted the cycle.
    pub alerts: Vec<Alert>,
    /// Those that have fired since before the data begins. They are no news, and keep an incident open that has them.
    pub(crate) standing_alerts: Vec<Alert>,
    /// What should have been read and could not be, each with the reason. Any entry caps confidence at MEDIUM.
    pub blind_spots: Vec<String>,
    /// Why each source that gave nothing at all could not be read, where others could. These are blind spots too.
    pub(crate) lost_sources: Vec<String>,
    /// What the reader assumed or skipped, where that loses no evidence.
    pub notes: Vec<String>,
    /// Those of the notes that name input which was left unread, such as a file of an unknown format.
    pub(crate) unread: Vec<String>,
    /// Those of the notes that list names with no data. Another source may yet have it.
    pub(crate) unmatched: Vec<String>,
    /// States that are good or bad in themselves.
    pub conditions: Vec<Condition>,
    pub(crate) cluster: Option<Arc<Cluster>>,
    /// What detection has made of `cluster`.
    pub(crate) examined: Option<Arc<Examined>>,
    /// The component that listens at each `host:port`, so that an error that names an address names a component.
    pub addresses: BTreeMap<String, String>,
    /// Copies of a reading share it.
    pub(crate) closer: Arc<Closer>,
    /// They share this too.
    pub(crate) earlier: Arc<earlier::Earlier>,
    /// The name of the product that detection has found each component to be.
    pub(crate) products: BTreeMap<String, String>,
    /// The query that the logs came from.
    pub(crate) log_origin: Option<Arc<Query>>,
    /// Each file that was looked at, with what it was taken for if it was read.
    pub(crate) files: Vec<(String, Option<&'static str>)>,
    /// When the newest of its files was written, if it is of a folder.
    pub(crate) written_at: Option<Timestamp>,
    /// Spans by component.
    pub(crate) spans: BTreeMap<String, Spans>,
    /// The name of each instance that has a log of its own, by its component and its number.
    pub(crate) instances: BTreeMap<(String, u16), String>,
    /// The moment that a live server was asked about. What ended before it is history.
    pub(crate) asked_about: Option<Timestamp>,
    /// The earlier faults that detection has found to be over. They are no part of the baseline.
    pub(crate) bygones: Vec<super::Window>,
    /// Set if it was downloaded from the service.
    pub(crate) kept: Option<Arc<super::Kept>>,
}

impl Telemetry {
    pub(crate) fn add_log(&mut self, component: String, lines: Vec<LogLine>) {
        let known = self.logs.entry(component).or_default();
        if known.is_empty() { *known = lines } else { known.extend(lines) }
    }

    pub(crate) fn note_unread(&mut self, note: String) {
        self.unread.push(note.clone());
        self.notes.push(note);
    }

    /// Records the query that the logs came from, for the report to link to.
    pub fn set_log_query(&mut self, query: Query) {
        self.log_origin = Some(Arc::new(query));
    }

    /// Lets the forks go back to a server for more of one component.
    pub fn offer_closer_looks(&mut self, server: impl CloserLooks + 'static) {
        self.closer = Arc::new(self.closer.joined(&Closer::live(server)));
    }

    /// Adds a step of a traced request, which ran in `component`. Calls between components are taken from the spans.
    /// An id in its operation becomes `*`, so that `GET /orders/17` and `GET /orders/18` are one operation.
    pub fn add_span(&mut self, component: &str, mut span: Span) {
        if let Cow::Owned(operation) = without_ids(span.operation()) {
            span.names = SpanNames::new(span.trace(), span.id(), span.parent(), &operation);
        }
        match self.spans.get_mut(component) {
            Some(spans) => spans.push(span),
            None => _ = self.spans.insert(component.to_owned(), vec![span].into()),
        }
    }

    /// The highest among the alerts.
    pub(crate) fn severity(&self) -> Option<Severity> {
        self.alerts.iter().map(Alert::severity_of_fault).max()
    }
}

/// One log entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    /// Epoch milliseconds.
    pub(crate) time: i64,
    /// Copies of a reading share it.
    pub(crate) text: Arc<str>,
    /// The entries that it stands for. A very large log keeps only some of those that are alike.
    pub(crate) count: u32,
    /// The number in the name of the instance that wrote it, where a component has several logs.
    pub(crate) instance: Option<u16>,
}

impl LogLine {
    /// An entry whose `text` holds its level and message.
    pub fn new(time: Timestamp, text: &str) -> Self {
        Self { time: time.as_millisecond(), text: text.into(), count: 1, instance: None }
    }

    /// With a time in front that needs no zone, year or format. A saved log has it so, and a live source gives it so
    /// too, or its quotes would not be those of its saved copy.
    pub(crate) fn stamped(&self) -> Self {
        if self.text.split(' ').next().is_some_and(|word| word.parse::<Timestamp>().is_ok()) {
            return self.clone();
        }
        let time = Timestamp::from_millisecond(self.time).unwrap_or_default();
        Self { text: format!("{time} {}", self.text).into(), ..*self }
    }

    /// The entries that these stand for.
    pub(crate) fn total<'a>(lines: impl IntoIterator<Item = &'a Self>) -> usize {
        lines.into_iter().map(|line| line.count as usize).sum()
    }
}

/// A deploy or a config change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct Change {
    /// When it was made.
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    /// What it was made to.
    pub component: String,
    /// What was done.
    pub description: String,
    /// The web page of the commit that was deployed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip)]
    pub(crate) origin: Option<Arc<Query>>,
}

impl Change {
    /// A change to `component`.
    pub fn new(time: Timestamp, component: &str, description: &str) -> Self {
        Self { time, component: component.to_owned(), description: description.to_owned(), commit: None, origin: None }
    }
}
