//! What a silence holds back. Nothing that it holds is marked as told, so what still matters is sent when it ends.

use jiff::Timestamp;

use super::{alerts::alerts_of, memory::Memory, receivers};
use crate::{
    config::Config,
    record::{Entry, Incident, Received, Silence},
};

/// Whether a silence holds back an alert of `incident`.
pub(super) fn holds(silence: &Silence, received: &Received, incident: &Incident, config: &Config) -> bool {
    silence.covers(incident, &[received])
        && (silence.incident_id.is_none() || is_more_of_the_same(received, incident, config))
}

/// Whoever silences one incident means the fault that they know, and speaks only for those who have heard of it.
fn is_more_of_the_same(received: &Received, incident: &Incident, config: &Config) -> bool {
    let tracking = &incident.tracking;
    let kind = received.alert.kind();
    let is_known = tracking.told.kinds.contains(&kind) || tracking.explained.contains(&kind);
    let mut takers = receivers::of_alert(received, &incident.target, config).into_iter();
    is_known && takers.all(|receiver| tracking.told.audience.contains(&receiver.name()))
}

impl Memory {
    /// Entries for the incidents' histories: each wider silence that has come to cover one, and the end of the last.
    pub(crate) fn note_silences(&mut self, silences: &[Silence], now: Timestamp) -> Vec<Entry> {
        let mut entries = Vec::new();
        for incident in &mut self.incidents {
            let covers = |silence: &&Silence| silence.covers(incident, &alerts_of(incident, &self.alerts));
            let covering: Vec<&Silence> = silences.iter().filter(covers).collect();
            entries.extend(note(incident, &covering, now));
        }
        entries
    }
}

fn note(incident: &mut Incident, covering: &[&Silence], now: Timestamp) -> Vec<Entry> {
    let ids = covering.iter().map(|silence| silence.id.clone()).collect();
    let before = std::mem::replace(&mut incident.tracking.told.silences, ids);
    let entry = |action: &str, detail: String| Entry::new(now, Entry::SERVICE, action, Some(&incident.id), detail);
    if covering.is_empty() && !before.is_empty() {
        return vec![entry("silence ended", "messages are sent again".into())];
    }
    // A silence of this incident alone is in its history from the start.
    let new = covering.iter().filter(|silence| silence.incident_id.is_none() && !before.contains(&silence.id));
    let held = |Silence { id, ends_at, signature, .. }: &&Silence| {
        let detail = format!("{id} of {}, until {ends_at:.0}. {}", signature.by, signature.note);
        entry("held by a silence", detail.trim_end().to_owned())
    };
    new.map(held).collect()
}
