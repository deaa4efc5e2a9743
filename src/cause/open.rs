//! Says which closer looks could change the verdict, and how much each is worth.

use super::{Contest, Scale, check::CHECKS, hypothesis::SEARCHES};
use crate::{
    cause,
    config::Hypothesis,
    detect::thresholds::SOLID,
    record::{Candidate, Look, Signal, Tool},
};

/// A candidate this likely, which also says why, needs no look at any other component.
const CLEAR: f64 = 0.95;
/// What is at stake on a callee that has no case yet, beside 1 for a fork's candidate and its rival.
const ON_A_CALLEE: f64 = 0.5;
/// A fork's own kind of look counts this many times, so that forks of different hypotheses cover different ground.
const OWN_KIND: f64 = 8.0;
/// The callees of one candidate that are worth a look.
const CALLEES: usize = 12;

impl<'a> Contest<'a> {
    /// The looks that a server offers and that could answer a check, the most valuable first.
    pub(crate) fn open_looks(&self, hypothesis: Option<&Hypothesis>, fork: usize) -> Vec<(Look, &'a str)> {
        if !self.analysis.telemetry.closer.is_of_use() {
            return Vec::new();
        }
        let scale = Scale::of(self.analysis.config.weights());
        let own_kind = SEARCHES.iter().find(|search| hypothesis.is_some_and(|seed| seed.search == Some(search.id)));
        let mut open: Vec<(f64, Look, &str)> = Vec::new();
        for (component, stake) in self.stakes(hypothesis) {
            for look in Look::ALL.into_iter().filter(|look| self.could_tell(*look, component)) {
                let settled = CHECKS.iter().filter(|check| check.settled_by.contains(&look));
                let worth: f64 = settled.map(|check| scale.weight_of(check.name).abs()).sum();
                let bias = if own_kind.is_some_and(|search| search.look == look) { OWN_KIND } else { 1.0 };
                open.push((stake * bias * worth.sqrt(), look, component));
            }
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Among looks of equal worth each fork begins at another, so that together they cover more.
        for equals in open.chunk_by_mut(|a, b| a.0 == b.0) {
            let first = fork * equals.len() / self.analysis.config.agent_diagnostic_forks.max(fork + 1);
            equals.rotate_left(first);
        }
        open.into_iter().map(|(_, look, component)| (look, component)).collect()
    }

    /// The components on which a look could change the verdict: the fork's candidate, its nearest rival and, while
    /// neither says why, what they call.
    fn stakes(&self, hypothesis: Option<&Hypothesis>) -> Vec<(&'a str, f64)> {
        let Some(best) = self.causes.first().copied() else {
            let alerted = self.analysis.anomaly().affected_component.as_deref();
            return alerted.map_or(Vec::new(), |name| self.with_callees(vec![(name, 1.0)], &[name]));
        };
        if best.says_why && best.probability >= CLEAR {
            return vec![(&best.component, 1.0)];
        }
        let is_own = |side: &&Candidate| hypothesis.is_some_and(|seed| self.is_of(seed, side));
        let own = self.sides.iter().copied().find(is_own).unwrap_or(best);
        let rival = self.causes.iter().copied().find(|other| other.component != own.component);
        let contenders: Vec<&Candidate> = [own].into_iter().chain(rival).collect();
        let unexplained = contenders.iter().filter(|candidate| !candidate.says_why);
        let callers: Vec<&str> = unexplained.map(|candidate| candidate.component.as_str()).collect();
        let further = self.causes.iter().take(CALLEES).filter(|other| other.probability > 1.0 - CLEAR);
        let stakes = contenders.iter().map(|candidate| (candidate.component.as_str(), 1.0));
        self.with_callees(
            stakes.chain(further.map(|other| (other.component.as_str(), ON_A_CALLEE))).collect(),
            &callers,
        )
    }

    fn with_callees(&self, mut stakes: Vec<(&'a str, f64)>, callers: &[&str]) -> Vec<(&'a str, f64)> {
        let graph = &self.analysis.graph;
        stakes.extend(
            callers.iter().flat_map(|caller| graph.callees(caller).take(CALLEES)).map(|name| (name, ON_A_CALLEE)),
        );
        let mut seen = std::collections::BTreeSet::new();
        stakes.retain(|(component, _)| seen.insert(*component));
        stakes
    }

    /// Whether the look is on offer, and could show more of the component than is known.
    fn could_tell(&self, look: Look, component: &str) -> bool {
        let analysis = self.analysis;
        let moved = || analysis.moved(component).filter(|finding| finding.weight >= SOLID);
        let has_series = moved().any(|finding| finding.levels().is_some());
        let is_of_use = match look {
            Look::Others => {
                !cause::candidate_on(analysis, component).is_some_and(|best| best.says_why && best.probability >= CLEAR)
            }
            Look::Logs => moved().all(|finding| finding.tool() != Tool::Logs),
            Look::Traces => moved().any(|finding| finding.signal == Signal::Latency),
            Look::Parts => has_series,
            Look::Finer => has_series && self.sides.len() > 1,
        };
        is_of_use && analysis.telemetry.closer.offers(look, component)
    }
}
