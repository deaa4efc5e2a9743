//! Jobs, autoscalers, disruption budgets, and every kind that is known only by its conditions and its warnings.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use super::{
    fault_draft::{FaultDraft, gist},
    links::Links,
    timing::START_TIME,
    workload::Workload,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{
            Autoscaler, Controller, DisruptionBudget, Gravity, ObjectEvent, ObjectName, Other, condition, named,
        },
    },
    system::instances::workload_of_pod,
};

/// A Job that failed longer ago than this has been seen, or does not matter.
const JOB_MEMORY: SignedDuration = SignedDuration::from_hours(1);
/// Their warnings are judged with their state, where they were read.
const JUDGED: [&str; 12] = [
    "Pod",
    "Node",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "PersistentVolumeClaim",
    "HorizontalPodAutoscaler",
    "Endpoints",
    "PodDisruptionBudget",
];

/// `known` are the faults found so far, which some of these follow from.
pub(super) fn faults<'a>(links: &'a Links<'a>, known: &[FaultDraft<'a>]) -> Vec<FaultDraft<'a>> {
    let cluster = links.cluster;
    let mut findings: Vec<FaultDraft<'_>> =
        links.workloads.iter().filter_map(|workload| failed_job(links, workload)).collect();
    findings.extend(cluster.autoscalers.iter().filter_map(|autoscaler| cannot_scale(links, autoscaler)));
    findings.extend(cluster.budgets.iter().filter_map(|budget| blocks_drain(links, budget)));
    findings.extend(cluster.others.iter().filter_map(|other| unready(links, other)));
    findings.extend(cluster.events.iter().filter_map(|event| warned(links, event)));
    // An operator's resource or an autoscaler says only again that its workload is unwell.
    let unwell = unwell_and_their_owners(known);
    findings.retain(|finding| {
        let name = finding.workload.map_or(&finding.fault.object.name, |workload| &workload.id.name);
        !unwell.contains(&(finding.fault.object.namespace.as_str(), name.as_str()))
    });
    findings
}

/// By namespace and name.
fn unwell_and_their_owners<'a>(known: &[FaultDraft<'a>]) -> HashSet<(&'a str, &'a str)> {
    let mut names = HashSet::new();
    let harmful = known.iter().filter(|finding| finding.fault.gravity > Gravity::Latent);
    for workload in harmful.filter_map(|finding| finding.workload) {
        names.insert((workload.namespace(), workload.id.name.as_str()));
        if let Some(owner) = workload.controller.and_then(Controller::owner) {
            names.insert((workload.namespace(), owner.name.as_str()));
        }
    }
    names
}

struct EndedJob<'a> {
    job: &'a Controller,
    at: Timestamp,
    /// The fact that shows its failure. `None` if it completed.
    failure: Option<String>,
}

fn ended<'a>(links: &Links<'_>, job: &'a Controller) -> Option<EndedJob<'a>> {
    let holding = |kind| condition(&job.status.conditions, kind).filter(|end| end.holds());
    let event = links.events(&job.id()).find(|event| event.reason.ends_with("Exceeded"));
    let Some(end) = holding("Failed").or_else(|| holding("Complete")) else {
        // A description has no conditions, so there the event tells.
        return event.map(|event| EndedJob { job, at: event.last_timestamp, failure: Some(event.to_string()) });
    };
    let at = end.last_transition_time.or(event.map(|event| event.last_timestamp))?;
    let failure = (end.kind == "Failed").then(|| format!("{} has the condition {end}", job.id()));
    Some(EndedJob { job, at, failure })
}

/// Of a CronJob, only the latest run that has ended counts.
fn failed_job<'a>(links: &'a Links<'a>, workload: &'a Workload<'a>) -> Option<FaultDraft<'a>> {
    let jobs = workload.controllers().filter(|controller| controller.kind == "Job");
    let EndedJob { job, at, failure } = jobs.filter_map(|job| ended(links, job)).max_by_key(|ended| ended.at)?;
    if links.age(at) >= JOB_MEMORY {
        return None;
    }
    let statuses = workload.pods_of(job).flat_map(|pod| pod.statuses());
    let bad_end = statuses.filter_map(|status| status.last_end()).find(|end| end.exit_code != 0);
    let exit = bad_end.map(|end| format!("Its container was ended by {} with exit code {}", end.reason, end.exit_code));
    let mut finding = links
        .of_workload(workload, job.id(), AnomalyType::JobFailure, "JobFailed")
        .fact(failure?)
        .facts(exit)
        .means(format!("The latest run of {} has failed.", workload.name))
        .since(at)
        .gravity(Gravity::Minor)
        .confirmed_by(links.command("logs", &job.id(), &[]));
    finding.fault.may_come_from_callee = true;
    Some(finding)
}

fn cannot_scale<'a>(links: &'a Links<'a>, autoscaler: &Autoscaler) -> Option<FaultDraft<'a>> {
    let target = &autoscaler.spec.scale_target_ref;
    let workload = links.workload_of(&ObjectName::new(&target.kind, autoscaler.namespace(), &target.name));
    let stated = |kind| condition(&autoscaler.status.conditions, kind);
    let broken = ["AbleToScale", "ScalingActive"]
        .into_iter()
        .filter_map(stated)
        .find(|one| one.fails() && one.reason != "ScalingDisabled");
    let capped = stated("ScalingLimited").filter(|one| one.holds() && one.reason == "TooManyReplicas");
    let state = broken.or(capped)?;
    let name = workload.map_or(&target.name, |workload| &workload.name);
    let finding = links
        .finding(name, autoscaler.id(), AnomalyType::ControllerFailure, &state.reason)
        .since(state.last_transition_time);
    let what = if broken.is_some() { "cannot work" } else { "would add pods, and is at its most" };
    let finding = finding
        .means(format!("The autoscaler of {name} {what}."))
        .fact(format!("{} has the condition {state}", autoscaler.id()));
    // A new pod has no metrics for a minute or two.
    let is_settled = state.last_transition_time.is_none_or(|since| links.age(since) >= START_TIME);
    let gravity = if broken.is_some() && is_settled { Gravity::Minor } else { Gravity::Latent };
    let obstacle = broken.map(|state| gist(&state.message, &target.name));
    Some(FaultDraft { workload, ..finding.gravity(gravity).stopped_by(obstacle) })
}

/// A budget that can never spare a pod, while one of its pods is on a node that is being emptied.
fn blocks_drain<'a>(links: &'a Links<'a>, budget: &DisruptionBudget) -> Option<FaultDraft<'a>> {
    let status = &budget.status;
    if status.disruptions_allowed > 0 || status.current_healthy < status.expected_pods {
        return None;
    }
    let workload = *links.selected(budget.namespace(), &budget.spec.selector.match_labels).first()?;
    let is_cordoned =
        |name: &&String| named(&links.cluster.nodes, "", name).is_some_and(|node| node.spec.unschedulable);
    let node = workload.pods.iter().map(|pod| &pod.spec.node_name).find(is_cordoned)?;
    let finding = links.of_workload(workload, budget.id(), AnomalyType::ControllerFailure, "BlocksDrain");
    let finding = finding.means(format!(
        "The disruption budget of {} can spare no pod, so a cordoned node cannot be drained.",
        workload.name
    ));
    let fact = format!(
        "{} allows no disruption with {} of {} pods healthy, and one is on {node}",
        budget.id(),
        status.current_healthy,
        status.expected_pods
    );
    Some(finding.fact(fact).gravity(Gravity::Minor))
}

fn unready<'a>(links: &'a Links<'a>, other: &Other) -> Option<FaultDraft<'a>> {
    let state = condition(&other.status.conditions, "Ready").filter(|ready| ready.fails() && !other.is_leaving())?;
    let reason = if state.reason.is_empty() { "NotReady" } else { &state.reason };
    let finding = links
        .finding(other.name(), other.id(), AnomalyType::ControllerFailure, reason)
        .means(format!("The {} {} is not ready.", other.kind, other.name()))
        .fact(format!("{} has the condition {state}", other.id()));
    let warning = links.events(&other.id()).find(|event| event.is_warning() && links.is_recent(event.last_timestamp));
    let is_new = other.metadata.creation_timestamp.is_some_and(|born| links.age(born) < START_TIME);
    let gravity = if is_new && warning.is_none() { Gravity::Early } else { Gravity::Minor };
    Some(finding.facts(warning).since(state.last_transition_time).gravity(gravity))
}

/// A warning that is the last word on its object, and still comes.
fn warned<'a>(links: &'a Links<'a>, event: &ObjectEvent) -> Option<FaultDraft<'a>> {
    let cluster = links.cluster;
    let object = &event.involved_object;
    let has_only_events = !cluster.shows_workloads();
    let is_judged_by_its_state = JUDGED.contains(&&*object.kind) && !has_only_events;
    if !event.is_warning() || !links.is_recent(event.last_timestamp) || is_judged_by_its_state {
        return None;
    }
    let has_recovered =
        links.events(object).any(|other| !other.is_warning() && other.last_timestamp > event.last_timestamp);
    if has_recovered {
        return None;
    }
    let is_it = |other: &&Other| other.id() == *object;
    let ready = named(&cluster.others, &object.namespace, &object.name).filter(is_it);
    let ready = ready.and_then(|other| condition(&other.status.conditions, "Ready"));
    let name = workload_of_pod(&object.name).unwrap_or(&object.name);
    let kind = if object.kind == "Pod" { AnomalyType::Unavailable } else { AnomalyType::ControllerFailure };
    let finding = links
        .finding(name, object.clone(), kind, &event.reason)
        .means(format!("The cluster keeps warning about {name}."));
    // Controllers warn once of many things that their next try puts right.
    let is_repeated = event.count > 2 || has_only_events;
    let gravity = if is_repeated && ready.is_none() { Gravity::Minor } else { Gravity::Latent };
    Some(finding.fact(event).since(event.first_timestamp).gravity(gravity))
}
