//! Reduces text to the terms that are searched and compared.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};
use serde::Deserialize;

#[derive(Deserialize)]
struct Vocabulary {
    filler: String,
    synonyms: Vec<String>,
}

static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("../../config/vocabulary.toml")).expect("valid built-in vocabulary"));
static FILLER: LazyLock<HashSet<&str>> = LazyLock::new(|| VOCABULARY.filler.split_whitespace().collect());
/// Each group's members, each as the stems of its words.
static SYNONYMS: LazyLock<Vec<Vec<Vec<String>>>> = LazyLock::new(|| {
    let member = |phrase: &str| words(phrase).map(stem).collect();
    VOCABULARY.synonyms.iter().map(|group| group.split(',').map(member).collect()).collect()
});

/// Runs of letters and digits. In a script without spaces, each character is a word.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(is_unspaced))
}

/// Chinese and Japanese have no spaces between words. Korean, whose syllables lie in the same range, has.
fn is_unspaced(character: char) -> bool {
    character >= '\u{2e80}' && !('\u{ac00}'..='\u{d7a3}').contains(&character)
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// A word's stem, or `None` for filler such as "the".
pub(super) fn term(word: &str) -> Option<String> {
    (!FILLER.contains(word.to_lowercase().as_str())).then(|| stem(word))
}

/// The known phrase with which `stems` begin. A phrase such as "timed out" is one term, since its words alone would be
/// lost as filler.
pub(super) fn phrase_at(stems: &[&str]) -> Option<&'static [String]> {
    let opens_stems = |phrase: &&[String]| stems.get(..phrase.len()).is_some_and(|opening| *phrase == opening);
    PHRASES.iter().map(|phrase| phrase.as_slice()).find(opens_stems)
}

static PHRASES: LazyLock<Vec<&Vec<String>>> =
    LazyLock::new(|| SYNONYMS.iter().flatten().filter(|member| member.len() > 1).collect());

/// A word as the index sees it.
pub(super) struct Word {
    pub(super) stem: String,
    pub(super) is_filler: bool,
    pub(super) opens_phrase: bool,
}

impl Word {
    pub(super) fn new(word: &str) -> Self {
        let stem = stem(word);
        Self { is_filler: term(word).is_none(), opens_phrase: PHRASES.iter().any(|phrase| phrase[0] == stem), stem }
    }
}

/// The terms of a question, in order and each once.
pub(super) fn of_query(text: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    in_order(text).into_iter().filter(|term| seen.insert(term.clone())).collect()
}

/// The terms of a text. A known phrase is one term.
pub(super) fn in_order(text: &str) -> Vec<String> {
    let words: Vec<Word> = words(text).map(Word::new).collect();
    let stems: Vec<&str> = words.iter().map(|word| word.stem.as_str()).collect();
    let mut terms = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let phrase = phrase_at(&stems[at..]);
        let term = phrase.map_or_else(|| stems[at].to_owned(), |phrase| phrase.join(" "));
        let is_filler = phrase.is_none() && words[at].is_filler;
        if !is_filler {
            terms.push(term);
        }
        at += phrase.map_or(1, <[String]>::len);
    }
    terms
}

/// The other terms for the same thing.
pub(super) fn synonyms(term: &str) -> BTreeSet<String> {
    let groups = SYNONYMS.iter().filter(|group| group.iter().any(|member| member.join(" ") == term));
    groups.flatten().map(|member| member.join(" ")).filter(|other| other != term).collect()
}

/// What a text is about, whatever its wording and word order.
pub(crate) fn topic(text: &str) -> BTreeSet<String> {
    of_query(text).into_iter().collect()
}

/// The terms of a text, and every synonym of them.
pub(crate) fn with_synonyms(text: &str) -> BTreeSet<String> {
    of_query(text).into_iter().flat_map(|term| synonyms(&term).into_iter().chain([term])).collect()
}
