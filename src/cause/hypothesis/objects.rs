//! Explains the fault of a cluster's object. Several hypotheses share this, each for its own kinds of fault.

use crate::{
    cause::{draft::Draft, scene::Scene, trouble::Kind},
    record::{AnomalyType, cluster::Fault},
    text::listed,
};

/// Whose fault it is to find.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Exhausted,
    Ground,
    CannotRun,
}

fn family(fault: &Fault) -> Family {
    use AnomalyType::*;
    match fault.kind {
        _ if fault.object.kind == "Node" => Family::Ground,
        MemoryPressure | DiskPressure | PoolExhaustion | QuotaExceeded => Family::Exhausted,
        _ => Family::CannotRun,
    }
}

pub(super) fn search<'a>(scene: &Scene<'a>, wanted: Family) -> impl Iterator<Item = Draft<'a>> {
    let is_own = move |at: &usize| scene.troubles[*at].fault().is_some_and(|(_, fault)| family(fault) == wanted);
    scene.likeliest(Kind::Down).into_iter().filter(is_own).filter_map(|at| explain(scene, at))
}

/// `None` if no object shows the trouble.
pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    let trouble = &scene.troubles[at];
    let (finding, fault) = trouble.fault()?;
    let mut draft = Draft::new(scene, at, finding, fault.meaning.clone());
    draft.add_own_symptoms(scene, trouble.force());
    for other in scene.on(trouble.component).filter(|other| *other != at) {
        let own = &scene.troubles[other];
        match (own.kind, own.callee) {
            // A wrong address or a closed way shows as complaints of whatever could not be reached.
            (_, Some(callee)) if fault.kind == AnomalyType::RoutingFault => {
                draft.direct.push((other, 1.0));
                draft.beside.extend(scene.find(callee, Kind::Failing).map(|named| (named, 1.0)));
            }
            (Kind::Failing, None) if !own.complaints.is_empty() => {
                draft.direct.push((other, 1.0));
                draft.evidence.push(own.complaints[0]);
            }
            // A container that is short of something, or keeps starting, shows that in its series and its log too.
            (Kind::Strain, _) => draft.beside.push((other, 1.0)),
            _ => {}
        }
    }
    // A rollout makes the new pods that run into an obstacle, and a node's fault shows on all that runs there.
    let waiting = scene.troubles.iter().filter(|other| other.waits_for(trouble.component) > 0.0);
    let victims: Vec<&str> = waiting.map(|victim| victim.component).collect();
    draft.beside.extend(victims.iter().flat_map(|victim| scene.on(victim)).map(|other| (other, 1.0)));
    if !victims.is_empty() {
        draft.mechanism = format!("{} That holds up {}.", fault.meaning, first_few(victims));
    }
    Some(draft)
}

/// Names the first few victims, and then "others".
pub(super) fn first_few<'a>(victims: impl IntoIterator<Item = &'a str>) -> String {
    const NAMED: usize = 4;
    let mut victims: Vec<&str> = victims.into_iter().take(NAMED + 1).collect();
    if let Some(one_too_many) = victims.get_mut(NAMED) {
        *one_too_many = "others";
    }
    listed(victims)
}
