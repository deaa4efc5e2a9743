//! Puts the mask in the place of each secret that was found.

use super::{Found, MASK, json};

pub(super) fn masked(text: &str, mut found: Found) -> String {
    // A secret that was found in part of a mask is that mask.
    found.extend(text.match_indices(MASK).map(|(start, _)| start..start + MASK.len()));
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for json::Gap { range, needs_quotes } in json::gaps(text, joined(found)) {
        let quote = if needs_quotes { "\"" } else { "" };
        if range.start >= copied {
            masked.extend([&text[copied..range.start], quote, MASK, quote]);
        }
        copied = copied.max(range.end);
    }
    masked + &text[copied..]
}

/// In order, with those that touch made one.
fn joined(mut found: Found) -> Found {
    found.retain(|secret| !secret.is_empty());
    found.sort_by_key(|secret| secret.start);
    let mut joined = Found::new();
    for secret in found {
        match joined.last_mut() {
            Some(last) if secret.start <= last.end => last.end = last.end.max(secret.end),
            _ => joined.push(secret),
        }
    }
    joined
}
