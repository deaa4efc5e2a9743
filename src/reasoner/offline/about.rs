//! Chooses the probes that answer a question about an incident, by the components and the things that it names.

use std::collections::BTreeSet;

use crate::{
    corpus::{topic, with_synonyms},
    reasoner::About,
    record::{Probe, ReportPart, Signal},
};

/// The most components that one question looks at.
const COMPONENTS: usize = 3;

const PARTS: [(ReportPart, &str); 6] = [
    (ReportPart::Change, "deploy change config"),
    (ReportPart::Steps, "fix next step do now"),
    (ReportPart::Similar, "similar before again earlier"),
    (ReportPart::Onset, "when start begin began onset long"),
    (ReportPart::Impact, "affect impact hit blast"),
    (ReportPart::Cause, "why cause blame fault wrong happened sure confident"),
];
/// These say only that the question is about this incident.
const THE_INCIDENT: &str = "incident outage problem issue root service component system time recent last";

struct Question {
    words: Vec<String>,
    terms: BTreeSet<String>,
}

impl Question {
    fn mentions(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.words.iter().any(|own| own == word))
            || !self.terms.is_disjoint(&with_synonyms(words))
    }

    /// As a whole word, or as whole words with the same marks between them.
    fn names(&self, component: &str) -> bool {
        let name: Vec<String> = words(component).collect();
        !name.is_empty() && self.words.windows(name.len()).any(|run| run == name)
    }

    /// Whether it has more than one word that is neither about the incident nor one of those above.
    fn has_another_subject(&self, components: &[&str]) -> bool {
        let known = PARTS.iter().map(|(_, words)| *words).chain([THE_INCIDENT]).chain(components.iter().copied());
        self.terms.difference(&with_synonyms(&Vec::from_iter(known).join(" "))).count() > 1
    }

    fn asks_how_to(&self) -> bool {
        let openings =
            [["how", "do"], ["how", "can"], ["how", "to"], ["how", "should"], ["what", "should"], ["should", "i"]];
        self.words.windows(2).any(|pair| openings.iter().any(|opening| pair == opening)) || self.mentions("mean")
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Empty if it is a question for the documents.
pub(super) fn probes(text: &str, about: &About) -> Vec<Probe> {
    let question = Question { words: words(text).collect(), terms: topic(text) };
    let known = about.analysis.iter().flat_map(|analysis| &analysis.components).map(String::as_str);
    let named: Vec<&str> = known.filter(|name| question.names(name)).take(COMPONENTS).collect();
    let signals = Signal::asked_for(|words| question.mentions(words));
    let is_elsewhere = question.has_another_subject(&named);
    if question.asks_how_to() {
        let is_about_the_fix = !is_elsewhere && signals.is_empty();
        return if is_about_the_fix { vec![Probe::Report { part: ReportPart::Steps }] } else { Vec::new() };
    }
    let asks_for_logs = question.mentions("log");
    let asks_for_data = !named.is_empty() || !signals.is_empty() || asks_for_logs;
    if is_elsewhere && !asks_for_data {
        return Vec::new();
    }

    let mut parts = PARTS.iter().filter(|(_, words)| question.mentions(words)).map(|(part, _)| *part);
    // "Do" also opens a question, so it asks for the steps only where nothing else is asked.
    let part = parts.find(|part| *part != ReportPart::Steps || !asks_for_data);
    let asks_for_changes = part == Some(ReportPart::Change);
    let wanted = Wanted {
        everything: !named.is_empty() && signals.is_empty() && !asks_for_logs && !asks_for_changes,
        changes: asks_for_changes,
        logs: asks_for_logs,
        signals,
    };
    let mut probes = Vec::from_iter(part.map(|part| Probe::Report { part }));
    for component in subjects(named, part, about) {
        probes.extend(wanted.probes_on(component));
    }
    probes
}

/// What a question wants to know of each component.
struct Wanted {
    /// It names components, and nothing in particular about them.
    everything: bool,
    changes: bool,
    logs: bool,
    signals: Vec<Signal>,
}

impl Wanted {
    fn probes_on(&self, component: String) -> Vec<Probe> {
        let mut probes = Vec::new();
        if self.changes {
            probes.push(Probe::Changes { component: component.clone() });
        }
        let wants_metrics = self.everything || !self.signals.is_empty();
        if wants_metrics {
            probes.push(Probe::Metrics { component: component.clone(), signals: self.signals.clone() });
        }
        if self.everything {
            probes.push(Probe::Objects { component: component.clone() });
        }
        if self.logs || wants_metrics {
            probes.push(Probe::Logs { component, signals: self.signals.clone() });
        }
        probes
    }
}

/// The components that were named or else, for a change, those that were changed. Otherwise the causes.
fn subjects(named: Vec<&str>, part: Option<ReportPart>, about: &About) -> Vec<String> {
    let Some(analysis) = &about.analysis else { return Vec::new() };
    let mut subjects: Vec<String> = named.into_iter().map(str::to_owned).collect();
    if subjects.is_empty() && part == Some(ReportPart::Change) {
        subjects.extend(analysis.components.iter().filter(|name| analysis.was_just_changed(name)).cloned());
    }
    if subjects.is_empty() {
        subjects.extend(about.report.sides().into_iter().map(|side| side.component));
    }
    subjects.truncate(COMPONENTS);
    subjects
}
