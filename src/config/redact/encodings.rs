//! Takes off one layer of encoding, so that what lies below can be searched like any text.

use std::ops::Range;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

const ENTITIES: [(&str, u8); 5] =
    [("&quot;", b'"'), ("&apos;", b'\''), ("&amp;", b'&'), ("&lt;", b'<'), ("&gt;", b'>')];

/// A text with its `%3D`, `&quot;`, `\u003d`, `\x3d`, `\n` and `\/` written out, and without a terminal's colours.
pub(super) struct Unescaped {
    pub(super) text: String,
    /// For each byte, and for the end, its place in the escaped text.
    origins: Vec<usize>,
}

impl Unescaped {
    pub(super) fn origin_of(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}

/// `None` if the text has no escape.
pub(super) fn unescaped(text: &str) -> Option<Unescaped> {
    let bytes = text.as_bytes();
    let may_escape = |at: &usize| matches!(bytes[*at], b'%' | b'&' | b'\\' | 0x1b);
    let escapes = |at: usize| escape(&bytes[at..]).is_some() || colour(&bytes[at..]).is_some();
    if !(0..bytes.len()).filter(may_escape).any(escapes) {
        return None;
    }

    let mut plain = Vec::with_capacity(bytes.len());
    let mut origins = Vec::with_capacity(bytes.len() + 1);
    let mut at = 0;
    while at < bytes.len() {
        if let Some(length) = colour(&bytes[at..]) {
            at += length;
            continue;
        }
        let (byte, length) = escape(&bytes[at..]).unwrap_or((bytes[at], 1));
        plain.push(byte);
        origins.push(at);
        at += length;
    }
    origins.push(at);
    Some(Unescaped { text: String::from_utf8(plain).ok()?, origins })
}

/// The ASCII character that `rest` starts with an escape of, and the length of that escape.
fn escape(rest: &[u8]) -> Option<(u8, usize)> {
    match rest {
        [b'%', high, low, ..] => Some((ascii(&[*high, *low], 16)?, 3)),
        [b'\\', b'u', b'0', b'0', high, low, ..] => Some((ascii(&[*high, *low], 16)?, 6)),
        [b'\\', b'x', high, low, ..] => Some((ascii(&[*high, *low], 16)?, 4)),
        [b'\\', b'n', ..] => Some((b'\n', 2)),
        [b'\\', b'r', ..] => Some((b'\r', 2)),
        [b'\\', b't', ..] => Some((b'\t', 2)),
        [b'\\', b'/', ..] => Some((b'/', 2)),
        [b'\\', b'\\', b'u' | b'/' | b'x' | b'n' | b'r' | b't', ..] => Some((b'\\', 2)),
        [b'&', b'#', b'x', high, low, b';', ..] => Some((ascii(&[*high, *low], 16)?, 6)),
        [b'&', b'#', tens, ones, b';', ..] => Some((ascii(&[*tens, *ones], 10)?, 5)),
        [b'&', b'#', b'0', tens, ones, b';', ..] => Some((ascii(&[*tens, *ones], 10)?, 6)),
        [b'&', ..] => {
            let (entity, byte) = ENTITIES.into_iter().find(|(entity, _)| rest.starts_with(entity.as_bytes()))?;
            Some((byte, entity.len()))
        }
        _ => None,
    }
}

fn ascii(digits: &[u8], radix: u32) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok().filter(u8::is_ascii)
}

/// The length of the colour code that `rest` starts with.
fn colour(rest: &[u8]) -> Option<usize> {
    let code = rest.strip_prefix(b"\x1b[")?;
    let length = code.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    (code.get(length) == Some(&b'm')).then_some(length + "\x1b[m".len())
}

/// `None` unless it is the base64 of a text. It may have been cut off.
pub(super) fn from_base64(word: &str) -> Option<String> {
    let word = word.trim_end_matches('=').as_bytes();
    let whole_groups = &word[..word.len() - word.len() % 4];
    let bytes = STANDARD_NO_PAD.decode(word).or_else(|_| STANDARD_NO_PAD.decode(whole_groups)).ok()?;
    String::from_utf8(bytes).ok().filter(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()))
}
