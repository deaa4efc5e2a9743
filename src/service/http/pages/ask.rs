//! Answers a question about an incident. A model is asked only what has no answer without one, and only for an operator,
//! since that costs money.

use askama::Template;
use axum::{
    Extension,
    extract::{Path, Query, State},
    http::StatusCode,
    response::Response,
};
use serde::Deserialize;

use crate::{
    board::Board,
    question::{Asked, ask_about},
    record::AnswerVerdict,
    render::html,
    service::{
        http::access::{Actor, Need},
        problem::{Problem, Reply},
        state::{Service, Shared},
    },
    source::read_archive,
};

#[derive(Deserialize)]
pub(super) struct Form {
    #[serde(default)]
    question: String,
}

#[derive(Template)]
#[template(path = "asked.html")]
struct Answered<'a> {
    base: &'a str,
    id: String,
    summary: String,
    /// The answer as HTML.
    answer: String,
}

pub(super) async fn page(
    State(service): Shared,
    Extension(actor): Extension<Actor>,
    Path(id): Path<String>,
    Query(form): Query<Form>,
) -> Response {
    match answer(&service, &id, form.question.trim(), actor.may(Need::Act).is_ok()).await {
        Ok(body) => service.static_page(StatusCode::OK, "Answer", body),
        Err(problem) => service.error_page(problem),
    }
}

async fn answer<'a>(service: &'a Service, id: &str, question: &str, may_spend: bool) -> Reply<Answered<'a>> {
    let incident = service.incident(id).await?;
    if question.is_empty() {
        return Err(Problem::bad("the question is empty"));
    }
    let telemetry = match service.store.folder(id).await? {
        Some(archive) => Some(read_archive(archive, &service.config).await?),
        None => None,
    };
    let asked = Asked { report: incident.report.clone(), telemetry, incident: Some(incident.clone()) };
    let mut answer = ask_about(&service.answerer, question, asked.clone(), &mut Board::default()).await;
    let target = service.targets.get(&incident.target).filter(|_| may_spend && service.config.model.is_some());
    if let Some(target) = target.filter(|_| answer.verdict == AnswerVerdict::Unanswered) {
        let engine = service.within_daily_budget(&target.engine, service.now()).await?;
        answer = ask_about(&engine, question, asked, &mut Board::default()).await;
        service.count_spending(&answer.usage).await?;
    }
    Ok(Answered {
        base: &service.base,
        summary: incident.headline(),
        id: incident.id,
        answer: html::of_answer(&answer),
    })
}
