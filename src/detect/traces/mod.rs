//! Finds in traces where time is lost, which requests fail, and which calls appear or vanish.

pub(super) mod visit;

use std::collections::{BTreeMap, BTreeSet};

use self::visit::Visit;
use super::{
    buckets,
    episode::{self, Episode},
    statistics::{median, quantile, slowdown_multiple},
    thresholds::{FELT_MS, MAX_MULTIPLE, MIN_BASELINE, MOVED},
    time::timestamp,
};
use crate::{
    config::Redactor,
    record::{Detail, Finding, Measure, Points, Signal, Window},
    text::clip,
};

pub(super) struct Traces<'a> {
    pub(super) visits: &'a [Visit<'a>],
    pub(super) window: Window,
    pub(super) redactor: &'a Redactor,
}

/// The visits of the baseline, and those of the incident.
#[derive(Default)]
struct Sides<'a> {
    before: Vec<&'a Visit<'a>>,
    during: Vec<&'a Visit<'a>>,
}

impl<'a> Sides<'a> {
    fn all(&self) -> impl Iterator<Item = &'a Visit<'a>> {
        self.before.iter().chain(&self.during).copied()
    }
}

/// What is being compared: one measure of one operation or call.
struct Subject<'a> {
    component: &'a str,
    name: &'a str,
    measure: Measure,
}

impl<'a> Traces<'a> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for ((component, operation), sides) in self.by(|visit| Some((visit.component, visit.span.operation()))) {
            let name = &operation_name(operation, self.redactor);
            let own_time = Subject { component, name, measure: Measure::OwnTime };
            findings.extend(self.slowdown(own_time, &sides, |visit| visit.own_ms));
            let failures = Subject { component, name, measure: Measure::Failures };
            findings.extend(self.share(failures, &sides, |visit| visit.span.failed));
            let mut callees = BTreeSet::new();
            callees.extend(sides.all().flat_map(|visit| visit.callees.iter()));
            for callee in callees {
                let calls = Subject { component, name: &format!("{name} to {callee}"), measure: Measure::Calls };
                findings.extend(self.share(calls, &sides, |visit| visit.callees.contains(callee)));
            }
        }
        let transits = self.transits(&findings);
        findings.extend(transits);
        findings
    }

    /// Groups the visits by `key`, and keeps the groups that have some on both sides of the onset.
    fn by<K: Ord>(&self, key: impl Fn(&'a Visit<'a>) -> Option<K>) -> BTreeMap<K, Sides<'a>> {
        let mut groups: BTreeMap<K, Sides<'a>> = BTreeMap::new();
        for visit in self.visits.iter().filter(|visit| visit.span.start <= self.window.end.as_millisecond()) {
            let Some(key) = key(visit) else { continue };
            let sides = groups.entry(key).or_default();
            if visit.span.start < self.window.onset.as_millisecond() {
                sides.before.push(visit);
            } else {
                sides.during.push(visit);
            }
        }
        groups.retain(|_, sides| !sides.before.is_empty() && !sides.during.is_empty());
        groups
    }

    /// Time lost between a caller and its callee is the fault of whichever end the slow calls have in common.
    fn transits(&self, own: &[Finding]) -> Vec<Finding> {
        let calls = self.transits_by_caller();
        // Each slow call of an end speaks against it, and each calm one for it.
        let mut against_caller: BTreeMap<&str, i32> = BTreeMap::new();
        let mut against_callee: BTreeMap<&str, i32> = BTreeMap::new();
        for (caller, finding) in &calls {
            let vote = if finding.moved() { 1 } else { -1 };
            *against_caller.entry(caller).or_default() += vote;
            *against_callee.entry(&finding.component).or_default() += vote;
        }
        let all = calls.iter().map(|(_, finding)| finding).chain(own);
        let slowdowns = all.filter(|finding| finding.moved() && finding.signal == Signal::Latency);
        let slow: BTreeSet<&str> = slowdowns.map(|finding| finding.component.as_str()).collect();

        let mut findings = Vec::new();
        for (caller, finding) in &calls {
            let votes_on_caller = against_caller[caller] + i32::from(slow.contains(caller));
            let is_callers = finding.moved() && votes_on_caller > against_callee[finding.component.as_str()];
            let component = if is_callers { caller } else { finding.component.as_str() };
            findings.push(Finding { component: component.to_owned(), ..finding.clone() });
        }
        findings
    }

    /// For each call, its caller and the finding of its time in transit, which is filed under the callee.
    fn transits_by_caller(&self) -> Vec<(&'a str, Finding)> {
        let mut calls = Vec::new();
        for ((caller, callee), sides) in self.by(|visit| Some((visit.transit_ms.and(visit.caller)?, visit.component))) {
            let transit =
                Subject { component: callee, name: &format!("{caller} to {callee}"), measure: Measure::Transit };
            if let Some(finding) = self.slowdown(transit, &sides, |visit| visit.transit_ms.unwrap_or_default()) {
                calls.push((caller, finding));
            }
        }
        calls
    }

    fn slowdown(&self, subject: Subject<'_>, sides: &Sides<'_>, time: fn(&Visit<'_>) -> f64) -> Option<Finding> {
        let mut before: Vec<f64> = sides.before.iter().map(|visit| time(visit)).collect();
        let mut during: Vec<f64> = sides.during.iter().map(|visit| time(visit)).collect();
        let usual = median(&mut before);
        let level = median(&mut during);
        let multiple = slowdown_multiple(usual, level, quantile(&mut before, 0.75) - usual, FELT_MS);
        // One slow request may be a pause for garbage collection.
        let trust = during.len() as f64 / (during.len() as f64 + 0.5);
        let example = sides.during.iter().find(|visit| time(visit) >= level)?;
        let strength = if multiple > MOVED { multiple.log2() * trust } else { 0.0 };
        let over_time = if strength > 0.0 { self.over_time(sides, time, median) } else { Points::new() };
        Some(Finding { strength, ..finding(subject, usual, level, sides, example, over_time) })
    }

    /// A share of requests that moved by more than chance allows, and at least halved or came from nothing.
    fn share(&self, subject: Subject<'_>, sides: &Sides<'_>, has: impl Fn(&Visit<'_>) -> bool) -> Option<Finding> {
        let hits_before = sides.before.iter().filter(|visit| has(visit)).count() as f64;
        let hits_during = sides.during.iter().filter(|visit| has(visit)).count() as f64;
        let all_before = sides.before.len() as f64;
        let all_during = sides.during.len() as f64;
        let before = hits_before / all_before;
        let during = hits_during / all_during;

        // This is the z-test of two proportions.
        let pooled = (hits_before + hits_during) / (all_before + all_during);
        let sigmas = (during - before).abs() / (pooled * (1.0 - pooled) * (1.0 / all_before + 1.0 / all_during)).sqrt();
        let is_large = match subject.measure {
            Measure::Failures => during >= 2.0 * before,
            _ => during <= before / 2.0 || hits_before == 0.0,
        };
        let has_moved = is_large && sigmas >= MOVED;
        if !has_moved {
            return None;
        }

        let example = sides.during.iter().find(|visit| has(visit) == (during > before))?;
        let percent = |hits: &mut [f64]| 100.0 * hits.iter().sum::<f64>() / hits.len() as f64;
        let over_time = self.over_time(sides, |visit| f64::from(has(visit)), percent);
        let strength = sigmas.min(MAX_MULTIPLE).log2();
        Some(Finding { strength, ..finding(subject, 100.0 * before, 100.0 * during, sides, example, over_time) })
    }

    fn over_time(
        &self,
        sides: &Sides<'_>,
        value: impl Fn(&Visit<'_>) -> f64,
        summary: fn(&mut [f64]) -> f64,
    ) -> Points {
        let points: Points = sides.all().map(|visit| (visit.span.start, value(visit))).collect();
        buckets::summed_up(&points, self.window.onset.as_millisecond(), summary)
    }
}

/// An operation as a finding names it.
pub(super) fn operation_name(operation: &str, redactor: &Redactor) -> String {
    clip(&redactor.mask(operation).replace(['\n', '\r'], " "), 120).to_owned()
}

fn finding(
    subject: Subject<'_>,
    before: f64,
    during: f64,
    sides: &Sides<'_>,
    example: &Visit<'_>,
    over_time: Points,
) -> Finding {
    let Subject { component, name, measure } = subject;
    let span = example.span;
    let id = |id: &str| {
        id.chars().filter(|c| c.is_ascii_alphanumeric() || "+/=-_".contains(*c)).take(64).collect::<String>()
    };
    let trace = id(span.trace());
    let span_id = id(span.id());
    let start = timestamp(span.start);
    Finding {
        component: component.to_owned(),
        signal: if matches!(measure, Measure::OwnTime | Measure::Transit) { Signal::Latency } else { Signal::Errors },
        name: name.to_owned(),
        strength: 0.0,
        surprise: 0.0,
        weight: 0.0,
        since: start,
        detail: Detail::Spans {
            measure,
            before,
            during,
            requests: [sides.before.len(), sides.during.len()],
            over_time,
            example: format!("trace_id={trace} span_id={span_id} start={start} duration_ms={:.1}", span.duration_ms),
        },
    }
}

/// For each component, the stretch in which its requests lost far more time than ever before.
pub(super) fn episodes(visits: &[Visit<'_>]) -> Vec<Episode> {
    let mut components: BTreeMap<&str, Vec<&Visit<'_>>> = BTreeMap::new();
    for visit in visits {
        components.entry(visit.component).or_default().push(visit);
    }
    let usual_transit = quantile(&mut Vec::from_iter(visits.iter().filter_map(|visit| visit.transit_ms)), 0.25);

    let mut episodes = Vec::new();
    for own in components.values() {
        let own_times: Points = own.iter().map(|visit| (visit.span.start, visit.own_ms)).collect();
        episodes.extend(slow_episode(own_times));

        let mut transits: Points = own.iter().filter_map(|visit| Some((visit.span.start, visit.transit_ms?))).collect();
        let Some(&(first_time, first_transit)) = transits.first() else { continue };
        // A component that is rarely called has too short a baseline, so it borrows the usual transit of the others.
        transits.splice(..0, [(first_time, usual_transit.max(first_transit)); MIN_BASELINE]);
        episodes.extend(slow_episode(transits));
    }
    episodes
}

fn slow_episode(durations: Points) -> Option<Episode> {
    let (times, values): (Vec<i64>, Vec<f64>) = durations.into_iter().unzip();
    let multiple = |usual, level, spread, _| slowdown_multiple(usual, level, spread, FELT_MS);
    episode::strongest_harm(&values, multiple)?.longer_than_a_pause(&times)
}
