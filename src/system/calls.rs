//! Who calls whom.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use super::{names::host_in, products};
use crate::{
    config::{Config, Role, Rules},
    record::{Series, Telemetry},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct CallGraph {
    callees: BTreeMap<String, BTreeSet<String>>,
    callers: BTreeMap<String, BTreeSet<String>>,
    /// The callees that only an error has put on the map.
    complained_of: BTreeSet<String>,
    /// The calls that only the roles of products suggest.
    assumed: BTreeMap<String, BTreeSet<String>>,
}

impl CallGraph {
    /// The stated topology, and the edges that have series of their own.
    pub(crate) fn new(telemetry: &Telemetry) -> Self {
        let configured = telemetry.examined.iter().flat_map(|examined| &examined.calls);
        let stated = telemetry.calls.iter().chain(configured).map(|(caller, callee)| (caller, callee));
        let measured = telemetry.series.iter().filter_map(|series| Some((series.caller.as_ref()?, &series.component)));
        let mut graph = Self::default();
        for (caller, callee) in stated.chain(measured) {
            graph.add(caller, callee);
        }
        graph
    }

    pub(crate) fn add(&mut self, caller: &str, callee: &str) {
        if caller != callee && !self.calls(caller, callee) {
            self.callees.entry(caller.to_owned()).or_default().insert(callee.to_owned());
            self.callers.entry(callee.to_owned()).or_default().insert(caller.to_owned());
        }
    }

    /// Where nothing says, a proxy may call any service, and any service may call a database, a cache or a queue.
    pub(crate) fn assume_by_role(&mut self, telemetry: &Telemetry, config: &Config) {
        // Among more calls than this, "any" says too little to be worth its cost.
        const MOST_CALLS: usize = 2000;
        let role = |name: &str| products::of_component(telemetry, name, config).and_then(|product| product.role);
        let with_role = |wanted| Vec::from_iter(telemetry.products.keys().filter(|name| role(name) == Some(wanted)));
        let proxies = with_role(Role::Proxy);
        let mut stores = with_role(Role::Store);
        if proxies.is_empty() && stores.is_empty() {
            return;
        }
        let services: BTreeSet<&String> = serving(telemetry, config).filter(|name| role(name).is_none()).collect();

        // Nothing is assumed of a proxy whose callees are known, or of a store whose callers are. A callee that is known
        // only by its address may be any service.
        let is_mapped =
            |proxy: &str| self.callees.contains_key(proxy) && self.callees(proxy).all(|name| host_in(name).is_none());
        let (mapped_proxies, proxies): (Vec<_>, Vec<_>) = proxies.into_iter().partition(|proxy| is_mapped(proxy));
        stores.retain(|store| !self.callers.contains_key(*store));
        if services.len() * (proxies.len() + stores.len()) > MOST_CALLS {
            return;
        }
        let outermost: Vec<_> =
            services.iter().chain(&mapped_proxies).filter(|name| !self.callers.contains_key(**name)).collect();
        for proxy in &proxies {
            for callee in &outermost {
                self.assume(proxy, callee);
            }
        }
        for service in &services {
            for store in &stores {
                self.assume(service, store);
            }
        }
    }

    fn assume(&mut self, caller: &str, callee: &str) {
        self.add(caller, callee);
        self.assumed.entry(caller.to_owned()).or_default().insert(callee.to_owned());
    }

    pub(crate) fn is_assumed(&self, caller: &str, callee: &str) -> bool {
        self.assumed.get(caller).is_some_and(|callees| callees.contains(callee))
    }

    /// Adds a call that an error tells of.
    pub(crate) fn add_complaint(&mut self, caller: &str, callee: &str) {
        if !self.has(callee) {
            self.complained_of.insert(callee.to_owned());
        }
        self.add(caller, callee);
        if let Some(assumed) = self.assumed.get_mut(caller) {
            assumed.remove(callee);
        }
    }

    pub(crate) fn is_only_complained_of(&self, component: &str) -> bool {
        self.complained_of.contains(component) && !self.callees.contains_key(component)
    }

    pub(crate) fn calls(&self, caller: &str, callee: &str) -> bool {
        self.callees.get(caller).is_some_and(|callees| callees.contains(callee))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.callees.is_empty()
    }

    pub(crate) fn callees(&self, component: &str) -> impl Iterator<Item = &str> {
        self.callees.get(component).into_iter().flatten().map(String::as_str)
    }

    pub(crate) fn callers(&self, component: &str) -> impl Iterator<Item = &str> {
        self.callers.get(component).into_iter().flatten().map(String::as_str)
    }

    pub(crate) fn components(&self) -> impl Iterator<Item = &str> {
        self.callees.keys().chain(self.callers.keys()).map(String::as_str)
    }

    pub(crate) fn has(&self, component: &str) -> bool {
        self.callees.contains_key(component) || self.callers.contains_key(component)
    }

    /// What `from` calls, however indirectly.
    pub(crate) fn below(&self, from: &str) -> BTreeSet<&str> {
        reach(&self.callees, from, usize::MAX, |_| true).into_iter().collect()
    }

    /// These components and all that they call. Each call is followed once, however many of them lead to it.
    pub(crate) fn with_all_below<'a>(&'a self, tops: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut next = Vec::from_iter(tops);
        while let Some(component) = next.pop() {
            if reached.insert(component) {
                next.extend(self.callees(component));
            }
        }
        reached
    }

    /// What `from` calls, going on only past each component for which `through` holds.
    pub(crate) fn below_through(&self, from: &str, through: impl Fn(&str) -> bool) -> Vec<&str> {
        reach(&self.callees, from, usize::MAX, through)
    }

    /// What calls `from`, however indirectly.
    pub(crate) fn above(&self, from: &str) -> BTreeSet<&str> {
        reach(&self.callers, from, usize::MAX, |_| true).into_iter().collect()
    }

    /// The first `most` of what `from` calls, the nearest first.
    pub(crate) fn nearest_below(&self, from: &str, most: usize) -> Vec<&str> {
        reach(&self.callees, from, most, |_| true)
    }

    /// All that `from` calls itself, and a few beyond each component for which `through` holds.
    pub(crate) fn callees_through(&self, from: &str, through: impl Fn(&str) -> bool) -> Vec<&str> {
        const BEYOND: usize = 100;
        reach(&self.callees, from, self.callees(from).count() + BEYOND, through)
    }
}

/// The components that show signs of serving requests: a count of them, a symptom, or a log.
fn serving<'a>(telemetry: &'a Telemetry, config: &Config) -> impl Iterator<Item = &'a String> {
    let is_of_requests = |series: &&Series| {
        let (meaning, _) = Rules(config).read(&series.metric);
        meaning.is_some_and(|meaning| meaning.requests || meaning.signal.is_symptom())
    };
    telemetry.series.iter().filter(is_of_requests).map(|series| &series.component).chain(telemetry.logs.keys())
}

/// The first `most` components that the edges lead to, the nearest first.
fn reach<'a>(
    edges: &'a BTreeMap<String, BTreeSet<String>>,
    from: &str,
    most: usize,
    through: impl Fn(&str) -> bool,
) -> Vec<&'a str> {
    let mut reached = Vec::new();
    let mut seen = HashSet::from([from]);
    let mut next = VecDeque::from([from]);
    while let Some(component) = next.pop_front() {
        for neighbour in edges.get(component).into_iter().flatten().map(String::as_str) {
            if reached.len() == most {
                return reached;
            }
            if seen.insert(neighbour) {
                reached.push(neighbour);
                if through(neighbour) {
                    next.push_back(neighbour);
                }
            }
        }
    }
    reached
}
