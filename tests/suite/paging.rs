//! That a page is neither late, lost nor needless, in the running service.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

use serde_json::{Value, json};
use wiremock::{
    Mock, ResponseTemplate,
    matchers::{any, body_partial_json},
};

use crate::{
    delivery::webhook,
    fixtures::{Folder, assert_has},
    investigator,
    scenery::{MINUTES, exactly, minute, wobble},
    serve::watching,
    service::{Service, alert, await_bodies, eventually, received, receiver},
};

pub(crate) async fn await_cycles(service: &Service, count: usize) {
    for _ in 0..count {
        let last = async || service.get("targets").await["targets"][0]["last_cycle"].take();
        let before = last().await;
        eventually("a cycle", async || (last().await != before).then_some(())).await;
    }
}

#[tokio::test]
async fn the_first_page_does_not_wait_for_the_model() {
    let (hook, model) = (
        receiver().await,
        investigator::serve(|_| Some(ResponseTemplate::new(200).set_delay(Duration::from_secs(600)))).await,
    );
    let folder = watching(
        "clear-cause",
        &format!("[model]\nname = 'any'\nbase_url = '{}/v1'\n{}", model.uri(), webhook(&hook.uri())),
    );
    let service = Service::start(&folder).await;
    assert_eq!(await_bodies(&hook, "/", 1).await[0]["report"]["reasoner"], "offline");
    eventually("the model to be asked", async || model.received_requests().await?.pop()).await;
    service.post("alerts", &alert("firing", json!({ "service": "elsewhere" }))).await;
    assert_eq!(await_bodies(&hook, "/", 2).await[1]["event"], "opened");
}

#[tokio::test]
async fn a_model_that_failed_is_asked_again_and_one_that_answered_is_not() {
    static IS_DOWN: AtomicBool = AtomicBool::new(true);
    let model = investigator::serve(|_| IS_DOWN.load(SeqCst).then(|| ResponseTemplate::new(401))).await;
    let folder = watching("clear-cause", &format!("[model]\nname = 'any'\nbase_url = '{}/v1'", model.uri()));
    let service = Service::start(&folder).await;
    service.report(|report| report["fallback"].is_object()).await;
    IS_DOWN.store(false, SeqCst);
    service.report(|report| report["reasoner"] == "model").await;
    let asked = model.received_requests().await.unwrap().len();
    await_cycles(&service, 5).await;
    assert_eq!(model.received_requests().await.unwrap().len(), asked);
    service.report(|report| report["reasoner"] == "model").await;
}

async fn paging(pager: &wiremock::MockServer) -> (Folder, Service) {
    let folder = watching("calm", &format!("[[notify]]\ntype = 'pagerduty'\nurl = '{}'", pager.uri()));
    let service = Service::start_with(&folder, &[], &[("PAGERDUTY_ROUTING_KEY", "routing")]).await;
    (folder, service)
}

#[tokio::test]
async fn a_rise_in_severity_pages_anew_and_every_page_is_resolved() {
    let pager = receiver().await;
    let (_folder, service) = paging(&pager).await;
    for (status, severity, count) in
        [("firing", "high", 1), ("firing", "critical", 2), ("resolved", "high", 2), ("resolved", "critical", 4)]
    {
        service.post("alerts", &alert(status, json!({ "severity": severity }))).await;
        await_bodies(&pager, "/", count).await;
    }
    let id = service.incident(|_| true).await["id"].as_str().unwrap().to_owned();
    let told =
        |page: &Value| format!("{} {}", page["event_action"], page["dedup_key"]).replace('"', "").replace(&id, "id");
    assert_eq!(
        Vec::from_iter(received(&pager, "/").await.iter().map(told)),
        ["trigger id", "trigger id-critical", "resolve id", "resolve id-critical"]
    );
}

#[tokio::test]
async fn a_trigger_is_not_sent_again_after_its_resolve() {
    let pager = receiver().await;
    let trigger = body_partial_json(json!({ "event_action": "trigger" }));
    Mock::given(trigger).respond_with(ResponseTemplate::new(400)).mount(&pager).await;
    let (_folder, service) = paging(&pager).await;
    for (count, status) in [(1, "firing"), (2, "resolved")] {
        service.post("alerts", &alert(status, json!({ "severity": "critical" }))).await;
        await_bodies(&pager, "/", count).await;
    }
    let first =
        async |state| service.get(&format!("notifications?state={state}")).await["notifications"].get(0).cloned();
    eventually("the resolve to be delivered", async || first("delivered").await).await;
    let sent = received(&pager, "/").await.len();
    let name = service.get("receivers").await["receivers"][0]["name"].take();
    service.post(&format!("receivers/{}/retry", name.as_str().unwrap()), &json!({})).await;
    eventually("the trigger to be dropped", async || first("superseded").await).await;
    assert_eq!(received(&pager, "/").await.len(), sent);
}

#[tokio::test]
async fn a_throttled_pager_is_left_alone_for_minutes() {
    let pager = receiver().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(429)).mount(&pager).await;
    let (_folder, service) = paging(&pager).await;
    service.post("alerts", &alert("firing", json!({ "severity": "critical" }))).await;
    await_bodies(&pager, "/", 1).await;
    await_cycles(&service, 10).await;
    assert_eq!(received(&pager, "/").await.len(), 1);
}

#[tokio::test]
async fn a_cycle_that_runs_at_sigterm_is_committed() {
    let (hook, slow) = (receiver().await, wiremock::MockServer::builder().start().await);
    Mock::given(any()).respond_with(ResponseTemplate::new(400).set_delay(Duration::from_secs(2))).mount(&slow).await;
    let folder = Folder::empty();
    folder.write(
        "forkdx.toml",
        format!("{}[[target]]\nname = 'shop'\nprometheus = {{ url = '{}' }}", webhook(&hook.uri()), slow.uri()),
    );
    let mut service = Service::start(&folder).await;
    eventually("a cycle to begin", async || slow.received_requests().await?.pop()).await;
    service.signal("TERM");
    eventually("the service to stop", async || service.process.try_wait().unwrap()).await;
    assert_eq!(received(&hook, "/").await[0]["event"], "blind");
}

/// The CPU of `batch` has been at `level` for the last ten of these minutes.
fn spike(folder: &Folder, from: i64, level: f64) {
    let cpu = exactly(move |n| wobble(n) * if n < from + MINUTES - 10 { 10.0 } else { level });
    folder.table("next.csv", from..from + MINUTES, &[("batch_cpu", cpu)]);
    std::fs::rename(folder.path().join("next.csv"), folder.path().join("calm/metrics.csv")).unwrap();
}

#[tokio::test]
async fn an_operator_calls_an_incident_normal_lists_that_and_takes_it_back() {
    let folder = watching("calm", "");
    spike(&folder, 0, 40.0);
    let service = Service::start(&folder).await;
    let incidents = |words: &[&str]| folder.run(&[&["incidents", "--server", &service.url], words].concat()).out;
    let id = service.incident(|_| true).await["id"].as_str().unwrap().to_owned();
    assert_has(&incidents(&["normal", &id, "--until", "7d"]), "batch: cpu");
    spike(&folder, 200, 42.0);
    await_cycles(&service, 4).await;
    assert_eq!(incidents(&["list", "--open"]), "No incidents.\n");

    let listed = incidents(&["noise"]);
    incidents(&["noise", "--undo", listed.split(' ').next().unwrap()]);
    let again = service.incident(|one| one["status"] != "resolved").await["id"].as_str().unwrap().to_owned();
    assert_has(&incidents(&["close", &again, "--note", "known"]), "resolved");
    await_cycles(&service, 4).await;
    assert_eq!(incidents(&["list"]).lines().count(), 2);
    assert_has(&incidents(&["list", "--limit", "1"]), "There are more than these 1. Raise --limit.");
}

#[tokio::test]
async fn a_half_written_file_sends_nothing() {
    let hook = receiver().await;
    let folder = watching("calm", &webhook(&hook.uri()));
    spike(&folder, 0, 40.0);
    let service = Service::start(&folder).await;
    await_bodies(&hook, "/", 1).await;
    folder.edit("calm/metrics.csv", |text| text[..text.find(&minute(30).to_string()).unwrap() + 6].to_owned());
    await_cycles(&service, 5).await;
    assert_eq!(received(&hook, "/").await.len(), 1);
}
