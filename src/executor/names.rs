//! Keeps a claim from pinning one component's evidence on another, or on one that does not exist.

use crate::{
    detect::Baseline,
    record::{SourceRecord, Tool},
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
pub(super) fn unbacked(text: &str, cited: &[&SourceRecord], baseline: &Baseline) -> Option<String> {
    let documents = || cited.iter().map(|source| &source.document);
    let in_sources =
        |word: &str| documents().any(|document| document.raw_output.to_lowercase().contains(&word.to_lowercase()));
    let lower = text.to_lowercase();
    let names_its_own = documents().any(|document| {
        document.tool_name == Tool::Corpus
            || document.component.as_ref().is_some_and(|own| lower.contains(&own.to_lowercase()))
    });
    let is_name = |word: &str| {
        let lower = word.to_lowercase();
        let marked = ENDINGS.iter().any(|ending| {
            lower.strip_suffix(ending).is_some_and(|stem| {
                stem.ends_with(['-', '_']) || (*ending == "service" && stem.len() > 1 && stem != "micro")
            })
        });
        marked || (baseline.has_component(word) && word.contains(['-', '_']))
    };
    match text
        .split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .find(|word| is_name(word) && !in_sources(word))
    {
        Some(name) => Some(format!("it names {name}, which none of its sources does")),
        None => (!names_its_own).then(|| "it does not name the component that its source is about".into()),
    }
}
