//! Finds the containers that fail only because something that they need does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{addresses::Call, fault_draft::FaultDraft, last_words::Logs, links::Links, workload::Workload};
use crate::{
    config::NAMES,
    record::{
        AnomalyType,
        cluster::{Gravity, named},
    },
};

/// What a server says of its own state when it turns a client away, and the kind of fault that it then has.
const REFUSALS: [(&str, AnomalyType); 9] = [
    ("too many connections", AnomalyType::PoolExhaustion),
    ("too many clients", AnomalyType::PoolExhaustion),
    ("connection slots", AnomalyType::PoolExhaustion),
    ("max number of clients", AnomalyType::PoolExhaustion),
    ("read-only option", AnomalyType::ErrorBurst),
    ("read-only transaction", AnomalyType::ErrorBurst),
    ("read only replica", AnomalyType::ErrorBurst),
    ("the database system is", AnomalyType::Unavailable),
    ("oom command not allowed", AnomalyType::MemoryPressure),
];
/// A complaint is matched against this many of a log's last entries.
const ENTRIES: usize = 200;

/// The workloads that each component's settings name.
type Callees<'a> = HashMap<&'a str, Vec<&'a Workload<'a>>>;

pub(super) fn link<'a>(findings: &mut Vec<FaultDraft<'a>>, links: &'a Links<'a>, calls: &[Call<'a>], logs: &Logs) {
    let mut callees = Callees::new();
    for call in calls {
        callees.entry(&call.caller.name).or_default().extend(&call.callees);
    }
    wait_for_failing_callees(findings, links, &callees);
    for ((namespace, refusal), places) in turned_away(findings) {
        let (words, kind) = REFUSALS[refusal];
        let refused = Refused { words, kind, clients: places.iter().map(|at| &findings[*at]).collect() };
        let Some(cause) = refused.cause(namespace, links, &callees, logs) else { continue };
        for at in places {
            findings[at].wait_for(&cause.fault.component);
        }
        findings.push(cause);
    }
}

fn wait_for_failing_callees<'a>(findings: &mut [FaultDraft<'a>], links: &'a Links<'a>, callees: &Callees<'a>) {
    let grave = findings.iter().filter(|finding| finding.fault.gravity == Gravity::Grave);
    let failing: BTreeSet<String> = grave.map(|finding| finding.fault.component.clone()).collect();
    for finding in findings.iter_mut().filter(|finding| finding.fault.may_come_from_callee) {
        let Some(workload) = finding.workload else { continue };
        let mut needs = callees.get(&*workload.name).cloned().unwrap_or_default();
        needs.extend(named_in(links, workload.namespace(), &finding.words.to_lowercase()));
        for needed in needs {
            // A workload with a ready pod may still be cut off, but then a fault of routing says so.
            if failing.contains(&needed.name) && needed.ready() == 0 {
                finding.wait_for(&needed.name);
            }
        }
    }
}

/// The places of the findings that quote a refusal, by their namespace and the refusal's place in `REFUSALS`.
fn turned_away<'a>(findings: &[FaultDraft<'a>]) -> BTreeMap<(&'a str, usize), Vec<usize>> {
    let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, finding) in findings.iter().enumerate().filter(|(_, finding)| finding.fault.may_come_from_callee) {
        let said = finding.words.to_lowercase();
        if let Some(workload) = finding.workload
            && let Some(refusal) = REFUSALS.iter().position(|(words, _)| said.contains(words))
        {
            places.entry((workload.namespace(), refusal)).or_default().push(at);
        }
    }
    places
}

/// The workloads behind the Services that a text names.
fn named_in<'a>(links: &'a Links<'a>, namespace: &str, text: &str) -> Vec<&'a Workload<'a>> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    let services = words.filter_map(|word| named(&links.cluster.services, namespace, word));
    services.flat_map(|service| links.behind(service)).collect()
}

/// The databases, caches and brokers that a workload runs, known by their ports.
fn products(workload: &Workload<'_>) -> impl Iterator<Item = &'static str> {
    let ports: Vec<u16> =
        workload.spec().iter().flat_map(|spec| spec.ports()).map(|port| port.container_port).collect();
    ports.into_iter().flat_map(|port| NAMES.on_port(port))
}

/// The clients that failed with one refusal.
struct Refused<'f, 'a> {
    words: &'static str,
    kind: AnomalyType,
    clients: Vec<&'f FaultDraft<'a>>,
}

/// What points to a server, the strongest sign first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Signs {
    says_so_itself: bool,
    is_called_or_named: bool,
    has_its_product_named: bool,
}

impl<'a> Refused<'_, 'a> {
    /// The fault of the server that refused them. `None` if the signs point to several alike.
    fn cause(
        &self,
        namespace: &str,
        links: &'a Links<'a>,
        callees: &Callees<'_>,
        logs: &Logs,
    ) -> Option<FaultDraft<'a>> {
        let servers = links.in_namespace(namespace).iter().filter(|workload| products(workload).next().is_some());
        let mut ranked: Vec<_> = servers.map(|server| (self.signs(server, links, callees, logs), server)).collect();
        ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
        let (best, server) = ranked.pop()?;
        if ranked.last().is_some_and(|(next, _)| *next == best) {
            return None;
        }
        let first = self.clients.iter().find(|client| client.fault.component != server.name)?;
        let cause = links
            .of_workload(server, server.id.clone(), self.kind, "RefusesClients")
            .means(format!("{} turns its clients away.", server.name))
            .fact(format!("{} failed with: {}", first.fault.object, first.words))
            .facts(self.said_by(server, links, logs))
            .since(self.clients.iter().filter_map(|client| client.fault.since).min());
        Some(cause.confirmed_by(links.command("logs", &server.id, &["--tail=50".to_owned()])))
    }

    fn signs(&self, server: &Workload<'_>, links: &Links<'_>, callees: &Callees<'_>, logs: &Logs) -> Signs {
        let calls_it = |client: &FaultDraft<'_>| {
            callees.get(&*client.fault.component).into_iter().flatten().any(|callee| callee.id == server.id)
        };
        let first_words = self.clients[0].words.to_lowercase();
        Signs {
            says_so_itself: self.said_by(server, links, logs).is_some(),
            is_called_or_named: self
                .clients
                .iter()
                .any(|client| calls_it(client) || client.words.contains(&server.id.name)),
            has_its_product_named: products(server).any(|product| first_words.contains(product)),
        }
    }

    /// A warning or a log line in which the server gives the same refusal, as a fact.
    fn said_by(&self, server: &Workload<'_>, links: &Links<'_>, logs: &Logs) -> Option<String> {
        let has_words = |text: &str| text.to_lowercase().contains(self.words);
        let mut warnings = server.pods.iter().flat_map(|pod| links.warnings(pod));
        if let Some(event) = warnings.find(|event| links.is_recent(event.last_timestamp) && has_words(&event.message)) {
            return Some(event.to_string());
        }
        let line = logs.get(&server.name)?.iter().rev().take(ENTRIES).find(|line| has_words(&line.text))?;
        Some(format!("{} logged: {}", server.name, links.redactor.mask(&line.text)))
    }
}
