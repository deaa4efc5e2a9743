//! The real Alertmanager sends one stream of alerts both straight to its receivers and through forkdx.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use forkdx::Timestamp;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use crate::{
    fixtures::Folder,
    server::{Server, free_port},
    service::{Service, eventually},
};

const TEAMS: [&str; 2] = ["red", "blue"];

/// Each request that a receiver got: its path, when it came, and its body.
type Arrivals = Arc<Mutex<Vec<(String, Instant, Value)>>>;

async fn receivers() -> (MockServer, Arrivals) {
    let (server, arrivals) = (MockServer::builder().start().await, Arrivals::default());
    let kept = arrivals.clone();
    let take = move |request: &Request| {
        kept.lock().unwrap().push((request.url.path().to_owned(), Instant::now(), request.body_json().unwrap()));
        ResponseTemplate::new(200).set_body_string("ok")
    };
    Mock::given(any()).respond_with(take).mount(&server).await;
    (server, arrivals)
}

/// It sends everything to forkdx on `port`. With `direct`, it sends to each team's pager and chat too.
async fn alertmanager(folder: &Folder, port: u16, direct: Option<&str>) -> Server {
    let mut routes = vec![json!({ "receiver": "forkdx", "continue": true })];
    let hook = json!({ "url": format!("http://127.0.0.1:{port}/api/v1/alerts"), "send_resolved": direct.is_some() });
    let mut receivers = vec![json!({ "name": "forkdx", "webhook_configs": [hook] })];
    for (url, team) in direct.into_iter().flat_map(|url| TEAMS.map(|team| (url, team))) {
        let (pager, chat) = (format!("{team}-pager"), format!("{team}-chat"));
        routes.push(
            json!({ "receiver": pager, "matchers": [format!("team={team}"), "severity=critical"], "continue": true }),
        );
        routes.push(json!({ "receiver": chat, "matchers": [format!("team={team}")], "continue": true }));
        let pagerduty = json!({ "routing_key": "key", "url": format!("{url}/direct/{pager}") });
        receivers.push(json!({ "name": pager, "pagerduty_configs": [pagerduty] }));
        receivers.push(json!({ "name": chat, "webhook_configs": [{ "url": format!("{url}/direct/{chat}") }] }));
    }
    let route = json!({ "receiver": "forkdx", "group_by": ["alertname", "service", "team"],
        "group_wait": "1s", "group_interval": "2s", "routes": routes });
    let path = folder
        .write("alertmanager.yml", json!({ "route": route, "receivers": receivers }).to_string())
        .path()
        .display();
    let (file, data) = (format!("--config.file={path}/alertmanager.yml"), format!("--storage.path={path}/data"));
    let flags = [&*file, &data, "--cluster.listen-address=", "--web.listen-address=127.0.0.1:{port}"];
    Server::start("prometheus-alertmanager", &flags, "/-/ready").await
}

async fn post(server: &Server, route: &str, body: Value) -> Value {
    let reply = reqwest::Client::new().post(format!("{}/api/v2/{route}", server.url)).json(&body).send().await.unwrap();
    reply.error_for_status().unwrap().json().await.unwrap_or_default()
}

/// The last hour of `web`, which calls `db`. That has been busy for ten minutes.
fn write_metrics(folder: &Folder) {
    let row = |at: i64| {
        let levels = if at > -10 { "85,400,430" } else { "20,9,30" };
        format!("{:.0},{levels}\n", Timestamp::now() + jiff::SignedDuration::from_mins(at))
    };
    let rows: String = (-60..=0).map(row).collect();
    folder.write("shop/metrics.csv", format!("time,db_cpu_percent,db_latency_ms,web_latency_ms\n{rows}"));
    folder.write("shop/topology.csv", "caller,callee\nweb,db\n");
}

/// A fault with its victims, further pods of one alert, unrelated alerts, a storm, and alerts for a target whose source
/// hangs and for none. Each wave is posted three seconds after the one before.
fn waves() -> Vec<Vec<Value>> {
    let mut count = 0;
    let mut alert = |name: &str, service: &str, team: &str, target: &str, severity: &str| {
        count += 1;
        let id = format!("id{count}x");
        json!({ "labels": { "alertname": name, "service": service, "team": team, "target": target,
            "severity": severity, "pod": id } })
    };
    vec![
        vec![
            alert("HighLatency", "db", "red", "shop", "critical"),
            alert("QueueGrows", "mail", "blue", "hung", "critical"),
        ],
        vec![
            alert("HighLatency", "web", "red", "shop", "critical"),
            alert("HighLatency", "web", "blue", "shop", "critical"),
        ],
        vec![
            alert("HighLatency", "search", "red", "shop", "critical"),
            alert("DiskFills", "db", "blue", "shop", "warning"),
        ],
        vec![
            alert("HighLatency", "search", "red", "shop", "critical"),
            alert("QueueGrows", "mail", "blue", "hung", "critical"),
        ],
        (0..15).map(|_| alert("PodRestarts", "worker", "blue", "shop", "critical")).collect(),
        (0..25).map(|number| alert(&format!("Storm{number}"), "misc", TEAMS[number % 2], "shop", "critical")).collect(),
        vec![
            alert("Stray", "edge", "red", "nowhere", "critical"),
            alert("DatasourceError", "web", "red", "shop", "critical"),
        ],
    ]
}

#[tokio::test]
async fn every_alert_that_a_receiver_gets_directly_it_gets_through_forkdx_within_15_s_and_in_no_more_rings() {
    let ((server, arrivals), folder, port) = (receivers().await, Folder::empty(), free_port());
    let hung = MockServer::builder().start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(200).set_delay(Duration::from_secs(600))).mount(&hung).await;
    write_metrics(&folder);
    let mut settings = format!(
        "[[target]]\nname = 'shop'\nfolder = 'shop'\n\
         [[target]]\nname = 'hung'\nprometheus = {{ url = '{}', timeout = 600 }}\n",
        hung.uri()
    );
    for (team, (channel, kind)) in
        TEAMS.into_iter().flat_map(|team| [(team, ("pager", "pagerduty")), (team, ("chat", "slack"))])
    {
        let url = format!("{}/through/{team}-{channel}", server.uri());
        settings += &format!("[[notify]]\ntype = '{kind}'\nurl = '{url}'\nlabels = {{ team = '{team}' }}\n");
    }
    let flags = ["--listen", &format!("127.0.0.1:{port}")];
    let _service =
        Service::start_with(folder.write("forkdx.toml", settings), &flags, &[("PAGERDUTY_ROUTING_KEY", "key")]).await;
    let manager = alertmanager(&folder, port, Some(&server.uri())).await;
    for wave in waves() {
        post(&manager, "alerts", json!(wave)).await;
        tokio::time::sleep(Duration::from_secs(3)).await;
    }

    let first = |path: String, id: &str| {
        let arrivals = arrivals.lock().unwrap();
        arrivals.iter().find(|(to, _, body)| *to == path && body.to_string().contains(id)).map(|(_, at, _)| *at)
    };
    let mut slowest = Duration::ZERO;
    for labels in waves().concat().iter().map(|alert| &alert["labels"]) {
        let [id, team] = ["pod", "team"].map(|label| labels[label].as_str().unwrap());
        for channel in if labels["severity"] == "critical" { &["pager", "chat"][..] } else { &["chat"] } {
            let direct = eventually(id, async || first(format!("/direct/{team}-{channel}"), id)).await;
            let through = eventually(id, async || first(format!("/through/{team}-{channel}"), id)).await;
            slowest = slowest.max(through.saturating_duration_since(direct));
        }
    }
    let mut rings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, _, body) in arrivals.lock().unwrap().iter().filter(|(path, ..)| path.ends_with("pager")) {
        rings.entry(path.clone()).or_default().insert(body["dedup_key"].to_string());
    }
    let rings: BTreeMap<String, usize> = rings.into_iter().map(|(path, keys)| (path, keys.len())).collect();
    println!("the latest came {slowest:?} after its direct copy, and the pagers rang so often: {rings:?}");
    assert!(slowest <= Duration::from_secs(15));
    assert!(
        TEAMS.iter().all(|team| rings[&format!("/through/{team}-pager")] <= rings[&format!("/direct/{team}-pager")])
    );
}

#[tokio::test]
async fn alertmanager_is_asked_whether_an_alert_is_silenced_or_has_ended() {
    let (folder, port) = (Folder::empty(), free_port());
    write_metrics(&folder);
    let manager = alertmanager(&folder, port, None).await;
    let settings = format!(
        "agent_monitor_interval = 1\n[alertmanager]\nurl = '{}'\nended_after = '3s'\n\
         [[target]]\nname = 'shop'\nfolder = 'shop'",
        manager.url
    );
    let service =
        Service::start_with(folder.write("forkdx.toml", settings), &["--listen", &format!("127.0.0.1:{port}")], &[])
            .await;
    let await_firing = async |expected: &[&str]| {
        let look = async || {
            let alerts = service.get("alerts").await["alerts"].take();
            let firing = alerts.as_array()?.iter().filter(|alert| alert["firing"] == true);
            let names: BTreeSet<&str> = firing.filter_map(|alert| alert["name"].as_str()).collect();
            names.iter().eq(expected).then_some(())
        };
        eventually(&format!("{expected:?} to fire"), look).await;
    };
    // Another sender's alert is in no list of Alertmanager's, and must not be ended for that.
    service.post("alerts", &crate::service::alert("firing", json!({ "alertname": "Other" }))).await;
    let labels = json!({ "alertname": "Own", "token": "hunter2hunter2" });
    post(&manager, "alerts", json!([{ "labels": labels }])).await;
    await_firing(&["Other", "Own"]).await;

    let now = Timestamp::now();
    let matchers = json!([{ "name": "alertname", "value": "Own", "isRegex": false }]);
    let silence = json!({ "matchers": matchers, "startsAt": now, "endsAt": now + Duration::from_secs(5),
        "createdBy": "test", "comment": "-" });
    post(&manager, "silences", silence).await;
    await_firing(&["Other"]).await;
    await_firing(&["Other", "Own"]).await;
    post(&manager, "alerts", json!([{ "labels": labels, "endsAt": Timestamp::now() }])).await;
    await_firing(&["Other"]).await;
}
