//! Puts what is known of an incident into sentences that an answer can quote.

use jiff::Timestamp;

use super::course;
use crate::{
    detect::Analysis,
    record::{Cause, Document, ForkStatus, Incident, ProbeStatus, Report, ReportPart, Tool},
    text::{capitalized, listed},
};

/// An incident as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub(crate) report: &'a Report,
    /// Its state and what operators have done, if a service has it.
    pub(crate) incident: Option<&'a Incident>,
}

pub(super) fn read(known: Known<'_>, part: ReportPart, analysis: Option<&Analysis>) -> Document {
    let report = known.report;
    let sentences = match part {
        ReportPart::Cause => correction(known).unwrap_or_else(|| cause(report)),
        ReportPart::Steps => steps(known),
        ReportPart::Change => change(known, analysis),
        ReportPart::Onset => onset(known),
        ReportPart::Impact => impact(report),
        ReportPart::Similar => similar(report),
        ReportPart::Trend => course::of(known),
        ReportPart::Reach => reach(report),
        ReportPart::RuledOut => ruled_out(report),
        ReportPart::Other => Vec::new(),
    };
    let status = if sentences.is_empty() { ProbeStatus::Blind } else { ProbeStatus::Found };
    Document { location: Some("the report".into()), ..Document::new(Tool::Report, status, sentences.join("\n\n")) }
}

pub(super) fn time(time: Timestamp) -> String {
    time.strftime("%F %T UTC").to_string()
}

fn is_disputed(report: &Report) -> bool {
    report.unresolved_conflicts().next().is_some()
}

fn correction(Known { report, incident }: Known<'_>) -> Option<Vec<String>> {
    let mark = incident?.correction()?;
    let cause = mark.component.as_ref().map_or(String::new(), |name| format!(", and says that the cause is {name}"));
    Some(vec![format!("{} marked the diagnosis wrong{cause}. It had been: {}.", mark.signature.by, report.headline())])
}

fn cause(report: &Report) -> Vec<String> {
    match &report.root_cause {
        Some(_) if is_disputed(report) => vec![format!("The cause is not settled. {}.", report.headline())],
        Some(cause) => vec![
            format!("The diagnosis: {}, with {} confidence.", report.headline(), cause.confidence.as_str()),
            cause.story(),
        ],
        None => vec![format!("No cause was found. {}.", report.headline())],
    }
}

fn steps(known: Known<'_>) -> Vec<String> {
    let report = known.report;
    if let Some(mut sentences) = correction(known) {
        sentences.push("The report's steps were for that diagnosis, so they do not apply.".into());
        return sentences;
    }
    match report.unresolved_conflicts().next() {
        Some(conflict) => vec![format!("First settle the cause. {}.", report.headline()), conflict.notes.clone()],
        None => report.next_steps.iter().map(|step| step.quote.clone()).collect(),
    }
}

fn onset(Known { report, incident }: Known<'_>) -> Vec<String> {
    let began = report.window.map(|window| match incident.and_then(|incident| incident.resolved_at) {
        Some(end) => format!("It began at {}, and was resolved at {}.", time(window.onset), time(end)),
        None => {
            format!("It began at {}, and the data that was compared runs to {}.", time(window.onset), time(window.end))
        }
    });
    let fired = report.alerts.iter().map(|alert| alert.starts_at).min();
    began.into_iter().chain(fired.map(|fired| format!("The first alert fired at {}.", time(fired)))).collect()
}

fn impact(report: &Report) -> Vec<String> {
    let affected = Some(&report.affected_components).filter(|names| !names.is_empty());
    Vec::from_iter(affected.map(|names| format!("Something clearly moved on {}.", listed(names))))
}

fn reach(report: &Report) -> Vec<String> {
    let parts = report.root_cause.as_ref().filter(|_| !is_disputed(report)).and_then(|cause| cause.reach.clone());
    let shares = report.claims.iter().map(|claim| &claim.text).filter(|text| text.contains("% of requests"));
    let mut sentences = Vec::from_iter(parts.into_iter().chain(shares.take(2).map(|share| format!("{share}."))));
    sentences.dedup();
    if sentences.is_empty() {
        sentences
            .push("The data does not say which instances or routes it reaches, nor what share of requests.".into());
    }
    sentences.extend(impact(report));
    sentences
}

fn ruled_out(report: &Report) -> Vec<String> {
    let of_status = |status: ForkStatus| {
        let forks = report.forks.iter().filter(move |fork| fork.status == status);
        forks.filter_map(|fork| Some(format!("{}? {}", fork.hypothesis.as_ref()?, fork.reasoning)))
    };
    let mut sentences = Vec::from_iter(of_status(ForkStatus::Refuted).map(|line| format!("Ruled out: {line}")));
    if sentences.is_empty() {
        sentences.push("No hypothesis has been ruled out.".into());
    }
    sentences.extend(of_status(ForkStatus::Inconclusive).map(|line| format!("Not settled: {line}")));
    sentences
}

/// A change has a part in a side whose fork cites it, and on whose own component it was made.
fn change(known: Known<'_>, analysis: Option<&Analysis>) -> Vec<String> {
    let report = known.report;
    let cites_a_change = |side: &Cause| {
        let claims =
            report.backer_of(side).into_iter().flat_map(|fork| &fork.claim_ids).filter_map(|id| report.claim(id));
        let cited = claims.flat_map(|claim| &claim.evidence).filter_map(|cited| report.source(&cited.source_id));
        cited.map(|source| &source.document).any(|document| {
            (document.tool_name, document.status) == (Tool::Changes, ProbeStatus::Found)
                && document.is_about(&side.component)
        })
    };
    let sides = if is_disputed(report) { report.sides() } else { Vec::from_iter(report.cause()) };
    let blamed = sides.iter().find(|side| cites_a_change(side));
    let has_no_record = |analysis: &Analysis| {
        analysis.telemetry.changes.is_none() && !analysis.components.iter().any(|name| analysis.was_just_changed(name))
    };
    if blamed.is_none() && analysis.is_some_and(has_no_record) {
        return vec![
            "There is no record of deploys or other changes, so a change is neither shown nor ruled out.".into(),
        ];
    }
    let followed = |side: &Cause| format!("{} came shortly after a change to it.", capitalized(&side.to_string()));
    correction(known).unwrap_or_else(|| match blamed {
        None => vec![format!("The diagnosis blames no change. {}.", report.headline())],
        Some(side) if is_disputed(report) => vec![format!(
            "A change may have mattered. {} But that is one side of a conflict. {}.",
            followed(side),
            report.headline()
        )],
        Some(side) => vec![format!("A change is part of the diagnosis. {}", followed(side))],
    })
}

fn similar(report: &Report) -> Vec<String> {
    let told = report.similar.iter().map(|past| {
        format!(
            "{} was similar, and was confirmed as {}. {}",
            past.id,
            past.anomaly_type.on(&past.component),
            past.note
        )
    });
    let none =
        report.similar.is_empty().then(|| "No past incident with a confirmed cause is like this one.".to_owned());
    told.chain(none).collect()
}
