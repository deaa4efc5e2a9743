//! Sorts a report's claims by what they show, and ties each to its query and its chart.

use super::outline::Item;
use crate::{
    record::{Cause, Claim, ClaimId, ProbeStatus, Report, SourceRecord},
    text::{capitalized, listed},
};

/// The claims behind a report's root cause.
pub(super) struct CauseClaims<'a> {
    /// Those that show the fault.
    pub(super) evidence: Vec<&'a Claim>,
    /// Those that rule something else out, as a single fork's do on its way to the cause.
    pub(super) calm: Vec<&'a Claim>,
}

pub(super) fn of_root_cause(report: &Report) -> CauseClaims<'_> {
    let is_of_other_fault = |claim: &Claim| report.other_faults.iter().any(|other| other.claim_id == claim.claim_id);
    let all = report.root_cause.iter().flat_map(|cause| with_ids(report, &cause.claim_ids));
    let (calm, evidence) = all.filter(|claim| !is_of_other_fault(claim)).partition(|claim| shows_calm(report, claim));
    CauseClaims { evidence, calm }
}

pub(super) fn with_ids<'a>(report: &'a Report, ids: &'a [ClaimId]) -> impl Iterator<Item = &'a Claim> {
    ids.iter().filter_map(|id| report.claim(id))
}

fn sources<'a>(report: &'a Report, claim: &'a Claim) -> impl Iterator<Item = &'a SourceRecord> {
    claim.evidence.iter().filter_map(|cited| report.source(&cited.source_id))
}

/// Whether every source of the claim looked and found nothing.
fn shows_calm(report: &Report, claim: &Claim) -> bool {
    let found_nothing = |source: &SourceRecord| source.document.status == ProbeStatus::Empty;
    claim.evidence.iter().all(|cited| report.source(&cited.source_id).is_some_and(found_nothing))
}

/// A claim as an item, with its chart and the link of its first query.
pub(super) fn linked<'a>(report: &'a Report, claim: &'a Claim) -> Item<'a> {
    let first_query = sources(report, claim).find_map(|source| source.document.queries.first());
    Item {
        commit: report.commit_of(claim).filter(|link| is_safe_link(link)),
        link: first_query.map(|query| query.link.as_str()).filter(|link| is_safe_link(link)),
        chart: report.picture.charts.iter().find(|chart| chart.claims.contains(&claim.claim_id)),
        ..Item::claim(claim)
    }
}

/// A link is written out unescaped, so it must hold nothing that could end it or that a terminal would obey.
fn is_safe_link(link: &str) -> bool {
    link.starts_with("http") && link.chars().all(|character| character.is_ascii_graphic() && !"<>".contains(character))
}

/// The sides of the open conflicts, the primary first.
pub(super) fn open_sides(report: &Report) -> Vec<Cause> {
    let open: Vec<Cause> =
        report.unresolved_conflicts().filter_map(|conflict| report.sides_of(conflict)).flatten().collect();
    report.sides().into_iter().filter(|side| open.contains(side)).collect()
}

/// A side's first claim, and the others that show a fault on its own component.
pub(super) fn of_side<'a>(report: &'a Report, cause: &Cause) -> Vec<&'a Claim> {
    let claims = report.backer_of(cause).into_iter().flat_map(|fork| with_ids(report, &fork.claim_ids));
    let is_shown = |(at, claim): &(usize, &Claim)| *at == 0 || shows_fault_on(report, claim, &cause.component);
    claims.enumerate().filter(is_shown).map(|(_, claim)| claim).collect()
}

/// One side of a conflict, with its claims.
pub(super) fn side<'a>(report: &'a Report, cause: &Cause) -> Item<'a> {
    let children = of_side(report, cause).into_iter().map(|claim| linked(report, claim)).collect();
    let backers = report.forks.iter().filter(|fork| Cause::of(fork).as_ref() == Some(cause));
    let backers: Vec<String> = backers.map(|fork| fork.index.to_string()).collect();
    let forks = if backers.len() > 1 { "forks" } else { "fork" };
    Item { children, ..Item::plain(format!("{} ({forks} {})", capitalized(&cause.to_string()), listed(backers))) }
}

fn shows_fault_on(report: &Report, claim: &Claim, component: &str) -> bool {
    let is_about_it = sources(report, claim).any(|source| source.document.component.as_deref() == Some(component));
    is_about_it && !shows_calm(report, claim)
}
