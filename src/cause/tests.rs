//! Every hypothesis, on simulated systems.

use super::{
    Contest,
    simulator::{Fault, Simulation},
};
use crate::{
    config::Config,
    detect::{Detection, History, detect},
    record::Confidence,
    source::save,
};

const SEEDS: u64 = 25;

/// On every system, the hypothesis must put the fault first, or else be unsure and have it as a side.
fn finds(fault: Fault) {
    let (_, hypothesis, kind) = Fault::ALL.into_iter().find(|(known, ..)| *known == fault).unwrap();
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
        assert!(fault != Fault::FlippedFlag || sides[0] == expected, "seed {seed}: {sides:?}");
        if sides.len() > 1 || contest.confidence(contest.sides[0]).0 == Confidence::Low {
            unsure.push(seed);
        }
    }
    // Surprise alone makes nobody sure.
    assert!(fault == Fault::FlippedFlag || unsure.len() <= SEEDS as usize / 8, "it is unsure of seeds {unsure:?}");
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
    finds(Fault::CpuHog);
}

#[test]
fn exhausted_finds_a_leak_that_began_long_before() {
    finds(Fault::MemoryLeak);
}

#[test]
fn exhausted_finds_a_full_pool() {
    finds(Fault::FullPool);
}

#[test]
fn failing_finds_where_the_errors_begin() {
    finds(Fault::Failing);
}

#[test]
fn failing_finds_a_store_that_only_an_error_names() {
    finds(Fault::UnmonitoredStore);
}

#[test]
fn slow_finds_where_the_time_is_lost() {
    finds(Fault::Slow);
}

#[test]
fn change_finds_the_release_that_did_harm() {
    finds(Fault::BadDeploy);
}

#[test]
fn load_finds_where_the_traffic_came_in() {
    finds(Fault::Surge);
}

#[test]
fn cannot_run_finds_a_crash_loop() {
    finds(Fault::CrashLoop);
}

#[test]
fn shared_ground_finds_a_slow_node() {
    finds(Fault::SlowNode);
}

#[test]
fn odd_one_out_finds_a_flag_that_nothing_knows() {
    finds(Fault::FlippedFlag);
}

/// The built-in weights are fitted on these too. They are other systems than the tests above have.
#[test]
#[ignore = "writes a labelled set into the folder that SIMULATED names"]
fn write_simulated_incidents() {
    let set = std::path::PathBuf::from(std::env::var("SIMULATED").unwrap());
    let mut labels = "case,component,fault\n".to_owned();
    std::fs::create_dir_all(&set).unwrap();
    for (seed, (fault, _, kind)) in (1000..).zip(Fault::ALL.repeat(8)) {
        let mut simulation = Simulation::new(seed, fault).with_decoys();
        save(&simulation.telemetry(), &Config::default(), &set.join(seed.to_string())).unwrap();
        labels += &format!("{seed},{},{}\n", simulation.culprit(), kind.as_str());
    }
    std::fs::write(set.join("labels.csv"), labels).unwrap();
}
