//! Every hypothesis, on simulated systems.

use super::{
    Contest,
    simulator::{Fault, Simulation},
};
use crate::{
    config::Config,
    detect::{Detection, History, detect},
    record::{AnomalyType, Confidence},
};

const SEEDS: u64 = 25;

/// On every system, the hypothesis must put the fault first, or else be unsure and have it as a side.
fn finds(fault: Fault, hypothesis: &str, kind: AnomalyType) {
    let mut unsure = Vec::new();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::new(seed, fault);
        let Detection::Anomalous(analysis) =
            detect(simulation.telemetry(), &Config::default(), &History::in_hindsight())
        else {
            panic!("seed {seed}: the fault was not noticed");
        };
        let contest = Contest::new(&analysis);
        let sides = contest.sides.iter().map(|side| (side.hypothesis, &*side.component, side.anomaly_type));
        let sides: Vec<_> = sides.collect();
        let expected = (hypothesis, simulation.culprit(), kind);
        assert!(sides.contains(&expected), "seed {seed}: {expected:?} is not among {sides:?}");
        if sides.len() > 1 || contest.confidence(contest.sides[0]).0 == Confidence::Low {
            unsure.push(seed);
        }
    }
    assert!(unsure.len() <= SEEDS as usize / 8, "it is unsure of seeds {unsure:?}");
}

#[test]
fn noise_and_bystanders_are_healthy() {
    for seed in 0..SEEDS {
        let detection =
            detect(Simulation::new(seed, Fault::None).telemetry(), &Config::default(), &History::in_hindsight());
        if let Detection::Anomalous(analysis) = detection {
            panic!("seed {seed}: {:?}", analysis.anomaly());
        }
    }
}

#[test]
fn exhausted_finds_a_full_cpu() {
    finds(Fault::CpuHog, "resources", AnomalyType::CpuSaturation);
}

#[test]
fn exhausted_finds_a_leak_that_began_long_before() {
    finds(Fault::MemoryLeak, "resources", AnomalyType::MemoryPressure);
}

#[test]
fn exhausted_finds_a_full_pool() {
    finds(Fault::FullPool, "resources", AnomalyType::PoolExhaustion);
}

#[test]
fn failing_finds_where_the_errors_begin() {
    finds(Fault::Failing, "dependency", AnomalyType::ErrorBurst);
}

#[test]
fn failing_finds_a_store_that_only_an_error_names() {
    finds(Fault::UnmonitoredStore, "dependency", AnomalyType::Unavailable);
}

#[test]
fn slow_finds_where_the_time_is_lost() {
    finds(Fault::Slow, "slow", AnomalyType::LatencySpike);
}

#[test]
fn change_finds_the_release_that_did_harm() {
    finds(Fault::BadDeploy, "change", AnomalyType::ErrorBurst);
}

#[test]
fn load_finds_where_the_traffic_came_in() {
    finds(Fault::Surge, "load", AnomalyType::TrafficSurge);
}

#[test]
fn cannot_run_finds_a_crash_loop() {
    finds(Fault::CrashLoop, "cannot-run", AnomalyType::Unavailable);
}

#[test]
fn shared_ground_finds_a_slow_node() {
    finds(Fault::SlowNode, "shared-ground", AnomalyType::LatencySpike);
}
