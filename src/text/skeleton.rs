//! Reduces a log line to the words that its logging statement always writes.

use super::status::Request;

/// Enough of a line to tell its pattern, and to quote.
pub(crate) const LINE_BYTES: usize = 400;

// Every byte of every line is looked at, so its class comes from a table. The classes of a word are or-ed together.
const SEPARATOR: u8 = 1;
const LETTER: u8 = 2;
const DIGIT: u8 = 4;
const DOT: u8 = 8;
const SLASH: u8 = 16;
const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0..=b' ' | b',' | b'"' | b'=' | b'[' | b']' | b'(' | b')' | b':' | b';' | b'{' | b'}' => SEPARATOR,
            b'a'..=b'z' | b'A'..=b'Z' | 128.. => LETTER,
            b'0'..=b'9' => DIGIT,
            b'.' => DOT,
            b'/' => SLASH,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Puts into `words` what all lines of this line's pattern have in common.
pub(crate) fn shape_of_line(line: &str, words: &mut Vec<u8>) {
    skeleton(&line.as_bytes()[..line.len().min(LINE_BYTES)], words);
}

/// The words of a line that are no values: no numbers with their units, ids, dates, paths or addresses. A failed
/// request keeps its status and its route, and gives that status.
pub(crate) fn skeleton(line: &[u8], key: &mut Vec<u8>) -> Option<u16> {
    key.clear();
    let mut request = Request::default();
    let mut after_number = false;
    let mut at = 0;
    while at < line.len() && line[at] != b'\n' {
        let (word, classes) = first_word(&line[at..]);
        if word.is_empty() {
            at += 1;
            continue;
        }
        at += word.len();
        let is_kept = if is_plain(word, classes) {
            !is_filler(word, after_number)
        } else {
            classes & (SLASH | LETTER) == LETTER && is_code_name(word)
        };
        if is_kept {
            key.extend_from_slice(word);
            key.push(b' ');
        }
        after_number = classes & (DIGIT | LETTER) == DIGIT;
        request.read(word);
    }
    request.add_failure_to(key)
}

/// The bytes up to the first separator, and the classes among them.
fn first_word(text: &[u8]) -> (&[u8], u8) {
    let mut classes = 0;
    for (at, byte) in text.iter().enumerate() {
        match CLASSES[usize::from(*byte)] {
            SEPARATOR => return (&text[..at], classes),
            class => classes |= class,
        }
    }
    (text, classes)
}

/// Whether a word is only letters, perhaps with dots at its end. A dot within it makes it a host or a file.
fn is_plain(word: &[u8], classes: u8) -> bool {
    let has_inner_dot = || word[..word.len() - 1].windows(2).any(|pair| pair[0] == b'.' && pair[1] != b'.');
    classes == LETTER || (classes == LETTER | DOT && !has_inner_dot())
}

/// A month, a weekday, or the unit of a number. Each is made of letters, and is a value all the same.
fn is_filler(word: &[u8], after_number: bool) -> bool {
    const CALENDAR: &[u8] = b"JanFebMarAprMayJunJulAugSepOctNovDecMonTueWedThuFriSatSun";
    const UNITS: [&str; 12] = ["b", "kb", "mb", "gb", "kib", "mib", "gib", "bytes", "ms", "s", "sec", "min"];
    let is_of_date = word.len() == 3 && CALENDAR.chunks_exact(3).any(|name| name == word);
    let may_be_unit = after_number && word.len() <= 5;
    is_of_date || (may_be_unit && UNITS.iter().any(|unit| unit.as_bytes().eq_ignore_ascii_case(word)))
}

/// An exception's class, or a place in the code such as `Cart#53`. Either tells one statement from another.
fn is_code_name(word: &[u8]) -> bool {
    let digits = word.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    match &word[..word.len() - digits] {
        [.., letter, b'#'] => digits > 0 && letter.is_ascii_alphabetic(),
        name => name.ends_with(b"Exception") || name.ends_with(b"Error"),
    }
}
