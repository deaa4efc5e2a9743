//! The addresses in workloads' settings: whom each calls, and which lead nowhere.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;

use super::{
    admission::full_quota, fault_draft::FaultDraft, last_words::Logs, links::Links, rollouts, workload::Workload,
};
use crate::{
    config::{Pattern, names_a_host},
    record::{
        AnomalyType,
        cluster::{Container, ObjectName, Service, in_namespace, named},
        letters, listed,
    },
    system::callee::tells_of_failed_call,
};

/// `host:port`, or the host of a URL, at the start of a value or of one item in it.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(r"(?:(?<scheme>://+)(?:[^@/\s]*@)?|^|[,;\s=])(?<host>[a-z][a-z0-9.-]*)(?::(?<port>\d{2,5})\b)?")
});

/// A variable or a flag.
#[derive(Clone, Copy)]
struct Setting<'a> {
    name: &'a str,
    value: &'a str,
}

/// The Service that an address means, whether or not it exists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Target<'a> {
    namespace: &'a str,
    name: &'a str,
}

/// One address of the cluster in one workload's settings.
pub(super) struct Call<'a> {
    pub(super) caller: &'a Workload<'a>,
    setting: Setting<'a>,
    target: Target<'a>,
    pub(super) port: Option<u16>,
    pub(super) service: Option<&'a Service>,
    pub(super) callees: Vec<&'a Workload<'a>>,
}

impl Call<'_> {
    pub(super) fn edge(&self) -> Option<(String, String)> {
        Some((self.caller.name.clone(), self.callees.first()?.name.clone()))
    }

    fn fact(&self) -> String {
        format!("{} has {}={}", self.caller.id, self.setting.name, self.setting.value)
    }
}

pub(super) fn calls<'a>(links: &'a Links<'a>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for caller in &links.workloads {
        for container in caller.spec().into_iter().flat_map(|spec| &spec.containers) {
            for setting in settings(container) {
                for (host, port) in addresses(setting, container) {
                    let Some(target) = service_meant(links, caller.namespace(), host) else { continue };
                    let service = named(&links.cluster.services, target.namespace, target.name);
                    let callees = service.map_or(Vec::new(), |service| links.behind(service));
                    calls.push(Call { caller, setting, target, port, service, callees });
                }
            }
        }
    }
    calls
}

fn settings(container: &Container) -> impl Iterator<Item = Setting<'_>> {
    let variables = container.env.iter().map(|variable| (variable.name.as_str(), variable.value.0.as_str()));
    let flags =
        container.args.iter().filter(|argument| argument.starts_with('-')).filter_map(|flag| flag.split_once('='));
    variables.chain(flags).map(|(name, value)| Setting { name, value })
}

/// Each host in a setting, with its port. A bare word counts only if the setting's name says that it is a host.
fn addresses<'a>(Setting { name, value }: Setting<'a>, container: &Container) -> Vec<(&'a str, Option<u16>)> {
    let mut addresses = Vec::new();
    for found in ADDRESS.captures_iter(value) {
        let Some(host) = found.name("host").map(|host| host.as_str()) else { continue };
        let port = found.name("port").and_then(|port| port.as_str().parse().ok());
        if port.is_some() || found.name("scheme").is_some() || (host == value && names_a_host(name)) {
            addresses.push((host, port.or_else(|| port_beside(name, container))));
        }
    }
    addresses
}

/// The value of `DB_PORT`, for `DB_HOST`.
fn port_beside(host_variable: &str, container: &Container) -> Option<u16> {
    let name = format!("{}PORT", host_variable.strip_suffix("HOST")?);
    container.env.iter().find(|variable| variable.name == name)?.value.port()
}

/// `None` for a host outside the cluster. `own` is the caller's namespace.
fn service_meant<'a>(links: &Links<'_>, own: &'a str, host: &'a str) -> Option<Target<'a>> {
    let parts: Vec<&str> = host.split('.').collect();
    if let Some(at) = parts.iter().position(|part| *part == "svc") {
        let [.., name, namespace] = parts[..at] else { return None };
        return Some(Target { namespace, name });
    }
    match parts[..] {
        [name] if name != "localhost" => Some(Target { namespace: own, name }),
        // One pod behind a headless Service, such as `db-0.db`.
        [_, name] if named(&links.cluster.services, own, name).is_some() => Some(Target { namespace: own, name }),
        [name, namespace] if !links.in_namespace(namespace).is_empty() => Some(Target { namespace, name }),
        _ => None,
    }
}

/// Whether one name may be a slip for the other.
pub(super) fn is_near(one: &str, other: &str) -> bool {
    let shorter = one.len().min(other.len());
    strsim::damerau_levenshtein(one, other) <= (shorter / 4).min(2)
        || shorter > 3 && (one.starts_with(other) || other.starts_with(one))
}

pub(super) fn faults<'a>(links: &'a Links<'a>, calls: &[Call<'a>], logs: &Logs) -> Vec<FaultDraft<'a>> {
    let mut by_target: HashMap<Target<'_>, Vec<&Call<'_>>> = HashMap::new();
    for call in calls {
        by_target.entry(call.target).or_default().push(call);
    }
    let mut findings = Vec::new();
    for call in calls.iter().filter(|call| call.caller.wants() > 0) {
        match call.service {
            Some(service) => findings.extend(wrong_port(links, call, service, &by_target[&call.target])),
            None => findings.extend(no_such_service(links, call, logs)),
        }
    }
    findings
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

fn no_such_service<'a>(links: &'a Links<'a>, call: &Call<'a>, logs: &Logs) -> Vec<FaultDraft<'a>> {
    let Target { namespace, name } = call.target;
    let workloads = links.in_namespace(namespace);
    if workloads.is_empty() || !links.cluster.has_every("Service", &links.cluster.services, namespace) {
        return Vec::new();
    }
    let missing = format!("There is no Service {namespace}/{name}");
    match workloads.iter().find(|workload| workload.id.name == name && workload.wants() > 0) {
        Some(callee) => lacks_its_service(links, call, callee, &missing),
        None => Vec::from_iter(unknown_address(links, call, logs, missing)),
    }
}

fn lacks_its_service<'a>(
    links: &'a Links<'a>,
    call: &Call<'a>,
    callee: &'a Workload<'a>,
    missing: &str,
) -> Vec<FaultDraft<'a>> {
    let Target { namespace, name } = call.target;
    let finding = links
        .of_workload(callee, callee.id.clone(), AnomalyType::RoutingFault, "ServiceNotFound")
        .fact(missing)
        .fact(call.fact())
        .means(format!("{} has no Service, so its callers cannot find it.", callee.name))
        .confirmed_by(links.command("get", &ObjectName::new("Service", namespace, name), &[]));
    match full_quota(links, namespace, "services") {
        Some(quota) => finding.because_of(quota.fact(missing).fact(call.fact())),
        None => vec![finding],
    }
}

/// Many settings name something optional that was never installed, so it takes a further sign: a Service with a like
/// name, a complaint in the caller's log, or a rollout that set the address.
fn unknown_address<'a>(links: &'a Links<'a>, call: &Call<'a>, logs: &Logs, missing: String) -> Option<FaultDraft<'a>> {
    let meant = in_namespace(&links.cluster.services, call.target.namespace)
        .iter()
        .find(|service| may_mean(call, service.name()));
    let is_complaint = |text: &str| text.contains(call.target.name) && tells_of_failed_call(&text.to_lowercase());
    let is_logged = logs.get(&call.caller.name).into_iter().flatten().any(|line| is_complaint(&line.text));
    let finding = of_caller(links, call, "UnknownAddress");
    let fact = match meant {
        Some(service) => format!("{missing}, but there is {}", service.name()),
        None if is_logged || finding.fault.since.is_some() => missing,
        None => return None,
    };
    Some(finding.fact(fact).means(format!("{} calls an address that does not exist.", call.caller.name)))
}

/// Whether the address is near to a Service's name, or the setting is named after that Service.
fn may_mean(call: &Call<'_>, service: &str) -> bool {
    is_near(service, call.target.name)
        || (service.len() > 3 && letters(call.setting.name).starts_with(&letters(service)))
}
