//! Slow dependency or link: the place where the lost milliseconds are spent.
//!
//! It predicts that its delay adds up to that of its callers, and that the delay of its callees does not add up to
//! its own.

use super::{Search, exhausted};
use crate::{
    cause::{
        draft::Draft,
        propagation::has_own_time,
        scene::Scene,
        shares::NEARLY_ALL,
        trouble::{Kind, Trouble},
    },
    detect::thresholds::SOLID,
    record::{Finding, Look, Measure, Signal},
};

pub(super) const SEARCH: Search = Search {
    id: "slow",
    statement: "A dependency, or the link to it, is slow",
    signals: &Signal::DELAYS,
    changes: false,
    look: Look::Traces,
    find: |scene| scene.likeliest(Kind::Slow).into_iter().filter_map(|at| explain(scene, at)).collect(),
};

pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    let slow = &scene.troubles[at];
    let component = slow.component;
    let lead = slow.lead()?;
    let strain = own_strain(scene, component);
    let mechanism = match (lead.measure(), lead.signal) {
        (Some(Measure::Transit), _) => format!("The network between {component} and its neighbours is slow."),
        (_, Signal::Latency) if is_only_slow_from_afar(scene, slow) => {
            format!("The link to {component} is slow: its own metrics show it answering as quickly as before.")
        }
        (_, Signal::Latency) if let Some(strain) = strain => {
            format!("{} It answers more slowly too.", exhausted::mechanism(strain))
        }
        (_, signal) => signal.mechanism(component).unwrap_or_else(|| format!("Work piles up at {component}.")),
    };
    let mut draft = Draft::new(scene, at, lead, mechanism);
    draft.add_own_symptoms(scene, slow.force());
    draft.evidence.extend(strain.filter(|strain| !draft.evidence.iter().any(|own| std::ptr::eq(*own, *strain))));
    draft.says_why = false;
    // A slow link also delays the calls that go out over it, as its callees measure them.
    let on_callees = scene.analysis.graph.callees(component).flat_map(|callee| scene.symptoms_on(callee));
    let is_lesser = |other: &usize| !has_own_time(&scene.troubles[*other]);
    let own = 1.0 - scene.passed_up(at).powi(2);
    draft.beside.extend(on_callees.filter(is_lesser).map(|other| (other, NEARLY_ALL * own)));
    Some(draft.in_its_own_terms(scene))
}

/// The resource of a slow component that moved too. It may be why, even where it is too little to be the whole cause.
fn own_strain<'a>(scene: &Scene<'a>, component: &str) -> Option<&'a Finding> {
    let strain = scene.troubles[scene.find(component, Kind::Strain)?].lead()?;
    (strain.signal.can_run_out() && strain.weight >= SOLID).then_some(strain)
}

/// A delay with under this share of the weight that its callers give it is hardly there.
const UNFELT: f64 = 0.25;

/// Its callers measure a delay that its own series of latency do not show.
fn is_only_slow_from_afar(scene: &Scene<'_>, slow: &Trouble<'_>) -> bool {
    let is_its_own = |finding: &&Finding| {
        finding.signal == Signal::Latency
            && scene.analysis.series_of(finding).is_none_or(|series| series.caller.is_none())
    };
    let weightiest = scene.analysis.compared(slow.component).iter().find(is_its_own);
    weightiest.is_some_and(|own| own.weight < UNFELT * slow.force())
}
