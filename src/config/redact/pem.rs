//! Private keys in PEM blocks, whole, cut off, or with each line in a log entry of its own.

use std::ops::Range;

use super::{Found, looks, text::ahead};

pub(super) const CLUES: &[&str] = &["-----begin"];

const LAST_LINE: &str = "-----END ";
const DASHES: &str = "-----";
const LONGEST_LABEL: usize = 50;

pub(super) fn find(text: &str, found: &mut Found) {
    let mut at = 0;
    let last_end = text.rfind(LAST_LINE).unwrap_or(0);
    while let Some(offset) = text[at..].find("-----BEGIN ") {
        let start = at + offset;
        at = start + DASHES.len();
        let label = ahead(text, at, LONGEST_LABEL).split(DASHES).next().unwrap_or_default();
        if label.contains("PRIVATE KEY") || label.contains("Static key") {
            at = if at < last_end { end_of_block(text, at) } else { end_of_cut_block(text, at) };
            found.push(start..at);
        }
    }
}

fn end_of_block(text: &str, from: usize) -> usize {
    let label = from + text[from..].find(LAST_LINE).map_or(0, |at| at + LAST_LINE.len());
    label + ahead(text, label, LONGEST_LABEL).find(DASHES).map_or(0, |at| at + DASHES.len())
}

/// One with no last line ends with the text, or with the string that holds it.
fn end_of_cut_block(text: &str, from: usize) -> usize {
    from + text[from..].split('"').next().unwrap_or_default().trim_end_matches('\\').len()
}

/// A line of a block's body that has lost its first line. `word` is a stretch of base64.
pub(super) fn stray_line(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    /// As OpenSSL and OpenSSH write them.
    const LINE_LENGTHS: [usize; 2] = [64, 70];
    let line = &text[word.clone()];
    let stands_alone = !text[..word.start].ends_with(|c: char| !c.is_whitespace())
        && !text[word.end..].starts_with(|c: char| c != '\n' && c != '\r');
    let is_base64 = || line.contains(char::is_uppercase) && line.contains(char::is_lowercase);
    (LINE_LENGTHS.contains(&line.len()) && stands_alone && is_base64() && looks::is_generated(line)).then_some(word)
}
