//! Bad change: a release, a setting or a new revision.
//!
//! It predicts that what was changed differs from then on, and from what was not changed.

use super::{Search, cannot_run, exhausted, failing, objects, slow};
use crate::{
    cause::{draft::Draft, scene::Scene, shares::NEARLY_ALL, trouble::Kind},
    record::{Finding, Look},
};

pub(super) const SEARCH: Search = Search {
    id: "change",
    statement: "A recent deploy or config change broke it",
    signals: &[],
    changes: true,
    look: Look::Others,
    find: |scene| scene.likeliest(Kind::Changed).into_iter().flat_map(|at| explain(scene, at)).collect(),
};

/// One candidate for each way in which the changed component went wrong.
fn explain<'a>(scene: &Scene<'a>, changed: usize) -> Vec<Draft<'a>> {
    let component = scene.troubles[changed].component;
    let own = scene.on(component).filter(|at| scene.troubles[*at].callee.is_none());
    let mut drafts: Vec<Draft<'a>> = own.filter_map(|at| own_fault(scene, at)).collect();
    drafts.extend(felt_by_callers(scene, changed));
    let changed_at = scene.analysis.recent_changes(component).map(|change| change.time.as_millisecond()).min();
    for draft in &mut drafts {
        draft.direct.extend(extra_work_below(scene, component));
        // The change is the reason that a mere symptom lacks.
        draft.says_why = true;
        draft.began = changed_at.unwrap_or(draft.began);
        let what = if is_on_new_instance(scene, draft.evidence[0]) {
            format!("The new instances of {component} do worse than the old ones.")
        } else if changed_at.is_some_and(|at| at > draft.evidence[0].since.as_millisecond() + scene.analysis.step) {
            format!("A change to {component} was recorded just after this began.")
        } else {
            format!("{component} was changed just before this began.")
        };
        draft.mechanism = format!("{what} {}", draft.mechanism);
    }
    drafts
}

fn own_fault<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    match scene.troubles[at].kind {
        Kind::Strain => Some(exhausted::explain(scene, at)),
        Kind::Slow => slow::explain(scene, at),
        Kind::Failing => failing::explain(scene, at),
        Kind::Down => objects::explain(scene, at).or_else(|| cannot_run::explain(scene, at)),
        Kind::Surge | Kind::TrafficDrop | Kind::Changed => None,
    }
}

/// A changed component that shows nothing itself may still harm its callers, as with a wrong reply.
fn felt_by_callers<'a>(scene: &Scene<'a>, changed: usize) -> Option<Draft<'a>> {
    let component = scene.troubles[changed].component;
    if scene.symptoms_on(component).next().is_some() {
        return None;
    }
    let felt = scene.analysis.graph.callers(component).flat_map(|caller| scene.symptoms_on(caller));
    let felt: Vec<usize> = felt.filter(|at| !scene.troubles[*at].is_its_own()).collect();
    let unexplained = |at: &usize| scene.troubles[*at].force() * (1.0 - NEARLY_ALL * scene.passed_up(*at));
    let worst = felt.iter().copied().max_by(|a, b| unexplained(a).total_cmp(&unexplained(b)))?;
    let mechanism = format!("Its caller {} has been in trouble since then.", scene.troubles[worst].component);
    let mut draft = Draft::new(scene, changed, scene.troubles[worst].lead()?, mechanism);
    draft.direct.extend(felt.iter().map(|at| (*at, NEARLY_ALL * NEARLY_ALL)));
    draft.symptom = Some(worst);
    Some(draft)
}

/// New code may make more calls for each request, and so overload what it calls.
fn extra_work_below(scene: &Scene<'_>, component: &str) -> Vec<(usize, f64)> {
    if scene.find(component, Kind::Surge).is_some() {
        return Vec::new();
    }
    let loaded = scene.analysis.graph.callees(component).filter(|callee| scene.find(callee, Kind::Surge).is_some());
    loaded.flat_map(|callee| scene.on(callee)).map(|at| (at, NEARLY_ALL)).collect()
}

fn is_on_new_instance(scene: &Scene<'_>, finding: &Finding) -> bool {
    finding.levels().is_some_and(|levels| scene.analysis.is_of_new_instance(levels))
}
