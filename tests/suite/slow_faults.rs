//! What any engineer would see in days of data: creeping harm, failures that recur, and a harmless new normal.

use serde_json::{Value, json};

use crate::{
    backtest::{DAY, backtest, spans},
    fixtures::{Folder, assert_has},
    scenery::{exactly, minute, wobble},
};

const HOUR: i64 = 60;
const ONSET: i64 = 8 * DAY;

/// Turns the usual value of a metric at a minute into the real one.
type Fault = fn(&str, i64, f64) -> f64;

/// Days of one service and a calm database, a point and a cycle every ten minutes.
fn service(minutes: impl Iterator<Item = i64>, fault: Fault) -> Folder {
    let daily = |n: i64| 1.0 + 0.4 * (n as f64 / DAY as f64 * std::f64::consts::TAU).sin();
    let column = |name: &'static str, level: f64, is_daily: bool| {
        let usual = move |n| level * wobble(n + name.len() as i64) * if is_daily { daily(n) } else { 1.0 };
        (name, exactly(move |n| fault(name, n, usual(n))))
    };
    let columns = [
        column("api_requests", 400.0, true),
        column("api_errors-percent", 0.1, false),
        column("api_latency-ms", 60.0, false),
        column("api_cpu-percent", 20.0, true),
        column("api_memory-percent", 40.0, false),
        column("db_disk-used-percent", 40.0, false),
    ];
    let folder = Folder::empty();
    folder.table("data/metrics.csv", minutes, &columns).write("forkdx.toml", "agent_monitor_interval = 600\n");
    folder
}

fn replay(days: i64, fault: Fault) -> Value {
    backtest(&service((0..days * DAY).step_by(10), fault), &[])
}

/// From 0 at the onset to 1 after so many minutes.
fn progress(n: i64, minutes: i64) -> f64 {
    ((n - ONSET) as f64 / minutes as f64).clamp(0.0, 1.0)
}

/// The one incident, which is still open, and the minute after the onset at which it opened.
fn only_incident(result: &Value) -> (String, i64) {
    let [(opened, None)] = spans(result)[..] else { panic!("{result:#}") };
    let incident = &result["incidents"][0];
    (format!("{} {}", incident["summary"], incident["evidence"]), opened - ONSET)
}

#[test]
fn latency_that_creeps_up_over_days_is_told_once() {
    let creep: Fault =
        |name, n, usual| if name == "api_latency-ms" { usual * 50_f64.powf(progress(n, 3 * DAY)) } else { usual };
    let (said, opened) = only_incident(&replay(12, creep));
    assert_has(&said, "Latency has risen to");
    assert!(opened < DAY, "{opened}");
}

#[test]
fn traffic_that_fades_to_nothing_is_told_once() {
    let fade: Fault =
        |name, n, usual| if name == "api_requests" { usual * (1.0 - progress(n, 3 * DAY)) } else { usual };
    let (said, opened) = only_incident(&replay(12, fade));
    assert_has(&said, "Traffic has fallen to");
    assert!(opened < 3 * DAY, "{opened}");
}

#[test]
fn a_leak_and_a_filling_disk_are_told_at_least_six_hours_before_they_are_full() {
    let slow_leak: Fault =
        |name, n, usual| usual + if name == "api_memory-percent" { 59.0 * progress(n, 3 * DAY) } else { 0.0 };
    let quick_disk: Fault =
        |name, n, usual| usual + if name == "db_disk-used-percent" { 59.0 * progress(n, 10 * HOUR) } else { 0.0 };
    for (fault, full_after, headline) in
        [(slow_leak, 3 * DAY, "Memory pressure on api"), (quick_disk, 10 * HOUR, "Disk pressure on db")]
    {
        let (_, opened) = only_incident(&replay(12, fault));
        let (said, _) = only_incident(&backtest(&service((0..=ONSET + opened).step_by(10), fault), &[]));
        [headline, "rose steadily from", "is full in about"].into_iter().for_each(|part| assert_has(&said, part));
        assert!(opened <= full_after - 6 * HOUR, "{said} {opened}");
    }
}

#[test]
fn a_disk_that_fills_and_is_emptied_every_day_is_no_leak() {
    let sawtooth: Fault = |name, n, usual| {
        if name == "db_disk-used-percent" { 30.0 + 60.0 * (n % DAY) as f64 / DAY as f64 } else { usual }
    };
    assert_eq!(spans(&replay(6, sawtooth)), []);
}

#[test]
fn a_disk_is_said_to_fill_steadily_only_if_it_does() {
    let is_filling = |fault| {
        let folder = service((0..ONSET + 2 * HOUR).step_by(10), fault);
        folder.run(&["diagnose", "data", "--format", "json"]).out.contains("rose steadily")
    };
    assert!(is_filling(
        |name, n, usual| usual + if name == "db_disk-used-percent" { 45.0 * progress(n + HOUR, 3 * HOUR) } else { 0.0 }
    ));
    assert!(!is_filling(
        |name, n, usual| usual + if name == "db_disk-used-percent" { 45.0 * progress(n - 30, 1) } else { 0.0 }
    ));
}

#[test]
fn memory_with_no_known_limit_leaks_once_it_has_grown_for_days() {
    for days in [3, 4, 7] {
        let folder = Folder::empty();
        let grown = move |n| 1e9 * (1.0 + 7.0 * progress(n + days * DAY, days * DAY));
        folder.table("metrics.csv", (0..ONSET).step_by(10), &[("api_memory-bytes", exactly(grown))]);
        assert_has(&folder.run(&["diagnose", "."]).out, "has risen to");
    }
}

fn failing(name: &str, is_now: bool, usual: f64) -> f64 {
    if name == "api_errors-percent" && is_now { 95.0 } else { usual }
}

#[test]
fn failing_requests_are_never_a_schedule() {
    let nightly: Fault = |name, n, usual| failing(name, n > 2 * DAY && (120..150).contains(&(n % DAY)), usual);
    assert_eq!(spans(&replay(7, nightly)).len(), 5);

    let again: Fault =
        |name, n, usual| failing(name, (ONSET - DAY..ONSET - DAY + 20).contains(&n) || n >= ONSET, usual);
    let folder = service((0..ONSET + 6 * HOUR).step_by(10), again);
    assert_eq!(spans(&backtest(&folder, &[])).last(), Some(&(ONSET + 10, None)));
    assert_has(&folder.run(&["diagnose", "data"]).out, "Error burst on api");
}

#[test]
fn failures_after_a_gap_are_told_and_the_gap_is_blind() {
    let minutes = (2 * DAY - 3 * HOUR..2 * DAY + 5 * HOUR).filter(|n| !(2 * DAY..2 * DAY + 2 * HOUR).contains(n));
    let folder = service(minutes, |name, n, usual| failing(name, n >= 2 * DAY, usual));
    let result = backtest(folder.write("forkdx.toml", ""), &[]);
    let [(opened, None)] = spans(&result)[..] else { panic!("{result:#}") };
    assert!(opened <= 2 * DAY + 2 * HOUR + 10, "{opened}");
    let [(from, Some(to))] = spans(&json!({ "incidents": result["blind"] }))[..] else { panic!("{result:#}") };
    assert!(from <= 2 * DAY + 10 && to >= 2 * DAY + 2 * HOUR, "{from} {to}");
}

#[test]
fn a_lasting_step_becomes_the_new_normal_only_if_it_harms_nobody() {
    let busier: Fault = |name, n, usual| usual + if name == "api_cpu-percent" && n >= 2 * DAY { 50.0 } else { 0.0 };
    let result = replay(6, busier);
    let [(opened, Some(resolved))] = spans(&result)[..] else { panic!("{result:#}") };
    assert!(opened == 2 * DAY + 10 && resolved < opened + 3 * HOUR, "{opened} {resolved}");
    assert_has(result["incidents"][0]["summary"].as_str().unwrap(), "The new normal, since it has harmed nobody");

    let slower: Fault = |name, n, usual| usual + if name == "api_latency-ms" && n >= 2 * DAY { 500.0 } else { 0.0 };
    let result = replay(12, slower);
    assert_eq!((spans(&result), &result["events"]), (vec![(2 * DAY + 10, None)], &json!({ "opened": 1 })));
}

#[test]
fn an_incident_that_is_open_for_days_hides_no_new_fault() {
    let fault: Fault = |name, n, usual| match name {
        "api_latency-ms" if n >= 6 * DAY => usual + 500.0,
        "api_memory-percent" => usual + 59.0 * progress(n, DAY),
        _ => usual,
    };
    let folder = service((0..ONSET + 18 * HOUR).step_by(10), fault);
    let events = |until: i64| {
        let result = backtest(&folder, &["--from", &minute(5 * DAY).to_string(), "--to", &minute(until).to_string()]);
        result["events"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum::<u64>()
    };
    assert!(events(ONSET + 17 * HOUR) > events(ONSET));
}

#[test]
fn a_smaller_budget_opens_fewer_incidents_on_a_restless_system() {
    let restless: Fault = |name, n, usual| {
        let chance = fastrand::Rng::with_seed((n / 30) as u64).f64();
        usual * if name == "api_cpu-percent" { (1.0 + 0.02 / (chance + 0.001)).min(3.0) } else { 1.0 }
    };
    let folder = service((0..15 * DAY).step_by(10), restless);
    let [usual, generous] = [1, 100].map(|budget| {
        folder.write("forkdx.toml", format!("agent_monitor_interval = 600\nfalse_incidents_a_week = {budget}"));
        spans(&backtest(&folder, &["--from", &minute(DAY).to_string()])).len()
    });
    assert!(usual <= 4 && generous > 2 * usual, "{usual} {generous}");
}

/// A worker's log, a line a minute. It has `complaint` ten times a minute in the minutes for which `complains` holds.
fn worker(days: i64, complaint: &str, complains: fn(i64) -> bool) -> Folder {
    let line = |n: i64| {
        let errors = (0..10)
            .filter(|_| complains(n))
            .map(|tenth| format!("{} ERROR {complaint}\n", minute(n) + jiff::SignedDuration::from_secs(1 + 5 * tenth)));
        format!("{} INFO handled a batch\n{}", minute(n), String::from_iter(errors))
    };
    let folder = Folder::empty();
    folder.write("data/logs/worker.log", String::from_iter((0..days * DAY).map(line)));
    folder.write("forkdx.toml", "agent_monitor_interval = 300\n");
    folder
}

#[test]
fn a_nightly_complaint_needs_no_mute_rule_unless_it_overruns_or_tells_of_failing_requests() {
    let nightly = |n: i64| (120..135).contains(&(n % DAY));
    let days_of =
        |folder: &Folder| Vec::from_iter(spans(&backtest(folder, &[])).iter().map(|(opened, _)| opened / DAY));
    assert_eq!(days_of(&worker(5, "file changed as we read it", nightly)), [0, 1]);
    assert_eq!(days_of(&worker(4, "GET /orders status=500", nightly)), [0, 1, 2, 3]);
    let overruns = |n: i64| (120..if n / DAY == 3 { 400 } else { 135 }).contains(&(n % DAY));
    assert_eq!(days_of(&worker(4, "file changed as we read it", overruns)), [0, 1, 3]);
}

#[test]
fn a_saved_folder_keeps_the_other_days_that_made_a_complaint_routine() {
    let folder = worker(4, "file changed as we read it", |n| (120..135).contains(&(n % DAY)));
    let at = minute(3 * DAY + 125).to_string();
    assert_has(&folder.run(&["diagnose", "--logs", "data/logs", "--at", &at, "--save", "saved"]).out, "Healthy");
    assert_has(&folder.run(&["diagnose", "saved"]).out, "Healthy");
    std::fs::remove_dir_all(folder.path().join("saved/history")).unwrap();
    assert_has(&folder.run(&["diagnose", "saved"]).out, "Error burst on worker");
}
