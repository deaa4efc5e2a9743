//! An operator's steps on an incident, whether they come by the API or by a page. Each is stored with its audit entry.

use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    incident::{Memory, Refusal, decision, feedback},
    record::{Decision, Entry, Incident, Mark, Signature, name_of},
    service::{
        problem::{Problem, Reply},
        state::Service,
    },
    text::{clip, some_of},
};

/// A step that can be taken back.
#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Undo {
    Ack,
    Decision,
    Mark,
    Close,
}

/// The audit entry of a step. Its detail is `what`, followed by the operator's note.
pub(crate) fn entry(incident: Option<&str>, signature: &Signature, action: &str, what: &str) -> Entry {
    let detail: Vec<&str> = [what, &signature.note].into_iter().filter(|part| !part.is_empty()).collect();
    Entry::new(signature.at, &signature.by, action, incident, detail.join(": "))
}

impl Service {
    pub(crate) async fn incident(&self, id: &str) -> Reply<Incident> {
        self.store.incident(id).await?.ok_or(Problem::missing("incident"))
    }

    async fn edit(&self, id: &str, step: impl FnOnce(&mut Incident) -> Reply<Entry>) -> Reply<Incident> {
        self.store.edit(id, step).await?.ok_or(Problem::missing("incident"))?
    }

    pub(crate) async fn acknowledge(&self, id: &str, signature: Signature) -> Reply<Incident> {
        let step = |incident: &mut Incident| {
            incident.acknowledged.get_or_insert(signature.clone());
            Ok(entry(Some(id), &signature, "acknowledged", ""))
        };
        self.edit(id, step).await
    }

    pub(crate) async fn add_note(&self, id: &str, signature: Signature) -> Reply<Incident> {
        if signature.note.trim().is_empty() {
            return Err(Problem::bad("the note is empty"));
        }
        self.edit(id, |_| Ok(entry(Some(id), &signature, "noted", ""))).await
    }

    pub(crate) async fn decide(
        &self,
        id: &str,
        decide: impl FnOnce(&mut Incident) -> Result<Decision, Refusal>,
    ) -> Reply<Incident> {
        let step = |incident: &mut Incident| match decide(incident) {
            Ok(made) => {
                Ok(entry(Some(id), &made.signature, "decided", &format!("{}, not {}", made.chosen, made.rejected)))
            }
            Err(refusal @ Refusal::NoSuchConflict(_)) => Err(Problem::new(StatusCode::NOT_FOUND, refusal)),
            Err(refusal) => Err(Problem::conflict(refusal)),
        };
        let incident = self.edit(id, step).await?;
        // The next cycle tells the receivers of the new verdict.
        self.wake(&incident.target).await;
        Ok(incident)
    }

    pub(crate) async fn mark(
        &self,
        id: &str,
        diagnosis: Mark,
        component: Option<String>,
        signature: Signature,
    ) -> Reply<Incident> {
        let component = component.map(|name| clip(self.redactor.mask(&name).trim(), 200).to_owned());
        let component = component.filter(|name| !name.is_empty());
        let step = |incident: &mut Incident| {
            if diagnosis == Mark::Right && component.is_none() && incident.needs_decision {
                return Err(Problem::conflict(
                    "its forks disagree, so there is no one diagnosis to be right. Decide first",
                ));
            }
            let feedback = feedback::mark(incident, diagnosis, component, signature.clone());
            let cause = feedback.component.map_or(String::new(), |name| format!(", and the cause is {name}"));
            Ok(entry(Some(id), &signature, "marked", &format!("{}{cause}", name_of(diagnosis))))
        };
        self.edit(id, step).await
    }

    /// Closing an incident that is resolved only adds the note.
    pub(crate) async fn close(&self, id: &str, signature: Signature) -> Reply<Incident> {
        let entry = entry(Some(id), &signature, "closed", "");
        let incident = self.between_cycles(id, entry, |memory, _| memory.close(id, signature.clone())).await?;
        let has_the_note = incident.closed.as_ref().is_some_and(|closed| closed.note == signature.note);
        if has_the_note || signature.note.trim().is_empty() { Ok(incident) } else { self.add_note(id, signature).await }
    }

    pub(crate) async fn undo(&self, id: &str, step: Undo, signature: Signature) -> Reply<Incident> {
        let incident = match step {
            Undo::Ack => self.take_back(id, &signature, remove_acknowledgement).await?,
            Undo::Decision => self.take_back(id, &signature, remove_decision).await?,
            Undo::Mark => self.take_back(id, &signature, remove_mark).await?,
            Undo::Close => self.reopen(id, &signature).await?,
        };
        self.wake(&incident.target).await;
        Ok(incident)
    }

    /// `remove` takes a step off the incident and names it, or gives `None` if there is no such step.
    async fn take_back(
        &self,
        id: &str,
        signature: &Signature,
        remove: fn(&mut Incident) -> Option<String>,
    ) -> Reply<Incident> {
        self.edit(id, |incident| undo_entry(id, signature, remove(incident))).await
    }

    async fn reopen(&self, id: &str, signature: &Signature) -> Reply<Incident> {
        let closing = self.incident(id).await?.closed.map(|closed| format!("the closing by {}", closed.by));
        let entry = undo_entry(id, signature, closing)?;
        self.between_cycles(id, entry, |memory, incident| memory.reopen(incident, signature.at)).await
    }

    /// Changes a target's memory as a cycle does, messages and all. `change` says whether it changed anything.
    async fn between_cycles(
        &self,
        id: &str,
        entry: Entry,
        change: impl Fn(&mut Memory, Incident) -> bool,
    ) -> Reply<Incident> {
        const TRIES: usize = 10;
        let target = self.incident(id).await?.target;
        let now = entry.time;
        for _ in 0..TRIES {
            let (before, mut memory) = self.recall(&target, now).await?;
            let is_changed = change(&mut memory, self.incident(id).await?);
            if !is_changed || self.commit(&before, &mut memory, Some(entry.clone()), now).await? {
                return self.incident(id).await;
            }
        }
        Err(Problem::busy("cycles kept changing the incident"))
    }

    /// Gives the targets whose cycles were asked for.
    pub(crate) async fn start_cycles(&self, target: Option<&str>, signature: Signature) -> Reply<Vec<String>> {
        let targets = self.chosen(target)?;
        self.store.record(entry(None, &signature, "cycle", &some_of(&targets, 10))).await?;
        for target in &targets {
            self.wake(target).await;
        }
        Ok(targets)
    }
}

fn undo_entry(id: &str, signature: &Signature, undone: Option<String>) -> Reply<Entry> {
    let undone = undone.ok_or(Problem::conflict("there is no such step to take back"))?;
    Ok(entry(Some(id), signature, "took back", &undone))
}

fn remove_acknowledgement(incident: &mut Incident) -> Option<String> {
    incident.acknowledged.take().map(|ack| format!("the acknowledgement of {}", ack.by))
}

fn remove_decision(incident: &mut Incident) -> Option<String> {
    decision::undecide(incident).map(|made| format!("the decision for {}", made.chosen))
}

fn remove_mark(incident: &mut Incident) -> Option<String> {
    incident.feedback.take().map(|mark| format!("the mark of {}", mark.signature.by))
}
