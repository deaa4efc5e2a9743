//! What a report says to a person, and in which order.

use super::{
    claims::{self, CauseClaims, linked},
    counters,
    outline::{Item, Outline, Part, Section, without_empty},
    timeline,
    words::{dropped_statements, fallback, length_of_time},
};
use crate::{
    record::{Claim, Confidence, ForkRecord, ForkStatus, OtherFault, Report, SimilarIncident},
    text::{capitalized, counted},
};

pub(super) fn outline(report: &Report) -> Outline<'_> {
    let CauseClaims { mut evidence, calm } = claims::of_root_cause(report);
    let timeline = timeline::lines(report, &evidence);
    // While a conflict is open, each side shows its own evidence.
    if is_disputed(report) {
        evidence.clear();
    }
    let sides = claims::open_sides(report);
    let sections = [
        Section::new("Problems", report.verification.problems.iter().map(Item::plain)).in_part(Part::Prominent),
        Section::new("What happened (UTC)", timeline.into_iter().map(Item::plain)).in_part(Part::Timeline),
        Section::new("Evidence", evidence.into_iter().map(|claim| linked(report, claim))).in_part(Part::Evidence),
        Section::new("Decide between", sides.iter().map(|cause| claims::side(report, cause))).in_part(Part::Conflict),
        Section::new("To settle it", checks(report)).in_part(Part::Conflict),
        Section::new("Also wrong, for another reason", other_faults(report)).in_part(Part::Prominent),
        Section::new("Similar past incidents", report.similar.iter().map(similar)).in_part(Part::Prominent),
        Section::new("Ruled out", ruled_out(report, calm)),
        Section::new("Not settled", unsettled(report)),
        next_steps(report, StepsFrom::OwnDocuments),
        next_steps(report, StepsFrom::BuiltInRunbook),
        Section::new("Notes", notes(report)),
    ];
    Outline {
        headline: report.headline(),
        lead: lead(report),
        sections: without_empty(sections),
        footer: Vec::from_iter(counters::cost(report)),
    }
}

fn is_disputed(report: &Report) -> bool {
    report.unresolved_conflicts().next().is_some()
}

fn forks(report: &Report, status: ForkStatus) -> impl Iterator<Item = &ForkRecord> {
    report.forks.iter().filter(move |fork| fork.status == status)
}

fn hypothesis_of(fork: &ForkRecord) -> &str {
    fork.hypothesis.as_deref().unwrap_or("The cause")
}

/// The paragraphs under the headline.
fn lead(report: &Report) -> Vec<String> {
    let mut lines = vec![facts(report)];
    if let Some(cause) = &report.root_cause
        && !is_disputed(report)
    {
        lines.push(cause.story());
    }
    lines.extend(report.fallback.as_ref().map(fallback));
    lines.retain(|line| !line.is_empty());
    lines
}

fn facts(report: &Report) -> String {
    let mut facts = Vec::new();
    if let Some(anomaly) = &report.anomaly {
        facts.push(format!("since {}", anomaly.detected_at.strftime("%Y-%m-%d %H:%M:%S UTC")));
    }
    if let Some(cause) = &report.root_cause {
        facts.push(format!("confidence {}", cause.confidence.as_str()));
        facts.extend(cause.probability.map(|probability| format!("probability {:.2}", probability.min(0.99))));
    }
    if report.anomaly.is_some() || !report.alerts.is_empty() {
        facts.push(format!("severity {}", report.severity.as_str()));
    }
    facts.extend(first_alert(report));
    capitalized(&facts.join(", "))
}

fn first_alert(report: &Report) -> Option<String> {
    let (alert, others) = report.alerts.split_first()?;
    let name = alert.name.as_ref().or(alert.metric.as_ref())?;
    let place = alert.component.as_ref().map_or(String::new(), |component| format!(" on {component}"));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(format!("alert {name}{place}{more}"))
}

/// The refuted hypotheses with their claims, and then the `calm` claims of the fork that found the cause.
fn ruled_out<'a>(report: &'a Report, calm: Vec<&'a Claim>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for fork in forks(report, ForkStatus::Refuted) {
        let children = claims::with_ids(report, &fork.claim_ids).map(|claim| linked(report, claim)).collect();
        items.push(Item { children, ..Item::plain(format!("{}? {}", hypothesis_of(fork), fork.reasoning)) });
    }
    items.extend(calm.into_iter().map(|claim| linked(report, claim)));
    items
}

fn other_faults(report: &Report) -> Vec<Item<'_>> {
    let item = |other: &OtherFault| Item {
        children: Vec::from_iter(report.claim(&other.claim_id).map(|claim| linked(report, claim))),
        ..Item::plain(capitalized(&other.anomaly_type.on(&other.component)))
    };
    report.other_faults.iter().map(item).collect()
}

fn similar(past: &SimilarIncident) -> Item<'_> {
    let began = past.began_at.map_or(String::new(), |time| format!(" on {}", time.strftime("%F at %H:%M UTC")));
    let lasted =
        past.lasted_seconds.map_or(String::new(), |seconds| format!(" It lasted {}.", length_of_time(seconds)));
    let note = if past.note.is_empty() { String::new() } else { format!(" Noted then: \"{}\"", past.note) };
    let cause = past.anomaly_type.on(&past.component);
    let alike = 100.0 * past.similarity;
    Item::plain(format!("{}{began} ({alike:.0}% alike) was confirmed as {cause}.{lasted}{note}", past.id))
}

fn checks(report: &Report) -> Vec<Item<'_>> {
    let mut notes: Vec<&str> = Vec::new();
    for conflict in report.unresolved_conflicts() {
        if !notes.contains(&conflict.notes.as_str()) {
            notes.push(&conflict.notes);
        }
    }
    notes.into_iter().map(Item::plain).collect()
}

/// What could not be checked, and what was checked with no result.
fn unsettled(report: &Report) -> Vec<Item<'_>> {
    let mut lines = Vec::new();
    for fork in forks(report, ForkStatus::Failed) {
        let attempts = counted(fork.attempts as usize, "attempt");
        let error = fork.error.as_deref().unwrap_or_default();
        lines.push(format!("{}? Fork {} failed after {attempts}: {error}", hypothesis_of(fork), fork.index));
    }
    for spot in &report.blind_spots {
        lines.push(format!("Blind: {spot}"));
    }
    for fork in report.forks.iter().filter(|fork| !fork.not_run.is_empty()) {
        lines.push(format!("Fork {} had no budget left for: {}", fork.index, fork.not_run.join(" / ")));
    }
    for fork in forks(report, ForkStatus::Inconclusive) {
        lines.push(match &fork.hypothesis {
            Some(hypothesis) => format!("{hypothesis}? {}", fork.reasoning),
            None => fork.reasoning.clone(),
        });
    }
    // They had the least support, so they matter only while the answer is in doubt.
    let is_sure = report.root_cause.as_ref().is_some_and(|cause| cause.confidence == Confidence::High);
    if !report.untested_hypotheses.is_empty() && !is_sure {
        lines.push(format!("With more forks, forkdx would test {}.", hypotheses(report.untested_hypotheses.len())));
    }
    lines.into_iter().map(Item::plain).collect()
}

fn hypotheses(count: usize) -> String {
    if count == 1 { "one more hypothesis".into() } else { format!("{count} more hypotheses") }
}

#[derive(Clone, Copy, PartialEq)]
enum StepsFrom {
    OwnDocuments,
    BuiltInRunbook,
}

fn next_steps(report: &Report, wanted: StepsFrom) -> Section<'_> {
    let mut items = Vec::new();
    let mut location = None;
    for step in &report.next_steps {
        let Some(source) = report.source(&step.source_id) else { continue };
        // Only a document of the user's has a digest.
        let origin = if source.document.digest.is_some() { StepsFrom::OwnDocuments } else { StepsFrom::BuiltInRunbook };
        if origin == wanted {
            items.push(Item::plain(&step.quote));
            location = location.or(source.document.location.as_deref());
        }
    }
    let subject = report.root_cause.as_ref().map_or(String::new(), |cause| format!(" for {}", cause.component));
    let whose = if wanted == StepsFrom::OwnDocuments { ", from your documents" } else { "" };
    let title = format!("Next steps{subject}{whose} ({})", location.unwrap_or_default());
    Section { numbered: true, part: Part::Steps, ..Section::new(&title, items) }
}

fn notes(report: &Report) -> Vec<Item<'_>> {
    report.notes.iter().cloned().chain(dropped_statements(&report.rejected_quotes)).map(Item::plain).collect()
}
