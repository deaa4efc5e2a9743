//! A value that follows its name after only a space, as in a config file or a sentence: `set the password to …`.

use super::{
    Found, looks,
    names::Secrecy,
    pairs::Name,
    text::{is_one_of, skip_blanks},
    values::{Value, glimpse},
};

const LINKING_WORDS: &[&str] = &[
    "is",
    "is:",
    "was",
    "to",
    "to:",
    "from",
    "as",
    "now",
    "set",
    "changed",
    "rotated",
    "provided:",
    "provided",
    "used:",
];
/// Enough for `changed from … to …`.
const MOST_WORDS: usize = 5;

pub(super) fn find(text: &str, name: &Name<'_>, found: &mut Found) {
    let mut at = name.range.end;
    for place in 0..MOST_WORDS {
        let start = skip_blanks(text, at);
        if start == at {
            return;
        }
        let word = glimpse(text, start);
        if is_one_of(word, LINKING_WORDS) {
            at = start + word.len();
            continue;
        }
        if word == "for" {
            let Some(end) = end_of_owner(text, start + word.len()) else { return };
            at = end;
            continue;
        }
        let value = Value::at(text, start);
        if !is_secret(name, value.text(text), value.is_quoted, place == 0) {
            return;
        }
        found.push(value.range);
        at = value.end;
        if !text[at..].starts_with(" to ") {
            return;
        }
    }
}

/// In `the password for admin is …`, but not in `wrong password for admin from …`.
fn end_of_owner(text: &str, for_end: usize) -> Option<usize> {
    let start = skip_blanks(text, for_end);
    let owner = glimpse(text, start);
    let end = start + owner.len();
    [" is ", " to "].iter().any(|link| text[end..].starts_with(link)).then_some(end)
}

/// Messages are full of these names, so the value has to look the part.
fn is_secret(name: &Name<'_>, value: &str, is_quoted: bool, is_next: bool) -> bool {
    if looks::is_stand_in(value) {
        return false;
    }
    let is_setting = name.word.contains(['_', ' ']) || name.word.chars().skip(1).any(char::is_uppercase);
    let is_directive = is_next && ["requirepass", "masterauth", "rootpw", "bindpw", "auth_pass"].contains(&name.word);
    let is_generated = looks::is_generated(value) && !value.trim_end_matches('=').contains([':', '=', ' ']);
    let is_login =
        value.split_once(':').is_some_and(|(user, own)| looks::is_plain_word(user) && looks::is_like_a_password(own));
    match name.secrecy {
        Secrecy::Likely if is_login => true,
        _ if is_directive => !looks::is_message_word(value),
        Secrecy::Certain => is_quoted || is_generated || looks::is_like_a_password(value),
        Secrecy::Likely if is_setting => is_quoted || is_generated || looks::is_like_a_password(value),
        // Kubernetes says `secret "…"` of an object, whose name may end in a hash.
        Secrecy::Likely => is_generated && (value.contains(char::is_uppercase) || !value.contains(['-', '/'])),
        Secrecy::Possible => is_generated && value.contains(char::is_uppercase) && is_one_of(name.word, &["key"]),
    }
}
