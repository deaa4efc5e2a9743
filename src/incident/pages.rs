//! Decides whether a message rings a pager, or goes to a page that is open already. Pure.

use crate::record::{Incident, Outcome, Page, Received, Severity};

impl Incident {
    pub(super) fn pages_of(&self, pager: &str) -> Vec<Page> {
        Page::all(&self.id, self.tracking.told.pages.get(pager).map_or(&[], Vec::as_slice))
    }

    /// The page for a message that tells `pager` of these new alerts, of which there may be none.
    pub(super) fn page_for(&mut self, pager: &str, alerts: &[&Received]) -> Page {
        let gravest = self.pages_of(pager).into_iter().rev().max_by_key(|page| page.severity);
        let is_spared = |open: &Page| {
            alerts.iter().all(|received| severity_of(received) <= open.severity && self.is_covered(pager, received))
        };
        let open = gravest.filter(is_spared);
        let told = &mut self.tracking.told;
        let causes = alerts.iter().map(|received| (origin_of(received), received.alert.kind()));
        told.paged_for.entry(pager.to_owned()).or_default().extend(causes);
        open.unwrap_or_else(|| self.ring(pager, alerts.iter().map(|received| severity_of(received)).max()))
    }

    fn ring(&mut self, pager: &str, severity: Option<Severity>) -> Page {
        let rings = self.tracking.told.pages.entry(pager.to_owned()).or_default();
        rings.push(severity.unwrap_or(self.severity));
        Page::all(&self.id, rings).swap_remove(rings.len() - 1)
    }

    /// Whether a page that `pager` has open stands for this alert too.
    fn is_covered(&self, pager: &str, received: &Received) -> bool {
        let Some(paged_for) = self.tracking.told.paged_for.get(pager) else { return false };
        let kind = received.alert.kind();
        // Its sender has put it into the page's own group, so it would not have rung without forkdx either.
        let is_named = !received.group.is_empty() || received.alert.component.is_some();
        let has_rung = |origin: String| paged_for.contains(&(origin, kind.clone()));
        let is_same_alert = (is_named && has_rung(origin_of(received))) || has_rung(OF_A_READING.into());

        let explained = &self.tracking.explained;
        let has_page_for_cause = paged_for.is_empty() || paged_for.iter().any(|(_, kind)| explained.contains(kind));
        let is_explained = self.report.outcome == Outcome::Diagnosed && explained.contains(&kind);
        is_same_alert || (is_explained && has_page_for_cause)
    }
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
