//! Diagnoses from a real Prometheus: of loaded histories, and of a real fault on this machine.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use forkdx::Timestamp;
use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, assert_has, demo, run},
    history::{History, Prometheus, START, noisy},
    server::{BusyCores, Server},
};

const FAULT: f64 = 40.0;

/// A pod's usual series, while `alive` holds. `load` multiplies its CPU, and `errors` is its rate of 503s.
fn pod(
    history: &mut History,
    namespace: &str,
    name: &str,
    alive: fn(f64) -> bool,
    load: fn(f64) -> f64,
    errors: fn(f64) -> f64,
) {
    let labels = format!(r#"namespace="{namespace}",pod="{name}""#);
    let seed = name.bytes().map(u64::from).sum();
    let level = |level: f64, minute: f64| if alive(minute) { noisy(level, minute, seed) } else { f64::NAN };
    let owner = name.rsplit_once('-').unwrap().0;
    history.gauge(&format!(r#"kube_pod_owner{{{labels},owner_kind="ReplicaSet",owner_name="{owner}"}}"#), |minute| {
        level(0.0, minute) + 1.0
    });
    history.gauge(&format!(r#"container_memory_working_set_bytes{{{labels},container="app"}}"#), |minute| {
        level(3e8, minute)
    });
    history.counter(&format!(r#"container_cpu_usage_seconds_total{{{labels},container="app"}}"#), |minute| {
        level(0.2 * load(minute), minute)
    });
    history.counter(&format!(r#"http_requests_total{{{labels},code="200"}}"#), |minute| level(50.0, minute));
    history.counter(&format!(r#"http_requests_total{{{labels},code="503"}}"#), |minute| level(errors(minute), minute));
}

/// Each scenario has a namespace, with a calm `web` beside its `cart`.
fn scenarios() -> History {
    let mut history = History::default();
    let always: fn(f64) -> bool = |_| true;
    let [calm, none]: [fn(f64) -> f64; 2] = [|_| 1.0, |_| 0.0];
    for namespace in ["rollout", "bad-rollout", "oom", "reset", "one-pod"] {
        pod(&mut history, namespace, "web-6f7c9-aaaaa", always, calm, none);
    }
    for (namespace, errors) in [("rollout", none), ("bad-rollout", |_| 8.0)] {
        for replica in ["a", "b", "c"] {
            pod(&mut history, namespace, &format!("cart-old11-{replica}"), |minute| minute <= FAULT, calm, none);
            pod(&mut history, namespace, &format!("cart-new22-{replica}"), |minute| minute >= FAULT, calm, errors);
        }
    }
    pod(&mut history, "reset", "cart-old11-a", |minute| minute != FAULT, calm, none);
    for replica in 0..20 {
        pod(
            &mut history,
            "one-pod",
            &format!("cart-old11-{replica}"),
            always,
            if replica == 7 { |minute| if minute < FAULT { 1.0 } else { 5.0 } } else { calm },
            none,
        );
    }

    pod(&mut history, "oom", "cart-old11-a", always, calm, none);
    let crashing = r#"namespace="oom",pod="cart-old11-a",container="app""#;
    let after = |minute: f64| if minute < FAULT { f64::NAN } else { 1.0 };
    history.gauge(&format!("kube_pod_container_status_restarts_total{{{crashing}}}"), |minute| {
        ((minute - FAULT) / 3.0 + 1.0).floor().max(0.0)
    });
    history
        .gauge(&format!(r#"kube_pod_container_status_last_terminated_reason{{{crashing},reason="OOMKilled"}}"#), after);
    history
        .gauge(&format!(r#"kube_pod_container_status_waiting_reason{{{crashing},reason="CrashLoopBackOff"}}"#), after);
    history.gauge(r#"ALERTS{namespace="oom",pod="cart-old11-a",alertname="CrashLooping",alertstate="firing",severity="critical"}"#, |minute| after(minute - 5.0));
    history.gauge(r#"ALERTS{namespace="rollout",alertname="AlwaysOn",alertstate="firing"}"#, |_| 1.0);

    for (group, partition) in
        ["billing", "audit"].into_iter().flat_map(|group| (0..12).map(move |partition| (group, partition)))
    {
        let labels = format!(r#"namespace="lag",consumergroup="{group}",topic="orders",partition="{partition}""#);
        let stuck = |minute: f64| group == "billing" && partition == 5 && minute >= FAULT;
        history.gauge(&format!("kafka_consumergroup_lag{{{labels}}}"), |minute| {
            noisy(80.0, minute, partition).round() + if stuck(minute) { (minute - FAULT) * 1800.0 } else { 0.0 }
        });
        history.counter(&format!("kafka_consumergroup_current_offset{{{labels}}}"), |minute| {
            if stuck(minute) { 0.0 } else { 30.0 }
        });
    }
    history
}

fn conclusions(report: &Value) -> [&Value; 5] {
    ["outcome", "root_cause", "forks", "conflicts", "suspects"].map(|field| &report[field])
}

#[tokio::test]
async fn loaded_histories_give_the_right_cause_and_a_saved_folder_gives_the_same() {
    assert_right_causes(&scenarios().serve().await, true).await;
}

#[tokio::test]
async fn victoria_metrics_gives_the_same_causes() {
    // Debian builds it without its pages, to which the links lead.
    assert_right_causes(&scenarios().serve_from_victoria_metrics().await, false).await;
}

async fn assert_right_causes(prometheus: &Prometheus, has_pages: bool) {
    let cases = [
        ("rollout", "healthy", ""),
        ("reset", "healthy", ""),
        ("bad-rollout", "Error burst on cart", "cart was changed at"),
        ("oom", "Memory pressure on cart", "oom-kills"),
        ("one-pod", "CPU saturation on cart", "[pod cart-old11-7]"),
        ("lag", "Backpressure on billing", "[orders, partition 5]"),
    ];
    for (namespace, expected, evidence) in cases {
        let live =
            prometheus.diagnose(&["--selector", &format!("namespace=\"{namespace}\""), "--save", namespace]).json();
        assert_eq!(
            live["root_cause"]["summary"].as_str().or(live["outcome"].as_str()),
            Some(expected),
            "{namespace}: {}",
            live["claims"]
        );
        assert_has(&live["claims"].to_string(), evidence);
        assert_eq!(live["severity"] == "CRITICAL", namespace == "oom");
        let saved = prometheus.folder.run(&["diagnose", namespace, "--forks", "4", "--format", "json"]).json();
        assert_eq!(conclusions(&saved), conclusions(&live), "{namespace}");
        assert_eq!(
            prometheus
                .folder
                .write("live.json", live.to_string())
                .run(&["verify", "live.json", "--against", namespace])
                .code,
            0
        );

        let found = live["sources"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|source| source["status"] == "found" && source["component"].is_string());
        for query in found.map(|source| &source["queries"][0]) {
            assert!(
                query["query"].as_str().unwrap().contains(namespace) && query["start"].as_str() < query["end"].as_str()
            );
            assert!(!has_pages || reqwest::get(query["link"].as_str().unwrap()).await.unwrap().status().is_success());
        }
    }
}

/// In both namespaces `left` and `right` fail alike. Only a metric that the first reading leaves out says which of them is at fault.
#[tokio::test]
async fn twins_are_told_apart_by_what_a_fork_fetches() {
    let mut history = History::default();
    for faulty in ["left", "right"] {
        for service in ["left", "right"] {
            let name = format!("{service}-6f7c9-aaaaa");
            pod(&mut history, faulty, &name, |_| true, |_| 1.0, |minute| if minute < FAULT { 0.0 } else { 8.0 });
            let labels = format!(r#"namespace="{faulty}",pod="{name}""#);
            let in_use = |minute| if service == faulty && minute >= FAULT { 40.0 } else { 6.0 };
            history.gauge(&format!("ledger_pool_connections{{{labels}}}"), in_use);
            history.gauge(&format!("ledger_pool_limit{{{labels}}}"), |_| 40.0);
        }
    }
    let prometheus = history.serve().await;
    prometheus.folder.write("packs.toml", "[prometheus]\npacks = ['http', 'cadvisor', 'kube-state-metrics']");
    let mut without_looks = Vec::new();
    for faulty in ["left", "right"] {
        let selector = format!("namespace=\"{faulty}\"");
        let live = prometheus.diagnose(&["--config", "packs.toml", "--selector", &selector, "--save", faulty]).json();
        assert_eq!(live["root_cause"]["summary"], format!("Pool exhaustion on {faulty}"), "{:#}", live["claims"]);
        let replay = || prometheus.folder.run(&["diagnose", faulty, "--forks", "4", "--format", "json"]).json();
        assert_eq!(conclusions(&replay()), conclusions(&live));
        let verify = ["verify", "live.json", "--against", faulty];
        assert_has(&prometheus.folder.write("live.json", live.to_string()).run(&verify).out, "none changed");

        fs::remove_dir_all(prometheus.folder.path().join(faulty).join("closer")).unwrap();
        without_looks.push(replay()["suspects"].clone());
    }
    assert_eq!(without_looks[0], without_looks[1]);
}

#[tokio::test]
async fn a_server_with_no_series_or_only_stale_ones_fails_and_says_which() {
    let prometheus = scenarios().serve().await;
    let reason = |report: Value| format!("{} {}", report["outcome"], report["reason"]);
    assert_has(
        &reason(prometheus.diagnose(&["--selector", "namespace='none'"]).json()),
        "has no matching series for {namespace='none'}",
    );
    for (minute, expected) in [(85, "only stale series: they end at"), (600, "only stale series: none has a sample")] {
        let at = (START + minute * 60).to_string();
        let run = prometheus.folder.run(&["diagnose", "--prometheus", &prometheus.server.url, "--at", &at]);
        assert_eq!(run.code, 1);
        assert_has(&run.out.replace("\n ", ""), expected);
    }
}

#[tokio::test]
async fn a_range_over_the_point_limit_is_split() {
    let mut history = History::default();
    let hours = (-4 * 3600..=2 * 3600).step_by(30).map(|second| (START + second, 80.0));
    history.points(r#"kafka_consumergroup_lag{namespace="lag",consumergroup="billing",topic="orders"}"#, hours);
    let prometheus = history.serve().await;
    let at = (START + 3600).to_string();
    let flags = [
        "--at",
        &at,
        "--window",
        "4h",
        "--step",
        "1s",
        "--selector",
        "namespace='lag'",
        "--save",
        "long",
        "--format",
        "json",
    ];
    let report =
        prometheus.folder.run(&[&["diagnose", "--prometheus", &prometheus.server.url], &flags[..]].concat()).json();
    assert_eq!(
        (&report["blind_spots"], prometheus.folder.read("long/metrics.csv").lines().count()),
        (&json!([]), 18_002)
    );
}

/// Loads an incident folder's metrics, and diagnoses them through a query of the user's own.
async fn assert_same_as_folder(incident: &Path) {
    let text = fs::read_to_string(incident.join("metrics.csv")).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let times: Vec<i64> = rows[1..].iter().map(|row| row[0].parse::<Timestamp>().unwrap().as_second()).collect();
    let mut history = History::default();
    for (column, name) in rows[0].iter().enumerate().skip(1) {
        let (owner, what) = name.rsplit_once('_').unwrap();
        let values = rows[1..].iter().map(|row| row[column].parse().unwrap_or(f64::NAN));
        history.points(&format!(r#"recorded{{owner="{owner}",what="{what}"}}"#), times.iter().copied().zip(values));
    }
    let prometheus = history.serve().await;
    let topology = fs::read_to_string(incident.join("topology.csv")).unwrap();
    let calls: Vec<Vec<&str>> = topology.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let (last, step) = (times[times.len() - 1], times[1] - times[0]);
    let query = "name = '{what}'\npromql = 'last_over_time(recorded{$selector}[1s])'\ncomponent = ['owner']";
    let config = format!(
        "[prometheus]\ncalls = {calls:?}\nstep = '{step}s'\nwindow = '{}s'\n[[prometheus.query]]\n{query}",
        last - times[0]
    );
    let (alert, at, usual) = (incident.join("alert.json"), last.to_string(), ["--forks", "4", "--format", "json"]);
    let flags = [
        "diagnose",
        "--config",
        "own.toml",
        "--prometheus",
        &prometheus.server.url,
        "--at",
        &at,
        "--alert",
        alert.to_str().unwrap(),
    ];
    let live = prometheus.folder.write("own.toml", config).run(&[&flags[..], &usual].concat()).json();
    let folder = prometheus.folder.run(&[&["diagnose", incident.to_str().unwrap()], &usual[..]].concat()).json();
    assert_eq!(
        (&live["outcome"], &live["root_cause"]["summary"]),
        (&"diagnosed".into(), &folder["root_cause"]["summary"]),
        "{}",
        live["reason"]
    );
}

/// INCIDENTS may list further folders, such as labelled public ones, like PATH.
#[tokio::test]
async fn an_incident_loaded_into_prometheus_gives_the_same_answer_as_its_folder() {
    let further: Vec<PathBuf> = std::env::var_os("INCIDENTS")
        .iter()
        .flat_map(std::env::split_paths)
        .filter(|path| *path != PathBuf::new())
        .collect();
    for incident in [demo("clear-cause"), demo("backpressure")].into_iter().chain(further) {
        assert_same_as_folder(&incident).await;
    }
}

#[tokio::test]
async fn a_private_ca_basic_auth_and_a_path_prefix_work() {
    let folder = Folder::empty();
    let script = "openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.pem -subj /CN=test-ca -days 2 &&
        openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=server -days 2 -CA ca.pem -CAkey ca.key \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(Command::new("sh").args(["-c", script]).current_dir(folder.path()).output().unwrap().status.success());
    // The hash is bcrypt's of "open-sesame".
    folder.write("web.yml", "tls_server_config: {cert_file: cert.pem, key_file: key.pem}\nbasic_auth_users: {oncall: '$2b$04$ntNl68bjzxHpUyCxaznBoeqMh2zQKe9/.qfEu.BYwz3Ison1qpSLO'}");
    let web = format!("--web.config.file={}/web.yml", folder.path().display());
    let prometheus = scenarios().serve_with(folder, &[&web, "--web.route-prefix=/prom"], "Server is ready").await;
    let (url, at) = (prometheus.server.url.replace("http", "https") + "/prom/", (START + 3000).to_string());
    let diagnose = |flags: &[&str], password| {
        let usual =
            ["diagnose", "--prometheus", &url, "--at", &at, "--selector", "namespace='oom'", "--username", "oncall"];
        run(prometheus.folder.path(), &[&usual, flags].concat(), &[("PROMETHEUS_PASSWORD", password)]).out
    };
    assert_has(&diagnose(&["--ca-file", "ca.pem"], "open-sesame"), "Memory pressure on cart");
    assert_has(&diagnose(&["--ca-file", "ca.pem"], "wrong"), "refused the credentials");
    assert_has(&diagnose(&[], "open-sesame"), "certificate");
}

/// A machine that was busy a moment ago makes being busy look usual, and the tests before this one leave work behind.
pub(crate) async fn await_a_calm_baseline(prometheus: &str) {
    await_idle_share(prometheus, "> 0.7", 45).await;
}

/// Waits, for five minutes at most, until the share of idle CPU has met `condition` for so many seconds.
async fn await_idle_share(prometheus: &str, condition: &str, seconds: u32) {
    let idle = r#"avg(rate(node_cpu_seconds_total{mode="idle"}[3s]))"#;
    let held = format!("count_over_time(({idle} {condition})[{seconds}s:1s]) >= {}", seconds - 1);
    let query = reqwest::Url::parse_with_params(&format!("{prometheus}/api/v1/query"), [("query", held)]).unwrap();
    for _ in 0..300 {
        let reply: Value = reqwest::get(query.clone()).await.unwrap().json().await.unwrap();
        if reply["data"]["result"][0].is_object() {
            return;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    println!("The idle share was never {condition} for {seconds} seconds.");
}

#[tokio::test]
async fn a_busy_process_on_this_machine_is_cpu_saturation() {
    let exporter =
        Server::start("prometheus-node-exporter", &["--web.listen-address=127.0.0.1:{port}"], "/metrics").await;
    let target = exporter.url.trim_start_matches("http://");
    let config = format!(
        "global: {{scrape_interval: 1s}}\nscrape_configs: [{{job_name: node, static_configs: [{{targets: ['{target}']}}]}}]"
    );
    let prometheus = Prometheus::start(Folder::empty(), &config, &[], "/-/ready").await;
    await_a_calm_baseline(&prometheus.server.url).await;
    let _busy = BusyCores::start();
    await_idle_share(&prometheus.server.url, "< 0.3", 11).await;
    let report = prometheus
        .folder
        .run(&[
            "diagnose",
            "--prometheus",
            &prometheus.server.url,
            "--window",
            "45s",
            "--forks",
            "4",
            "--format",
            "json",
        ])
        .json();
    assert_eq!(
        (&report["anomaly_type"], &report["root_cause"]["component"]),
        (&"cpu_saturation".into(), &target.into()),
        "{report:#}"
    );
}

#[tokio::test]
async fn each_job_gets_a_rate_window_for_its_own_scrape_interval() {
    let mut history = History::default();
    for (job, scrape) in [("quick", 5), ("slow", 60)] {
        let seconds = || (0..=3600).step_by(scrape);
        let failed = |second: i64| if job == "slow" { 8.0 * (second - 2400).max(0) as f64 } else { 0.0 };
        history.points(
            &format!(r#"http_requests_total{{job="{job}",code="200"}}"#),
            seconds().map(|at| (START + at, 50.0 * at as f64)),
        );
        history.points(
            &format!(r#"http_requests_total{{job="{job}",code="500"}}"#),
            seconds().map(|at| (START + at, failed(at))),
        );
    }
    let prometheus = history.serve().await;
    let run = prometheus.diagnose(&["--step", "15s", "-vv"]);
    assert_eq!(run.json()["root_cause"]["summary"], "Error burst on slow");
    // The log has the queries as they stand in an address.
    ["%22quick%22%7D%5B15s%5D", "%22quick%22%7D%5B151s%5D"].into_iter().for_each(|window| assert_has(&run.err, window));
}

/// A rate is too low in the first point of a new series, by an amount that depends on when it was first scraped.
#[tokio::test]
async fn a_new_hosts_full_cpu_is_found_at_whatever_second_it_was_first_scraped() {
    let mut history = History::default();
    let first_scrapes = (60..120).step_by(5);
    for first in first_scrapes.clone() {
        let mut idle = 0.0;
        let points = (first..3600).step_by(15).map(|second| {
            idle += 15.0 * noisy(if second < 38 * 60 { 0.9 } else { 0.01 }, second as f64, 1);
            (START + second, idle)
        });
        let series = format!(r#"node_cpu_seconds_total{{job="node",instance="db{first}",cpu="0",mode="idle"}}"#);
        history.points(&series, points);
    }
    let prometheus = history.serve().await;
    for first in first_scrapes {
        let run = prometheus.diagnose(&["--step", "60s", "--selector", &format!(r#"instance="db{first}""#)]);
        assert_eq!(run.json()["root_cause"]["summary"], format!("CPU saturation on db{first}"));
    }
}

#[tokio::test]
async fn a_new_version_label_and_a_fallen_uptime_are_noticed_in_an_applications_own_metrics() {
    let mut history = History::default();
    let during =
        |from: f64, to: f64, level: f64| move |minute: f64| if (from..to).contains(&minute) { level } else { f64::NAN };
    let labels = |more: &str| format!(r#"{{job="cart",instance="cart:80"{more}}}"#);
    history.gauge(&format!("up{}", labels("")), |_| 1.0);
    history.counter(&format!("cart_requests_total{}", labels(r#",code="200""#)), |minute| noisy(50.0, minute, 1));
    history.counter(&format!("cart_requests_total{}", labels(r#",code="500""#)), |minute| {
        if minute < 37.0 { 0.0 } else { 20.0 }
    });
    for (metric, old, new) in [("cart_workers", "1.4.1", "1.4.2"), ("cart_clients", "v1", "v2")] {
        history.gauge(&format!("{metric}{}", labels(&format!(r#",version="{old}""#))), during(-10.0, 36.0, 4.0));
        history.gauge(&format!("{metric}{}", labels(&format!(r#",version="{new}""#))), during(36.0, 61.0, 4.0));
    }
    history.gauge(&format!("cart_uptime_seconds{}", labels("")), |minute| {
        60.0 * if minute < 37.0 { minute + 900.0 } else { (minute - 37.0) % 3.0 }
    });
    let report = history.serve().await.diagnose(&[]).json();
    let claims = report["claims"].to_string();
    assert_has(&claims, "version 1.4.2 began to run");
    assert_has(&claims.to_lowercase(), "restart");
    assert!(!claims.contains("version v2 began"), "{claims}");
}
