//! Keeps a claim from pinning one component's evidence on another, or on one that does not exist.

use crate::{
    detect::Analysis,
    record::{Document, SourceRecord, Tool},
};

/// Endings that mark a word as the name of a component.
const ENDINGS: [&str; 13] = [
    "service", "svc", "db", "database", "api", "server", "cache", "queue", "worker", "gateway", "proxy", "cluster",
    "broker",
];

/// What is wrong with the names in `text`, if anything.
///
/// Only words that are surely names count: `order-db`, `cartservice`. A component called `storage` may be an ordinary
/// word in a sentence, so it passes as long as the sentence also names a component that its sources are about.
pub(super) fn unbacked(text: &str, cited: &[&SourceRecord], analysis: &Analysis) -> Option<String> {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    if let Some(name) = words.find(|word| is_surely_a_name(word, analysis) && !is_in_sources(word, cited)) {
        return Some(format!("it names {name}, which none of its sources does"));
    }
    if !cited.iter().any(|source| names_subject_of(text, &source.document)) {
        return Some("it does not name the component that its source is about".into());
    }
    None
}

fn is_surely_a_name(word: &str, analysis: &Analysis) -> bool {
    let lower = word.to_lowercase();
    ENDINGS.iter().any(|ending| is_marked_by(&lower, ending))
        || (analysis.has_component(word) && word.contains(['-', '_']))
}

/// An ending needs a separator before it. Only "service" counts without one, though not in "microservice".
fn is_marked_by(word: &str, ending: &str) -> bool {
    let Some(stem) = word.strip_suffix(ending) else { return false };
    stem.ends_with(['-', '_']) || (ending == "service" && stem.len() > 1 && stem != "micro")
}

fn is_in_sources(word: &str, cited: &[&SourceRecord]) -> bool {
    let word = word.to_lowercase();
    cited.iter().any(|source| source.document.raw_output.to_lowercase().contains(&word))
}

/// A document of the corpus is about no component, so any text passes for it.
fn names_subject_of(text: &str, document: &Document) -> bool {
    let is_named = |component: &String| text.to_lowercase().contains(&component.to_lowercase());
    document.tool_name == Tool::Corpus || document.component.as_ref().is_some_and(is_named)
}
