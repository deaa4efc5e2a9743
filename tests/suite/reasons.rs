//! What a report says is wrong, whom it blames for that, and what it leaves unsaid.

use forkdx::{Outcome, Report};
use serde_json::json;

use crate::{
    fixtures::{Folder, assert_has, diagnose},
    objects::{Shop, ago, object},
    scenery::{MINUTES, ONSET, exactly, minute, second, steady, step, told, wobble},
};

#[track_caller]
fn assert_reason(report: &Report, component: &str, words: &str) {
    let cause = report.root_cause.as_ref().unwrap_or_else(|| panic!("{}", report.to_text()));
    assert_eq!(cause.component, component, "{}", report.to_text());
    assert_has(cause.reason.as_deref().unwrap_or_default(), words);
    assert!(report.rejected_quotes.is_empty() && !told(report).contains("1. Roll back"), "{}", report.to_text());
}

#[tokio::test]
async fn the_innermost_cause_is_the_reason_in_every_language() {
    let frames = "  File \"/srv/app/handlers.py\", line 12, in run\n    return step()\n".repeat(150);
    let entries = [
        (
            format!(
                "ERROR request failed\nTraceback (most recent call last):\n{frames}OSError: No space left on device"
            ),
            "ledger has no disk space left",
        ),
        (
            "ERROR request failed\njava.lang.IllegalStateException: no answer\n\tat a.B.run(B.java:3)\n\
             Caused by: java.io.IOException: Too many open files\n\tat a.C.open(C.java:9)"
                .into(),
            "ledger has used up its file handles",
        ),
        (
            r#"{"level":50,"msg":"unhandled","err":{"type":"Error","message":"column \"due\" does not exist"}}"#.into(),
            "disagree about the schema",
        ),
        ("ERROR post entry: balance: the period is sealed".into(), "the period is sealed"),
    ];
    for (entry, reason) in entries {
        assert_reason(&Folder::empty().complains("ledger", &entry).diagnosed().await, "ledger", reason);
    }
}

#[tokio::test]
async fn a_vendor_that_turns_calls_away_is_blamed_by_its_host() {
    let complaint = "ERROR POST https://api.courier.example/v1/labels failed: 429 Too Many Requests";
    let report = Folder::empty().complains("shipping", complaint).diagnosed().await;
    assert_reason(&report, "api.courier.example", "rate limit");
}

#[tokio::test]
async fn numbered_logs_are_instances_of_one_component() {
    let folder = Folder::empty();
    for well in ["cart-1", "cart-3"] {
        folder.log(well, 20, |n| format!("INFO served {n} requests"));
    }
    let report = folder.complains("cart-2", "ERROR accept: too many open files").diagnosed().await;
    assert_reason(&report, "cart", "cart-2 has used up its file handles");
}

#[tokio::test]
async fn a_fault_that_ended_earlier_is_not_blamed() {
    let earlier = |n| if (15..22).contains(&n) { "ERROR write: no space left on device" } else { "INFO stored" }.into();
    let folder = Folder::empty();
    folder.log("archive", 5, earlier).complains("ledger", "ERROR accept: too many open files");
    assert_reason(&folder.alert(ONSET + 2, "ledger", "errors").diagnosed().await, "ledger", "file handles");
}

#[tokio::test]
async fn what_the_kernel_says_of_a_process_belongs_to_that_process() {
    let folder = Folder::empty();
    folder.complains("web", "ERROR GET /cart 500");
    let kill = "host1 kernel: Out of memory: Killed process 811 (valkey) total-vm:912000kB";
    folder.write("logs/syslog", format!("{} host1 cron[7]: started\n{} {kill}\n", minute(1), minute(ONSET)));
    assert_reason(&folder.diagnosed().await, "valkey", "killed for lack of memory");
}

#[tokio::test]
async fn a_log_that_fails_from_its_first_line_is_not_healthy() {
    let lines = (0..30).map(|n| format!("{} ERROR cannot start: missing required setting DB_URL\n", second(7 * n)));
    let report = Folder::empty().write("logs/quotes.log", lines.collect::<String>()).diagnosed().await;
    assert_reason(&report, "quotes", "DB_URL");
}

#[tokio::test]
async fn lines_with_no_date_get_their_days_from_the_other_data() {
    // It begins two days earlier, and had the same hour on each day.
    let times = (-48 * 3600..60 * MINUTES).step_by(20);
    let line = |at: i64| {
        let text = if at < 60 * ONSET { "INFO served" } else { "ERROR accept: too many open files" };
        format!("{} [main] {text}\n", second(at).strftime("%H:%M:%S.000"))
    };
    let log: String = times.map(line).collect();
    let (with_metrics, with_a_log) = (Folder::empty(), Folder::empty());
    with_metrics.metrics([("ledger_cpu", steady(20.0))]);
    with_a_log.log("web", 20, |_| "INFO served".into());
    for folder in [with_metrics, with_a_log] {
        let report = folder.write("logs/ledger.log", &log).diagnosed().await;
        assert_reason(&report, "ledger", "file handles");
        assert_eq!(report.window.unwrap().onset, minute(ONSET));
    }
}

#[tokio::test]
async fn json_lines_are_a_log_though_the_first_has_no_message() {
    let record = |at: i64| {
        let (level, text) = if at < 60 * ONSET { ("info", "served") } else { ("error", "too many open files") };
        format!("{}\n", json!({ "time": second(at), "level": level, "msg": text }))
    };
    let records: String = (0..60 * MINUTES).step_by(20).map(record).collect();
    let folder = Folder::empty();
    folder.write("ledger.jsonl", format!("{}\n{records}", json!({ "time": second(0), "pid": 7 })));
    assert_reason(&folder.diagnosed().await, "ledger", "file handles");
}

#[tokio::test]
async fn spans_with_ids_in_their_names_are_one_operation_and_unfinished_ones_are_left_out() {
    let span = |n: i64| {
        let took = if 5 * n < 60 * ONSET { 20.0 } else { 900.0 } * wobble(n);
        format!("t{n},s{n},,orders,GET /orders/{n},{},{took}\n", second(5 * n))
    };
    let spans: String = (0..12 * MINUTES).map(span).collect();
    let header = "trace_id,span_id,parent_id,component,operation,start,duration_ms";
    let folder = Folder::empty();
    folder.write("traces.csv", format!("{header}\n{spans}t,s,,orders,GET /,{},\n", minute(59)));
    let report = folder.alert(ONSET + 2, "orders", "latency").diagnosed().await;
    assert_eq!(report.headline(), "Latency spike on orders");
    assert_has(&told(&report), "GET /orders/*");
    assert_has(&told(&report), "no duration_ms: 1 span");
}

#[tokio::test]
async fn a_failed_pod_with_no_owner_is_a_fault_for_an_hour() {
    let failed = async |minutes| {
        let end = json!({ "reason": "Error", "message": "fatal: relation \"plans\" does not exist", "exitCode": 1,
            "startedAt": ago(minutes + 1), "finishedAt": ago(minutes) });
        let fields = json!({
            "spec": { "nodeName": "node-1", "containers": [{ "name": "main", "image": "migrate:4" }] },
            "status": { "phase": "Failed", "containerStatuses": [{ "name": "main", "state": { "terminated": end } }] },
        });
        let folder = Folder::empty();
        folder.write("kubernetes/all.json", Shop::new().add(object("v1", "Pod", "migrate", fields)).list());
        diagnose(folder.path(), 4).await
    };
    assert_reason(&failed(2).await, "migrate", "does not exist");
    assert_eq!(failed(300).await.outcome, Outcome::Healthy);
}

#[tokio::test]
async fn the_finished_runs_of_a_cron_job_are_no_outage() {
    let name = |from: i64| format!(r#"cpu{{pod="report-{}-x7k2p"}}"#, minute(from).as_second() / 60);
    let run = |from: i64| exactly(move |n| if (from..from + 12).contains(&n) { 30.0 * wobble(n) } else { f64::NAN });
    let folder = Folder::empty();
    folder.metrics([
        (r#"cpu{pod="web-6b7c9d8f55-t7njw"}"#, steady(20.0)),
        (r#"cpu{pod="api-58c6b9f7d4-qx4zn"}"#, steady(35.0)),
        (&name(0), run(0)),
        (&name(15), run(15)),
        (&name(30), run(30)),
    ]);
    let report = folder.diagnosed().await;
    assert_eq!(report.outcome, Outcome::Healthy, "{}", report.to_text());
    assert!(!told(&report).contains("clocks"), "{}", report.to_text());
}

#[tokio::test]
async fn whoever_is_called_is_blamed_for_a_reply_that_cannot_be_read() {
    let complaint =
        "ERROR FetchError: invalid json response body at https://rates.example/v2/eur reason: Unexpected end";
    let report = Folder::empty().complains("quotes", complaint).diagnosed().await;
    assert_reason(&report, "rates.example", "sends replies that its caller cannot read");
}

#[tokio::test]
async fn a_server_that_answers_429_itself_is_blamed_for_its_limit() {
    let line =
        |n| format!(r#"10.0.0.7 - - "GET /maps/{n} HTTP/1.1" {} 17 "-" "curl""#, if n < ONSET { 200 } else { 429 });
    let folder = Folder::empty();
    assert_reason(&folder.log("edge", 2, line).diagnosed().await, "edge", "rate limit");
}

#[tokio::test]
async fn a_failing_consumer_is_blamed_for_a_backlog_and_stored_bytes_may_grow() {
    let folder = Folder::empty();
    folder.alert(ONSET + 2, "rabbitmq", "backlog").metrics([
        ("rabbitmq_backlog", step(1.0, 900.0)),
        ("rabbitmq_disk-bytes", exactly(|n| 4000.0 * (n + 1) as f64)),
    ]);
    folder.log("rabbitmq-server", 60, |_| "INFO ready".into());
    let report = folder.complains("mailer", "ERROR render: the template has no field `total`").diagnosed().await;
    assert_reason(&report, "mailer", "no field");
    assert!(!told(&report).contains("Disk") && !told(&report).contains("rabbitmq-server"), "{}", report.to_text());
}

#[tokio::test]
async fn a_proxys_name_for_a_service_is_that_service() {
    let folder = Folder::empty();
    folder.metrics([(r#"errors{service="cart@docker"}"#, step(0.0, 9.0))]).alert(ONSET + 2, "cart@docker", "errors");
    let report = folder.complains("cart", "ERROR accept: too many open files").diagnosed().await;
    assert_reason(&report, "cart", "file handles");
    assert_eq!(report.affected_components, ["cart"]);
}

#[tokio::test]
async fn the_chance_pauses_of_a_fault_do_not_make_it_history() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let line = |at: i64| {
            let fails = at >= 60 * ONSET && random.bool();
            format!("{} 192.0.2.6 \"GET /basket HTTP/1.1\" {} 157\n", second(at), if fails { 502 } else { 200 })
        };
        let log: String = (0..60 * MINUTES).step_by(6).map(line).collect();
        let report = Folder::empty().write("logs/edge.log", log).diagnosed().await;
        let onset = report.window.unwrap_or_else(|| panic!("{}", report.to_text())).onset;
        assert!((minute(ONSET - 1)..minute(ONSET + 2)).contains(&onset), "{}", report.to_text());
    }
}
