//! Twins: two simulated incidents with the same first reading and different causes, which only a further fetch shows.

use std::time::Duration;

use async_trait::async_trait;
use fastrand::Rng;
use forkdx::{
    Alert, AnomalyType, Change, CloserLooks, Config, Engine, LogLine, Look, LookRequest, Report, Series, Span,
    Telemetry, Timestamp, run_cycle,
};

const MINUTES: i64 = 60;
const ONSET: i64 = 42;
const NODES: [&str; 3] = ["node-a", "node-b", "node-c"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    FullPool,
    RefusingStore,
    Slow,
    BadRelease,
    Surge,
    SlowNode,
    Stopped,
    FlippedFlag,
}

/// One for each hypothesis, with the kind of fault that it is.
const FAULTS: [(Fault, AnomalyType); 8] = [
    (Fault::FullPool, AnomalyType::PoolExhaustion),
    (Fault::RefusingStore, AnomalyType::Unavailable),
    (Fault::Slow, AnomalyType::LatencySpike),
    (Fault::BadRelease, AnomalyType::ErrorBurst),
    (Fault::Surge, AnomalyType::TrafficSurge),
    (Fault::SlowNode, AnomalyType::LatencySpike),
    (Fault::Stopped, AnomalyType::Unavailable),
    (Fault::FlippedFlag, AnomalyType::Unknown),
];

/// `web` and the services that it calls. It is also the server that holds what the first reading lacks.
#[derive(Clone)]
struct System {
    services: Vec<String>,
    fault: Fault,
    /// Which service or node has the fault. The first reading does not depend on it.
    faulty: usize,
}

fn minute(n: i64) -> Timestamp {
    Timestamp::from_second(1_790_000_000 + 60 * n).unwrap()
}

/// A level with a little noise, which steps at the onset.
fn step(component: &str, metric: &str, before: f64, during: f64) -> Series {
    let mut random = Rng::with_seed(component.bytes().chain(metric.bytes()).map(u64::from).sum());
    let mut value = |time| if time < ONSET { before } else { during } * (0.98 + 0.04 * random.f64());
    Series::new(component, metric, (0..MINUTES).map(|time| (minute(time), value(time))))
}

fn exact_step(component: &str, metric: &str, before: f64, during: f64) -> Series {
    Series::new(component, metric, (0..MINUTES).map(|time| (minute(time), if time < ONSET { before } else { during })))
}

impl System {
    fn new(services: usize, fault: Fault, faulty: usize) -> Self {
        let names = "albin corvus dorado fornax gemma hydra indus lepus mensa norma octans pavo".split(' ');
        Self { services: names.take(services).map(String::from).collect(), fault, faulty }
    }

    fn culprit(&self) -> String {
        match self.fault {
            Fault::SlowNode => NODES[self.faulty % NODES.len()].into(),
            Fault::RefusingStore => format!("vault{}", self.faulty),
            _ => self.services[self.faulty].clone(),
        }
    }

    fn first_reading(&self) -> Telemetry {
        let mut telemetry = Telemetry::default();
        telemetry.series.push(match self.fault {
            Fault::RefusingStore | Fault::BadRelease | Fault::Stopped => step("web", "error_percent", 0.1, 30.0),
            Fault::FlippedFlag => step("web", "zq7", 10.0, 12.0),
            _ => step("web", "latency_ms", 40.0, 900.0),
        });
        for (at, service) in self.services.iter().enumerate() {
            telemetry.calls.push(("web".into(), service.clone()));
            telemetry.series.push(step(service, "memory_percent", 40.0, 40.0));
            if self.fault == Fault::SlowNode && at < 2 {
                telemetry.series.push(step(service, "latency_ms", 15.0, 430.0));
            }
        }
        let mut alert = Alert::new(minute(ONSET + 2));
        alert.component = Some("web".into());
        telemetry.alerts.push(alert);
        telemetry.offer_closer_looks(self.clone());
        telemetry
    }

    fn has(&self, fault: Fault, component: &str) -> bool {
        self.fault == fault && self.services[self.faulty] == component
    }

    fn other_metrics(&self, component: &str, given: &mut Telemetry) {
        let during = |fault, ill: f64, well: f64| if self.has(fault, component) { ill } else { well };
        given.series = vec![
            exact_step(component, "pool_connections", 6.0, during(Fault::FullPool, 40.0, 6.0)),
            exact_step(component, "pool_limit", 40.0, 40.0),
            step(component, "requests", 200.0, during(Fault::Surge, 1400.0, 200.0)),
            step(component, "cpu_percent", 14.0, during(Fault::Surge, 97.0, 14.0)),
            exact_step(component, "kv3", 0.0, during(Fault::FlippedFlag, 1.0, 0.0)),
            step(component, "xw9", 500.0, during(Fault::FlippedFlag, 20.0, 500.0)),
        ];
        if self.has(Fault::BadRelease, component) {
            given.series.push(step(component, "error_percent", 0.1, 30.0));
            given.changes = Some(vec![Change::new(minute(ONSET - 1), component, "version 2")]);
        }
    }

    fn whole_log(&self, component: &str, given: &mut Telemetry) {
        let text = |time: i64| match time {
            ONSET.. if self.has(Fault::RefusingStore, component) => {
                Some(format!("ERROR dial tcp {}:7000: connection refused", self.culprit()))
            }
            ONSET if self.has(Fault::Stopped, component) => Some("Caught SIGTERM, shutting down".into()),
            ONSET.. if self.has(Fault::Stopped, component) => None,
            _ => Some(format!("INFO handled {} requests", 190 + time % 20)),
        };
        let lines = (0..MINUTES).filter_map(|time| Some(LogLine::new(minute(time), &text(time)?)));
        given.logs.insert(component.into(), lines.collect());
    }

    fn traces(&self, given: &mut Telemetry) {
        for time in 0..MINUTES {
            let trace = format!("trace{time}");
            let span = |id: &str, ms| Span::new(&trace, id, "GET /", minute(time), Duration::from_millis(ms));
            let own_ms = |service: &str| if time >= ONSET && self.has(Fault::Slow, service) { 870 } else { 10 };
            given.add_span("web", span("web", 30 + self.services.iter().map(|name| own_ms(name)).max().unwrap()));
            for service in &self.services {
                given.add_span(service, span(service, own_ms(service)).with_parent("web"));
            }
        }
    }

    fn parts(&self, component: &str, given: &mut Telemetry) {
        let is_slow = |node: &str| self.fault == Fault::SlowNode && node == self.culprit();
        let on_node = |node| {
            let series = step(component, "latency_ms", 15.0, if is_slow(node) { 1260.0 } else { 15.0 });
            series.with_instance(node).with_ground(node)
        };
        if self.fault == Fault::SlowNode {
            given.series = NODES.map(on_node).into();
        }
    }
}

#[async_trait]
impl CloserLooks for System {
    fn offers(&self, look: Look) -> bool {
        match look {
            Look::Traces => self.fault == Fault::Slow,
            _ => look != Look::Finer,
        }
    }

    async fn look(&self, LookRequest { look, component, .. }: &LookRequest) -> Result<Telemetry, String> {
        let mut given = Telemetry::default();
        match look {
            Look::Others => self.other_metrics(component, &mut given),
            Look::Logs => self.whole_log(component, &mut given),
            Look::Traces => self.traces(&mut given),
            _ => self.parts(component, &mut given),
        }
        Ok(given)
    }
}

async fn diagnose(system: &System, forks: usize) -> Report {
    let mut config = Config::default();
    config.agent_diagnostic_forks = forks;
    run_cycle(&Engine::new(config).unwrap(), &system.first_reading()).await.unwrap()
}

fn blamed(report: &Report) -> Option<String> {
    report.root_cause.as_ref().map(|cause| cause.component.clone())
}

#[tokio::test]
async fn each_twin_gets_its_own_cause() {
    let mut wrong = Vec::new();
    for (fault, kind) in FAULTS {
        for (faulty, forks) in [(0, 1), (1, 1), (0, 4), (1, 4)] {
            let system = System::new(2, fault, faulty);
            let report = diagnose(&system, forks).await;
            if (blamed(&report), report.anomaly_type) != (Some(system.culprit()), kind) || !report.conflicts.is_empty()
            {
                wrong.push(format!("{fault:?} of {} with {forks}: {}", system.culprit(), report.headline()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// runbooks/forks.md has the figures that this prints.
#[tokio::test]
async fn four_forks_find_more_causes_that_need_a_fetch_than_one() {
    let mut random = Rng::with_seed(1);
    let mut systems = Vec::new();
    for (fault, _) in FAULTS.repeat(10) {
        let services = random.usize(2..=12);
        systems.push(System::new(services, fault, random.usize(..services)));
    }
    let mut right = Vec::new();
    for forks in [1, 2, 4, 8] {
        let mut count = 0;
        for system in &systems {
            count += usize::from(blamed(&diagnose(system, forks).await) == Some(system.culprit()));
        }
        println!("With {forks} forks, {count} of {} are right.", systems.len());
        right.push(count);
    }
    assert!(right[2] >= right[0] + systems.len() / 5, "{right:?}");
}
