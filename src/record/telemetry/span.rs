//! One step of a traced request.

use std::time::Duration;

use jiff::Timestamp;

/// One step of a traced request. [`Telemetry::add_span`](crate::record::Telemetry::add_span) says where it ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub(crate) trace: Box<str>,
    pub(crate) id: Box<str>,
    /// Empty for a root.
    pub(crate) parent: Box<str>,
    pub(crate) operation: Box<str>,
    /// Epoch milliseconds.
    pub(crate) start: i64,
    pub(crate) duration_ms: f64,
    pub(crate) failed: bool,
}

impl Span {
    /// A root span that succeeded.
    pub fn new(trace_id: &str, span_id: &str, operation: &str, start: Timestamp, duration: Duration) -> Self {
        Self {
            trace: trace_id.into(),
            id: span_id.into(),
            parent: Box::default(),
            operation: operation.into(),
            start: start.as_millisecond(),
            duration_ms: duration.as_secs_f64() * 1000.0,
            failed: false,
        }
    }

    /// The same span, with the span that waits for it.
    pub fn with_parent(self, span_id: &str) -> Self {
        Self { parent: span_id.into(), ..self }
    }

    /// The same span, ending in an error.
    pub fn with_error(self) -> Self {
        Self { failed: true, ..self }
    }
}
