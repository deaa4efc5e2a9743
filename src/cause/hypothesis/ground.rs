//! Shared ground: a node, a zone or a store that the victims have in common, with no call between them.
//!
//! It predicts that several components suffer for no reason of their own, and that those elsewhere are well.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Search,
    objects::{self, Family, first_few},
};
use crate::{
    cause::{draft::Draft, propagation::adequate, scene::Scene, shares::PARTLY, trouble::Kind},
    config::{NAMES, words},
    detect::Analysis,
    record::{Finding, Look, Signal},
};

pub(super) const SEARCH: Search = Search {
    id: "shared-ground",
    statement: "A node, zone, resolver or database that several components share is at fault",
    signals: &[Signal::Host, Signal::Network],
    changes: false,
    look: Look::Parts,
    find,
};

const CANDIDATES: usize = 4;
/// Something that nothing measures accounts for this much of what its callers show.
const UNSEEN: f64 = 0.75;

fn find<'a>(scene: &Scene<'a>) -> Vec<Draft<'a>> {
    let origins = scene.origins();
    let mut drafts: Vec<Draft<'a>> = objects::search(scene, Family::Ground).collect();
    drafts.extend(labelled(scene));
    drafts.extend(off_the_map(scene, &origins));
    drafts.extend(common_callee(scene, &origins));
    drafts
}

fn grounds_of<'a>(scene: &Scene<'a>, finding: &Finding) -> &'a [String] {
    scene.analysis.series_of(finding).map_or(&[], |series| &series.placement.grounds)
}

/// The grounds that labels place two or more troubled components on.
fn labelled<'a>(scene: &Scene<'a>) -> Vec<Draft<'a>> {
    let mut troubles_on: BTreeMap<&str, BTreeMap<usize, f64>> = BTreeMap::new();
    for (at, trouble) in scene.troubles.iter().enumerate() {
        let placed = || trouble.findings.iter().filter(|finding| !grounds_of(scene, finding).is_empty());
        let all: f64 = placed().map(|finding| finding.weight).sum();
        for finding in placed() {
            for ground in grounds_of(scene, finding) {
                *troubles_on.entry(ground).or_default().entry(at).or_default() += finding.weight / all;
            }
        }
    }
    let mut grounds = Vec::from_iter(troubles_on);
    grounds.sort_by(|(_, a), (_, b)| scene.weight_of(b).total_cmp(&scene.weight_of(a)));
    grounds.into_iter().take(CANDIDATES).filter_map(|(ground, own)| on_ground(scene, ground, own)).collect()
}

fn on_ground<'a>(scene: &Scene<'a>, ground: &'a str, troubles: BTreeMap<usize, f64>) -> Option<Draft<'a>> {
    let is_here = |finding: &&Finding| grounds_of(scene, finding).iter().any(|name| name == ground);
    let victims: BTreeSet<&str> = troubles.keys().map(|at| scene.troubles[*at].component).collect();
    // What is seen of a victim's resources may be an effect, so the worst symptom says what kind of fault it is.
    let gravity = |at: &usize| scene.troubles[*at].weight + f64::from(scene.troubles[*at].kind.is_symptom());
    let worst = *troubles.keys().max_by(|a, b| gravity(a).total_cmp(&gravity(b)))?;
    let felt = scene.troubles[worst].findings.iter().copied().find(is_here)?;
    let own = scene.strongest(scene.on(ground));
    let own = own.and_then(|at| Some((at, scene.troubles[at].lead()?)));
    if victims.len() + usize::from(own.is_some()) < 2 {
        return None;
    }
    let mechanism =
        format!("The instances of {} that run on {ground} are in trouble.", first_few(victims.iter().copied()));
    let (lead, finding) = own.unwrap_or((worst, felt));
    let mut draft = Draft { component: ground, ..Draft::new(scene, lead, finding, mechanism) };
    draft.symptom = None;
    draft.evidence.push(felt);
    draft.direct = troubles.into_iter().chain(scene.on(ground).map(|at| (at, 1.0))).collect();
    let is_well_elsewhere = |victim: &&str| {
        let is_elsewhere = |finding: &&Finding| !grounds_of(scene, finding).is_empty() && !is_here(finding);
        let mut elsewhere = scene.analysis.compared(victim).iter().filter(is_elsewhere);
        elsewhere.any(|finding| finding.signal == felt.signal && !finding.moved())
    };
    if own.is_none() && !victims.iter().any(is_well_elsewhere) {
        draft.assumptions.push("The data shows none of them working normally anywhere else.".into());
    }
    Some(draft)
}

/// A machine or a store with a fault of its own, to which no call is known, while several components suffer apart.
fn off_the_map<'a>(scene: &Scene<'a>, origins: &BTreeMap<&'a str, usize>) -> Vec<Draft<'a>> {
    let analysis = scene.analysis;
    let is_candidate = |at: &usize| {
        let trouble = &scene.troubles[*at];
        !matches!(trouble.kind, Kind::TrafficDrop | Kind::Changed)
            && !analysis.has_faulty_object(trouble.component)
            && !analysis.graph.has(trouble.component)
            && may_be_shared(analysis, trouble.component)
    };
    let mut faults: Vec<usize> = (0..scene.troubles.len()).filter(is_candidate).collect();
    faults.sort_by(|a, b| scene.troubles[*b].force().total_cmp(&scene.troubles[*a].force()));
    faults.into_iter().take(CANDIDATES).filter_map(|at| under_all(scene, at, origins)).collect()
}

/// Whether a component is named like a store, or serves no requests and so looks like a machine. A ground that labels
/// name is left to `labelled`.
fn may_be_shared(analysis: &Analysis, name: &str) -> bool {
    let serves = |finding: &Finding| {
        finding.signal.is_symptom() || analysis.counts_requests(finding) || finding.levels().is_none()
    };
    let is_machine = !analysis.graph.is_empty() && !analysis.compared(name).iter().any(serves);
    !analysis.grounds.contains(name) && (is_machine || NAMES.shared.iter().any(|word| words(name).contains(word)))
}

/// The trouble at `at`, as the cause of all the symptoms that nothing else accounts for.
fn under_all<'a>(scene: &Scene<'a>, at: usize, origins: &BTreeMap<&'a str, usize>) -> Option<Draft<'a>> {
    let fault = &scene.troubles[at];
    let lead = scene.troubles[at].lead()?;
    // Clients often log the very complaint that their server does.
    let echoes = |other: &usize| {
        let theirs = scene.troubles[*other].lead();
        theirs.is_some_and(|theirs| {
            theirs.levels().is_none() && (theirs.signal, theirs.tool()) == (lead.signal, lead.tool())
        })
    };
    let echoed = (0..scene.troubles.len()).filter(|other| fault.kind == Kind::Strain && echoes(other));
    let felt: BTreeSet<usize> = origins.values().copied().chain(echoed).collect();
    let mut victims: BTreeSet<&str> = felt.iter().map(|other| scene.troubles[*other].component).collect();
    victims.remove(fault.component);
    if victims.len() < 2 {
        return None;
    }
    let mechanism = format!(
        "{} got into trouble together, with no cause of their own, and may all depend on {}, which is in trouble too.",
        first_few(victims.iter().copied()),
        fault.component
    );
    let mut draft = Draft::new(scene, at, lead, mechanism);
    draft.symptom = None;
    // Two components may have two faults. Five do not have five.
    let no_chance = 1.0 - PARTLY.powi(victims.len().min(10) as i32);
    for other in victims.iter().flat_map(|victim| scene.on(victim)) {
        let trouble = &scene.troubles[other];
        if felt.contains(&other) || trouble.kind.is_symptom() {
            draft.direct.push((other, no_chance * adequate(fault.force(), trouble.force())));
        }
    }
    draft.direct.extend(scene.on(fault.component).map(|own| (own, 1.0)));
    draft.assumptions.push(format!("Nothing says which components depend on {}.", fault.component));
    Some(draft)
}

/// Something with no telemetry that two or more of the victims call.
fn common_callee<'a>(scene: &Scene<'a>, origins: &BTreeMap<&'a str, usize>) -> Option<Draft<'a>> {
    let analysis = scene.analysis;
    let mut callers: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (origin, at) in origins {
        let is_unwatched =
            |name: &&str| analysis.compared(name).is_empty() && !analysis.telemetry.logs.contains_key(*name);
        for callee in analysis.graph.callees(origin).filter(is_unwatched) {
            callers.entry(callee).or_default().push(*at);
        }
    }
    let (callee, felt) = callers.into_iter().filter(|(_, felt)| felt.len() > 1).max_by_key(|(_, felt)| felt.len())?;
    let victims = first_few(felt.iter().map(|at| scene.troubles[*at].component));
    let mechanism = format!("{victims} got into trouble together, and all call {callee}, which has no telemetry.");
    let mut draft =
        Draft { component: callee, ..Draft::new(scene, felt[0], scene.troubles[felt[0]].lead()?, mechanism) };
    draft.direct = felt.iter().map(|at| (*at, UNSEEN)).collect();
    draft.says_why = false;
    Some(draft)
}
