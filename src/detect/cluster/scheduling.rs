//! The second stage: no node takes a pod.

use jiff::{SignedDuration, Timestamp};

use super::{
    fault_draft::{FaultDraft, Mismatch},
    links::Links,
    pod_context::PodContext,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{Gravity, Node, ObjectName, Pod, PodSpec, Selector, condition, has_labels},
    },
    text::listed,
};

/// A scheduler that runs has looked at a pod within this time.
const SCHEDULING_TIME: SignedDuration = SignedDuration::from_secs(10);

/// Why the scheduler found no node.
pub(super) struct Verdict<'a> {
    pub(super) message: &'a str,
    pub(super) fact: String,
}

pub(super) fn verdict<'a>(PodContext { links, pod, .. }: PodContext<'a>) -> Option<Verdict<'a>> {
    let message = match condition(&pod.status.conditions, "PodScheduled") {
        Some(stated) if !stated.message.is_empty() => &stated.message,
        _ => &links.events(&pod.id()).find(|event| event.reason == "FailedScheduling")?.message,
    };
    Some(Verdict { message, fact: format!("{} is not scheduled: {}", pod.id(), reasons(message)) })
}

/// A verdict ends with why no other pod could be pushed out, which is never the cause.
fn reasons(message: &str) -> &str {
    let end = [" preemption:", " no new claims"].iter().filter_map(|rest| message.find(rest)).min();
    &message[..end.unwrap_or(message.len())]
}

pub(super) struct Scheduler<'a> {
    /// When the newest pod that it has placed was created.
    last_worked: Option<Timestamp>,
    home: (String, ObjectName),
    links: &'a Links<'a>,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(links: &'a Links<'a>) -> Self {
        let is_placed =
            |pod: &&Pod| !pod.spec.node_name.is_empty() && pod.owner().is_some_and(|owner| owner.kind != "Node");
        let last_worked = links.cluster.pods.iter().filter(is_placed).filter_map(|pod| links.born(pod)).max();
        Self { last_worked, home: Self::home(links), links }
    }

    /// The component and the object that stand for the scheduler: its pod, or else its node, or else its lease.
    fn home(links: &Links<'_>) -> (String, ObjectName) {
        let workload = links.workloads.iter().find(|workload| workload.id.name == "kube-scheduler");
        if let Some(workload) = workload
            && let Some(pod) = workload.pods.first()
        {
            return (workload.name.clone(), pod.id());
        }
        match links.cluster.nodes.iter().find(|node| node.is_control_plane()) {
            Some(node) => (node.name().to_owned(), node.id()),
            None => ("kube-scheduler".to_owned(), lease()),
        }
    }

    pub(super) fn unscheduled(&self, context: PodContext<'a>) -> Vec<FaultDraft<'a>> {
        let PodContext { links, pod, .. } = context;
        let finding = context.finding(AnomalyType::SchedulingFailure, "FailedScheduling");
        let stated = condition(&pod.status.conditions, "PodScheduled");
        if !pod.spec.scheduling_gates.is_empty() || stated.is_some_and(|stated| stated.reason == "SchedulingGated") {
            return Vec::new();
        }
        let verdict = verdict(context);
        if verdict.is_none() && stated.is_none() {
            return self.unseen(context, finding);
        }
        let mismatch = mismatch(links, &pod.spec);
        let why = mismatch.as_ref().map_or(String::new(), |mismatch| format!(", because {}", mismatch.why));
        let fact = mismatch.map(|mismatch| mismatch.fact);
        let obstacle =
            verdict.as_ref().filter(|_| fact.is_none()).map(|verdict| context.gist(reasons(verdict.message)));
        let said = verdict.map_or(format!("{} is not scheduled", pod.id()), |verdict| verdict.fact);
        let is_awaited = |reason: &str| matches!(reason, "TriggeredScaleUp" | "Nominated");
        let gets_a_node =
            links.events(&pod.id()).any(|event| is_awaited(&event.reason) && links.is_recent(event.first_timestamp));
        let finding =
            finding.means(format!("No node takes the pod of {}{why}.", context.name())).fact(said).facts(fact);
        vec![finding.stopped_by(obstacle).gravity(if gets_a_node { Gravity::Early } else { Gravity::Grave })]
    }

    /// A pod that no scheduler has looked at.
    fn unseen(&self, context: PodContext<'a>, finding: FaultDraft<'a>) -> Vec<FaultDraft<'a>> {
        let links = self.links;
        let pod = context.pod;
        let born = links.born(pod);
        let gravity =
            if born.is_some_and(|born| links.age(born) < SCHEDULING_TIME) { Gravity::Early } else { Gravity::Grave };
        let fact = format!("{} has no node, and no scheduler has looked at it", pod.id());
        let finding = finding.fact(&fact).gravity(gravity);
        let name = &pod.spec.scheduler_name;
        let has_worked_since =
            born.zip(self.last_worked).is_some_and(|(born, worked)| worked.duration_since(born) > SCHEDULING_TIME);
        if has_worked_since || !["", "default-scheduler"].contains(&name.as_str()) {
            let finding =
                finding.means(format!("The pod of {} waits for a scheduler that does not run.", context.name()));
            return vec![finding.facts((!name.is_empty()).then(|| format!("It names the scheduler {name}")))];
        }
        let (component, object) = self.home.clone();
        let cause = links.finding(&component, object, AnomalyType::ControllerFailure, "SchedulerDown");
        let command = links.command("describe", &lease(), &[]);
        let cause = cause.means("The cluster's scheduler is not placing new pods.").confirmed_by(command);
        let cause = cause.fact(fact).since(finding.fault.since).gravity(gravity);
        finding.means(format!("The pod of {} waits for the scheduler.", context.name())).because_of(cause)
    }
}

/// What a pod asks for that no node has.
fn mismatch(links: &Links<'_>, spec: &PodSpec) -> Option<Mismatch> {
    if links.cluster.nodes.is_empty() {
        return None;
    }
    let chosen: Vec<&Node> = links.cluster.nodes.iter().filter(|node| chooses(spec, node)).collect();
    if chosen.is_empty() {
        let mut wanted = vec![Selector::of(&spec.node_selector).to_string()];
        wanted.extend(spec.affinity.node_affinity.required.node_selector_terms.iter().map(Selector::to_string));
        wanted.retain(|part| !part.is_empty());
        let fact = format!("No node matches {}", wanted.join(" and "));
        return Some(Mismatch { why: "it asks for labels that no node has", fact });
    }
    let mut resources = spec.all_containers().flat_map(|container| container.resources.requests.keys());
    let resource = resources.find(|resource| chosen.iter().all(|node| is_too_small(node, spec, resource)))?;
    let amounts = spec.all_containers().filter_map(|container| container.resources.requests.get(resource));
    let fact = format!("It requests {}", listed(amounts.map(|amount| format!("{resource}={amount}"))));
    Some(Mismatch { why: "it asks for more than any node has", fact })
}

/// A node whose size was not read is taken to be large enough.
fn is_too_small(node: &Node, spec: &PodSpec, resource: &str) -> bool {
    let has = node.status.allocatable.get(resource).map_or(0.0, |amount| amount.quantity());
    !node.status.allocatable.is_empty() && has < spec.requests(resource)
}

fn lease() -> ObjectName {
    ObjectName::new("Lease", "kube-system", "kube-scheduler")
}

/// Whether a node has the labels that a pod asks for.
pub(super) fn chooses(spec: &PodSpec, node: &Node) -> bool {
    let terms = &spec.affinity.node_affinity.required.node_selector_terms;
    let meets = |term: &Selector| {
        term.matches(&node.metadata.labels) && term.match_fields.iter().all(|rule| rule.accepts(Some(node.name())))
    };
    has_labels(&node.metadata.labels, &spec.node_selector) && (terms.is_empty() || terms.iter().any(meets))
}
