//! The last stages of a pod: a container starts, and then is killed, exits or fails its probes.

use std::cmp::Reverse;

use jiff::SignedDuration;

use super::{
    fault_draft::FaultDraft,
    last_words::{self, Logs},
    pod_context::{ContainerContext, PodContext},
    probes,
    timing::START_TIME,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{Container, ContainerPort, Gravity, State},
    },
    text::counted,
};

/// The fault of the container that failed in the most telling way: the gravest, then one that nothing else can have
/// brought about, then one that is more than a failed probe.
pub(super) fn fault<'a>(context: PodContext<'a>, logs: &Logs) -> Option<FaultDraft<'a>> {
    let mut findings = Vec::new();
    for status in context.pod.statuses() {
        let Some(container) = context.pod.spec.container(&status.name) else { continue };
        let own = ContainerContext { context, container, status };
        findings.extend(ending(own, logs).or_else(|| probes::unready(own)));
    }
    findings.into_iter().min_by_key(|FaultDraft { fault, .. }| {
        (Reverse(fault.gravity), fault.may_come_from_callee, fault.kind == AnomalyType::ProbeFailure)
    })
}

/// A container that keeps ending, or has just been killed for its memory.
fn ending<'a>(own: ContainerContext<'a>, logs: &Logs) -> Option<FaultDraft<'a>> {
    let ContainerContext { context, status, .. } = own;
    let end = status.last_end().filter(|end| !has_finished_its_work(own, end))?;
    let is_down = match &status.state.waiting {
        Some(waiting) => matches!(waiting.reason.as_str(), "CrashLoopBackOff" | "RunContainerError"),
        None => status.state.terminated.is_some(),
    };
    let has_just_restarted =
        status.state.waiting.is_none() && end.finished_at.is_some_and(|at| context.links.is_recent(at));
    if !is_down && !has_just_restarted {
        return None;
    }
    let gravity = if is_down || !status.ready || may_end_again(own, end) { Gravity::Grave } else { Gravity::Minor };
    let finding = if end.is_out_of_memory() {
        out_of_memory(own)
    } else if (!status.ready || status.restart_count > 1)
        && let Some(killed) = probes::killed(own)
    {
        killed
    } else if !is_down && (status.restart_count < 2 || gravity == Gravity::Minor) {
        // The restart has put it right, as when it waited for something else to come up.
        return None;
    } else if matches!(end.reason.as_str(), "StartError" | "ContainerCannotRun") {
        cannot_run(context, end)
    } else {
        crashed(own, end, logs)
    };
    let restarts = counted(status.restart_count as usize, "restart");
    let mut finding = finding.gravity(gravity);
    let ended = format!(
        "{} has its container {} at {restarts}, last ended by {} with exit code {}",
        context.pod.id(),
        status.name,
        end.reason,
        end.exit_code
    );
    finding.fault.facts.insert(0, ended);
    Some(finding)
}

/// An init container is meant to end well, and so may another be that was never started again. A sidecar is stopped
/// once the main containers are done, whatever its exit code.
fn has_finished_its_work(ContainerContext { context, status, .. }: ContainerContext<'_>, end: &State) -> bool {
    let is_init = context.pod.is_init(status);
    let has_ended_well = end.exit_code == 0 && (is_init || status.restart_count == 0);
    status.state.terminated.is_some() && (has_ended_well || (is_init && context.pod.is_finishing()))
}

/// Whether it has restarted more than once, and has not yet outlived its last run by much.
fn may_end_again(own: ContainerContext<'_>, end: &State) -> bool {
    let lasted = end.finished_at.zip(end.started_at).map_or(SignedDuration::ZERO, |(to, from)| to.duration_since(from));
    own.status.restart_count > 1 && own.running_for().is_some_and(|age| age < lasted.min(START_TIME) * 2)
}

fn out_of_memory(ContainerContext { context, container, .. }: ContainerContext<'_>) -> FaultDraft<'_> {
    let meaning = format!("{} is killed for using more memory than it may.", context.name());
    let finding = context.finding(AnomalyType::MemoryPressure, "OOMKilled").means(meaning);
    match container.resources.limits.get("memory") {
        Some(limit) => finding.fact(format!("Its memory limit is {limit}")),
        None => finding.fact("It has no memory limit").stopped_by("the node has no memory left".to_owned()),
    }
}

fn cannot_run<'a>(context: PodContext<'a>, end: &State) -> FaultDraft<'a> {
    context
        .finding(AnomalyType::StartFailure, &end.reason)
        .means(format!("The command of {} cannot be run.", context.name()))
        .fact(format!("The runtime said: {}", end.message))
        .stopped_by(context.gist(&end.message))
}

fn crashed<'a>(
    ContainerContext { context, container, .. }: ContainerContext<'a>,
    end: &State,
    logs: &Logs,
) -> FaultDraft<'a> {
    let name = context.name();
    let flags = [format!("--container={}", container.name), "--previous".to_owned()];
    let words = last_words::of(end, logs.get(name), &context.links.redactor);
    let mut finding = context
        .finding(AnomalyType::CrashLoop, "CrashLoopBackOff")
        .confirmed_by(context.links.command("logs", &context.pod.id(), &flags))
        .facts(words.iter().map(|words| format!("Its last words were: {words}")));
    if let Some(other) = context.pod.spec.containers.iter().find(|other| share_a_port(container, other)) {
        let finding = finding.means(format!("Two containers of {name} claim the same port, so one keeps exiting."));
        return finding.fact(format!("The containers {} and {} declare the same port", container.name, other.name));
    }
    finding.fault.may_come_from_callee = true;
    finding.words = words.unwrap_or_default();
    finding.means(format!("{name} starts, and keeps exiting."))
}

fn share_a_port(one: &Container, other: &Container) -> bool {
    let other_has = |port: &ContainerPort| {
        other
            .ports
            .iter()
            .any(|theirs| theirs.container_port == port.container_port && theirs.protocol == port.protocol)
    };
    one.name != other.name && one.ports.iter().any(other_has)
}
