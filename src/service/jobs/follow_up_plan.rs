//! Decides what slow work follows a cycle: whose telemetry to keep, and about which incidents to ask a model.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    config::Config,
    incident::{Memory, Reading, Scope},
    record::{Incident, Tracking},
};

/// The wait for a model that could not answer doubles from the interval up to this.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_mins(30);

/// A target does one round of each kind at a time. What is due meanwhile is still due at a later cycle.
#[derive(Default)]
pub(crate) struct FollowUpLocks {
    keeping: Arc<Mutex<()>>,
    asking: Arc<Mutex<()>>,
}

/// The work that follows one cycle.
pub(crate) struct FollowUp {
    pub(crate) reading: Arc<Reading>,
    pub(crate) keep: Option<Round>,
    pub(crate) ask: Option<Round>,
}

/// Work of one kind on some incidents. No other round of that kind begins until this one is dropped.
pub(crate) struct Round {
    pub(crate) incidents: Vec<DueIncident>,
    pub(crate) lock: OwnedMutexGuard<()>,
}

/// What the work needs of an incident, as the cycle left it.
pub(crate) struct DueIncident {
    pub(crate) id: String,
    pub(crate) scope: Scope,
    pub(crate) tracking: Tracking,
}

impl Round {
    /// Gives `None` while an earlier round is still running.
    fn begin(lock: &Arc<Mutex<()>>) -> Option<Self> {
        Some(Self { incidents: Vec::new(), lock: lock.clone().try_lock_owned().ok()? })
    }

    fn add(&mut self, incident: &Incident, scope: Scope) {
        self.incidents.push(DueIncident { id: incident.id.clone(), scope, tracking: incident.tracking.clone() });
    }

    fn has_work(&self) -> bool {
        !self.incidents.is_empty()
    }
}

impl FollowUpLocks {
    /// Picks the work that is due. It also notes in each incident that its telemetry is being kept.
    pub(crate) fn plan(&self, memory: &mut Memory, reading: Arc<Reading>, config: &Config, now: Timestamp) -> FollowUp {
        let mut keep = Round::begin(&self.keeping);
        let mut ask = Round::begin(&self.asking);
        for at in 0..memory.incidents.len() {
            let incident = &memory.incidents[at];
            if incident.tracking.diagnosed.is_none() || !incident.is_open() {
                continue;
            }
            if let Some(round) = &mut ask
                && config.model.is_some()
                && must_ask(&incident.tracking, config, now)
            {
                round.add(incident, memory.scope(incident));
            }
            if let Some(round) = &mut keep
                && must_keep(incident, now)
            {
                round.add(incident, memory.scope(incident).with_alerts(incident.report.alerts.clone()));
                let verdict = verdict_of(incident);
                let tracking = &mut memory.incidents[at].tracking;
                tracking.saved_at = Some(now);
                tracking.saved_fingerprint = verdict;
            }
        }
        FollowUp { reading, keep: keep.filter(Round::has_work), ask: ask.filter(Round::has_work) }
    }
}

/// Stands for all that a replay of the incident's folder must give again.
fn verdict_of(incident: &Incident) -> String {
    let forks = incident.report.forks.iter().map(|fork| (fork.cause(), fork.confidence));
    format!("{} {:?}", incident.tracking.fingerprint, Vec::from_iter(forks))
}

/// Telemetry is kept again whenever the verdict changes and, while the fault shows, each time the incident's age
/// doubles.
fn must_keep(incident: &Incident, now: Timestamp) -> bool {
    let tracking = &incident.tracking;
    let Some(saved_at) = tracking.saved_at else { return true };
    // While a decision holds against newer data, the folder stays the one that bears the decision out.
    // Nor is one that has the calm time before the fault replaced by one that has not.
    if !tracking.set_aside.is_empty()
        || (tracking.has_outrun_baseline && verdict_of(incident) == tracking.saved_fingerprint)
    {
        return false;
    }
    let still_shows = tracking.calm_since.is_none();
    let age_has_doubled = now.duration_since(saved_at) > saved_at.duration_since(incident.opened_at);
    (still_shows && age_has_doubled) || verdict_of(incident) != tracking.saved_fingerprint
}

/// The model is asked once for each state of the evidence, and again if it could not answer.
fn must_ask(tracking: &Tracking, config: &Config, now: Timestamp) -> bool {
    let Some(last) = tracking.model.as_ref().filter(|last| last.fingerprint == tracking.fingerprint) else {
        return true;
    };
    let wait = config.agent_monitor_interval * f64::from(last.failures).exp2();
    last.failures > 0 && now.duration_since(last.at).as_secs_f64() >= wait.min(LONGEST_WAIT.as_secs_f64())
}
