//! Answers a probe of the changes to a component.

use super::document::{SHOWN, blind, second};
use crate::{
    detect::Analysis,
    record::{Content, Document, ProbeStatus, Tool},
    text::clip,
};

pub(super) fn changes(analysis: &Analysis, component: &str) -> Vec<Document> {
    let recent: Vec<_> = analysis.recent_changes(component).collect();
    if recent.is_empty() {
        // Series show a rollout, but not that there was no other change.
        if analysis.telemetry.changes.is_none() {
            return blind(Tool::Changes, "there is no record of changes".into());
        }
        let last =
            analysis.changes(component).iter().map(|change| change.time).find(|time| *time <= analysis.window.onset);
        let raw_output = format!("{component} recent_changes=0 last_change={}", last.map_or("none".into(), second));
        return vec![Document::new(Tool::Changes, ProbeStatus::Empty, raw_output)];
    }
    let documents = recent.iter().take(SHOWN).map(|change| {
        let mut change = (*change).clone();
        change.description = clip(&change.description.split_whitespace().collect::<Vec<_>>().join(" "), 300).to_owned();
        let raw_output = format!("{} {component}: {}", second(change.time), change.description).trim_end().to_owned();
        let document = Document::new(Tool::Changes, ProbeStatus::Found, raw_output);
        Document {
            truncated: recent.len() > SHOWN,
            queries: change.origin.as_deref().cloned().into_iter().collect(),
            since: Some(change.time),
            commit: change.commit.clone(),
            content: Content::Changed(change),
            ..document
        }
    });
    documents.collect()
}
