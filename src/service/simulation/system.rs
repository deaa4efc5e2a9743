//! The watched system: what its source gives at each moment of a plan.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use fastrand::Rng;
use jiff::Timestamp;
use tokio::sync::Notify;

use super::plan::{Evidence, Fault, MINUTE, Plan, Spell, VICTIM, WINDOW};
use crate::{
    config::Config,
    record::{LogLine, Series, Span, Telemetry},
    source::{Source, SourceError},
};

const START: i64 = 1_780_000_020;
/// Seconds between the requests that are logged or traced.
const REQUEST_GAP: usize = 15;

pub(super) fn time(second: i64) -> Timestamp {
    Timestamp::from_second(START + second).unwrap()
}

pub(super) fn second(time: Timestamp) -> i64 {
    time.as_second() - START
}

#[derive(Clone)]
pub(super) struct System {
    faults: Vec<Fault>,
    blind: Option<Spell>,
    clock: Arc<Mutex<Timestamp>>,
    /// A hung read signals the first, and waits for the second.
    pub(super) hangs: Arc<Notify>,
    pub(super) gives_up: Arc<Notify>,
}

/// From 0.98 to 1.02, and the same whenever one moment of one series is read.
fn noise(name: &str, second: i64) -> f64 {
    let seed = name.bytes().fold(second as u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    0.98 + 0.04 * Rng::with_seed(seed).f64()
}

impl System {
    pub(super) fn new(plan: &Plan, clock: Arc<Mutex<Timestamp>>) -> Self {
        Self {
            faults: plan.faults.clone(),
            blind: plan.blind.clone(),
            clock,
            hangs: Arc::default(),
            gives_up: Arc::default(),
        }
    }

    fn series(&self, telemetry: &mut Telemetry, now: i64) {
        let mut add = |component: &str, metric: &str, level: &dyn Fn(i64) -> Option<f64>| {
            let minutes = (now - WINDOW).div_euclid(MINUTE) + 1..=now.div_euclid(MINUTE);
            let point =
                |at: i64| Some((time(at), (level(at)? * noise(&format!("{component}{metric}"), at)).min(100.0)));
            let series = Series::new(component, metric, minutes.filter_map(|minute| point(minute * MINUTE)));
            telemetry.series.extend(Some(series).filter(|series| !series.times.is_empty()));
        };
        add("gateway", "latency_ms", &|_| Some(20.0));
        for fault in &self.faults {
            let component = fault.evidence.component();
            let step =
                |calm: f64, broken: f64| move |at: i64| Some(if fault.during.contains(&at) { broken } else { calm });
            let is_total = |at: i64| fault.total.as_ref().is_some_and(|total| total.contains(&at));
            match fault.evidence {
                Evidence::BusyDatabase => {
                    add(component, "cpu_percent", &step(25.0, 85.0));
                    add(component, "latency_ms", &step(10.0, 70.0));
                    add(VICTIM, "latency_ms", &step(20.0, 80.0));
                    add(VICTIM, "error_percent", &|at| if is_total(at) { Some(103.0) } else { step(0.0, 8.0)(at) });
                }
                Evidence::FillingDisk => {
                    add(component, "disk_used_percent", &|at| {
                        if is_total(at) { Some(103.0) } else { step(30.0, 80.0)(at) }
                    });
                }
                Evidence::Gone => add(component, "cpu_percent", &|at| (!fault.during.contains(&at)).then_some(30.0)),
                _ => {}
            }
        }
    }

    fn request(fault: &Fault, at: i64, telemetry: &mut Telemetry) {
        let component = fault.evidence.component();
        let is_broken = fault.during.contains(&at);
        let fails = is_broken && at % 60 != 0;
        let took = noise(component, at) * if is_broken { 900.0 } else { 40.0 };
        let mut log = |text: String| telemetry.add_log(component.into(), vec![LogLine::new(time(at), &text)]);
        let span = |took: f64| {
            Span::new(&at.to_string(), component, "serve", time(at), Duration::from_secs_f64(took / 1000.0))
        };
        match fault.evidence {
            Evidence::LoggedErrors if fails => log(format!("ERROR cannot render template {at}")),
            Evidence::LoggedErrors => log(format!("INFO rendered template {at}")),
            Evidence::LoggedDurations => log(format!("INFO printed sheet {at} in {took:.0} ms")),
            Evidence::FailedSpans if fails => telemetry.add_span(component, span(40.0).with_error()),
            Evidence::FailedSpans => telemetry.add_span(component, span(40.0)),
            Evidence::SlowSpans => telemetry.add_span(component, span(took)),
            _ => {}
        }
    }
}

#[async_trait]
impl Source for System {
    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        let now = second(*self.clock.lock().unwrap());
        if let Some(spell) = self.blind.as_ref().filter(|spell| spell.during.contains(&now)) {
            if spell.hangs {
                self.hangs.notify_one();
                self.gives_up.notified().await;
            }
            return Err(SourceError::Blind("the server does not answer".into()));
        }
        let mut telemetry = Telemetry::default();
        self.series(&mut telemetry, now);
        for fault in &self.faults {
            let component = fault.evidence.component();
            let caller = if fault.evidence == Evidence::BusyDatabase {
                VICTIM.into()
            } else {
                format!("client-{}", &component[..2])
            };
            telemetry.calls.push((caller, component.into()));
            let first = now - WINDOW + (-now).rem_euclid(REQUEST_GAP as i64);
            for at in (first..=now).step_by(REQUEST_GAP) {
                Self::request(fault, at, &mut telemetry);
            }
        }
        Ok(telemetry)
    }
}
