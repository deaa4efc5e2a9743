//! What a series or a log pattern tells about a component.
//!
//! To add a signal, give it a variant at the end of [`Signal`], a row in `TABLE`, and name rules in
//! `config/signals.toml`.

use serde::{Deserialize, Serialize};

use crate::record::AnomalyType;

/// What a series measures, or what a log pattern complains of. `config/signals.toml` maps names to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// CPU use and throttling.
    Cpu,
    /// Memory use and garbage collection.
    Memory,
    /// Disk space and I/O.
    Disk,
    /// Packet loss, retransmits and round-trip time.
    Network,
    /// Sockets, pools, threads and file handles.
    Connections,
    /// Restarts and crashes.
    Restarts,
    /// Whether the component is up, or its share of requests that succeed.
    Availability,
    /// Failed requests.
    Errors,
    /// The time that the component takes to answer.
    Latency,
    /// The time that the component waits for those it calls.
    Wait,
    /// Requests or records handled.
    Traffic,
    /// Lag and backlog.
    Queue,
    /// Time blocked by a slower consumer.
    Backpressure,
    /// Time that a streaming operator spends working.
    Busy,
    /// Checkpoint duration and failures.
    Checkpoint,
    /// Uneven load among the parallel parts of an operator.
    Skew,
    /// Event time that stalls, and events that come too late.
    Watermark,
    /// The machine under the component, which others share.
    Host,
    /// Anything that no other signal covers.
    Other,
    /// Waits for locks, and deadlocks.
    Locks,
    /// The look-ups that a cache cannot answer.
    Misses,
}

/// All that the rest of the code knows about one signal.
struct Row {
    signal: Signal,
    /// Its name in a sentence.
    noun: &'static str,
    harm: Harm,
    /// How much a move counts towards opening an incident. A symptom has 1, and a resource that causes one has more.
    urgency: f64,
    /// The kind of incident that a harmful move is.
    anomaly_type: AnomalyType,
    /// A component can catch it from one that it calls.
    is_symptom: bool,
    /// It has a limit that it can reach.
    can_run_out: bool,
    /// It can climb slowly for hours before it does harm, as a leak does.
    fills_up: bool,
    /// It can get a little worse each day, with no limit to hold it against.
    creeps: bool,
    /// It moves with almost any incident, so it confirms none.
    is_incidental: bool,
    /// It describes a callee or the machine, and not the component itself, so it opens no incident.
    describes_neighbour: bool,
    /// It follows the time of day, and may settle at a new level with no harm done.
    drifts: bool,
    counter: Counter,
    /// What runs out, where the noun does not name it: "the pool of cart is at its limit".
    resource: Option<&'static str>,
    /// How it does its harm, where the hypothesis' general sentence would not fit.
    mechanism: Option<&'static str>,
}

/// What goes wrong with a component when the signal moves. It decides which hypothesis looks at the signal.
#[derive(Clone, Copy, PartialEq)]
enum Harm {
    /// A resource is out of its range.
    Strain,
    /// Work takes longer, or piles up.
    Delay,
    /// Requests fail.
    Failure,
    /// The component restarts, or is gone.
    Outage,
    /// More or less work comes in.
    Load,
}

/// When a series that never falls is taken for a running total, and so compared by its rate.
#[derive(PartialEq)]
enum Counter {
    /// Its steady climb is the incident.
    Never,
    /// Only if its name says so, as `_total` does.
    IfNamed,
    IfNamedOrRising,
}

/// What a row has unless it says otherwise.
const DEFAULTS: Row = Row {
    signal: Signal::Other,
    noun: "",
    harm: Harm::Strain,
    urgency: 1.0,
    anomaly_type: AnomalyType::Unknown,
    is_symptom: false,
    can_run_out: false,
    fills_up: false,
    creeps: false,
    is_incidental: false,
    describes_neighbour: false,
    drifts: false,
    counter: Counter::IfNamedOrRising,
    resource: None,
    mechanism: None,
};

/// One row for each signal.
///
/// The order of the strains matters. Each can bring about those after it: a full disk fills the page cache, and a full
/// heap burns CPU on collection. Of two that moved alike, the earlier one is blamed.
const TABLE: &[Row] = &[
    Row {
        signal: Signal::Locks,
        noun: "lock waits",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::LockContention,
        mechanism: Some("Work on {component} waits for a lock that something else holds."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Misses,
        noun: "cache misses",
        anomaly_type: AnomalyType::CacheMisses,
        mechanism: Some("{component} misses far more look-ups than before, so they fall through to what is behind it."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Disk,
        noun: "disk use",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::DiskPressure,
        can_run_out: true,
        fills_up: true,
        counter: Counter::IfNamed,
        resource: Some("disk"),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Memory,
        noun: "memory",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::MemoryPressure,
        can_run_out: true,
        fills_up: true,
        counter: Counter::IfNamed,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Cpu,
        noun: "CPU",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::CpuSaturation,
        can_run_out: true,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Network,
        noun: "network trouble",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::NetworkFault,
        mechanism: Some("The network of {component} loses or delays packets."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Busy,
        noun: "busy time",
        harm: Harm::Strain,
        urgency: 1.25,
        anomaly_type: AnomalyType::Backpressure,
        can_run_out: true,
        counter: Counter::Never,
        mechanism: Some("{component} is busy all the time and cannot keep up."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Skew,
        noun: "skew",
        harm: Harm::Strain,
        urgency: 0.75,
        anomaly_type: AnomalyType::Backpressure,
        mechanism: Some("{component} is busy all the time and cannot keep up."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Connections,
        noun: "connections",
        harm: Harm::Strain,
        urgency: 0.75,
        anomaly_type: AnomalyType::PoolExhaustion,
        is_symptom: true,
        can_run_out: true,
        fills_up: true,
        counter: Counter::Never,
        resource: Some("pool"),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Host,
        noun: "host load",
        harm: Harm::Strain,
        urgency: 0.4,
        anomaly_type: AnomalyType::Unknown,
        is_incidental: true,
        describes_neighbour: true,
        mechanism: Some("The machine under {component} is under strain."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Other,
        noun: "other metrics",
        harm: Harm::Strain,
        urgency: 0.5,
        anomaly_type: AnomalyType::Unknown,
        is_incidental: true,
        drifts: true,
        mechanism: Some("Something unusual shows on {component}."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Latency,
        noun: "latency",
        harm: Harm::Delay,
        urgency: 1.0,
        anomaly_type: AnomalyType::LatencySpike,
        is_symptom: true,
        creeps: true,
        counter: Counter::IfNamed,
        mechanism: Some("{component} is slow, or the link to it is."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Wait,
        noun: "waiting on calls",
        harm: Harm::Delay,
        urgency: 0.5,
        anomaly_type: AnomalyType::LatencySpike,
        is_symptom: true,
        is_incidental: true,
        describes_neighbour: true,
        counter: Counter::IfNamed,
        mechanism: Some("{component} waits longer for what it calls."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Queue,
        noun: "backlog",
        harm: Harm::Delay,
        urgency: 1.0,
        anomaly_type: AnomalyType::Backpressure,
        is_symptom: true,
        creeps: true,
        fills_up: true,
        counter: Counter::Never,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Backpressure,
        noun: "backpressure",
        harm: Harm::Delay,
        urgency: 1.0,
        anomaly_type: AnomalyType::Backpressure,
        is_symptom: true,
        counter: Counter::Never,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Checkpoint,
        noun: "checkpoint trouble",
        harm: Harm::Delay,
        urgency: 1.0,
        anomaly_type: AnomalyType::CheckpointFailure,
        is_symptom: true,
        mechanism: Some("{component} cannot save its state in time."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Watermark,
        noun: "event time",
        harm: Harm::Delay,
        urgency: 0.75,
        anomaly_type: AnomalyType::ThroughputDrop,
        mechanism: Some("Event time has stalled in {component}."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Errors,
        noun: "errors",
        harm: Harm::Failure,
        urgency: 1.0,
        anomaly_type: AnomalyType::ErrorBurst,
        is_symptom: true,
        creeps: true,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Availability,
        noun: "availability",
        harm: Harm::Failure,
        urgency: 1.0,
        anomaly_type: AnomalyType::Unavailable,
        is_symptom: true,
        counter: Counter::Never,
        ..DEFAULTS
    },
    Row {
        signal: Signal::Restarts,
        noun: "restarts",
        harm: Harm::Outage,
        urgency: 1.0,
        anomaly_type: AnomalyType::Unavailable,
        mechanism: Some("{component} was started again, or fails to start."),
        ..DEFAULTS
    },
    Row {
        signal: Signal::Traffic,
        noun: "traffic",
        harm: Harm::Load,
        urgency: 0.5,
        anomaly_type: AnomalyType::ThroughputDrop,
        is_incidental: true,
        drifts: true,
        ..DEFAULTS
    },
];

impl Signal {
    /// The signals of a strained resource, each cause before its effects.
    pub(crate) const STRAINS: [Self; count(Harm::Strain)] = signals_of(Harm::Strain);
    /// The signals of work that takes longer or piles up.
    pub(crate) const DELAYS: [Self; count(Harm::Delay)] = signals_of(Harm::Delay);
    /// The signals of requests that fail.
    pub(crate) const FAILURES: [Self; count(Harm::Failure)] = signals_of(Harm::Failure);

    fn row(self) -> &'static Row {
        TABLE.iter().find(|row| row.signal == self).expect("every signal has a row")
    }

    pub(crate) fn noun(self) -> &'static str {
        self.row().noun
    }

    /// The name of what runs out.
    pub(crate) fn resource(self) -> &'static str {
        self.row().resource.unwrap_or(self.noun())
    }

    pub(crate) fn anomaly_type(self) -> AnomalyType {
        self.row().anomaly_type
    }

    /// How much a move counts towards opening an incident. Less traffic is a little more alarming than more.
    pub(crate) fn urgency(self, fell: bool) -> f64 {
        const OF_FALLING_TRAFFIC: f64 = 0.6;
        if fell && self == Self::Traffic { OF_FALLING_TRAFFIC } else { self.row().urgency }
    }

    /// The sentence that says how it harms `component`, if it has one of its own.
    pub(crate) fn mechanism(self, component: &str) -> Option<String> {
        Some(self.row().mechanism?.replace("{component}", component))
    }

    pub(crate) fn is_symptom(self) -> bool {
        self.row().is_symptom
    }

    pub(crate) fn can_run_out(self) -> bool {
        self.row().can_run_out
    }

    pub(crate) fn fills_up(self) -> bool {
        self.row().fills_up
    }

    pub(crate) fn creeps(self) -> bool {
        self.row().creeps
    }

    pub(crate) fn is_incidental(self) -> bool {
        self.row().is_incidental
    }

    pub(crate) fn describes_neighbour(self) -> bool {
        self.row().describes_neighbour
    }

    pub(crate) fn drifts(self) -> bool {
        self.row().drifts
    }

    pub(crate) fn is_delay(self) -> bool {
        self.row().harm == Harm::Delay
    }

    pub(crate) fn is_failure(self) -> bool {
        self.row().harm == Harm::Failure
    }

    pub(crate) fn is_outage(self) -> bool {
        self.row().harm == Harm::Outage
    }

    pub(crate) fn is_load(self) -> bool {
        self.row().harm == Harm::Load
    }

    pub(crate) fn may_be_counter(self) -> bool {
        self.row().counter != Counter::Never
    }

    pub(crate) fn may_be_unnamed_counter(self) -> bool {
        self.row().counter == Counter::IfNamedOrRising
    }
}

// The hypotheses list their signals in constants, and a `const fn` cannot use iterators.

const fn count(harm: Harm) -> usize {
    let mut found = 0;
    let mut at = 0;
    while at < TABLE.len() {
        if TABLE[at].harm as u8 == harm as u8 {
            found += 1;
        }
        at += 1;
    }
    found
}

const fn signals_of<const COUNT: usize>(harm: Harm) -> [Signal; COUNT] {
    let mut signals = [Signal::Other; COUNT];
    let mut found = 0;
    let mut at = 0;
    while at < TABLE.len() {
        if TABLE[at].harm as u8 == harm as u8 {
            signals[found] = TABLE[at].signal;
            found += 1;
        }
        at += 1;
    }
    signals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signal_has_one_row_with_a_noun() {
        let schema = schemars::schema_for!(Signal);
        let variants = schema.get("oneOf").unwrap().as_array().unwrap();
        assert_eq!(variants.len(), TABLE.len());
        for variant in variants {
            let signal: Signal = serde_json::from_value(variant["const"].clone()).unwrap();
            assert!(!signal.noun().is_empty(), "{signal:?}");
        }
    }
}
