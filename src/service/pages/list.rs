//! The list of incidents, and the state of each target.

use askama::Template;
use axum::{
    extract::{Query, State},
    http::StatusCode,
    response::Response,
};
use serde::Deserialize;

use crate::{
    record::{Incident, TargetStatus},
    service::api::Shared,
    store::Filter,
};

const A_PAGE: u32 = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Wanted {
    text: String,
    target: String,
    state: String,
    page: u32,
}

impl Wanted {
    fn is_narrowed(&self) -> bool {
        self.page > 0 || [&self.text, &self.target, &self.state].iter().any(|part| !part.is_empty())
    }
}

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    base: &'a str,
    wanted: Wanted,
    incidents: Vec<Incident>,
    has_more: bool,
    targets: Vec<TargetStatus>,
    parked: i64,
}

pub(super) async fn show(State(service): Shared, Query(wanted): Query<Wanted>) -> Response {
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let (text, target, open) =
        (given(wanted.text.trim()), given(&wanted.target), given(&wanted.state).map(|state| state == "open"));
    let filter =
        Filter { text, target, open, limit: Some(A_PAGE + 1), offset: Some(wanted.page.saturating_mul(A_PAGE)) };
    let content = async {
        let mut incidents = service.store.incidents(&filter).await?;
        let has_more = incidents.len() > A_PAGE as usize;
        incidents.truncate(A_PAGE as usize);
        let (targets, (_, parked)) = (service.statuses().await?, service.store.undelivered().await?);
        Ok((
            StatusCode::OK,
            "Incidents".into(),
            List { base: &service.base, wanted, incidents, has_more, targets, parked }.to_string(),
        ))
    };
    service.page(content.await)
}
