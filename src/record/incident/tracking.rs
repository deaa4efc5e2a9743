//! What one cycle leaves for the next to know of an incident. Users never see it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{Cause, Gauge, Instrument, Sign, Told, Watch};

/// An incident takes on no more signs than this, and no more watches.
const MOST_FOLLOWED: usize = 200;

/// Points by the name of their series.
pub(crate) type OpeningPoints = BTreeMap<String, Vec<(i64, f64)>>;
/// The size of each finding, by a key such as "cart: latency".
pub(crate) type Sizes = BTreeMap<String, f64>;

/// `what` is a metric, or the words of a log line.
pub(crate) fn key_of(component: &str, what: &str) -> String {
    format!("{component}: {what}")
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tracking {
    pub(crate) onset: Option<Timestamp>,
    /// The last time in the data at which the fault showed.
    pub(crate) last_seen: Option<Timestamp>,
    /// The opening baseline, so that a long fault does not become normal.
    pub(crate) baseline: OpeningPoints,
    pub(crate) causes: BTreeSet<String>,
    /// The causes and their victims.
    pub(crate) components: BTreeSet<String>,
    /// The components of its alerts.
    pub(crate) alerted: BTreeSet<String>,
    /// The kinds of its alerts.
    pub(crate) kinds: BTreeSet<String>,
    /// While any of these series stays out, the fault lasts. The first is the one whose growth counts.
    pub(crate) gauges: Vec<Gauge>,
    /// The keys of those that came back while others stayed out. If one moves again, that must be an anomaly anew.
    pub(crate) retired: BTreeSet<String>,
    /// What shows it in logs, traces and states. `None` until they have been measured.
    #[serde(rename = "measured_signs")]
    pub(crate) signs: Option<Vec<Sign>>,
    /// Its findings that are harm, on its victims too.
    pub(crate) watches: Vec<Watch>,
    /// What it is diagnosed without: causes that are well again, and components that have a fault of their own.
    pub(crate) left_out: BTreeSet<String>,
    /// By component, the end of the data since which it has been well.
    pub(crate) well_since: BTreeMap<String, Timestamp>,
    /// The kinds of alert that its cause has been shown to explain.
    pub(crate) explained: BTreeSet<String>,
    /// Everything that has clearly moved on its components.
    pub(crate) findings: Sizes,
    /// What statistics made of it when the reasoner last ran.
    pub(crate) fingerprint: String,
    pub(crate) diagnosed: Option<Diagnosed>,
    pub(crate) model: Option<Consulted>,
    /// What the newest diagnosis found, if it was set aside because an operator has decided otherwise.
    pub(crate) set_aside: Vec<Cause>,
    /// The next cycle looks for the cause, whether or not that is due.
    pub(crate) wants_diagnosis: bool,
    pub(crate) trend: Trend,
    pub(crate) worsened: bool,
    /// Sentences for its next message, such as on what got worse.
    pub(crate) news: Vec<String>,
    /// The logs and traces from before its onset have left the source's window.
    pub(crate) has_outrun_baseline: bool,
    /// Which of forkdx's own troubles it is, if it is one, and how bad that has been.
    pub(crate) trouble: String,
    pub(crate) degree: usize,
    /// When its telemetry was last kept, and its fingerprint then.
    pub(crate) saved_at: Option<Timestamp>,
    pub(crate) saved_fingerprint: String,
    pub(crate) healthy_cycles: u32,
    /// The first cycle since which the data has been well, whatever its alerts say.
    pub(crate) calm_since: Option<Timestamp>,
    /// How often this cause has come back soon after it was resolved.
    pub(crate) flaps: u32,
    /// Its series have stayed at their new levels, and harmed nobody.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_new_normal: bool,
    pub(crate) told: Told,
}

impl Tracking {
    pub(crate) fn signs(&self) -> &[Sign] {
        self.signs.as_deref().unwrap_or_default()
    }

    pub(crate) fn add_sign(&mut self, sign: Sign) {
        let signs = self.signs.get_or_insert_default();
        if signs.len() < MOST_FOLLOWED && !signs.iter().any(|known| known.measures_the_same(&sign)) {
            signs.push(sign);
        }
    }

    pub(crate) fn add_watch(&mut self, watch: Watch) {
        let is_known = self.watches.iter().any(|known| known.instrument.measures_the_same(&watch.instrument));
        if self.watches.len() < MOST_FOLLOWED && !is_known {
            self.watches.push(watch);
        }
    }

    /// Watches a finding, and keeps the incident open for as long as that shows.
    pub(crate) fn follow(&mut self, watch: Watch) {
        match &watch.instrument {
            Instrument::Gauge(gauge) => self.gauges.push(gauge.clone()),
            Instrument::Sign(sign) => self.add_sign(sign.clone()),
        }
        self.findings.entry(watch.key.clone()).or_insert(watch.peak);
        self.add_watch(watch);
    }

    /// Lets go of a cause that is well again, so that a new fault of it is found anew.
    pub(crate) fn let_go_of(&mut self, component: &str) {
        self.causes.remove(component);
        self.components.remove(component);
        self.gauges.retain(|gauge| gauge.component != component);
        self.signs.get_or_insert_default().retain(|sign| sign.about != component);
        self.watches.retain(|watch| watch.instrument.component() != component);
        self.findings.retain(|key, _| !key.starts_with(&key_of(component, "")));
        self.left_out.insert(component.to_owned());
        self.explained.clear();
        self.trend = Default::default();
        self.well_since.remove(component);
    }
}

/// When the cause was last looked for, and in what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Diagnosed {
    pub(crate) at: Timestamp,
    pub(crate) data_end: Timestamp,
    pub(crate) alerts: usize,
    pub(crate) changes: usize,
}

/// When a model was last asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Consulted {
    pub(crate) at: Timestamp,
    pub(crate) fingerprint: String,
    /// How often in a row it could not answer.
    pub(crate) failures: u32,
}

/// How the first gauge has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trend {
    /// The furthest that it has been from its level before the fault.
    pub(crate) peak: f64,
    /// The furthest at which it has held steady since it last worsened.
    pub(crate) plateau: Option<f64>,
    pub(crate) times_worse: i32,
    /// The end of the data at which it had fallen back by half.
    pub(crate) fading_since: Option<Timestamp>,
}
