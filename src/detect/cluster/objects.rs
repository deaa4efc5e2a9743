//! Decides which faults of a cluster's objects belong to an incident, and how much each weighs.

use std::collections::BTreeSet;

use crate::{
    detect::{
        episode::Episode,
        history::History,
        thresholds::{DAY_MS, LAG_MS, SOLID},
    },
    record::{
        Detail, Finding, Signal, Telemetry, Window,
        cluster::{Fault, Gravity},
    },
    text::some_of,
};

/// The weight of a start that may yet succeed.
const STARTING: f64 = 0.25;

/// The weight of a lesser fault that something else points at.
const BACKED: f64 = 0.6;

/// The weight of a grave setting with no date, which may always have been so.
const UNDATED: f64 = 0.5;

/// What is left of the weight of a fault that is older than a day, and that nothing points at.
const STALE: f64 = 0.25;

/// An object that says what is wrong with it is surer than any move of a series.
const STRENGTH: f64 = 6.0;
/// A fault from this long before an incident did not bring it about.
const OLD_MS: i64 = 6 * LAG_MS;
/// Controllers put many states right within this time, so a watch waits for it.
const SETTLING_MS: i64 = 20_000;

pub(crate) struct Objects<'a> {
    faults: &'a [Fault],
    telemetry: &'a Telemetry,
    now: i64,
}

impl<'a> Objects<'a> {
    pub(crate) fn of(telemetry: &'a Telemetry) -> Self {
        let now = telemetry.cluster.as_ref().map_or(0, |cluster| cluster.view.seen_at.as_millisecond());
        Self { faults: telemetry.examined.as_ref().map_or(&[], |examined| &examined.faults), telemetry, now }
    }

    fn age(&self, fault: &Fault) -> Option<i64> {
        fault.since.map(|since| self.now - since.as_millisecond())
    }

    /// The episode of the newest grave fault, if that began lately.
    pub(crate) fn new_grave_episode(&self, history: &History) -> Option<Episode> {
        let is_news =
            |fault: &&Fault| fault.gravity == Gravity::Grave && self.age(fault).is_some_and(|age| age <= OLD_MS);
        self.episode_among(self.faults.iter().filter(is_news), history)
    }

    /// The episode of any fault, however old or slight. It serves where nothing else shows an incident.
    pub(crate) fn any_episode(&self, history: &History) -> Option<Episode> {
        self.episode_among(self.faults.iter(), history)
    }

    fn episode_among(&self, faults: impl Iterator<Item = &'a Fault>, history: &History) -> Option<Episode> {
        let counts = |fault: &&Fault| fault.gravity > Gravity::Latent && (history.is_hindsight || self.is_due(fault));
        let is_fresh = |fault: &Fault| self.age(fault).is_none_or(|age| age <= OLD_MS);
        let precedence = |fault: &&Fault| (is_fresh(fault), fault.gravity, fault.waits_for.is_empty(), fault.since);
        let newest = faults.filter(counts).max_by_key(precedence)?;
        let start = newest.since.map_or(self.now, |since| since.as_millisecond()).min(self.now);
        Some(Episode { start, end: None, strength: STRENGTH, is_nameless: false })
    }

    /// A watch opens nothing for a start that may yet succeed, nor for what was broken long before it looked.
    fn is_due(&self, fault: &Fault) -> bool {
        fault.gravity > Gravity::Early && self.age(fault).is_none_or(|age| (SETTLING_MS..DAY_MS).contains(&age))
    }

    /// The faults that count in `window`, and a note on those that were there long before it. `others` are the findings
    /// of the other sources.
    pub(crate) fn findings(&self, window: Window, others: &[Finding]) -> (Vec<Finding>, Option<String>) {
        let alerted = self.telemetry.alerts.iter().filter_map(|alert| alert.component.as_deref());
        let named = others.iter().filter(|finding| finding.weight >= SOLID).filter_map(Finding::named_callee);
        let mut pointed_at: BTreeSet<&str> = alerted.chain(named).collect();
        pointed_at.extend(self.missed_by_failing_callers(others));
        let is_old = |fault: &Fault| {
            fault.since.is_some_and(|since| window.onset.as_millisecond() - since.as_millisecond() > OLD_MS)
        };
        let is_current = |fault: &&Fault| !is_old(fault) || pointed_at.contains(&*fault.component);
        // An old fault is news again when something new runs into it.
        let awaited: BTreeSet<&String> =
            self.faults.iter().filter(is_current).flat_map(|fault| &fault.waits_for).collect();
        let (current, old): (Vec<&Fault>, Vec<&Fault>) =
            self.faults.iter().partition(|fault| is_current(fault) || awaited.contains(&fault.component));
        let has_sure_one = current.iter().any(|fault| fault.gravity == Gravity::Grave);
        let mut findings = Vec::new();
        for fault in current {
            let is_backed = pointed_at.contains(&*fault.component) || awaited.contains(&fault.component);
            let mut weight = match fault.gravity {
                Gravity::Early if has_sure_one && fault.waits_for.is_empty() => continue,
                Gravity::Early => STARTING,
                Gravity::Latent | Gravity::Minor if is_backed => BACKED,
                Gravity::Latent => continue,
                Gravity::Minor => SOLID,
                Gravity::Grave if !is_backed && fault.since.is_none() => UNDATED,
                Gravity::Grave => 1.0,
            };
            if !is_backed && self.age(fault).is_some_and(|age| age > DAY_MS) {
                weight *= STALE;
            }
            findings.push(finding_of(fault, weight, window));
        }
        (findings, note("Broken since long before", old))
    }

    /// The components at whose address nothing answers, while one that calls them has errors.
    fn missed_by_failing_callers(&self, others: &[Finding]) -> Vec<&'a str> {
        let is_a_failure = |finding: &&Finding| {
            finding.weight >= SOLID && finding.signal == Signal::Errors && finding.named_callee().is_none()
        };
        let failing: BTreeSet<&String> = others.iter().filter(is_a_failure).map(|finding| &finding.component).collect();
        let missed = self.faults.iter().filter(|fault| fault.callers.iter().any(|caller| failing.contains(caller)));
        missed.map(|fault| fault.component.as_str()).collect()
    }

    /// What a reader should know of a cluster in which no incident was opened.
    pub(crate) fn remark(&self) -> Option<String> {
        note("Not yet, or no longer, taken for an incident", self.faults.iter().collect())
    }
}

fn finding_of(fault: &Fault, weight: f64, window: Window) -> Finding {
    Finding {
        component: fault.component.clone(),
        signal: fault.signal(),
        name: fault.object.to_string(),
        strength: STRENGTH,
        surprise: 0.0,
        weight,
        since: fault.since.unwrap_or(window.onset),
        detail: Detail::Object(Box::new(fault.clone())),
    }
}

fn note(subject: &str, faults: Vec<&Fault>) -> Option<String> {
    let sure = faults.into_iter().filter(|fault| fault.gravity > Gravity::Latent);
    let told =
        Vec::from_iter(BTreeSet::from_iter(sure.map(|fault| format!("{} on {}", fault.reason, fault.component))));
    (!told.is_empty()).then(|| format!("{subject}: {}.", some_of(&told, 5)))
}
