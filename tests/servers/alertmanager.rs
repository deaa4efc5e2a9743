//! The whole path on real servers: a fault, node_exporter, a Prometheus rule, Alertmanager, forkdx, a receiver.

use crate::{
    fixtures::Folder,
    history::Prometheus,
    prometheus::await_a_calm_baseline,
    replicas::cycles_of,
    server::{BusyCores, Server, free_port},
    service::{Service, await_bodies, eventually, received, receiver},
};

#[tokio::test]
async fn a_real_fault_gives_one_opened_and_one_resolved() {
    let (hook, folder, port) = (receiver().await, Folder::empty(), free_port());
    let exporter =
        Server::start("prometheus-node-exporter", &["--web.listen-address=127.0.0.1:{port}"], "/metrics").await;
    let route = "route: {receiver: forkdx, group_wait: 0s, group_interval: 1s}";
    let receivers =
        format!("receivers: [{{name: forkdx, webhook_configs: [{{url: 'http://127.0.0.1:{port}/api/v1/alerts'}}]}}]");
    let path = folder.write("alertmanager.yml", format!("{route}\n{receivers}")).path().display().to_string();
    let (file, data) = (format!("--config.file={path}/alertmanager.yml"), format!("--storage.path={path}/data"));
    let flags = [&*file, &data, "--cluster.listen-address=", "--web.listen-address=127.0.0.1:{port}"];
    let alertmanager = Server::start("prometheus-alertmanager", &flags, "/-/ready").await;

    let [node, manager] = [&exporter, &alertmanager].map(|server| server.url.trim_start_matches("http://"));
    let busy = r#"{alert: Busy, expr: 'avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[5s])) < 0.1', for: 3s, labels: {severity: critical}}"#;
    let rules = Folder::empty();
    rules.write(
        "rules.yml",
        format!("groups: [{{name: all, rules: [{busy}, {{alert: Watchdog, expr: 'vector(1)'}}]}}]"),
    );
    let config = format!(
        "global: {{scrape_interval: 1s, evaluation_interval: 1s}}\nrule_files: [rules.yml]\n\
         alerting: {{alertmanagers: [{{static_configs: [{{targets: ['{manager}']}}]}}]}}\n\
         scrape_configs: [{{job_name: node, static_configs: [{{targets: ['{node}']}}]}}]"
    );
    let prometheus = Prometheus::start(rules, &config, &[], "/-/ready").await;
    await_a_calm_baseline(&prometheus.server.url).await;
    let settings = format!(
        "agent_monitor_interval = 3\nagent_diagnostic_forks = 4\n[[notify]]\ntype = 'webhook'\nurl = '{}'\n\
         [[target]]\nname = 'machine'\nprometheus = {{ url = '{}', window = '40s' }}",
        hook.uri(),
        prometheus.server.url
    );
    let listen = format!("127.0.0.1:{port}");
    let service = Service::start_with(folder.write("forkdx.toml", settings), &["--listen", &listen], &[]).await;

    let fault = BusyCores::start();
    let incident = service.incident(|one| one["alerts_firing"] == 1 && one["component"] == node).await;
    assert_eq!([&incident["report"]["anomaly_type"], &incident["severity"]], ["cpu_saturation", "CRITICAL"]);
    await_bodies(&hook, "/", 1).await;
    drop(fault);
    let count = async |event: &str| received(&hook, "/").await.iter().filter(|body| body["event"] == event).count();
    eventually("the incident to resolve", async || (count("resolved").await > 0).then_some(())).await;
    let resolved_in = cycles_of(&service).await;
    eventually("three more cycles", async || (cycles_of(&service).await >= resolved_in + 3).then_some(())).await;
    assert_eq!((count("opened").await, count("resolved").await), (1, 1), "{}", service.get("incidents").await);
}
