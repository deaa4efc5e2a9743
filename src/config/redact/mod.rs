//! Masks secrets in text from outside, before any source records it.
//!
//! Each structure that can hold a secret has a file, which finds where the secrets are and changes nothing. `search`
//! asks those that the text has a clue of, and `replace` puts the mask in. Nothing here does I/O, and each search takes
//! time in proportion to the text.

mod command_lines;
mod encodings;
mod headers;
mod json;
mod looks;
mod markup;
mod names;
mod pairs;
mod pem;
mod positions;
mod prose;
mod replace;
mod search;
mod sql;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod urls;
mod values;

use std::ops::Range;

pub(crate) use names::names_a_secret;

use super::{Config, pattern::SecretPattern};

pub(crate) const MASK: &str = "[REDACTED]";

/// Where the secrets of a text are, in bytes. They may overlap, and come in any order.
type Found = Vec<Range<usize>>;

/// The built-in rules and the user's patterns.
#[derive(Clone, Default)]
pub(crate) struct Redactor {
    patterns: Vec<SecretPattern>,
    /// The keys that forkdx itself holds.
    keys: Vec<String>,
}

impl Redactor {
    pub(crate) fn new(config: &Config) -> Self {
        // A local server's key is often a placeholder such as "ollama", which would mask ordinary words.
        const SHORTEST_KEY: usize = 8;
        let keys = config.model.iter().flat_map(|model| model.models()).filter_map(|model| model.key());
        let keys = keys
            .chain(config.service_secrets())
            .chain(config.mcp_secrets())
            .chain(config.embeddings.iter().filter_map(|embeddings| embeddings.key()));
        Self { patterns: config.redact.clone(), keys: keys.filter(|key| key.len() >= SHORTEST_KEY).collect() }
    }

    pub(crate) fn mask_keys(&self, text: &str) -> String {
        self.keys.iter().fold(text.to_owned(), |text, key| text.replace(key, MASK))
    }

    pub(crate) fn mask(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.mask_in_place(&mut text);
        text
    }

    /// A mask changes how the text around it reads, so the search is repeated until it finds nothing new.
    pub(crate) fn mask_in_place(&self, text: &mut String) {
        const MOST_ROUNDS: usize = 8;
        for _ in 0..MOST_ROUNDS {
            let found = self.find(text);
            if found.is_empty() {
                return;
            }
            let masked = replace::masked(text, found);
            if masked == *text {
                return;
            }
            *text = masked;
        }
    }

    fn find(&self, text: &str) -> Found {
        let mut found = search::secrets(text);
        for key in &self.keys {
            found.extend(text.match_indices(key).map(|(start, _)| start..start + key.len()));
        }
        for SecretPattern(pattern) in &self.patterns {
            for groups in pattern.captures_iter(text) {
                found.push(groups.name("secret").unwrap_or(groups.get_match()).range());
            }
        }
        found
    }
}
