//! A name and its value, in any syntax: env, YAML, JSON, `=>`, struct prints, connection strings and tuples.

use std::ops::Range;

use super::{
    Found, MASK, looks, markup,
    names::{Secrecy, secrecy},
    prose,
    text::{ahead, behind, ends_with_one_of, is_one_of, next_name, skip, skip_blanks},
    values::{Quote, Value, glimpse, skip_quote},
};

/// The name of a secret, where it stands in a text.
pub(super) struct Name<'a> {
    pub(super) word: &'a str,
    pub(super) range: Range<usize>,
    pub(super) secrecy: Secrecy,
}

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// One that only data has, such as `=`, or a colon after a quoted name.
    Plain,
    /// A colon and a space, which messages have too.
    Colon,
    /// A colon alone, which ports, tags and the names of metrics have too.
    TightColon,
}

pub(super) fn find(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(range) = next_name(text, at) {
        at = range.end;
        let word = with_kind_of_key(text, range.clone());
        let Some(secrecy) = secrecy(word) else { continue };
        let name = Name { word, range, secrecy };
        let known = found.len();
        if let Some((link, start)) = link_after(text, name.range.end) {
            find_linked(text, &name, link, start, found);
        } else if let Some(start) = markup::value_field(text, &name).or_else(|| next_in_tuple(text, &name)) {
            find_linked(text, &name, Link::Plain, start, found);
        } else if let Some(content) = markup::element_content(text, &name).or_else(|| markup::form_part(text, &name)) {
            found.push(content);
        } else {
            prose::find(text, &name, found);
        }
        at = found[known..].iter().fold(at, |at, secret| at.max(secret.end));
    }
}

/// A message writes `API key` as two words.
fn with_kind_of_key(text: &str, name: Range<usize>) -> &str {
    let front = behind(text, name.start, 20);
    let is_key = is_one_of(&text[name.clone()], &["key"]);
    let kinds = ["api ", "access ", "license "];
    let kind = kinds.into_iter().find(|kind| is_key && ends_with_one_of(front, &[kind]));
    &text[name.start - kind.map_or(0, str::len)..name.end]
}

/// The link after a name, and where the value starts.
pub(super) fn link_after(text: &str, name_end: usize) -> Option<(Link, usize)> {
    let after_quote = skip_quote(text, name_end);
    // As in `ENV['TOKEN'] = …` or `user[password]=…`.
    let after_name = after_quote + usize::from(text[after_quote..].starts_with(']'));
    let start = skip_blanks(text, after_name);
    let rest = &text[start..];
    let sign = ["=>", "=~", ":=", "==", "->", "=", "::", ":"].into_iter().find(|sign| rest.starts_with(sign))?;
    let value = skip_blanks(text, start + sign.len());
    let is_spaced = value > start + sign.len();
    match sign {
        "::" => None,
        // In `password= user=app` it is empty.
        "=" if is_spaced && start == after_name && glimpse(text, value).trim_end_matches('=').contains('=') => None,
        ":" if after_quote == name_end && !is_spaced => Some((Link::TightColon, value)),
        ":" | "->" if after_quote == name_end || is_quoted_in_a_message(text, name_end, value) => {
            Some((Link::Colon, value))
        }
        _ => Some((Link::Plain, value)),
    }
}

/// As in `volume "api-token" : not found`. JSON would have no bare word there.
fn is_quoted_in_a_message(text: &str, name_end: usize, value: usize) -> bool {
    let first = glimpse(text, value);
    text[name_end..value].ends_with(' ') && looks::is_plain_word(first) && Value::quoted_at(text, value).is_none()
}

/// As in `('password', 'x')` or `setPassword("x")`. In a longer list, the next item may be one more name.
fn next_in_tuple(text: &str, name: &Name<'_>) -> Option<usize> {
    let end = name.range.end;
    if text[end..].starts_with('(') {
        return Quote::at(text, end + 1).filter(|_| name.secrecy == Secrecy::Certain).map(|_| end + 1);
    }
    // Erlang's `{password,<<"x">>}`.
    if text[..name.range.start].ends_with('{') && text[end..].starts_with(',') {
        let start = skip(text, end + 1, |c| c == ' ' || c == '<');
        return Quote::at(text, start).map(|_| start);
    }
    let comma = end + Quote::at(text, end)?.width();
    let start = skip_blanks(text, comma + usize::from(text[comma..].starts_with(',')));
    let before = behind(text, name.range.start, 20).trim_end_matches(['"', '\'', '\\', 'b', ' ']);
    let value = Value::quoted_at(text, start).filter(|_| text[comma..].starts_with(','))?;
    let is_pair =
        before.ends_with(['(', '[', '{']) && text[skip_blanks(text, value.end)..].starts_with([')', ']', '}']);
    let is_next_field = text[value.end..].starts_with(':');
    let is_value = !is_next_field && (is_pair || looks::is_like_a_password(value.text(text)));
    (is_value && secrecy(value.text(text)).is_none_or(|_| !looks::is_plain_word(value.text(text)))).then_some(start)
}

fn find_linked(text: &str, name: &Name<'_>, link: Link, start: usize, found: &mut Found) {
    let rest = &text[start..];
    if let Some(value) = Value::quoted_at(text, start) {
        if is_secret(name, value.text(text)) {
            found.push(value.range.clone());
            found.extend(new_value(text, value.end));
        }
        if rest.starts_with('(') {
            find_in_list(text, name, value.end, found);
        }
    } else if let Some(block) = yaml_block(text, name, start) {
        found.push(block);
    } else if rest.starts_with("\n ") {
        found.extend(on_next_line(text, name, start + 1));
    } else if rest.starts_with('[') && Quote::at(text, skip(text, start + 1, char::is_whitespace)).is_some() {
        find_in_list(text, name, start + 1, found);
    } else if rest.starts_with(['{', '[']) && !rest.starts_with(MASK) {
        found.extend(in_brackets(text, name, start));
    } else if is_bare_secret(text, name, link, start) {
        found.push(start..end_of_words(text, name, link, Value::at(text, start).end));
    }
}

/// The second of `"old" -> "new"`.
fn new_value(text: &str, old_end: usize) -> Option<Range<usize>> {
    let arrow = [" -> ", " to "].into_iter().find(|arrow| text[old_end..].starts_with(arrow))?;
    Value::quoted_at(text, old_end + arrow.len()).map(|value| value.range)
}

fn find_in_list(text: &str, name: &Name<'_>, mut at: usize, found: &mut Found) {
    while let Some(value) = Value::quoted_at(text, skip(text, at, |c| c == ',' || c.is_whitespace())) {
        if !is_secret(name, value.text(text)) {
            return;
        }
        at = value.end;
        found.push(value.range);
    }
}

/// As in `Pwd={a;b}` or `X-Token:[abc]`. The fields of an object are judged by their own names.
fn in_brackets(text: &str, name: &Name<'_>, start: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 2000;
    let rest = ahead(text, start + 1, LONGEST);
    let length = rest.find(['{', '[', '}', ']', '"', '\'', ':', '\n']).unwrap_or(rest.len());
    let is_closed = rest[length..].starts_with(['}', ']']);
    let is_object = rest[..length].trim_end_matches('=').contains('=') && name.secrecy < Secrecy::Certain;
    if !is_closed || is_object || !is_secret(name, &rest[..length]) {
        return None;
    }
    // As in `{noop}hunter2`.
    let after = start + length + 2;
    let goes_on = text[after..].starts_with(|c: char| c.is_alphanumeric() || c == '$');
    Some(if goes_on { after..Value::at(text, after).end } else { start + 1..after - 1 })
}

/// The lines below `key: |` that are indented as far as the first of them.
fn yaml_block(text: &str, name: &Name<'_>, start: usize) -> Option<Range<usize>> {
    let sign_end = start + ["|-", ">-", "|", ">"].into_iter().find(|sign| text[start..].starts_with(sign))?.len();
    let newline = ["\n", "\r\n", "\\n"].into_iter().find(|newline| text[sign_end..].starts_with(newline))?;
    let first = skip_blanks(text, sign_end + newline.len());
    let next_line = &text[sign_end..first];
    if name.secrecy == Secrecy::Possible || next_line == newline {
        return None;
    }
    let mut end = first;
    loop {
        end = skip(text, end, |c| !matches!(c, '\n' | '\r' | '\\'));
        if !text[end..].starts_with(next_line) {
            return Some(first..end);
        }
        end += next_line.len();
    }
}

/// YAML may have a value below its name, where it more often has an object or a list.
fn on_next_line(text: &str, name: &Name<'_>, line: usize) -> Option<Range<usize>> {
    let start = skip_blanks(text, line);
    let first = glimpse(text, start);
    let is_value = (looks::is_like_a_password(first) || looks::is_generated(first)) && !first.ends_with(':');
    (is_value && is_secret(name, first)).then(|| Value::at(text, start).range)
}

pub(super) fn is_secret(name: &Name<'_>, value: &str) -> bool {
    const LONGEST_COUNT: usize = 4;
    if looks::is_stand_in(value) {
        return false;
    }
    match name.secrecy {
        Secrecy::Certain => !(value.starts_with('/') && ["PWD", "OLDPWD"].contains(&name.word)),
        Secrecy::Likely => {
            let is_code = ends_with_one_of(name.word, &["pin", "otp", "cvv", "cvc"]);
            let is_count = value.len() <= LONGEST_COUNT && looks::is_number(value) && !is_code;
            !is_count && !looks::is_message_word(value) && !is_object_name(name, value)
        }
        Secrecy::Possible => looks::is_generated(value) && !value.contains([' ', ':']) && !is_path(value),
    }
}

fn is_path(value: &str) -> bool {
    value.contains('/') && !value.contains(char::is_uppercase)
}

/// As in `secret="shop/db"`, which Kubernetes logs.
fn is_object_name(name: &Name<'_>, value: &str) -> bool {
    let is_label = |part: &str| part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c));
    is_one_of(name.word, &["secret"]) && value.split_once('/').is_some_and(|(one, two)| is_label(one) && is_label(two))
}

fn is_bare_secret(text: &str, name: &Name<'_>, link: Link, start: usize) -> bool {
    let value = glimpse(text, start);
    // PowerShell has the secret after this command.
    if !is_secret(name, value) || value.starts_with("ConvertTo-") {
        return false;
    }
    let before = behind(text, name.range.start, 2);
    match link {
        Link::Plain => true,
        // As in `/etc/passwd: permission denied`, or in an ARN.
        _ if before.ends_with('/') || (before.ends_with(':') && link == Link::TightColon) => {
            looks::is_generated(value) && !value.contains('/')
        }
        Link::Colon => !goes_on_as_a_message(text, name, start, value),
        Link::TightColon => !is_port_or_tag(name, value),
    }
}

/// As in `invalid token: signature is wrong`.
fn goes_on_as_a_message(text: &str, name: &Name<'_>, start: usize, value: &str) -> bool {
    let next = glimpse(text, skip_blanks(text, start + value.len()));
    let is_subject = looks::is_plain_word(value) && ["is", "was", "has", "not", "does", "cannot"].contains(&next);
    let is_error = value.ends_with(':') || value.ends_with("Error") || value.ends_with("Exception");
    if looks::is_message_word(value) || is_subject || is_error {
        return true;
    }
    if name.secrecy == Secrecy::Certain {
        return false;
    }
    // Many a component has this name.
    if name.word == "auth" {
        return !looks::is_like_a_password(value) && !looks::is_generated(value);
    }
    let follows_a_word = behind(text, name.range.start, 2).trim_end_matches(' ').ends_with(char::is_alphabetic);
    let is_sentence = (follows_a_word && name.word.split(' ').all(looks::is_plain_word)) || looks::is_plain_word(next);
    let is_other_pair = value.split_once('=').is_some_and(|(key, rest)| looks::is_plain_word(key) && rest.len() > 1);
    let is_words = value.split(['_', '.', '-']).all(|part| part.is_empty() || looks::is_plain_word(part));
    is_other_pair || (is_sentence && is_words && !next.ends_with(':'))
}

/// As in `auth:8080`, `vault-secret:v1.2` or `api_token:rate5m`.
fn is_port_or_tag(name: &Name<'_>, value: &str) -> bool {
    let first = value.split(['/', ':', '@', ',', '{']).next().unwrap_or_default().trim_start_matches('v');
    let is_figure = first.len() <= 5 && looks::is_number(first);
    let is_version = first.split_once('.').is_some_and(|(major, _)| looks::is_number(major));
    let is_tag = value == "latest" || value.starts_with("rate") || value.contains([':', '{']);
    let is_lower_case = !name.word.contains(char::is_uppercase) && name.word != "password";
    is_lower_case && (is_figure || is_version || (is_tag && name.secrecy < Secrecy::Certain))
}

/// A password may have spaces where it has a line of its own, or lies between the semicolons of a connection string.
fn end_of_words(text: &str, name: &Name<'_>, link: Link, first_end: usize) -> usize {
    const LONGEST: usize = 80;
    if name.secrecy < Secrecy::Certain || link == Link::TightColon || !text[first_end..].starts_with(' ') {
        return first_end;
    }
    let rest = ahead(text, first_end, LONGEST);
    let words = &rest[..skip(rest, 0, |c| c.is_alphanumeric() || " -_!".contains(c))];
    let after = &text[first_end + words.len()..];
    let before = behind(text, name.range.start, LONGEST);
    let starts_line = before.trim_end_matches(' ').is_empty() || before.trim_end_matches(' ').ends_with('\n');
    let is_spaced = link == Link::Colon || text[name.range.end..].starts_with(' ');
    let has_own_line = starts_line && is_spaced && (after.is_empty() || after.starts_with(['\n', '\r']));
    let is_in_connection_string = before.ends_with(';') && (after.is_empty() || after.starts_with(';'));
    if has_own_line || is_in_connection_string { first_end + words.trim_end().len() } else { first_end }
}
