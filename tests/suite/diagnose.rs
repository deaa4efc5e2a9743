//! Whole cycles with the offline reasoner.

use forkdx::{AnomalyType, Confidence, ForkStatus, HypothesisMode, Outcome, Severity};

use crate::{
    fixtures::{Folder, assert_has, config, demo, diagnose, run},
    scripted::Scripted,
};

#[tokio::test]
async fn any_number_of_forks_finds_the_cause_and_not_its_symptom() {
    let cases = [
        ("clear-cause", "thumbnailer", AnomalyType::CpuSaturation),
        ("backpressure", "enrich", AnomalyType::Backpressure),
    ];
    for (name, component, anomaly_type) in cases {
        for forks in [1, 2, 3, 4, 8] {
            let report = diagnose(demo(name), forks).await;
            let cause = report.root_cause.unwrap();
            assert_eq!(
                (&*cause.component, report.anomaly_type, cause.confidence),
                (component, anomaly_type, Confidence::High)
            );
            assert_eq!((report.conflicts.len(), report.rejected_quotes.len()), (0, 0), "{name} with {forks}");
        }
    }
}

#[tokio::test]
async fn each_hypothesis_is_borne_out_or_refuted_by_its_own_probes() {
    let mut config = config(4);
    config.agent_hypothesis_mode = HypothesisMode::Static;
    let report = Scripted::default().diagnose(config).await;
    let endings: Vec<_> =
        report.forks.iter().map(|fork| (fork.hypothesis_id.as_deref().unwrap(), fork.status)).collect();
    use ForkStatus::{Concluded, Refuted};
    assert_eq!(endings, [("resources", Concluded), ("slow", Concluded), ("change", Refuted), ("load", Refuted)]);
    assert!(report.forks.iter().all(|fork| !fork.claim_ids.is_empty()));
}

#[tokio::test]
async fn a_real_ambiguity_ends_in_a_conflict_or_with_one_fork_in_low_confidence() {
    let report = diagnose(demo("ambiguous"), 4).await;
    assert_eq!(report.headline(), "Forks disagree: memory pressure on ledger, or latency spike on fraud");
    assert_has(&report.conflicts[0].notes, "On ledger: Check for OOM kills");
    let cause = diagnose(demo("ambiguous"), 1).await.root_cause.unwrap();
    assert_eq!(cause.confidence, Confidence::Low);
    assert_has(&cause.reasoning, "also points to fraud");
}

#[tokio::test]
async fn what_cannot_be_seen_is_not_ruled_out() {
    let report = diagnose(Folder::of("clear-cause").remove("changes.csv").path(), 8).await;
    for id in ["change", "shared-ground"] {
        let fork = report.forks.iter().find(|fork| fork.hypothesis_id.as_deref() == Some(id)).unwrap();
        assert_eq!(fork.status, ForkStatus::Inconclusive, "{id}");
    }
}

#[tokio::test]
async fn calm_data_is_healthy_unless_an_alert_fires() {
    let folder = Folder::of("clear-cause");
    folder.remove("logs").edit("metrics.csv", |text| text.lines().take(40).collect::<Vec<_>>().join("\n"));
    folder.write("alert.json", r#"{"starts_at": "2026-05-12T03:30:00Z"}"#);
    for forks in [1, 4] {
        let report = diagnose(folder.path(), forks).await;
        assert_eq!(
            (report.outcome, report.headline()),
            (Outcome::Inconclusive, "An alert, with no cause found".into())
        );
    }
    let report = diagnose(folder.remove("alert.json").path(), 4).await;
    assert_eq!((report.outcome, report.usage.llm_calls), (Outcome::Healthy, 0));
}

#[tokio::test]
async fn an_anomaly_that_no_alert_confirms_is_at_most_medium() {
    assert_eq!(diagnose(demo("clear-cause"), 1).await.severity, Severity::Critical);
    assert_eq!(diagnose(demo("clear-cause/metrics.csv"), 1).await.severity, Severity::Medium);
}

#[test]
fn a_whole_cycle_runs_through_the_binary_from_any_folder() {
    let path = demo("clear-cause");
    let run = Folder::empty().run(&["diagnose", path.to_str().unwrap(), "--forks", "4", "--format", "json", "-vv"]);
    let report = run.json();
    assert_eq!(
        (run.code, &report["outcome"], &report["anomaly_type"]),
        (0, &"diagnosed".into(), &"cpu_saturation".into())
    );
    assert_eq!(
        (&report["root_cause"]["confidence"], &report["suspects"][0]["component"]),
        (&"HIGH".into(), &"thumbnailer".into())
    );
    assert_eq!((report["suspects"].as_array().unwrap().len(), report["next_steps"].as_array().unwrap().len()), (5, 3));
    assert!(run.err.lines().all(|line| line.contains(report["cycle_id"].as_str().unwrap())));
    assert_has(&run.err, "fork{index=3}");
}

#[test]
fn no_data_is_failed_with_the_reason_and_never_healthy() {
    for metrics in ["", "time,a_cpu\n", "time,a_cpu\n2026-05-12T03:00:00Z,NaN\n"] {
        let run = Folder::empty().write("metrics.csv", metrics).run(&["diagnose", ".", "--format", "json"]);
        assert_eq!((run.code, &run.json()["outcome"]), (1, &"failed".into()));
        assert_has(run.json()["reason"].as_str().unwrap(), "there is no data");
    }
}

#[test]
fn flags_override_the_environment_which_overrides_the_file() {
    let folder = Folder::of("clear-cause");
    folder.write("my.toml", "agent_diagnostic_forks = 2");
    let forks = |flags: &[&str], variables| {
        let arguments = [&["diagnose", ".", "--format", "json", "--config", "my.toml"], flags].concat();
        run(folder.path(), &arguments, variables).json()["forks"].as_array().unwrap().len()
    };
    let variable = [("FORKDX_AGENT_DIAGNOSTIC_FORKS", "3")];
    assert_eq!([forks(&[], &[]), forks(&[], &variable), forks(&["--forks", "4"], &variable)], [2, 3, 4]);
}

#[test]
fn bad_usage_exits_2_and_says_what_to_do() {
    let folder = Folder::of("clear-cause");
    folder.write("my.toml", "\nagent_diagnostic_forks = 0");
    let cases: [(&[&str], &str); 4] = [
        (&[".", "--forks", "0"], "--forks: `agent_diagnostic_forks` must be at least 1"),
        (&[".", "--config", "my.toml"], "my.toml line 2: `agent_diagnostic_forks` must be at least 1"),
        (&[".", "--config", "none.toml"], "none.toml: cannot read it"),
        (&["nowhere"], "cannot open nowhere"),
    ];
    for (arguments, expected) in cases {
        let run = folder.run(&[&["diagnose"], arguments].concat());
        assert_eq!((run.code, &*run.out), (2, ""));
        assert_has(&run.err, expected);
    }
}

#[test]
fn hostile_text_stays_text_and_secrets_reach_no_report() {
    let folder = Folder::of("clear-cause");
    let hostile = "CPU throttled \x1b]0;owned\x07 <img src=x> password=hunter2";
    folder.edit("logs/thumbnailer.log", |log| log.replace("CPU throttled", hostile));
    folder.edit("changes.csv", |text| text + "2026-05-12T03:40:00Z,thumbnailer,set url to redis://u:hunter2@cache\n");
    for format in ["text", "markdown", "json"] {
        let run = folder.run(&["diagnose", ".", "--format", format, "-vv"]);
        assert_has(&run.out, "REDACTED");
        assert!(!(run.out.clone() + &run.err).contains("hunter2") && !run.out.contains(['\x1b', '\x07']), "{format}");
        assert!(format != "markdown" || run.out.split('`').step_by(2).all(|prose| !prose.contains('<')));
    }
}

#[test]
fn the_man_pages_and_the_completions_know_every_flag() {
    let folder = Folder::empty();
    assert_has(&folder.run(&["man"]).out, ".TH forkdx 1");
    assert_eq!(folder.run(&["man", "--out", "man1"]).code, 0);
    assert_has(&folder.read("man1/forkdx-diagnose.1"), r"\-\-tempo");
    assert_has(&folder.read("man1/forkdx-incidents-ack.1"), "Acknowledge an incident");
    assert_has(&folder.run(&["completions", "bash"]).out, "--tempo");
}

#[test]
fn a_built_in_example_needs_no_file() {
    let folder = Folder::empty();
    assert!(folder.run(&["diagnose", "--example"]).out.starts_with("CPU saturation on thumbnailer"));
    assert_has(&folder.run(&["diagnose", "--example", "ambiguous", "--forks", "4"]).out, "Forks disagree");
    assert_has(&folder.run(&["diagnose", "--example", "nothing"]).err, "cordoned-node");
}
