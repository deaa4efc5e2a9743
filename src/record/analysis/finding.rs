//! One series, log pattern or traced operation, compared between the baseline and the incident.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{AnomalyType, Points, Signal, Tool, Unit, cluster::Fault};

/// From this share of its limit a resource is exhausted, whether or not it moved.
pub(crate) const AT_LIMIT: f64 = 0.95;

/// How far one thing on one component moved. One that moved is a finding. It blames nobody.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub(crate) component: String,
    pub(crate) signal: Signal,
    /// The series' name, or the component's for a log.
    pub(crate) name: String,
    /// How unusual it is: log2 of the move in units of the baseline's noise, or 0 for a move within the noise.
    pub(crate) strength: f64,
    /// How unlike its own past it is, whatever it is called: the logarithm of how far out it lies, or 0.
    pub(crate) surprise: f64,
    /// How much an engineer would care, from 0 to 1. It takes both an unusual and a material move.
    pub(crate) weight: f64,
    pub(crate) since: Timestamp,
    pub(crate) detail: Detail,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Detail {
    Level(Levels),
    /// All that the component sent of this kind stopped, while others went on.
    Silence(Tool),
    Condition(String),
    Object(Box<Fault>),
    Log {
        before: usize,
        during: usize,
        example: String,
        /// The part of that entry which says most: its innermost error, or else its message.
        gist: String,
        /// Whose lines they are.
        spread: Spread,
        /// The words that all its lines have.
        words: Vec<String>,
        /// Set if the lines tell of a call to something else.
        call: Option<FailedCall>,
        /// Lines a minute.
        over_time: Points,
    },
    /// The median of the durations that one log pattern states.
    Durations {
        before: f64,
        during: f64,
        unit: Unit,
        example: String,
        over_time: Points,
    },
    Spans {
        measure: Measure,
        before: f64,
        during: f64,
        /// How many were traced before the onset, and after.
        requests: [usize; 2],
        example: String,
        over_time: Points,
    },
}

/// Where a complaint shows during the incident.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spread {
    /// The instances that log it, and those that do not. Both are empty for a component with one log.
    pub(crate) ill: Vec<String>,
    pub(crate) well: Vec<String>,
    /// The routes of its requests, where there are few.
    pub(crate) routes: Vec<String>,
}

impl Spread {
    /// The one instance that is ill, while others are well.
    pub(crate) fn sole_instance(&self) -> Option<&String> {
        self.ill.first().filter(|_| self.ill.len() == 1 && !self.well.is_empty())
    }
}

/// A call that a log says has failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FailedCall {
    /// Whom the lines name, if anyone.
    pub(crate) callee: Option<String>,
    /// Nothing answered at all, as opposed to answering late or with an error.
    pub(crate) unreachable: bool,
}

/// What is measured on traced requests: a median in milliseconds, or a share in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Measure {
    OwnTime,
    Transit,
    Failures,
    Calls,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Levels {
    pub(crate) before: f64,
    pub(crate) during: f64,
    pub(crate) scale: Scale,
    pub(crate) shape: Shape,
    /// The position in `Telemetry::series`.
    pub(crate) series: usize,
}

/// What the levels of a series are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scale {
    pub(crate) unit: Unit,
    /// A counter, shown as its increase each second.
    pub(crate) per_second: bool,
    /// Errors, shown as a percentage of the component's requests.
    pub(crate) of_requests: bool,
    /// The limit of a resource, or the whole of a share.
    pub(crate) full: Option<f64>,
    /// A product's query measures it, whose name says more than its signal does.
    pub(crate) is_well_named: bool,
}

/// How a series got to its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Step,
    /// It rose all through the baseline. `before` is where it began.
    Climb,
    /// It was at its limit all along.
    Standing,
}

impl Levels {
    /// How many times the lower level the higher one is.
    pub(crate) fn ratio(&self) -> f64 {
        let before = self.before.abs();
        let during = self.during.abs();
        if before == during { 1.0 } else { before.max(during) / before.min(during) }
    }

    pub(crate) fn distance(&self) -> f64 {
        (self.during - self.before).abs()
    }

    /// The share of its limit that is in use during the incident.
    pub(crate) fn fill(&self) -> Option<f64> {
        self.scale.full.map(|full| self.during / full)
    }

    /// Whether it has a known limit, and is at it during the incident.
    pub(crate) fn is_full(&self) -> bool {
        self.fill().is_some_and(|fill| fill >= AT_LIMIT)
    }
}

impl Finding {
    /// The name of its series, without the component's.
    pub(crate) fn metric(&self) -> &str {
        let rest = self.name.strip_prefix(self.component.as_str());
        rest.and_then(|rest| rest.strip_prefix('_')).unwrap_or(&self.name)
    }

    pub(crate) fn moved(&self) -> bool {
        self.strength > 0.0
    }

    /// How loudly it calls for an incident. Resources come before symptoms, and symptoms before signals that move for
    /// many harmless reasons.
    pub(crate) fn urgency(&self) -> f64 {
        match self.detail {
            Detail::Object(_) => self.strength,
            _ => self.strength * self.signal.urgency(self.fell()),
        }
    }

    /// Whether it is of a kind that moves with almost any incident, such as traffic or host load, and so confirms none.
    pub(crate) fn is_incidental(&self) -> bool {
        self.fault().is_none() && self.signal.is_incidental()
    }

    /// Whether it is of a series or a log pattern, whose surprise is measured on its points or its lines.
    pub(crate) fn has_own_past(&self) -> bool {
        matches!(self.detail, Detail::Level(_) | Detail::Log { .. })
    }

    pub(crate) fn levels(&self) -> Option<&Levels> {
        match &self.detail {
            Detail::Level(levels) => Some(levels),
            _ => None,
        }
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        if let Detail::Object(fault) = &self.detail { Some(fault) } else { None }
    }

    pub(crate) fn tool(&self) -> Tool {
        match self.detail {
            Detail::Level(_) | Detail::Condition(_) => Tool::Metrics,
            Detail::Silence(tool) => tool,
            Detail::Object(_) => Tool::Cluster,
            Detail::Log { .. } | Detail::Durations { .. } => Tool::Logs,
            Detail::Spans { .. } => Tool::Traces,
        }
    }

    pub(crate) fn measure(&self) -> Option<Measure> {
        if let Detail::Spans { measure, .. } = self.detail { Some(measure) } else { None }
    }

    pub(crate) fn failed_call(&self) -> Option<&FailedCall> {
        if let Detail::Log { call, .. } = &self.detail { call.as_ref() } else { None }
    }

    /// For lines that are being logged, what they say.
    pub(crate) fn gist(&self) -> Option<&str> {
        if let Detail::Log { gist, during: 1.., .. } = &self.detail { Some(gist) } else { None }
    }

    /// Whether it tells of a failed call, and does not say to what.
    pub(crate) fn is_of_a_witness(&self) -> bool {
        self.failed_call().is_some_and(|call| call.callee.is_none())
    }

    /// The callee that its lines complain of.
    pub(crate) fn named_callee(&self) -> Option<&str> {
        self.failed_call()?.callee.as_deref()
    }

    pub(crate) fn fell(&self) -> bool {
        self.levels().is_some_and(|levels| levels.during < levels.before)
    }

    /// The kind of incident that this finding alone would be: on the callee that it names, or else on its component.
    pub(crate) fn anomaly_type(&self) -> AnomalyType {
        if let Some(fault) = self.fault() {
            return fault.kind;
        }
        let is_unreachable = self.failed_call().is_some_and(|call| call.unreachable && call.callee.is_some());
        match (self.signal, self.levels()) {
            _ if is_unreachable => AnomalyType::Unavailable,
            // A component that still serves most requests is failing, not down.
            (Signal::Availability, Some(levels)) if levels.during > levels.before / 2.0 => AnomalyType::ErrorBurst,
            (Signal::Traffic, _) if !self.fell() => AnomalyType::TrafficSurge,
            (signal, _) => signal.anomaly_type(),
        }
    }
}
