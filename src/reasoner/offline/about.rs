//! Chooses the probes that answer a question about an incident, by its topic and by the things that it names.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;

use crate::{
    config::Pattern,
    corpus::{topic, with_synonyms},
    reasoner::About,
    record::{Probe, ReportPart, Signal},
};

/// The most components that one question looks at.
const COMPONENTS: usize = 3;

#[derive(Deserialize)]
struct Topics {
    of_the_incident: String,
    topic: Vec<Topic>,
    signal: Vec<AskedSignal>,
}

#[derive(Deserialize)]
struct AskedSignal {
    signal: Signal,
    asks: Pattern,
}

#[derive(Deserialize)]
struct Topic {
    part: ReportPart,
    asks: Pattern,
    #[serde(default)]
    vague: bool,
}

static TOPICS: LazyLock<Topics> =
    LazyLock::new(|| toml::from_str(include_str!("../../../config/questions.toml")).expect("valid built-in topics"));

struct Question<'a> {
    text: &'a str,
    words: Vec<String>,
    terms: BTreeSet<String>,
}

impl Question<'_> {
    fn mentions(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.words.iter().any(|own| own == word))
            || !self.terms.is_disjoint(&with_synonyms(words))
    }

    /// As a whole word, or as whole words with the same marks between them.
    fn names(&self, component: &str) -> bool {
        let name: Vec<String> = words(component).collect();
        !name.is_empty() && self.words.windows(name.len()).any(|run| run == name)
    }

    /// By its own name or, failing all those, as "the database" and the like.
    fn components<'c>(&self, known: &'c BTreeSet<String>) -> Vec<&'c str> {
        let chosen = |is_meant: &dyn Fn(&str) -> bool| {
            Vec::from_iter(known.iter().map(String::as_str).filter(|name| is_meant(name)).take(COMPONENTS))
        };
        let named = chosen(&|name| self.names(name));
        let is_of_the_kind = |name: &str| self.mentions(DATABASE) && !topic(name).is_disjoint(&with_synonyms(DATABASE));
        if named.is_empty() { chosen(&is_of_the_kind) } else { named }
    }

    /// Whether it has more than one word that is about neither the incident nor these components.
    fn has_another_subject(&self, components: &[&str]) -> bool {
        let known = [TOPICS.of_the_incident.as_str()].into_iter().chain(components.iter().copied());
        self.terms.difference(&with_synonyms(&Vec::from_iter(known).join(" "))).count() > 1
    }

    /// Whether it asks how a thing is done or what it means, which is for the documents to say.
    fn is_general(&self) -> bool {
        static GENERAL: LazyLock<Regex> = LazyLock::new(|| {
            Pattern::built_in(r"\bhow (do|can|should|would) (i|we|one)\b|\bhow to\b|\bwhat is an? \b|\bmean\W*$")
        });
        GENERAL.is_match(self.text)
    }

    fn signals(&self) -> Vec<Signal> {
        TOPICS.signal.iter().filter(|row| row.asks.0.is_match(self.text)).map(|row| row.signal).collect()
    }

    fn part(&self, is_elsewhere: bool) -> Option<ReportPart> {
        let fits = |topic: &&Topic| topic.asks.0.is_match(self.text) && !(topic.vague && is_elsewhere);
        TOPICS.topic.iter().find(fits).map(|topic| topic.part)
    }
}

const DATABASE: &str = "database";

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Empty if it is a question for the documents.
pub(super) fn probes(text: &str, about: &About) -> Vec<Probe> {
    let question = Question { text, words: words(text).collect(), terms: topic(text) };
    let named = about.analysis.as_ref().map_or(Vec::new(), |analysis| question.components(&analysis.components));
    let asks_for_logs = question.mentions("log");
    let mut signals = question.signals();
    // Of a log, "errors" means any complaint.
    signals.retain(|signal| !asks_for_logs || *signal != Signal::Errors);
    let asks_for_data = !named.is_empty() || !signals.is_empty() || asks_for_logs;
    let is_elsewhere = question.has_another_subject(&named);
    let part = question.part(is_elsewhere && !asks_for_data);
    if question.is_general() && (part.is_none() || part == Some(ReportPart::Steps)) {
        let is_about_the_fix = part.is_some() || !is_elsewhere && signals.is_empty() && !text.contains("mean");
        return Vec::from_iter(is_about_the_fix.then_some(Probe::Report { part: ReportPart::Steps }));
    }
    // What is asked of one component is best begun with what part it has.
    let everything = !named.is_empty() && signals.is_empty() && !asks_for_logs;
    let is_strange = !asks_for_data || everything && is_elsewhere;
    let part = part.or(is_strange.then_some(ReportPart::Other)).or(everything.then_some(ReportPart::Cause));
    let mut probes = Vec::from_iter(part.map(|part| Probe::Report { part }));
    // The telemetry that was kept shows the fault at its height, and says nothing of how it is now.
    if part.is_some_and(|part| [ReportPart::Trend, ReportPart::Steps, ReportPart::Other].contains(&part)) {
        return probes;
    }
    let changes = part == Some(ReportPart::Change);
    let wanted = Wanted { everything: everything && !changes, changes, logs: asks_for_logs, signals };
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
        subjects.extend(about.incident.iter().filter_map(|incident| incident.correction()?.component.clone()));
    }
    if subjects.is_empty() {
        subjects.extend(about.report.sides().into_iter().map(|side| side.component));
    }
    subjects.truncate(COMPONENTS);
    subjects
}
