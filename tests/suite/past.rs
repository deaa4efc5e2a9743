//! What past incidents add to a diagnosis, and what they must not.

use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, assert_has, demo},
    serve::watching,
    service::Service,
};

/// Diagnoses a demo with a history of copies of demos, each with a name and a confirmed cause.
fn diagnose(today: &str, past: &[(&str, &str, &str)], forks: &str) -> Value {
    let folder = Folder::empty();
    let mut labels = "case,component,fault\n".to_owned();
    for (name, incident, cause) in past {
        for file in ["metrics.csv", "topology.csv", "changes.csv", "alert.json"] {
            folder.write(format!("past/{name}/{file}"), std::fs::read(demo(incident).join(file)).unwrap());
        }
        labels += &format!("{name},{cause},\n");
    }
    folder.write("past/labels.csv", labels).write("past/not-yet-labelled/metrics.csv", "");
    folder
        .run(&["diagnose", demo(today).to_str().unwrap(), "--history", "past", "--forks", forks, "--format", "json"])
        .json()
}

#[test]
fn a_confirmed_cause_gets_a_fork_and_leads_only_as_a_side_of_a_conflict() {
    let past = [("march", "ambiguous", "fraud"), ("april", "clear-cause", "thumbnailer")];
    let report = diagnose("ambiguous", &past, "4");
    let cited = Vec::from_iter(
        report["similar"]
            .as_array()
            .unwrap()
            .iter()
            .map(|past| [&past["id"], &past["component"], &past["anomaly_type"]]),
    );
    assert_eq!(cited, [["march", "fraud", "latency_spike"]]);
    assert_eq!([&report["forks"][0]["hypothesis_id"], &report["forks"][0]["component"]], ["again", "fraud"]);
    assert_has(report["root_cause"]["summary"].as_str().unwrap(), "Forks disagree: latency spike on fraud, or");
    for report in [report, diagnose("ambiguous", &past, "1")] {
        assert_eq!([&report["root_cause"]["component"], &report["root_cause"]["confidence"]], ["fraud", "LOW"]);
    }
}

#[test]
fn memory_raises_no_confidence_and_a_cause_with_no_evidence_today_is_not_concluded() {
    let agreeing = diagnose("ambiguous", &[("march", "ambiguous", "ledger")], "4");
    assert_eq!([&agreeing["root_cause"]["component"], &agreeing["root_cause"]["confidence"]], ["ledger", "LOW"]);

    let report = diagnose("clear-cause", &[("april", "clear-cause", "accounts")], "4");
    assert_eq!(
        [&report["root_cause"]["summary"], &report["similar"][0]["component"]],
        ["CPU saturation on thumbnailer", "accounts"]
    );
    let again = report["forks"].as_array().unwrap().iter().find(|fork| fork["hypothesis_id"] == "again").unwrap();
    assert_eq!(again["status"], "refuted");
}

#[test]
fn an_incident_is_not_its_own_past() {
    let folder = Folder::empty();
    let metrics = std::fs::read(demo("clear-cause").join("metrics.csv")).unwrap();
    folder.write("set/only/metrics.csv", metrics).write("set/labels.csv", "case,component\nonly,thumbnailer\n");
    assert_eq!(
        folder.run(&["diagnose", "set/only", "--history", "set", "--format", "json"]).json()["similar"],
        json!([])
    );
    assert_has(
        &folder.remove("set/labels.csv").run(&["diagnose", "set/only", "--history", "set"]).err,
        "has no labels.csv",
    );
}

#[tokio::test]
async fn the_service_and_an_export_cite_an_incident_that_was_marked_with_its_note() {
    let folder = watching("clear-cause", "");
    let service = Service::start(&folder).await;
    let first = service.incident(|_| true).await["id"].as_str().unwrap().to_owned();
    service
        .post(&format!("incidents/{first}/feedback"), &json!({ "diagnosis": "right", "note": "stop the resize job" }))
        .await;
    service.post(&format!("incidents/{first}/close"), &json!({})).await;
    service.post("alerts", &crate::service::alert("firing", json!({ "alertname": "Again", "service": "web" }))).await;
    let second = service.incident(|one| one["id"] != *first).await;
    let cited = &second["report"]["similar"][0];
    assert_eq!(
        [&cited["id"], &cited["anomaly_type"], &cited["note"]],
        [&first, "cpu_saturation", "stop the resize job"]
    );
    assert_has(&service.text(&format!("/incidents/{}", second["id"].as_str().unwrap())).await, "stop the resize job");

    folder.run(&["incidents", "export", "set", "--server", &service.url]);
    let told = folder
        .run(&["diagnose", demo("clear-cause").to_str().unwrap(), "--history", "set", "--format", "markdown"])
        .out;
    ["Similar past incidents", "It lasted 17 min", "stop the resize job"]
        .into_iter()
        .for_each(|part| assert_has(&told, part));
}
