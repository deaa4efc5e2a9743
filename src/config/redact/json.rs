//! Keeps JSON valid: a mask stays inside its string, splits no escape, and has quotes in a number's place.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::Found;

/// What one mask takes the place of.
pub(super) struct Gap {
    pub(super) range: Range<usize>,
    pub(super) needs_quotes: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// In a string, or outside the JSON.
    Text,
    /// In an escape, after its first byte.
    Escaped,
    Number,
    Syntax,
}

pub(super) fn gaps(text: &str, secrets: Found) -> Vec<Gap> {
    let Some(document) = document_in(text) else {
        return secrets.into_iter().map(|range| Gap { range, needs_quotes: false }).collect();
    };
    let roles = roles(text.as_bytes(), document);
    let mut gaps = Vec::new();
    let mut at = 0;
    for secret in secrets {
        at = at.max(secret.start);
        while at < secret.end {
            let range = match roles[at] {
                Role::Syntax => at..at + 1,
                Role::Number => whole_number(&roles, at),
                Role::Text | Role::Escaped => whole_characters(&roles, at..secret.end),
            };
            let role = roles[at];
            at = range.end;
            if role != Role::Syntax {
                gaps.push(Gap { range, needs_quotes: role == Role::Number });
            }
        }
    }
    gaps
}

/// The whole text, or an object that follows a time and a level.
fn document_in(text: &str) -> Option<Range<usize>> {
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        return Some(0..text.len());
    }
    let start = text.find('{')?;
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(start..start + values.byte_offset())
}

fn roles(bytes: &[u8], document: Range<usize>) -> Vec<Role> {
    let mut roles = vec![Role::Text; bytes.len()];
    let mut in_string = false;
    let mut at = document.start;
    while at < document.end {
        match bytes[at] {
            b'\\' => {
                let length = escape_length(&bytes[at..]);
                roles[at + 1..at + length].fill(Role::Escaped);
                at += length - 1;
            }
            b'"' => {
                in_string = !in_string;
                roles[at] = Role::Syntax;
            }
            _ if in_string => {}
            b'0'..=b'9' | b'-' => roles[at] = Role::Number,
            b'.' | b'e' | b'E' | b'+' if roles[at - 1] == Role::Number => roles[at] = Role::Number,
            _ => roles[at] = Role::Syntax,
        }
        at += 1;
    }
    roles
}

/// The two escapes of a surrogate pair count as one.
fn escape_length(escape: &[u8]) -> usize {
    match escape {
        [_, b'u', b'd' | b'D', _, _, _, b'\\', b'u', ..] => 12,
        [_, b'u', ..] => 6,
        _ => 2,
    }
}

fn whole_number(roles: &[Role], at: usize) -> Range<usize> {
    let is_number = |role: &&Role| **role == Role::Number;
    at - roles[..at].iter().rev().take_while(is_number).count()..at + roles[at..].iter().take_while(is_number).count()
}

/// The part of `secret` that lies in the string where it starts, with all of an escape at either end.
fn whole_characters(roles: &[Role], secret: Range<usize>) -> Range<usize> {
    let is_escaped = |role: &&Role| **role == Role::Escaped;
    let start = secret.start - roles[..=secret.start].iter().rev().take_while(is_escaped).count();
    let end = secret.start + roles[secret].iter().take_while(|role| **role != Role::Syntax).count();
    start..end + roles[end..].iter().take_while(is_escaped).count()
}
