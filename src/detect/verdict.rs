//! What detection concludes, and how it tells health from blindness where it finds no anomaly.

use super::{
    analysis::Analysis,
    cluster::objects::Objects,
    episode::MIN_POINTS,
    survey::Survey,
    time::{Period, timestamp},
};
use crate::text::{counted, listed};

#[derive(Debug)]
pub(crate) enum Detection {
    Anomalous(Box<Analysis>),
    /// With what was looked at.
    Healthy(String),
    /// With the reason why nothing could be judged.
    Blind(String),
}

impl Survey<'_> {
    /// Quiet is health only if there was enough data to have seen a fault.
    pub(super) fn verdict_without_anomaly(&self, data: Period) -> Detection {
        match self.why_blind(data) {
            Some(reason) => Detection::Blind(reason),
            None => Detection::Healthy(self.what_was_checked(data)),
        }
    }

    fn why_blind(&self, data: Period) -> Option<String> {
        let cluster = self.telemetry.cluster.as_ref();
        if self.judged_series() > 0 || cluster.is_some_and(|cluster| cluster.shows_workloads()) {
            return None;
        }
        if cluster.is_some() {
            return Some(
                "the cluster's objects include no pod and no workload, so nothing says that it is well".into(),
            );
        }
        let is_too_little = self.log_lines() + self.visits.len() < 2 * MIN_POINTS || data.first == data.last;
        is_too_little.then(|| format!(
    "there is too little data to tell normal from abnormal. Without an alert a series needs {MIN_POINTS} points. Lengthen --window or shorten --step, or wait for more"
))
    }

    fn what_was_checked(&self, data: Period) -> String {
        let mut checks = Vec::new();
        if let Some(cluster) = &self.telemetry.cluster {
            checks.push(format!("no new fault shows in {}", counted(cluster.size(), "Kubernetes object")));
        }
        let amounts = self.amounts_of_data();
        if !amounts.is_empty() {
            let [first, last] = [data.first, data.last].map(timestamp);
            checks.push(format!("nothing left its usual range in {}, from {first:.0} to {last:.0}", listed(amounts)));
        }
        match Objects::of(self.telemetry).remark() {
            Some(remark) => format!("{}. {}", listed(checks), remark.trim_end_matches('.')),
            None => listed(checks),
        }
    }

    fn amounts_of_data(&self) -> Vec<String> {
        let mut amounts = Vec::new();
        let series = self.judged_series();
        if series > 0 || self.telemetry.cluster.is_none() {
            amounts.push(format!("{series} series"));
        }
        if self.log_lines() > 0 {
            amounts.push(counted(self.log_lines(), "log line"));
        }
        if !self.visits.is_empty() {
            amounts.push(counted(self.visits.len(), "traced request"));
        }
        amounts
    }

    /// The series that have a meaning and enough points to show an episode. A stated condition counts as one.
    fn judged_series(&self) -> usize {
        let all = self.telemetry.series.iter().zip(&self.related);
        let judged =
            all.filter(|(series, related)| related.meaning.is_some() && series.points().nth(MIN_POINTS - 1).is_some());
        judged.count() + self.telemetry.conditions.len()
    }

    fn log_lines(&self) -> usize {
        self.telemetry.logs.values().map(Vec::len).sum()
    }
}
