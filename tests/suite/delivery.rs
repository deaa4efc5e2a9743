//! What receivers get, and that nothing is lost on the way.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;
use wiremock::{Mock, Request, ResponseTemplate, matchers::any};

use crate::{
    fixtures::assert_has,
    serve::{await_heartbeat, watching},
    service::{Service, alert, await_bodies, eventually, received, receiver},
};

pub(crate) fn webhook(url: &str) -> String {
    format!("[[notify]]\ntype = 'webhook'\nurl = '{url}'\n")
}

#[tokio::test]
async fn slack_gets_one_thread_waits_as_told_and_takes_markup_as_text() {
    let slack = receiver().await;
    let limited = ResponseTemplate::new(429).insert_header("retry-after", "1");
    Mock::given(any()).respond_with(limited).up_to_n_times(1).mount(&slack).await;
    let settings = format!(
        "external_url = 'https://dx.example/'\n[[notify]]\ntype = 'slack'\nchannel = '#ops'\nurl = '{}'",
        slack.uri()
    );
    let folder = watching("ambiguous", &settings);
    folder.edit("forkdx.toml", |text| text.replace("'shop'", "'<!channel>'"));
    let _service = Service::start_with(&folder, &[], &[("SLACK_BOT_TOKEN", "bot-token")]).await;
    let bodies = await_bodies(&slack, "/", 3).await;
    assert_eq!((&bodies[0], bodies[1].get("thread_ts"), &bodies[2]["thread_ts"]), (&bodies[1], None, &json!("17.01")));
    let conflict = bodies[2].to_string();
    for part in [
        "Conflict: Forks disagree",
        "[&lt;!channel&gt;]",
        "Side a",
        "Side b",
        "To settle",
        "<https://dx.example/incidents/inc-",
    ] {
        assert_has(&conflict, part);
    }
}

#[tokio::test]
async fn a_page_is_triggered_and_resolved_under_one_key_and_a_webhook_is_signed() {
    let server = receiver().await;
    let settings = format!(
        "{}secret_env = 'SECRET'\n[[notify]]\ntype = 'pagerduty'\nurl = '{}/pager'",
        webhook(&server.uri()),
        server.uri()
    );
    let folder = watching("calm", &settings);
    let service =
        Service::start_with(&folder, &[], &[("SECRET", "shared"), ("PAGERDUTY_ROUTING_KEY", "routing")]).await;
    for (count, status) in [(1, "firing"), (2, "resolved")] {
        service.post("alerts", &alert(status, json!({ "alertname": "Slow", "severity": "critical" }))).await;
        await_bodies(&server, "/pager", count).await;
    }
    let (pages, id) = (received(&server, "/pager").await, &service.incident(|_| true).await["id"]);
    for (page, action) in pages.iter().zip(["trigger", "resolve"]) {
        assert_eq!(
            (&page["event_action"], &page["dedup_key"], &page["routing_key"]),
            (&json!(action), id, &json!("routing"))
        );
    }
    let request =
        server.received_requests().await.unwrap().into_iter().find(|request| request.url.path() == "/").unwrap();
    let (time, signature) = request.headers["x-forkdx-signature"].to_str().unwrap()[2..].split_once(",v1=").unwrap();
    let mac = Hmac::<sha2::Sha256>::new_from_slice(b"shared")
        .unwrap()
        .chain_update(format!("{time}."))
        .chain_update(&request.body);
    assert_eq!(mac.finalize().into_bytes().iter().map(|byte| format!("{byte:02x}")).collect::<String>(), signature);
}

#[tokio::test]
async fn a_receiver_that_is_down_for_a_while_gets_everything_afterwards_in_order() {
    let hook = receiver().await;
    static IS_DOWN: AtomicBool = AtomicBool::new(true);
    Mock::given(|_: &Request| IS_DOWN.load(SeqCst)).respond_with(ResponseTemplate::new(503)).mount(&hook).await;
    let folder = watching("calm", &webhook(&hook.uri()));
    let service = Service::start(&folder).await;
    let steps = [("firing", "warning", "MEDIUM"), ("firing", "critical", "CRITICAL")];
    for (status, label, severity) in steps {
        service.post("alerts", &alert(status, json!({ "severity": label }))).await;
        service.incident(|one| one["severity"] == severity).await;
    }
    for (_, label, _) in steps {
        service.post("alerts", &alert("resolved", json!({ "severity": label }))).await;
    }
    service.incident(|one| one["status"] == "resolved").await;
    drop(service);
    IS_DOWN.store(false, SeqCst);
    let (refused, _service) = (received(&hook, "/").await.len(), Service::start(&folder).await);
    let bodies = await_bodies(&hook, "/", refused + 3).await;
    assert_eq!(Vec::from_iter(bodies[refused..].iter().map(|body| &body["event"])), ["opened", "worsened", "resolved"]);
}

#[tokio::test]
async fn the_incident_of_a_removed_target_is_resolved_after_a_wait_and_says_why() {
    let hook = receiver().await;
    let folder = watching("clear-cause", &webhook(&hook.uri()));
    let first = Service::start(&folder).await;
    let id = await_bodies(&hook, "/", 1).await[0]["incident_id"].clone();
    drop(first);
    let calm = format!("{}[[target]]\nname = 'other'\nfolder = 'calm'", webhook(&hook.uri()));
    let settings = |deadline| {
        format!(
            "agent_monitor_interval = 0.2\nagent_fork_deadline = {deadline}\nheartbeat_url = '{}/beat'\n{calm}",
            hook.uri()
        )
    };

    // The heartbeat ends a round of upkeep.
    let patient = Service::start(folder.write("forkdx.toml", settings(600.0))).await;
    await_heartbeat(&hook).await;
    assert_ne!(patient.incident(|one| one["id"] == id).await["status"], "resolved");
    drop(patient);

    let service = Service::start(folder.write("forkdx.toml", settings(0.1))).await;
    let told = async || received(&hook, "/").await.into_iter().find(|body| body["event"] == "resolved");
    let body = eventually("the incident to end", told).await;
    assert_has(body["incident"]["summary"].as_str().unwrap(), "No longer watched");
    assert_eq!(service.incident(|one| one["id"] == body["incident_id"]).await["status"], "resolved");
}

#[tokio::test]
async fn a_refused_notification_is_parked_shown_and_can_be_sent_again() {
    let hook = receiver().await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(404).set_body_string("no_service"))
        .up_to_n_times(1)
        .mount(&hook)
        .await;
    let folder = watching("clear-cause", &webhook(&hook.uri()));
    let service = Service::start(&folder).await;
    let parked = async || service.get("notifications?state=parked").await["notifications"].get(0).cloned();
    let parked = eventually("a parked notification", parked).await;
    assert_has(parked["error"].as_str().unwrap(), "no_service");
    service.post(&format!("notifications/{}/retry", parked["id"]), &json!({})).await;
    assert_eq!(await_bodies(&hook, "/", 2).await[1]["dedup_key"], parked["dedup_key"]);
}

#[tokio::test]
async fn shadow_mode_records_and_sends_nothing_and_sigterm_ends_cleanly() {
    let hook = receiver().await;
    let folder = watching("clear-cause", &webhook(&hook.uri()));
    let mut service = Service::start_with(&folder, &["--shadow"], &[]).await;
    assert_eq!(service.incident(|_| true).await["notifications"][0]["state"], "shadow");
    service.signal("TERM");
    assert!(service.process.wait().unwrap().success());
    assert!(received(&hook, "/").await.is_empty());
}

#[tokio::test]
async fn kill_9_at_50_seeded_moments_loses_nothing_and_tells_nothing_twice() {
    let hook = receiver().await;
    let targets: String = (0..10).map(|n| format!("[[target]]\nname = 't{n}'\nfolder = 'calm'\n")).collect();
    let folder = watching("calm", &(webhook(&hook.uri()) + &targets));
    let (mut random, mut acknowledged) = (fastrand::Rng::with_seed(6), BTreeSet::new());
    for round in 0..50 {
        let service = Service::start(&folder).await;
        let storm = async {
            for n in 0.. {
                let (target, name) = (format!("t{}", round / 5), format!("{round}-{n}"));
                if service
                    .post("alerts", &alert("firing", json!({ "target": target, "alertname": name, "service": "cart" })))
                    .await
                    .0
                    == 202
                {
                    acknowledged.insert((target, name));
                }
            }
        };
        let _ = tokio::time::timeout(Duration::from_millis(random.u64(5..250)), storm).await;
    }
    let service = Service::start(&folder).await;
    let all_filed = async || {
        let alerts = service.get("alerts?limit=50000").await["alerts"].take();
        let filed = alerts.as_array()?.iter().filter(|alert| alert["incident_id"].is_string());
        let text = |alert: &serde_json::Value, label: &str| alert["labels"][label].as_str().unwrap().to_owned();
        let filed: BTreeSet<_> = filed.map(|alert| (text(alert, "target"), text(alert, "alertname"))).collect();
        (filed.is_superset(&acknowledged) && filed.len() == alerts.as_array()?.len()).then_some(())
    };
    eventually("every acknowledged alert to be in an incident", all_filed).await;
    let sent =
        async || service.get("notifications?state=pending").await["notifications"].as_array()?.is_empty().then_some(());
    eventually("the outbox to empty", sent).await;

    let mut keys: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for body in received(&hook, "/").await {
        for alert in body["alerts"].as_array().unwrap().iter().filter(|_| body["alerts_are_new"] == true) {
            keys.entry(alert["name"].as_str().unwrap().into()).or_default().insert(body["dedup_key"].to_string());
        }
    }
    assert!(acknowledged.len() > 50 && acknowledged.iter().all(|(_, name)| keys[name].len() == 1), "{keys:?}");
    assert_eq!(service.get("incidents").await["incidents"].as_array().unwrap().len(), 10);
}
