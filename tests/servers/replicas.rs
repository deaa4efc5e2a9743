//! Replicas on real PostgreSQL, and the service without its database or its disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    process::Command,
    time::{Duration, Instant},
};

use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use crate::{
    fixtures::Folder,
    postgres::Postgres,
    service::{Service, alert, calm_metrics, eventually, received, receiver},
};

fn watching(database: &str, hook: &MockServer, interval: u32, targets: &str) -> Folder {
    let (folder, notify) = (Folder::empty(), format!("[[notify]]\ntype = 'webhook'\nurl = '{}'", hook.uri()));
    folder.write("calm/metrics.csv", calm_metrics());
    folder.write(
        "forkdx.toml",
        format!("database = '{database}'\nagent_monitor_interval = {interval}\n{notify}\n{targets}"),
    );
    folder
}

fn targets(count: usize) -> String {
    (0..count).map(|n| format!("[[target]]\nname = 't{n}'\nfolder = 'calm'\n")).collect()
}

async fn list(service: &Service, path: &str) -> Vec<Value> {
    let reply = service.get(path).await;
    reply.as_object().unwrap().values().next().unwrap().as_array().unwrap().clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn three_replicas_lose_nothing_while_they_are_killed_and_frozen_and_the_database_restarts() {
    let (postgres, hook) = (Postgres::start(), receiver().await);
    let folder = watching(&postgres.url, &hook, 5, &targets(24));
    let mut replicas = futures::future::join_all((0..3).map(|_| Service::start(&folder))).await;
    let (mut random, mut acknowledged) = (fastrand::Rng::with_seed(10), BTreeSet::new());
    for round in 0..12 {
        let victim = random.usize(..3);
        match round % 4 {
            0 | 2 => replicas[victim] = Service::start(&folder).await,
            1 => replicas[victim].signal("STOP"),
            _ => postgres.crash(),
        }
        // Each round opens two more incidents, and a freeze outlasts the takeover.
        let (began, length) =
            (Instant::now(), Duration::from_millis(if round % 4 == 1 { 11_000 } else { random.u64(1000..3000) }));
        let mut is_down = round % 4 == 3;
        for n in (0..).take_while(|_| began.elapsed() < length * 3 / 2) {
            if began.elapsed() > length && std::mem::take(&mut is_down) {
                postgres.up();
            }
            let (target, name) = (format!("t{}", random.usize(2 * round..2 * round + 2)), format!("{round}-{n}"));
            let body = alert("firing", json!({ "target": target, "alertname": name, "service": "cart" }));
            if let Ok((202, _)) =
                timeout(Duration::from_millis(200), replicas[random.usize(..3)].post("alerts", &body)).await
            {
                acknowledged.insert((target, name));
            }
            sleep(Duration::from_millis(10)).await;
        }
        if is_down {
            postgres.up();
        }
        replicas[victim].signal("CONT");
    }

    let service = &replicas[0];
    eventually("the database", async || {
        service.request(Method::GET, "/readyz").send().await.ok()?.error_for_status().ok()
    })
    .await;
    let label = |alert: &Value, name: &str| alert["labels"][name].as_str().unwrap().to_owned();
    let all_filed = async || {
        Some(list(service, "alerts?limit=50000").await)
            .filter(|all| all.iter().all(|one| one["incident_id"].is_string()))
    };
    let filed: BTreeSet<_> = eventually("every alert to be in an incident", all_filed)
        .await
        .iter()
        .map(|one| (label(one, "target"), label(one, "alertname")))
        .collect();
    assert!(acknowledged.len() > 300 && filed.is_superset(&acknowledged), "{} acknowledged", acknowledged.len());
    eventually("the outbox to empty", async || {
        list(service, "notifications?state=pending").await.is_empty().then_some(())
    })
    .await;
    let mut opened: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let bodies = received(&hook, "/").await;
    for body in bodies.iter().filter(|body| body["event"] == "opened") {
        opened
            .entry(body["incident"]["target"].as_str().unwrap().into())
            .or_default()
            .insert(body["dedup_key"].to_string());
    }
    assert!(acknowledged.iter().all(|(target, _)| opened[target].len() == 1), "{opened:?}");
    assert_eq!(list(service, "incidents").await.len(), opened.len());
    let told = bodies.iter().flat_map(|body| body["alerts"].as_array().unwrap());
    let told: BTreeSet<_> = told.map(|one| (label(one, "target"), label(one, "alertname"))).collect();
    assert!(told.is_superset(&acknowledged));
    for stored in list(service, "notifications").await {
        assert!(bodies.iter().any(|body| body["dedup_key"] == stored["dedup_key"]), "{stored}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dead_replicas_cycle_moves_to_another_within_15_seconds() {
    let (postgres, hook, source) = (Postgres::start(), receiver().await, MockServer::builder().start().await);
    let target = format!("[[target]]\nname = 'slow'\nflink = {{ url = '{}', timeout = 600 }}", source.uri());
    let (folder, mut replicas) = (watching(&postgres.url, &hook, 600_000, &target), BTreeMap::new());
    for token in ["one", "two"] {
        replicas.insert(format!("Bearer {token}"), Service::start_with(&folder, &[], &[("FLINK_TOKEN", token)]).await);
    }
    let cycles = async || cycles_of(&replicas["Bearer one"]).await + cycles_of(&replicas["Bearer two"]).await;
    eventually("the first cycle", async || (cycles().await > 0).then_some(())).await;
    source.reset().await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_delay(Duration::from_secs(600)))
        .mount(&source)
        .await;
    replicas["Bearer one"].post("cycles", &json!({})).await;
    let asker = async |at: usize| {
        let request = eventually("a query", async || source.received_requests().await?.get(at).cloned()).await;
        request.headers["authorization"].to_str().unwrap().to_owned()
    };
    drop(replicas.remove(&asker(0).await));
    let killed = Instant::now();
    assert!(replicas.contains_key(&asker(1).await));
    println!("takeover after {:?}", killed.elapsed());
    assert!(killed.elapsed() < Duration::from_secs(15));
}

#[tokio::test(flavor = "multi_thread")]
async fn each_scheduled_cycle_runs_once() {
    let (postgres, hook, source) = (Postgres::start(), receiver().await, receiver().await);
    let folder =
        watching(&postgres.url, &hook, 1, &format!("[[target]]\nname = 'one'\nflink.url = '{}'", source.uri()));
    let _replicas = futures::future::join_all((0..3).map(|_| Service::start(&folder))).await;
    eventually("the cycles of the start", async || (source.received_requests().await?.len() > 4).then_some(())).await;
    let (before, began) = (source.received_requests().await.unwrap().len(), Instant::now());
    eventually("ten cycles", async || (source.received_requests().await?.len() >= before + 10).then_some(())).await;
    assert!(began.elapsed() > Duration::from_secs(8), "{:?}", began.elapsed());
}

/// While `break_it`'s fault lasts, intake answers 503 and /readyz fails. After `mend`, all is there and it works.
async fn recovers(database: &str, break_it: impl FnOnce(), mend: impl FnOnce()) {
    let hook = receiver().await;
    let folder = watching(database, &hook, 1, &targets(2));
    let service = Service::start(&folder).await;
    let post = async |target: &str, n: u32| {
        service.post("alerts", &alert("firing", json!({ "target": target, "n": n }))).await.0
    };
    let readiness = async || service.request(Method::GET, "/readyz").send().await.unwrap().status();
    assert_eq!(post("t0", 0).await, 202);
    let first = service.incident(|_| true).await["id"].take();
    break_it();
    let mut accepted = 1;
    while post("t0", accepted).await == 202 {
        accepted += 1;
    }
    assert_eq!((readiness().await.as_u16(), &*service.text("/healthz").await), (503, "ok\n"));
    mend();
    eventually("readiness", async || (readiness().await == 200).then_some(())).await;
    assert_eq!(post("t1", 0).await, 202);
    service.incident(|one| one["target"] == "t1").await;
    service.incident(|one| one["id"] == first && one["alerts_firing"] == accepted).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn without_its_database_the_service_answers_503_and_recovers_unaided() {
    let postgres = Postgres::start();
    recovers(&postgres.url, || postgres.crash(), || postgres.up()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn on_a_full_disk_the_service_answers_503_and_recovers_unaided() {
    struct Disk(Folder);
    impl Disk {
        fn run(&self, command: &str) -> bool {
            let script = format!("$([ $(id -u) = 0 ] || echo sudo) {command} \"$0\"");
            Command::new("sh").args(["-c", &script]).arg(self.0.path()).status().unwrap().success()
        }
    }
    impl Drop for Disk {
        fn drop(&mut self) {
            self.run("umount -l");
        }
    }
    let disk = Disk(Folder::empty());
    assert!(disk.run("mount -t tmpfs -o size=16m,mode=777 tmpfs"));
    let (database, filler) = (disk.0.path().join("forkdx.db").display().to_string(), disk.0.path().join("filler"));
    recovers(
        &database,
        || _ = std::fs::write(&filler, vec![1; 16 << 20]).unwrap_err(),
        || std::fs::remove_file(&filler).unwrap(),
    )
    .await;
    let mut file = <sqlx::SqliteConnection as sqlx::Connection>::connect(&database).await.unwrap();
    assert_eq!(sqlx::query_scalar::<_, String>("PRAGMA integrity_check").fetch_one(&mut file).await.unwrap(), "ok");
}

/// How many cycles a replica has finished.
pub(crate) async fn cycles_of(service: &Service) -> u64 {
    crate::server::sum_of("forkdx_cycles_total", &service.text("/metrics").await) as u64
}
