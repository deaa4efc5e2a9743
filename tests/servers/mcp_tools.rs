//! A model's probes of a server on the official MCP SDK for Python.

use serde_json::{Value, json};
use wiremock::MockServer;

use crate::{
    fixtures::{Folder, assert_has, root, run},
    investigator,
};

/// It looks at the cause as usual, and then calls `tool`.
async fn model_that_calls(tool: &'static str) -> MockServer {
    investigator::serve(move |call| {
        let mut reply = call.sensible();
        if call.kind() == "plan" && !call.data("done").is_empty() && !call.user.contains("was refused") {
            let probe =
                json!({ "kind": tool, "component": null, "signals": [], "query": r#"{"service": "thumbnailer"}"# });
            reply["subtasks"][0]["probes"].as_array_mut().unwrap().push(probe);
        }
        Some(call.writes(&reply))
    })
    .await
}

fn diagnose(folder: &Folder, model: &MockServer, python: &str, arguments: &[&str]) -> Value {
    let script = root().join("tests/servers/mcp_tools.py");
    let server = format!(
        "name = 'ops'\ncommand = '{python}'\nargs = [{script:?}]\nenv = ['FLAGS_KEY']\ntools = ['flags', 'hang', 'die']\ntimeout = 15"
    );
    folder.write(".toml", format!("[model]\nname = 'any'\nbase_url = '{}/v1'\n[[mcp_server]]\n{server}", model.uri()));
    let keys = [("FLAGS_KEY", "flags-secret"), ("OPENAI_API_KEY", "model-secret")];
    let report =
        run(folder.path(), &[&["diagnose", "--config", ".toml", "--format", "json"], arguments].concat(), &keys).json();
    assert_eq!([&report["reasoner"], &report["root_cause"]["component"]], ["model", "thumbnailer"], "{report:#}");
    report
}

fn python() -> String {
    std::env::var("MCP_PYTHON").expect("MCP_PYTHON names a Python that has the SDK. Run .ci/servers")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tools_answer_is_masked_quoted_and_replayed_with_no_server() {
    let (folder, model) = (Folder::of("clear-cause"), model_that_calls("ops.flags").await);
    let report = diagnose(&folder, &model, &python(), &[".", "--save", ".saved"]);
    assert_has(
        &report["claims"].to_string(),
        "The tool ops.flags answered: thumbnailer has avif turned on since 03:40",
    );
    assert_has(&report["sources"].to_string(), "own [REDACTED] other None");
    assert_eq!(report["blind_spots"], json!([]));
    assert_eq!(diagnose(&folder, &model, "no-such-program", &[".saved"])["claims"], report["claims"]);
    assert_eq!(folder.write(".json", report.to_string()).run(&["verify", ".json", "--against", ".saved"]).code, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tool_that_hangs_or_dies_is_blind_and_one_that_is_not_listed_is_never_called() {
    let folder = Folder::of("clear-cause");
    let cases = [
        (python(), "ops.hang", "the tool ops.hang failed: it did not answer in 15 s"),
        (python(), "ops.die", "the tool ops.die failed"),
        ("no-such-program".into(), "ops.flags", "the MCP server ops did not start: cannot run no-such-program"),
    ];
    for (python, tool, spot) in cases {
        let report = diagnose(&folder, &model_that_calls(tool).await, &python, &["."]);
        assert_has(report["blind_spots"][0].as_str().unwrap(), spot);
        assert_eq!(report["root_cause"]["confidence"], "MEDIUM");
    }
    let report = diagnose(&folder, &model_that_calls("ops.delete_everything").await, &python(), &["."]);
    assert!(!report.to_string().contains("delete"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conclusion_may_rest_on_a_tools_answer_alone_with_low_confidence() {
    let model = investigator::serve(|call| {
        let mut reply = call.sensible();
        if call.kind() == "plan" {
            let probe = json!({ "kind": "ops.flags", "component": null, "query": r#"{"service": "thumbnailer"}"# });
            reply = json!({ "subtasks": [{ "id": 1, "question": "Flags?", "probes": [probe] }], "plan_again": false });
        }
        Some(call.writes(&reply))
    })
    .await;
    let report = diagnose(&Folder::of("clear-cause"), &model, &python(), &["."]);
    assert_eq!(report["root_cause"]["confidence"], "LOW");
    assert!(report["sources"].as_array().unwrap().iter().all(|source| source["tool_name"] != "metrics"));
}
