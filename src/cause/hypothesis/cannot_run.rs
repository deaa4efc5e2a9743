//! Cannot run: a component that does not start, keeps restarting or is gone.
//!
//! It predicts that the component is short of working instances now, and that its callers fail for lack of them.

use super::{
    Search,
    objects::{self, Family},
};
use crate::{
    cause::{draft::Draft, scene::Scene, shares::PARTLY, trouble::Kind},
    record::{Detail, Look, Signal, Tool},
};

pub(super) const SEARCH: Search = Search {
    id: "cannot-run",
    statement: "A component cannot start, keeps restarting or is gone",
    signals: &[Signal::Restarts, Signal::Availability],
    changes: false,
    look: Look::Logs,
    find,
};

fn find<'a>(scene: &Scene<'a>) -> Vec<Draft<'a>> {
    let without_objects = scene.likeliest(Kind::Down).into_iter().filter(|at| scene.troubles[*at].fault().is_none());
    without_objects.filter_map(|at| explain(scene, at)).chain(objects::search(scene, Family::CannotRun)).collect()
}

pub(super) fn explain<'a>(scene: &Scene<'a>, at: usize) -> Option<Draft<'a>> {
    let down = &scene.troubles[at];
    let component = down.component;
    let lead = down.lead()?;
    let mechanism = match lead.detail {
        Detail::Silence(Tool::Logs) => format!("{component} has stopped logging, and the others have not."),
        Detail::Silence(_) => format!("{component} has stopped reporting, and the others have not."),
        Detail::Log { .. } if lead.signal == Signal::Availability => {
            format!("{component} logged that it was stopping.")
        }
        Detail::Level(ref levels) if lead.signal == Signal::Availability && levels.during > levels.before / 20.0 => {
            format!("{component} is only partly available.")
        }
        _ => lead.signal.mechanism(component).unwrap_or_else(|| format!("{component} is down.")),
    };
    let mut draft = Draft::new(scene, at, lead, mechanism);
    // That it is gone is a symptom. That it was stopped or started again is a reason.
    draft.says_why =
        lead.signal == Signal::Restarts || matches!(lead.detail, Detail::Log { .. } | Detail::Condition(_));
    draft.add_own_symptoms(scene, down.force());
    // Callers that cannot reach it confirm even a faint sign.
    if let Some(named) = scene.find(component, Kind::Failing).filter(|at| !scene.troubles[*at].complaints.is_empty()) {
        draft.direct.push((named, 1.0 - PARTLY * scene.passed_up(named)));
        draft.evidence.push(scene.troubles[named].complaints[0]);
    }
    Some(draft.in_its_own_terms(scene))
}
