//! Says of each component what can be seen of it, and which gap most deserves closing.

use std::collections::{BTreeMap, BTreeSet};

use super::calls::CallGraph;
use crate::{
    config::{Config, Rules},
    record::{Aspect, Sight, Signal, Telemetry},
    text::{counted, listed},
};

pub(crate) struct Coverage {
    /// In the order of their names.
    pub(crate) sights: Vec<Sight>,
    /// A sentence on how to close it.
    pub(crate) widest_gap: Option<String>,
}

impl Coverage {
    pub(crate) fn of(telemetry: &Telemetry, config: &Config) -> Self {
        let graph = CallGraph::new(telemetry);
        let mut seen = what_is_seen(telemetry, config);
        let alerted = BTreeSet::from_iter(telemetry.alerts.iter().filter_map(|alert| alert.component.as_deref()));
        for name in graph.components().chain(alerted.iter().copied()) {
            seen.entry(name).or_default();
        }
        let sight = |(component, seen): (&str, BTreeSet<Aspect>)| Sight { component: component.to_owned(), seen };
        let sights: Vec<Sight> = seen.into_iter().map(sight).collect();

        let gaps = sights.iter().flat_map(|sight| sight.unseen().map(move |aspect| (sight, aspect)));
        let harm = |(sight, aspect): &(&Sight, Aspect)| {
            let callers = graph.callers(&sight.component).count() as f64;
            let alert = if alerted.contains(&*sight.component) { 3.0 } else { 0.0 };
            // A machine, and whatever else shows no sign of serving anyone, has no requests that could fail.
            let serves = graph.has(&sight.component) || sight.seen.iter().any(|seen| *seen != Aspect::Resources);
            worth(*aspect, sight) * (1.0 + callers.sqrt() + alert) * if serves { 1.0 } else { 0.1 }
        };
        let widest = gaps.min_by(|a, b| harm(b).total_cmp(&harm(a)));
        Self { widest_gap: widest.map(|(sight, aspect)| gap(sight, aspect)), sights }
    }

    /// One line for a report. `None` if nothing is missing.
    pub(crate) fn note(&self) -> Option<String> {
        let count = |aspect: Aspect| self.sights.iter().filter(|sight| sight.seen.contains(&aspect)).count();
        let (seen, unseen): (Vec<Aspect>, Vec<Aspect>) = Aspect::ALL.into_iter().partition(|aspect| count(*aspect) > 0);
        let components = counted(self.sights.len(), "component");
        let counts = seen.iter().map(|aspect| format!("{} for {}", aspect.noun(), count(*aspect)));
        let mut parts = Vec::from_iter(Some(listed(counts)).filter(|counts| !counts.is_empty()));
        parts.extend(Aspect::none_of(unseen.into_iter()));
        Some(format!("Of {components}, forkdx has {}. {}", parts.join(", and "), self.widest_gap.as_ref()?))
    }
}

fn what_is_seen<'a>(telemetry: &'a Telemetry, config: &Config) -> BTreeMap<&'a str, BTreeSet<Aspect>> {
    let mut seen: BTreeMap<&str, BTreeSet<Aspect>> = BTreeMap::new();
    for series in &telemetry.series {
        let meaning = Rules(config).read(&series.metric).0.filter(|_| series.points().next().is_some());
        let aspect = meaning.and_then(|meaning| match meaning.signal {
            Signal::Errors => Some(Aspect::Errors),
            Signal::Availability if meaning.ratio => Some(Aspect::Errors),
            Signal::Latency => Some(Aspect::Latency),
            signal if signal.can_run_out() => Some(Aspect::Resources),
            _ => meaning.requests.then_some(Aspect::Requests),
        });
        seen.entry(&series.component).or_default().extend(aspect);
    }
    for component in telemetry.spans.keys() {
        seen.entry(component).or_default().extend([Aspect::Requests, Aspect::Errors, Aspect::Latency]);
    }
    for component in telemetry.logs.keys() {
        seen.entry(component).or_default().insert(Aspect::Logs);
    }
    seen
}

/// Failures that nobody sees are the worst, and a log shows most of them.
fn worth(aspect: Aspect, sight: &Sight) -> f64 {
    match aspect {
        Aspect::Errors if sight.seen.contains(&Aspect::Logs) => 2.0,
        Aspect::Errors => 5.0,
        Aspect::Logs => 3.0,
        Aspect::Latency => 2.5,
        Aspect::Resources => 1.5,
        Aspect::Requests => 1.0,
    }
}

fn gap(sight: &Sight, aspect: Aspect) -> String {
    let name = &sight.component;
    if sight.seen.is_empty() {
        return format!("It would help most to collect the log of {name}, or metrics of its requests.");
    }
    let advice = match aspect {
        Aspect::Errors if sight.seen == [Aspect::Resources].into() => {
            format!("count the requests of {name}, if it serves any")
        }
        Aspect::Requests => format!("count the requests of {name}"),
        Aspect::Errors => format!("count the failed requests of {name}, or to trace it"),
        Aspect::Latency => format!("time the requests of {name} with a histogram, or to trace it"),
        Aspect::Resources => format!("collect the CPU and memory use of {name}"),
        Aspect::Logs => format!("collect the log of {name}"),
    };
    format!("It would help most to {advice}.")
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::record::{LogLine, Series};

    #[test]
    fn the_widest_gap_is_the_errors_of_what_others_depend_on() {
        let metrics = ["web requests", "web errors", "web latency", "cart latency", "cart cpu", "a-host cpu"];
        let series = metrics.map(|name| name.split_once(' ').unwrap());
        let mut telemetry = Telemetry {
            series: series
                .map(|(component, metric)| Series::new(component, metric, [(Timestamp::UNIX_EPOCH, 1.0)]))
                .into(),
            calls: vec![("web".into(), "cart".into())],
            ..Telemetry::default()
        };
        telemetry.add_log("web".into(), vec![LogLine::new(Timestamp::UNIX_EPOCH, "INFO started")]);
        let coverage = Coverage::of(&telemetry, &Config::default());
        assert_eq!(coverage.sights[1].to_string(), "cart: latency and resources; no requests, errors or logs");
        assert_eq!(
            coverage.note().unwrap(),
            "Of 3 components, forkdx has requests for 1, errors for 1, latency for 2, resources for 2 and logs for 1. \
             It would help most to count the failed requests of cart, or to trace it."
        );
    }
}
