//! Works out whom a complaint about a failed call is about: by a name, a part of one, or an address.
//!
//! The *witness* is the component that logged the complaint.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    callee::{
        CALL_FAILED, LOOKUP_FAILED, NO_SUCH_NAME, UNREACHABLE, last_address, upstream_in, without_clients,
        without_routes,
    },
    calls::CallGraph,
    instances::workload_of_pod,
    names::{Stems, of_host},
    products,
};
use crate::{
    config::{Config, NAMES, Product, Reason, Role, words},
    record::{FailedCall, Said, Signal, Telemetry},
    text::letters,
};

/// The component that stands for a resolver with no telemetry.
const RESOLVER: &str = "DNS";
/// A part of a name is matched among this many of the nearest callees.
const NEAREST: usize = 200;

// The votes that each kind of evidence gives a component for being the one that was called.
const FOR_WHOLE_NAME: f64 = 3.0;
const FOR_PORT: f64 = 3.0;
const FOR_STEM: f64 = 2.0;
const FOR_START_OF_STEM: f64 = 1.0;
const FOR_KNOWN_CALL: f64 = 0.3;

/// The names and addresses by which components may be called.
pub(crate) struct Directory<'a> {
    graph: &'a CallGraph,
    /// By their letters and digits in lower case.
    names: BTreeMap<String, &'a str>,
    /// Some of those that the graph does not have.
    unmapped: Vec<&'a str>,
    stems: Stems,
    /// From the `instance` labels of series.
    hosts: BTreeMap<&'a str, &'a str>,
    /// By `host:port`.
    addresses: &'a BTreeMap<String, String>,
    /// The components that are a known product.
    products: Vec<(&'a str, &'a Product)>,
    /// From what each logged as it started.
    pub(crate) ports: BTreeMap<&'a str, BTreeSet<u16>>,
    /// Those whose log has no sign of work during the incident.
    pub(crate) idle: BTreeSet<&'a str>,
}

impl<'a> Directory<'a> {
    pub(crate) fn new(telemetry: &'a Telemetry, graph: &'a CallGraph, config: &'a Config) -> Self {
        let measured = telemetry.series.iter().map(|series| &series.component).chain(telemetry.logs.keys());
        let all: BTreeSet<&str> = measured.map(String::as_str).chain(graph.components()).collect();
        let products = telemetry
            .products
            .keys()
            .filter_map(|name| Some((name.as_str(), products::of_component(telemetry, name, config)?)));
        Self {
            graph,
            unmapped: all.iter().copied().filter(|name| !graph.has(name)).take(NEAREST).collect(),
            stems: Stems::among(&all),
            names: all.into_iter().map(|name| (letters(name), name)).collect(),
            hosts: components_by_host(telemetry),
            addresses: &telemetry.addresses,
            products: products.collect(),
            ports: BTreeMap::new(),
            idle: BTreeSet::new(),
        }
    }

    /// The call to a known product that an error tells of, by that product's words or its driver's name, and the kind
    /// of fault if the words say. Of several such servers it is the one that is named, or else the one that is no
    /// replica.
    pub(crate) fn product_call(&self, witness: &str, entry: &str) -> Option<(FailedCall, Option<Signal>)> {
        let message = without_routes(entry);
        let by_driver = self.servers_for(witness).find(|(_, product)| product.clients.is_in(&message));
        let by_fault = || self.servers_for(witness).find(|(_, product)| product.fault_in_log(&message).is_some());
        let (_, product) = by_driver.or_else(by_fault)?;
        let server = self.server_of(product, witness, &message)?;
        let signal = product.fault_in_log(&message).map(|fault| fault.signal);
        let unreachable = signal.is_none() && UNREACHABLE.is_match(&message);
        Some((FailedCall { callee: Some(server.to_owned()), unreachable }, signal))
    }

    /// The components of known products that `witness` may be a client of: no proxy, and none of its own product.
    fn servers_for(&self, witness: &str) -> impl Iterator<Item = (&'a str, &'a Product)> {
        let own = self.products.iter().find(|(name, _)| *name == witness).map(|(_, product)| &product.name);
        self.products
            .iter()
            .copied()
            .filter(move |(_, product)| own != Some(&product.name) && product.role != Some(Role::Proxy))
    }

    fn server_of(&self, product: &Product, witness: &str, message: &str) -> Option<&'a str> {
        let of_product = self.servers_for(witness).filter(|(_, other)| other.name == product.name);
        let mut servers: Vec<&str> = of_product.map(|(name, _)| name).collect();
        if servers.len() > 1 {
            let named = self.spelled_out(witness, message).rfind(|name| servers.contains(name));
            match named {
                Some(named) => servers.retain(|name| *name == named),
                None => servers.retain(|name| !is_replica(name)),
            }
        }
        let [only] = servers[..] else { return None };
        Some(only)
    }

    /// `None` if the entry tells of no failed call. `status` is that of a request which `witness` served.
    pub(crate) fn failed_call(
        &self,
        witness: &str,
        said: &Said,
        status: Option<u16>,
        reason: Option<&Reason>,
    ) -> Option<FailedCall> {
        let message = without_clients(&said.whole());
        if NO_SUCH_NAME.is_match(&message) {
            return Some(self.unknown_name(witness, &message));
        }
        if LOOKUP_FAILED.is_match(&message) {
            return self.call_to_resolver(witness);
        }
        let unreachable = UNREACHABLE.is_match(&message) || reason.is_some_and(|reason| reason.unreachable);
        // A proxy's line for a request that failed names its upstream, and says no more.
        let is_passed_on = status >= Some(500) && (said.called.is_some() || upstream_in(&message).is_some());
        let is_sure = unreachable || is_passed_on || CALL_FAILED.is_match(&message);
        if !is_sure && reason.is_none() {
            return self.call_behind_route(witness, said.route.as_deref().unwrap_or(&message), status?);
        }
        let message = upstream_in(&message).map_or_else(|| without_routes(&message), |host| format!("://{host}"));
        let known = self.best_match(witness, &message).map(str::to_owned);
        let callee = known.or_else(|| self.unmonitored(witness, &message));
        // A server logs that it has turned a client away in the same words as the client does.
        let is_a_server =
            self.products.iter().any(|(name, product)| *name == witness && product.role == Some(Role::Store));
        (is_sure || !is_a_server).then_some(FailedCall { callee, unreachable })
    }

    fn call_to_resolver(&self, witness: &str) -> Option<FailedCall> {
        let resolver = self.names.iter().find(|(key, _)| key.contains("dns")).map_or(RESOLVER, |(_, name)| name);
        (resolver != witness).then(|| FailedCall { callee: Some(resolver.to_owned()), unreachable: false })
    }

    /// A proxy's route often holds the name of what stands behind it, and these statuses say that it did not answer.
    fn call_behind_route(&self, witness: &str, message: &str, status: u16) -> Option<FailedCall> {
        if !matches!(status, 404 | 502..=504) {
            return None;
        }
        let route = message.split([' ', '"']).find(|word| word.starts_with('/'))?;
        let callee = self.best_match(witness, route)?;
        Some(FailedCall { callee: Some(callee.to_owned()), unreachable: false })
    }

    /// Where nothing has the name that was looked up, the fault is with whoever asked for it: the witness, or a callee
    /// whose error the witness passes on.
    fn unknown_name(&self, witness: &str, message: &str) -> FailedCall {
        let message = without_routes(message);
        if let Some(callee) = self.spelled_out(witness, &message).next_back() {
            return FailedCall { callee: Some(callee.to_owned()), unreachable: true };
        }
        let asker = last_address(&message).and_then(|address| {
            let rest = message.replace(&address.with_port()?, "").replace(address.host, "");
            self.best_match(witness, &rest).filter(|name| !letters(address.host).contains(&self.stems.of(name)))
        });
        FailedCall { callee: asker.map(str::to_owned), unreachable: false }
    }

    /// The components whose whole name stands in the text as a host or as a name that is no plain word.
    fn spelled_out<'t>(&'t self, witness: &'t str, text: &'t str) -> impl DoubleEndedIterator<Item = &'a str> + 't {
        let tokens = text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
        let named = tokens.filter_map(|token| {
            let label = token.split('.').next().map(|label| workload_of_pod(label).unwrap_or(label))?;
            self.hosts.get(token).or(self.names.get(&letters(token))).or(self.names.get(&letters(label))).copied()
        });
        named.filter(move |name| self.may_be_called(witness, name))
    }

    /// A line may also name the component that wrote it, and the one whose request it was serving.
    fn may_be_called(&self, witness: &str, name: &str) -> bool {
        name != witness && (!self.graph.calls(name, witness) || self.graph.calls(witness, name))
    }

    /// The component for which most speaks. An address counts for more than a name, and a name than a part of one.
    fn best_match(&self, witness: &str, text: &str) -> Option<&'a str> {
        let address = last_address(text);
        if let Some(address) = address {
            if let Some(addressed) = self.spelled_out(witness, address.host).next() {
                return Some(addressed);
            }
            if let Some(listener) = address.spellings().find_map(|whole| self.addresses.get(&whole)) {
                return (listener != witness).then_some(listener.as_str());
            }
        }
        let votes = self.votes(witness, text, address.and_then(|address| address.port));
        self.names.get(&letters(sole_leader(&votes)?)).copied()
    }

    fn votes(&self, witness: &str, text: &str, port: Option<u16>) -> BTreeMap<&'a str, f64> {
        let mut votes = BTreeMap::new();
        // A wrapped error ends with its innermost cause, so a later name wins a tie.
        for (place, name) in self.spelled_out(witness, text).enumerate() {
            votes.insert(name, FOR_WHOLE_NAME + 0.01 * place.min(20) as f64);
        }
        let stems = self.stems_in(text);
        for name in self.nearest(witness) {
            let hints = self.votes_by_stem_and_port(name, &stems, port);
            if hints > 0.0 {
                let for_call = if self.graph.calls(witness, name) { FOR_KNOWN_CALL } else { 0.0 };
                *votes.entry(name).or_default() += hints + for_call;
            }
        }
        // One that said it listens elsewhere is not the one that was dialled.
        let listens_elsewhere =
            |name: &str| port.zip(self.ports.get(name)).is_some_and(|(port, own)| !own.contains(&port));
        votes.retain(|name, votes| *votes >= FOR_WHOLE_NAME || !listens_elsewhere(name));
        // Several may listen on one port, and those that go on serving are not the one that cannot be reached.
        let may_be_dialled = |name: &str| port.is_some_and(|port| self.listens_on(name, port));
        if UNREACHABLE.is_match(text) && votes.keys().any(|name| may_be_dialled(name) && self.idle.contains(name)) {
            let is_named = |name: &str| self.spelled_out(witness, text).any(|named| named == name);
            votes.retain(|name, _| !may_be_dialled(name) || self.idle.contains(name) || is_named(name));
        }
        votes
    }

    /// The stem of each word of a text, and of each part of a word.
    fn stems_in(&self, text: &str) -> BTreeSet<String> {
        let mut stems = BTreeSet::new();
        for token in text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)) {
            stems.insert(self.stems.of(token));
            stems.extend(token.split(['-', '_']).map(|part| self.stems.of(part)));
        }
        stems
    }

    fn votes_by_stem_and_port(&self, name: &str, stems: &BTreeSet<String>, port: Option<u16>) -> f64 {
        let stem = self.stems.of(name);
        let is_its_start = |part: &String| part.len() >= 5 && stem.starts_with(part.as_str());
        let by_name = if stems.contains(&stem) && !stem.is_empty() {
            FOR_STEM
        } else if stems.iter().any(is_its_start) {
            FOR_START_OF_STEM
        } else {
            0.0
        };
        let by_port = match port {
            Some(port) if self.listens_on(name, port) => FOR_PORT,
            // One that never said where it listens may listen there.
            Some(_) if !self.ports.contains_key(name) => by_name,
            _ => 0.0,
        };
        by_name + by_port
    }

    /// What `witness` calls, however indirectly, and whatever the graph knows nothing of.
    fn nearest(&self, witness: &str) -> Vec<&'a str> {
        let mut near = self.graph.nearest_below(witness, NEAREST);
        if self.graph.has(witness) {
            near.extend(&self.unmapped);
        } else {
            near.extend(self.names.values().take(NEAREST).filter(|name| **name != witness));
        }
        near
    }

    fn listens_on(&self, name: &str, port: u16) -> bool {
        let is_usual = NAMES.on_port(port).any(|product| letters(name).contains(product));
        self.ports.get(name).is_some_and(|own| own.contains(&port)) || is_usual
    }

    /// A host that the telemetry does not know, such as a vendor's. A bare number may be any known callee, so it stands
    /// alone only if there are none, or if their addresses are known.
    fn unmonitored(&self, witness: &str, text: &str) -> Option<String> {
        let address = last_address(text)?;
        if address.host.starts_with(|c: char| c.is_ascii_digit()) || address.host == "localhost" {
            let is_placed = |callee: &str| {
                self.graph.is_assumed(witness, callee) || self.addresses.values().any(|name| name == callee)
            };
            let is_local = ["localhost", "127.0.0.1"].contains(&address.host);
            let stands_alone =
                self.graph.callees(witness).next().is_none() || is_local && self.graph.callees(witness).all(is_placed);
            return address.with_port().filter(|_| stands_alone);
        }
        let name = of_host(address.host);
        (!self.names.contains_key(&letters(name))).then(|| name.to_lowercase())
    }
}

fn components_by_host(telemetry: &Telemetry) -> BTreeMap<&str, &str> {
    let mut hosts = BTreeMap::new();
    for series in &telemetry.series {
        let Some(instances) = &series.placement.instance else { continue };
        for (host, _port) in instances.split(' ').filter_map(|instance| instance.split_once(':')) {
            hosts.insert(host, series.component.as_str());
        }
    }
    hosts
}

/// The one with the most votes. `None` for a tie.
fn sole_leader<'a>(votes: &BTreeMap<&'a str, f64>) -> Option<&'a str> {
    let most = votes.values().copied().fold(0.0, f64::max);
    let mut leaders = votes.iter().filter(|(_, votes)| **votes == most);
    let (leader, _) = leaders.next()?;
    leaders.next().is_none().then_some(*leader)
}

fn is_replica(name: &str) -> bool {
    let is_its_word =
        |word: &str| ["replica", "standby", "slave", "secondary"].contains(&word.trim_end_matches(char::is_numeric));
    words(name).split(' ').any(is_its_word)
}
