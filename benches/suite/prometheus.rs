//! One namespace of a real server with 100,000 series. The peer is `curl`, which fetches that namespace's raw samples.

use anyhow::{Result, ensure};

use crate::{
    history::{History, START},
    measure::{FORKDX, measure},
};

/// 20 namespaces of 100 workloads, with 10 pods each and 5 series a pod.
fn cluster() -> History {
    let mut history = History::default();
    for (namespace, workload, replica) in (0..20_000).map(|pod| (pod / 1000, pod / 10 % 100, pod % 10)) {
        let pod = format!(r#"namespace="ns{namespace}",pod="app{workload}-7d9f8b6c5d-x2k4{replica}""#);
        let busy_from = if (namespace, workload, replica) == (3, 42, 7) { 40 } else { 99 };
        let mut add = |series: String, value: &dyn Fn(i64) -> i64| {
            history.points(&series, (0..=60).map(|minute| (START + minute * 60, value(minute) as f64)));
        };
        add(format!(r#"container_cpu_usage_seconds_total{{{pod},container="app"}}"#), &|minute| {
            minute * 12 + (minute - busy_from).max(0) * 48
        });
        add(format!(r#"container_memory_working_set_bytes{{{pod},container="app"}}"#), &|minute| {
            300_000_000 + minute % 7 * 100_000
        });
        add(format!(r#"kube_pod_container_status_restarts_total{{{pod},container="app"}}"#), &|_| 0);
        add(
            format!(r#"kube_pod_owner{{{pod},owner_kind="ReplicaSet",owner_name="app{workload}-7d9f8b6c5d"}}"#),
            &|_| 1,
        );
        add(format!(r#"http_requests_total{{{pod},code="200"}}"#), &|minute| minute * 3000);
    }
    history
}

pub(crate) fn run() -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let prometheus = runtime.block_on(cluster().serve());
    let (url, at) = (&prometheus.server.url, (START + 3600).to_string());
    let command =
        [FORKDX, "diagnose", "--prometheus", url, "--at", &at, "--selector", "namespace='ns3'", "--forks", "4"];
    let ours = measure(&command)?;
    ensure!(ours.output.starts_with("CPU saturation on app42"), "the planted fault was not found: {}", ours.output);
    let logged = prometheus.folder.run(&[&command[1..], &["-vv"]].concat()).err;
    let (route, time) = (format!("{url}/api/v1/query"), format!("time={at}"));
    let peer = measure(&["curl", "-sf", &route, "--data-urlencode", "query={namespace='ns3'}[1h]", "-d", &time])?;
    println!(
        "forkdx {ours}, {} queries; curl {peer}; ratio {:.1} in time",
        logged.matches("querying Prometheus").count(),
        ours.seconds / peer.seconds
    );
    Ok(())
}
