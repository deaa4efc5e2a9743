//! Reading incidents, and an operator's steps on one.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::StatusCode,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Problem, Reply, Service, Shared, auth::Actor, parsed};
use crate::{
    incident::{Refusal, decide},
    record::{Feedback, Incident, Mark, Side, Signature, clip, name_of},
    store::{Entry, Filter},
};

pub(super) async fn list(State(service): Shared, Query(filter): Query<Filter>) -> Reply {
    Ok(Json(json!({ "incidents": service.store.incidents(&filter).await? })))
}

pub(super) async fn show(State(service): Shared, Path(id): Path<String>) -> Reply {
    let store = &service.store;
    let incident = store.incident(&id).await?.ok_or(Problem::missing("incident"))?;
    let mut whole = json!(incident);
    whole["report"] = json!(incident.report);
    whole["alerts"] = json!(store.alerts(Some(&id), None, 1000).await?);
    whole["notifications"] = json!(store.deliveries(Some(&id), None).await?);
    whole["timeline"] = json!(store.audit(Some(&id), 0, 1000).await?);
    Ok(Json(whole))
}

pub(super) async fn text(State(service): Shared, Path(id): Path<String>) -> Reply<String> {
    let incident = service.store.incident(&id).await?.ok_or(Problem::missing("incident"))?;
    let parked = service.store.deliveries(Some(&id), Some("parked")).await?;
    Ok(incident.to_text(parked.len()))
}

fn entry(incident: &Incident, signature: &Signature, action: &str, what: &str) -> Entry {
    let detail = [what, &signature.note].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
    Entry::new(signature.at, &signature.by, action, Some(&incident.id), detail)
}

async fn edit(service: &Service, id: &str, step: impl FnOnce(&mut Incident) -> Reply<Entry>) -> Reply<Json<Incident>> {
    service.store.edit(id, step).await?.ok_or(Problem::missing("incident"))?.map(Json)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ack {
    #[serde(default)]
    note: String,
}

pub(super) async fn ack(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let signature = actor.signs(&service, &parsed::<Ack>(&body)?.note);
    let step = |incident: &mut Incident| {
        incident.acknowledged.get_or_insert(signature.clone());
        Ok(entry(incident, &signature, "acknowledged", ""))
    };
    edit(&service, &id, step).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    side: Side,
    #[serde(default)]
    note: String,
}

pub(super) async fn resolve(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path((id, conflict)): Path<(String, String)>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let choice: Choice = parsed(&body)?;
    let step =
        |incident: &mut Incident| match decide(incident, &conflict, choice.side, actor.signs(&service, &choice.note)) {
            Ok(decision) => Ok(entry(
                incident,
                &decision.signature,
                "decided",
                &format!("{}, not {}", decision.chosen, decision.rejected),
            )),
            Err(refusal @ Refusal::NoSuchConflict(_)) => Err(Problem(StatusCode::NOT_FOUND, refusal.to_string())),
            Err(refusal) => Err(Problem(StatusCode::CONFLICT, refusal.to_string())),
        };
    let incident = edit(&service, &id, step).await?;
    // The next cycle tells the receivers of the new verdict.
    service.wake(&incident.target).await;
    Ok(incident)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    diagnosis: Mark,
    /// The true cause, if it is known.
    component: Option<String>,
    #[serde(default)]
    note: String,
}

pub(super) async fn feedback(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Reply<Json<Incident>> {
    let Verdict { diagnosis, component, note } = parsed(&body)?;
    let (signature, component) =
        (actor.signs(&service, &note), component.map(|name| clip(&service.redactor.mask(&name), 200).to_owned()));
    let step = |incident: &mut Incident| {
        let component = component.or(incident.component.clone().filter(|_| diagnosis == Mark::Right));
        incident.feedback = Some(Feedback { diagnosis, component, signature: signature.clone() });
        Ok(entry(incident, &signature, "marked", &name_of(diagnosis)))
    };
    edit(&service, &id, step).await
}
