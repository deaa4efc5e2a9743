//! Questions about an incident, and the team's own runbook in its steps.

use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, assert_has, demo},
    serve::watching,
    service::Service,
};

fn claims(answer: &Value) -> String {
    assert_eq!(answer["verification"]["ok"], true);
    let texts = answer["claims"].as_array().unwrap().iter().map(|claim| claim["text"].as_str().unwrap());
    Vec::from_iter(texts).join("\n")
}

#[test]
fn a_question_is_answered_from_the_telemetry_the_report_or_the_runbooks() {
    let cases = [
        (
            "ambiguous",
            "did the deploy matter?",
            &["A change may have mattered", "fraud was changed at 03:41:00 UTC"][..],
        ),
        ("clear-cause", "did the deploy matter?", &["The diagnosis blames no change"]),
        ("clear-cause", "why did this happen?", &["CPU saturation on thumbnailer, with HIGH confidence"]),
        ("clear-cause", "when did it start?", &["It began at 2026-05-12 03:42:00 UTC"]),
        ("clear-cause", "was storage slow?", &["Latency on storage stayed in the usual range"]),
        ("clear-cause", "what do the logs say?", &["worker is CPU throttled"]),
        ("clear-cause", "which services were affected?", &["gallery", "web"]),
        ("clear-cause", "what should I do now?", &["Add instances or raise the CPU limit"]),
        ("clear-cause", "how do I take a CPU profile?", &["30-second CPU profile"]),
        ("cordoned-node", "what is wrong?", &["The diagnosis:"]),
        ("clear-cause", "why is the best pizza in Naples?", &[]),
    ];
    for (incident, question, parts) in cases {
        let answer = Folder::empty()
            .run(&["ask", "--incident", demo(incident).to_str().unwrap(), question, "--format", "json"])
            .json();
        parts.iter().for_each(|part| assert_has(&claims(&answer), part));
        assert_eq!(answer["verdict"], if parts.is_empty() { "unanswered" } else { "answered" }, "{question}");
    }
}

#[tokio::test]
async fn the_services_incident_is_asked_about_by_its_id_and_on_its_page() {
    let folder = watching("ambiguous", "");
    let service = Service::start(&folder).await;
    let id = service.incident(|_| true).await["id"].as_str().unwrap().to_owned();
    let cause = json!({ "cause": { "anomaly_type": "memory_pressure", "component": "ledger" } });
    service.post(&format!("incidents/{id}/decision"), &cause).await;
    let answer = folder
        .run(&["ask", "--incident", &id, "--server", &service.url, "did the deploy matter?", "--format", "json"])
        .json();
    let page = service.text(&format!("/incidents/{id}/ask?question=did+the+deploy+matter")).await;
    for text in [claims(&answer), page] {
        assert_has(&text, "The diagnosis blames no change. Memory pressure on ledger");
        assert_has(&text, "deploy 7.3.1");
    }
}

#[test]
fn the_runbook_that_an_alert_links_to_or_is_named_after_comes_first() {
    let folder = Folder::of("clear-cause");
    folder.write(
        ".wiki/gallery-pages.md",
        "# Pages\n## Owner\nThe gallery team.\n## When slow\nTurn off previews first.\n",
    );
    folder.write(".wiki/other.md", "# Slow pages\n## Steps\nPage the gallery team.\n");
    let cases = [
        ("https://wiki.example/ops/gallery-pages#when-slow", "Turn off previews first."),
        ("", "Page the gallery team."),
    ];
    let first_step = |name: &str, url: &str| {
        let alert = json!({ "startsAt": "2026-05-12T03:45:00Z", "labels": { "alertname": name }, "annotations": { "runbook_url": url } });
        let report = folder
            .write("alert.json", alert.to_string())
            .run(&["diagnose", ".", "--corpus", ".wiki", "--format", "json"])
            .json();
        report["next_steps"][0]["quote"].clone()
    };
    cases.into_iter().for_each(|(url, step)| assert_eq!(first_step("SlowPages", url), step));
    let elsewhere = first_step("Latency", "https://wiki.example/x?token=hunter2");
    assert_eq!(elsewhere, "Open the runbook that the alert names: https://wiki.example/x?token=[REDACTED]");
}
