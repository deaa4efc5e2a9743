//! Are there callers that would have to show it, and do not?

use super::{Answer, Check, Trial};
use crate::{
    cause::{
        scene::Scene,
        trouble::{Kind, Trouble},
    },
    record::{Finding, Look},
    text::listed,
};

pub(super) const CHECK: Check = Check { name: "callers_disagree", unfitted: -1.0, settled_by: &[Look::Parts], ask };

fn ask(trial: &Trial<'_, '_>) -> Option<Answer> {
    let Trial { scene, draft, .. } = trial;
    let lead = trial.lead()?;
    match lead.kind {
        _ if lead.component != draft.component => of_unwatched(scene, draft.component),
        Kind::Slow => of_slow(scene, lead),
        Kind::Surge => of_surge(scene, lead.component),
        _ => None,
    }
}

/// Something that shows nothing itself is known by its callers alone.
fn of_unwatched(scene: &Scene<'_>, component: &str) -> Option<Answer> {
    let analysis = scene.analysis;
    let watched: Vec<&str> =
        analysis.graph.callers(component).filter(|name| !analysis.compared(name).is_empty()).collect();
    let well = watched.iter().filter(|caller| scene.symptoms_on(caller).next().is_none()).count();
    Answer::of(well as f64 / watched.len() as f64, format!("Other callers of {component} have no trouble."))
}

/// Where each call to it is measured apart. If one caller alone finds it slow, the fault is as likely that caller's.
fn of_slow(scene: &Scene<'_>, slow: &Trouble<'_>) -> Option<Answer> {
    let of_a_call = |finding: &Finding| scene.analysis.series_of(finding).filter(|series| series.caller.is_some());
    let lead = of_a_call(slow.lead()?)?;
    let is_alike = |finding: &&Finding| of_a_call(finding).is_some_and(|other| other.metric == lead.metric);
    let calls: Vec<&Finding> = scene.analysis.compared(slow.component).iter().filter(is_alike).collect();
    let calm = calls.iter().filter(|finding| !finding.moved()).count();
    Answer::of(calm as f64 / calls.len() as f64, "Only some of its callers find it slow.")
}

/// Extra requests come from somewhere.
fn of_surge(scene: &Scene<'_>, component: &str) -> Option<Answer> {
    let analysis = scene.analysis;
    let is_counted = |name: &&str| analysis.compared(name).iter().any(|finding| analysis.counts_requests(finding));
    let steady: Vec<&str> = analysis.graph.callers(component).filter(is_counted).take(3).collect();
    Answer::of(f64::from(!steady.is_empty()), format!("No more requests come in at {}.", listed(steady)))
}
