//! Load: the place where extra traffic entered, or where the usual traffic stopped.
//!
//! It predicts that the traffic spread down the calls, that something gave way, and that it came before the errors.
//! Retries come after them.

use super::Search;
use crate::{
    cause::{draft::Draft, propagation::adequate, scene::Scene, trouble::Kind},
    detect::{thresholds::SOLID, weight::INCIDENTAL},
    record::{Look, Signal},
};

pub(super) const SEARCH: Search = Search {
    id: "load",
    statement: "The load changed",
    signals: &[Signal::Traffic],
    changes: false,
    look: Look::Others,
    find,
};

fn find<'a>(scene: &Scene<'a>) -> Vec<Draft<'a>> {
    let surges = scene.entries(Kind::Surge).into_iter().filter_map(|at| surge(scene, at));
    let traffic_drops = scene.entries(Kind::TrafficDrop).into_iter().filter_map(|at| traffic_drop(scene, at));
    surges.chain(traffic_drops).collect()
}

/// The troubles of the same kind as the one at `entry`, on it and down its calls for as far as they go on.
fn spread_down(scene: &Scene<'_>, entry: usize) -> Vec<usize> {
    let component = scene.troubles[entry].component;
    let kind = scene.troubles[entry].kind;
    let is_counted = |name: &str| scene.analysis.compared(name).iter().any(|finding| finding.signal == Signal::Traffic);
    let below =
        scene.analysis.graph.below_through(component, |name| scene.find(name, kind).is_some() || !is_counted(name));
    [component].into_iter().chain(below).filter_map(|name| scene.find(name, kind)).collect()
}

fn surge<'a>(scene: &Scene<'a>, entry: usize) -> Option<Draft<'a>> {
    let rise = &scene.troubles[entry];
    let component = rise.component;
    let lead = rise.lead()?;
    let loaded = spread_down(scene, entry);
    let harmed = loaded.iter().flat_map(|at| scene.on(scene.troubles[*at].component));
    let is_harm = |at: &usize| {
        let trouble = &scene.troubles[*at];
        let came_first = trouble.since() < rise.since() - scene.analysis.step;
        !matches!(trouble.kind, Kind::Surge | Kind::Changed) && !came_first
    };
    let harmed: Vec<usize> = harmed.filter(is_harm).collect();
    let strains = harmed.iter().map(|at| &scene.troubles[*at]).filter(|trouble| trouble.kind == Kind::Strain);
    let gave_way = strains.filter(|strain| strain.force() >= SOLID).max_by(|a, b| a.force().total_cmp(&b.force()));
    let mut mechanism = format!("The load rose, and the extra traffic enters at {component}.");
    if let Some(strain) = gave_way {
        mechanism += &format!(" It overloads the {} of {}.", strain.findings[0].signal.noun(), strain.component);
    }
    let mut draft = Draft::new(scene, entry, lead, mechanism);
    draft.evidence.extend(gave_way.map(|strain| strain.findings[0]));
    draft.beside.extend(loaded.iter().map(|at| (*at, 1.0)));
    // Traffic weighs little as a trouble, so its size is what counts here.
    let force = rise.force() / INCIDENTAL;
    draft.direct.extend(harmed.iter().map(|at| (*at, adequate(force, scene.troubles[*at].force()))));
    if gave_way.is_none() && !harmed.is_empty() {
        draft.assumptions.push("The data shows no resource running out under the load.".into());
    }
    Some(draft)
}

/// Less traffic is mostly an effect, so it accounts only for less traffic further down.
fn traffic_drop<'a>(scene: &Scene<'a>, entry: usize) -> Option<Draft<'a>> {
    let fall = &scene.troubles[entry];
    let mut draft = Draft::new(scene, entry, fall.lead()?, format!("Less work comes in at {}.", fall.component));
    draft.beside.extend(spread_down(scene, entry).into_iter().map(|at| (at, 1.0)));
    draft.says_why = false;
    Some(draft)
}
