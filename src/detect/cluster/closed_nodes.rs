//! Blames a node that is closed, by a cordon or a taint, to pods which have nowhere else to go.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{fault_draft::FaultDraft, links::Links, nodes, scheduling::chooses, timing::SAME_TROUBLE};
use crate::record::{
    AnomalyType,
    cluster::{Gravity, Node, PodSpec, Taint},
};

/// Kubernetes sets the taints under this prefix itself, for a node that is cordoned or unwell.
const OF_STATE: &str = "node.kubernetes.io/";

pub(super) fn blame<'a>(findings: &mut Vec<FaultDraft<'a>>, links: &'a Links<'a>) {
    for (node, victims) in waiting_by_node(findings, links).into_values() {
        let first = findings[victims[0]].clone();
        let taint = first.pod.and_then(|pod| untolerated(&pod.spec, node));
        // A cordon or a failure is blamed if it is all that stands in one workload's way. A taint that someone has set
        // is blamed only if it stops several, since one pod may simply lack its toleration.
        let stops_several = victims.iter().any(|at| findings[*at].fault.component != first.fault.component);
        let is_of_state = node.spec.unschedulable || taint.is_some_and(|taint| taint.key.starts_with(OF_STATE));
        let is_to_blame = stops_several || (is_of_state && is_the_only_obstacle(&first));
        if !is_to_blame {
            continue;
        }
        for at in victims {
            findings[at].wait_for(node.name());
        }
        let mut has_own_fault = false;
        for own in findings.iter_mut().filter(|finding| finding.fault.object == node.id()) {
            own.fault.gravity = Gravity::Grave;
            has_own_fault = true;
        }
        if !has_own_fault {
            findings.push(closed(links, node, taint, &first));
        }
    }
}

/// Each closed node, by its name, with the places of the findings whose pods it would take.
fn waiting_by_node<'a>(findings: &[FaultDraft<'a>], links: &'a Links<'a>) -> BTreeMap<&'a str, (&'a Node, Vec<usize>)> {
    let mut waiting = BTreeMap::new();
    for (at, finding) in findings.iter().enumerate() {
        if finding.fault.kind == AnomalyType::SchedulingFailure
            && let Some(node) = closed_to(links, finding)
        {
            let (_, victims) = waiting.entry(node.name()).or_insert((node, Vec::new()));
            victims.push(at);
        }
    }
    waiting
}

fn closed<'a>(links: &'a Links<'a>, node: &Node, taint: Option<&Taint>, victim: &FaultDraft<'_>) -> FaultDraft<'a> {
    let (reason, state) = match taint.filter(|_| !node.spec.unschedulable) {
        Some(Taint { key, value, effect, .. }) => ("NodeTainted", format!("has the taint {key}={value}:{effect}")),
        None => ("NodeCordoned", "is cordoned".to_owned()),
    };
    links
        .finding(node.name(), node.id(), AnomalyType::SchedulingFailure, reason)
        .means(format!("The node {} {state}, and pods have nowhere else to go.", node.name()))
        .fact(format!("{} {state}", node.id()))
        .facts(victim.fault.facts.first())
        .since(victim.fault.since)
        .gravity(victim.fault.gravity)
}

/// The node that would take a finding's pod if it were not closed. Of several, one that is down comes first, then one
/// that is in no pool of its own, and then the one that was closed last.
fn closed_to<'a>(links: &'a Links<'a>, finding: &FaultDraft<'_>) -> Option<&'a Node> {
    let spec = &finding.pod?.spec;
    let verdict = finding.obstacle.as_deref()?;
    let would_take = |node: &&Node| {
        keeps_out(node, spec, verdict)
            && !is_reserved(links, node)
            && chooses(spec, node)
            && !nodes::is_coming_or_going(links, node)
    };
    // Where other nodes are in the way too, one that was set aside long ago or on purpose is not what has changed.
    let is_alone = is_the_only_obstacle(finding);
    let may_be_cause = |node: &&Node| is_alone || (was_closed_of_late(node, finding) && !is_in_a_pool(node, spec));
    let closed = links.cluster.nodes.iter().filter(would_take).filter(may_be_cause);
    closed.max_by_key(|node| (!nodes::is_ready(node), !is_in_a_pool(node, spec), closed_at(node)))
}

/// Whether a node is closed to a pod in a way that the scheduler's verdict names.
fn keeps_out(node: &Node, spec: &PodSpec, verdict: &str) -> bool {
    let by_cordon = node.spec.unschedulable && verdict.contains("unschedulable");
    by_cordon || (untolerated(spec, node).is_some() && verdict.contains("taint"))
}

/// Some clusters keep pods off their control plane by cordoning it for good.
fn is_reserved(links: &Links<'_>, node: &Node) -> bool {
    node.is_control_plane()
        && nodes::is_ready(node)
        && links.cluster.nodes.iter().any(|other| !other.is_control_plane())
}

/// Whether someone has tainted it, to keep it for other pods.
fn is_in_a_pool(node: &Node, spec: &PodSpec) -> bool {
    !node.spec.unschedulable && untolerated(spec, node).is_some_and(|taint| !taint.key.starts_with(OF_STATE))
}

fn closed_at(node: &Node) -> Option<Timestamp> {
    node.spec.taints.iter().filter_map(|taint| taint.time_added).max()
}

fn was_closed_of_late(node: &Node, finding: &FaultDraft<'_>) -> bool {
    closed_at(node).zip(finding.fault.since).is_none_or(|(closed, since)| since.duration_since(closed) < SAME_TROUBLE)
}

/// The taint that keeps a pod off a node.
fn untolerated<'n>(spec: &PodSpec, node: &'n Node) -> Option<&'n Taint> {
    let mut binding = node.spec.taints.iter().filter(|taint| taint.effect != "PreferNoSchedule");
    binding.find(|taint| !spec.tolerations.iter().any(|toleration| tolerates(toleration, taint)))
}

fn tolerates(toleration: &Taint, taint: &Taint) -> bool {
    let is_meant = match toleration.operator.as_str() {
        "Exists" => toleration.key.is_empty() || toleration.key == taint.key,
        _ => toleration.key == taint.key && toleration.value == taint.value,
    };
    is_meant && (toleration.effect.is_empty() || toleration.effect == taint.effect)
}

/// Whether the other nodes are merely not the pod's kind, as opposed to full or otherwise in its way.
fn is_the_only_obstacle(finding: &FaultDraft<'_>) -> bool {
    const OTHER_OBSTACLES: [&str; 6] =
        ["insufficient", "too many", "anti-affinity", "pod affinity", "ports", "topology"];
    let verdict = finding.obstacle.as_deref().unwrap_or_default();
    !OTHER_OBSTACLES.iter().any(|other| verdict.contains(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_taint_that_somebody_gave_puts_a_node_in_a_pool() {
        let is_pooled = |key: &str| {
            let spec = serde_json::json!({ "taints": [{ "key": key, "effect": "NoSchedule" }] });
            let node =
                serde_json::from_value(serde_json::json!({ "metadata": { "name": "a" }, "spec": spec })).unwrap();
            is_in_a_pool(&node, &PodSpec::default())
        };
        assert_eq!(["gpu", "node.kubernetes.io/disk-pressure"].map(is_pooled), [true, false]);
    }
}
