//! Lets the files of an incident spell one component differently, and says so when a name matches nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    record::Telemetry,
    source::flink::is_exported_as,
    text::{letters, some_of},
};

/// `Cart-API` in `topology.csv` becomes the `cart_api` of the metrics, unless two measured names look that alike.
pub(in crate::source) fn reconcile(telemetry: &mut Telemetry) {
    let mut known = Spellings::default();
    for series in &telemetry.series {
        known.add(&series.component);
    }
    // All are respelled before any is added, so that two which only look like each other stay apart.
    for condition in &mut telemetry.conditions {
        known.respell(&mut condition.component);
    }
    for condition in &telemetry.conditions {
        known.add(&condition.component);
    }
    // Each of several sources has been through this already, and another source may know the names that one did not.
    let outdated = std::mem::take(&mut telemetry.unmatched);
    telemetry.notes.retain(|note| !outdated.contains(note));
    for (mut component, lines) in std::mem::take(&mut telemetry.logs) {
        known.respell(&mut component);
        known.add(&component);
        telemetry.add_log(component, lines);
    }
    for (mut component, spans) in std::mem::take(&mut telemetry.spans) {
        known.respell(&mut component);
        known.add(&component);
        telemetry.spans.entry(component).or_default().absorb(spans);
    }
    let callers = telemetry.series.iter_mut().filter_map(|series| series.caller.as_mut());
    let calls = telemetry.calls.iter_mut().flat_map(|(caller, callee)| [caller, callee]);
    let changes = telemetry.changes.iter_mut().flatten().map(|change| &mut change.component);
    let alerts = telemetry.alerts.iter_mut().filter_map(|alert| alert.component.as_mut());
    let mut unmatched = BTreeSet::new();
    for name in callers.chain(calls).chain(changes).chain(alerts) {
        if !known.respell(name) {
            unmatched.insert(name.clone());
        }
    }
    // A cluster knows more names, and gives them only once it is examined.
    if !unmatched.is_empty() && telemetry.cluster.is_none() {
        let note = format!(
            "These are named in the data, but have no metrics or logs: {}.",
            some_of(&Vec::from_iter(unmatched), 5)
        );
        telemetry.unmatched.push(note.clone());
        telemetry.notes.push(note);
    }
}

#[derive(Default)]
struct Spellings(BTreeMap<String, BTreeSet<String>>);

impl Spellings {
    fn add(&mut self, name: &str) {
        self.0.entry(letters(name)).or_default().insert(name.to_owned());
    }

    /// Whether the name is known, once respelled.
    fn respell(&self, name: &mut String) -> bool {
        let alike = self.0.get(&letters(name));
        if alike.is_some_and(|alike| alike.contains(name)) {
            return true;
        }
        let by_letters = alike.filter(|alike| alike.len() == 1).and_then(BTreeSet::first);
        let Some(known) = by_letters.or_else(|| self.as_exported(name)) else { return false };
        name.clone_from(known);
        true
    }

    /// The only known name that Flink's metrics may have made of this one.
    fn as_exported(&self, name: &str) -> Option<&String> {
        let mut fitting = self.0.values().flatten().filter(|known| is_exported_as(name, known));
        fitting.next().filter(|_| fitting.next().is_none())
    }
}
