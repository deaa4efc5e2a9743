//! What a cycle reads and writes, and the rules that make a report trustworthy.
//!
//! `telemetry` and `cluster` are what is read, and `analysis` what is made of it. `report` and `incident` are what is
//! stored, and `verify` checks a report.
//!
//! It is pure.

mod analysis;
pub(crate) mod cluster;
mod incident;
mod report;
mod telemetry;
mod verify;

pub use analysis::survey::{Observation, Proposal, Survey};
pub(crate) use analysis::{
    candidate::{Answered, Candidate},
    finding::{AT_LIMIT, Detail, FailedCall, Finding, Levels, Measure, Scale, Shape, Spread},
    sight::{Aspect, Sight},
};
pub use incident::past::SimilarIncident;
pub(crate) use incident::{
    Entry, Incident, IncidentKind, IncidentStatus, KnownNoise, Mark, NO_TARGET, Side, Silence,
    instrument::{Gauge, Instrument, Shown, Sign, Watch},
    name_of,
    notification::{Event, Notification, Page, Told},
    past::{Imprint, Remembered},
    target::{LastReading, TargetState, TargetStatus},
    tracking::{Consulted, Diagnosed, OpeningPoints, Sizes, Tracking, Trend, key_of},
    verdict::{Decision, Feedback, Signature, standing_sides},
};
pub(crate) use report::{
    ANALYSIS, SCHEMA_VERSION,
    cause::Cause,
    evidence::{Called, Content},
    id::{cycle_id, digest},
    picture::{Advice, Chart, Picture, Points},
    trace::{StepKind, Trace, TraceStep},
};
pub use report::{
    MemoryUsage, OtherFault, Outcome, Report, RootCause, Suspect, Usage,
    anomaly::{Anomaly, AnomalyType, Severity, Window},
    answer::{Answer, AnswerVerdict, BoardConflict, FindingSummary, Passage, Retraction},
    claim::{Claim, Confidence, RejectedQuote, Statement},
    conflict::{ConflictRecord, ConflictTopic, Resolution},
    evidence::{Document, Evidence, ProbeStatus, Query, SourceRecord, Tool},
    fork::{Fallback, ForkRecord, ForkStatus, ForkUsage},
    id::{ClaimId, ConflictId, SourceId},
    probe::{Probe, ReportPart},
};
pub use telemetry::{
    Change, LogLine, Telemetry,
    alert::Alert,
    closer::{CloserLooks, Look, LookRequest},
    condition::Condition,
    series::Series,
    signal::Signal,
    span::Span,
};
pub(crate) use telemetry::{
    alert::{Labels, Received},
    closer::{Closer, Looks},
    earlier::Earlier,
    kept::Kept,
    route::without_ids,
    said::{ERROR_FIELDS, Said, shortened, without_timestamp},
    series::Placement,
    span::{SpanNames, Spans},
    tool_log::{OfferedTool, ToolLog},
    unit::Unit,
    unnamed::Unnamed,
};
pub use verify::verification::Verification;
pub(crate) use verify::{figures, quote, verification};
