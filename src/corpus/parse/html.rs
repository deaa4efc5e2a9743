//! Reads the visible text of HTML.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::{
    cutter::{Cutter, TERM},
    parsed::Parsed,
};

const UNREAD: [&str; 8] = ["script", "style", "nav", "footer", "template", "noscript", "svg", "button"];
/// These part two words without ending the block.
const SPACING: [&str; 3] = ["br", "td", "th"];
const INLINE: [&str; 20] = [
    "b", "i", "u", "em", "strong", "code", "span", "kbd", "tt", "mark", "sub", "sup", "small", "abbr", "acronym",
    "img", "var", "samp", "cite", "q",
];

/// The text since the last tag that began or ended a block.
#[derive(Default)]
struct Block {
    text: String,
    start: usize,
    /// Set if it is a heading.
    level: Option<usize>,
    /// A block of nothing but links is navigation.
    has_own_words: bool,
}

impl Block {
    fn hand_to(self, cutter: &mut Cutter<'_>) {
        let text = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        match self.level {
            Some(level) if !text.is_empty() && (level != TERM || self.has_own_words) => cutter.heading(level, &text),
            None if self.has_own_words => cutter.block(self.start, &text),
            _ => {}
        }
    }
}

fn level_of(tag: &str) -> Option<usize> {
    match tag {
        "title" => Some(1),
        "dt" => Some(TERM),
        _ => tag.strip_prefix('h')?.parse().ok(),
    }
}

struct Reader<'a> {
    cutter: Cutter<'a>,
    block: Block,
    /// How many of the open elements are `UNREAD`.
    hidden: usize,
    is_in_link: bool,
}

pub(super) fn parse(source: &str) -> Parsed {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut reader = Reader { cutter: Cutter::new(source), block: Block::default(), hidden: 0, is_in_link: false };
    for token in Tokenizer::new_with_emitter(source, emitter).flatten() {
        match &token {
            Token::StartTag(tag) if !tag.self_closing || tag.name.as_slice() == b"br" => {
                reader.open(&String::from_utf8_lossy(&tag.name))
            }
            Token::EndTag(tag) => reader.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(piece) => reader.text(piece.span.start, &String::from_utf8_lossy(&piece.value)),
            _ => {}
        }
    }
    reader.end_block();
    reader.cutter.parsed
}

impl Reader<'_> {
    fn open(&mut self, tag: &str) {
        match tag {
            _ if UNREAD.contains(&tag) => self.hidden += 1,
            _ if INLINE.contains(&tag) => {}
            _ if SPACING.contains(&tag) => self.block.text.push(' '),
            "a" => self.is_in_link = true,
            _ => {
                self.end_block();
                self.block.level = level_of(tag);
            }
        }
    }

    fn close(&mut self, tag: &str) {
        match tag {
            _ if UNREAD.contains(&tag) => self.hidden = self.hidden.saturating_sub(1),
            _ if INLINE.contains(&tag) => {}
            _ if SPACING.contains(&tag) => self.block.text.push(' '),
            "a" => self.is_in_link = false,
            "dl" => {
                self.end_block();
                self.cutter.end_terms();
            }
            _ => self.end_block(),
        }
    }

    fn text(&mut self, offset: usize, words: &str) {
        if self.hidden > 0 {
            return;
        }
        if self.block.text.trim().is_empty() {
            self.block.start = offset + words.len() - words.trim_start().len();
        }
        self.block.has_own_words |= !self.is_in_link && words.contains(char::is_alphanumeric);
        self.block.text.push_str(words);
    }

    fn end_block(&mut self) {
        std::mem::take(&mut self.block).hand_to(&mut self.cutter);
        self.is_in_link = false;
    }
}
