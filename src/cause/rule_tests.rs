//! The rules of the scale, one at a time. The simulated systems of `tests.rs` pass even if one rule is wrong, because
//! the others still find the fault.

use jiff::Timestamp;

use super::{
    Contest, candidate_on, candidates, incidents, propagation::is_seen_only_from_outside, scene::Scene, seeds,
    trouble::Kind,
};
use crate::{
    config::Config,
    detect::{Analysis, compare},
    record::{Candidate, LogLine, Series, Telemetry, Window},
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

/// The first suspect, where `web` calls `db`.
fn blamed(series: &[(&str, &str, f64, f64)]) -> String {
    analysis(telemetry(&[("web", "db")], series)).suspects().remove(0).component
}

#[track_caller]
fn assert_rising<const N: usize>(values: [f64; N]) {
    assert!(values.is_sorted_by(|a, b| a < b), "{values:?}");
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
fn a_callee_is_blamed_for_a_delay_only_if_its_own_adds_up_to_it() {
    let series = |db_ms| [("web", "latency_ms", 100.0, 2100.0), ("db", "latency_ms", 10.0, db_ms)];
    assert_eq!(blamed(&series(2010.0)), "db");
    assert_eq!(blamed(&series(30.0)), "web");
    assert_rising([30.0, 110.0, 300.0, 2010.0].map(|db_ms| caught_by_web(Kind::Slow, &series(db_ms))));
}

#[test]
fn a_callee_explains_more_failures_the_more_of_its_own_requests_fail() {
    let series = |db_requests| {
        [
            ("web", "error_percent", 0.0, 20.0),
            ("web", "requests_per_second", 1000.0, 1000.0),
            ("db", "error_percent", 0.0, 20.0),
            ("db", "requests_per_second", db_requests, db_requests),
        ]
    };
    assert_eq!(blamed(&series(1000.0)), "db");
    assert_rising([3.0, 30.0, 100.0, 1000.0].map(|requests| caught_by_web(Kind::Failing, &series(requests))));
}

#[test]
fn a_slow_callee_is_blamed_for_failures_only_if_it_is_slow_enough_to_time_out() {
    let series = |db_ms| [("web", "error_percent", 0.0, 20.0), ("db", "latency_ms", 5.0, db_ms)];
    assert_eq!(blamed(&series(3000.0)), "db");
    assert_eq!(blamed(&series(20.0)), "web");
    assert_rising([50.0, 200.0, 3000.0].map(|db_ms| caught_by_web(Kind::Failing, &series(db_ms))));
}

#[test]
fn a_callees_failures_explain_less_of_a_delay_than_its_own_delay_would() {
    let caught = |db| caught_by_web(Kind::Slow, &[("web", "latency_ms", 100.0, 2100.0), db]);
    let callees =
        [("db", "error_percent", 0.0, 0.0), ("db", "error_percent", 0.0, 20.0), ("db", "latency_ms", 10.0, 2010.0)];
    assert_rising(callees.map(caught));
}

#[test]
fn a_surge_weighs_no_more_for_passing_through_twice_as_many_components() {
    let surges = ["a", "b", "c", "d", "e", "f"].map(|name| (name, "requests_per_second", 100.0, 900.0));
    let on_three = weight_of(Kind::Surge, telemetry(&[], &surges[..3]));
    assert!(on_three > 0.0);
    assert_near(weight_of(Kind::Surge, telemetry(&[], &surges)), on_three);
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

#[test]
fn each_caller_that_is_well_speaks_against_their_common_callee() {
    let disagreement = |analysis: &Analysis| {
        let on_db = candidates(analysis).iter().filter(|candidate| candidate.component == "db");
        on_db.filter_map(|candidate| Some(candidate.answer("callers_disagree")?.value)).next().unwrap()
    };
    let calls = [("a", "db"), ("b", "db"), ("c", "db")];
    let callers = [("a", "latency_ms", 10.0, 900.0), ("b", "latency_ms", 10.0, 900.0), ("c", "latency_ms", 10.0, 10.0)];
    assert_near(disagreement(&analysis(telemetry(&calls, &callers))), 1.0 / 3.0);

    let mut by_call = telemetry(&calls, &callers.map(|(_, metric, before, after)| ("db", metric, before, after)));
    for (series, (caller, _)) in by_call.series.iter_mut().zip(calls) {
        series.caller = Some(caller.into());
        series.name += caller;
    }
    assert_near(disagreement(&analysis(by_call)), 1.0 / 3.0);
}

#[test]
fn doubt_names_a_rival_only_if_that_holds_much_of_the_rest() {
    let analysis = analysis(telemetry(&[], &[("a", "cpu_percent", 10.0, 99.0)]));
    let like = |component: &str, probability| Candidate {
        component: component.into(),
        probability,
        answers: Vec::new(),
        ..candidates(&analysis)[0].clone()
    };
    let doubt = |of_rival| {
        let (best, rival) = (like("a", 0.8), like("b", of_rival));
        Contest { analysis: &analysis, causes: vec![&best, &rival], sides: vec![&best] }.confidence(&best).1.unwrap()
    };
    assert_eq!(
        [0.15, 0.01].map(doubt),
        ["Some evidence points to b.", "The cause may be something that was not read."]
    );
}

#[test]
fn a_component_is_down_only_if_nearly_nothing_of_it_is_left() {
    let said = |left| candidates(&analysis(telemetry(&[], &[("a", "up", 1.0, left)])))[0].mechanism.clone();
    assert_eq!([0.5, 0.0].map(said), ["a is only partly available.", "a is down."]);
}

#[test]
fn a_cache_that_misses_accounts_for_the_store_behind_it() {
    let series = [("cache", "memcached-misses-percent", 2.0, 90.0), ("db", "cpu_percent", 20.0, 80.0)];
    let analysis = analysis(telemetry(&[("web", "cache"), ("web", "db")], &series));
    assert!(candidate_on(&analysis, "cache").unwrap().reaches.contains("db"));
}

#[test]
fn only_what_shows_no_inside_and_calls_nothing_may_be_another_name() {
    let series =
        ["web", "balancer", "db"].map(|name| (name, if name == "db" { "cpu" } else { "latency_ms" }, 10.0, 90.0));
    let analysis = analysis(telemetry(&[("web", "balancer"), ("web", "db")], &series));
    assert_eq!(["web", "balancer", "db"].map(|name| is_seen_only_from_outside(&analysis, name)), [false, true, false]);
}

#[test]
fn a_log_that_names_no_known_reason_says_what_is_short() {
    let mut logged = telemetry(&[], &[]);
    let line = |n| LogLine::new(minute(n), if n < ONSET { "INFO served" } else { "ERROR the widgets are all taken" });
    logged.logs.insert("web".into(), (0..60).map(line).collect());
    let config = toml::from_str("log_rule = [{ pattern = 'widgets', signal = 'connections' }]").unwrap();
    let analysis = compare(logged, Window { onset: minute(ONSET), end: minute(59) }, &config);
    assert_eq!(candidates(&analysis)[0].mechanism, "web logs that it is short of connections.");
}
