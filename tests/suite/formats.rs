//! What users stored with a release must open, whole, in every later one. tests/formats/README.md has the rules.

use std::fs;

use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, assert_has, root},
    service::{Service, await_bodies, receiver},
    stored::{CONFIG, assert_kept, assert_opens_whole},
};

const FORMATS: [&str; 5] = ["1", "2", "3", "4", "5"];

fn copy(format: &str, files: &[&str]) -> Folder {
    let folder = Folder::empty();
    for file in files {
        folder.write(file, fs::read(root().join("tests/formats").join(format).join(file)).unwrap());
    }
    folder
}

#[test]
fn a_report_keeps_every_field_and_verifies() {
    for format in FORMATS {
        let folder = copy(format, &["report.json"]);
        let saved: Value = folder.read("report.json").parse().unwrap();
        let report: forkdx::Report = serde_json::from_value(saved.clone()).unwrap();
        assert_kept(&saved, &serde_json::to_value(report).unwrap(), format);
        assert_eq!(folder.run(&["verify", "report.json"]).code, 0);
    }
}

#[test]
fn a_report_verifies_against_its_data_until_that_changes() {
    for format in FORMATS {
        let folder = Folder::of("ambiguous");
        let report = root().join("tests/formats").join(format).join("report.json");
        let verify = || folder.run(&["verify", report.to_str().unwrap(), "--against", "."]).code;
        assert_eq!(verify(), 0);
        folder.edit("metrics.csv", |text| {
            let row = text.lines().nth(3).unwrap();
            let time = row.split(',').next().unwrap();
            text.replace(row, &format!("{time}{}", ",1".repeat(row.matches(',').count())))
        });
        assert_eq!(verify(), 3);
    }
}

#[test]
fn a_board_keeps_every_finding_and_saves_research_again() {
    for format in FORMATS {
        let folder = copy(format, &["board.json"]);
        let findings = || folder.read("board.json").parse::<Value>().unwrap()["findings"].take();
        let stored = findings();
        let arguments = ["ask", "what is barrier alignment?", "--board", "board.json", "--format", "json"];
        assert_eq!(folder.run(&arguments).json()["retracted"], json!([]));
        assert_eq!(folder.run(&arguments).json()["usage"]["skipped_by_memory"], 1);
        let mut kept = findings();
        kept.as_array_mut().unwrap().truncate(stored.as_array().unwrap().len());
        assert_kept(&stored, &kept, format);
    }
}

#[test]
fn an_exported_incident_is_read_whole_and_diagnosed() {
    for format in FORMATS {
        let folder = copy(format, &["incident.tar.gz"]);
        let packed = fs::File::open(folder.path().join("incident.tar.gz")).unwrap();
        tar::Archive::new(flate2::read::GzDecoder::new(packed)).unpack(folder.path().join("incident")).unwrap();
        let understood = folder.run(&["check", "incident"]);
        assert!(understood.code == 0 && !understood.out.to_lowercase().contains("not read"), "{}", understood.out);
        assert_has(
            &folder.run(&["diagnose", "incident", "--forks", "4"]).out.to_lowercase(),
            "memory pressure on ledger",
        );
    }
}

/// Then the test does not depend on how this machine's clock stands to the one that recorded the database.
async fn make_the_outbox_due(folder: &Folder) {
    let database = sqlx::SqlitePool::connect(folder.path().join("forkdx.db").to_str().unwrap()).await.unwrap();
    sqlx::query("UPDATE outbox SET due_at = 0 WHERE state = 'pending'").execute(&database).await.unwrap();
    database.close().await;
}

#[tokio::test]
async fn a_database_opens_whole_and_its_outbox_is_delivered() {
    for format in FORMATS {
        let folder = copy(format, &["forkdx.db", "incident.json"]);
        make_the_outbox_due(&folder).await;
        let hook = receiver().await;
        let notify =
            format!("[[notify]]\nname = 'hook'\ntype = 'webhook'\nurl = '{}'\nevents = ['resolved']", hook.uri());
        let service = Service::start(folder.write("forkdx.toml", format!("{CONFIG}{notify}"))).await;
        assert_opens_whole(&service, &folder.read("incident.json")).await;
        let delivered = await_bodies(&hook, "/", 1).await.remove(0);
        assert_has(&folder.read("incident.json"), delivered["dedup_key"].as_str().unwrap());
    }
}
