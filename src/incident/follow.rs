//! Moves one incident on by a cycle, and decides whether to look for its cause again.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};

use super::{
    learning, lifecycle,
    memory::{Ended, Memory},
    reading::Reading,
    scope::Scope,
    trend, worsening,
};
use crate::{
    cause::incidents,
    config::Config,
    detect::{Analysis, Meter, Presence},
    record::{Diagnosed, Incident, Outcome, Shown, Sign, Telemetry, Tracking},
    text::counted,
};

/// A cause that returns within this time is flapping.
const FLAP_TIME: SignedDuration = SignedDuration::from_mins(30);
/// The cause is looked for ever more rarely, down to once in this time.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(10);
/// Logs and traces that begin less than this before the onset are no baseline.
const SHORTEST_BASELINE: SignedDuration = SignedDuration::from_mins(5);

impl Memory {
    /// The places of the faults, in the order in which a cycle should spend its diagnoses on them.
    pub(crate) fn faults_by_need(&mut self) -> Vec<usize> {
        let mut faults = self.faults();
        for at in &faults {
            self.update_alerts(*at);
        }
        faults.sort_by_key(|at| {
            let Incident { severity, tracking, .. } = &self.incidents[*at];
            (tracking.diagnosed.as_ref().map(|last| last.at), Reverse(*severity))
        });
        faults
    }

    /// `found` is an anomaly that the survey gave to this incident. It gives a baseline to diagnose, if that is due.
    /// One that can wait does so unless the cycle `has_time`.
    pub(crate) fn follow(
        &mut self,
        at: usize,
        reading: &Reading,
        found: Option<Analysis>,
        has_time: bool,
        config: &Config,
        now: Timestamp,
    ) -> Option<Analysis> {
        let end = reading.end?;
        let scope = self.scope(&self.incidents[at]);
        let is_first = self.incidents[at].tracking.diagnosed.is_none();
        if is_first && !has_time && found.is_none() {
            self.leave_undiagnosed(at, "it waits for its turn to be diagnosed");
            lifecycle::go_on(&mut self.incidents[at], false, config, now);
            return None;
        }
        let incident = &mut self.incidents[at];
        let mut analysis = if is_first {
            let analysis = found.unwrap_or_else(|| scope.analysis(&incident.tracking, reading, config));
            // A single look has no later cycle to learn for.
            if !self.history.is_hindsight {
                learning::learn(incident, &analysis);
                incident.tracking.flaps = incident.tracking.flaps.max(flaps(&self.ended, &incident.tracking, now));
                measure(incident, &reading.telemetry, end, config, now);
            }
            analysis
        } else {
            self.follow_further(at, reading, found, has_time, config, now)?
        };

        if let Some(count) = scope.unsent_alerts {
            let left_out = counted(count, "alert");
            let note = format!("The sender left out {left_out} of this group. Raise max_alerts on its receiver.");
            analysis.telemetry.notes.push(note);
        }
        let incident = &mut self.incidents[at];
        let tracking = &mut incident.tracking;
        tracking.diagnosed = Some(inputs(&scope, reading, end, now));
        tracking.fingerprint = incidents::fingerprint(&analysis);
        // What a model made of the same evidence stands.
        let is_answered = tracking.model.as_ref().is_some_and(|asked| asked.fingerprint == tracking.fingerprint);
        (std::mem::take(&mut tracking.wants_diagnosis) || !is_answered || incident.has_failed()).then_some(analysis)
    }

    /// The same for an incident that has been diagnosed before.
    fn follow_further(
        &mut self,
        at: usize,
        reading: &Reading,
        found: Option<Analysis>,
        has_time: bool,
        config: &Config,
        now: Timestamp,
    ) -> Option<Analysis> {
        let end = reading.end?;
        let scope = self.scope(&self.incidents[at]);
        let incident = &mut self.incidents[at];
        // Its signs have not been measured yet.
        if incident.tracking.signs.is_none() {
            learning::learn(incident, &scope.analysis(&incident.tracking, reading, config));
        }
        if let Some(more) = &found {
            worsening::take_spread(incident, more, end);
        }
        worsening::look_for_new_signs(incident, &reading.telemetry, end, config);
        let (seen, is_worse) = measure(incident, &reading.telemetry, end, config, now);
        let has_lost_its_cause = worsening::outlasts_its_cause(incident, &seen, is_worse, end);
        incident.tracking.wants_diagnosis |= has_lost_its_cause;
        incident.tracking.has_outrun_baseline = has_outrun_baseline(incident, &reading.telemetry, end);

        let has_news = found.is_some() || (has_time && is_due(incident, &inputs(&scope, reading, end, now), &seen));
        if !incident.tracking.wants_diagnosis && (!has_news || incident.tracking.has_outrun_baseline) {
            return None;
        }
        let analysis = self.own_baseline(at, reading, config);
        let incident = &mut self.incidents[at];
        if has_lost_its_cause || worsening::is_unfolding(incident, end) {
            learning::learn(incident, &analysis);
        } else {
            learning::refresh(incident, &analysis);
        }
        Some(analysis)
    }

    /// A verdict must not wander to an unrelated fault that no incident has, such as one that was closed by hand.
    fn own_baseline(&mut self, at: usize, reading: &Reading, config: &Config) -> Analysis {
        let compare = |memory: &Self| {
            memory.scope(&memory.incidents[at]).analysis(&memory.incidents[at].tracking, reading, config)
        };
        let analysis = compare(self);
        let Tracking { causes, components, left_out, .. } = &mut self.incidents[at].tracking;
        let blamed = incidents::causes(&analysis);
        if causes.is_empty()
            || blamed.is_empty()
            || !blamed.iter().all(|name| incidents::is_other_fault(&analysis, name, causes))
        {
            return analysis;
        }
        left_out.extend(incidents::reach(&analysis, &blamed).into_iter().filter(|name| !components.contains(name)));
        compare(self)
    }
}

/// Reads its instruments. It gives what they show, and whether that is worse than people know.
fn measure(
    incident: &mut Incident,
    telemetry: &Telemetry,
    end: Timestamp,
    config: &Config,
    now: Timestamp,
) -> (Presence, bool) {
    let meter = Meter::of_incident(telemetry, &incident.tracking, end, config);
    let seen = meter.presence(&incident.tracking);
    lifecycle::take_presence(incident, &seen, end, config, now);
    let is_worse = worsening::read_watches(incident, &meter);
    meter.extend_charts(&mut incident.report.picture.charts);
    incident.report.picture.last_seen = incident.tracking.last_seen;
    (seen, is_worse)
}

fn inputs(scope: &Scope, reading: &Reading, end: Timestamp, now: Timestamp) -> Diagnosed {
    let changes = reading.telemetry.changes.as_ref().map_or(0, Vec::len);
    Diagnosed { at: now, data_end: end, alerts: scope.alerts.len(), changes }
}

/// An incident keeps the points of its series, and only the levels of its signs. Once a reading no longer shows what
/// those were held against, a new diagnosis would know less than the one that there is.
fn has_outrun_baseline(incident: &Incident, telemetry: &Telemetry, end: Timestamp) -> bool {
    let Some(onset) = incident.tracking.onset.filter(|_| !worsening::is_unfolding(incident, end)) else { return false };
    let is_outrun = |sign: &Sign| match sign.shown {
        Shown::Condition | Shown::Object => false,
        _ => !telemetry.has_data_before(&sign.component, onset - SHORTEST_BASELINE),
    };
    incident.report.outcome == Outcome::Diagnosed && incident.tracking.signs().iter().any(is_outrun)
}

/// How many times in a row the same fault has come back soon after it was resolved.
fn flaps(ended: &[Ended], tracking: &Tracking, now: Timestamp) -> u32 {
    let is_same = |ended: &Ended| {
        ended.causes == tracking.causes && (!tracking.causes.is_empty() || !ended.kinds.is_disjoint(&tracking.kinds))
    };
    let is_return = |ended: &&Ended| now.duration_since(ended.resolved_at) < FLAP_TIME && is_same(ended);
    ended.iter().rfind(is_return).map_or(0, |ended| ended.flaps + 1)
}

/// A fault that is fading is left alone: its victims outlast it, and would get the blame.
fn is_due(incident: &Incident, inputs: &Diagnosed, seen: &Presence) -> bool {
    let Some(last) = &incident.tracking.diagnosed else { return true };
    let is_live = seen.shows()
        && !incident.tracking.is_new_normal
        && !trend::is_fading(&incident.tracking.trend, inputs.data_end);
    let has_new_input = last.alerts != inputs.alerts || last.changes != inputs.changes;
    let has_new_data = last.data_end != inputs.data_end;
    let pause = last.at.duration_since(incident.opened_at).min(LONGEST_PAUSE);
    let has_more = has_new_input || (has_new_data && inputs.at.duration_since(last.at) >= pause);
    match incident.report.outcome {
        Outcome::Failed => true,
        Outcome::Diagnosed => is_live && has_more,
        _ => (is_live && has_new_data) || ((is_live || incident.alerts_firing > 0) && has_more),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_incident_with_no_cause_is_diagnosed_again_for_a_new_alert_though_its_data_is_calm() {
        let now = Timestamp::UNIX_EPOCH;
        let inputs = |alerts| Diagnosed { at: now, data_end: now, alerts, changes: 0 };
        let mut incident = lifecycle::open("shop", crate::record::IncidentKind::Fault, now);
        incident.report.outcome = Outcome::Inconclusive;
        incident.alerts_firing = 1;
        incident.tracking.diagnosed = Some(inputs(1));
        assert_eq!([1, 2].map(|alerts| is_due(&incident, &inputs(alerts), &Presence::default())), [false, true]);
    }
}
