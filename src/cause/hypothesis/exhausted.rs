//! Exhausted: CPU, memory, disk, a pool or a lock is at its limit, however slowly it got there.
//!
//! It predicts that the resource got there first, and that the component and what depends on it suffer.

use super::{
    Search,
    objects::{self, Family},
    odd,
};
use crate::{
    cause::{
        draft::Draft,
        propagation::adequate,
        scene::Scene,
        trouble::{Kind, Trouble},
    },
    record::{Detail, Finding, Look, Shape, Signal},
};

pub(super) const SEARCH: Search = Search {
    id: "resources",
    statement: "A component ran out of CPU, memory, disk, connections or a lock",
    signals: &Signal::STRAINS,
    changes: false,
    look: Look::Others,
    find,
};

/// A finding with this share of the weightiest one's weight is too like it for weight to decide.
const ALIKE: f64 = 0.75;

fn find<'a>(scene: &Scene<'a>) -> Vec<Draft<'a>> {
    let strained = scene.likeliest(Kind::Strain).into_iter().map(|at| explain(scene, at));
    // A series of unknown meaning is no resource, and is left to the odd one out.
    strained.filter(|draft| draft.says_why).chain(objects::search(scene, Family::Exhausted)).collect()
}

pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Draft<'a> {
    let strain = &scene.troubles[at];
    let resource = first_to_run_out(strain);
    let mut draft = Draft::new(scene, at, resource, mechanism(resource));
    draft.add_own_symptoms(scene, strain.force());
    let complained_of = scene.find(strain.component, Kind::Failing).map(|at| &scene.troubles[at]);
    draft.evidence.extend(complained_of.and_then(|failing| failing.complaints.first()));
    draft.symptom = scene.strongest(scene.symptoms_on(strain.component));
    draft.says_why = resource.signal != Signal::Other;
    if resource.signal == Signal::Misses {
        draft.direct.extend(behind_a_cache(scene, strain));
    }
    draft.in_its_own_terms(scene)
}

/// What a cache misses is asked of the stores behind it, so it accounts for the load on them and for their delays.
fn behind_a_cache(scene: &Scene<'_>, misses: &Trouble<'_>) -> Vec<(usize, f64)> {
    let graph = &scene.analysis.graph;
    let callers = || graph.callers(misses.component);
    let beside = callers().flat_map(|caller| graph.callees(caller)).filter(|name| *name != misses.component);
    let follows = |at: &usize| {
        let trouble = &scene.troubles[*at];
        let came_first =
            scene.analysis.delay((misses.component, misses.since()), (trouble.component, trouble.since())) > 0;
        matches!(trouble.kind, Kind::Slow | Kind::Strain | Kind::Surge) && !came_first
    };
    let loaded = beside.chain(callers()).flat_map(|name| scene.on(name)).filter(follows);
    loaded.map(|at| (at, adequate(misses.force(), scene.troubles[at].force()))).collect()
}

/// Among the findings that are too alike in weight for that to decide, the one that can cause the others.
fn first_to_run_out<'a>(strain: &Trouble<'a>) -> &'a Finding {
    // A log that names the fault backs a metric that moved only a little, and the other way round.
    let is_seconded = |finding: &Finding| {
        strain.findings.iter().any(|other| other.signal == finding.signal && other.tool() != finding.tool())
    };
    let close = strain
        .findings
        .iter()
        .take(20)
        .filter(|finding| finding.weight >= ALIKE * strain.force() || is_seconded(finding));
    // Of two findings of one signal, a series says more than a log does.
    let order = |finding: &&Finding| {
        let place = Signal::STRAINS.iter().position(|signal| *signal == finding.signal);
        (place, finding.levels().is_none())
    };
    close.copied().min_by_key(order).unwrap_or(strain.findings[0])
}

pub(super) fn mechanism(finding: &Finding) -> String {
    let Finding { component, signal, detail, .. } = finding;
    let noun = signal.noun();
    let resource = signal.resource();
    if matches!(detail, Detail::Condition(_)) {
        return format!("The system itself reports a problem with {noun} on {component}.");
    }
    if *signal == Signal::Other && finding.levels().is_some() {
        return odd::of_series(finding);
    }
    if let Some(sentence) = signal.mechanism(component) {
        return sentence;
    }
    let Some(levels) = finding.levels() else {
        // A component is short of connections, and not of "pool".
        let lacking = if *signal == Signal::Connections { noun } else { resource };
        return format!("{component} logs that it is short of {lacking}.");
    };
    let is_full = levels.is_full();
    match levels.shape {
        Shape::Climb if is_full => {
            format!("The {resource} of {component} filled up slowly, long before the incident, until it ran out.")
        }
        Shape::Climb => format!("The {resource} of {component} has been filling up since long before the incident."),
        _ if is_full => format!("The {resource} of {component} is at its limit."),
        _ if resource == noun => format!("{component} uses far more {noun} than usual."),
        _ => format!("{component} uses far more of its {resource} than usual."),
    }
}
