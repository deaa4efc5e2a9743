//! A real llama-server with a very small model. It proves the protocol and the guards, not the quality of a diagnosis.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    fixtures::{Folder, assert_has},
    server::Server,
};

#[tokio::test(flavor = "multi_thread")]
async fn a_real_server_accepts_every_schema_and_only_verified_claims_reach_the_report() {
    let model = std::env::var("GGUF").expect("GGUF names the model file. Run .ci/servers");
    let arguments =
        ["--model", &model, "--host", "127.0.0.1", "--port", "{port}", "--ctx-size", "4096", "--parallel", "1"];
    let server = Server::start("llama-server", &arguments, "/health").await;
    let folder = Folder::of("clear-cause");
    let limits = "agent_max_tokens = 400\nagent_max_tool_rounds = 1\nagent_fork_deadline = 1500";
    let model = format!(
        "name = 'smol'\nbase_url = '{}/v1'\nfallback = false\ntemperature = 0\ntimeout = 600\nmax_concurrent_requests = 1",
        server.url
    );
    folder.write(".toml", format!("{limits}\n[model]\n{model}"));
    assert_has(&folder.run(&["check", "--config", ".toml"]).out, "answers in valid JSON");

    let mut parsed = BTreeSet::new();
    let mut judged = 0;
    for command in [&["diagnose", ".", "--forks", "2"][..], &["ask", "why do checkpoints time out under backpressure?"]]
    {
        let run = folder.run(
            &[command, &["--config", ".toml", "--format", "json", "--trace", ".trace", "--record", ".tape"]].concat(),
        );
        let report = run.json();
        assert_eq!(
            (run.code, &report["reasoner"], &report["fallback"]),
            (0, &"model".into(), &Value::Null),
            "{}\n{}",
            run.out,
            folder.read(".tape")
        );
        assert!(report["usage"]["tokens"].as_u64() > Some(500));
        assert_eq!(folder.write(".json", &run.out).run(&["verify", ".json"]).code, 0);
        judged += citations_judged_rightly(&report);
        let trace: Value = serde_json::from_str(&folder.read(".trace")).unwrap();
        let calls = trace["steps"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|step| step["kind"] == "llm" && step["payload"]["ok"] == true);
        parsed.extend(calls.map(|step| step["name"].as_str().unwrap().to_owned()));
    }
    assert_eq!(Vec::from_iter(parsed), ["plan", "research", "synthesize"]);
    assert!(judged > 0, "the model cited nothing, so the check of its quotes was not tested");
}

/// Each quote of a claim is in its source, and no rejected quote is in a claim. Gives how many there are of both.
fn citations_judged_rightly(report: &Value) -> usize {
    let [sources, claims, rejected] =
        ["sources", "claims", "rejected_quotes"].map(|list| report[list].as_array().unwrap());
    let accepted: Vec<&Value> = claims.iter().flat_map(|claim| claim["evidence"].as_array().unwrap()).collect();
    for cited in &accepted {
        let source = sources.iter().find(|source| source["source_id"] == cited["source_id"]).unwrap();
        assert_has(source["raw_output"].as_str().unwrap(), cited["quote"].as_str().unwrap());
    }
    for refused in rejected {
        assert!(claims.iter().all(|claim| claim["text"] != refused["statement"].as_str().unwrap()), "{refused}");
    }
    println!("{} quotes accepted, {} rejected", accepted.len(), rejected.len());
    accepted.len() + rejected.len()
}
