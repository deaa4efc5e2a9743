//! What an incident learns of its fault from a baseline: how far it reaches, and by what to follow it.

use std::collections::BTreeSet;

use crate::{
    cause::incidents,
    detect::Analysis,
    record::{Incident, Tracking, key_of},
};

/// Learns what the fault looks like, and by what to follow it.
pub(super) fn learn(incident: &mut Incident, analysis: &Analysis) {
    let tracking = &mut incident.tracking;
    tracking.signs.get_or_insert_default();
    // What only its past shows to be wrong is followed too, though the reading alone gives it no cause.
    let causes =
        Some(incidents::causes(analysis)).filter(|causes| !causes.is_empty()).unwrap_or_else(|| analysis.leapers());
    if causes.is_empty() {
        return;
    }
    learn_extent(tracking, analysis, &causes);
    let reached = incidents::reach(analysis, &causes);
    for gauge in analysis.gauges(&causes, &reached) {
        tracking.components.insert(gauge.component.clone());
        if !tracking.gauges.iter().any(|known| known.name == gauge.name) {
            tracking.retired.remove(&key_of(&gauge.component, &gauge.metric));
            tracking.gauges.push(gauge);
        }
    }
    for sign in analysis.signs(&causes, &reached) {
        tracking.add_sign(sign);
    }
    for watch in analysis.watches(&tracking.components) {
        tracking.add_watch(watch);
    }
    for (key, size) in analysis.sizes(&tracking.components) {
        let largest = tracking.findings.entry(key).or_insert(size);
        *largest = largest.max(size);
    }
}

/// Learns how far the fault reaches and how large its known findings are, and takes on nothing new to follow.
pub(super) fn refresh(incident: &mut Incident, analysis: &Analysis) {
    let causes = incidents::causes(analysis);
    if causes.is_empty() {
        return;
    }
    let tracking = &mut incident.tracking;
    learn_extent(tracking, analysis, &causes);
    for (key, size) in analysis.sizes(&tracking.components) {
        if let Some(largest) = tracking.findings.get_mut(&key) {
            *largest = largest.max(size);
        }
    }
}

/// The first onset stays, and so does the first baseline of each series.
fn learn_extent(tracking: &mut Tracking, analysis: &Analysis, causes: &BTreeSet<String>) {
    tracking.onset.get_or_insert(analysis.window.onset);
    tracking.causes.extend(causes.iter().cloned());
    tracking.components.extend(incidents::reach(analysis, causes));
    for (name, points) in analysis.opening_points(&tracking.components) {
        tracking.baseline.entry(name).or_insert(points);
    }
}
