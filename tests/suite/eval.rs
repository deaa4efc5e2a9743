//! `forkdx eval`, and what must not change a ranking.

use serde_json::Value;

use crate::fixtures::{Folder, assert_has, demo, diagnose};

#[test]
fn eval_scores_each_fork_count_and_lists_the_misses() {
    let folder = Folder::empty();
    for (case, name) in [
        ("sets/faults/a", "clear-cause"),
        ("sets/faults/b", "ambiguous"),
        ("sets/faults/c", "backpressure"),
        ("sets/calm/a", "clear-cause"),
    ] {
        for file in ["metrics.csv", "topology.csv", "changes.csv", "alert.json"] {
            folder.write(format!("{case}/{file}"), std::fs::read(demo(name).join(file)).unwrap());
        }
    }
    folder.write(
        "sets/faults/labels.csv",
        "Case;Component;Fault;Reason\na;thumbnailer;cpu;cpu|processor\nb;fraud;delay;\nc;nobody;;.\n",
    );
    let result = folder.run(&["eval", "sets", "--forks", "1,4", "--format", "json"]).json();
    let figure = |set: usize, name: &str| -> &Value {
        result["sets"][set]["figures"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
    };
    let thirds = |name| (figure(3, name)["mean"].as_f64().unwrap() * 3.0).round();
    assert_eq!(["top1", "top3", "conflict", "silent"].map(thirds), [1.0, 2.0, 1.0, 1.0]);
    assert_eq!((&figure(3, "kind")["mean"], &figure(0, "false_alarm")["mean"]), (&0.5.into(), &1.0.into()));
    assert_eq!((&figure(3, "reason")["mean"], &figure(3, "reason")["cases"]), (&0.5.into(), &2.into()));
    let text = folder.run(&["eval", "sets/faults", "--forks", "1,4"]).out;
    for part in [
        "0.33 (0.06-0.79) of 3",
        "[flagged; it was fraud, place 2]",
        "[SILENT; it was nobody",
        "agent_diagnostic_forks = 1",
    ] {
        assert_has(&text, part);
    }
    assert_has(&folder.write("sets/faults/d/metrics.csv", "").run(&["eval", "sets"]).err, "has no row for d");
}

#[tokio::test]
async fn renaming_components_and_shuffling_columns_change_no_score() {
    let (folder, mut random) = (Folder::of("ambiguous"), fastrand::Rng::with_seed(7));
    let scores = async || {
        Vec::from_iter(
            diagnose(folder.remove("logs").write("logs/.keep", "").path(), 4)
                .await
                .suspects
                .into_iter()
                .map(|one| (one.component, one.score)),
        )
    };
    let before = scores().await;
    let rename = |text: String| text.replace("fraud", "zeta").replace("ledger", "alpha").replace("checkout", "db_cpu");
    for file in ["metrics.csv", "topology.csv", "changes.csv", "alert.json"] {
        folder.edit(file, rename);
    }
    let mut order = Vec::from_iter(0..folder.read("metrics.csv").lines().next().unwrap().split(',').count());
    random.shuffle(&mut order);
    let shuffled =
        |line: &str| Vec::from_iter(order.iter().map(|at| line.split(',').nth(*at).unwrap())).join(",") + "\n";
    folder.edit("metrics.csv", |text| text.lines().map(shuffled).collect());
    assert_eq!(scores().await[..3], Vec::from_iter(before.into_iter().map(|(name, score)| (rename(name), score)))[..3]);
}

#[test]
fn a_fit_writes_weights_that_the_config_reads_and_that_change_the_probability() {
    let folder = Folder::of("ambiguous");
    let blamed = |arguments: &[&str]| {
        let report = folder.run(&[&["diagnose", ".", "--format", "json"], arguments].concat()).json();
        report["root_cause"]["component"].clone()
    };
    assert_eq!(blamed(&[]), "ledger");

    // In this team's incidents, it has always been the release.
    let marked = Folder::empty();
    let mut labels = "case,component,fault\n".to_owned();
    for case in 0..20 {
        for file in ["metrics.csv", "topology.csv", "changes.csv", "alert.json"] {
            marked.write(format!("ours/{case}/{file}"), folder.read(file));
        }
        labels += &format!("{case},fraud,\n");
    }
    assert_has(
        &marked.write("ours/labels.csv", labels).run(&["eval", "ours", "--fit", "ours.toml"]).out,
        "20 incidents",
    );
    folder.write(".config.toml", format!("weights = {:?}", marked.path().join("ours.toml")));
    assert_eq!(blamed(&["--config", ".config.toml"]), "fraud");

    marked.write("ours.toml", "[check]\nbegan_late = 1");
    assert_has(&folder.run(&["diagnose", ".", "--config", ".config.toml"]).err, "`began_late` has the wrong sign");
}

/// Each row of floors.csv bounds one figure of one set, as `lab/fit` measures it with that set's system left out.
#[test]
#[ignore = "needs what `lab/fit --format json` prints, in the file that HELD_OUT names"]
fn accuracy_stays_within_its_floors() {
    let result: Value = std::fs::read_to_string(std::env::var("HELD_OUT").unwrap()).unwrap().parse().unwrap();
    let (mut broken, floors) = (Vec::new(), include_str!("floors.csv"));
    for row in csv::Reader::from_reader(floors.as_bytes()).deserialize() {
        let (set, name, least, most): (String, String, f64, f64) = row.unwrap();
        let scores = result["sets"].as_array().unwrap().iter().find(|scores| scores["set"] == set).unwrap();
        let figure = scores["figures"].as_array().unwrap().iter().find(|figure| figure["name"] == name).unwrap();
        let mean = figure["mean"].as_f64().unwrap();
        if !(least..=most).contains(&mean) {
            broken.push(format!("{name} of {set} is {mean:.3}, outside {least} to {most}"));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
