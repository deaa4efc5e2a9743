//! A run's steps, in the trace format of agent-harness-eval. Its reader refuses any key beyond these.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TraceStep {
    kind: StepKind,
    name: &'static str,
    payload: Value,
    t: f64,
    duration: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepKind {
    Llm,
    Tool,
    Result,
    Error,
    Note,
}

#[derive(Serialize)]
pub(crate) struct Trace<'a> {
    task_id: &'a str,
    agent_id: &'a str,
    harness_id: &'static str,
    steps: &'a [TraceStep],
    meta: Value,
    started_at: f64,
    finished_at: f64,
}

fn seconds(time: Timestamp) -> f64 {
    time.as_duration().as_secs_f64()
}

impl TraceStep {
    /// A step that began at `began` and ends now.
    pub(crate) fn new(kind: StepKind, name: &'static str, began: Timestamp, payload: Value) -> Self {
        Self { kind, name, payload, t: seconds(began), duration: (seconds(Timestamp::now()) - seconds(began)).max(0.0) }
    }
}

impl<'a> Trace<'a> {
    /// A run that ends now. `task_id` is what stays the same between two runs that are compared.
    pub(crate) fn new(
        task_id: &'a str,
        agent_id: &'a str,
        began: Timestamp,
        steps: &'a [TraceStep],
        meta: Value,
    ) -> Self {
        Self {
            task_id,
            agent_id,
            harness_id: "forkdx",
            steps,
            meta,
            started_at: seconds(began),
            finished_at: seconds(Timestamp::now()),
        }
    }
}
