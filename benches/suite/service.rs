//! The service's intake and memory. The peer for intake is Alertmanager, which keeps alerts in memory only.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::{
    fixtures::{Folder, demo},
    running::{Service, alert},
    server::Server,
};

pub(crate) fn megabytes(process: u32) -> Result<f64> {
    memory(process, "VmRSS:")
}

pub(crate) fn peak_megabytes(service: &Service) -> Result<f64> {
    memory(service.process.id(), "VmHWM:")
}

fn memory(process: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).with_context(|| format!("no {field}"))?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1000.0)
}

/// The sum of one of the service's own counters.
pub(crate) async fn counter(service: &Service, name: &str) -> f64 {
    crate::server::sum_of(name, &service.text("/metrics").await)
}

/// How many distinct alerts 32 senders get accepted in 30 s, one to a request.
async fn flood(url: String, wrap: fn(Value) -> Value) -> usize {
    let (client, began) = (reqwest::Client::new(), Instant::now());
    let sender = async |sender| {
        let mut accepted = 0;
        while began.elapsed() < Duration::from_secs(30) {
            let labels = json!({ "alertname": "Slow", "service": "web", "pod": format!("web-{sender}-{accepted}") });
            let sent = client.post(&url).json(&wrap(labels)).send().await;
            accepted += usize::from(sent.is_ok_and(|reply| reply.status().is_success()));
        }
        accepted
    };
    join_all((0..32).map(sender)).await.into_iter().sum()
}

#[tokio::main]
pub(crate) async fn run() -> Result<()> {
    let watching = |interval: f64| {
        let folder = Folder::empty();
        let target = format!("[[target]]\nname = 'shop'\nfolder = {:?}", demo("clear-cause"));
        folder
            .write("forkdx.toml", format!("agent_monitor_interval = {interval}\nagent_diagnostic_forks = 4\n{target}"));
        folder
    };
    let folder = watching(60.0);
    let path = folder.write("peer.yml", "route: {receiver: none}\nreceivers: [{name: none}]").path().display();
    let (file, data) = (format!("--config.file={path}/peer.yml"), format!("--storage.path={path}/peer"));
    let flags = [&*file, &data, "--cluster.listen-address=", "--web.listen-address=127.0.0.1:{port}"];
    let (service, peer) =
        (Service::start(&folder).await, Server::start("prometheus-alertmanager", &flags, "/-/ready").await);
    tokio::time::sleep(Duration::from_secs(5)).await;
    println!(
        "idle: forkdx {:.0} MB, Alertmanager {:.0} MB",
        megabytes(service.process.id())?,
        megabytes(peer.process.id())?
    );

    let ours = flood(format!("{}/api/v1/alerts", service.url), |labels| alert("firing", labels)).await;
    drop(service);
    let mut count = std::process::Command::new("sqlite3");
    let stored = count.arg(folder.path().join("forkdx.db")).arg("SELECT count(*) FROM alerts").output()?.stdout;
    ensure!(String::from_utf8(stored)?.trim().parse::<usize>()? >= ours, "accepted alerts were lost to kill -9");
    let theirs = flood(format!("{}/api/v2/alerts", peer.url), |labels| json!([{ "labels": labels }])).await;
    println!(
        "alerts a second: forkdx {}, Alertmanager {}, ratio {:.2}",
        ours / 30,
        theirs / 30,
        ours as f64 / theirs as f64
    );
    drop(peer);

    let folder = watching(0.01);
    let service = Service::start(&folder).await;
    for cycles in [1000.0, 5000.0, 10_000.0] {
        while counter(&service, "forkdx_cycles_total").await < cycles {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        println!("after {cycles} cycles of an open incident: {:.0} MB", megabytes(service.process.id())?);
    }
    Ok(())
}
