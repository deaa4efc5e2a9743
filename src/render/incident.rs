//! An incident for people: its state, and what operators did about it.

use super::{
    markdown,
    outline::{Item, Part, Section},
    report,
    words::printable,
};
use crate::{
    record::{Entry, Incident, Signature, name_of},
    text::counted,
};

/// What only the people who handled an incident can answer.
const POST_MORTEM_QUESTIONS: [&str; 4] = [
    "Who was affected, and how badly?",
    "What ended it?",
    "Why was it possible?",
    "What will prevent it, and who owns that?",
];

/// One line of a list.
pub(crate) fn line(incident: &Incident) -> String {
    let status = if incident.needs_decision && incident.is_open() { "DECIDE".into() } else { name_of(incident.status) };
    let opened = incident.opened_at.strftime("%F %H:%MZ");
    let severity = incident.severity.as_str();
    let line =
        format!("{}  {status:<9}  {severity:<8}  {opened}  {}  {}", incident.id, incident.target, incident.headline());
    printable(&line) + "\n"
}

/// Its line, and what operators have done with it.
pub(crate) fn receipt(incident: &Incident) -> String {
    let remarks: String = remarks(incident, 0).into_iter().map(|remark| remark + "\n").collect();
    line(incident) + &remarks
}

pub(crate) fn post_mortem(incident: &Incident, timeline: &[Entry]) -> String {
    let mut outline = report::outline(&incident.report);
    outline.headline = format!("Post-mortem draft: {}", incident.headline());
    if incident.correction().is_some() || incident.needs_decision {
        outline.sections.retain(|section| section.part != Part::Steps);
    }
    if incident.correction().is_some() {
        outline.lead = vec![format!("forkdx had said: {}. The evidence below is for that.", incident.summary)];
    }
    let undecided = incident
        .report
        .picture
        .advice
        .iter()
        .filter(|(side, _)| incident.needs_decision && incident.standing_sides().contains(side));
    outline.sections.extend(undecided.map(|(side, advice)| Section {
        numbered: true,
        ..Section::new(&format!("Steps if it is {side}"), advice.steps.iter().map(|step| Item::plain(&step.quote)))
    }));
    let ending = incident.resolved_at.map_or("It is still open".into(), |time| format!("It was resolved at {time:.0}"));
    outline
        .lead
        .insert(0, format!("{} on {} opened at {:.0}. {ending}.", incident.id, incident.target, incident.opened_at));
    outline.lead.extend(remarks(incident, 0));
    let step =
        |step: &Entry| Item::plain(format!("{:.0} {} by {}: {}", step.time, step.action, step.actor, step.detail));
    outline.sections.extend([
        Section::new("Timeline", timeline.iter().map(step)),
        Section::new("To write", POST_MORTEM_QUESTIONS.map(Item::plain)),
    ]);
    markdown::render(&outline)
}

/// A line for each step that operators took. `parked` counts the notifications that could not be delivered.
pub(crate) fn remarks(incident: &Incident, parked: usize) -> Vec<String> {
    let mut lines = Vec::new();
    if incident.is_calm {
        lines.push("The data is calm. An alert still fires, so the incident stays open.".to_owned());
    }
    if let Some(Signature { by, note, .. }) = &incident.acknowledged {
        lines.push(format!("Acknowledged by {by}. {note}"));
    }
    if let Some(Signature { by, note, .. }) = &incident.closed {
        lines.push(format!("Closed by {by}. {note}"));
    }
    for decision in &incident.decisions {
        let Signature { by, note, .. } = &decision.signature;
        lines.push(format!("{by} decided for {}, not {}. {note}", decision.chosen, decision.rejected));
    }
    if let Some(mark) = &incident.feedback {
        let cause = mark.component.as_ref().map_or(String::new(), |name| format!(": the cause is {name}"));
        let Signature { by, note, .. } = &mark.signature;
        lines.push(format!("{by} marked the diagnosis {}{cause}. {note}", name_of(mark.diagnosis)));
    }
    lines.extend(incident.warning_on_mark());
    if parked > 0 {
        let notifications = counted(parked, "notification");
        lines.push(format!("{notifications} could not be delivered. See `forkdx incidents notifications`."));
    }
    lines.iter().map(|line| printable(line.trim_end())).collect()
}

pub(crate) fn text(incident: &Incident, parked: usize) -> String {
    let to_decide = incident.report.unresolved_conflicts().map(|conflict| {
        format!(
            "To decide: forkdx incidents resolve {} {} a (or b, for the second side below)",
            incident.id, conflict.conflict_id
        )
    });
    let state: String =
        remarks(incident, parked).into_iter().chain(to_decide).map(|line| printable(&line) + "\n").collect();
    format!("{}{state}\n{}", line(incident), incident.report.to_text())
}
