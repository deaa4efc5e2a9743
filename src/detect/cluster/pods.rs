//! Finds the stage at which each pod is stuck.

use super::{
    claims, fault_draft::FaultDraft, last_words::Logs, links::Links, pod_context::PodContext, running, scheduling,
    starting,
};
use crate::record::{AnomalyType, cluster::Gravity};

pub(super) fn faults<'a>(links: &'a Links<'a>, logs: &Logs) -> Vec<FaultDraft<'a>> {
    let scheduler = scheduling::Scheduler::new(links);
    let mut findings = Vec::new();
    for workload in &links.workloads {
        for pod in workload.pods.iter().filter(|pod| !pod.is_leaving()) {
            let context = PodContext { links, workload, pod };
            if pod.has_ended() {
                findings.extend(evicted(context));
            } else if pod.spec.node_name.is_empty() {
                findings.extend(claims::unbound(context).unwrap_or_else(|| scheduler.unscheduled(context)));
            } else {
                findings.extend(running::fault(context, logs).or_else(|| starting::fault(context)));
            }
        }
    }
    findings
}

/// A pod that was thrown off its node stays in the list for days, so only a recent one counts.
fn evicted(context: PodContext<'_>) -> Option<FaultDraft<'_>> {
    let PodContext { links, pod, .. } = context;
    let status = &pod.status;
    if status.phase != "Failed" || status.reason != "Evicted" {
        return None;
    }
    let times = status.conditions.iter().filter_map(|condition| condition.last_transition_time);
    let at =
        times.chain(links.warnings(pod).map(|event| event.last_timestamp)).max().filter(|at| links.is_recent(*at))?;
    let kind = if status.message.contains("memory") { AnomalyType::MemoryPressure } else { AnomalyType::DiskPressure };
    let finding =
        context.finding(kind, "Evicted").means(format!("A pod of {} was evicted from its node.", context.name()));
    let gravity = if context.workload.ready() < context.workload.wants() { Gravity::Grave } else { Gravity::Minor };
    let of_node = status.message.starts_with("The node").then(|| "the node is short".to_owned());
    let fact = format!("{} was evicted: {}", pod.id(), status.message);
    Some(finding.fact(fact).since(at).gravity(gravity).stopped_by(of_node))
}
