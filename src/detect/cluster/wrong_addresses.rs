//! The addresses in workloads' settings that lead nowhere, and whose fault that is.

use std::collections::HashMap;

use super::{
    absent::Absent,
    addresses::{Call, Target, is_near},
    admission::full_quota,
    fault_draft::FaultDraft,
    last_words::Logs,
    links::Links,
    rollouts,
    timing::{LONG_STANDING, SAME_TROUBLE},
    workload::Workload,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{Gravity, ObjectEvent, ObjectName, Service, in_namespace},
    },
    system::{callee::tells_of_failed_call, instances::workload_of_pod},
    text::{letters, listed},
};

/// An event in which one of its pods was stopped, for each workload that is gone.
type Deleted<'a> = HashMap<Target<'a>, &'a ObjectEvent>;

/// `known` are the faults of pods, whose last words may name an address.
pub(super) fn faults<'a>(
    links: &'a Links<'a>,
    calls: &[Call<'a>],
    known: &[FaultDraft<'_>],
    logs: &Logs,
) -> Vec<FaultDraft<'a>> {
    let mut by_target: HashMap<Target<'_>, Vec<&Call<'_>>> = HashMap::new();
    for call in calls {
        by_target.entry(call.target).or_default().push(call);
    }
    let deleted = deleted_workloads(links);
    let mut findings = Vec::new();
    for call in calls.iter().filter(|call| call.caller.wants() > 0) {
        match call.service {
            Some(service) => {
                let finding = wrong_port(links, call, service, &by_target[&call.target]);
                let counts = |finding: &FaultDraft<'_>| {
                    !is_left_over(links, call, service, finding) || is_complained_of(call, known, logs)
                };
                findings.extend(finding.filter(counts));
            }
            None => findings.extend(no_such_service(links, call, &deleted, known, logs)),
        }
    }
    findings
}

/// Whether the caller's log, or the last words of one of its containers, tell of a failed call to the address.
fn is_complained_of(call: &Call<'_>, known: &[FaultDraft<'_>], logs: &Logs) -> bool {
    let logged = logs.get(&call.caller.name).into_iter().flatten().map(|line| &*line.text);
    let own = known.iter().filter(|finding| finding.fault.component == call.caller.name);
    let mut texts = logged.chain(own.map(|finding| finding.words.as_str()));
    texts.any(|text| call.target.is_named_in(text) && tells_of_failed_call(&text.to_lowercase()))
}

/// Whether a wrong port has been so for long. Files do not say when a Service was changed, so there one that is
/// itself at fault may have just lost the port.
fn is_left_over<'a>(links: &Links<'a>, call: &Call<'a>, service: &Service, finding: &FaultDraft<'_>) -> bool {
    let may_have_changed = match service.metadata.changed_at() {
        Some(changed) => links.age(changed) <= LONG_STANDING,
        None => finding.fault.object == service.id(),
    };
    !may_have_changed && call.is_long_standing(links)
}

fn of_caller<'a>(links: &'a Links<'a>, call: &Call<'a>, reason: &str) -> FaultDraft<'a> {
    let finding = links.of_workload(call.caller, call.caller.id.clone(), AnomalyType::RoutingFault, reason);
    finding.fact(call.fact()).since(rollouts::set_at(links, call.caller, call.setting.name))
}

/// `all` are the calls to this Service.
fn wrong_port<'a>(
    links: &'a Links<'a>,
    call: &Call<'a>,
    service: &Service,
    all: &[&Call<'_>],
) -> Option<FaultDraft<'a>> {
    let ports = &service.spec.ports;
    let port = call.port?;
    // The name of a headless Service leads straight to its pods, on any port.
    let is_headless = ["None", ""].contains(&&*service.spec.cluster_ip);
    if is_headless || ports.is_empty() || ports.iter().any(|own| own.port == port) {
        return None;
    }
    let offered = format!("{} has only {}", service.id(), listed(ports.iter().map(|own| own.port.to_string())));
    let finding = of_caller(links, call, "WrongPort");
    // The Service is at fault if all its callers use this port, something else bears them out, and this one is
    // unchanged.
    let callers_agree = all.iter().all(|other| other.port == Some(port));
    let is_borne_out = all.len() > 1 || ports.iter().any(|own| own.target_number() == Some(port));
    let has_changed = finding.fault.since.is_some();
    if callers_agree
        && is_borne_out
        && !has_changed
        && let Some(callee) = call.callees.first()
    {
        let finding = links.of_workload(callee, service.id(), AnomalyType::RoutingFault, "WrongPort");
        let meaning = format!("The Service of {} does not have the port that its callers use.", callee.name);
        return Some(finding.fact(offered).fact(call.fact()).means(meaning));
    }
    Some(finding.fact(offered).means(format!("{} calls a port that the Service does not have.", call.caller.name)))
}

fn no_such_service<'a>(
    links: &'a Links<'a>,
    call: &Call<'a>,
    deleted: &Deleted<'a>,
    known: &[FaultDraft<'_>],
    logs: &Logs,
) -> Vec<FaultDraft<'a>> {
    let Target { namespace, name } = call.target;
    let workloads = links.in_namespace(namespace);
    if workloads.is_empty() || !links.cluster.has_every("Service", &links.cluster.services, namespace) {
        return Vec::new();
    }
    let missing = format!("There is no Service {namespace}/{name}");
    let is_long_standing = call.is_long_standing(links);
    let removal = deleted.get(&call.target).copied();
    // A workload that declares no port may never have had a Service.
    let serves = |workload: &Workload<'_>| workload.spec().is_some_and(|spec| spec.ports().next().is_some());
    let namesake = workloads.iter().find(|workload| workload.id.name == name && workload.wants() > 0);
    match namesake.filter(|callee| serves(callee) || !is_long_standing) {
        Some(callee) => lacks_its_service(links, call, callee, &missing),
        None if is_long_standing || removal.is_some() => vec![gone(links, call, &missing, removal)],
        None => Vec::from_iter(unknown_address(links, call, is_complained_of(call, known, logs), missing)),
    }
}

fn lacks_its_service<'a>(
    links: &'a Links<'a>,
    call: &Call<'a>,
    callee: &'a Workload<'a>,
    missing: &str,
) -> Vec<FaultDraft<'a>> {
    let Target { namespace, name } = call.target;
    let mut finding = links
        .of_workload(callee, callee.id.clone(), AnomalyType::RoutingFault, "ServiceNotFound")
        .fact(missing)
        .fact(call.fact())
        .means(format!("{} has no Service, so its callers cannot find it.", callee.name))
        .confirmed_by(links.command("get", &ObjectName::new("Service", namespace, name), &[]));
    finding.absent =
        Some(Absent { service: call.target, ip_address: None, callers: vec![call.caller], is_installed: true });
    match full_quota(links, namespace, "services") {
        Some(quota) => finding.because_of(quota.fact(missing).fact(call.fact())),
        None => vec![finding],
    }
}

/// The caller has not changed, so either the Service was removed or nothing has needed it for long. It counts once a
/// caller fails to reach it, or if events show that it was still there a short while ago.
fn gone<'a>(links: &'a Links<'a>, call: &Call<'a>, missing: &str, removal: Option<&ObjectEvent>) -> FaultDraft<'a> {
    let Target { namespace, name } = call.target;
    let service = ObjectName::new("Service", namespace, name);
    let is_taken = links.workloads.iter().any(|workload| workload.id.name == name && workload.namespace() != namespace);
    let component = if is_taken { format!("{namespace}/{name}") } else { name.to_owned() };
    let mut finding = links
        .finding(&component, service.clone(), AnomalyType::RoutingFault, "ServiceNotFound")
        .means(format!("{} calls the Service {name}, which does not exist.", call.caller.name))
        .fact(missing)
        .fact(call.fact())
        .facts(removal.map(|stop| format!("{} has just been stopped, and its workload is gone", stop.involved_object)))
        .since(removal.map(|event| event.last_timestamp))
        .gravity(if removal.is_some() { Gravity::Minor } else { Gravity::Latent })
        .confirmed_by(links.command("get", &service, &[]));
    finding.absent =
        Some(Absent { service: call.target, ip_address: None, callers: vec![call.caller], is_installed: false });
    finding
}

/// Events outlive their objects, so they show which workloads have just been deleted.
fn deleted_workloads<'a>(links: &Links<'a>) -> Deleted<'a> {
    let stops = links.cluster.events.iter().filter(|event| event.reason == "Killing");
    let mut deleted = Deleted::new();
    for stop in stops.filter(|event| links.age(event.last_timestamp) < SAME_TROUBLE) {
        let pod = &stop.involved_object;
        let of_a_set = pod.name.rsplit_once('-').filter(|(_, place)| place.parse::<u32>().is_ok());
        let Some(name) = workload_of_pod(&pod.name).or(of_a_set.map(|(name, _)| name)) else { continue };
        if links.in_namespace(&pod.namespace).iter().all(|workload| workload.id.name != name) {
            deleted.entry(Target { namespace: &pod.namespace, name }).or_insert(stop);
        }
    }
    deleted
}

/// Many settings name something optional that was never installed, so it takes a further sign: a Service with a like
/// name, a complaint of the caller, or a rollout that set the address.
fn unknown_address<'a>(
    links: &'a Links<'a>,
    call: &Call<'a>,
    is_complained_of: bool,
    missing: String,
) -> Option<FaultDraft<'a>> {
    let meant = in_namespace(&links.cluster.services, call.target.namespace)
        .iter()
        .find(|service| may_mean(call, service.name()));
    let finding = of_caller(links, call, "UnknownAddress");
    let fact = match meant {
        Some(service) => format!("{missing}, but there is {}", service.name()),
        None if is_complained_of || finding.fault.since.is_some() => missing,
        None => return None,
    };
    Some(finding.fact(fact).means(format!("{} calls an address that does not exist.", call.caller.name)))
}

/// Whether the address is near to a Service's name, or the setting is named after that Service.
fn may_mean(call: &Call<'_>, service: &str) -> bool {
    is_near(service, call.target.name)
        || (service.len() > 3 && letters(call.setting.name).starts_with(&letters(service)))
}
