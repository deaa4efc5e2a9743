//! Small steps through a text. Places are in bytes.

use std::ops::Range;

/// The end of the characters from `start` on that are all `wanted`.
pub(super) fn skip(text: &str, start: usize, wanted: impl Fn(char) -> bool) -> usize {
    text[start..].find(|c| !wanted(c)).map_or(text.len(), |length| start + length)
}

pub(super) fn skip_blanks(text: &str, start: usize) -> usize {
    skip(text, start, |c| c == ' ' || c == '\t')
}

/// At most `bytes` from `start` on. Looking no further keeps a search linear.
pub(super) fn ahead(text: &str, start: usize, bytes: usize) -> &str {
    &text[start..text.floor_char_boundary(start + bytes)]
}

/// The text without what lies more than `bytes` past `start`. Places in it stay what they were.
pub(super) fn within(text: &str, start: usize, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(start + bytes)]
}

/// At most `bytes` before `end`.
pub(super) fn behind(text: &str, end: usize, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(end.saturating_sub(bytes))..end]
}

pub(super) fn is_one_of(word: &str, all: &[&str]) -> bool {
    all.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// In any case.
pub(super) fn ends_with_one_of(word: &str, endings: &[&str]) -> bool {
    let bytes = word.as_bytes();
    let ends_with = |ending: &&str| {
        bytes.len().checked_sub(ending.len()).is_some_and(|at| bytes[at..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    endings.iter().any(ends_with)
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The first name from `from` on, such as `db.password` or `--api-key`. The letter of a `\n` is no part of it.
pub(super) fn next_name(text: &str, from: usize) -> Option<Range<usize>> {
    let mut start = from + text[from..].find(is_in_name)?;
    let end = skip(text, start, is_in_name);
    if text[..start].ends_with('\\') && text[start..].starts_with(['n', 'r', 't']) {
        start += 1;
    }
    Some(start..end)
}
