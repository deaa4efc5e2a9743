//! That a message is tried until it arrives or a person drops it, and that somebody hears of a receiver that fails.

use std::sync::Arc;

use serde_json::json;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::path};

use crate::{
    fixtures::{Folder, assert_has},
    service::{Service, await_bodies, await_text, eventually, received, receiver},
    telling::{firing, pager, serve, shop},
};

/// The receiver answers with `reply` until the result is dropped.
async fn refuse(server: &MockServer, receiver: &str, reply: ResponseTemplate) -> Arc<()> {
    let refusal = Arc::new(());
    let lasts = Arc::downgrade(&refusal);
    Mock::given(path(receiver))
        .and(move |_: &Request| lasts.strong_count() > 0)
        .respond_with(reply)
        .mount(server)
        .await;
    refusal
}

async fn await_none_waiting(service: &Service) {
    let is_empty = async || {
        let receivers = service.get("receivers").await["receivers"].take();
        receivers.as_array()?.iter().all(|one| one["waiting"] == 0 && one["parked"] == 0).then_some(())
    };
    eventually("the outbox to empty", is_empty).await;
}

fn incidents(folder: &Folder, service: &Service, words: &[&str]) -> crate::fixtures::Run {
    folder.run(&[&["incidents", "--server", &service.url], words].concat())
}

#[tokio::test]
async fn a_refused_page_is_tried_again_by_itself_and_the_other_receivers_hear_of_it() {
    let server = receiver().await;
    let statuses = [302, 403, 404];
    let mut settings = statuses.map(|status| pager(&server, &format!("p{status}"), "")).concat();
    settings += &format!("[[notify]]\ntype = 'slack'\nurl = '{}/chat'\nlabels = {{ team = 'other' }}", server.uri());
    let mut refusals = Vec::new();
    for status in statuses {
        refusals.push(refuse(&server, &format!("p{status}"), ResponseTemplate::new(status)).await);
    }
    let folder = shop(false, &settings);
    let service = serve(&folder).await;
    service.post("alerts", &firing("CartDown", json!({}))).await;
    for status in statuses {
        let told =
            await_text(&server, "/chat", &format!("Undelivered: Messages do not reach p{status}: {status}")).await;
        assert_has(told["text"].as_str().unwrap(), "CartDown");
    }
    drop(refusals);
    await_none_waiting(&service).await;
    await_text(&server, "/chat", "Resolved: Messages do not reach p403").await;
}

#[tokio::test]
async fn after_a_429_a_new_page_is_tried_at_once_and_so_is_what_an_operator_retries() {
    let server = receiver().await;
    let throttle = refuse(&server, "all", ResponseTemplate::new(429).insert_header("retry-after", "3000")).await;
    let folder = shop(false, &pager(&server, "all", ""));
    let service = serve(&folder).await;
    service.post("alerts", &firing("First", json!({}))).await;
    eventually("a 429", async || service.get("receivers").await["receivers"][0]["error"].as_str().map(drop)).await;
    drop(throttle);
    service.post("alerts", &firing("Second", json!({}))).await;
    await_text(&server, "/all", "Second").await;
    assert_eq!(incidents(&folder, &service, &["retry", "all"]).code, 0);
    await_none_waiting(&service).await;
}

#[tokio::test]
async fn opened_comes_before_resolved_even_if_it_was_refused() {
    let hook = receiver().await;
    let refusal = refuse(&hook, "/", ResponseTemplate::new(403)).await;
    let folder = shop(false, &crate::delivery::webhook(&hook.uri()));
    let service = serve(&folder).await;
    let mut alert = firing("Brief", json!({}));
    service.post("alerts", &alert).await;
    await_bodies(&hook, "/", 1).await;
    alert["alerts"][0]["status"] = "resolved".into();
    service.post("alerts", &alert).await;
    service.incident(|one| one["kind"] == "fault" && one["status"] == "resolved").await;
    drop(refusal);
    await_none_waiting(&service).await;
    let mut events = Vec::from_iter(received(&hook, "/").await.into_iter().map(|mut body| body["event"].take()));
    events.dedup();
    assert_eq!(events, ["opened", "resolved"]);
}

/// Leaves a page open at the pager `old`, and a second one that it has refused.
async fn half_delivered(server: &MockServer) -> Folder {
    let folder = shop(false, &pager(server, "old", ""));
    let service = serve(&folder).await;
    service.post("alerts", &firing("Told", json!({}))).await;
    await_bodies(server, "/old", 1).await;
    await_none_waiting(&service).await;
    let _refusal = refuse(server, "old", ResponseTemplate::new(404)).await;
    service.post("alerts", &firing("Refused", json!({}))).await;
    service.incident(|one| one["kind"] == "undelivered").await;
    folder
}

async fn end_the_first_alert(service: &Service) {
    let mut alert = firing("Told", json!({}));
    alert["alerts"][0]["status"] = "resolved".into();
    service.post("alerts", &alert).await;
}

#[tokio::test]
async fn a_renamed_receiver_keeps_its_messages_and_its_open_pages() {
    let server = receiver().await;
    let folder = half_delivered(&server).await;
    let service = serve(folder.edit("forkdx.toml", |text| text.replace("name = 'old'", "name = 'new'"))).await;
    await_none_waiting(&service).await;
    end_the_first_alert(&service).await;
    let resolve = await_text(&server, "/old", "\"resolve\"").await;
    assert_eq!(resolve["dedup_key"], received(&server, "/old").await[0]["dedup_key"]);
}

#[tokio::test]
async fn the_messages_of_a_receiver_that_is_gone_are_given_to_another_or_dropped() {
    for step in [&["retry", "old", "--to", "new"][..], &["drop", "old"]] {
        let server = receiver().await;
        let folder = half_delivered(&server).await;
        let service = serve(folder.edit("forkdx.toml", |text| text.replace("old'", "new'"))).await;
        assert_has(&incidents(&folder, &service, &["retry", "old"]).err, "old is no longer in the config");
        assert_has(&service.text("/status").await, "Send to new");
        assert_eq!(incidents(&folder, &service, step).code, 0);
        await_none_waiting(&service).await;
        let was_sent = json!(received(&server, "/new").await).to_string().contains("Opened: Refused");
        assert_eq!(was_sent, step[0] == "retry");
    }
}
