//! What an answer says to a person.

use super::{
    outline::{Item, Outline, Section, without_empty},
    words::{dropped_statements, fallback, usage},
};
use crate::{
    record::{Answer, AnswerVerdict, BoardConflict, FindingSummary, Retraction, SourceRecord},
    text::{clip, counted},
};

pub(super) fn outline(answer: &Answer) -> Outline<'_> {
    let verified_claims = if answer.verification.ok { answer.claims.as_slice() } else { &[] };
    let notes = answer.notes.iter().cloned().chain(dropped_statements(&answer.rejected_quotes));
    let sections = [
        Section::new("Problems", answer.verification.problems.iter().map(Item::plain)),
        Section { unwrapped: true, ..Section::new("Claims", verified_claims.iter().map(Item::claim)) },
        Section::new("Sources", answer.sources.iter().map(source)),
        Section { unwrapped: true, ..Section::new("Nearest passages, which may not answer it", uncited(answer)) },
        Section::new("Documents disagree", answer.board_conflicts.iter().map(disagreement)),
        Section::new("Retracted from the board", answer.retracted.iter().map(retraction)),
        Section::new("Not run", answer.not_run.iter().map(Item::plain)),
        Section::new("Notes", notes.map(Item::plain)),
    ];
    Outline {
        headline: answer.question.clone(),
        lead: answer.fallback.iter().map(fallback).collect(),
        sections: without_empty(sections),
        footer: vec![verdict(answer), usage(&answer.usage)],
    }
}

fn uncited(answer: &Answer) -> impl Iterator<Item = Item<'_>> {
    let is_cited =
        |place: &String| answer.sources.iter().any(|source| source.document.location.as_ref() == Some(place));
    let passages = answer.passages.iter().filter(move |passage| !is_cited(&passage.source));
    passages.map(|passage| {
        Item::plain(format!("{}: {}", passage.source, Vec::from_iter(passage.text.split_whitespace()).join(" ")))
    })
}

fn source(source: &SourceRecord) -> Item<'_> {
    let probe = source.document.probe.as_ref().map(ToString::to_string);
    let place = source.document.location.clone().or(probe).unwrap_or_default();
    Item::plain(format!("[{}] {place}", source.source_id))
}

fn disagreement(conflict: &BoardConflict) -> Item<'_> {
    let side = |finding: &FindingSummary| Item::plain(format!("{}: {}", finding.location, finding.answer));
    Item {
        children: vec![side(&conflict.a), side(&conflict.b)],
        ..Item::plain("Check which is current, and correct the other:")
    }
}

fn retraction(retraction: &Retraction) -> Item<'_> {
    let finding = &retraction.finding;
    Item::plain(format!("{} ({}): {}", finding.location, retraction.reason, clip(&finding.answer, 100)))
}

pub(super) fn verdict(answer: &Answer) -> String {
    let reason = answer.reason.as_deref().unwrap_or_default();
    let verified = format!("{} verified", counted(answer.claims.len(), "claim"));
    let verdict = match answer.verdict {
        AnswerVerdict::Answered if !answer.board_conflicts.is_empty() => {
            format!("answered, but documents disagree; {verified}")
        }
        AnswerVerdict::Answered => format!("answered; {verified}"),
        AnswerVerdict::Partial => format!("partial, since {reason}; {verified}"),
        AnswerVerdict::Unanswered => format!("unanswered; {reason}"),
        AnswerVerdict::Failed => format!("failed; {reason}"),
    };
    format!("Verdict: {verdict}.")
}
