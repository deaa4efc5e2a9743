//! Slow dependency or link: the place where the lost milliseconds are spent.
//!
//! It predicts that its delay adds up to that of its callers, and that the delay of its callees does not add up to
//! its own.

use super::Search;
use crate::{
    cause::{
        draft::Draft,
        propagation::has_own_time,
        scene::Scene,
        trouble::{Kind, Trouble},
    },
    detect::thresholds::{DOUBT, SETTLED},
    record::{Finding, Measure, Signal, Tool},
};

pub(super) const SEARCH: Search = Search {
    id: "slow",
    statement: "A dependency, or the link to it, is slow",
    signals: &Signal::DELAYS,
    changes: false,
    find: |scene| scene.likeliest(Kind::Slow).into_iter().filter_map(|at| explain(scene, at)).collect(),
};

pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    let slow = &scene.troubles[at];
    let component = slow.component;
    let lead = slow.lead()?;
    let mechanism = match (lead.measure(), lead.signal) {
        (Some(Measure::Transit), _) => format!("Time is lost on the network between {component} and its neighbours."),
        (_, Signal::Latency) if is_only_slow_from_afar(scene, slow) => {
            format!("Time is lost on the link to {component}: by its own figures it answers as quickly as before.")
        }
        (_, signal) => signal.mechanism(component).unwrap_or_else(|| format!("Work piles up at {component}.")),
    };
    let mut draft = Draft::new(scene, at, lead, mechanism);
    draft.add_own_symptoms(scene, slow.force());
    draft.doubt_if_caught(scene, at);
    draft.depth = SETTLED;
    // A slow link also delays the calls that go out over it, as its callees measure them.
    let on_callees = scene.analysis.graph.callees(component).flat_map(|callee| scene.symptoms_on(callee));
    let is_lesser = |other: &usize| !has_own_time(&scene.troubles[*other]);
    let own = 1.0 - scene.passed_up(at).powi(2);
    draft.beside.extend(on_callees.filter(is_lesser).map(|other| (other, SETTLED * own)));
    if lead.signal == Signal::Wait {
        draft.doubt(DOUBT, "It only waits for something else.");
    }
    if traces_are_calm(scene, component) {
        draft.doubt(DOUBT, "Traced requests lose no time in it.");
    }
    draft.doubt(DOUBT + (1.0 - DOUBT) * share_of_slow_callers(scene, slow), "Only some of its callers find it slow.");
    Some(draft.in_products_terms(scene))
}

/// Its callers measure a delay that its own series of latency do not show.
fn is_only_slow_from_afar(scene: &Scene<'_>, slow: &Trouble<'_>) -> bool {
    let is_its_own = |finding: &&Finding| {
        finding.signal == Signal::Latency
            && scene.analysis.series_of(finding).is_none_or(|series| series.caller.is_none())
    };
    let weightiest = scene.analysis.compared(slow.component).iter().find(is_its_own);
    weightiest.is_some_and(|own| own.weight < DOUBT * DOUBT * slow.force())
}

fn traces_are_calm(scene: &Scene<'_>, component: &str) -> bool {
    let is_timed = |finding: &&Finding| finding.tool() == Tool::Traces && finding.signal == Signal::Latency;
    scene.analysis.compared(component).iter().find(is_timed).is_some_and(|weightiest| !weightiest.moved())
}

/// Where each call to it is measured apart. If one caller alone finds it slow, the fault is as likely that caller's.
fn share_of_slow_callers(scene: &Scene<'_>, slow: &Trouble<'_>) -> f64 {
    let series = |finding: &Finding| scene.analysis.series_of(finding);
    let Some(lead) = slow.lead().and_then(series).filter(|lead| lead.caller.is_some()) else { return 1.0 };
    let is_alike =
        |finding: &&Finding| series(finding).is_some_and(|other| other.caller.is_some() && other.metric == lead.metric);
    let calls: Vec<&Finding> = scene.analysis.compared(slow.component).iter().filter(is_alike).collect();
    calls.iter().filter(|finding| finding.moved()).count() as f64 / calls.len() as f64
}
