//! Eight forks beside one, with a scripted model that takes 200 ms a call.

use std::{fs, time::Duration};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::{
    investigator::serve,
    measure::{FORKDX, measure},
};

pub(crate) fn run() -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let server =
        runtime.block_on(serve(|call| Some(call.writes(&call.sensible()).set_delay(Duration::from_millis(200)))));
    // Three beside the five that are built in for a latency spike.
    let own = ["cpu", "memory", "disk"].map(|signal| {
        format!("[[hypothesis]]\nid = 'own-{signal}'\nstatement = 'It is {signal}'\nsignals = ['{signal}']\n")
    });
    let config = tempfile::NamedTempFile::new()?;
    fs::write(
        &config,
        format!(
            "{}[model]\nname = 'm'\napi_key_env = ''\nbase_url = '{}/v1'\nmax_concurrent_requests = 64",
            own.concat(),
            server.uri()
        ),
    )?;
    let mut seconds = Vec::new();
    for forks in [1, 8] {
        let (path, count) = (config.path().to_string_lossy(), forks.to_string());
        let run = measure(&[
            FORKDX,
            "diagnose",
            "corpus/incidents/clear-cause",
            "--config",
            &path,
            "--forks",
            &count,
            "--format",
            "json",
        ])?;
        let report: Value = serde_json::from_str(&run.output)?;
        ensure!(
            report["reasoner"] == "model" && report["forks"].as_array().map(Vec::len) == Some(forks),
            "the model did not run every fork"
        );
        println!(
            "{forks} forks: {run}; {} calls, {} saved by the blackboard",
            report["usage"]["llm_calls"], report["usage"]["skipped_by_memory"]
        );
        seconds.push(run.seconds);
    }
    println!("ratio {:.2}", seconds[1] / seconds[0]);
    Ok(())
}
