use jiff::Timestamp;

use super::*;
use crate::{
    cause,
    cause::incidents,
    config::Config,
    record::{Alert, AnomalyType, Change, LogLine, Series, Signal, Telemetry, Tracking, Window},
};

const START: i64 = 1_780_000_000;

fn minute(n: i64) -> Timestamp {
    Timestamp::from_second(START + n * 60).unwrap()
}

/// Sixty minutes of `value`.
fn series(name: &str, value: impl Fn(i64) -> f64) -> Series {
    let (component, metric) = name.split_once('_').unwrap();
    Series::new(component, metric, (0..60).map(|n| (minute(n), value(n))))
}

/// Steps at minute 40, with 2% of noise.
fn step(name: &str, before: f64, after: f64) -> Series {
    series(name, |n| (if n < 40 { before } else { after }) * (1.0 + ((n * 7 % 5) - 2) as f64 / 100.0))
}

fn of(series: impl IntoIterator<Item = Series>) -> Telemetry {
    Telemetry { series: series.into_iter().collect(), ..Telemetry::default() }
}

fn run(telemetry: Telemetry) -> Detection {
    detect(telemetry, &Config::default(), &History::in_hindsight())
}

#[track_caller]
fn anomalous(telemetry: Telemetry) -> Analysis {
    match run(telemetry) {
        Detection::Anomalous(analysis) => *analysis,
        other => panic!("{other:?}"),
    }
}

fn calls(edges: &[(&str, &str)]) -> Vec<(String, String)> {
    edges.iter().map(|(caller, callee)| (caller.to_string(), callee.to_string())).collect()
}

#[test]
fn spikes_drops_and_moves_from_a_constant_baseline_are_found_at_their_onset() {
    let cases = [
        (step("a_latency", 100.0, 400.0), AnomalyType::LatencySpike),
        (step("a_requests", 900.0, 200.0), AnomalyType::ThroughputDrop),
        (series("a_errors", |n| if n < 40 { 0.0 } else { 12.0 }), AnomalyType::ErrorBurst),
        (series("a_up", |n| if n < 40 { 1.0 } else { 0.0 }), AnomalyType::Unavailable),
        (series("a_availability", |n| if n < 40 { 100.0 } else { 98.0 }), AnomalyType::ErrorBurst),
        (series("a_restarts", |n| if n < 40 { 3.0 } else { 4.0 }), AnomalyType::Unavailable),
        (series("a_disk-percent", |n| if n < 40 { 90.0 } else { 99.0 }), AnomalyType::DiskPressure),
        (step("a_memory-free", 8e9, 1e9), AnomalyType::MemoryPressure),
        (
            series("a_cpu-percent", |n| {
                if n >= 40 {
                    100.0
                } else if n == 20 {
                    30.0
                } else {
                    1.0
                }
            }),
            AnomalyType::CpuSaturation,
        ),
    ];
    for (series, expected) in cases {
        let name = series.name.clone();
        let analysis = anomalous(of([series]));
        assert_eq!((analysis.anomaly().anomaly_type, analysis.window.onset), (expected, minute(40)), "{name}");
    }
}

#[test]
fn no_earlier_blip_hides_harm_that_lasts() {
    let faults = [
        ("a_cpu-percent", 10.0, 99.0, [47.0, 100.0], AnomalyType::CpuSaturation),
        ("a_cpu-percent", 60.0, 99.0, [85.0, 99.0], AnomalyType::CpuSaturation),
        ("a_latency", 100.0, 500.0, [300.0, 9000.0], AnomalyType::LatencySpike),
        ("a_availability", 100.0, 90.0, [95.0, 20.0], AnomalyType::ErrorBurst),
    ];
    for (name, usual, faulty, heights, expected) in faults {
        for height in heights {
            for blips in [&[0][..], &[25], &[12, 13], &[5, 20, 35]] {
                let before = |n| if blips.contains(&n) { height } else { usual };
                let analysis = anomalous(of([series(name, |n| if n < 40 { before(n) } else { faulty })]));
                let found = (analysis.anomaly().anomaly_type, analysis.window.onset);
                assert_eq!(found, (expected, minute(40)), "{name} with {height} at {blips:?}");
            }
        }
    }
}

#[test]
fn a_slight_last_rise_does_not_make_a_blip_of_an_earlier_fault() {
    let latency = |n| match n {
        34..37 => 900.0,
        42.. => 105.0,
        _ => 100.0,
    };
    assert_eq!(anomalous(of([series("a_latency", latency)])).window.onset, minute(34));
}

#[test]
fn harmless_shapes_are_healthy() {
    let cases = [
        step("a_latency", 400.0, 100.0),
        series("a_cpu", |_| 30.0),
        series("a_cpu", |n| if n == 45 { 99.0 } else { 30.0 }),
        series("a_cpu-percent", |n| if n < 40 { 0.2 } else { 0.9 }),
        series("a_cpu", |n| if n % 12 >= 8 { 80.0 } else { 20.0 }),
        series("a_cpu-percent", |n| if n % 15 >= 9 { 99.0 } else { 20.0 }),
        series("a_latency", |n| if n == 20 || n >= 57 { 900.0 } else { 100.0 }),
        series("a_latency", |n| {
            if n >= 40 && n % 2 == 0 {
                f64::NAN
            } else if n == 51 {
                f64::INFINITY
            } else {
                80.0
            }
        }),
        series("a_requests-total", |n| (n % 45 * 600 + 50) as f64),
        series("a_requests", |n| (1_000_000 + n * 600) as f64),
    ];
    for (at, series) in cases.into_iter().enumerate() {
        assert!(matches!(run(of([series])), Detection::Healthy(_)), "case {at}");
    }
}

#[test]
fn a_counter_is_judged_by_its_rate_across_a_reset() {
    let total = |n: i64| (if n < 20 { 9000 + n * 6 } else { (n - 19) * 6 + (n - 39).max(0) * 594 }) as f64;
    let analysis = anomalous(of([series("a_errors-total", total)]));
    let anomaly = analysis.anomaly();
    assert_eq!((anomaly.detected_at, anomaly.baseline, anomaly.observed_value), (minute(40), Some(0.1), Some(10.0)));
}

#[test]
fn a_slow_leak_is_found() {
    let analysis = anomalous(of([series("a_memory", |n| 1e9 + (n - 20).max(0) as f64 * 3e7)]));
    assert_eq!(analysis.anomaly().anomaly_type, AnomalyType::MemoryPressure);
    assert!((minute(20)..minute(27)).contains(&analysis.window.onset));
}

#[test]
fn an_incident_that_is_over_ends_where_it_recovered() {
    let analysis = anomalous(of([series("a_latency", |n| if (20..26).contains(&n) { 900.0 } else { 100.0 })]));
    assert_eq!(
        (analysis.window.onset, analysis.window.end, analysis.anomaly().observed_value),
        (minute(20), minute(25), Some(900.0))
    );
}

#[test]
fn no_data_and_too_little_data_are_blind() {
    let short = Series::new("a", "cpu", (0..4).map(|n| (minute(n), 1.0)));
    for telemetry in [of([]), of([series("a_cpu", |_| f64::NAN)]), of([short])] {
        assert!(matches!(run(telemetry), Detection::Blind(_)));
    }
}

#[test]
fn a_late_alert_does_not_make_the_fault_part_of_the_baseline() {
    let analysis = anomalous(Telemetry { alerts: vec![Alert::new(minute(57))], ..of([step("a_cpu", 30.0, 90.0)]) });
    assert_eq!(analysis.window.onset, minute(40));
}

#[test]
fn an_alert_outside_the_data_is_a_blind_spot() {
    let analysis = anomalous(Telemetry { alerts: vec![Alert::new(minute(500))], ..of([step("a_cpu", 30.0, 30.0)]) });
    assert!(analysis.telemetry.blind_spots[0].contains("does not cover the start of the alert"));
}

#[test]
fn a_component_that_falls_silent_is_unavailable() {
    let analysis =
        anomalous(of([step("a_cpu", 30.0, 30.0), series("b_cpu", |n| if n < 40 { 20.0 } else { f64::NAN })]));
    assert_eq!((analysis.anomaly().anomaly_type, &*analysis.suspects()[0].component), (AnomalyType::Unavailable, "b"));
}

#[test]
fn a_burst_of_errors_is_found_in_logs_alone() {
    let calm = (0..60).map(|n| LogLine::new(minute(n), "INFO served"));
    let errors =
        (0..200).map(|n| LogLine::new(minute(40 + n / 10), &format!("ERROR write {n}: no space left on device")));
    let analysis = anomalous(Telemetry { logs: [("db".into(), calm.chain(errors).collect())].into(), ..of([]) });
    assert_eq!((analysis.anomaly().anomaly_type, analysis.window.onset), (AnomalyType::DiskPressure, minute(40)));
}

#[test]
fn blame_passes_down_to_the_deepest_component_even_through_one_without_metrics() {
    let series = [step("web_latency", 10.0, 900.0), step("api_latency", 20.0, 880.0), step("db_latency", 50.0, 850.0)];
    let analysis =
        anomalous(Telemetry { calls: calls(&[("web", "api"), ("api", "proxy"), ("proxy", "db")]), ..of(series) });
    assert_eq!(cause::candidates(&analysis)[0].path, ["db", "api", "web"]);
    assert_eq!(incidents::causes(&analysis), ["db".to_owned()].into());
}

#[test]
fn a_changed_dependency_without_metrics_is_the_first_suspect() {
    let changes = Some(vec![Change::new(minute(38), "db", "drop an index")]);
    let analysis =
        anomalous(Telemetry { calls: calls(&[("api", "db")]), changes, ..of([step("api_latency", 20.0, 880.0)]) });
    assert_eq!(analysis.suspects()[0].component, "db");
}

#[test]
fn a_fault_is_over_once_its_resource_has_room_again() {
    for (level, lasts) in [(8.0, false), (60.0, true)] {
        let cpu = |later: f64| series("a_cpu-percent", move |n| [1.0, 100.0, later][(n / 10 - 3).max(0) as usize]);
        let opening = anomalous(of([cpu(100.0)]));
        let tracking = Tracking {
            onset: Some(minute(40)),
            gauges: opening.gauges(&incidents::causes(&opening), &Default::default()),
            ..Tracking::default()
        };
        let (telemetry, config) = (of([cpu(level)]), Config::default());
        let meter = Meter::of_incident(&telemetry, &tracking, telemetry.end().unwrap(), &config);
        assert_eq!(meter.presence(&tracking).shows(), lasts);
    }
}

/// Compared before and after minute 40.
fn compared(telemetry: Telemetry) -> Analysis {
    compare(telemetry, Window { onset: minute(40), end: minute(59) }, &Config::default())
}

/// The weight of the weightiest finding of a signal in a log of `a`, whose lines come every ten seconds.
fn weight_in_log(signal: Signal, text: impl Fn(i64) -> Option<String>) -> f64 {
    let line = |n: i64| Some(LogLine::new(Timestamp::from_second(START + n * 10).unwrap(), &text(n)?));
    let logs = [("a".into(), (0..360).filter_map(line).collect())].into();
    let analysis = compared(Telemetry { logs, ..of([step("a_cpu", 30.0, 30.0)]) });
    analysis.moved("a").filter(|finding| finding.signal == signal).map(|finding| finding.weight).fold(0.0, f64::max)
}

#[test]
fn an_order_is_known_only_beyond_two_steps_of_the_data() {
    let analysis = compared(of([step("a_cpu", 30.0, 90.0)]));
    let at = |component, n| (component, minute(n).as_millisecond());
    let signs = [50, 42, 38, 30].map(|n| analysis.delay(at("a", n), at("b", 40)).signum());
    assert_eq!(signs, [1, 0, 0, -1]);
}

#[test]
fn a_plain_leap_counts_even_in_four_points() {
    let short = Series::new("a", "latency", (0..4).map(|n| (minute(n), if n < 2 { 10.0 } else { 900.0 })));
    assert_eq!(anomalous(of([short])).window.onset, minute(2));
}

#[test]
fn a_slight_rise_before_a_fault_is_not_its_onset() {
    let latency = series("a_latency", |n| [100.0, 100.0, 100.0, 101.0, 900.0, 900.0][n as usize / 10]);
    assert_eq!(anomalous(of([latency])).window.onset, minute(40));
}

#[test]
fn a_series_of_unknown_meaning_must_move_for_minutes() {
    let moved_for = |points: i64| {
        let point = |n: i64| {
            (
                Timestamp::from_second(START + n * 20).unwrap(),
                if (120..120 + points).contains(&n) { 900.0 } else { 10.0 },
            )
        };
        run(of([Series::new("a", "zork", (0..180).map(point))]))
    };
    assert!(matches!(moved_for(5), Detection::Healthy(_)));
    assert!(matches!(moved_for(20), Detection::Anomalous(_)));
}

#[test]
fn a_percentage_that_overshoots_a_little_still_has_its_limit() {
    let is_full = |level| {
        let analysis = compared(of([series("a_cpu-percent", |n| if n < 40 { 20.0 } else { level })]));
        analysis.compared("a")[0].levels().unwrap().is_full()
    };
    assert_eq!([103.0, 300.0].map(is_full), [true, false]);
}

#[test]
fn a_stray_value_is_judged_by_its_own_series() {
    let highest_kept = |usual: f64, leap: f64| {
        let mut telemetry = of([series("a_errors", |n| if n == 50 { leap } else { usual })]);
        tidy(&mut telemetry, &Config::default());
        telemetry.series[0].points().map(|(_, value)| value).fold(0.0, f64::max)
    };
    assert_eq!(highest_kept(1.0, 1e9), 1.0);
    assert_eq!(highest_kept(0.0, 1e9), 1e9);
}

#[test]
fn a_line_has_vanished_only_if_it_was_still_logged_near_the_onset() {
    let logged_until = |last: i64| {
        weight_in_log(Signal::Errors, |n| {
            Some(if n % 2 == 0 && n < last { "INFO order stored" } else { "INFO request began" }.into())
        })
    };
    assert!(logged_until(240) > 0.2);
    assert!(logged_until(80) < 0.1);
}

#[test]
fn a_stop_weighs_more_if_nothing_is_logged_after_it() {
    let stop = |goes_on: bool| {
        weight_in_log(Signal::Availability, |n| match n {
            250 => Some("INFO got SIGTERM".into()),
            _ => (n < 250 || goes_on).then(|| "INFO served".into()),
        })
    };
    assert!(stop(false) > stop(true) && stop(true) > 0.0);
}

#[test]
fn of_two_durations_that_grow_as_many_times_the_one_that_loses_more_weighs_more() {
    let grown_from = |usual: i64| {
        weight_in_log(Signal::Latency, |n| {
            Some(format!("INFO served in {} ms", if n < 240 { usual } else { 10 * usual }))
        })
    };
    assert!(grown_from(300) > 1.05 * grown_from(3), "{} {}", grown_from(300), grown_from(3));
}
