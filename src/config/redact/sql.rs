//! Statements and commands that carry a password. `PASSWORD '…'` needs no rule here, since it is a name and a value.

use std::ops::Range;

use super::{
    Found, looks, names_a_secret,
    text::{ahead, behind, is_in_name, is_one_of, next_name, skip, skip_blanks, within},
    values::{Value, skip_quote},
};

pub(super) const CLUES: &[&str] = &["identified", "password for", "auth", "values"];

/// How far the parts of one clause may lie apart.
const REACH: usize = 300;

pub(super) fn find(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(name) = next_name(text, at) {
        at = name.end;
        let word = &text[name.clone()];
        let known = found.len();
        if is_one_of(word, &["identified"]) {
            found.extend(identified_by(within(text, at, REACH), word, at));
        } else if is_one_of(word, &["set"]) {
            found.extend(password_for(text, at));
        } else if is_one_of(word, &["auth"]) {
            found.extend(auth_command(within(text, at, REACH), name));
        } else if is_one_of(word, &["values"]) && lists_a_secret_column(behind(text, name.start, REACH)) {
            find_in_row(text, at, found);
        }
        at = found[known..].iter().fold(at, |at, secret| at.max(secret.end));
    }
}

/// In `IDENTIFIED BY …` or `IDENTIFIED WITH plugin AS …`. Oracle needs no quotes, but then it reads like a sentence.
fn identified_by(text: &str, keyword: &str, mut at: usize) -> Option<Range<usize>> {
    const MOST_WORDS: usize = 5;
    let mut is_next = false;
    for _ in 0..MOST_WORDS {
        let value = Value::at(text, skip(text, at, char::is_whitespace));
        let word = value.text(text);
        if is_next && (value.is_quoted || !is_one_of(word, &["password", "values"])) {
            let is_password = value.is_quoted || keyword == "IDENTIFIED" || looks::is_like_a_password(word);
            return (is_password && !looks::is_stand_in(word)).then_some(value.range);
        }
        is_next |= is_one_of(word, &["by", "as", "using"]);
        at = value.end;
    }
    None
}

/// In `SET PASSWORD FOR app = '…'`.
fn password_for(text: &str, set_end: usize) -> Option<Range<usize>> {
    let rest = ahead(text, set_end, REACH);
    if !is_one_of(ahead(rest, 0, " password for".len()), &[" password for"]) {
        return None;
    }
    let sign = set_end + rest.find('=')?;
    Value::quoted_at(text, skip_blanks(text, sign + 1)).map(|value| value.range)
}

/// Redis takes `AUTH password` or `AUTH user password`, and SMTP `AUTH PLAIN …`.
fn auth_command(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let argument_after = |end: usize| {
        let start = skip(text, end, |c| c == ' ' || c == ',');
        let value = Value::at(text, start);
        let word = value.text(text);
        let is_argument = !looks::is_stand_in(word) && !looks::is_message_word(word) && !word.ends_with(':');
        (start > end && is_argument && !text[value.end..].starts_with(':')).then_some(value)
    };
    let is_in_quotes = skip_quote(text, name.end) > name.end;
    let is_command = &text[name.clone()] == "AUTH" || (is_in_quotes && text[name.end + 1..].starts_with(" \""));
    let first = argument_after(skip_quote(text, name.end)).filter(|_| is_command)?;
    let is_secret = |value: &Value| {
        let word = value.text(text);
        value.is_quoted || looks::is_like_a_password(word) || looks::is_generated(word) || value.end == text.len()
    };
    match argument_after(first.end).filter(is_secret) {
        Some(second) if !is_secret(&first) || first.is_quoted => Some(second.range),
        _ => is_secret(&first).then_some(first.range),
    }
}

/// Whether `front` ends with a list such as `(name, password)`.
fn lists_a_secret_column(front: &str) -> bool {
    let columns = front.trim_end().strip_suffix(')').and_then(|front| front.rsplit_once('('));
    columns.is_some_and(|(_, columns)| columns.split(|c| !is_in_name(c)).any(names_a_secret))
}

/// Every string of the rows that follow `VALUES`.
fn find_in_row(text: &str, mut at: usize, found: &mut Found) {
    loop {
        at = skip(text, at, |c| " ,().$".contains(c) || c.is_ascii_digit());
        match Value::quoted_at(text, at).filter(|_| text[at..].starts_with('\'')) {
            Some(value) => {
                at = value.end;
                found.push(value.range);
            }
            None => return,
        }
    }
}
