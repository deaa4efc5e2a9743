//! An explanation in the making, and the one scale on which all are weighed.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    propagation::adequate,
    scene::{Reached, Scene},
    trouble::Kind,
};
use crate::{
    detect::thresholds::{CLOSE, DOUBT, SETTLED},
    record::{AnomalyType, Candidate, Finding},
};

/// What a hypothesis says of one candidate. The scale works out the rest.
pub(super) struct Draft<'a> {
    pub(super) component: &'a str,
    pub(super) anomaly_type: AnomalyType,
    pub(super) mechanism: String,
    pub(super) evidence: Vec<&'a Finding>,
    /// The trouble that it starts from.
    pub(super) lead: usize,
    /// The troubles that the fault brings about directly, and how much of each.
    pub(super) direct: Vec<(usize, f64)>,
    /// Those that it accounts for, but that do no further harm by way of it.
    pub(super) beside: Vec<(usize, f64)>,
    /// Below 1 if it says where the fault is but not why, so that it yields to one that says both.
    pub(super) depth: f64,
    pub(super) doubts: Vec<(f64, String)>,
}

impl<'a> Draft<'a> {
    /// A fault that shows as the trouble at `lead`, whose most telling finding is `finding`.
    pub(super) fn new(scene: &Scene<'a>, lead: usize, finding: &'a Finding, mechanism: String) -> Self {
        Self {
            component: scene.troubles[lead].component,
            anomaly_type: finding.anomaly_type(),
            mechanism,
            evidence: vec![finding],
            lead,
            direct: vec![(lead, 1.0)],
            beside: Vec::new(),
            depth: 1.0,
            doubts: Vec::new(),
        }
    }

    /// Keeps `left` of its score, for this reason.
    pub(super) fn doubt(&mut self, left: f64, reason: impl Into<String>) {
        if left < 1.0 {
            self.doubts.push((left, reason.into()));
        }
    }

    /// Takes in the component's symptoms, as far as the fault is large enough and no callee accounts for them.
    pub(super) fn add_own_symptoms(&mut self, scene: &Scene<'_>, force: f64) {
        for at in scene.symptoms_on(self.component).filter(|at| scene.troubles[*at].callee.is_none()) {
            let own = 1.0 - DOUBT * scene.passed_up(at);
            self.direct.push((at, own * adequate(force, scene.troubles[at].force())));
        }
    }

    /// Doubts the explanation as far as a callee accounts for the symptom at `at`.
    pub(super) fn doubt_if_caught(&mut self, scene: &Scene<'_>, at: usize) {
        if let Some((cause, share)) = scene.caught[at] {
            let cause = &scene.troubles[cause];
            let source = cause.callee.unwrap_or(cause.component);
            self.doubt(1.0 - SETTLED * share * share, format!("It may have caught this from {source}."));
        }
    }

    /// Says the fault in its product's own terms, where that product's file knows it.
    pub(super) fn in_products_terms(mut self, scene: &Scene<'a>) -> Self {
        let own = scene.on(self.component).map(|at| &scene.troubles[at]).filter(|trouble| trouble.callee.is_none());
        let findings = own.flat_map(|trouble| trouble.findings.iter().chain(&trouble.complaints).copied());
        let Some(known) = scene.analysis.deepest_known(self.evidence[0], findings) else { return self };
        // Goroutines and open files pile up under any trouble, so they are named only as the lead itself.
        let is_runtime = known.product.role.is_none() && known.product.names.is_empty();
        if is_runtime && known.finding.signal != self.evidence[0].signal {
            return self;
        }
        self.mechanism = known.fault.says.replace("{component}", self.component);
        self.anomaly_type = known.finding.anomaly_type();
        self.evidence.retain(|finding| !std::ptr::eq(*finding, known.finding));
        self.evidence.insert(0, known.finding);
        // What a product is known to do wrong is a reason, and it accounts for all that is wrong with that product.
        self.depth = 1.0;
        if let Some(failing) = scene.find(self.component, Kind::Failing) {
            self.direct.push((failing, 1.0 - DOUBT * scene.passed_up(failing)));
        }
        let strains = scene.on(self.component).filter(|at| scene.troubles[*at].kind == Kind::Strain);
        self.beside.extend(strains.map(|at| (at, 1.0)));
        self
    }

    /// Follows the fault up the calls, and scores it by the share of all trouble that it then accounts for.
    pub(super) fn weigh(mut self, hypothesis: &'static str, scene: &Scene<'a>) -> Candidate {
        let reached = scene.spread(&self.direct);
        let mut accounts: BTreeMap<usize, f64> = reached.iter().map(|(at, reached)| (*at, reached.share)).collect();
        let unmapped = self.unmapped_victims(scene);
        for (at, share) in self.beside.iter().copied().chain(unmapped) {
            raise(&mut accounts, at, share);
        }
        for (at, share) in side_effects(scene, &accounts, self.lead) {
            raise(&mut accounts, at, share);
        }
        if let Some(alerted) = scene.alerted() {
            let explained = accounts.get(&alerted).copied().unwrap_or(0.0);
            let reason = format!("It does not fully account for the alert on {}.", scene.troubles[alerted].component);
            self.doubt(DOUBT + (1.0 - DOUBT) * explained, reason);
        }
        let all: f64 = scene.troubles.iter().map(|trouble| trouble.weight).sum();
        let explained = scene.weight_of(&accounts);
        let mostly =
            accounts.iter().filter(|(at, share)| **share >= DOUBT && scene.troubles[**at].kind != Kind::TrafficDrop);
        Candidate {
            hypothesis,
            component: self.component.to_owned(),
            anomaly_type: self.anomaly_type,
            mechanism: self.mechanism,
            evidence: self.evidence.into_iter().cloned().collect(),
            path: path(scene, self.component, &reached),
            lead: self.lead,
            reaches: mostly.map(|(at, _)| scene.troubles[*at].component.to_owned()).collect(),
            accounts,
            share: explained / all,
            depth: self.depth,
            doubts: self.doubts,
        }
    }

    /// Where the calls are not known, any symptom may be this fault's. The component on which most is wrong has the
    /// best claim to them.
    fn unmapped_victims(&self, scene: &Scene<'_>) -> Vec<(usize, f64)> {
        if !scene.analysis.graph.is_empty() {
            return Vec::new();
        }
        let most = scene.troubles.iter().map(|trouble| scene.weight_on(trouble.component)).fold(0.0, f64::max);
        let own = scene.weight_of(&self.direct.iter().copied().collect());
        let claim = CLOSE * (own / most).min(1.0).powi(2);
        let others = scene.troubles.iter().enumerate().filter(|(_, other)| other.component != self.component);
        others.filter(|(_, other)| other.kind.is_symptom() && !other.is_its_own()).map(|(at, _)| (at, claim)).collect()
    }
}

fn raise(accounts: &mut BTreeMap<usize, f64>, at: usize, share: f64) {
    let known = accounts.entry(at).or_default();
    *known = known.max(share);
}

/// A component that suffers also holds more requests, burns CPU on retries and is retried, and then less work reaches
/// everything else. None of that may have begun before the fault did.
fn side_effects(scene: &Scene<'_>, accounts: &BTreeMap<usize, f64>, lead: usize) -> Vec<(usize, f64)> {
    let began = scene.troubles[lead].since().saturating_sub(scene.analysis.step);
    let mut effects = Vec::new();
    let mut worst = 0.0;
    for (at, share) in accounts.iter().filter(|(at, _)| scene.troubles[**at].kind.is_symptom()) {
        let symptom = &scene.troubles[*at];
        worst = f64::max(worst, share * symptom.force());
        for other in scene.on(symptom.component).filter(|other| scene.troubles[*other].since() >= began) {
            let trouble = &scene.troubles[other];
            if matches!(trouble.kind, Kind::Strain | Kind::Surge) {
                effects.push((other, DOUBT * share * adequate(symptom.force(), trouble.force())));
            }
        }
    }
    let traffic_drops = scene.troubles.iter().enumerate().filter(|(_, trouble)| trouble.kind == Kind::TrafficDrop);
    effects.extend(traffic_drops.map(|(at, traffic_drop)| (at, adequate(worst, traffic_drop.force()))));
    effects
}

/// From the fault to the alert's symptom or, failing that, to the furthest symptom that it mostly accounts for.
fn path(scene: &Scene<'_>, component: &str, reached: &BTreeMap<usize, Reached>) -> Vec<String> {
    let is_felt =
        |at: &usize| reached.get(at).is_some_and(|way| way.share >= DOUBT) && scene.troubles[*at].kind.is_symptom();
    let passed_on: BTreeSet<usize> =
        reached.iter().filter(|(at, _)| is_felt(at)).filter_map(|(_, way)| way.from).collect();
    let elsewhere = |at: &usize| scene.troubles[*at].component != component;
    let ends = reached.keys().copied().filter(is_felt).filter(elsewhere).filter(|at| !passed_on.contains(at));
    let heaviest = scene.heaviest(ends);
    let steps = std::iter::successors(scene.alerted().filter(is_felt).or(heaviest), |at| reached[at].from);
    let mut path: Vec<String> =
        steps.map(|at| scene.troubles[at].component).chain([component]).map(str::to_owned).collect();
    path.dedup();
    path.reverse();
    path
}
