//! One incident: what is wrong, what to do, and what has been done.

use askama::Template;
use axum::response::Response;

use super::{
    form::verdict_shown,
    layout::{Content, Visit},
    troubles::Trouble,
};
use crate::{
    record::{Cause, Entry, Incident, IncidentKind, KnownNoise, Received, Silence, name_of},
    render::{html::ReportView, printable},
    service::{problem::Reply, state::Service},
    text::listed,
};

const HISTORY_ENTRIES: u32 = 200;
const LISTED_ALERTS: u32 = 50;

#[derive(Template)]
#[template(path = "incident.html")]
struct IncidentPage<'a> {
    base: &'a str,
    can_act: bool,
    can_mark_right: bool,
    note: &'a str,
    incident: Incident,
    view: ReportView,
    lasted: Option<String>,
    /// The sides to choose among, as JSON.
    sides: String,
    troubles: Vec<Trouble>,
    /// The newest first.
    alerts: Vec<Received>,
    silences: Vec<Silence>,
    noise: Vec<KnownNoise>,
    /// The newest first.
    history: Vec<Entry>,
}

impl IncidentPage<'_> {
    /// The id of the last entry that a person made.
    fn seen(&self) -> i64 {
        self.history.iter().find(|entry| entry.actor != Entry::SERVICE).map_or(0, |entry| entry.id)
    }

    /// What the diagnosis could not see, other than what the target's trouble above it names already.
    fn other_blind_spots(&self) -> Vec<&String> {
        let is_named = |spot: &String| self.troubles.iter().any(|trouble| trouble.blind_spots.contains(spot));
        self.view.blind_spots.iter().filter(|spot| !is_named(spot)).collect()
    }

    fn set_aside(&self) -> String {
        printable(&listed(self.incident.tracking.set_aside.iter().map(Cause::to_string)))
    }
}

/// The audit trail names a silence or a rule by its id, which tells a reader of this page nothing.
fn without_id(detail: &str) -> &str {
    let is_id = |word: &str| {
        word.split_once('-').is_some_and(|(_, hex)| hex.len() == 12 && hex.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let first = detail.split([' ', ':']).next().filter(|word| is_id(word) && !word.starts_with("inc-"));
    detail[first.map_or(0, str::len)..].trim_start_matches([' ', ':'])
}

pub(super) async fn page(service: &Service, visit: Visit, id: &str) -> Response {
    let page = gather(service, &visit, id).await;
    let content = page.map(|page| Content { title: printable(&page.incident.headline()), body: page.to_string() });
    service.live_page(visit, content)
}

async fn gather<'a>(service: &'a Service, visit: &'a Visit, id: &str) -> Reply<IncidentPage<'a>> {
    let now = service.now();
    let incident = service.incident(id).await?;
    let sides = if incident.needs_decision { incident.standing_sides() } else { Vec::new() };
    let mut view = ReportView::new(&incident.report, &sides);
    let can_mark_right = view.confidence.is_some();
    if incident.correction().is_some() {
        view.withdraw_verdict();
    }
    let mut silences = service.store.silences(now).await?;
    let alerts = service.store.alerts(Some(id), None, LISTED_ALERTS).await?;
    let firing: Vec<&Received> = alerts.iter().filter(|received| received.firing).collect();
    silences.retain(|silence| silence.covers(&incident, &firing));
    let mut noise = service.store.noise(Some(&incident.target), now).await?;
    noise.retain(|rule| rule.incident_id == id);
    Ok(IncidentPage {
        base: &service.base,
        can_act: visit.can_act,
        can_mark_right,
        note: &visit.note,
        lasted: view.lasted(incident.tracking.last_seen.or(incident.report.window.map(|window| window.end))),
        sides: serde_json::json!(sides).to_string(),
        troubles: troubles(service, &incident).await?,
        history: service.store.history(id, HISTORY_ENTRIES).await?,
        incident,
        view,
        alerts,
        silences,
        noise,
    })
}

/// The troubles of forkdx itself that touch this incident.
async fn troubles(service: &Service, incident: &Incident) -> Reply<Vec<Trouble>> {
    let mut troubles = Vec::new();
    let deliveries = service.store.deliveries(Some(&incident.id), None).await?;
    let failed = deliveries.iter().filter(|delivery| delivery.error.is_some());
    let mut failing: Vec<&String> = failed.map(|delivery| &delivery.receiver).collect();
    if incident.kind == IncidentKind::Undelivered {
        failing.push(&incident.tracking.trouble);
    }
    if !failing.is_empty() {
        let mut receivers = service.receivers().await?;
        receivers.retain(|receiver| failing.contains(&&receiver.name));
        troubles.extend(receivers.iter().filter_map(|receiver| service.trouble_of_receiver(receiver)));
    }
    if incident.is_open() {
        let targets = service.store.statuses([&incident.target].into_iter()).await?;
        troubles.extend(targets.iter().filter_map(|target| service.trouble_of_target(target)));
        troubles.extend(service.trouble_of_config());
    }
    Ok(troubles)
}
