//! Takes the step that a page's form asks for, once.

use std::sync::Arc;

use jiff::SignedDuration;
use serde::{Deserialize, de::DeserializeOwned};

use super::layout::Visit;
use crate::{
    incident::decision,
    record::{Cause, Incident, Mark, digest},
    service::{
        http::access::Actor,
        operator::silences::{NORMAL_FOR, Quiet},
        problem::{Problem, Reply},
        state::Service,
    },
    store::Which,
};

/// The same form from the same view of the page, within this time, is a double click.
const DOUBLE_CLICK: SignedDuration = SignedDuration::from_secs(30);

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Fields {
    /// The button: a `Step`, and after a space what it is about.
    step: String,
    note: String,
    /// The note beside a conflict.
    finding: String,
    /// The sides that the page showed, as JSON.
    sides: String,
    until: String,
    component: String,
    /// The last step that an operator had taken on the incident when the page was drawn.
    seen: String,
    /// What `verdict_shown` gave when the page was drawn.
    verdict: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Ack,
    Note,
    Decide,
    Right,
    Wrong,
    Close,
    Normal,
    Undo,
    Silence,
    Unsilence,
    Unmute,
    Retry,
    Drop,
    HandOver,
    Cycle,
}

/// The button that was pressed.
struct Button<'a> {
    step: Step,
    /// What the step is about, such as a silence's id or a receiver's name. It may be empty.
    about: &'a str,
}

impl Fields {
    fn button(&self) -> Reply<Button<'_>> {
        let (step, about) = self.step.split_once(' ').unwrap_or((&self.step, ""));
        Ok(Button { step: named(step)?, about })
    }

    fn whole_note(&self) -> String {
        format!("{} {}", self.finding.trim(), self.note.trim()).trim().to_owned()
    }
}

/// Stands for the verdict and for the operators' steps that a mark or an undoing is about.
pub(super) fn verdict_shown(incident: &Incident) -> String {
    let signatures = incident
        .decisions
        .iter()
        .map(|made| &made.signature)
        .chain(incident.feedback.iter().map(|mark| &mark.signature));
    digest([incident.summary.clone()].into_iter().chain(signatures.map(|signature| signature.at.to_string())))
}

/// `incident` is empty on a page of no incident. A refusal comes as the visit that shows it.
pub(super) async fn submit(service: &Arc<Service>, actor: &Actor, incident: &str, fields: Fields) -> Result<(), Visit> {
    let refused = Visit { note: fields.whole_note(), ..Visit::by(actor) };
    let running = &service.running;
    let service = service.clone();
    let actor = actor.clone();
    let incident = incident.to_owned();
    // A second click makes the browser drop the first request, so the step runs on a task that outlives it.
    let task = running.spawn(async move { take_once(&service, &actor, &incident, &fields).await });
    let taken = task.await.unwrap_or_else(|_| Err(Problem::busy("the step failed")));
    taken.map_err(|problem| Visit { refusal: Some(problem), ..refused })
}

async fn take_once(service: &Service, actor: &Actor, incident: &str, fields: &Fields) -> Reply<()> {
    let button = fields.button()?;
    // Asking for these twice does no harm, and may well be meant.
    if matches!(button.step, Step::Retry | Step::Drop | Step::Cycle) {
        return take(service, actor, incident, button, fields).await;
    }
    let key = digest([format!("{:?}", (&actor.name, incident, fields))]);
    service.once(&key, DOUBLE_CLICK, take(service, actor, incident, button, fields)).await
}

async fn take(service: &Service, actor: &Actor, id: &str, button: Button<'_>, fields: &Fields) -> Reply<()> {
    let Button { step, about } = button;
    let note = fields.whole_note();
    let signature = actor.signs(service, &note);
    let is_about_the_verdict =
        matches!(step, Step::Right | Step::Wrong) || step == Step::Undo && ["decision", "mark"].contains(&about);
    if is_about_the_verdict
        && !fields.verdict.is_empty()
        && fields.verdict != verdict_shown(&service.incident(id).await?)
    {
        return Err(Problem::conflict("the verdict has changed since your page was drawn. Read it again"));
    }
    match step {
        Step::Ack => service.acknowledge(id, signature).await.map(drop),
        Step::Note => service.add_note(id, signature).await.map(drop),
        Step::Decide => {
            let chosen: Option<Cause> = serde_json::from_str(about).map_err(Problem::bad)?;
            let seen: Vec<Cause> = serde_json::from_str(&fields.sides).map_err(Problem::bad)?;
            service.decide(id, |incident| decision::decide(incident, chosen, Some(&seen), signature)).await.map(drop)
        }
        Step::Right => service.mark(id, Mark::Right, None, signature).await.map(drop),
        Step::Wrong => service.mark(id, Mark::Wrong, Some(fields.component.clone()), signature).await.map(drop),
        Step::Close => service.close(id, signature).await.map(drop),
        Step::Normal => service.call_normal(id, NORMAL_FOR, signature).await.map(drop),
        Step::Undo => service.undo(id, named(about)?, signature).await.map(drop),
        Step::Silence => {
            let quiet = Quiet { until: fields.until.clone(), incident_id: Some(id.into()), note, ..Quiet::default() };
            service.silence(actor, quiet).await.map(drop)
        }
        Step::Unsilence => service.unsilence(about, signature).await,
        Step::Unmute => service.end_noise(about, signature).await,
        Step::Retry => service.retry(Which::AllOf(about), signature).await,
        Step::Drop => service.drop_unsent(Which::AllOf(about), signature).await,
        Step::HandOver => {
            let (from, to): (String, String) = serde_json::from_str(about).map_err(Problem::bad)?;
            service.hand_over(&from, &to, signature).await
        }
        Step::Cycle => service.start_cycles(Some(about), signature).await.map(drop),
    }
}

fn named<T: DeserializeOwned>(name: &str) -> Reply<T> {
    serde_json::from_value(name.into()).map_err(|_| Problem::bad("the form names no step"))
}
