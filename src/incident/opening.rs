//! Opens an incident for a new alert, or for an anomaly that no open incident accounts for.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{
    learning, lifecycle,
    memory::{MAX_OPEN, Memory},
    noise::drop_series,
    reading::Reading,
};
use crate::{
    cause,
    cause::incidents,
    config::Config,
    detect::{Analysis, Detection, Meter, detect, detect_or_ask},
    record::{Alert, Incident, IncidentKind, Shown, Telemetry, Tracking},
};

/// Leaving out one piece of known noise may bring out another.
const ROUNDS_OF_NOISE: usize = 5;
/// An alert may come this long before the data shows its fault.
const CAUSE_MAY_SHOW: SignedDuration = SignedDuration::from_mins(15);

/// What a survey found that no open incident accounted for.
pub(crate) enum Surveyed {
    /// Nothing is new, and this is what was looked at.
    Calm(String),
    /// With the reason why nothing could be judged.
    Blind(String),
    /// Something is wrong. If it was detected anew for one incident, here is that baseline, so that it is not made
    /// twice.
    Trouble(Option<NewAnomaly>),
}

pub(crate) struct NewAnomaly {
    /// The place of its incident in the memory.
    pub(crate) incident: usize,
    pub(crate) analysis: Box<Analysis>,
}

/// Which of the past a survey may still ask for.
#[derive(Clone, Copy)]
pub(crate) struct MayAsk {
    pub(crate) series: bool,
    pub(crate) days: bool,
}

/// What a survey needs before it can judge.
pub(crate) enum Wanted {
    /// The past of the series with these names.
    Series(Vec<String>),
    /// The logs and traces at the time of this onset on other days.
    Days(Timestamp),
}

impl Memory {
    pub(crate) fn has_new_alerts(&self) -> bool {
        !self.new_alerts().is_empty()
    }

    /// An alert never waits for the past.
    pub(crate) fn survey(
        &mut self,
        reading: &Reading,
        may_ask: MayAsk,
        config: &Config,
        now: Timestamp,
    ) -> Result<Surveyed, Wanted> {
        if self.has_new_alerts() {
            return Ok(self.open_for_alerts(self.new_alerts(), reading, config, now));
        }
        if let Some(outgrown) = self.open_for_outgrown(reading, config, now) {
            return Ok(Surveyed::Trouble(Some(outgrown)));
        }
        let detection = if may_ask.series {
            detect_or_ask(self.unaccounted(reading), config, &self.history).map_err(Wanted::Series)?
        } else {
            detect(self.unaccounted(reading), config, &self.history)
        };
        match detection {
            Detection::Anomalous(analysis) if may_ask.days && self.history.routine.is_needed_for(&analysis) => {
                Err(Wanted::Days(analysis.window.onset))
            }
            detection => Ok(self.open_unalerted(detection, reading, config, now)),
        }
    }

    fn open_for_alerts(&mut self, alerts: Vec<Alert>, reading: &Reading, config: &Config, now: Timestamp) -> Surveyed {
        let overview = match detect(Telemetry { alerts, ..reading.telemetry.clone() }, config, &self.history) {
            Detection::Anomalous(overview) => overview,
            Detection::Healthy(reason) | Detection::Blind(reason) => return Surveyed::Blind(reason),
        };
        self.assign_alerts(Some(&overview), now);
        match self.faults()[..] {
            [only] if self.incidents[only].opened_at == now => {
                Surveyed::Trouble(Some(NewAnomaly { incident: only, analysis: overview }))
            }
            _ => Surveyed::Trouble(None),
        }
    }

    /// The reading without what the open incidents are known to show.
    fn unaccounted(&self, reading: &Reading) -> Telemetry {
        let trackings = || self.incidents.iter().map(|incident| &incident.tracking);
        let mut rest = reading.telemetry.clone();
        let followed =
            trackings().flat_map(|tracking| tracking.findings.keys().filter(|key| !tracking.retired.contains(*key)));
        drop_series(&mut rest, &followed.cloned().collect());
        let silences = trackings().flat_map(Tracking::signs).filter(|sign| matches!(sign.shown, Shown::Silence { .. }));
        let silent: BTreeSet<&String> = silences.map(|sign| &sign.component).collect();
        rest.series.retain(|series| !silent.contains(&series.component));
        let diagnosed = trackings().filter(|tracking| tracking.onset.is_some());
        let troubled: BTreeSet<&String> = diagnosed.flat_map(|tracking| &tracking.components).collect();
        rest.keep_all_but_series(|component| !troubled.contains(component));
        // An incident may be open for days, and must not hide another trend of its components.
        let trends = self.history.trends.iter().filter(|trend| troubled.contains(&trend.gauge.component));
        rest.conditions.extend(trends.filter(|trend| !self.follows(trend)).map(|trend| trend.condition.clone()));
        rest
    }

    fn open_unalerted(&mut self, detection: Detection, reading: &Reading, config: &Config, now: Timestamp) -> Surveyed {
        let mut analysis = match detection {
            Detection::Anomalous(analysis) => analysis,
            // Too little data is blindness only if the source gave too little.
            Detection::Blind(reason) if self.faults().is_empty() && !reading.is_cut => return Surveyed::Blind(reason),
            Detection::Healthy(checked) | Detection::Blind(checked) => return Surveyed::Calm(checked),
        };
        for _ in 0..ROUNDS_OF_NOISE {
            let Some(rest) = self.without_noise(&analysis) else { break };
            analysis = match detect(rest, config, &self.history) {
                Detection::Anomalous(analysis) => analysis,
                Detection::Healthy(checked) | Detection::Blind(checked) => return Surveyed::Calm(checked),
            };
        }
        let mut incident = lifecycle::open(&self.target, IncidentKind::Fault, now);
        // What opens an incident is judged as what keeps it open will be, or it would open and resolve for ever.
        if let Some(end) = reading.end.filter(|_| !self.history.is_hindsight) {
            learning::learn(&mut incident, &analysis);
            let tracking = &incident.tracking;
            if !Meter::of_incident(&reading.telemetry, tracking, end, config).presence(tracking).shows() {
                return Surveyed::Trouble(None);
            }
        }
        let at = self.part_of(&analysis, now).unwrap_or_else(|| {
            self.incidents.push(incident);
            self.incidents.len() - 1
        });
        Surveyed::Trouble(Some(NewAnomaly { incident: at, analysis }))
    }

    /// The open incident that an anomaly is one more symptom of.
    fn part_of(&self, analysis: &Analysis, now: Timestamp) -> Option<usize> {
        let faults = self.faults();
        let best = cause::candidates(analysis).first();
        let is_part = |at: &usize| {
            let Incident { opened_at, tracking: Tracking { causes, alerted, .. }, .. } = &self.incidents[*at];
            if !causes.is_empty() {
                let is_apart = |name: &str| {
                    incidents::is_other_fault(analysis, name, causes) || incidents::is_unlinked(analysis, name, causes)
                };
                return best.is_none_or(|best| !is_apart(&best.component));
            }
            // An incident with no cause takes only what may be the fault behind its alerts.
            let is_elsewhere = |name: &String| analysis.has_component(name) && analysis.moved(name).next().is_none();
            let may_be_its_fault = alerted.is_empty() || !alerted.iter().all(is_elsewhere);
            may_be_its_fault && now.duration_since(*opened_at) <= CAUSE_MAY_SHOW
        };
        let overflow = (faults.len() >= MAX_OPEN).then(|| faults[MAX_OPEN - 1]);
        faults.into_iter().find(is_part).or(overflow)
    }
}
