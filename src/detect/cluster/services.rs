//! The stage after ready: whether a Service and an Ingress lead to the pods that they are meant for.

use std::collections::{HashMap, HashSet};

use super::{
    absent::Absent,
    addresses::{Call, Target, is_near},
    fault_draft::FaultDraft,
    links::Links,
    workload::Workload,
};
use crate::{
    record::{
        AnomalyType, Labels,
        cluster::{
            BackendService, Gravity, Ingress, ObjectName, PodSpec, Protocol, Selector, Service, ServicePort, named,
        },
    },
    text::listed,
};

pub(super) fn faults<'a>(links: &'a Links<'a>, calls: &[Call<'a>]) -> Vec<FaultDraft<'a>> {
    let routing = Routing::new(links, calls);
    let mut findings = Vec::new();
    for service in &links.cluster.services {
        if !service.spec.selector.is_empty() && service.spec.external_name.is_empty() {
            findings.extend(of_service(links, service, &routing));
        }
    }
    for ingress in &links.cluster.ingresses {
        findings.extend(ingress.backends().filter_map(|backend| dead_end(links, ingress, backend)));
    }
    findings
}

/// What leads to the Services, and where they lead. A Service is known by its namespace and its name.
#[derive(Default)]
struct Routing<'a> {
    /// The workloads that call each Service.
    callers: HashMap<(&'a str, &'a str), Vec<&'a Workload<'a>>>,
    /// The Services that an Ingress, a route or the like sends requests to.
    routed: HashSet<(&'a str, &'a str)>,
    /// For each Service whose endpoints were read, whether it has any.
    has_endpoints: HashMap<(&'a str, &'a str), bool>,
    /// The workloads that some Service leads to.
    served: HashSet<&'a ObjectName>,
}

impl<'a> Routing<'a> {
    fn new(links: &'a Links<'a>, calls: &[Call<'a>]) -> Self {
        let mut routing = Self::default();
        for call in calls.iter().filter(|call| call.caller.wants() > 0) {
            if let Some(service) = call.service {
                routing.callers.entry((service.namespace(), service.name())).or_default().push(call.caller);
            }
        }
        for ingress in &links.cluster.ingresses {
            routing.routed.extend(ingress.backends().map(|backend| (ingress.namespace(), backend.name.as_str())));
        }
        let backends = links.cluster.others.iter().flat_map(|other| other.services());
        routing.routed.extend(backends.map(|service| (service.namespace.as_str(), service.name.as_str())));
        for endpoints in &links.cluster.endpoints {
            *routing.has_endpoints.entry((endpoints.namespace(), endpoints.service())).or_default() |=
                !endpoints.is_empty();
        }
        for service in &links.cluster.services {
            routing.served.extend(links.behind(service).into_iter().map(|workload| &workload.id));
        }
        routing
    }

    fn is_used(&self, service: &Service) -> bool {
        let id = (service.namespace(), service.name());
        self.callers.contains_key(&id) || self.routed.contains(&id)
    }

    fn absent(&self, service: &'a Service) -> Absent<'a> {
        let ip_address = Some(service.spec.cluster_ip.as_str()).filter(|address| !["", "None"].contains(address));
        Absent {
            service: Target { namespace: service.namespace(), name: service.name() },
            ip_address,
            callers: self.callers.get(&(service.namespace(), service.name())).cloned().unwrap_or_default(),
            is_installed: true,
        }
    }

    /// `None` if its endpoints were not read.
    fn has_endpoints(&self, service: &Service) -> Option<bool> {
        self.has_endpoints.get(&(service.namespace(), service.name())).copied()
    }
}

fn of_service<'a>(links: &'a Links<'a>, service: &'a Service, routing: &Routing<'a>) -> Option<FaultDraft<'a>> {
    let workloads = links.behind(service);
    if workloads.iter().any(|workload| workload.wants() > 0) {
        return wrong_ports(links, service, &workloads, routing);
    }
    if routing.has_endpoints(service) == Some(true) {
        return None;
    }
    let finding = match workloads.first() {
        Some(workload) => scaled_to_nothing(links, service, workload, routing),
        None => selects_nothing(links, service, routing)?,
    };
    Some(FaultDraft { absent: Some(routing.absent(service)), ..finding })
}

/// The workload that has the Service's name or, failing that, one with no Service whose labels are nearly the wanted
/// ones.
fn meant_workload<'a>(
    service: &Service,
    neighbours: &'a [Workload<'a>],
    routing: &Routing<'_>,
) -> Option<&'a Workload<'a>> {
    let nearly_match = |labels: &Labels| {
        service.spec.selector.iter().all(|(key, value)| labels.get(key).is_some_and(|own| is_near(own, value)))
    };
    let mut running = neighbours.iter().filter(|workload| workload.wants() > 0);
    let namesake = running.clone().find(|workload| workload.id.name == service.name());
    namesake.or_else(|| {
        running.find(|workload| {
            !routing.served.contains(&workload.id) && workload.label_sets().next().is_some_and(nearly_match)
        })
    })
}

fn selects_nothing<'a>(links: &'a Links<'a>, service: &Service, routing: &Routing<'_>) -> Option<FaultDraft<'a>> {
    let neighbours = links.in_namespace(service.namespace());
    if neighbours.is_empty() {
        return None;
    }
    let fact = format!("{} selects {}, which no pod has", service.id(), Selector::of(&service.spec.selector));
    let Some(workload) = meant_workload(service, neighbours, routing) else {
        let finding =
            links.finding(service.name(), service.id(), AnomalyType::RoutingFault, "SelectsNothing").fact(fact);
        let finding = finding.means(format!("The Service {} has no pods behind it.", service.name()));
        return Some(finding.gravity(if routing.is_used(service) { Gravity::Grave } else { Gravity::Latent }));
    };
    let finding = links.of_workload(workload, service.id(), AnomalyType::RoutingFault, "SelectsNothing").fact(fact);
    let labels = Selector::of(workload.label_sets().next()?);
    let finding = finding.fact(format!("The pods of {} have {labels}", workload.id));
    Some(finding.means(format!(
        "The selector of the Service does not match the pods of {}, so no request reaches them.",
        workload.name
    )))
}

fn scaled_to_nothing<'a>(
    links: &'a Links<'a>,
    service: &Service,
    workload: &'a Workload<'a>,
    routing: &Routing<'_>,
) -> FaultDraft<'a> {
    let finding = links.of_workload(workload, workload.id.clone(), AnomalyType::Unavailable, "ScaledToZero");
    let finding = finding.means(format!("{} is scaled down to no pods at all.", workload.name));
    let scaled = links.events(&workload.id).next().map(|event| event.last_timestamp);
    // Some workloads sleep until they are called, so one that has long had no pods may be meant to.
    let gravity = if routing.is_used(service) && scaled.is_some() { Gravity::Grave } else { Gravity::Latent };
    finding
        .fact(format!("{} wants no pods, and {} leads to it", workload.id, service.id()))
        .since(scaled)
        .gravity(gravity)
}

/// A container may listen on a port that it does not declare, so this is sure only if no port of the Service fits.
fn wrong_ports<'a>(
    links: &'a Links<'a>,
    service: &Service,
    workloads: &[&'a Workload<'a>],
    routing: &Routing<'_>,
) -> Option<FaultDraft<'a>> {
    let specs: Vec<&PodSpec> = workloads.iter().filter_map(|workload| workload.spec()).collect();
    // A ready pod gets no endpoint if it has no port of the name that is asked for.
    let mut pods = workloads.iter().flat_map(|workload| &workload.pods);
    let is_left_out = routing.has_endpoints(service) == Some(false)
        && pods.any(|pod| pod.is_ready() && !pod.status.pod_ip.is_empty());
    let is_wrong = |port: &&ServicePort| {
        is_left_out && port.target_number().is_none() || specs.iter().all(|spec| misses(port, spec))
    };
    let wrong: Vec<&ServicePort> = service.spec.ports.iter().filter(is_wrong).collect();
    let port = wrong.first()?;
    let workload = workloads[0];
    let spec = specs.first()?;
    let declared = listed(spec.ports().map(|own| format!("{}/{}", own.container_port, own.protocol)));
    let is_protocol = spec.ports().any(|own| Some(own.container_port) == port.target_number());
    let (reason, what) =
        if is_protocol { ("WrongProtocol", "by a protocol") } else { ("WrongTargetPort", "to a port") };
    let finding = links.of_workload(workload, service.id(), AnomalyType::RoutingFault, reason);
    let finding = finding.means(format!("The Service sends requests {what} that {} does not serve.", workload.name));
    let target = if port.target_port.0.is_empty() { port.port.to_string() } else { port.target_port.to_string() };
    let finding = finding.fact(format!("{} sends its port {} to {target}/{}", service.id(), port.port, port.protocol));
    let gravity = if wrong.len() == service.spec.ports.len() { Gravity::Grave } else { Gravity::Latent };
    Some(finding.fact(format!("The pods of {} declare {declared}", workload.id)).gravity(gravity))
}

/// Whether a pod declares ports, and the Service's target is neither among them nor one that a probe shows to be open.
fn misses(port: &ServicePort, spec: &PodSpec) -> bool {
    let Some(number) = port.target_number() else {
        // Older versions of kubectl describe a port without its name.
        return spec.ports().any(|own| !own.name.is_empty()) && spec.ports().all(|own| own.name != port.target_port.0);
    };
    let probes =
        spec.containers.iter().flat_map(|container| [&container.readiness_probe, &container.liveness_probe]).flatten();
    let is_probed = probes.filter_map(|probe| probe.target()?.port.port()).any(|probed| probed == number);
    let is_served = spec.ports().any(|own| (own.container_port, own.protocol) == (number, port.protocol));
    spec.ports().next().is_some() && !is_served && !(is_probed && port.protocol == Protocol::Tcp)
}

fn dead_end<'a>(links: &'a Links<'a>, ingress: &Ingress, backend: &BackendService) -> Option<FaultDraft<'a>> {
    let cluster = links.cluster;
    let namespace = ingress.namespace();
    // Some controllers take a backend that only points to an annotation.
    if !cluster.has_every("Service", &cluster.services, namespace) || backend.port.name == "use-annotation" {
        return None;
    }
    let wanted = backend.port.number.map_or(backend.port.name.clone(), |number| number.to_string());
    let routes = format!("{} routes to {}:{wanted}", ingress.id(), backend.name);
    let (fact, workload) = match named(&cluster.services, namespace, &backend.name) {
        None => (
            format!("There is no Service {}", backend.name),
            links.in_namespace(namespace).iter().find(|workload| is_near(&workload.id.name, &backend.name)),
        ),
        Some(service) => {
            let ports = &service.spec.ports;
            if ports.is_empty() || ports.iter().any(|port| port.port.to_string() == wanted || port.name == wanted) {
                return None;
            }
            let has = listed(ports.iter().map(|port| port.port.to_string()));
            (format!("{} has only {has}", service.id()), links.behind(service).first().copied())
        }
    };
    let component = workload.map_or(ingress.name(), |workload| &workload.name);
    let finding = links
        .finding(component, ingress.id(), AnomalyType::RoutingFault, "BackendNotFound")
        .means("An Ingress routes requests to a Service or a port that does not exist.")
        .fact(routes)
        .fact(fact);
    Some(FaultDraft { workload, ..finding })
}
