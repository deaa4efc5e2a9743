//! Saved reports, checked from scratch.

use std::sync::LazyLock;

use forkdx::Report;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::fixtures::{Folder, assert_has};

/// The demo with a conflict, and its report as `report.json`.
fn saved() -> Folder {
    let folder = Folder::of("ambiguous");
    folder.write("report.json", folder.run(&["diagnose", ".", "--forks", "4", "--format", "json"]).out);
    folder
}

#[test]
fn an_edited_report_exits_3_and_names_the_claim() {
    type Edit = fn(&mut Value);
    let cases: [(Edit, &str); 13] = [
        (
            |report| report["claims"][1]["evidence"][0]["source_id"] = json!("f9:r1:d1"),
            "claim f0:c2: there is no source f9:r1:d1",
        ),
        (
            |report| report["claims"][0]["evidence"][0]["quote"] = json!("fraud is on fire"),
            "claim f0:c1: the quote is not one unbroken span",
        ),
        (|report| report["claims"][0]["evidence"] = json!([]), "claim f0:c1: it has no evidence"),
        (|report| report["claims"][0]["text"] = json!("Latency rose to 9000"), "claim f0:c1: the figure 9000"),
        (|report| report["claims"][1]["claim_id"] = json!("f0:c1"), "claim f0:c1: the id is used twice"),
        (|report| report["conflicts"][0]["claim_b_id"] = json!("c7"), "conflict xf-0-1: there is no claim c7"),
        (|report| report["root_cause"]["confidence"] = json!("HIGH"), "confidence is higher than its evidence allows"),
        (|report| report["root_cause"]["component"] = json!("receipts"), "no fork concluded the root cause"),
        (|report| report["conflicts"] = json!([]), "the conflicts are not those that follow"),
        (|report| report["root_cause"]["confidence"] = json!("MEDIUM"), "no fork is as sure of the root cause"),
        (|report| report["forks"][0]["confidence"] = json!("MEDIUM"), "fork 0: its confidence is higher"),
        (|report| report["root_cause"]["summary"] = json!("Latency spike on fraud"), "leaves out a side"),
        (
            |report| (report["root_cause"], report["outcome"]) = (Value::Null, json!("healthy")),
            "a fork concluded, but the report has no root cause",
        ),
    ];
    let folder = saved();
    assert_eq!(folder.run(&["verify", "report.json"]).code, 0);
    for (edit, expected) in cases {
        let mut report: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
        edit(&mut report);
        let run = folder.write("edited.json", report.to_string()).run(&["verify", "edited.json"]);
        assert_eq!(run.code, 3, "{expected}");
        assert_has(&run.out, expected);
    }
}

#[test]
fn a_source_that_has_changed_exits_3_and_names_the_claim() {
    let against = ["verify", "report.json", "--against", "."];
    let folder = saved();
    folder.edit("metrics.csv", |text| format!("{text}{}\n", text.lines().last().unwrap().replace("03:59", "04:00")));
    assert_eq!(folder.run(&against).code, 0, "data after the window changes nothing");

    // One cell of fraud's latency, too little to move its median.
    folder.edit("metrics.csv", |text| {
        let row = text.lines().nth(3).unwrap();
        let mut cells: Vec<String> = row.split(',').map(String::from).collect();
        cells[10].push('1');
        text.replace(row, &cells.join(","))
    });
    let run = folder.run(&against);
    assert_eq!(run.code, 3);
    assert_has(&run.out, "claim f0:c4: its source f0:r4:d1 has changed");
    assert_has(&saved().remove("changes.csv").run(&against).out, "claim f1:c2: its source");
    assert_eq!(
        saved().edit("topology.csv", |text| text.replace("checkout,ledger", "fraud,ledger")).run(&against).code,
        3
    );
}

#[test]
fn an_edited_log_line_has_changed_and_a_source_with_no_digest_cannot_be_compared() {
    let folder = Folder::empty();
    folder.complains("cart", "ERROR the pool is empty");
    let mut report = folder.run(&["diagnose", ".", "--format", "json"]).json();
    let verify = |report: &Value| {
        let saved = Folder::empty();
        saved.write("report.json", report.to_string());
        saved.run(&["verify", "report.json", "--against", folder.path().to_str().unwrap()])
    };
    assert_has(&verify(&report).out, "none changed");
    folder.edit("logs/cart.log", |text| text.replacen("served", "dropped", 1));
    assert_eq!(verify(&report).code, 3);

    for source in report["sources"].as_array_mut().unwrap() {
        source.as_object_mut().unwrap().remove("data_digest");
    }
    let run = verify(&report);
    assert_eq!(run.code, 0);
    assert_has(&run.out, "cannot be compared");
}

#[test]
fn something_that_is_no_report_or_too_new_exits_2() {
    for (content, expected) in [("[]", "is not a forkdx report"), (r#"{"schema_version": 99}"#, "Upgrade forkdx")] {
        let run = Folder::empty().write("report.json", content).run(&["verify", "report.json"]);
        assert_eq!(run.code, 2);
        assert_has(&run.err, expected);
    }
}

static REPORT: LazyLock<Report> = LazyLock::new(|| serde_json::from_str(&saved().read("report.json")).unwrap());

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn editing_a_quoted_span_always_fails_verification(claim: Index, at: Index, typed in "[ -~]", replace: bool, in_source: bool) {
        let mut report = REPORT.clone();
        let claim = claim.get_mut(&mut report.claims);
        let (id, cited) = (claim.claim_id.clone(), &mut claim.evidence[0]);
        let at = 1 + at.index(cited.quote.len() - 2);
        let edited = format!("{}{typed}{}", &cited.quote[..at], &cited.quote[at + usize::from(replace)..]);
        prop_assume!(!edited.contains(&cited.quote));
        if in_source {
            let source = report.sources.iter_mut().find(|source| source.source_id == cited.source_id).unwrap();
            source.document.raw_output = source.document.raw_output.replace(&cited.quote, &edited);
        } else {
            cited.quote = edited;
        }
        let named = format!("claim {id}:");
        prop_assert!(report.verify().problems.iter().any(|problem| problem.starts_with(&named)));
    }
}
