//! Several workloads that meet the same obstacle have one cause: their node, their namespace or the cluster.

use std::collections::{BTreeMap, BTreeSet};

use super::{fault_draft::FaultDraft, links::Links, timing::SAME_TROUBLE};
use crate::record::{
    AnomalyType,
    cluster::{Gravity, ObjectName},
};

pub(super) fn add<'a>(findings: &mut Vec<FaultDraft<'a>>, links: &'a Links<'a>) {
    for mut members in by_obstacle(findings).into_values() {
        // What was stuck long before the others is no part of their trouble.
        if let Some(newest) = members.iter().filter_map(|at| findings[*at].fault.since).max() {
            members.retain(|at| findings[*at].fault.since.is_none_or(|own| newest.duration_since(own) < SAME_TROUBLE));
        }
        let stuck: Vec<&FaultDraft<'_>> = members.iter().map(|at| &findings[*at]).collect();
        let Some(cause) = shared_cause(&stuck, links) else { continue };
        for at in members {
            findings[at].wait_for(&cause.fault.component);
        }
        findings.push(cause);
    }
}

/// The places of the findings that have no cause yet, by their kind and by what stops them.
fn by_obstacle(findings: &[FaultDraft<'_>]) -> BTreeMap<(AnomalyType, String), Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, FaultDraft { fault, obstacle, .. }) in findings.iter().enumerate() {
        if let Some(obstacle) = obstacle
            && fault.waits_for.is_empty()
            && fault.gravity > Gravity::Latent
        {
            groups.entry((fault.kind, obstacle.clone())).or_default().push(at);
        }
    }
    groups
}

/// `None` if they are all of one workload.
fn shared_cause<'a>(members: &[&FaultDraft<'a>], links: &'a Links<'a>) -> Option<FaultDraft<'a>> {
    let first = members.first()?;
    let second = members.iter().find(|member| member.fault.component != first.fault.component)?;
    let cause = match only_node(members, links) {
        Some(node) => of_node(node, first, links),
        None => of_namespace_or_cluster(members, links),
    };
    let since = members.iter().filter_map(|member| member.fault.since).min();
    let gravity = members.iter().map(|member| member.fault.gravity).max()?;
    Some(cause.facts(&first.fault.facts).facts(second.fault.facts.first()).since(since).gravity(gravity))
}

/// The node that they are all on. In a cluster of one node, that says nothing about the node.
fn only_node<'a>(members: &[&FaultDraft<'a>], links: &Links<'_>) -> Option<&'a str> {
    let nodes: BTreeSet<&str> = members.iter().map(|member| member.pod.map_or("", |pod| &pod.spec.node_name)).collect();
    nodes.first().copied().filter(|node| nodes.len() == 1 && !node.is_empty() && links.cluster.nodes.len() != 1)
}

fn of_node<'a>(node: &str, first: &FaultDraft<'_>, links: &'a Links<'a>) -> FaultDraft<'a> {
    let kind = match first.fault.kind {
        pressure @ (AnomalyType::MemoryPressure | AnomalyType::DiskPressure) => pressure,
        _ => AnomalyType::NodeFailure,
    };
    let meaning = format!("The pods of several workloads are stuck in the same way on {node}, and on no other node.");
    links.finding(node, ObjectName::new("Node", "", node), kind, &first.fault.reason).means(meaning)
}

fn of_namespace_or_cluster<'a>(members: &[&FaultDraft<'_>], links: &'a Links<'a>) -> FaultDraft<'a> {
    let first = &members[0].fault;
    let share_a_namespace = members.iter().all(|member| member.fault.object.namespace == first.object.namespace);
    let component =
        if share_a_namespace { links.namespace_component(&first.object.namespace) } else { "cluster".to_owned() };
    links
        .finding(&component, first.object.clone(), first.kind, &first.reason)
        .means(format!("Several workloads are stopped by the same thing. {}", first.meaning))
        .confirmed_by(first.command.clone())
}
