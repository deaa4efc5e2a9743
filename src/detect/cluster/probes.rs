//! Containers that fail their health probes, and probes that are wrong themselves.

use jiff::SignedDuration;

use super::{
    fault_draft::FaultDraft,
    pod_context::{ContainerContext, PodContext},
    timing::START_TIME,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{Container, Gravity, HealthProbe, ObjectEvent},
    },
    text::listed,
};

/// What the client of a probe says of a server that speaks something else.
const OTHER_PROTOCOL: [&str; 4] =
    ["malformed HTTP", "HTTP response to HTTPS", "does not look like a TLS", "server preface"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Startup,
    Liveness,
    Readiness,
}

impl Kind {
    /// As the kubelet writes it at the start of an event.
    fn name(self) -> &'static str {
        match self {
            Self::Startup => "Startup",
            Self::Liveness => "Liveness",
            Self::Readiness => "Readiness",
        }
    }

    fn of(self, container: &Container) -> Option<&HealthProbe> {
        match self {
            Self::Startup => container.startup_probe.as_deref(),
            Self::Liveness => container.liveness_probe.as_deref(),
            Self::Readiness => container.readiness_probe.as_deref(),
        }
    }
}

/// A container that the kubelet has killed for failing a probe.
pub(super) fn killed(own: ContainerContext<'_>) -> Option<FaultDraft<'_>> {
    let kind = killed_by(own)?;
    Some(failed(own, kind, kind.of(own.container)?, "is killed again and again by"))
}

fn killed_by(ContainerContext { context, container, status }: ContainerContext<'_>) -> Option<Kind> {
    let PodContext { links, pod, .. } = context;
    let opening = format!("Container {} failed ", container.name);
    let mut kills =
        links.events(&pod.id()).filter(|event| event.reason == "Killing" && links.is_recent(event.last_timestamp));
    if let Some(probe) = kills.find_map(|event| event.message.strip_prefix(&opening)) {
        return Some(if probe.starts_with("startup") { Kind::Startup } else { Kind::Liveness });
    }
    // The kubelet drops events once a pod has had many, but a killed container still ends with a signal.
    let was_signalled = status.last_end().is_some_and(|end| end.was_signalled());
    (was_signalled && last_failure(context, Kind::Liveness).is_some()).then_some(Kind::Liveness)
}

/// A container that runs, and fails the probe that lets requests reach it.
pub(super) fn unready(own: ContainerContext<'_>) -> Option<FaultDraft<'_>> {
    let ContainerContext { context, container, status } = own;
    let age = own.running_for().filter(|_| !status.ready)?;
    let probes = [Kind::Startup, Kind::Readiness].into_iter().filter_map(|kind| Some((kind, kind.of(container)?)));
    let limits = probes.clone().map(|(_, probe)| SignedDuration::from_secs(probe.seconds_to_give_up()));
    let time_to_start = limits.fold(START_TIME, Ord::max);
    let (kind, probe) =
        probes.max_by_key(|(kind, _)| last_failure(context, *kind).map(|event| event.last_timestamp))?;
    let finding = failed(own, kind, probe, "gets no requests, because it fails");
    let is_starting = age < time_to_start && finding.fault.may_come_from_callee;
    let mut finding = finding.gravity(if is_starting { Gravity::Early } else { Gravity::Grave });
    let state = format!("{} has its container {} running and not ready", context.pod.id(), container.name);
    finding.fault.facts.insert(0, state);
    Some(finding)
}

/// The latest failure of a kind of probe, and of several the one that got an answer.
fn last_failure(PodContext { links, pod, .. }: PodContext<'_>, kind: Kind) -> Option<&ObjectEvent> {
    let failures =
        links.warnings(pod).filter(|event| event.reason == "Unhealthy" && event.message.starts_with(kind.name()));
    failures.min_by_key(|event| (!links.is_recent(event.last_timestamp), event.message.contains("connection re")))
}

fn failed<'a>(own: ContainerContext<'a>, kind: Kind, probe: &HealthProbe, effect: &str) -> FaultDraft<'a> {
    let failure = last_failure(own.context, kind).map(|event| event.message.as_str());
    let mistake = mistake(own, kind, probe, failure.unwrap_or_default());
    let probe_name = kind.name().to_lowercase();
    let why = mistake.as_ref().map_or(String::new(), |mistake| format!(", which {}", mistake.why));
    let mut finding = own
        .context
        .finding(AnomalyType::ProbeFailure, "Unhealthy")
        .means(format!("{} {effect} its {probe_name} probe{why}.", own.context.name()))
        .facts(failure)
        .fact(format!("Its {probe_name} probe is {probe}"));
    finding.fault.may_come_from_callee = mistake.is_none();
    finding.words = failure.unwrap_or_default().to_owned();
    finding.facts(mistake.and_then(|mistake| mistake.fact))
}

/// What is wrong with the probe itself.
struct Mistake {
    /// The end of a sentence about the probe.
    why: &'static str,
    fact: Option<String>,
}

fn mistake(own: ContainerContext<'_>, kind: Kind, probe: &HealthProbe, failure: &str) -> Option<Mistake> {
    if OTHER_PROTOCOL.iter().any(|clue| failure.contains(clue)) {
        return Some(Mistake { why: "speaks another protocol than the container does", fact: None });
    }
    let is_refused = failure.contains("connection refused") || failure.contains("failed to connect");
    let declared: Vec<u16> = own.context.pod.spec.ports().map(|port| port.container_port).collect();
    let is_undeclared =
        probe.target().and_then(|target| target.port.port()).is_some_and(|port| !declared.contains(&port));
    if is_refused && is_undeclared && !declared.is_empty() {
        let fact = format!("The pod declares only {}", listed(declared.iter().map(u16::to_string)));
        return Some(Mistake { why: "asks a port that the pod does not declare", fact: Some(fact) });
    }
    if failure.ends_with("statuscode: 404") {
        return Some(Mistake { why: "asks for a path that does not exist", fact: None });
    }
    let is_too_soon = is_refused && kind == Kind::Liveness && gives_up_during_start(probe, own.container);
    is_too_soon.then_some(Mistake { why: "gives up before the container has had its time to start", fact: None })
}

/// The readiness probe shows how long a start may take, and no startup probe holds the liveness probe back until then.
fn gives_up_during_start(liveness: &HealthProbe, container: &Container) -> bool {
    let Some(readiness) = &container.readiness_probe else { return false };
    container.startup_probe.is_none() && liveness.seconds_to_give_up() < readiness.seconds_to_give_up()
}
