//! Real Flink jobs: one with a slow operator, and one whose checkpoints fail. FLINK_HOME names the distribution.

use std::{fs, process::Command, time::Duration};

use serde_json::Value;

use crate::{
    fixtures::{Folder, assert_has},
    server::{Server, free_port},
    service::eventually,
};

/// This distribution's SQL client lacks its gateway. Each argument is a setting, or a statement.
const SUBMIT: &str = r#"class Submit { public static void main(String[] arguments) {
    var settings = new org.apache.flink.configuration.Configuration();
    for (var one : arguments) if (!one.contains(" ")) settings.setString(one.split("=")[0], one.split("=")[1]);
    var tables = org.apache.flink.table.api.TableEnvironment.create(settings);
    for (var one : arguments) if (one.contains(" ")) tables.executeSql(one);
    System.exit(0);
} }"#;
const USUAL: [&str; 6] = [
    "parallelism.default=1",
    "execution.target=remote",
    "rest.address=localhost",
    "pipeline.operator-chaining.enabled=false",
    "CREATE TABLE sink (digest STRING) WITH ('connector' = 'blackhole')",
    "CREATE TABLE words (word STRING) WITH ('connector' = 'datagen', 'rows-per-second' = '500', 'fields.word.length' = '1000')",
];

#[tokio::test]
async fn a_slow_operator_is_backpressure_and_a_failing_checkpoint_is_checkpoint_failure() {
    let (home, folder) = (std::env::var("FLINK_HOME").expect("run .ci/servers"), Folder::empty());
    let (script, rpc) = (|name| format!("{home}/bin/{name}.sh"), format!("-Djobmanager.rpc.port={}", free_port()));
    let flags = ["start-foreground", "localhost", "{port}", &rpc, "-Dmetrics.fetcher.update-interval=1s"];
    let manager = Server::start(&script("jobmanager"), &flags, "/overview").await;
    let flags = ["start-foreground", &rpc, "-Dtaskmanager.numberOfTaskSlots=2"];
    let _worker = Server::start(&script("taskmanager"), &flags, "Successful registration at resource manager").await;
    let submit = |arguments: &[&str]| {
        let (classes, port) =
            (format!("{home}/lib/*"), format!("rest.port={}", manager.url.rsplit(':').next().unwrap()));
        let mut java = Command::new("java");
        java.args(["-cp", &classes, "Submit.java", &port]).args(USUAL).args(arguments);
        let ran = java.current_dir(folder.write("Submit.java", SUBMIT).path()).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    };
    let until = async |job: &str, holds: fn(&Value) -> bool| {
        folder.write("forkdx.toml", format!("flink = {{ url = '{}', jobs = ['{job}'] }}", manager.url));
        let diagnose =
            || folder.run(&["diagnose", "--config", "forkdx.toml", "--forks", "4", "--format", "json"]).json();
        for _ in 0..60 {
            match diagnose() {
                report if holds(&report) => return report,
                _ => tokio::time::sleep(Duration::from_secs(2)).await,
            }
        }
        panic!("{job}: {}", diagnose());
    };

    let state = folder.path().join("state");
    submit(&[
        "pipeline.name=orders",
        "execution.checkpointing.interval=2s",
        &format!("execution.checkpointing.dir=file://{}", state.display()),
        "execution.checkpointing.tolerable-failed-checkpoints=1000",
        "INSERT INTO sink SELECT word FROM words",
    ]);
    until("orders", |report| report["outcome"] == "healthy").await;
    let checkpoints = format!("{}/*/chk-*/_metadata", state.display());
    eventually("a checkpoint", async || glob::glob(&checkpoints).ok()?.next()).await.unwrap();
    fs::rename(&state, folder.path().join("moved")).unwrap();
    folder.write("state", "a file, where the folder was");
    let report = until("orders", |report| report["outcome"] == "diagnosed").await;
    assert_eq!(
        [&report["anomaly_type"], &report["root_cause"]["component"]],
        ["checkpoint_failure", "orders"],
        "{}",
        report["claims"]
    );

    submit(&["pipeline.name=hashes", "INSERT INTO sink SELECT SHA512(REPEAT(word, 10000)) FROM words"]);
    let report = until("hashes", |report| report["outcome"] == "diagnosed").await;
    assert_eq!((&report["anomaly_type"], report["conflicts"].as_array().unwrap().len()), (&"backpressure".into(), 0));
    assert!(report["root_cause"]["component"].as_str().unwrap().starts_with("Calc"), "{}", report["claims"]);
    assert_has(&folder.run(&["check", "--flink", &manager.url]).out, "Calc");
}
