//! That a secret in the telemetry reaches nothing that forkdx writes or sends.

use std::{fs, io::Read};

use reqwest::Method;
use serde_json::{Value, json};
use wiremock::MockServer;

use crate::{
    fixtures::{Folder, assert_has},
    investigator,
    objects::{Shop, ago, crashing, merge},
    service::{Service, alert, await_bodies, eventually, receiver},
};

/// Every planted secret starts with it, and ends with where it was planted.
const SECRET: &str = "hunter2";

fn incident() -> Folder {
    let folder = Folder::of("clear-cause");
    let leaky = format!("CPU throttled, app:{SECRET}log@tcp(db:3306), Cookie: a=1; b={SECRET}cookie,");
    folder.edit("logs/thumbnailer.log", |log| log.replace("CPU throttled,", &leaky));
    let change = format!("2026-05-12T03:40:00Z,thumbnailer,ALTER ROLE app WITH PASSWORD '{SECRET}change'\n");
    folder.edit("changes.csv", |changes| changes + &change);
    let last_words = format!("{} FATAL cannot run\n  mysql -u app -p{SECRET}words failed\n", ago(4));
    folder.write(format!("logs/{}.log", Shop::pod_name("cart")), last_words);
    folder.write("traces.csv", spans()).write("kubernetes/objects.json", cluster().list());
    folder
}

fn spans() -> String {
    let mut table = String::from("trace_id,span_id,parent_id,component,operation,start,duration_ms,error\n");
    for minute in 0..60 {
        let duration = if minute < 42 { 90 } else { 900 };
        let operation = format!("GET https://{SECRET}span@storage/images");
        table +=
            &format!("t{minute},s{minute},,thumbnailer,{operation},2026-05-12T03:{minute:02}:00Z,{duration},false\n");
    }
    table
}

/// A pod's template, with a secret in each place that can hold one.
fn template(password: &str) -> Value {
    let script = json!(["sh", "-c", format!("start app {SECRET}script")]);
    let header = json!({ "name": "X-Probe", "value": format!("{SECRET}header") });
    let container = json!({
        "command": script,
        "args": [format!("-p{SECRET}argument"), "--db=db:80"],
        "env": [
            { "name": "GREETING", "value": format!("{SECRET}{password}") },
            { "name": "DB_URL", "value": format!("postgres://app:{SECRET}/url@db:80/shop") },
        ],
        "lifecycle": { "postStart": { "exec": { "command": script } } },
        "livenessProbe": { "exec": { "command": script } },
        "readinessProbe": { "httpGet": { "path": format!("/ready?x={SECRET}path"), "httpHeaders": [header] } },
    });
    let annotations = json!({ "checksum/secret": format!("{SECRET}hash{password}") });
    json!({ "metadata": { "annotations": annotations }, "spec": { "containers": { "0": container } } })
}

/// `cart` crashes after a rollout that changed a password.
fn cluster() -> Shop {
    let mut shop = Shop::new();
    shop.replace_pod("cart", crashing("Error", "", ago(4))).patch("Pod", "cart", template("new"));
    shop.patch("ReplicaSet", "cart", json!({ "spec": { "template": template("old") } }));
    let mut next = shop.get("ReplicaSet", "cart").clone();
    let revision = json!({ "deployment.kubernetes.io/revision": "2" });
    let metadata = json!({ "name": "cart-new", "creationTimestamp": ago(5), "annotations": revision });
    merge(&mut next, json!({ "metadata": metadata, "spec": { "replicas": 0, "template": template("new") } }));
    let hook = format!("Exec lifecycle hook ([start app {SECRET}hook]) for Container \"app\" failed");
    let probe = format!("Readiness probe failed: Get \"http://10.0.0.1/ready?x={SECRET}event\": EOF");
    shop.add(next).warn(("Pod", "cart"), "FailedPostStartHook", &hook, [4, 1]);
    shop.warn(("Pod", "cart"), "Unhealthy", &probe, [4, 1]);
    shop
}

#[track_caller]
fn assert_clean(what: &str, text: &str) {
    assert!(!text.is_empty(), "{what} is empty");
    let leak = text.lines().find(|line| line.contains(SECRET));
    assert_eq!(leak, None, "in {what}");
}

async fn all_sent_to(server: &MockServer) -> String {
    let requests = server.received_requests().await.unwrap();
    requests.iter().map(|request| String::from_utf8_lossy(&request.body).into_owned()).collect()
}

#[test]
fn no_secret_reaches_a_report_or_a_saved_folder() {
    let folder = incident();
    for format in ["text", "markdown", "json", "html"] {
        let run = folder.run(&["diagnose", ".", "--forks", "6", "--format", format, "-vv"]);
        assert_has(&run.out, "REDACTED");
        assert_clean(format, &(run.out + &run.err));
    }
    let saved = Folder::empty();
    folder.run(&["diagnose", ".", "--save", saved.path().to_str().unwrap()]);
    for file in walkdir::WalkDir::new(saved.path()).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() {
            assert_clean(&file.path().to_string_lossy(), &fs::read_to_string(file.path()).unwrap());
        }
    }
    assert_has(&saved.read("logs/thumbnailer.log"), "app:[REDACTED]@tcp(db:3306)");
    assert_has(&saved.read("traces.csv"), "https://[REDACTED]@storage/images");
    assert_has(&saved.read("kubernetes/objects.json"), "postgres://[REDACTED]@db:80/");
}

#[test]
fn a_rollout_is_seen_to_change_a_masked_value_in_a_saved_folder_too() {
    let folder = Folder::empty();
    folder.write("given/kubernetes/objects.json", cluster().list());
    for arguments in [&["given", "--save", "saved"][..], &["saved"]] {
        let report = folder.run(&[&["diagnose", "--forks", "6", "--format", "json"], arguments].concat()).out;
        assert_has(&report, "revision 2 was rolled out: GREETING changed; checksum/secret changed");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_secret_reaches_a_model_a_receiver_or_a_download() {
    let (model, slack, pager) = (investigator::serve(|_| None).await, receiver().await, receiver().await);
    let (incident, home) = (incident(), Folder::empty());
    let settings = [
        "agent_monitor_interval = 0.2".to_owned(),
        format!("[model]\nname = 'any'\nbase_url = '{}/v1'", model.uri()),
        format!("[[notify]]\ntype = 'slack'\nchannel = '#ops'\nurl = '{}'", slack.uri()),
        format!("[[notify]]\ntype = 'pagerduty'\nurl = '{}'", pager.uri()),
        format!("[[target]]\nname = 'shop'\nfolder = {:?}\nagent_diagnostic_forks = 4", incident.path()),
    ];
    home.write("forkdx.toml", settings.join("\n"));
    let keys = [("SLACK_BOT_TOKEN", "bot-token"), ("PAGERDUTY_ROUTING_KEY", "routing")];
    let service = Service::start_with(&home, &[], &keys).await;
    let labels = json!({
        "alertname": format!("Down app:{SECRET}name@tcp(db:3306)"),
        "service": "thumbnailer",
        "severity": "critical",
        "db_pass": format!("{SECRET}label"),
    });
    service.post("alerts", &alert("firing", labels)).await;
    let has_asked = async || service.text("audit").await.contains("asked the model").then_some(());
    eventually("the model to be asked", has_asked).await;
    await_bodies(&slack, "/", 1).await;
    await_bodies(&pager, "/", 1).await;

    for listed in service.get("incidents").await["incidents"].as_array().unwrap() {
        let path = format!("incidents/{}", listed["id"].as_str().unwrap());
        assert_clean("the incident", &service.text(&path).await);
        assert_clean("its page", &service.text(&format!("/{path}")).await);
        let folder = format!("{path}/folder");
        let download = async || service.request(Method::GET, &folder).send().await.ok()?.error_for_status().ok();
        let packed = eventually("the folder to be kept", download).await.bytes().await.unwrap();
        let mut files = Vec::new();
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut files).unwrap();
        assert_clean("its download", &String::from_utf8_lossy(&files));
    }
    for (name, server) in [("the prompts", &model), ("Slack", &slack), ("PagerDuty", &pager)] {
        assert_clean(name, &all_sent_to(server).await);
    }
}
