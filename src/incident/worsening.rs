//! Notices that an open incident is no longer what people were told: its harm has grown or spread, or has outlasted its
//! cause.

use jiff::{SignedDuration, Timestamp};

use super::{learning, trend::RECOVERY};
use crate::{
    config::Config,
    detect::{Analysis, Meter, Presence, compare, watch},
    record::{Incident, IncidentStatus, Outcome, Telemetry, Window},
    text::capitalized,
};

/// A fault unfolds in this time. What moves later may be the time of day, and must be an anomaly by itself.
const UNFOLDS: SignedDuration = SignedDuration::from_mins(10);
/// A message says this many things that got worse.
const MOST_NEWS: usize = 4;

/// `end` is that of the reading, here and below.
pub(super) fn is_unfolding(incident: &Incident, end: Timestamp) -> bool {
    incident.tracking.onset.is_none_or(|onset| end.duration_since(onset) <= UNFOLDS)
}

/// Learns of an anomaly that the survey gave to this incident.
pub(super) fn take_spread(incident: &mut Incident, analysis: &Analysis, end: Timestamp) {
    let (known, gauged) = (incident.tracking.watches.len(), incident.tracking.gauges.len());
    let is_late = !is_unfolding(incident, end);
    learning::learn(incident, analysis);
    let causes = &incident.tracking.causes;
    incident.tracking.left_out.retain(|component| !causes.contains(component));
    if !is_late {
        return;
    }
    take_for_news_from(incident, known);
    // What no watch measures, such as a trend or a series of unknown meaning, would otherwise never be told.
    let tracking = &mut incident.tracking;
    if let Some(new) = tracking.gauges.get(gauged).filter(|_| tracking.watches.len() == known) {
        let condition =
            analysis.telemetry.conditions.iter().find(|one| one.is_harmful && one.component == new.component);
        let what = condition.map_or(format!("{} has left its usual range", new.metric), |one| one.text.clone());
        tracking.news.push(format!("Also on {}: {what}", new.component));
        tracking.worsened = true;
    }
}

/// The survey leaves out the logs and traces of an incident's components, so new harm in those is looked for here.
pub(super) fn look_for_new_signs(incident: &mut Incident, whole: &Telemetry, end: Timestamp, config: &Config) {
    let components = &incident.tracking.components;
    let has_entries = whole.logs.keys().chain(whole.spans.keys()).any(|name| components.contains(name));
    let Some(onset) = incident.tracking.onset.filter(|_| has_entries) else { return };
    let mut own = Telemetry { logs: whole.logs.clone(), spans: whole.spans.clone(), ..Telemetry::default() };
    own.logs.retain(|name, _| components.contains(name));
    own.products.clone_from(&whole.products);
    let harm = compare(own, Window { onset: onset.max(end - UNFOLDS), end }, config).solid_watches(components);
    let known = incident.tracking.watches.len();
    for watch in harm {
        incident.tracking.follow(watch);
    }
    if !is_unfolding(incident, end) {
        take_for_news_from(incident, known);
    }
}

/// Nobody has heard of the watches from this place on, so any level of theirs is a step up.
fn take_for_news_from(incident: &mut Incident, first: usize) {
    for watch in &mut incident.tracking.watches[first..] {
        watch.plateau = Some(0.0);
    }
}

/// Reads each watch, and says whether any is worse than it was known to be.
pub(super) fn read_watches(incident: &mut Incident, meter: &Meter<'_>) -> bool {
    let tracking = &mut incident.tracking;
    let mut news = Vec::new();
    for watch in &mut tracking.watches {
        let Some(extent) = meter.read(&watch.instrument) else { continue };
        let is_news = watch::take(watch, &extent);
        if tracking.diagnosed.is_none() {
            // Its first diagnosis tells of all that there is so far.
            watch.told = extent.now;
        } else if is_news {
            news.push(format!("{} reached {}", capitalized(&watch.title), watch::amount(watch, extent.now)));
        }
    }
    if news.is_empty() {
        return false;
    }
    news.retain(|sentence| !tracking.news.contains(sentence));
    news.dedup();
    tracking.news.extend(news);
    tracking.news.drain(..tracking.news.len().saturating_sub(MOST_NEWS));
    tracking.worsened = true;
    if incident.is_open() {
        incident.status = IncidentStatus::Worsening;
    }
    true
}

/// Drops a verdict whose component is well, while the trouble goes on for longer than victims take to recover or
/// `is_worse`. It says whether it did, and a new diagnosis must then follow. An operator's decision stands.
pub(super) fn outlasts_its_cause(incident: &mut Incident, seen: &Presence, is_worse: bool, end: Timestamp) -> bool {
    let tracking = &mut incident.tracking;
    // One whose gauges have been let go since stays as it was last seen.
    for (component, is_well) in &seen.is_well {
        if *is_well {
            tracking.well_since.entry(component.clone()).or_insert(end);
        } else {
            tracking.well_since.remove(component);
        }
    }
    let Some(cause) = incident.component.clone() else { return false };
    let is_over = |since: &Timestamp| is_worse || end.duration_since(*since) >= RECOVERY;
    if !incident.decisions.is_empty() || !seen.shows() || !tracking.well_since.get(&cause).is_some_and(is_over) {
        return false;
    }
    tracking.let_go_of(&cause);
    tracking.news.push(format!("The trouble goes on, though {cause} has recovered"));
    incident.report.outcome = Outcome::Inconclusive;
    true
}
