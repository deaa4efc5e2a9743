//! A seeded simulator of a system of services, for testing the hypotheses on systems that nobody designed them for.
//!
//! Each service is a queue: its own time grows as its CPU fills. Delay and failure pass up the calls, and load down.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::Timestamp;

use crate::record::{Alert, AnomalyType, Change, LogLine, Series, Telemetry};

const MINUTES: i64 = 60;
const ONSET: i64 = 42;
const NODES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    None,
    CpuHog,
    MemoryLeak,
    FullPool,
    Failing,
    /// A store with no telemetry refuses connections, and its caller logs that.
    UnmonitoredStore,
    Slow,
    BadDeploy,
    Surge,
    CrashLoop,
    SlowNode,
    /// A switch whose name means nothing is thrown, and the service's work changes in ways that have no name either.
    FlippedFlag,
}

impl Fault {
    /// Each fault, with the hypothesis that is to find it and its kind.
    pub(super) const ALL: [(Self, &str, AnomalyType); 11] = [
        (Self::CpuHog, "resources", AnomalyType::CpuSaturation),
        (Self::MemoryLeak, "resources", AnomalyType::MemoryPressure),
        (Self::FullPool, "resources", AnomalyType::PoolExhaustion),
        (Self::Failing, "dependency", AnomalyType::ErrorBurst),
        (Self::UnmonitoredStore, "dependency", AnomalyType::Unavailable),
        (Self::Slow, "slow", AnomalyType::LatencySpike),
        (Self::BadDeploy, "change", AnomalyType::ErrorBurst),
        (Self::Surge, "load", AnomalyType::TrafficSurge),
        (Self::CrashLoop, "cannot-run", AnomalyType::Unavailable),
        (Self::SlowNode, "shared-ground", AnomalyType::LatencySpike),
        (Self::FlippedFlag, "odd-one-out", AnomalyType::Unknown),
    ];
}

#[derive(Clone, Copy, PartialEq)]
enum Decoy {
    /// Requests pile up in a victim's memory, minutes after the fault.
    LateStrain,
    /// A job fills the memory of a service, which answers as before.
    HarmlessStrain,
    /// A cache that is always full.
    FullAllAlong,
    HarmlessRelease,
}

struct Service {
    name: String,
    /// Always later services, so that the calls have no cycle. The first service is the entry.
    callees: Vec<usize>,
    own_ms: f64,
    /// The share of its CPU that the usual load takes.
    busy: f64,
}

/// What one instance of a service does in one minute.
#[derive(Clone, Copy, Default)]
struct State {
    requests: f64,
    cpu: f64,
    memory: f64,
    connections: f64,
    latency: f64,
    failed: f64,
    restarts: f64,
}

pub(super) struct Simulation {
    random: Rng,
    services: Vec<Service>,
    fault: Fault,
    /// The service with the fault.
    faulty: usize,
    /// The store or the node, for a fault that is on one.
    other: String,
    /// How far each figure strays from minute to minute, as a share of itself.
    noise: f64,
    /// The time that a fault adds to a request.
    delay_ms: f64,
    /// Each with the service that it is on.
    decoys: Vec<(Decoy, usize)>,
}

fn minute(n: i64) -> Timestamp {
    Timestamp::from_second(1_790_000_000 + 60 * n).unwrap()
}

fn random_name(random: &mut Rng) -> String {
    let mut name = String::new();
    for letters in ["bfgjklrtvz", "aeiou"].repeat(4) {
        name.push(letters.as_bytes()[random.usize(..letters.len())].into());
    }
    name
}

fn random_services(random: &mut Rng) -> Vec<Service> {
    let mut services: Vec<Service> = Vec::new();
    for at in 0..random.usize(6..25) {
        let callers: BTreeSet<usize> = (0..random.usize(1..=2).min(at)).map(|_| random.usize(..at)).collect();
        for caller in callers {
            services[caller].callees.push(at);
        }
        let own_ms = 2.0 + 20.0 * random.f64();
        let busy = 0.05 + 0.35 * random.f64();
        services.push(Service { name: random_name(random), callees: Vec::new(), own_ms, busy });
    }
    services
}

impl Simulation {
    pub(super) fn new(seed: u64, fault: Fault) -> Self {
        let mut random = Rng::with_seed(seed);
        let services = random_services(&mut random);
        Self {
            faulty: if fault == Fault::Surge { 0 } else { random.usize(1..services.len()) },
            other: random_name(&mut random),
            noise: 0.02 + 0.1 * random.f64(),
            delay_ms: 300.0 + 2000.0 * random.f64(),
            random,
            services,
            fault,
            decoys: Vec::new(),
        }
    }

    /// The same, with things that look like causes and are none.
    pub(super) fn with_decoys(mut self) -> Self {
        let decoys = [Decoy::LateStrain, Decoy::HarmlessStrain, Decoy::FullAllAlong, Decoy::HarmlessRelease];
        for decoy in decoys {
            // The entry is a victim of most faults.
            let at = if decoy == Decoy::LateStrain { 0 } else { self.random.usize(..self.services.len()) };
            if at != self.faulty && self.fault != Fault::FlippedFlag && self.random.bool() {
                self.decoys.push((decoy, at));
            }
        }
        self
    }

    /// The component that an engineer would name.
    pub(super) fn culprit(&self) -> &str {
        match self.fault {
            Fault::UnmonitoredStore | Fault::SlowNode => &self.other,
            _ => &self.services[self.faulty].name,
        }
    }

    /// One service in one minute, before what it calls has any effect on it. Node 0 is the one that may be slow.
    fn own_state(&self, at: usize, time: i64, node: usize) -> State {
        let service = &self.services[at];
        let has_begun = time >= ONSET;
        let load = if self.fault == Fault::Surge && has_begun { 7.0 } else { 1.0 };
        let mut state = State {
            requests: 200.0 * load,
            cpu: (service.busy * load).min(0.99),
            memory: 0.45,
            connections: 6.0,
            latency: service.own_ms,
            failed: 0.0005,
            restarts: 0.0,
        };
        let has = |decoy| self.decoys.contains(&(decoy, at));
        if has(Decoy::FullAllAlong)
            || has(Decoy::HarmlessStrain) && has_begun
            || has(Decoy::LateStrain) && time >= ONSET + 7
        {
            state.memory = 0.96;
        }
        match self.fault {
            Fault::SlowNode if has_begun && node == 0 && at.is_multiple_of(2) => state.latency += self.delay_ms,
            _ if at != self.faulty => {}
            Fault::MemoryLeak => {
                state.memory = (0.3 + 0.69 * time as f64 / ONSET as f64).min(0.99);
                state.latency += if has_begun { self.delay_ms } else { 0.0 };
            }
            _ if !has_begun => {}
            Fault::CpuHog => state.cpu = 0.99,
            Fault::FullPool => {
                state.connections = 40.0;
                state.latency = self.delay_ms;
            }
            Fault::Failing | Fault::UnmonitoredStore | Fault::BadDeploy => state.failed = 0.3,
            Fault::Slow => state.latency += self.delay_ms,
            Fault::CrashLoop => {
                state.restarts = (1 + (time - ONSET) / 2) as f64;
                state.failed = 0.8;
            }
            Fault::None | Fault::Surge | Fault::SlowNode | Fault::FlippedFlag => {}
        }
        state.latency += service.own_ms * state.cpu / (1.0 - state.cpu);
        state
    }

    /// Every service in one minute. A request stays on its node.
    fn states(&self, time: i64, node: usize) -> Vec<State> {
        let mut states: Vec<State> = (0..self.services.len()).map(|at| self.own_state(at, time, node)).collect();
        for (at, service) in self.services.iter().enumerate().rev() {
            for callee in service.callees.iter().map(|callee| states[*callee]).collect::<Vec<_>>() {
                states[at].latency += callee.latency;
                states[at].failed = 1.0 - (1.0 - states[at].failed) * (1.0 - callee.failed);
                // Requests that wait hold connections.
                states[at].connections = (states[at].connections + callee.latency / 1000.0).min(40.0);
            }
        }
        states
    }

    fn series(&mut self, component: &str, metric: &str, noise: f64, level: impl Fn(i64) -> f64) -> Series {
        let mut noisy = |time| level(time) * (1.0 + noise * (self.random.f64() + self.random.f64() - 1.0));
        Series::new(component, metric, (0..MINUTES).map(|time| (minute(time), noisy(time))))
    }

    fn measure(&mut self, node: usize, ground: Option<&str>) -> Vec<Series> {
        type Gauge = (&'static str, bool, fn(&State) -> f64);
        const GAUGES: [Gauge; 8] = [
            ("requests", true, |state| state.requests),
            ("latency_ms", true, |state| state.latency),
            ("errors", true, |state| state.failed * state.requests),
            ("cpu_percent", true, |state| 100.0 * state.cpu),
            ("memory_percent", false, |state| 100.0 * state.memory),
            ("pool_connections", false, |state| state.connections),
            ("pool_limit", false, |_| 40.0),
            ("restarts", false, |state| state.restarts),
        ];
        let minutes: Vec<Vec<State>> = (0..MINUTES).map(|time| self.states(time, node)).collect();
        let mut all = Vec::new();
        let names: Vec<String> = self.services.iter().map(|service| service.name.clone()).collect();
        for (at, name) in names.iter().enumerate() {
            for (metric, is_noisy, read) in GAUGES {
                let noise = if is_noisy { self.noise } else { 0.0 };
                let mut series = self.series(name, metric, noise, |time| read(&minutes[time as usize][at]));
                if let Some(ground) = ground {
                    series.name = format!(r#"{metric}{{service="{name}",node="{ground}"}}"#);
                    series.placement.grounds = vec![ground.to_owned()];
                }
                all.push(series);
            }
        }
        all
    }

    /// What moves at the time of the fault and harms nobody.
    fn bystanders(&mut self) -> Vec<Series> {
        let idle = random_name(&mut self.random);
        let cache = random_name(&mut self.random);
        vec![
            self.series(&idle, "cpu_percent", 0.05, |time| if time < ONSET { 0.2 } else { 1.5 }),
            self.series(&cache, "latency_ms", 0.05, |time| if time < ONSET { 0.05 } else { 0.2 }),
        ]
    }

    /// Each service has a flag that flips all day, and one that stands still. The fault throws the still one, and a
    /// little later the callers' too.
    fn flags(&mut self) -> Vec<Series> {
        let mut all = Vec::new();
        for at in 0..self.services.len() {
            let name = self.services[at].name.clone();
            let thrown_at = match self.fault {
                Fault::FlippedFlag if at == self.faulty => ONSET,
                Fault::FlippedFlag if self.services[at].callees.contains(&self.faulty) => ONSET + self.random.i64(0..6),
                _ => MINUTES,
            };
            let period = self.random.i64(2..12);
            let [restless, still] = [(); 2].map(|()| random_name(&mut self.random));
            all.push(self.series(&name, &restless, 0.0, |time| (time / period % 2) as f64));
            all.push(self.series(&name, &still, 0.0, |time| f64::from(time >= thrown_at)));
        }
        all
    }

    fn changes(&mut self) -> Vec<Change> {
        let innocent = &self.services[self.random.usize(..self.services.len())].name;
        let mut changes = vec![Change::new(minute(1), innocent, "a release that did no harm")];
        if self.fault == Fault::BadDeploy {
            changes.push(Change::new(minute(ONSET - 1), self.culprit(), "a release"));
        }
        for (_, at) in self.decoys.iter().filter(|(decoy, _)| *decoy == Decoy::HarmlessRelease) {
            changes.push(Change::new(minute(ONSET - 4), &self.services[*at].name, "a release"));
        }
        changes
    }

    fn log(&self, at: usize) -> Vec<LogLine> {
        let line = |time: i64| match self.fault {
            Fault::UnmonitoredStore if at == self.faulty && time >= ONSET => {
                format!("ERROR dial tcp {}:7000: connection refused", self.other)
            }
            _ => format!("INFO handled {} requests", 190 + time % 20),
        };
        (0..MINUTES).map(|time| LogLine::new(minute(time), &line(time))).collect()
    }

    pub(super) fn telemetry(&mut self) -> Telemetry {
        let mut telemetry = Telemetry { changes: Some(self.changes()), ..Telemetry::default() };
        if self.fault == Fault::SlowNode {
            for node in 0..NODES {
                let name = if node == 0 { self.other.clone() } else { random_name(&mut self.random) };
                telemetry.series.extend(self.measure(node, Some(&name)));
            }
        } else {
            telemetry.series = self.measure(0, None);
        }
        telemetry.series.extend(self.bystanders());
        telemetry.series.extend(self.flags());
        for (at, service) in self.services.iter().enumerate() {
            let callees = service.callees.iter().map(|callee| self.services[*callee].name.clone());
            telemetry.calls.extend(callees.map(|callee| (service.name.clone(), callee)));
            telemetry.logs.insert(service.name.clone(), self.log(at));
        }
        // Half of the faults that do harm are found with no alert.
        if self.fault == Fault::FlippedFlag {
            telemetry.alerts.push(Alert::new(minute(ONSET)));
        } else if self.fault != Fault::None && self.random.bool() {
            let component = Some(self.services[0].name.clone());
            telemetry.alerts.push(Alert { component, ..Alert::new(minute(ONSET + 3)) });
        }
        telemetry
    }
}
