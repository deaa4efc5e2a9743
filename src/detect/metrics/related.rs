//! Finds, for each series, the others that it must be read with: its limit, its requests, the instance before it.

use foldhash::HashMap;

use crate::{
    config::{Meaning, Rules, words},
    detect::thresholds::SUSTAINED,
    record::{Series, Signal},
};

/// What is known of one series beyond its own points. Other series are given by their place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Related {
    /// `None` for a series that says nothing about health.
    pub(crate) meaning: Option<Meaning>,
    /// It has no meaning because its name is that of a limit, a version or the like, and no rule of the user's says so.
    pub(crate) is_setting: bool,
    /// For a new instance, the same series of an older one, whose past stands in for its own.
    pub(crate) predecessor: Option<usize>,
    /// For errors and availability, the requests that they are a share of.
    pub(crate) requests: Option<usize>,
    pub(crate) limit: Option<f64>,
    /// It is the traffic of one instance while others come and go, which changes while the whole does not.
    pub(crate) is_reshuffled: bool,
    /// It is known to be no counter, however steadily it rises just now.
    pub(crate) is_level: bool,
}

/// The series of one instance of one component, or of one call to it.
type Scope<'a> = (&'a str, Option<&'a str>, Option<&'a str>, &'a [String]);

fn scope(series: &Series) -> Scope<'_> {
    (&series.component, series.caller.as_deref(), series.placement.instance.as_deref(), &series.placement.grounds)
}

pub(crate) fn of(all: &[Series], rules: Rules<'_>) -> Vec<Related> {
    let mut related = Vec::with_capacity(all.len());
    let mut limits = Vec::new();
    for (at, series) in all.iter().enumerate() {
        let (meaning, limit_of) = rules.read(own_metric(series));
        related.push(Related {
            meaning,
            is_setting: meaning.is_none() && !rules.leaves_out(&series.metric),
            is_level: meaning.is_some_and(|meaning| meaning.is_stated || meaning.unnamed.is_some()),
            ..Related::default()
        });
        if let Some(signal) = limit_of {
            limits.push((at, signal));
        }
    }
    find_limits(all, &limits, &mut related);
    find_requests(all, &mut related);
    find_predecessors(all, &mut related);
    related
}

/// In `cart_node-cpu` the node is what cart runs on. In `node-7_node-cpu` it is the component itself.
fn own_metric(series: &Series) -> &str {
    let of_machine = series.metric.split_once('-').filter(|(machine, _)| ["node", "host"].contains(machine));
    match of_machine {
        Some((machine, rest)) if words(&series.component).split(' ').any(|word| word == machine) => rest,
        _ => &series.metric,
    }
}

/// A limit belongs to the series of its resource that come near it and never pass it, so that units cannot differ.
fn find_limits(all: &[Series], named_as_limits: &[(usize, Signal)], related: &mut [Related]) {
    let mut limits: HashMap<(Scope<'_>, Signal), f64> = HashMap::default();
    for &(at, signal) in named_as_limits {
        let changes = all[at].values.windows(2).filter(|pair| (pair[0] - pair[1]).abs() > 0.0).count();
        // One that keeps moving is the highest of several readings, and no limit.
        if let Some((_, limit)) = all[at].points().next_back().filter(|(_, limit)| *limit > 0.0 && changes <= 1) {
            limits.insert((scope(&all[at]), signal), limit);
            related[at].meaning = None;
        }
    }
    if limits.is_empty() {
        return;
    }
    for (series, related) in all.iter().zip(related) {
        let Some(meaning) = related.meaning.filter(|meaning| !meaning.ratio && !meaning.events) else { continue };
        let peak = || series.points().map(|(_, value)| value).fold(0.0, f64::max);
        let limit = limits.get(&(scope(series), meaning.signal)).copied();
        related.limit = limit.filter(|limit| (0.01..=1.05).contains(&(peak() / limit)));
    }
}

/// Only where one series counts all the requests. Among several, such as one for each route, a share would be a guess,
/// unless the names pair them, as `rpc-errors-per-second` and `rpc-requests-per-second`.
fn find_requests(all: &[Series], related: &mut [Related]) {
    let mut counts: HashMap<Scope<'_>, Option<usize>> = HashMap::default();
    let mut by_name: HashMap<(Scope<'_>, &str), Option<usize>> = HashMap::default();
    for at in (0..all.len()).filter(|at| related[*at].meaning.is_some_and(|meaning| meaning.requests)) {
        if let Some(stem) = all[at].metric.strip_suffix("-requests-per-second") {
            by_name.entry((scope(&all[at]), stem)).and_modify(|only| *only = None).or_insert(Some(at));
        }
        counts.entry(scope(&all[at])).and_modify(|only| *only = None).or_insert(Some(at));
    }
    for (series, related) in all.iter().zip(related) {
        if related.meaning.is_some_and(|meaning| matches!(meaning.signal, Signal::Errors | Signal::Availability)) {
            let stem = series.metric.strip_suffix("-errors-per-second");
            let paired = stem.and_then(|stem| by_name.get(&(scope(series), stem)));
            related.requests = paired.or(counts.get(&scope(series))).copied().flatten();
        }
    }
}

/// An instance is new if it began after the oldest of its kind had enough points for a baseline.
fn find_predecessors(all: &[Series], related: &mut [Related]) {
    let mut families: HashMap<_, Vec<(i64, usize)>> = HashMap::default();
    for (at, series) in all.iter().enumerate().filter(|(_, series)| series.placement.instance.is_some()) {
        let family = (&series.component, &series.metric, &series.caller, &series.placement.aspect);
        families.entry(family).or_default().extend(series.points().next().map(|(born, _)| (born, at)));
    }
    for members in families.values() {
        let Some(&(_, predecessor)) = members.iter().min() else { continue };
        let Some((established_at, _)) = all[predecessor].points().nth(SUSTAINED - 1) else { continue };
        let has_newcomer = members.iter().any(|(born, _)| *born > established_at);
        for &(born, at) in members {
            related[at].predecessor = (born > established_at).then_some(predecessor);
            related[at].is_reshuffled =
                has_newcomer && related[at].meaning.is_some_and(|meaning| meaning.signal == Signal::Traffic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machines_metric_is_its_own_only_on_that_machine() {
        let own = |component| own_metric(&Series::new(component, "node-cpu", [])).to_owned();
        assert_eq!(["node-7", "cart"].map(own), ["cpu", "node-cpu"]);
    }
}
