//! Decides whether a message rings a pager, or goes to a page that is open already. Pure.

use crate::record::{Incident, Outcome, Page, Received, Severity};

pub(super) fn pages_of(incident: &Incident, pager: &str) -> Vec<Page> {
    Page::all(&incident.id, incident.tracking.told.pages.get(pager).map_or(&[], Vec::as_slice))
}

/// The page for a message that tells `pager` of these new alerts, of which there may be none.
pub(super) fn page_for(incident: &mut Incident, pager: &str, alerts: &[&Received]) -> Page {
    let gravest = pages_of(incident, pager).into_iter().rev().max_by_key(|page| page.severity);
    let is_spared = |open: &Page| {
        alerts.iter().all(|received| severity_of(received) <= open.severity && is_covered(incident, pager, received))
    };
    let open = gravest.filter(is_spared);
    let told = &mut incident.tracking.told;
    let causes = alerts.iter().map(|received| (origin_of(received), received.alert.kind()));
    told.paged_for.entry(pager.to_owned()).or_default().extend(causes);
    open.unwrap_or_else(|| ring(incident, pager, alerts.iter().map(|received| severity_of(received)).max()))
}

fn ring(incident: &mut Incident, pager: &str, severity: Option<Severity>) -> Page {
    let rings = incident.tracking.told.pages.entry(pager.to_owned()).or_default();
    rings.push(severity.unwrap_or(incident.severity));
    Page::all(&incident.id, rings).swap_remove(rings.len() - 1)
}

/// Whether a page that `pager` has open stands for this alert too.
fn is_covered(incident: &Incident, pager: &str, received: &Received) -> bool {
    let Some(paged_for) = incident.tracking.told.paged_for.get(pager) else { return false };
    let kind = received.alert.kind();
    // Its sender has put it into the page's own group, so it would not have rung without forkdx either.
    let is_named = !received.group.is_empty() || received.alert.component.is_some();
    let has_rung = |origin: String| paged_for.contains(&(origin, kind.clone()));
    let is_same_alert = (is_named && has_rung(origin_of(received))) || has_rung(OF_A_READING.into());

    let explained = &incident.tracking.explained;
    let has_page_for_cause = paged_for.is_empty() || paged_for.iter().any(|(_, kind)| explained.contains(kind));
    let is_explained = incident.report.outcome == Outcome::Diagnosed && explained.contains(&kind);
    is_same_alert || (is_explained && has_page_for_cause)
}

/// Stands in for the group of an alert that a source gave. The same alert may come again from Alertmanager.
const OF_A_READING: &str = "reading";

fn origin_of(received: &Received) -> String {
    if received.came_with_reading() { OF_A_READING.into() } else { received.group.clone() }
}

/// A failed query pages as its rule would have, but is never called critical.
fn severity_of(Received { alert, .. }: &Received) -> Severity {
    alert.labelled_severity().min(if alert.is_of_failed_query() { Severity::High } else { Severity::Critical })
}
