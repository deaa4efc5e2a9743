//! The findings and the call graph, as code outside the crate sees them.

use jiff::Timestamp;

use crate::record::{AnomalyType, Change, Detail, Finding, Signal, Window};

/// What is wrong, and who calls whom. It blames nobody.
///
/// A [`Reasoner`](crate::Reasoner) gets it from [`Analysis::survey`](crate::Baseline::survey), and a
/// [hypothesis with its own search](crate::Hypothesis::with_search) as its argument.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey<'a> {
    /// The time of the incident.
    pub window: Window,
    /// Everything that is both unusual and material, the weightiest first.
    pub findings: Vec<Observation<'a>>,
    /// Each `(caller, callee)` that topology, traces, labels or errors show.
    pub calls: Vec<(&'a str, &'a str)>,
    /// The changes that were made shortly before the onset.
    pub changes: Vec<&'a Change>,
}

impl<'a> Survey<'a> {
    /// The findings on one component, the weightiest first.
    pub fn findings_on(&self, component: &str) -> impl Iterator<Item = &Observation<'a>> {
        self.findings.iter().filter(move |finding| finding.component == component)
    }

    /// The components that call `component`.
    pub fn callers(&self, component: &str) -> impl Iterator<Item = &'a str> {
        self.calls.iter().filter(move |(_, callee)| *callee == component).map(|(caller, _)| *caller)
    }

    /// The components that `component` calls.
    pub fn callees(&self, component: &str) -> impl Iterator<Item = &'a str> {
        self.calls.iter().filter(move |(caller, _)| *caller == component).map(|(_, callee)| *callee)
    }
}

/// One finding: a series, log pattern, traced operation or object on which something is wrong.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// Where it shows.
    pub component: &'a str,
    /// The name of the series or the operation. For a log, it is the component's.
    pub name: &'a str,
    /// What it tells of.
    pub signal: Signal,
    /// How much an engineer would care, from 0 to 1.
    pub weight: f64,
    /// When it began.
    pub since: Timestamp,
    /// Its level before the onset and after, if it has one. For a log pattern, these are counts of lines.
    pub levels: Option<(f64, f64)>,
    /// A log line, span or state that shows it. This is untrusted text.
    pub example: Option<&'a str>,
    /// The component that it complains of, if it is a failed call that names one.
    pub callee: Option<&'a str>,
    pub(crate) finding: &'a Finding,
}

impl<'a> Observation<'a> {
    pub(crate) fn of(finding: &'a Finding) -> Self {
        let (levels, example) = match &finding.detail {
            Detail::Level(levels) => (Some((levels.before, levels.during)), None),
            Detail::Log { before, during, example, .. } => (Some((*before as f64, *during as f64)), Some(example)),
            Detail::Durations { before, during, example, .. } | Detail::Spans { before, during, example, .. } => {
                (Some((*before, *during)), Some(example))
            }
            Detail::Condition(text) => (None, Some(text)),
            Detail::Object(fault) => (None, Some(&fault.meaning)),
            Detail::Silence(_) => (None, None),
        };
        Self {
            component: &finding.component,
            name: &finding.name,
            signal: finding.signal,
            weight: finding.weight,
            since: finding.since,
            levels,
            example: example.map(String::as_str),
            callee: finding.named_callee(),
            finding,
        }
    }
}

/// A candidate that a hypothesis' own search proposes.
///
/// It has no score. It goes through the same checks as the built-in candidates.
#[derive(Clone, Debug)]
pub struct Proposal<'a> {
    pub(crate) finding: &'a Finding,
    pub(crate) anomaly_type: AnomalyType,
    pub(crate) mechanism: String,
    pub(crate) effects: Vec<&'a Finding>,
    pub(crate) doubts: Vec<String>,
}

impl<'a> Proposal<'a> {
    /// A fault on the component of `finding`, which shows it. `mechanism` says how the fault does its harm, in one
    /// sentence with no figures. That component's symptoms, and those that its callers caught from it, count as
    /// explained.
    pub fn new(finding: &Observation<'a>, anomaly_type: AnomalyType, mechanism: impl Into<String>) -> Self {
        let mechanism = mechanism.into();
        Self { finding: finding.finding, anomaly_type, mechanism, effects: Vec::new(), doubts: Vec::new() }
    }

    /// The same proposal, which also accounts for `effect`, though no call leads there.
    pub fn with_effect(mut self, effect: &Observation<'a>) -> Self {
        self.effects.push(effect.finding);
        self
    }

    /// The same proposal, with a sentence on what speaks against it. Each doubt counts against it.
    pub fn with_doubt(mut self, reason: impl Into<String>) -> Self {
        self.doubts.push(reason.into());
        self
    }
}
