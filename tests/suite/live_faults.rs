//! That a fault stays open for as long as it lasts, and that a worse one is news. Each test moves an hour's window over
//! a folder's data, by `backtest` or under the running service.

use serde_json::{Value, json};
use wiremock::MockServer;

use crate::{
    delivery::webhook,
    fixtures::{Folder, assert_has},
    objects::{Shop, ago, crashing},
    paging::await_cycles,
    scenery::{Level, exactly, minute, second, wobble},
    service::{Service, await_bodies, await_text, received, receiver},
    telling::serve,
};

/// In minutes. The fault outlasts the window more than twice.
const FAULT: std::ops::Range<i64> = 70..220;
const END: i64 = 250;

/// Asserts that a replay of the folder has one incident, from the start of the fault to its end.
#[track_caller]
fn assert_open_throughout(folder: &Folder, component: &str) {
    let incidents = folder.run(&["backtest", ".", "--format", "json"]).json()["incidents"].take();
    let time = |field: &str| incidents[0][field].as_str().and_then(|time| time.parse().ok());
    let is_soon_after =
        |field: &str, at: i64| time(field).is_some_and(|time| (minute(at)..minute(at + 12)).contains(&time));
    assert!(is_soon_after("opened_at", FAULT.start) && is_soon_after("resolved_at", FAULT.end), "{incidents:#}");
    assert_eq!((incidents.as_array().unwrap().len(), &incidents[0]["component"]), (1, &json!(component)));
}

fn every_10_seconds(row: impl Fn(i64, bool) -> String) -> String {
    (0..60 * END).step_by(10).map(|at| row(at, FAULT.contains(&(at / 60))) + "\n").collect()
}

#[test]
fn a_fault_that_shows_only_in_a_log_stays_open() {
    let line = |at, is_broken| {
        format!(
            "{} {}",
            second(at),
            if is_broken && at % 30 == 0 { "ERROR cannot sign the receipt" } else { "INFO sent" }
        )
    };
    assert_open_throughout(Folder::empty().write("logs/mail.log", every_10_seconds(line)), "mail");
}

#[test]
fn a_fault_that_shows_only_in_logged_durations_stays_open() {
    let line = |at, is_broken| {
        format!("{} INFO sent in {:.0} ms", second(at), wobble(at) * if is_broken { 900.0 } else { 40.0 })
    };
    assert_open_throughout(Folder::empty().write("logs/mail.log", every_10_seconds(line)), "mail");
}

#[test]
fn a_fault_that_shows_only_in_traces_stays_open() {
    for (slow, status) in [(900.0, "ok"), (40.0, "error")] {
        let row = |at, is_broken| {
            let (took, status) = if is_broken { (slow, status) } else { (40.0, "ok") };
            format!("t{at},s{at},,pay,charge,{},{:.1},{status}", second(at), wobble(at) * took)
        };
        let header = "trace_id,span_id,parent_id,service,operation,start,duration_ms,status\n";
        assert_open_throughout(Folder::empty().write("traces.csv", header.to_owned() + &every_10_seconds(row)), "pay");
    }
}

#[test]
fn a_job_that_is_gone_stays_open() {
    let gone = exactly(|n| if FAULT.contains(&n) { f64::NAN } else { 30.0 * wobble(n) });
    let columns = [("web_cpu", exactly(|n| 30.0 * wobble(n))), ("indexer_cpu", gone)];
    assert_open_throughout(Folder::empty().table("metrics.csv", 0..END, &columns), "indexer");
}

#[test]
fn total_failure_is_no_schedule_though_it_came_at_the_same_time_yesterday() {
    const DAY: i64 = 24 * 60;
    let errors = exactly(|n| if (600..660).contains(&(n % DAY)) { 100.0 } else { 0.2 * wobble(n) });
    let folder = Folder::empty();
    folder.table("metrics.csv", (0..4 * DAY).step_by(2), &[("web_error_percent", errors)]);
    let replay = folder.run(&["backtest", ".", "--from", &minute(3 * DAY).to_string(), "--format", "json"]).json();
    assert_eq!(replay["incidents"].as_array().unwrap().len(), 1, "{replay:#}");
}

/// A service that watches a folder whose last hour the test moves on.
struct Watching {
    folder: Folder,
    columns: Vec<(&'static str, Level)>,
    hook: MockServer,
    service: Service,
}

impl Watching {
    async fn start(columns: Vec<(&'static str, Level)>) -> Self {
        let (folder, hook) = (Folder::empty(), receiver().await);
        let settings =
            format!("agent_monitor_interval = 0.1\n{}[[target]]\nname = 'shop'\nfolder = 'data'", webhook(&hook.uri()));
        folder.write("forkdx.toml", settings).write("data/topology.csv", "caller,callee\nweb,db\n");
        let service = serve(folder.table("data/metrics.csv", 0..60, &columns)).await;
        Self { folder, columns, hook, service }
    }

    async fn go_to(&self, minutes: impl IntoIterator<Item = i64>) {
        for end in minutes {
            let path = self.folder.table("next.csv", end - 60..end, &self.columns).path();
            std::fs::rename(path.join("next.csv"), path.join("data/metrics.csv")).unwrap();
            await_cycles(&self.service, 3).await;
        }
    }

    async fn events(&self) -> Vec<Value> {
        received(&self.hook, "/").await.into_iter().map(|mut body| body["event"].take()).collect()
    }
}

/// Each level holds from its minute on.
fn levels<const N: usize>(steps: [(i64, f64); N]) -> Level {
    exactly(move |n| (steps.iter().rfind(|(from, _)| n >= *from).unwrap().1 * wobble(n)).min(100.0))
}

#[tokio::test]
async fn total_failure_opens_an_incident_after_a_lesser_level_was_closed_or_called_normal() {
    let cases = [("db_disk_used_percent", 35.0, 80.0), ("db_cpu_percent", 15.0, 65.0), ("db_error_percent", 0.2, 55.0)];
    let check = async |(name, calm, seen): (&'static str, f64, f64), step: &str| {
        let watching = Watching::start(vec![(name, levels([(0, calm), (65, seen), (200, 104.0)]))]).await;
        watching.go_to([75]).await;
        let id = watching.service.incident(|_| true).await["id"].take();
        watching.service.post(&format!("incidents/{}/{step}", id.as_str().unwrap()), &json!({})).await;
        watching.go_to([80, 190]).await;
        assert_eq!(watching.events().await, ["opened", "resolved"], "{name} {step}");
        watching.go_to([205, 290]).await;
        assert_eq!(watching.events().await, ["opened", "resolved", "opened"], "{name} {step}");
        assert_has(await_bodies(&watching.hook, "/", 3).await[2]["news"][0].as_str().unwrap(), "on db reached 100%");
    };
    for step in ["close", "normal"] {
        futures::future::join_all(cases.map(|case| check(case, step))).await;
    }
}

#[tokio::test]
async fn a_log_of_nothing_but_errors_opens_an_incident_after_half_as_many_were_closed() {
    let watching = Watching::start(vec![("db_cpu", levels([(0, 30.0)]))]).await;
    let go_to = async |end: i64| {
        let fails = |at: i64| at >= 60 * 200 || (at >= 60 * 65 && at % 20 < 11);
        let line =
            |at| format!("{} {}\n", second(at), if fails(at) { "ERROR cannot sign the receipt" } else { "INFO sent" });
        let path = watching
            .folder
            .write("next.log", (60 * (end - 60)..60 * end).step_by(3).map(line).collect::<String>())
            .path();
        std::fs::create_dir_all(path.join("data/logs")).unwrap();
        std::fs::rename(path.join("next.log"), path.join("data/logs/mail.log")).unwrap();
        watching.go_to([end]).await;
    };
    go_to(75).await;
    let id = watching.service.incident(|_| true).await["id"].take();
    watching.service.post(&format!("incidents/{}/close", id.as_str().unwrap()), &json!({})).await;
    go_to(80).await;
    assert_eq!(watching.events().await, ["opened", "resolved"]);
    go_to(205).await;
    await_text(&watching.hook, "/", "complaints in the log of mail reached 100%").await;
}

#[test]
fn a_share_of_errors_that_goes_from_0_to_1_is_not_healthy() {
    let folder = Folder::empty();
    folder.metrics([("web_error_ratio", exactly(|n| f64::from(n >= 40)))]);
    assert_has(&folder.run(&["diagnose", "."]).out, "Error burst on web");
}

#[tokio::test]
async fn a_victims_total_failure_is_news_and_a_cause_that_has_recovered_is_blamed_no_longer() {
    let watching = Watching::start(vec![
        ("db_cpu_percent", levels([(0, 20.0), (65, 96.0), (110, 20.0)])),
        ("db_latency_ms", levels([(0, 5.0), (65, 600.0), (110, 5.0)])),
        ("web_latency_ms", levels([(0, 20.0), (65, 615.0)])),
        ("web_error_percent", levels([(0, 0.1), (65, 9.0), (90, 104.0)])),
        ("web_memory_percent", levels([(0, 40.0), (90, 104.0)])),
    ])
    .await;
    watching.go_to([70, 80, 95]).await;
    let worse = await_text(&watching.hook, "/", "Errors on web reached 100%").await;
    assert_eq!(worse["event"], "worsened");
    watching.go_to([115, 126, 200]).await;
    let last = received(&watching.hook, "/").await.pop().unwrap();
    assert_eq!((&last["event"], &last["incident"]["summary"]), (&json!("updated"), &json!("Memory pressure on web")));
    assert_has(&last["news"].to_string(), "db has recovered");
}

#[tokio::test]
async fn data_that_does_not_change_opens_and_resolves_nothing_more() {
    let (folder, hook) = (Folder::empty(), receiver().await);
    let mut shop = Shop::new();
    folder.write("data/kubernetes/all.json", shop.replace_pod("cart", crashing("Error", "", ago(6))).list());
    // Its log was taken some minutes before the cluster's objects were.
    let line = |at: i64| {
        let time = ago(20) + jiff::SignedDuration::from_secs(at);
        format!("{time} {}\n", if at > 700 { "ERROR cannot sign the receipt" } else { "INFO sent" })
    };
    folder.write("data/logs/mail.log", (0..900).step_by(5).map(line).collect::<String>());
    let target = "[[target]]\nname = 'shop'\nfolder = 'data'\nstale_after = 'never'";
    let service =
        serve(folder.write("forkdx.toml", format!("agent_monitor_interval = 0.1\n{}{target}", webhook(&hook.uri()))))
            .await;
    await_bodies(&hook, "/", 1).await;
    await_cycles(&service, 12).await;
    assert!(received(&hook, "/").await.iter().all(|body| body["event"] == "opened"));
}
