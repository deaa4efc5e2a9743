//! That every alert is told, by name, whatever becomes of its diagnosis.

use std::time::Duration;

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use crate::{
    fixtures::{Folder, assert_has},
    paging::await_cycles,
    scenery::{ONSET, minute, steady, step},
    service::{Service, await_bodies, await_text, received, receiver},
};

/// A critical alert in a group of its own.
pub(crate) fn firing(name: &str, more_labels: Value) -> Value {
    let mut labels = json!({ "alertname": name, "severity": "critical" });
    labels.as_object_mut().unwrap().extend(more_labels.as_object().unwrap().clone());
    let annotations = json!({ "summary": format!("What {name} means") });
    let alert =
        json!({ "status": "firing", "labels": labels, "annotations": annotations, "startsAt": minute(ONSET + 3) });
    json!({ "status": "firing", "groupKey": labels.to_string(), "alerts": [alert] })
}

/// A pager that is reached at `/NAME`.
pub(crate) fn pager(server: &MockServer, name: &str, more: &str) -> String {
    format!("[[notify]]\nname = '{name}'\ntype = 'pagerduty'\nurl = '{}/{name}'\n{more}\n", server.uri())
}

/// `web` calls `db`, whose CPU is busy if `is_broken`.
pub(crate) fn shop(is_broken: bool, settings: &str) -> Folder {
    let folder = Folder::empty();
    let level = |calm: f64, broken: f64| if is_broken { step(calm, broken) } else { steady(calm) };
    let columns = [
        ("db_cpu_percent", level(20.0, 85.0)),
        ("db_latency_ms", level(9.0, 400.0)),
        ("web_latency_ms", level(30.0, 430.0)),
    ];
    folder.metrics(columns).calls("web>db");
    let target = "[[target]]\nname = 'shop'\nfolder = '.'";
    folder
        .write("forkdx.toml", format!("agent_monitor_interval = 0.2\ndatabase = '.forkdx.db'\n{settings}\n{target}\n"));
    folder
}

pub(crate) async fn serve(folder: &Folder) -> Service {
    Service::start_with(folder, &[], &[("PAGERDUTY_ROUTING_KEY", "routing")]).await
}

fn keys(pages: &[Value]) -> std::collections::BTreeSet<&str> {
    pages.iter().filter_map(|page| page["dedup_key"].as_str()).collect()
}

#[tokio::test]
async fn another_teams_alert_rings_its_pager_whichever_acknowledged_incident_it_is_near() {
    let server = receiver().await;
    let settings = ["data", "front"].map(|team| pager(&server, team, &format!("labels = {{ team = '{team}' }}")));
    let folder = shop(true, &settings.concat());
    let service = serve(&folder).await;
    service.post("alerts", &firing("HighLatency", json!({ "service": "db", "team": "data" }))).await;
    let id = service.incident(|one| one["alerts_firing"] == 1).await["id"].take();
    service.post(&format!("incidents/{}/ack", id.as_str().unwrap()), &json!({})).await;
    service.post("silences", &json!({ "until": "1h", "incident_id": id })).await;

    let others = [
        ("HighLatency", json!({ "service": "web", "team": "front" })),
        ("HighLatency", json!({ "service": "search", "team": "front" })),
        ("BudgetBurns", json!({ "team": "front" })),
        ("CertificateExpires", json!({ "service": "web", "team": "front" })),
    ];
    for (count, (name, labels)) in (1..).zip(others) {
        let kind = labels["service"].as_str().map_or(name.to_owned(), |service| format!("{name} on {service}"));
        service.post("alerts", &firing(name, labels)).await;
        let page = await_text(&server, "/front", &format!("{kind}: What {name} means")).await;
        assert_has(&page["payload"]["custom_details"].to_string(), "team=front");
        assert_eq!(keys(&received(&server, "/front").await).len(), count, "{kind}");
    }
    assert_eq!(keys(&received(&server, "/data").await).len(), 1);
}

#[tokio::test]
async fn an_alert_that_the_open_pages_cause_explains_is_told_and_does_not_ring() {
    let server = receiver().await;
    let folder = shop(true, &pager(&server, "all", ""));
    let service = serve(&folder).await;
    service.post("alerts", &firing("HighLatency", json!({ "service": "db" }))).await;
    let first = await_text(&server, "/all", "HighLatency on db").await;
    assert_eq!(
        first["payload"]["summary"],
        "Opened: CPU saturation on db. db uses far more CPU than usual. \
         Alert: HighLatency on db: What HighLatency means [shop]"
    );
    service.post("alerts", &firing("HighLatency", json!({ "service": "web" }))).await;
    assert_eq!(await_text(&server, "/all", "HighLatency on web").await["dedup_key"], first["dedup_key"]);
    service.post("alerts", &firing("DiskFull", json!({ "service": "db" }))).await;
    let apart = await_text(&server, "/all", "DiskFull on db: What DiskFull means. Also open: CPU saturation").await;
    assert_ne!(apart["dedup_key"], first["dedup_key"]);
    assert!(!apart.to_string().contains("Next:"), "the steps are for another fault");
}

#[tokio::test]
async fn each_of_more_unrelated_alerts_than_can_be_open_rings_under_its_own_name() {
    const ALERTS: usize = 205;
    let server = receiver().await;
    let folder = shop(false, &pager(&server, "all", ""));
    let service = serve(&folder).await;
    for number in 0..ALERTS {
        service.post("alerts", &firing(&format!("Trouble{number}x"), json!({}))).await;
    }
    for number in 0..ALERTS {
        let page = await_text(&server, "/all", &format!("Trouble{number}x")).await;
        assert_has(page["payload"]["summary"].as_str().unwrap(), &format!("Trouble{number}x"));
    }
    let listed = service.incident(|one| one["summary"].as_str().unwrap().ends_with("No cause was found")).await;
    assert_has(listed["summary"].as_str().unwrap(), "x: What Trouble");
}

#[tokio::test]
async fn an_alert_that_matches_no_target_pages_and_is_resolved() {
    let server = receiver().await;
    let folder = shop(false, &pager(&server, "all", "targets = ['shop']"));
    let service = serve(folder.edit("forkdx.toml", |text| text + "match = { region = 'eu' }")).await;
    let mut alert = firing("Stray", json!({ "region": "us" }));
    service.post("alerts", &alert).await;
    let page = await_text(&server, "/all", "matches no target").await;
    alert["alerts"][0]["status"] = "resolved".into();
    service.post("alerts", &alert).await;
    assert_eq!(await_text(&server, "/all", "\"resolve\"").await["dedup_key"], page["dedup_key"]);
}

#[tokio::test]
async fn a_page_does_not_wait_for_a_hung_source() {
    let (server, hung) = (receiver().await, MockServer::builder().start().await);
    Mock::given(any()).respond_with(ResponseTemplate::new(200).set_delay(Duration::from_secs(600))).mount(&hung).await;
    let folder = Folder::empty();
    let target = format!("[[target]]\nname = 'shop'\nprometheus = {{ url = '{}', timeout = 600 }}", hung.uri());
    let service = serve(folder.write("forkdx.toml", pager(&server, "all", "") + &target)).await;
    service.post("alerts", &firing("CartDown", json!({ "service": "cart", "note": "a\u{1b}[2Jb\u{7}" }))).await;
    let payload = &await_bodies(&server, "/all", 1).await[0]["payload"];
    assert_eq!(payload["summary"], "Opened: CartDown on cart: What CartDown means [shop]");
    assert_has(payload["custom_details"]["alerts"][0].as_str().unwrap(), "note=a\u{fffd}[2Jb\u{fffd}; service=cart");
    assert_eq!(service.get("targets").await["targets"][0]["last_cycle"], Value::Null);
}

#[tokio::test]
async fn a_silence_of_one_teams_alerts_holds_only_those_and_only_while_it_lasts() {
    let server = receiver().await;
    let folder = shop(true, &pager(&server, "all", ""));
    let service = serve(&folder).await;
    let (_, silence) = service.post("silences", &json!({ "until": "1h", "labels": { "team": "data" } })).await;
    service.post("alerts", &firing("Held", json!({ "service": "db", "team": "data" }))).await;
    service.post("alerts", &firing("Heard", json!({ "service": "db", "team": "front" }))).await;
    await_text(&server, "/all", "Heard").await;
    await_cycles(&service, 3).await;
    assert!(!json!(received(&server, "/all").await).to_string().contains("Held"));
    let path = format!("silences/{}", silence["id"].as_str().unwrap());
    service.request(reqwest::Method::DELETE, &path).send().await.unwrap();
    await_text(&server, "/all", "Held").await;
}

#[tokio::test]
async fn blindness_reaches_a_lone_pager_and_a_stale_folder_is_blind() {
    let server = receiver().await;
    let folder = shop(false, &pager(&server, "all", ""));
    let end = forkdx::Timestamp::now() - jiff::SignedDuration::from_hours(50);
    let rows: String = (-60..0).map(|at| format!("{:.0},30\n", end + jiff::SignedDuration::from_mins(at))).collect();
    let service = serve(folder.write("metrics.csv", format!("time,db_cpu\n{rows}"))).await;
    assert_has(
        await_bodies(&server, "/all", 1).await[0]["payload"]["summary"].as_str().unwrap(),
        "Blind: Could not diagnose: the data is stale",
    );

    // Closing it is the last word for as long as it lasts, and the target is still not called healthy.
    let id = service.incident(|_| true).await["id"].take();
    service.post(&format!("incidents/{}/close", id.as_str().unwrap()), &json!({})).await;
    await_bodies(&server, "/all", 2).await;
    await_cycles(&service, 5).await;
    assert_eq!(received(&server, "/all").await.len(), 2);
    assert_eq!(service.get("targets").await["targets"][0]["state"], "blind");
}

#[tokio::test]
async fn the_loss_of_one_of_two_sources_is_told() {
    let (server, down) = (receiver().await, MockServer::builder().start().await);
    let folder = shop(false, &pager(&server, "all", ""));
    let _service =
        serve(folder.edit("forkdx.toml", |text| {
            format!("{text}loki = {{ url = '{}', selector = '{{a=\"b\"}}' }}", down.uri())
        }))
        .await;
    await_text(&server, "/all", "Blind: Could not diagnose: Loki").await;
}

#[tokio::test]
async fn a_failed_query_of_grafanas_is_told_as_that_and_blames_nothing() {
    let server = receiver().await;
    let folder = shop(false, &pager(&server, "all", ""));
    let service = serve(&folder).await;
    let mut alert = firing("DatasourceError", json!({ "service": "web", "rulename": "Slow" }));
    alert["alerts"][0]["annotations"]["Error"] = "context deadline exceeded".into();
    service.post("alerts", &alert).await;
    let page = await_text(&server, "/all", "The query of the rule Slow failed: context deadline exceeded").await;
    assert_eq!(page["payload"]["severity"], "error");
    let report = service.report(|report| report["anomaly"].is_object()).await;
    assert_eq!((&report["severity"], &report["next_steps"]), (&json!("MEDIUM"), &json!([])));

    let said = folder.write("alert.json", alert.to_string()).run(&["diagnose", "."]).out;
    assert!(said.contains("own query failed") && !said.contains("CRITICAL") && !said.contains("Roll back"), "{said}");
}
