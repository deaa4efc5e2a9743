//! Odd one out: what changed most, by surprise alone.
//!
//! It uses no names, so it has a candidate where nothing else knows what the data means.

use super::Search;
use crate::{
    cause::{draft::Draft, scene::Scene, trouble::Kind},
    record::{Detail, Finding, Look, Signal, Unnamed},
};

pub(in crate::cause) const SEARCH: Search = Search {
    id: "odd-one-out",
    statement: "One component changed more than all the others",
    signals: &[Signal::Other],
    changes: false,
    look: Look::Others,
    find: |scene| scene.oddness.ranked.iter().filter_map(|name| explain(scene, name)).take(CANDIDATES).collect(),
};

const CANDIDATES: usize = 8;
/// The findings that a candidate cites.
const CITED: usize = 3;

/// `None` if all that is odd about the component is known to be too small to matter, or is about something else.
fn explain<'a>(scene: &Scene<'a>, component: &str) -> Option<Draft<'a>> {
    let is_its_own = |finding: &&Finding| finding.moved() && finding.failed_call().is_none();
    let mut own = scene.oddness.of(component)?.findings.iter().copied().filter(is_its_own);
    let lead = own.next()?;
    let sentence = match &lead.detail {
        Detail::Log { before: 0, .. } => format!("{component} has begun to log lines that it did not log before."),
        Detail::Log { .. } => format!("{component} logs differently than before."),
        Detail::Level(_) => of_series(lead),
        _ => format!("{component} behaves differently than before."),
    };
    let mut draft = Draft::of_finding(lead, sentence);
    draft.evidence.extend(own.take(CITED - 1));
    draft.symptom = scene.strongest(scene.symptoms_on(component));
    // A series of unknown meaning may be a strain like any other.
    if let Some(at) = scene.find(component, Kind::Strain)
        && scene.troubles[at].findings[0].signal == Signal::Other
    {
        draft.direct.push((at, 1.0));
        draft.add_own_symptoms(scene, scene.troubles[at].force());
    }
    Some(draft)
}

/// What can be said of a series with no regard to its meaning.
pub(super) fn of_series(finding: &Finding) -> String {
    let metric = finding.metric();
    let what = Unnamed::in_words(metric).unwrap_or_else(|| format!("The metric {metric}"));
    format!("{what} {} on {}.", if finding.fell() { "fell" } else { "rose" }, finding.component)
}
