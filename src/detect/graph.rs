//! Who calls whom.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::Telemetry;

#[derive(Debug, Default)]
pub(crate) struct CallGraph {
    callees: BTreeMap<String, BTreeSet<String>>,
    callers: BTreeMap<String, BTreeSet<String>>,
}

impl CallGraph {
    /// The stated topology, the calls in traces, and the edges that have series of their own.
    pub(super) fn new(telemetry: &Telemetry, traced: &[(String, String)]) -> Self {
        let stated = telemetry.calls.iter().chain(traced).map(|(caller, callee)| (caller, callee));
        let measured = telemetry.series.iter().filter_map(|series| Some((series.caller.as_ref()?, &series.component)));
        let mut graph = Self::default();
        for (caller, callee) in stated.chain(measured).filter(|(caller, callee)| caller != callee) {
            graph.callees.entry(caller.clone()).or_default().insert(callee.clone());
            graph.callers.entry(callee.clone()).or_default().insert(caller.clone());
        }
        graph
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

    /// What `from` calls, going on past each component for which `through` holds.
    pub(crate) fn below<'a>(&'a self, from: &str, through: impl Fn(&'a str) -> bool) -> BTreeSet<&'a str> {
        reach(&self.callees, from, through)
    }

    /// The same, for those that call `from`.
    pub(super) fn above<'a>(&'a self, from: &str, through: impl Fn(&'a str) -> bool) -> BTreeSet<&'a str> {
        reach(&self.callers, from, through)
    }
}

fn reach<'a>(
    edges: &'a BTreeMap<String, BTreeSet<String>>,
    from: &str,
    through: impl Fn(&'a str) -> bool,
) -> BTreeSet<&'a str> {
    let neighbours = |name: &str| edges.get(name).into_iter().flatten().map(String::as_str);
    let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(neighbours(from)));
    while let Some(component) = next.pop() {
        if component != from && reached.insert(component) && through(component) {
            next.extend(neighbours(component));
        }
    }
    reached
}
