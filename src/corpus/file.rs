//! One document of the corpus, cut into passages.

use std::path::Path;

use super::parse::{Markup, Parsed, parse};
use crate::record::digest;

#[derive(Debug)]
pub(super) struct File {
    /// Tells it from every other document, in any run.
    pub(super) id: String,
    /// As the user wrote it.
    pub(super) name: String,
    pub(super) digest: String,
    pub(super) parsed: Parsed,
}

impl File {
    pub(super) fn new(id: String, name: String, text: &str, markup: Markup) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let parsed = parse(&text, markup);
        // The hash is of what is read and not of the bytes, since a wiki page has a new token in its scripts on every
        // download.
        let digest = digest(parsed.texts().flat_map(|part| [part, "\n"]));
        Self { id, name, digest, parsed }
    }

    /// Its file name without the folder and the ending.
    pub(super) fn stem(&self) -> &str {
        Path::new(&self.name).file_prefix().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The document's title with an excerpt's own nearest headings, and the excerpt's text.
    pub(super) fn headings_and_body(&self, excerpt: usize) -> (String, String) {
        let passages = self.parsed.passages_of(excerpt);
        let nearest = self.parsed.trail(passages[0].section).take(2);
        let mut headings: Vec<&str> = nearest.map(|at| self.parsed.headings[at].as_str()).collect();
        let title = self.parsed.title().unwrap_or(self.stem());
        if !headings.contains(&title) {
            headings.push(title);
        }
        headings.reverse();
        let texts: Vec<&str> = passages.iter().map(|passage| &*passage.text).collect();
        (headings.join(". "), texts.join(" "))
    }

    /// Each excerpt as a model reads it.
    pub(super) fn excerpt_texts(&self) -> impl Iterator<Item = String> {
        (0..self.parsed.excerpts.len())
            .map(|excerpt| self.headings_and_body(excerpt))
            .map(|(headings, body)| format!("{headings}: {body}"))
    }
}
