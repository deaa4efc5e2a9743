//! The parts of Flink's replies that forkdx reads.

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Overview {
    pub(super) jobs: Vec<Job>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Job {
    pub(super) jid: String,
    pub(super) name: String,
    pub(super) state: String,
    pub(super) start_time: i64,
    #[serde(default)]
    pub(super) last_modification: i64,
}

#[derive(Deserialize)]
pub(super) struct Graph {
    pub(super) vertices: Vec<Vertex>,
    #[serde(default)]
    pub(super) plan: Plan,
}

#[derive(Deserialize)]
pub(super) struct Vertex {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) status: String,
}

impl Vertex {
    pub(super) fn is_running_in(&self, job: &Job) -> bool {
        job.state == "RUNNING" && self.status == "RUNNING"
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    pub(super) nodes: Vec<Node>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub(super) id: String,
    #[serde(default)]
    pub(super) inputs: Vec<Node>,
}

#[derive(Deserialize)]
pub(super) struct Pressure {
    #[serde(default)]
    pub(super) subtasks: Vec<Subtask>,
}

/// Shares of its time. A source's busy time may be the text "NaN".
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Subtask {
    pub(super) ratio: serde_json::Value,
    #[serde(default)]
    pub(super) busy_ratio: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct Watermark {
    pub(super) value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Checkpoints {
    /// The newest first.
    pub(super) history: Vec<Checkpoint>,
    pub(super) latest: Latest,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Latest {
    pub(super) completed: Option<Checkpoint>,
    pub(super) failed: Option<Checkpoint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Checkpoint {
    pub(super) id: i64,
    pub(super) status: String,
    pub(super) trigger_timestamp: i64,
    pub(super) is_savepoint: bool,
    pub(super) failure_message: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Exceptions {
    pub(super) exception_history: History,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct History {
    pub(super) entries: Vec<Exception>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Exception {
    pub(super) stacktrace: String,
    pub(super) timestamp: i64,
    pub(super) task_name: Option<String>,
}

/// Everything that was read of one job.
pub(super) struct JobState {
    pub(super) job: Job,
    pub(super) plan: Vec<Node>,
    pub(super) vertices: Vec<VertexState>,
    pub(super) checkpoints: Checkpoints,
    pub(super) exceptions: Exceptions,
}

pub(super) struct VertexState {
    pub(super) vertex: Vertex,
    pub(super) pressure: Result<Pressure, String>,
    pub(super) watermarks: Result<Vec<Watermark>, String>,
}
