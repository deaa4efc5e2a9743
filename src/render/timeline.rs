//! The order in which the things that a report cites began.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::{
    record::{Claim, Document, Report, Signal, Tool},
    text::listed,
};

/// A longer timeline is no longer read at a glance.
const MOMENTS: usize = 6;

/// One line for each second in which something began. It is empty unless there is an order to show.
pub(super) fn lines(report: &Report, claims: &[&Claim]) -> Vec<String> {
    let events = events(report, claims);
    let days: BTreeSet<i64> = events.iter().map(|(time, _)| time.as_second().div_euclid(86_400)).collect();
    let format = if days.len() == 1 { "%H:%M:%S" } else { "%Y-%m-%d %H:%M:%S" };
    events.iter().map(|(time, event)| format!("{} {event}", time.strftime(format))).collect()
}

/// What began when, the earliest first. A single event shows no order, so then there are none.
pub(super) fn events(report: &Report, claims: &[&Claim]) -> Vec<(Timestamp, String)> {
    let mut moments: BTreeMap<i64, Vec<&Document>> = BTreeMap::new();
    for source in claims.iter().filter_map(|claim| report.source(&claim.evidence.first()?.source_id)) {
        if let Some(since) = source.document.since {
            moments.entry(since.as_second()).or_default().push(&source.document);
        }
    }
    let mut events: Vec<(i64, String)> =
        moments.into_iter().take(MOMENTS).map(|(second, documents)| (second, by_component(&documents))).collect();
    let fired = report.alerts.iter().map(|alert| alert.starts_at.as_second()).min();
    events.extend(fired.map(|second| (second, "the alert fired".to_owned())));
    events.sort_by_key(|(second, _)| *second);
    if events.len() < 2 {
        return Vec::new();
    }
    events.into_iter().map(|(second, event)| (Timestamp::from_second(second).unwrap_or_default(), event)).collect()
}

/// Such as "cart: CPU and latency moved; web: errors moved".
fn by_component(documents: &[&Document]) -> String {
    let mut components = documents.iter().filter_map(|document| document.component.as_deref()).collect();
    drop_repeats(&mut components);
    let mut parts = Vec::new();
    for component in components {
        let own = documents.iter().filter(|document| document.component.as_deref() == Some(component));
        parts.push(format!("{component}: {}", what_began(own.copied().collect())));
    }
    parts.join("; ")
}

fn what_began(documents: Vec<&Document>) -> String {
    let mut events = Vec::new();
    let mut moved = Vec::new();
    for document in documents {
        match (document.tool_name, &document.names, document.signal) {
            (Tool::Changes, ..) => events.push("a change was made".to_owned()),
            (Tool::Cluster, ..) => events.push("a Kubernetes fault began".to_owned()),
            (_, Some(callee), _) => events.push(format!("began to log errors about {callee}")),
            (Tool::Logs, ..) => events.push("its log changed".to_owned()),
            (_, _, None | Some(Signal::Other)) => moved.push("a metric"),
            (_, _, Some(signal)) => moved.push(signal.noun()),
        }
    }
    drop_repeats(&mut events);
    drop_repeats(&mut moved);
    if !moved.is_empty() {
        events.push(format!("{} moved", listed(moved)));
    }
    events.join(", ")
}

fn drop_repeats<T: Ord + Clone>(items: &mut Vec<T>) {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(item.clone()));
}
