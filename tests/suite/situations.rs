//! Kinds of incident that an engineer reads at a glance, and that a ranking of what moved most gets wrong.

use forkdx::{Confidence, ForkStatus, Outcome};

use crate::{
    fixtures::{Folder, assert_has},
    scenery::{Level, MINUTES, ONSET, assert_blames, exactly, minute, second, steady, step, step_at, told, wobble},
};

/// The pods of `quotes` are replaced at the onset by ones that take `latency` milliseconds.
fn rollout(latency: f64) -> Folder {
    let old = || exactly(|n| if n < ONSET { 45.0 * wobble(n) } else { f64::NAN });
    let new = || exactly(move |n| if n < ONSET { f64::NAN } else { latency * wobble(n) });
    let folder = Folder::empty();
    folder.calls("portal>quotes").metrics([
        (r#"latency_ms{pod="quotes-58c6b9f7d4-qx4zn"}"#, old()),
        (r#"latency_ms{pod="quotes-58c6b9f7d4-m8wlt"}"#, old()),
        (r#"latency_ms{pod="quotes-7f9d5c8b66-h2kvr"}"#, new()),
        (r#"latency_ms{pod="quotes-7f9d5c8b66-zp5cg"}"#, new()),
        (r#"latency_ms{pod="portal-6b7c9d8f55-t7njw"}"#, step_at(ONSET + 1, 70.0, 25.0 + latency)),
    ]);
    folder
}

#[tokio::test]
async fn new_pods_are_compared_with_the_old_ones() {
    assert_eq!(rollout(45.0).diagnosed().await.outcome, Outcome::Healthy);
    let report = rollout(400.0).alert(ONSET + 4, "portal", "latency").diagnosed().await;
    assert_blames(&report, "Latency spike on quotes");
    assert_has(&told(&report), "The new instances of quotes do worse than the old ones.");
}

#[tokio::test]
async fn one_failure_among_few_requests_is_no_burst() {
    let failed = |n| f64::from((44..49).contains(&n));
    let folder = Folder::empty();
    folder.metrics([
        ("exports_requests", exactly(|n| (7 + n % 3) as f64)),
        ("exports_errors", exactly(failed)),
        ("exports_error-ratio", exactly(move |n| failed(n) / (7 + n % 3) as f64)),
    ]);
    assert_eq!(folder.diagnosed().await.outcome, Outcome::Healthy);
}

#[tokio::test]
async fn a_rare_job_that_fails_every_time_is_an_incident() {
    let line = |n| if n < 36 { format!("INFO backup {n} done") } else { format!("ERROR backup {n} failed: bad key") };
    let report = Folder::empty().log("archiver", 90, line).diagnosed().await;
    assert_eq!((&*report.headline(), report.window.unwrap().onset), ("Error burst on archiver", minute(36)));
    assert_has(&told(&report), "failed: bad key");
}

#[tokio::test]
async fn errors_count_as_a_share_of_requests() {
    const FAULT: i64 = 3 * 1440 + 11 * 60;
    let requests = |n: i64| 900.0 + 700.0 * (n as f64 / 1440.0 * std::f64::consts::TAU).cos();
    let errors = move |n| requests(n) * wobble(n) * if n < FAULT { 0.06 } else { 0.4 };
    let columns =
        [("rides_requests", exactly(move |n| requests(n) * wobble(n + 1))), ("rides_errors", exactly(errors))];
    let until = async |end| Folder::empty().table("metrics.csv", (0..end).step_by(15), &columns).diagnosed().await;
    assert_eq!(until(FAULT).await.outcome, Outcome::Healthy);
    let report = until(FAULT + 120).await;
    assert_eq!((&*report.headline(), report.window.unwrap().onset), ("Error burst on rides", minute(FAULT)));
}

#[tokio::test]
async fn a_disk_that_filled_slowly_is_the_cause_of_the_errors_that_follow() {
    let columns = [
        ("ingest_disk-used-percent", exactly(|n| (31.0 + 69.0 * n as f64 / 1900.0).min(100.0))),
        ("ingest_errors", step_at(1900, 0.0, 14.0)),
        ("edge_errors", step_at(1900, 0.0, 12.0)),
    ];
    let folder = Folder::empty();
    folder.table("metrics.csv", (0..2000).step_by(10), &columns).calls("edge>ingest").alert(1910, "edge", "errors");
    let report = folder.diagnosed().await;
    assert_blames(&report, "Disk pressure on ingest");
    assert_has(&told(&report), "filled up slowly");
}

#[tokio::test]
async fn retries_do_not_hide_the_full_pool_that_caused_them() {
    let folder = Folder::empty();
    folder.calls("app>seats").alert(ONSET + 5, "app", "errors").metrics([
        ("seats_pool-connections", exactly(|n| if n < ONSET { (11 + n % 3) as f64 } else { 50.0 })),
        ("seats_pool-limit", exactly(|_| 50.0)),
        ("seats_latency", step(30.0, 1800.0)),
        ("seats_requests", step_at(ONSET + 2, 140.0, 600.0)),
        ("seats_errors", step_at(ONSET + 3, 0.0, 300.0)),
        ("app_latency", step(55.0, 5000.0)),
        ("app_requests", steady(140.0)),
        ("app_errors", step_at(ONSET + 3, 0.0, 70.0)),
    ]);
    let report = folder.diagnosed().await;
    assert_blames(&report, "Pool exhaustion on seats");
    assert_eq!(report.window.unwrap().onset, minute(ONSET));
    assert_has(&told(&report), "to 50, which is its limit");
}

#[tokio::test]
async fn a_surge_is_told_from_where_it_came_in_to_what_gave_way() {
    let folder = Folder::empty();
    folder.calls("front>scores scores>store").alert(ONSET + 3, "front", "latency").metrics([
        ("front_requests", step(300.0, 1900.0)),
        ("front_latency", step_at(ONSET + 1, 40.0, 1500.0)),
        ("scores_requests", step(280.0, 1800.0)),
        ("scores_latency", step_at(ONSET + 1, 30.0, 1480.0)),
        ("store_requests", step(500.0, 3100.0)),
        ("store_latency", step_at(ONSET + 1, 4.0, 700.0)),
        ("store_cpu-percent", step_at(ONSET + 1, 24.0, 97.0)),
    ]);
    let report = folder.diagnosed().await;
    // The full CPU keeps a part of the probability, and is no side of a conflict.
    assert_eq!(report.headline(), "Traffic surge on front", "{}", report.to_text());
    assert_has(&told(&report), "The load rose, and the extra traffic enters at front. It overloads the CPU of store.");
    assert!(report.other_faults.is_empty() && !told(&report).contains("by way of"), "{}", report.to_text());
}

#[tokio::test]
async fn failed_lookups_everywhere_point_to_the_resolver() {
    let folder = Folder::empty();
    folder.calls("site>maps").alert(ONSET + 2, "site", "errors").metrics([
        ("site_errors", step(0.0, 9.0)),
        ("maps_errors", step(0.0, 8.0)),
        ("sms_errors", step(0.0, 7.0)),
        ("kube-dns_cpu-percent", step(15.0, 96.0)),
    ]);
    for (component, host) in [("site", "maps.prod.svc"), ("maps", "tiles.example"), ("sms", "gateway.example")] {
        folder.complains(component, &format!("ERROR getaddrinfo EAI_AGAIN {host}"));
    }
    let report = folder.diagnosed().await;
    assert_blames(&report, "CPU saturation on kube-dns");
    assert_has(&told(&report), "EAI_AGAIN");
}

#[tokio::test]
async fn services_that_are_slow_on_one_node_only_point_to_that_node() {
    let mut columns: Vec<(String, Level)> = Vec::new();
    for node in ["rack-a", "rack-b", "rack-c", "rack-d"] {
        let (latency, steal) = if node == "rack-c" { (650.0, 38.0) } else { (35.0, 0.3) };
        for service in ["feed", "chat", "ads"] {
            columns.push((format!(r#"latency_ms{{service="{service}",node="{node}"}}"#), step(35.0, latency)));
        }
        columns.push((format!(r#"cpu_steal_percent{{node="{node}"}}"#), step(0.3, steal)));
    }
    let report = Folder::empty().table("metrics.csv", 0..MINUTES, &columns).diagnosed().await;
    assert_eq!(report.root_cause.unwrap().component, "rack-c");
}

#[tokio::test]
async fn an_access_log_counts_by_its_statuses() {
    let line = |at: i64| {
        let (route, is_broken) = if at % 3 == 0 { ("/v2/rates", at >= 60 * ONSET) } else { ("/home", false) };
        let (time, status) = (second(at).strftime("%d/%b/%Y:%T +0000"), if is_broken { 503 } else { 200 });
        format!("198.51.100.{} - - [{time}] \"GET {route} HTTP/2.0\" {status} 512 \"-\" \"curl/8\"\n", at % 200)
    };
    let log: String = (0..60 * MINUTES).step_by(5).map(line).collect();
    let report = Folder::empty().write("proxy.log", log).diagnosed().await;
    assert_eq!((&*report.headline(), report.window.unwrap().onset), ("Error burst on proxy", minute(ONSET)));
    assert_has(&told(&report), r#""GET /v2/rates HTTP/2.0" 503"#);
}

#[tokio::test]
async fn one_slow_request_does_not_hide_a_later_slowdown_in_traces_or_in_a_log() {
    let took = |at: i64| match at {
        600 => 5000.0,
        _ if at >= 60 * ONSET => 2000.0 * wobble(at),
        _ => 300.0 * wobble(at),
    };
    let requests = || (0..60 * MINUTES).step_by(20);
    let spans: String = requests().map(|at| format!("t{at},s,,store,get,{},{:.0}\n", second(at), took(at))).collect();
    let lines: String = requests().map(|at| format!("{} INFO served in {:.0} ms\n", second(at), took(at))).collect();
    let header = "trace_id,span_id,parent_id,component,operation,start,duration_ms";
    for (file, text) in [("traces.csv", format!("{header}\n{spans}")), ("logs/store.log", lines)] {
        let report = Folder::empty().write(file, text).diagnosed().await;
        assert_eq!(report.headline(), "Latency spike on store", "{file}");
    }
}

#[tokio::test]
async fn one_burst_of_errors_does_not_hide_the_onset_of_those_that_stay() {
    let errors_a_minute = |n| match n {
        10 => 1200,
        ONSET.. => 600,
        _ => 60,
    };
    let failure =
        |n: i64, at: i64| format!("{} ERROR cannot save the order\n", second(60 * n + at * 60 / errors_a_minute(n)));
    let lines: String = (0..MINUTES).flat_map(|n| (0..errors_a_minute(n)).map(move |at| failure(n, at))).collect();
    let folder = Folder::empty();
    folder.metrics([("store_cpu", steady(30.0))]).write("logs/store.log", lines);
    let report = folder.diagnosed().await;
    assert_eq!(report.headline(), "Error burst on store");
    let onset = report.window.unwrap().onset;
    assert!((minute(ONSET - 1)..=minute(ONSET)).contains(&onset), "{onset}");
}

#[tokio::test]
async fn a_lock_wait_counts_whatever_its_level() {
    let folder = Folder::empty();
    folder.calls("ui>billing billing>pg-main").alert(ONSET + 2, "ui", "latency");
    folder.metrics([("ui_latency", step(70.0, 8000.0)), ("billing_latency", step(25.0, 7900.0))]);
    folder
        .complains("pg-main", "LOG:  process 311 still waiting for RowExclusiveLock on relation 2201 after 1000.2 ms");
    let report = folder.diagnosed().await;
    assert_blames(&report, "Lock contention on pg-main");
    assert_has(&told(&report), "still waiting for RowExclusiveLock");
}

#[tokio::test]
async fn an_error_blames_the_callee_that_it_names_in_any_way() {
    let complaints = [
        ("ERROR call to stock-service failed: 503", "stock-service"),
        ("ERROR could not read stock levels: rpc error: code = Unavailable", "stock-service"),
        ("ERROR dial tcp 10.2.0.17:7311: connection refused", "stock-service"),
        ("ERROR connect to tax.vendor.example:443 timed out", "tax.vendor.example"),
    ];
    for (complaint, callee) in complaints {
        let folder = Folder::empty();
        folder.complains("till-service", complaint).log("price-service", 20, |n| format!("INFO priced {n} items"));
        folder.write("logs/stock-service.log", format!("{} INFO listening on port 7311\n", minute(0)));
        assert_eq!(folder.diagnosed().await.root_cause.unwrap().component, callee, "{complaint}");
    }
}

#[tokio::test]
async fn a_witness_of_a_failed_call_is_never_a_cause_above_low() {
    let report = Folder::empty().complains("till", "ERROR request failed: connection refused").diagnosed().await;
    assert_eq!(report.root_cause.unwrap().confidence, Confidence::Low);
}

#[tokio::test]
async fn a_deploy_to_a_callee_is_not_ruled_out_unseen() {
    let folder = Folder::empty();
    folder.calls("shop>rules").metrics([("shop_errors", step(0.0, 30.0)), ("rules_cpu-percent", steady(20.0))]);
    folder.write("changes.csv", format!("time,component,description\n{},rules,release 88\n", minute(ONSET - 1)));
    let report = crate::fixtures::diagnose(folder.path(), 8).await;
    let fork = report.forks.iter().find(|fork| fork.hypothesis_id.as_deref() == Some("change")).unwrap();
    assert_ne!(fork.status, ForkStatus::Refuted);
    assert_has(&told(&report), "release 88");
}

#[tokio::test]
async fn where_calls_go_round_only_a_fault_of_its_own_settles_who_began() {
    let ring = |cpu| {
        let folder = Folder::empty();
        folder.calls("auth>users users>groups groups>auth").metrics([
            ("auth_latency", step(40.0, 900.0)),
            ("users_latency", step(41.0, 900.0)),
            ("groups_latency", step(42.0, 900.0)),
            ("groups_cpu-percent", step(30.0, cpu)),
        ]);
        folder
    };
    assert_blames(&ring(97.0).diagnosed().await, "CPU saturation on groups");
    assert_eq!(crate::fixtures::diagnose(ring(30.0).path(), 4).await.conflicts.len(), 2);
}

#[tokio::test]
async fn two_unrelated_faults_are_both_shown() {
    let folder = Folder::empty();
    folder.calls("shop>images batch>warehouse").alert(ONSET + 2, "shop", "latency").metrics([
        ("shop_latency", step(50.0, 900.0)),
        ("images_latency", step(20.0, 860.0)),
        ("images_cpu-percent", step(30.0, 97.0)),
        ("warehouse_disk-used-percent", exactly(|n| if n < ONSET { 60.0 } else { 100.0 })),
    ]);
    let report = folder.diagnosed().await;
    assert_blames(&report, "CPU saturation on images");
    assert_has(&told(&report), "Also wrong, for another reason - Disk pressure on warehouse");
}

#[tokio::test]
async fn the_report_tells_cause_path_and_order_in_human_units() {
    let folder = Folder::empty();
    folder.calls("edge>api api>render").alert(ONSET + 4, "edge", "latency-ms").metrics([
        ("edge_latency-ms", step_at(ONSET + 1, 90.0, 2600.0)),
        ("api_latency-ms", step_at(ONSET + 1, 70.0, 2550.0)),
        ("render_latency-ms", exactly(|n| if n <= ONSET { 40.0 * wobble(n) } else { 2500.0 })),
        ("render_cpu-percent", step(30.0, 97.0)),
    ]);
    let text = told(&folder.diagnosed().await);
    for part in [
        "It affects edge too, through api.",
        "14:35:00 render: CPU moved - 14:36:00 render: latency moved; edge: latency moved",
        "14:39:00 the alert fired",
        "to 2.5 s",
    ] {
        assert_has(&text, part);
    }
    let counters = ["Suspects by score", "llm_calls="];
    assert!(counters.iter().all(|counter| !text.contains(counter)));
    let verbose = folder.run(&["diagnose", ".", "--verbose"]).out;
    counters.iter().for_each(|counter| assert_has(&verbose, counter));
}
