//! A fault in the making, with the objects that later steps need.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{absent::Absent, links::Links, workload::Workload};
use crate::{
    record::{
        AnomalyType,
        cluster::{Fault, Gravity, ObjectName, Pod},
    },
    text::clip,
};

const FACT_BYTES: usize = 700;

#[derive(Clone)]
pub(super) struct FaultDraft<'a> {
    pub(super) fault: Fault,
    pub(super) workload: Option<&'a Workload<'a>>,
    pub(super) pod: Option<&'a Pod>,
    /// What stops it, in words that are the same for all that are stopped by one thing, whatever their names.
    pub(super) obstacle: Option<String>,
    /// What a container said as it failed.
    pub(super) words: String,
    /// The address at which nothing answers because of it.
    pub(super) absent: Option<Absent<'a>>,
}

/// Something that an object asks for, and that nothing offers.
pub(super) struct Mismatch {
    /// The end of a sentence about the object.
    pub(super) why: &'static str,
    pub(super) fact: String,
}

impl<'a> Links<'a> {
    /// A fault of `object`, which `kubectl describe` confirms.
    pub(super) fn finding(
        &self,
        component: &str,
        object: ObjectName,
        kind: AnomalyType,
        reason: &str,
    ) -> FaultDraft<'a> {
        let command = self.command("describe", &object, &[]);
        let fault = Fault {
            component: component.to_owned(),
            object,
            kind,
            reason: if reason.is_empty() { "NoReasonGiven".to_owned() } else { one_line(reason) },
            command,
            ..Fault::default()
        };
        FaultDraft { fault, workload: None, pod: None, obstacle: None, words: String::new(), absent: None }
    }

    pub(super) fn of_workload(
        &self,
        workload: &'a Workload<'a>,
        object: ObjectName,
        kind: AnomalyType,
        reason: &str,
    ) -> FaultDraft<'a> {
        FaultDraft { workload: Some(workload), ..self.finding(&workload.name, object, kind, reason) }
    }

    /// Every word is quoted for a shell, and a name stands behind its kind, where it cannot pass for a flag.
    pub(super) fn command(&self, verb: &str, object: &ObjectName, flags: &[String]) -> String {
        let context = self.cluster.view.context.iter().map(|context| format!("--context={context}"));
        let namespace = (!object.namespace.is_empty()).then(|| format!("--namespace={}", object.namespace));
        let kind: String = object.kind.chars().filter(char::is_ascii_alphanumeric).collect();
        let target = format!("{}/{}", kind.to_lowercase(), object.name);
        let words = context.chain(namespace).chain([verb.to_owned(), target]).chain(flags.iter().cloned());
        words.fold("kubectl".to_owned(), |command, word| format!("{command} {}", quoted(&word)))
    }
}

fn quoted(word: &str) -> String {
    let word: String = word.chars().filter(|c| !c.is_control()).collect();
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-=/._:".contains(c));
    if is_plain { word } else { shlex::try_quote(&word).unwrap_or_default().into_owned() }
}

impl FaultDraft<'_> {
    pub(super) fn means(mut self, meaning: impl Into<String>) -> Self {
        self.fault.meaning = one_line(&meaning.into());
        self
    }

    pub(super) fn fact(mut self, fact: impl ToString) -> Self {
        let fact = one_line(&fact.to_string());
        if !self.fault.facts.contains(&fact) {
            self.fault.facts.push(fact);
        }
        self
    }

    pub(super) fn facts(self, facts: impl IntoIterator<Item = impl ToString>) -> Self {
        facts.into_iter().fold(self, Self::fact)
    }

    pub(super) fn since(mut self, since: impl Into<Option<Timestamp>>) -> Self {
        self.fault.since = since.into();
        self
    }

    pub(super) fn gravity(mut self, gravity: Gravity) -> Self {
        self.fault.gravity = gravity;
        self
    }

    pub(super) fn confirmed_by(mut self, command: String) -> Self {
        self.fault.command = command;
        self
    }

    pub(super) fn stopped_by(self, obstacle: impl Into<Option<String>>) -> Self {
        Self { obstacle: obstacle.into(), ..self }
    }

    /// Records that the fault of `component` stands in the way of this one.
    pub(super) fn wait_for(&mut self, component: &str) {
        if self.fault.component != component && !self.fault.waits_for.iter().any(|known| known == component) {
            self.fault.waits_for.push(component.to_owned());
        }
    }

    /// A pod that may only be starting harms nobody while enough others serve, as in a rollout.
    pub(super) fn is_harmless_start(&self) -> bool {
        let is_served = self.workload.is_some_and(|workload| workload.ready() > 0);
        self.fault.gravity == Gravity::Early && is_served && self.fault.waits_for.is_empty()
    }

    /// This finding as a victim, and its cause.
    pub(super) fn because_of(mut self, cause: Self) -> Vec<Self> {
        self.wait_for(&cause.fault.component);
        vec![cause, self]
    }
}

fn one_line(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    clip(&words.join(" "), FACT_BYTES).to_owned()
}

/// A message without what differs between two objects that meet the same thing: their names, ids and figures.
pub(super) fn gist(message: &str, own_name: &str) -> String {
    let words = message.split(|c: char| !c.is_alphanumeric() && c != '-');
    let is_general =
        |word: &&str| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit()) && !word.contains(own_name);
    words.filter(is_general).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// One fault for each component, reason and cause: the gravest, and of those the first to begin.
pub(super) fn distinct(findings: Vec<FaultDraft<'_>>) -> Vec<Fault> {
    let mut faults: Vec<Fault> = findings.into_iter().map(|finding| finding.fault).collect();
    faults.sort_by_key(|fault| (std::cmp::Reverse(fault.gravity), fault.since.unwrap_or(Timestamp::MAX)));
    let mut seen = BTreeSet::new();
    faults.retain(|fault| {
        seen.insert((fault.component.clone(), fault.kind, fault.reason.clone(), fault.waits_for.clone()))
    });
    faults
}
