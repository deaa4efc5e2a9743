//! Network policies that stop a call which a workload's settings ask for.

use super::{addresses::Call, fault_draft::FaultDraft, links::Links, workload::Workload};
use crate::record::{
    AnomalyType,
    cluster::{Gravity, Peer, Policy, PolicyPort, PolicyRule, Selector, ServicePort, in_namespace},
};

const DNS_PORT: u16 = 53;
/// The one label of a namespace that is known without reading it.
const NAMESPACE_LABEL: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Copy)]
enum Direction {
    Ingress,
    Egress,
}

/// Traffic to or from a workload. `None` stands for any peer, or any port.
struct Traffic<'a> {
    direction: Direction,
    peer: Option<&'a Workload<'a>>,
    port: Option<u16>,
}

impl Direction {
    fn policy_type(self) -> &'static str {
        match self {
            Self::Ingress => "Ingress",
            Self::Egress => "Egress",
        }
    }

    fn rules(self, policy: &Policy) -> &[PolicyRule] {
        match self {
            Self::Ingress => &policy.spec.ingress,
            Self::Egress => &policy.spec.egress,
        }
    }
}

pub(super) fn faults<'a>(links: &'a Links<'a>, calls: &[Call<'a>]) -> Vec<FaultDraft<'a>> {
    if links.cluster.policies.is_empty() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for call in calls.iter().filter(|call| call.caller.wants() > 0) {
        findings.extend(of_call(links, call));
    }
    // With no known caller, a workload may be meant to take no requests at all.
    for workload in &links.workloads {
        if let Some(policy) =
            blocking(links, workload, Traffic { direction: Direction::Ingress, peer: None, port: None })
        {
            let what = format!("lets nothing reach {}", workload.name);
            findings.push(finding(links, workload, policy, what).gravity(Gravity::Latent));
        }
    }
    findings
}

/// A call must be let in at the callee and out at the caller, which must also be able to look up its name.
fn of_call<'a>(links: &'a Links<'a>, call: &Call<'a>) -> Vec<FaultDraft<'a>> {
    let caller = call.caller;
    let Some(service) = call.service else { return Vec::new() };
    let Some(callee) = call.callees.first().filter(|callee| callee.id != caller.id) else { return Vec::new() };
    let port = service.spec.ports.iter().find(|port| Some(port.port) == call.port).and_then(ServicePort::target_number);
    let inbound = Traffic { direction: Direction::Ingress, peer: Some(caller), port };
    let outbound = Traffic { direction: Direction::Egress, peer: Some(callee), port };
    let lookup = Traffic { direction: Direction::Egress, peer: None, port: Some(DNS_PORT) };
    let name = &caller.name;
    let mut findings = Vec::new();
    if let Some(policy) = blocking(links, callee, inbound) {
        findings.push(finding(links, callee, policy, format!("lets nothing from {name} reach {}", callee.name)));
    }
    if let Some(policy) = blocking(links, caller, outbound) {
        findings.push(finding(links, caller, policy, format!("lets nothing from {name} out to {}", callee.name)));
    } else if let Some(policy) = blocking(links, caller, lookup) {
        findings.push(finding(links, caller, policy, format!("does not let {name} look up names")));
    }
    findings
}

fn finding<'a>(links: &'a Links<'a>, workload: &'a Workload<'a>, policy: &Policy, what: String) -> FaultDraft<'a> {
    let finding = links.of_workload(workload, policy.id(), AnomalyType::RoutingFault, "BlockedByPolicy");
    let finding = finding
        .means(format!("A network policy {what}."))
        .fact(format!("{} {what}, and no other policy allows it", policy.id()));
    finding.since(policy.metadata.creation_timestamp).stopped_by(policy.id().to_string())
}

/// The newest policy that isolates a workload, if none of them allows this traffic.
fn blocking<'a>(links: &Links<'a>, workload: &Workload<'_>, traffic: Traffic<'_>) -> Option<&'a Policy> {
    let isolates = |policy: &&Policy| {
        policy.spec.policy_types.iter().any(|own| own == traffic.direction.policy_type())
            && chooses(&policy.spec.pod_selector, workload)
    };
    let policies = in_namespace(&links.cluster.policies, workload.namespace()).iter().filter(isolates);
    let mut rules = policies.clone().flat_map(|policy| traffic.direction.rules(policy));
    if rules.any(|rule| allows(rule, workload.namespace(), &traffic)) {
        return None;
    }
    policies.max_by_key(|policy| policy.metadata.creation_timestamp)
}

fn allows(rule: &PolicyRule, own_namespace: &str, traffic: &Traffic<'_>) -> bool {
    let has_peer = |peer| rule.peers.is_empty() || rule.peers.iter().any(|own| covers(own, own_namespace, peer));
    traffic.peer.is_none_or(has_peer) && traffic.port.is_none_or(|port| has_port(rule, port))
}

/// The labels of the template and of one pod stand for those of all its pods.
fn chooses(selector: &Selector, workload: &Workload<'_>) -> bool {
    workload.label_sets().take(2).any(|labels| selector.matches(labels))
}

/// What cannot be told, such as a range of addresses, is taken to cover it.
fn covers(peer: &Peer, own_namespace: &str, other: &Workload<'_>) -> bool {
    let has_namespace = match &peer.namespace_selector {
        Some(selector) => selector.match_labels.get(NAMESPACE_LABEL).is_none_or(|name| name == other.namespace()),
        None => peer.pod_selector.is_none() || own_namespace == other.namespace(),
    };
    has_namespace && peer.pod_selector.as_ref().is_none_or(|selector| chooses(selector, other))
}

/// A port that is given by its name is taken to be the one.
fn has_port(rule: &PolicyRule, port: u16) -> bool {
    let is_it =
        |own: &PolicyPort| own.port.port().is_none_or(|first| (first..=own.end_port.unwrap_or(first)).contains(&port));
    rule.ports.is_empty() || rule.ports.iter().any(is_it)
}
