//! How cycles scale with replicas on real PostgreSQL, and with targets on one. The peer is one replica.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::join_all;
use serde_json::json;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use crate::{
    fixtures::Folder,
    postgres::Postgres,
    running::Service,
    service::{counter, megabytes},
};

/// A Prometheus that takes 200 ms a query, and has 100 calm hosts.
fn reply(request: &Request) -> ResponseTemplate {
    let given = |name: &str| {
        request.url.query_pairs().find(|(key, _)| key == name).map_or(String::new(), |(_, value)| value.into())
    };
    let data = match ["start", "end", "step"].map(|name| given(name).parse::<i64>()) {
        [Ok(start), Ok(end), Ok(step)] if given("query").contains("node_cpu") => {
            let values = Vec::from_iter((start..=end).step_by(step as usize).map(|time| json!([time, "20"])));
            let series = |host| json!({ "metric": { "instance": host }, "values": values });
            json!({ "result": Vec::from_iter(hosts_in(&given("query")).into_iter().map(series)) })
        }
        _ if request.url.path().ends_with("__name__/values") => json!(["node_cpu_seconds_total"]),
        _ if request.url.path().ends_with("/values") => json!([]),
        _ if request.url.path().ends_with("/series") => {
            json!([{ "__name__": "node_cpu_seconds_total", "instance": "host0" }])
        }
        _ => json!({ "result": [] }),
    };
    ResponseTemplate::new(200).set_body_json(json!({ "data": data })).set_delay(Duration::from_millis(200))
}

/// Those that a query names, as one for the past of a few series does, or else all.
fn hosts_in(query: &str) -> Vec<String> {
    match query.split_once("instance=~\"").and_then(|(_, rest)| rest.split_once('"')) {
        Some((named, _)) => named.split('|').map(String::from).collect(),
        None => (0..100).map(|host| format!("host{host}")).collect(),
    }
}

/// A cycle that could not read its source is quick, and would flatter the figure.
async fn ensure_all_were_seen(service: &Service) -> Result<()> {
    let reply = service.get("targets").await;
    for target in reply["targets"].as_array().context("no list of targets")? {
        let is_seen = target["state"] != "blind" && target["coverage"]["blind_spots"] == json!([]);
        ensure!(is_seen, "a target was blind: {target}");
    }
    Ok(())
}

#[tokio::main]
pub(crate) async fn run() -> Result<()> {
    let source = MockServer::builder().disable_request_recording().start().await;
    Mock::given(any()).respond_with(reply).mount(&source).await;
    for (replicas, targets, interval, workers, seconds) in [(1, 80, 1, 4, 20), (3, 80, 1, 4, 20), (1, 500, 60, 64, 60)]
    {
        let (postgres, folder) = (Postgres::start(), Folder::empty());
        let all: String =
            (0..targets).map(|n| format!("[[target]]\nname = 't{n}'\nprometheus.url = '{}'\n", source.uri())).collect();
        folder.write(
            "forkdx.toml",
            format!("database = '{}'\nworkers = {workers}\nagent_monitor_interval = {interval}\n{all}", postgres.url),
        );
        let services = join_all((0..replicas).map(|_| Service::start(&folder))).await;
        let cycles = async || {
            join_all(services.iter().map(|one| counter(one, "forkdx_cycles_total"))).await.into_iter().sum::<f64>()
        };
        tokio::time::sleep(Duration::from_secs(30)).await;
        let before = cycles().await;
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let (done, memory) = (cycles().await - before, megabytes(services[0].process.id())?);
        ensure_all_were_seen(&services[0]).await?;
        println!(
            "{replicas} replicas of {workers} workers, {targets} targets every {interval} s: {done} cycles in {seconds} s, {memory:.0} MB"
        );
    }
    Ok(())
}
