//! A candidate in the making: what a hypothesis says of it, and all the trouble that follows from that.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    check::{self, Trial},
    propagation::adequate,
    scene::{Reached, Scene},
    shares::{FELT, PARTLY},
    trouble::Kind,
};
use crate::record::{AnomalyType, Candidate, Finding};

/// Where no calls are known, a fault accounts for at most this much of any other component's symptom.
const UNMAPPED: f64 = 0.75;

/// What a hypothesis says of one candidate. It gives no score: the checks do that.
pub(super) struct Draft<'a> {
    pub(super) component: &'a str,
    pub(super) anomaly_type: AnomalyType,
    pub(super) mechanism: String,
    /// False if it says only where the fault is.
    pub(super) says_why: bool,
    pub(super) evidence: Vec<&'a Finding>,
    /// The trouble that it starts from.
    pub(super) lead: Option<usize>,
    /// The trouble by which callers notice the fault, and which a callee might have brought about instead.
    pub(super) symptom: Option<usize>,
    /// When the fault began, in epoch milliseconds.
    pub(super) began: i64,
    /// The troubles that the fault brings about directly, and how much of each.
    pub(super) direct: Vec<(usize, f64)>,
    /// Those that it accounts for, but that do no further harm by way of it.
    pub(super) beside: Vec<(usize, f64)>,
    /// What it takes for granted, or what a user's search holds against it, a sentence each.
    pub(super) assumptions: Vec<String>,
}

impl<'a> Draft<'a> {
    /// A fault that shows as the trouble at `lead`, whose most telling finding is `finding`.
    pub(super) fn new(scene: &Scene<'a>, lead: usize, finding: &'a Finding, mechanism: String) -> Self {
        let trouble = &scene.troubles[lead];
        Self {
            component: trouble.component,
            says_why: true,
            lead: Some(lead),
            symptom: trouble.kind.is_symptom().then_some(lead),
            began: trouble.since(),
            direct: vec![(lead, 1.0)],
            ..Self::of_finding(finding, mechanism)
        }
    }

    /// A fault that shows as `finding`, and accounts for no trouble yet.
    pub(super) fn of_finding(finding: &'a Finding, mechanism: String) -> Self {
        Self {
            component: &finding.component,
            anomaly_type: finding.anomaly_type(),
            mechanism,
            says_why: false,
            evidence: vec![finding],
            lead: None,
            symptom: None,
            began: finding.since.as_millisecond(),
            direct: Vec::new(),
            beside: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Takes in the component's symptoms, as far as the fault is large enough and no callee accounts for them.
    pub(super) fn add_own_symptoms(&mut self, scene: &Scene<'_>, force: f64) {
        for at in scene.symptoms_on(self.component).filter(|at| scene.troubles[*at].callee.is_none()) {
            let own = 1.0 - PARTLY * scene.passed_up(at);
            self.direct.push((at, own * adequate(force, scene.troubles[at].force())));
        }
    }

    /// Says the fault in its product's own terms, where that product's file knows it, and otherwise by what was logged.
    pub(super) fn in_its_own_terms(mut self, scene: &Scene<'a>) -> Self {
        let own = scene.on(self.component).map(|at| &scene.troubles[at]).filter(|trouble| trouble.callee.is_none());
        let findings = own.flat_map(|trouble| trouble.findings.iter().chain(&trouble.complaints).copied());
        let Some(known) = scene.analysis.deepest_known(self.evidence[0], findings) else {
            return self.with_its_reason(scene);
        };
        // Goroutines and open files pile up under any trouble, so they are named only as the lead itself.
        let is_runtime = known.product.role.is_none() && known.product.names.is_empty();
        if is_runtime && known.finding.signal != self.evidence[0].signal {
            return self.with_its_reason(scene);
        }
        self.mechanism = known.fault.says.replace("{component}", self.component);
        self.anomaly_type = known.finding.anomaly_type();
        self.evidence.retain(|finding| !std::ptr::eq(*finding, known.finding));
        self.evidence.insert(0, known.finding);
        // What a product is known to do wrong is a reason, and it accounts for all that is wrong with that product.
        self.says_why = true;
        if let Some(failing) = scene.find(self.component, Kind::Failing) {
            self.direct.push((failing, 1.0 - PARTLY * scene.passed_up(failing)));
        }
        let strains = scene.on(self.component).filter(|at| scene.troubles[*at].kind == Kind::Strain);
        self.beside.extend(strains.map(|at| (at, 1.0)));
        self
    }

    /// Follows the fault up the calls, to all the trouble that it accounts for.
    pub(super) fn followed(self, hypothesis: &'static str, scene: &Scene<'a>) -> Followed<'a> {
        let reached = scene.spread(&self.direct);
        let mut accounts: BTreeMap<usize, f64> = reached.iter().map(|(at, reached)| (*at, reached.share)).collect();
        let unmapped = self.unmapped_victims(scene);
        for (at, share) in self.beside.iter().copied().chain(unmapped) {
            raise(&mut accounts, at, share);
        }
        for (at, share) in side_effects(scene, &accounts, self.began) {
            raise(&mut accounts, at, share);
        }
        Followed { hypothesis, path: path(scene, self.component, &reached), accounts, draft: self }
    }

    /// Where the calls are not known, any symptom may be this fault's. The component on which most is wrong has the
    /// best claim to them.
    fn unmapped_victims(&self, scene: &Scene<'_>) -> Vec<(usize, f64)> {
        if !scene.analysis.graph.is_empty() || self.direct.is_empty() {
            return Vec::new();
        }
        let most = scene.troubles.iter().map(|trouble| scene.weight_on(trouble.component)).fold(0.0, f64::max);
        let own = scene.weight_of(&self.direct.iter().copied().collect());
        let claim = UNMAPPED * (own / most).min(1.0).powi(2);
        let others = scene.troubles.iter().enumerate().filter(|(_, other)| other.component != self.component);
        others.filter(|(_, other)| other.kind.is_symptom() && !other.is_its_own()).map(|(at, _)| (at, claim)).collect()
    }
}

/// A draft, with all that follows from it.
pub(super) struct Followed<'a> {
    hypothesis: &'static str,
    pub(super) draft: Draft<'a>,
    /// How much of each trouble it accounts for.
    pub(super) accounts: BTreeMap<usize, f64>,
    path: Vec<String>,
}

impl<'a> Followed<'a> {
    /// Puts every check to it. The scale gives it its score.
    pub(super) fn checked(&self, scene: &Scene<'a>, all: &[Self]) -> Candidate {
        let Self { hypothesis, draft, accounts, path } = self;
        let mostly =
            accounts.iter().filter(|(at, share)| **share >= FELT && scene.troubles[**at].kind != Kind::TrafficDrop);
        Candidate {
            hypothesis,
            component: draft.component.to_owned(),
            anomaly_type: draft.anomaly_type,
            mechanism: draft.mechanism.clone(),
            evidence: draft.evidence.iter().copied().cloned().collect(),
            path: path.clone(),
            lead: draft.lead,
            reaches: mostly.map(|(at, _)| scene.troubles[*at].component.to_owned()).collect(),
            share: scene.weight_of(accounts) / scene.whole_weight().max(f64::MIN_POSITIVE),
            accounts: accounts.clone(),
            says_why: draft.says_why,
            answers: check::answers(&Trial { scene, draft, accounts, all }),
            score: 0.0,
            probability: 0.0,
        }
    }
}

fn raise(accounts: &mut BTreeMap<usize, f64>, at: usize, share: f64) {
    let known = accounts.entry(at).or_default();
    *known = known.max(share);
}

/// A component that suffers also holds more requests, burns CPU on retries and is retried, and then less work reaches
/// everything else. None of that may have begun before the fault did.
fn side_effects(scene: &Scene<'_>, accounts: &BTreeMap<usize, f64>, began: i64) -> Vec<(usize, f64)> {
    let began = began.saturating_sub(scene.analysis.step);
    let mut effects = Vec::new();
    let mut worst = 0.0;
    for (at, share) in accounts.iter().filter(|(at, _)| scene.troubles[**at].kind.is_symptom()) {
        let symptom = &scene.troubles[*at];
        worst = f64::max(worst, share * symptom.force());
        for other in scene.on(symptom.component).filter(|other| scene.troubles[*other].since() >= began) {
            let trouble = &scene.troubles[other];
            if matches!(trouble.kind, Kind::Strain | Kind::Surge) {
                effects.push((other, PARTLY * share * adequate(symptom.force(), trouble.force())));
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
        |at: &usize| reached.get(at).is_some_and(|way| way.share >= FELT) && scene.troubles[*at].kind.is_symptom();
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
