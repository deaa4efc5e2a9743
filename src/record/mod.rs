//! What a cycle reads and writes, and the rules that make a report trustworthy. Everything here is pure.

mod alert;
mod anomaly;
mod answer;
mod cause;
mod claim;
mod closer;
pub(crate) mod cluster;
mod condition;
mod conflict;
mod evidence;
mod explanation;
pub(crate) mod figures;
mod fork;
mod id;
mod incident;
mod instrument;
mod kept;
mod notification;
mod past;
mod picture;
mod probe;
pub(crate) mod quote;
mod remerge;
mod report;
mod series;
mod shift;
mod signal;
mod span;
mod survey;
mod target;
mod telemetry;
mod tool_log;
mod trace;
mod tracking;
mod unit;
pub(crate) mod verification;

pub use alert::Alert;
pub(crate) use alert::{Labels, Received};
pub use anomaly::{Anomaly, AnomalyType, Severity, Window};
pub use answer::{Answer, AnswerVerdict, BoardConflict, FindingSummary, Retraction};
pub(crate) use cause::Cause;
pub use claim::{Claim, Confidence, RejectedQuote, Statement};
pub(crate) use closer::Closer;
pub use closer::{CloserLooks, Look, LookRequest};
pub use condition::Condition;
pub use conflict::{ConflictRecord, ConflictTopic, Resolution};
pub(crate) use evidence::Reading;
pub use evidence::{Document, Evidence, ProbeStatus, Query, SourceRecord, Tool};
pub(crate) use explanation::Explanation;
pub use fork::{Fallback, ForkRecord, ForkStatus, ForkUsage};
pub use id::{ClaimId, ConflictId, SourceId};
pub(crate) use id::{cycle_id, digest};
pub(crate) use incident::{
    Decision, Entry, Feedback, Incident, IncidentKind, IncidentStatus, KnownNoise, Mark, NO_TARGET, Side, Signature,
    Silence, name_of,
};
pub(crate) use instrument::{Gauge, Instrument, Shown, Sign, Watch};
pub(crate) use kept::Kept;
pub(crate) use notification::{Event, Notification, Page, Told};
pub use past::SimilarIncident;
pub(crate) use past::{Imprint, Remembered};
pub(crate) use picture::{Advice, Chart, Picture, Points};
pub use probe::{Probe, ReportPart};
pub(crate) use report::{ANALYSIS, NOT_READ, SCHEMA_VERSION};
pub use report::{MemoryUsage, OtherFault, Outcome, Report, RootCause, Suspect, Usage};
pub(crate) use series::Placement;
pub use series::Series;
pub(crate) use shift::{Detail, FailedCall, Levels, Measure, Scale, Shape, Shift};
pub use signal::Signal;
pub use span::Span;
pub use survey::{Observation, Proposal, Survey};
pub(crate) use target::{Coverage, TargetState, TargetStatus};
pub use telemetry::{Change, LogLine, Telemetry};
pub(crate) use tool_log::{OfferedTool, ToolLog};
pub(crate) use trace::{StepKind, Trace, TraceStep};
pub(crate) use tracking::{Consulted, Diagnosed, OpeningPoints, Sizes, Tracking, Trend};
pub(crate) use unit::Unit;
pub use verification::Verification;

/// Cuts `text` to at most `limit` bytes, at a space where there is one, so that no word or figure is halved.
pub(crate) fn clip(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    let end = text.floor_char_boundary(limit);
    text[..end].rfind(char::is_whitespace).map_or(&text[..end], |space| text[..space].trim_end())
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The first few of a list that may be long.
pub(crate) fn some_of(names: &[String], most: usize) -> String {
    let more = if names.len() > most { format!(" and {} more", names.len() - most) } else { String::new() };
    format!("{}{more}", names[..names.len().min(most)].join(", "))
}

/// "1 fork", "2 forks".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` with its first letter in upper case.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
