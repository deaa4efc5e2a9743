//! Decides what is news about an open incident, apart from its alerts. Pure.

use jiff::Timestamp;

use crate::{
    config::{Config, duration},
    record::{Event, Incident, IncidentKind, NO_TARGET, Outcome},
};

/// What nobody has been told yet.
#[derive(Default)]
pub(super) struct News {
    /// The weightiest first. A receiver gets one message, as the first of these that it listens to.
    pub(super) events: Vec<Event>,
    pub(super) sentences: Vec<String>,
    /// A conflict is a message of its own.
    pub(super) has_conflict: bool,
}

/// The news of an incident, which is then marked as told.
pub(super) fn take(incident: &mut Incident, config: &Config, now: Timestamp) -> News {
    let is_first = incident.tracking.told.events == 0;
    let is_new_verdict = note_verdict(incident);
    let is_worse = note_worsening(incident);
    let has_calmed = note_calm(incident);
    let has_conflict = note_conflicts(incident);
    let sentences = std::mem::take(&mut incident.tracking.news);

    let has_failed = is_new_verdict && incident.has_failed();
    let tells_every_cycle = !config.agent_incident_dedup && incident.target != NO_TARGET;
    let is_updated = (is_new_verdict && !has_failed) || has_calmed || !sentences.is_empty() || tells_every_cycle;
    let possible = match incident.kind {
        IncidentKind::Blind => vec![(Event::Blind, is_first || is_worse || is_new_verdict)],
        IncidentKind::Undelivered => vec![(Event::Undelivered, is_first || is_worse || is_new_verdict)],
        IncidentKind::Fault => vec![
            (Event::Opened, is_first),
            (Event::Failed, has_failed),
            (Event::Worsened, is_worse && !is_first),
            (Event::Updated, is_updated && !is_first),
        ],
    };
    let mut events: Vec<Event> = possible.into_iter().filter(|(_, holds)| *holds).map(|(event, _)| event).collect();
    if events.is_empty() && !has_conflict && is_reminder_due(incident, config, now) {
        events.push(Event::Reminder);
    }
    News { events, sentences, has_conflict }
}

/// Marks the verdict as told, and says whether it is news.
fn note_verdict(incident: &mut Incident) -> bool {
    let is_disputed = incident.needs_decision && incident.decisions.is_empty();
    // A failure is one verdict, whatever its reason, and so is the lack of a cause.
    let verdict = match incident.report.outcome {
        Outcome::Failed => "failed",
        _ if is_disputed => "disputed",
        Outcome::Inconclusive if incident.decisions.is_empty() => "unknown",
        _ => &incident.summary,
    };
    // Which side of a conflict is named first is no verdict. The conflict is an event of its own.
    incident.tracking.told.verdicts.insert(verdict.to_owned()) && !is_disputed
}

/// Marks the severity as told, and says whether it or the fault has got worse.
fn note_worsening(incident: &mut Incident) -> bool {
    let tracking = &mut incident.tracking;
    let is_worse = tracking.worsened || incident.severity > tracking.told.severity;
    tracking.worsened = false;
    tracking.told.severity = incident.severity;
    is_worse
}

/// Says whether it is news that the data is calm while alerts still fire, or that it no longer is.
fn note_calm(incident: &mut Incident) -> bool {
    let tracking = &mut incident.tracking;
    let was_calm = tracking.told.calm;
    let sentence = if incident.is_calm && !was_calm {
        "The data is calm, but an alert still fires, so the incident stays open"
    } else if was_calm && tracking.calm_since.is_none() {
        "The data no longer shows that all is calm"
    } else {
        return false;
    };
    tracking.told.calm = !was_calm;
    tracking.news.push(sentence.into());
    true
}

/// Marks the open conflicts as told, and says whether any is news. The order of its sides does not make it so.
fn note_conflicts(incident: &mut Incident) -> bool {
    let report = &incident.report;
    let mut is_news = false;
    for sides in report.unresolved_conflicts().filter_map(|conflict| report.sides_of(conflict)) {
        let mut names = sides.map(|side| side.to_string());
        names.sort();
        is_news |= incident.tracking.told.conflicts.insert(names.join(" | "));
    }
    is_news
}

fn is_reminder_due(incident: &Incident, config: &Config, now: Timestamp) -> bool {
    let Some(every) = config.remind_every.as_deref().and_then(duration) else { return false };
    let Some(last_told) = incident.tracking.told.at else { return false };
    incident.acknowledged.is_none() && now.duration_since(last_told).unsigned_abs() >= every
}
