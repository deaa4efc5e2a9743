//! The rules of the scale, one at a time. The simulated systems of `tests.rs` pass even if one rule is wrong, because
//! the others still find the fault.

use jiff::Timestamp;

use super::{incidents, propagation::adequate, scene::Scene, seeds, trouble::Kind};
use crate::{
    config::Config,
    detect::{Analysis, compare},
    record::{LogLine, Series, Telemetry, Window},
};

const ONSET: i64 = 40;

fn minute(n: i64) -> Timestamp {
    Timestamp::from_second(1_780_000_000 + n * 60).unwrap()
}

/// Each series is a component, a metric, and its level before the onset and after.
fn telemetry(calls: &[(&str, &str)], series: &[(&str, &str, f64, f64)]) -> Telemetry {
    let step = |&(component, metric, before, after): &(&str, &str, f64, f64)| {
        Series::new(component, metric, (0..60).map(|n| (minute(n), if n < ONSET { before } else { after })))
    };
    let calls = calls.iter().map(|(caller, callee)| (caller.to_string(), callee.to_string()));
    Telemetry { series: series.iter().map(step).collect(), calls: calls.collect(), ..Telemetry::default() }
}

fn analysis(telemetry: Telemetry) -> Analysis {
    compare(telemetry, Window { onset: minute(ONSET), end: minute(59) }, &Config::default())
}

/// `web` calls `db`. This is how much of the trouble of that kind on `web` it has caught from there.
fn caught_by_web(kind: Kind, series: &[(&str, &str, f64, f64)]) -> f64 {
    let analysis = analysis(telemetry(&[("web", "db")], series));
    let scene = Scene::new(&analysis);
    scene.passed_up(scene.find("web", kind).unwrap())
}

fn weight_of(kind: Kind, telemetry: Telemetry) -> f64 {
    let analysis = analysis(telemetry);
    Scene::new(&analysis).troubles.iter().filter(|trouble| trouble.kind == kind).map(|trouble| trouble.weight).sum()
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 0.01, "{value} is not {expected}");
}

#[test]
fn a_cause_must_be_about_as_large_as_its_effect() {
    assert_near(adequate(0.6, 1.0), 1.0);
    assert_near(adequate(0.3, 1.0), 0.5);
    assert_near(adequate(0.9, 0.1), 1.0);
}

#[test]
fn a_callees_delay_explains_only_the_time_that_it_adds_up_to() {
    let caught =
        |db_ms| caught_by_web(Kind::Slow, &[("web", "latency_ms", 100.0, 2100.0), ("db", "latency_ms", 10.0, db_ms)]);
    assert_near(caught(2010.0), 1.0);
    // It gets the benefit of two doubts: it may be called twice, and a percentile may be off by half.
    assert_near(caught(110.0), 4.0 * 100.0 / 2000.0);
}

#[test]
fn a_callees_failures_explain_only_as_many_of_its_callers() {
    let caught = |db_requests| {
        let series = [
            ("web", "error_percent", 0.0, 20.0),
            ("web", "requests_per_second", 1000.0, 1000.0),
            ("db", "error_percent", 0.0, 20.0),
            ("db", "requests_per_second", db_requests, db_requests),
        ];
        caught_by_web(Kind::Failing, &series)
    };
    assert_near(caught(1000.0), 1.0);
    assert_near(caught(30.0), 0.1);
}

#[test]
fn a_slow_callee_fails_its_caller_only_if_it_is_slow_enough_to_time_out() {
    let caught =
        |db_ms| caught_by_web(Kind::Failing, &[("web", "error_percent", 0.0, 20.0), ("db", "latency_ms", 5.0, db_ms)]);
    assert_near(caught(3000.0), 0.85);
    assert_near(caught(200.0), 0.85 * 0.2);
}

#[test]
fn a_failing_callee_explains_half_of_its_callers_delay() {
    let series = [("web", "latency_ms", 100.0, 2100.0), ("db", "error_percent", 0.0, 20.0)];
    assert_near(caught_by_web(Kind::Slow, &series), 0.5);
}

#[test]
fn a_surge_that_passes_through_many_components_is_one_trouble() {
    let surges = ["a", "b", "c", "d", "e", "f"].map(|name| (name, "requests_per_second", 100.0, 900.0));
    let on_one = weight_of(Kind::Surge, telemetry(&[], &surges[..1]));
    assert_near(weight_of(Kind::Surge, telemetry(&[], &surges)), 2.0 * on_one);
}

#[test]
fn a_second_series_adds_no_weight_and_a_log_that_agrees_does() {
    let errors = [("web", "error_percent", 0.0, 20.0), ("web", "failures_percent", 0.0, 20.0)];
    let alone = weight_of(Kind::Failing, telemetry(&[], &errors[..1]));
    assert_near(weight_of(Kind::Failing, telemetry(&[], &errors)), alone);

    let mut logged = telemetry(&[], &errors[..1]);
    let line = |n| LogLine::new(minute(n), if n < ONSET { "INFO served" } else { "ERROR the cart is corrupt" });
    logged.logs.insert("web".into(), (0..60).map(line).collect());
    assert!(weight_of(Kind::Failing, logged) > 1.3 * alone);
}

#[test]
fn two_close_explanations_of_one_kind_each_get_a_hypothesis() {
    let series =
        [("web", "latency_ms", 100.0, 900.0), ("a", "latency_ms", 10.0, 800.0), ("b", "latency_ms", 10.0, 790.0)];
    let analysis = analysis(telemetry(&[("web", "a"), ("web", "b")], &series));
    let ids: Vec<String> = seeds(&Config::default(), &analysis).into_iter().map(|hypothesis| hypothesis.id).collect();
    assert_eq!(ids[..2], ["slow", "slow-2"]);
}

#[test]
fn a_fault_reaches_the_callers_that_suffer_from_it() {
    let series =
        [("web", "latency_ms", 100.0, 900.0), ("db", "latency_ms", 10.0, 800.0), ("mail", "latency_ms", 50.0, 50.0)];
    let analysis = analysis(telemetry(&[("web", "db"), ("web", "mail")], &series));
    assert_eq!(Vec::from_iter(incidents::reach(&analysis, &incidents::causes(&analysis))), ["db", "web"]);
}
