//! Tells from its labels which component a series, a log stream or an alert is about.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::regex;
use crate::{
    config::{Config, NAMES},
    record::Labels,
    text::letters,
};

/// The component of data that names none.
pub(super) const UNNAMED: &str = "system";

/// The labels in which they name an object, in order of preference.
const OBJECTS: [&str; 11] = [
    "deployment",
    "statefulset",
    "daemonset",
    "cronjob",
    "job_name",
    "horizontalpodautoscaler",
    "poddisruptionbudget",
    "exported_pod",
    "pod",
    "persistentvolumeclaim",
    "node",
];

/// Charts put a role into `app.kubernetes.io/component`, and shippers copy that to `component`.
const ROLE_LABELS: [&str; 3] = ["component", "container", "containername"];
const ROLES: [&str; 26] = [
    "agent",
    "api",
    "app",
    "application",
    "backend",
    "broker",
    "cache",
    "controller",
    "core",
    "database",
    "db",
    "follower",
    "frontend",
    "leader",
    "main",
    "manager",
    "master",
    "metrics",
    "primary",
    "read",
    "replica",
    "secondary",
    "server",
    "service",
    "web",
    "worker",
];
/// Unlike a job or a host, these name one application.
const APPLICATION_LABELS: [&str; 13] = [
    "exportedjob",
    "service",
    "servicename",
    "app",
    "appioname",
    "application",
    "workload",
    "deployment",
    "deploymentname",
    "statefulset",
    "daemonset",
    "pod",
    "podname",
];

/// Loki and OpenTelemetry put this where they were given no service's name.
pub(super) fn is_nameless(name: &str) -> bool {
    name.starts_with("unknown_service")
}

/// The component for a label's value. OpenTelemetry writes `<namespace>/<service>`, and under Compose the address of a
/// node_exporter is its own name, though it measures the machine.
pub(super) fn plain_name<'a>(label: &str, value: &'a str) -> &'a str {
    let host = value.rsplit_once(':').map_or(value, |(host, _)| host).replace(['-', '_'], "");
    match label {
        "exported_job" | "job" if value.matches('/').count() == 1 => value.rsplit('/').next().unwrap_or(value),
        "instance" if host.ends_with("nodeexporter") => "host",
        _ => value,
    }
}

/// A pod's name without the suffixes that Kubernetes generates. They have no vowels, so no word is taken for one.
/// `None` for a pod of a CronJob, which is meant to end.
pub(super) fn workload_of(pod: &str) -> Option<String> {
    static CRON: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9]{8,10}-[a-z0-9]{5}$"));
    static SUFFIX: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:-[bcdf0-9]{6,10})?-[bcdfghjklmnpqrstvwxz0-9]{5}$|-[0-9]+$"));
    (!CRON.is_match(pod)).then(|| SUFFIX.replace(pod, "").into_owned())
}

/// The component that one label names. A pod stands for its workload.
pub(super) fn component_of_label(label: &str, value: &str) -> String {
    let workload = if label == "pod" { workload_of(value) } else { None };
    workload.unwrap_or_else(|| plain_name(label, value).to_owned())
}

/// The component that the configured labels name.
pub(super) fn component_in(labels: &Labels, config: &Config) -> Option<String> {
    component_among(config.component_labels.iter().filter_map(|label| {
        let value = labels.get(label).filter(|value| !is_nameless(value))?;
        Some((letters(label), component_of_label(label, value)))
    }))
}

/// The first of some names, each given with its label in the form of `letters`. A role such as `server` is shared by
/// many applications, so it gives way to the application's name, or to the workload that is named after both.
pub(super) fn component_among(mut named: impl Iterator<Item = (String, String)>) -> Option<String> {
    let (label, first) = named.next()?;
    if !ROLE_LABELS.contains(&label.as_str()) || !ROLES.contains(&first.as_str()) {
        return Some(first);
    }
    let others = Vec::from_iter(named.filter(|(label, _)| APPLICATION_LABELS.contains(&label.as_str())));
    let Some((_, application)) = others.first().filter(|(_, name)| *name != first) else {
        return Some(first);
    };
    let is_of_both = |name: &&String| name.contains(application) && name.ends_with(&format!("-{first}"));
    Some(others.iter().map(|(_, name)| name).find(is_of_both).unwrap_or(application).clone())
}

/// The component that an alert is about, which is not the exporter that raised it.
pub(super) fn subject_of_alert(labels: &Labels, config: &Config) -> Option<String> {
    let named = component_in(labels, config);
    let names_exporter = named.as_deref().is_some_and(is_exporter);
    let is_of_cluster = labels.contains_key("namespace") || labels.contains_key("node");
    if !is_of_cluster {
        return if names_exporter { machine(labels).or(named) } else { named };
    }
    let is_from_exporter =
        ["job", "service"].iter().filter_map(|label| labels.get(*label)).any(|name| is_exporter(name));
    // Many workloads call their container `app` or `server`.
    let is_vague = named.is_none() || names_exporter || labels.get("container") == named.as_ref();
    if !is_vague && (!is_from_exporter || labels.get("component") == named.as_ref()) {
        return named;
    }
    if let Some(object) = cluster_object(labels) {
        return Some(object);
    }
    if labels.contains_key("resourcequota") {
        return labels.get("exported_namespace").or(labels.get("namespace")).cloned();
    }
    if is_from_exporter { machine(labels).or(named) } else { named }
}

fn is_exporter(name: &str) -> bool {
    NAMES.exporters.iter().any(|exporter| name.contains(exporter))
}

fn machine(labels: &Labels) -> Option<String> {
    labels.get("instance").map(|instance| plain_name("instance", instance).to_owned())
}

/// The Kubernetes object that the labels name, other than the exporter's own pod.
fn cluster_object(labels: &Labels) -> Option<String> {
    OBJECTS.iter().find_map(|label| {
        let name = labels.get(*label)?;
        match *label {
            "pod" | "exported_pod" if is_exporter(name) => None,
            "pod" | "exported_pod" => workload_of(name).or(Some(name.clone())),
            _ => Some(name.clone()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pods_name_gives_its_workload() {
        for (pod, workload) in [
            ("cart-api-7d9f8b6c5d-x2k4p", "cart-api"),
            ("kafka-12", "kafka"),
            ("fluentd-zq8wx", "fluentd"),
            ("redis-cache", "redis-cache"),
        ] {
            assert_eq!(workload_of(pod).as_deref(), Some(workload));
        }
        assert_eq!(workload_of("backup-29581234-x2k4p"), None);
    }

    #[test]
    fn a_role_that_many_applications_share_gives_way_to_the_applications_name() {
        let cases = [
            ("component=server app=orders container=server pod=orders-7d9f8b6c5d-x2k4p", "orders"),
            ("component=primary app=postgresql pod=postgresql-primary-0", "postgresql-primary"),
            ("component=worker app=shop pod=shop-worker-7d9f8b6c5d-x2k4p", "shop-worker"),
            ("container=app pod=cart-7d9f8b6c5d-x2k4p", "cart"),
            ("component=cart app=shop", "cart"),
            ("component=frontend service_name=frontend app=shop", "frontend"),
            ("component=db job=node instance=10.0.0.7:9100", "db"),
        ];
        for (labels, component) in cases {
            assert_eq!(component_in(&parsed(labels), &Config::default()).as_deref(), Some(component), "{labels}");
        }
    }

    fn parsed(labels: &str) -> Labels {
        let pairs = labels.split(' ').filter_map(|pair| pair.split_once('='));
        pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn an_alert_of_kube_prometheus_stack_belongs_to_what_it_is_about() {
        const STATE: &str = "job=kube-state-metrics service=stack-kube-state-metrics namespace=shop";
        const ITS_POD: &str = "container=kube-state-metrics pod=stack-kube-state-metrics-7d9f8b6c5d-x2k4p";
        let cases = [
            (format!("{STATE} {ITS_POD} deployment=cart"), "cart"),
            (format!("{STATE} container=server pod=cart-7d9f8b6c5d-x2k4p"), "cart"),
            (format!("{STATE} {ITS_POD} node=east-1"), "east-1"),
            (format!("{STATE} {ITS_POD} resourcequota=small"), "shop"),
            (
                "job=kubelet service=stack-kubelet namespace=shop node=east-1 persistentvolumeclaim=data-db-0".into(),
                "data-db-0",
            ),
            ("namespace=shop container=server pod=cart-7d9f8b6c5d-x2k4p".into(), "cart"),
            (
                "job=node-exporter namespace=mon pod=stack-node-exporter-zq8wx instance=10.0.0.7:9100".into(),
                "10.0.0.7:9100",
            ),
            ("service=cart namespace=shop pod=other-0".into(), "cart"),
            ("job=node-exporter instance=node-exporter:9100".into(), "host"),
            ("job=collector service=collector exported_job=shop/cart".into(), "cart"),
            ("service_name=unknown_service container=cart".into(), "cart"),
            (format!("{STATE} {ITS_POD} component=server deployment=cart"), "cart"),
        ];
        for (labels, subject) in cases {
            assert_eq!(subject_of_alert(&parsed(&labels), &Config::default()).as_deref(), Some(subject), "{labels}");
        }
    }
}
