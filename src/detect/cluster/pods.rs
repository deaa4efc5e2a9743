//! Finds the stage at which each pod is stuck.

use super::{
    claims,
    fault_draft::FaultDraft,
    last_words::{self, Logs},
    links::Links,
    pod_context::PodContext,
    running, scheduling, starting,
    timing::SAME_TROUBLE,
};
use crate::record::{AnomalyType, cluster::Gravity};

pub(super) fn faults<'a>(links: &'a Links<'a>, logs: &Logs) -> Vec<FaultDraft<'a>> {
    let scheduler = scheduling::Scheduler::new(links);
    let mut findings = Vec::new();
    for workload in &links.workloads {
        for pod in workload.pods.iter().filter(|pod| !pod.is_leaving()) {
            let context = PodContext { links, workload, pod };
            if pod.has_ended() {
                findings.extend(evicted(context).or_else(|| failed_alone(context, logs)));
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

/// A pod with no owner is not started again, and no Job reports its failure.
fn failed_alone<'a>(context: PodContext<'a>, logs: &Logs) -> Option<FaultDraft<'a>> {
    let PodContext { links, pod, .. } = context;
    if pod.status.phase != "Failed" || pod.owner().is_some() {
        return None;
    }
    let end = pod.statuses().filter_map(|status| status.last_end()).find(|end| end.exit_code != 0)?;
    let at = end.finished_at.filter(|at| links.age(*at) < SAME_TROUBLE)?;
    let kind = if end.reason == "OOMKilled" { AnomalyType::MemoryPressure } else { AnomalyType::JobFailure };
    let words = last_words::of(end, logs.get(context.name()), &links.redactor);
    let finding = context
        .finding(kind, "PodFailed")
        .means(format!("{} has failed, and has no owner to start it again.", context.name()))
        .fact(format!("{} was ended by {} with exit code {}", pod.id(), end.reason, end.exit_code))
        .facts(words.map(|words| format!("Its last words were: {words}")))
        .confirmed_by(links.command("logs", &pod.id(), &[]));
    Some(finding.since(at).gravity(Gravity::Minor))
}
