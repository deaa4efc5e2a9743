//! Gives a cluster's objects the names of components, so that every source speaks of the same ones.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{links::Links, workload::Workload};
use crate::{
    record::{Telemetry, cluster::ObjectName},
    text::counted,
};

/// Each workload and node, with a line on how it stands.
pub(super) fn components(links: &Links<'_>) -> BTreeMap<String, String> {
    let of_workload = |workload: &Workload<'_>| {
        let line =
            format!("{} has {} ready, and wants {}", workload.id, counted(workload.ready(), "pod"), workload.wants());
        (workload.name.clone(), line)
    };
    let nodes =
        links.cluster.nodes.iter().map(|node| (node.name().to_owned(), format!("{} reports no trouble", node.id())));
    nodes.chain(links.workloads.iter().map(of_workload)).collect()
}

/// The workload behind each other name, where there is only one.
pub(super) fn aliases(links: &Links<'_>) -> BTreeMap<String, String> {
    let cluster = links.cluster;
    let mut all: Vec<(&str, &Workload<'_>)> = Vec::new();
    for workload in &links.workloads {
        let pods = workload.pods.iter().flat_map(|pod| pod.spec.claims().chain([pod.name()]));
        all.extend(pods.chain(workload.parts.iter().map(|part| part.name())).map(|name| (name, workload)));
    }
    for service in &cluster.services {
        for workload in links.behind(service) {
            all.extend([(service.name(), workload), (&service.spec.cluster_ip, workload)]);
        }
    }
    for autoscaler in &cluster.autoscalers {
        let target = &autoscaler.spec.scale_target_ref;
        let workload = links.workload_of(&ObjectName::new(&target.kind, autoscaler.namespace(), &target.name));
        all.extend(workload.map(|workload| (autoscaler.name(), workload)));
    }
    let mut meanings: BTreeMap<&str, BTreeSet<&String>> = BTreeMap::new();
    for (name, workload) in all {
        meanings.entry(name).or_default().insert(&workload.name);
    }
    // A workload's own name stays its own, and "" and "None" are the addresses of Services that have none.
    for name in links.workloads.iter().map(|workload| workload.id.name.as_str()).chain(["", "None"]) {
        meanings.remove(name);
    }
    meanings.retain(|_, workloads| workloads.len() == 1);
    meanings.into_iter().filter_map(|(name, mut only)| Some((name.to_owned(), only.pop_first()?.clone()))).collect()
}

/// Puts series on their pods' nodes, and files what is named after a pod or a Service under its workload.
pub(super) fn refile(telemetry: &mut Telemetry, links: &Links<'_>, aliases: &BTreeMap<String, String>) {
    let nodes = nodes_by_name(links);
    for series in telemetry.series.iter_mut().filter(|series| series.placement.grounds.is_empty()) {
        let of_instance = series.placement.instance.iter().flat_map(|instance| instance.split([' ', ':']));
        let mut names = of_instance.chain([&*series.component]);
        series.placement.grounds.extend(names.find_map(|name| nodes.get(name)).map(|node| (*node).to_owned()));
    }
    telemetry.rename(|name| aliases.get(name).cloned());
}

/// The node of each pod, by its name and its address, and of each workload that runs on only one of several.
fn nodes_by_name<'a>(links: &'a Links<'a>) -> HashMap<&'a str, &'a str> {
    let mut nodes = HashMap::new();
    let mut used = BTreeSet::new();
    for workload in &links.workloads {
        let mut own = BTreeSet::new();
        for pod in workload.pods.iter().filter(|pod| !pod.spec.node_name.is_empty() && !pod.has_ended()) {
            let node = pod.spec.node_name.as_str();
            nodes.insert(pod.name(), node);
            nodes.insert(&pod.status.pod_ip, node);
            own.insert(node);
        }
        if let Some(node) = own.first()
            && own.len() == 1
        {
            nodes.insert(&workload.name, *node);
        }
        used.extend(own);
    }
    // What everything shares explains nothing.
    if used.len() > 1 { nodes } else { HashMap::new() }
}
