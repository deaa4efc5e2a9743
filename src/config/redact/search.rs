//! Decides which structures a text may hold, and asks only those for its secrets.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{Found, command_lines, encodings, headers, names, pairs, pem, positions, sql, tokens, urls};

/// Text in more layers of encoding than this is left as it is.
const MOST_LAYERS: usize = 3;

struct Structure {
    /// A text is searched if it holds one of these, in any case.
    clues: &'static [&'static str],
    find: fn(&str, &mut Found),
}

const STRUCTURES: [Structure; 8] = [
    Structure { clues: urls::CLUES, find: urls::find },
    Structure { clues: headers::CLUES, find: headers::find },
    Structure { clues: command_lines::CLUES, find: command_lines::find },
    Structure { clues: positions::CLUES, find: positions::find },
    Structure { clues: sql::CLUES, find: sql::find },
    Structure { clues: names::CLUES, find: pairs::find },
    Structure { clues: pem::CLUES, find: pem::find },
    Structure { clues: tokens::PREFIXES, find: tokens::find_by_prefix },
];

/// Finds the clues of all structures in one pass.
struct Clues {
    searcher: AhoCorasick,
    /// For each clue, its place in `STRUCTURES`.
    owners: Vec<usize>,
}

static CLUES: LazyLock<Clues> = LazyLock::new(|| {
    let mut clues: Vec<&str> = Vec::new();
    let mut owners = Vec::new();
    for (place, structure) in STRUCTURES.iter().enumerate() {
        clues.extend(structure.clues);
        owners.resize(clues.len(), place);
    }
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA));
    Clues { searcher: builder.build(clues).expect("few and short clues"), owners }
});

pub(super) fn secrets(text: &str) -> Found {
    in_layer(text, 0)
}

fn in_layer(text: &str, layer: usize) -> Found {
    let mut found = Found::new();
    find_in_structures(text, &mut found);
    let long_words = tokens::long_words(text);
    for word in &long_words {
        found.extend(tokens::by_shape(text, word.clone()));
        found.extend(pem::stray_line(text, word.clone()));
    }
    if layer == MOST_LAYERS {
        return found;
    }
    for word in long_words {
        if encodings::from_base64(&text[word.clone()]).is_some_and(|plain| !in_layer(&plain, layer + 1).is_empty()) {
            found.push(word);
        }
    }
    if let Some(unescaped) = encodings::unescaped(text) {
        found.extend(in_layer(&unescaped.text, layer + 1).into_iter().map(|secret| unescaped.origin_of(secret)));
    }
    found
}

fn find_in_structures(text: &str, found: &mut Found) {
    let mut has_clue = [false; STRUCTURES.len()];
    for clue in CLUES.searcher.find_overlapping_iter(text) {
        has_clue[CLUES.owners[clue.pattern().as_usize()]] = true;
    }
    for (structure, has_clue) in STRUCTURES.iter().zip(has_clue) {
        if has_clue {
            (structure.find)(text, found);
        }
    }
}
