//! Reading incidents.

use std::time::Duration;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::header,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    pool,
    record::{Entry, Incident, Kept, Received, Report},
    render::incident,
    service::{
        problem::{Problem, Reply},
        state::{Service, Shared},
    },
    source::for_download,
    store::{Delivery, Filter},
};

#[derive(Serialize, ToSchema)]
pub(super) struct Listed {
    incidents: Vec<Incident>,
    /// Null on the last page.
    next_offset: Option<u32>,
}

/// List incidents, open ones first
#[utoipa::path(get, path = "/api/v1/incidents", params(Filter), responses((status = 200, body = Listed)))]
pub(super) async fn list(State(service): Shared, Query(filter): Query<Filter>) -> Reply<Json<Listed>> {
    let incidents = service.store.incidents(&filter).await?;
    let next = filter.offset.unwrap_or(0).saturating_add(incidents.len() as u32);
    let one_more = Filter { offset: Some(next), limit: Some(1), ..filter };
    let has_more = !service.store.incidents(&one_more).await?.is_empty();
    Ok(Json(Listed { incidents, next_offset: has_more.then_some(next) }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Whole {
    #[serde(flatten)]
    incident: Incident,
    /// As `forkdx diagnose --format json` writes it.
    #[schema(value_type = Object)]
    report: Report,
    alerts: Vec<Received>,
    notifications: Vec<Delivery>,
    timeline: Vec<Entry>,
}

/// An incident with its report, alerts, notifications and timeline
#[utoipa::path(get, path = "/api/v1/incidents/{id}", responses((status = 200, body = Whole)))]
pub(super) async fn show(State(service): Shared, Path(id): Path<String>) -> Reply<Json<Whole>> {
    let mut incident = service.incident(&id).await?;
    Ok(Json(Whole {
        report: std::mem::take(&mut incident.report),
        alerts: service.store.alerts(Some(&id), None, 1000).await?,
        notifications: service.store.deliveries(Some(&id), None).await?,
        timeline: service.store.audit(Some(&id), 0, 1000).await?,
        incident,
    }))
}

fn download(id: &str, ending: &str, kind: &'static str, content: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename={id}.{ending}");
    ([(header::CONTENT_TYPE, kind.to_owned()), (header::CONTENT_DISPOSITION, disposition)], content).into_response()
}

#[derive(Deserialize, IntoParams)]
pub(super) struct FolderOptions {
    /// Whether the files lie in a folder that is named after the incident.
    #[serde(default)]
    top_folder: bool,
}

/// Its telemetry and what operators said of it, as an incident folder in a .tar.gz
#[utoipa::path(get, path = "/api/v1/incidents/{id}/folder", params(FolderOptions),
    responses((status = 200, content_type = "application/gzip")))]
pub(super) async fn folder(
    State(service): Shared,
    Path(id): Path<String>,
    Query(options): Query<FolderOptions>,
) -> Reply<Response> {
    let incident = service.incident(&id).await?;
    let stored = stored_archive(&service, &incident).await?;
    let top = if options.top_folder { id.clone() } else { String::new() };
    let archive = pool::compute(move || for_download(&stored, &Kept::of(incident), &top)).await?;
    Ok(download(&id, "tar.gz", "application/gzip", archive))
}

/// The archive is written just after the incident is, so this waits a little for it.
async fn stored_archive(service: &Service, incident: &Incident) -> Reply<Vec<u8>> {
    let tries = if incident.tracking.saved_at.is_some() { 100 } else { 1 };
    for _ in 0..tries {
        if let Some(archive) = service.store.folder(&incident.id).await? {
            return Ok(archive);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Err(Problem::missing("incident with telemetry"))
}

/// A post-mortem draft in Markdown
#[utoipa::path(get, path = "/api/v1/incidents/{id}/post-mortem",
    responses((status = 200, body = String, content_type = "text/markdown")))]
pub(super) async fn post_mortem(State(service): Shared, Path(id): Path<String>) -> Reply<Response> {
    let incident = service.incident(&id).await?;
    let draft = incident::post_mortem(&incident, &service.store.audit(Some(&id), 0, 1000).await?);
    Ok(download(&id, "md", "text/markdown; charset=utf-8", draft.into()))
}
