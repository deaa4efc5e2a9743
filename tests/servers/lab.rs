//! Faults injected into the lab's real stack, and diagnosed with no config but the addresses.

use std::process::Command;

use serde_json::Value;

use crate::{
    fixtures::{Folder, assert_has, root},
    packs::{IN_THE_LAB, missing_queries},
};

const FAULTS: [(&str, &str); 3] = [
    ("table-lock", "Process holding the lock"),
    ("redis-full", "CONFIG SET maxmemory"),
    ("bad-release", "it affects route /catalog/product"),
];

#[test]
fn live_faults_are_named_with_their_mechanism_and_their_recordings_agree() {
    let folder = Folder::empty();
    let mut lab = Command::new(root().join("lab/run"));
    lab.arg(folder.path().join("set")).args(FAULTS.map(|(fault, _)| fault));
    let run = lab
        .args(["--together", "3", "--calm", "60", "--faulty", "40", "--forkdx", env!("CARGO_BIN_EXE_forkdx")])
        .output()
        .unwrap();
    let results = String::from_utf8(run.stdout).unwrap();
    assert_eq!(results.lines().count(), FAULTS.len(), "{}", String::from_utf8_lossy(&run.stderr));
    for result in results.lines() {
        assert_eq!(result.parse::<Value>().unwrap()["mechanism"], true, "{result}");
    }
    let mut saved = folder.read("set/bad-release/changes.csv");
    for (fault, words) in FAULTS {
        let (case, file) = (format!("set/{fault}"), format!("set/{fault}.json"));
        let live: Value = folder.read(&file).parse().unwrap();
        assert_has(&live.to_string(), words);
        assert_eq!(live["blind_spots"], serde_json::json!([]));
        assert_has(&live["notes"].to_string(), "Of 11 components, forkdx has requests for");
        assert_eq!(
            folder.run(&["diagnose", &case, "--forks", "4", "--format", "json"]).json()["root_cause"],
            live["root_cause"]
        );
        assert_eq!(folder.run(&["verify", &file, "--against", &case]).code, 0);
        saved += &folder.read(&format!("{case}/metrics.csv"));
    }
    // The lab has no replica of MariaDB or Redis, its RabbitMQ sums over all queues, and its exporter of PostgreSQL is
    // too old for the other three.
    let unmet = [
        "mysql-replica-lag-seconds",
        "mysql-replication-up",
        "pg-sessions-waiting-for-a-lock",
        "pg-replica-lag-seconds",
        "pg-rows-scanned-per-second",
        "rabbitmq-messages-behind-consumers",
        "redis-link-to-primary-up",
    ];
    assert_eq!(Vec::from_iter(IN_THE_LAB.iter().flat_map(|pack| missing_queries(pack, &saved))), unmet);
}
