//! Finds where a value ends, in quotes at any depth of escaping or bare.

use std::ops::Range;

use super::{
    MASK,
    text::{ahead, is_in_name, skip},
};

/// A quotation mark, with the backslashes that JSON inside JSON puts before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quote {
    mark: u8,
    backslashes: usize,
}

impl Quote {
    pub(super) fn at(text: &str, start: usize) -> Option<Self> {
        const MOST_BACKSLASHES: usize = 255;
        let bytes = &text.as_bytes()[start..];
        let backslashes = bytes.iter().take(MOST_BACKSLASHES).take_while(|byte| **byte == b'\\').count();
        let mark = *bytes.get(backslashes).filter(|mark| b"\"'`".contains(mark))?;
        Some(Self { mark, backslashes })
    }

    pub(super) fn width(self) -> usize {
        self.backslashes + 1
    }

    /// Whether its mark closes it after so many backslashes. The value may end in backslashes of its own.
    fn closes_after(self, backslashes: usize) -> bool {
        backslashes % (2 * self.width()) == self.backslashes
    }
}

/// Past the quote at `start`, if there is one.
pub(super) fn skip_quote(text: &str, start: usize) -> usize {
    start + Quote::at(text, start).map_or(0, Quote::width)
}

pub(super) struct Value {
    /// Without its quotes.
    pub(super) range: Range<usize>,
    pub(super) is_quoted: bool,
    /// Past its closing quote.
    pub(super) end: usize,
}

impl Value {
    pub(super) fn at(text: &str, start: usize) -> Self {
        Self::quoted_at(text, start).unwrap_or_else(|| {
            let end = end_of_bare(text, start);
            Self { range: start..end, is_quoted: false, end }
        })
    }

    /// One that is never closed was cut off, and reaches to the end of its line.
    pub(super) fn quoted_at(text: &str, start: usize) -> Option<Self> {
        let opening = skip_wrapper(text, start);
        let quote = Quote::at(text, opening)?;
        let first = opening + quote.width();
        let bytes = text.as_bytes();
        let ended = |last: usize, end: usize| Some(Self { range: first..last, is_quoted: true, end });
        let mut backslashes = 0;
        let mut at = first;
        while at < bytes.len() {
            if bytes[at] == quote.mark && quote.closes_after(backslashes) {
                // SQL and YAML double a quote that belongs to the value.
                if quote.mark != b'\'' || bytes.get(at + 1) != Some(&b'\'') {
                    return ended(at - quote.backslashes, at + 1);
                }
                at += 1;
            } else if bytes[at] == b'\n' || (backslashes == 0 && ends_a_json_string(&bytes[at..])) {
                break;
            }
            backslashes = if bytes[at] == b'\\' { backslashes + 1 } else { 0 };
            at += 1;
        }
        ended(at, at)
    }

    pub(super) fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.range.clone()]
    }
}

fn ends_a_json_string(rest: &[u8]) -> bool {
    matches!(rest, [b'"', b',', b'"', ..] | [b'"', b',', b' ', b'"', ..] | [b'"', b'}'] | [b'"', b'}', b',' | b'}', ..])
}

/// Past what a language writes before a string, as in `b'…'`, `Some("…")` or `[]string{"…"}`.
fn skip_wrapper(text: &str, start: usize) -> usize {
    const LONGEST_WRAPPER: usize = 24;
    let rest = ahead(text, start, LONGEST_WRAPPER);
    if let Some(wrapper) = ["[]string{", "\"\"\""].into_iter().find(|wrapper| rest.starts_with(wrapper)) {
        return start + wrapper.trim_end_matches('"').len().max(2);
    }
    let after_calls = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '(');
    let wrapper = &rest[..rest.len() - after_calls.len()];
    let is_wrapper = wrapper.ends_with('(') || ["b", "u", "r", "E", "N"].contains(&wrapper);
    if is_wrapper { start + wrapper.len() } else { start }
}

/// A password may hold any sign, so a sign ends it only where something else plainly begins.
fn end_of_bare(text: &str, start: usize) -> usize {
    let mut end = text.len();
    for (offset, c) in text[start..].char_indices() {
        let after = start + offset + c.len_utf8();
        let rest = &text[after..];
        let is_end = match c {
            '"' | '\'' | '`' => !rest.starts_with(char::is_alphanumeric),
            '\\' => rest.starts_with(['n', 'r', 't']) || Quote::at(text, after).is_some(),
            '&' | ';' | ',' | '|' => begins_a_pair(text, after) || is_entity(text, after - 1),
            '<' => rest.starts_with('/'),
            _ => c.is_whitespace() || c.is_control(),
        };
        if is_end {
            end = start + offset;
            break;
        }
    }
    let value = text[start..end].trim_end_matches([',', ';', ')', ']', '}', '>']);
    let ends_in_mask = value.ends_with(MASK.trim_end_matches(']')) && start + value.len() < end;
    start + value.len() + usize::from(ends_in_mask)
}

fn begins_a_pair(text: &str, start: usize) -> bool {
    const LONGEST_NAME: usize = 40;
    let rest = ahead(text, skip_quote(text, start), LONGEST_NAME);
    let name_end = skip(rest, 0, is_in_name);
    // A connection string has names of two words, such as `User Id`.
    let is_two_words = text[..start].ends_with(';') && rest.starts_with(char::is_uppercase);
    let name_end = if is_two_words { skip(rest, 0, |c| is_in_name(c) || c == ' ') } else { name_end };
    name_end > 0 && rest[skip_quote(rest, name_end)..].starts_with(['=', ':'])
}

/// An escaped quote or bracket, which is read once the text is unescaped.
fn is_entity(text: &str, start: usize) -> bool {
    ["&quot;", "&apos;", "&#", "&lt;", "&gt;", "&amp;"].iter().any(|entity| text[start..].starts_with(entity))
}

/// The start of a bare value, which is enough to judge it by.
pub(super) fn glimpse(text: &str, start: usize) -> &str {
    const ENOUGH: usize = 100;
    let rest = ahead(text, start, ENOUGH);
    &rest[..end_of_bare(rest, 0)]
}
