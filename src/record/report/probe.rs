//! The questions that a fork may put to the telemetry and the corpus.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    record::{AnomalyType, Look, Signal},
    text::listed,
};

/// A typed, read-only question.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Probe {
    /// Which of a component's series moved?
    Metrics {
        /// The component to look at.
        component: String,
        /// The signals to look at; all of them if empty.
        signals: Vec<Signal>,
    },
    /// Which warnings and errors in a component's log are new, or far more frequent?
    Logs {
        /// The component to look at.
        component: String,
        /// What the lines complain of; anything if empty.
        signals: Vec<Signal>,
    },
    /// Where do traced requests lose time in a component, fail, or make other calls than before?
    Traces {
        /// The component to look at.
        component: String,
        /// The signals to look at; all of them if empty.
        signals: Vec<Signal>,
    },
    /// Was a component changed shortly before the onset?
    Changes {
        /// The component to look at.
        component: String,
    },
    /// Whom does a component call, and who calls it?
    Calls {
        /// The component to look at.
        component: String,
    },
    /// What does the runbook advise?
    Runbook {
        /// The kind of incident.
        anomaly_type: AnomalyType,
    },
    /// Which passages of the corpus answer a question?
    Search {
        /// The question, or its key words.
        query: String,
    },
    /// What does a live server show of a component when it is asked for more?
    Closer {
        /// The component to look at.
        component: String,
        /// What to ask for.
        look: Look,
    },
    /// What is wrong with a component's Kubernetes objects?
    Objects {
        /// The workload, node or namespace to look at.
        component: String,
    },
    /// What does the report on this incident say? Only a question about an incident has a report to ask.
    Report {
        /// The part to read.
        part: ReportPart,
    },
    /// What does a tool of another MCP server answer?
    External {
        /// The server's name in the config, a dot, and the tool's name.
        tool: String,
        /// A JSON object.
        arguments: String,
    },
}

/// What a question may want from a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReportPart {
    /// The cause, how sure that is, and why.
    Cause,
    /// When it began.
    Onset,
    /// The components that it affected.
    Impact,
    /// Whether a change had a part in it.
    Change,
    /// What to do.
    Steps,
    /// The past incidents that were like it.
    Similar,
    /// Whether it is getting worse, or is over.
    Trend,
    /// The instances, routes and share of requests that it reaches.
    Reach,
    /// What was checked and found not to be the cause.
    RuledOut,
    /// Something that no report says.
    Other,
}

impl Probe {
    /// For a closer look, which one it is and at what.
    pub(crate) fn look(&self) -> Option<(Look, &str)> {
        if let Self::Closer { component, look } = self { Some((*look, component)) } else { None }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = |signals: &[Signal]| match signals {
            [] => String::new(),
            _ => format!(" about {}", listed(signals.iter().map(|signal| signal.noun()))),
        };
        match self {
            Self::Metrics { component, signals } => write!(f, "metrics of {component}{}", about(signals)),
            Self::Logs { component, signals } => write!(f, "logs of {component}{}", about(signals)),
            Self::Traces { component, signals } => write!(f, "traces of {component}{}", about(signals)),
            Self::Changes { component } => write!(f, "changes to {component}"),
            Self::Calls { component } => write!(f, "calls to and from {component}"),
            Self::Closer { component, .. } => write!(f, "a closer look at {component}"),
            Self::Objects { component } => write!(f, "objects of {component}"),
            Self::Report { .. } => write!(f, "the report"),
            Self::External { tool, .. } => write!(f, "the tool {tool}"),
            Self::Search { query } => write!(f, "documents on {query}"),
            Self::Runbook { anomaly_type } => write!(f, "runbook for {}", anomaly_type.as_str()),
        }
    }
}
