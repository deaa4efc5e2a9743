//! The list of incidents, under anything that is wrong with forkdx itself.

use std::cmp::Reverse;

use askama::Template;
use axum::response::Response;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{
    layout::{Content, Visit},
    status::state_of,
    troubles::Health,
};
use crate::{
    record::{Incident, Severity},
    service::{
        problem::{Problem, Reply},
        state::Service,
    },
    store::{Filter, Order},
};

const PAGE_SIZE: u32 = 50;
/// Open incidents are not paged, since a target has at most some twenty at a time.
const MOST_OPEN: u32 = 1000;

/// The search form. An empty field does not narrow the list.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Search {
    text: String,
    target: String,
    state: String,
    severity: String,
    /// The first and the last day on which it was opened, in UTC.
    from: String,
    to: String,
    order: Order,
    page: u32,
}

impl Search {
    fn is_narrowed(&self) -> bool {
        self.page > 0
            || [&self.text, &self.target, &self.state, &self.severity, &self.from, &self.to]
                .iter()
                .any(|part| !part.is_empty())
    }

    fn filter(&self) -> Reply<Filter> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let midnight = |day: &str| {
            let parsed = given(day).map(|day| format!("{day}T00:00Z").parse::<Timestamp>()).transpose();
            parsed.map_err(|_| Problem::bad(format!("`{day}` is no date. Write it as 2026-03-04")))
        };
        Ok(Filter {
            from: midnight(&self.from)?,
            until: midnight(&self.to)?.and_then(|day| day.checked_add(SignedDuration::from_hours(24)).ok()),
            text: given(&self.text),
            target: given(&self.target),
            severity: Severity::from_label(&self.severity),
            order: Some(self.order),
            ..Filter::default()
        })
    }
}

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    base: &'a str,
    can_act: bool,
    wanted: Search,
    health: Health,
    /// Each is `None` if the viewer did not ask for it.
    open: Option<Vec<Incident>>,
    resolved: Option<Vec<Incident>>,
    has_more: bool,
}

pub(super) async fn page(service: &Service, visit: Visit, wanted: Search) -> Response {
    let list = list(service, visit.can_act, wanted).await;
    service.live_page(visit, list.map(|list| Content { title: title(&list.health), body: list.to_string() }))
}

/// The count of open incidents comes first, so that it shows on the browser's tab.
fn title(health: &Health) -> String {
    let count: i64 = health.targets.iter().map(|target| target.open_incidents).sum();
    if count > 0 { format!("({count}) Incidents") } else { "Incidents".into() }
}

async fn list(service: &Service, can_act: bool, wanted: Search) -> Reply<List<'_>> {
    let mut open = None;
    let mut resolved = None;
    let mut has_more = false;
    if wanted.state != "resolved" && wanted.page == 0 {
        let mut found =
            service.store.incidents(&Filter { open: Some(true), limit: Some(MOST_OPEN), ..wanted.filter()? }).await?;
        found.sort_by_key(|incident| Reverse(incident.severity));
        open = Some(found);
    }
    if wanted.state != "open" {
        // One more than fits is fetched, to learn whether there is a next page.
        let limit = Some(PAGE_SIZE + 1);
        let offset = Some(wanted.page.saturating_mul(PAGE_SIZE));
        let mut found =
            service.store.incidents(&Filter { open: Some(false), limit, offset, ..wanted.filter()? }).await?;
        has_more = found.len() > PAGE_SIZE as usize;
        found.truncate(PAGE_SIZE as usize);
        resolved = Some(found);
    }
    Ok(List { base: &service.base, can_act, health: service.health().await?, wanted, open, resolved, has_more })
}
