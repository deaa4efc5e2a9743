//! Lets go of the series that should no longer keep an incident open: those that are back, and a new normal.

use jiff::{SignedDuration, Timestamp};

use crate::{
    detect::{Extent, Presence, watch},
    record::{Gauge, Incident, Trend, key_of},
};

/// A series that has been back for this long is let go, or the time of day would take it past its bar again.
const BACK_FOR: SignedDuration = SignedDuration::from_mins(15);
/// A step that has lasted this long while nothing showed harm is the new normal.
const SETTLES: SignedDuration = SignedDuration::from_hours(1);
/// Traffic that has lost this share of its level may be requests that fail to arrive.
const LOST_TRAFFIC: f64 = 0.5;
/// A series of unknown meaning that has lost this share may count work that has stopped.
const STOPPED: f64 = 0.95;
const NEW_NORMAL: &str = "The new normal, since it has harmed nobody for an hour";

fn does_harm(gauge: &Gauge, extent: &Extent) -> bool {
    let lost = if gauge.signal.is_load() { LOST_TRAFFIC } else { STOPPED };
    gauge.does_harm || gauge.signal.drifts() && gauge.direction < 0.0 && extent.now >= lost * gauge.before.abs()
}

/// `end` is that of the reading.
pub(super) fn retire_gauges(incident: &mut Incident, seen: &Presence, end: Timestamp) {
    let is_harmless = !shows_harm(incident, seen);
    let tracking = &mut incident.tracking;
    let leader = tracking.gauges.first().map(|gauge| gauge.name.clone());
    let is_out = |gauge: &Gauge| seen.gauges.iter().any(|(name, _)| *name == gauge.name);
    for gauge in tracking.gauges.iter_mut().filter(|gauge| is_out(gauge)) {
        gauge.out_at = end;
        gauge.harmless_since = is_harmless.then(|| gauge.harmless_since.unwrap_or(end));
    }
    let has_settled = |gauge: &Gauge| gauge.harmless_since.is_some_and(|since| end.duration_since(since) >= SETTLES);
    let is_new_normal =
        is_harmless && seen.shows() && tracking.gauges.iter().filter(|gauge| is_out(gauge)).all(has_settled);
    let is_long_back = |gauge: &Gauge| seen.shows() && !seen.is_blind && end.duration_since(gauge.out_at) > BACK_FOR;
    let over = tracking.gauges.extract_if(.., |gauge| is_new_normal || is_long_back(gauge));
    tracking.retired.extend(over.map(|gauge| key_of(&gauge.component, &gauge.metric)).filter(|_| !is_new_normal));
    if tracking.gauges.first().map(|gauge| &gauge.name) != leader.as_ref() {
        tracking.trend = Trend { times_worse: tracking.trend.times_worse, ..Trend::default() };
    }
    tracking.is_new_normal = is_new_normal || tracking.is_new_normal && !seen.shows();
    if is_new_normal {
        incident.summary = format!("{NEW_NORMAL}: {}", incident.summary);
        incident.report.notes.push(format!("{NEW_NORMAL}. It has not gone back to its old level."));
    }
}

/// What cannot be seen may be harm too.
fn shows_harm(incident: &Incident, seen: &Presence) -> bool {
    let gauge = |name: &String| incident.tracking.gauges.iter().find(|gauge| gauge.name == *name);
    let has_harmful_gauge =
        seen.gauges.iter().any(|(name, extent)| gauge(name).is_some_and(|gauge| does_harm(gauge, extent)));
    let has_run_out = incident.tracking.watches.iter().any(|watch| watch::is_total_at(watch, watch.peak));
    has_harmful_gauge || has_run_out || seen.has_sign || seen.is_blind || incident.alerts_firing > 0
}
