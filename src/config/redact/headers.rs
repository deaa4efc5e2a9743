//! Credentials and cookies in HTTP headers, however a program prints them. `X-Api-Key` and its like are plain pairs.

use std::ops::Range;

use super::{
    Found, MASK, encodings, looks,
    pairs::link_after,
    text::{ends_with_one_of, is_in_name, is_one_of, next_name, skip, skip_blanks},
    values::{Quote, Value, glimpse, skip_quote},
};

pub(super) const CLUES: &[&str] = &["authorization", "authentication", "cookie", "_headers", "bearer", "basic"];

const SCHEMES: &[&str] = &["bearer", "basic", "token", "digest", "apikey", "negotiate", "ntlm", "oauth", "key", "bot"];
const COOKIE_ATTRIBUTES: &[&str] = &["path", "domain", "expires", "max-age", "samesite"];

pub(super) fn find(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(name) = next_name(text, at) {
        at = name.end;
        let word = &text[name];
        let known = found.len();
        if ends_with_one_of(word, &["authorization", "-authentication"]) {
            found.extend(start_of_value(text, at).and_then(|start| credentials(text, start)));
        } else if ends_with_one_of(word, &["cookie", "cookies"]) || word.ends_with("_HEADERS") {
            // A variable that lists headers, as OpenTelemetry's does, is there to send a key.
            if let Some(start) = start_of_value(text, at) {
                find_cookies(text, start, found);
            }
        } else if is_one_of(word, &["bearer", "basic"]) {
            found.extend(after_scheme(text, word, at));
        }
        at = found[known..].iter().fold(at, |at, secret| at.max(secret.end));
    }
}

/// Past the link, and any bracket or quote that opens the value.
fn start_of_value(text: &str, name_end: usize) -> Option<usize> {
    let after_quote = skip_quote(text, name_end);
    let mut start = match link_after(text, name_end) {
        Some((_, start)) => start,
        // The second of a tuple, or the value of a directive.
        None => {
            let is_tuple = after_quote > name_end && text[after_quote..].starts_with(',');
            let start = skip_blanks(text, after_quote + usize::from(is_tuple));
            let value = Value::quoted_at(text, start).filter(|value| !text[value.end..].starts_with(':'))?;
            return Some(value.range.start).filter(|_| start > name_end);
        }
    };
    if text[start..].starts_with(['[', '{']) && !text[start..].starts_with(MASK) {
        start = skip_blanks(text, start + 1);
    }
    Some(Value::quoted_at(text, start).map_or(start, |value| value.range.start))
}

/// What follows the scheme, which stays. A message such as `authorization: user is unknown` has none.
fn credentials(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST_SCHEME: usize = 20;
    let first = glimpse(text, start);
    let second_start = skip_blanks(text, start + first.len());
    let second = glimpse(text, skip_quote(text, second_start));
    let may_be_scheme = first.len() <= LONGEST_SCHEME && first.chars().all(is_in_name);
    let has_second = second_start > start + first.len() && !looks::is_stand_in(second);
    let is_scheme = is_one_of(first, SCHEMES)
        || (first.starts_with(char::is_uppercase) && !looks::is_message_word(first))
        || looks::is_generated(second);
    let is_bare_token = looks::is_generated(first) || (looks::is_like_a_password(first) && !first.contains('-'));

    if may_be_scheme && is_scheme && has_second && !is_bare_token && !looks::is_message_word(second) {
        let first = skip_quote(text, second_start);
        return Some(first..end_of_parameters(text, first));
    }
    let is_word = looks::is_plain_word(first) || looks::is_stand_in(first) || is_one_of(first, SCHEMES);
    (!is_word && !first.ends_with(':')).then(|| start..Value::at(text, start).end)
}

/// The end of a token, or of a list such as `username="a", response="b"`.
fn end_of_parameters(text: &str, mut start: usize) -> usize {
    loop {
        let sign = skip(text, start, is_in_name);
        let quoted = text[sign..].starts_with('=').then(|| Value::quoted_at(text, sign + 1)).flatten();
        let end = match quoted {
            // The quote after the padding of base64 closes the whole header.
            Some(value) if value.text(text).starts_with(|c: char| c.is_alphanumeric() || c == '/' || c == '[') => {
                value.end
            }
            _ => skip(text, start, |c| !c.is_whitespace() && !"\"'\\,})<".contains(c)),
        };
        let next = skip_blanks(text, end + usize::from(text[end..].starts_with(',')));
        if !text[end..].starts_with(',') || !text[skip(text, next, is_in_name)..].starts_with('=') {
            return start + text[start..end].trim_end_matches(']').len();
        }
        start = next;
    }
}

/// The value of each cookie, in `a=1; b=2` or in `{'a': '1', 'b': '2'}`.
pub(super) fn find_cookies(text: &str, mut at: usize, found: &mut Found) {
    let is_lone = |value: &str| !value.contains('=') && looks::is_like_a_password(value);
    if is_lone(glimpse(text, at).trim_end_matches('=')) && link_after(text, skip(text, at, is_in_name)).is_none() {
        found.push(Value::at(text, at).range);
        return;
    }
    loop {
        let name_end = skip(text, at, |c| is_in_name(c) || c == '$');
        let is_pair = text[name_end..].starts_with('=') || Quote::at(text, name_end).is_some();
        let start = match link_after(text, name_end) {
            Some(_) if text[name_end..].starts_with('=') => name_end + 1,
            Some((_, start)) if is_pair => start,
            _ => return,
        };
        let value = cookie_value(text, start);
        if !is_one_of(&text[at..name_end], COOKIE_ATTRIBUTES) {
            found.push(value.range);
        }
        // Only a list or an object has its next cookie after a comma.
        let is_listed = text[skip_quote(text, value.end)..].starts_with(',') && value.is_quoted;
        if !text[value.end..].starts_with(';') && !is_listed {
            return;
        }
        at = skip_quote(text, skip_blanks(text, skip_quote(text, value.end) + 1));
    }
}

fn cookie_value(text: &str, start: usize) -> Value {
    let is_own_quote = |value: &Value| !value.text(text).starts_with([',', '}', ']', ' ']);
    Value::quoted_at(text, start).filter(is_own_quote).unwrap_or_else(|| {
        let end = skip(text, start, |c| !c.is_whitespace() && !"\"'\\;".contains(c));
        let end = start + text[start..end].trim_end_matches([',', ']', '}', ')']).len();
        Value { range: start..end, is_quoted: false, end }
    })
}

/// A token after `Bearer` or `Basic`, where no header is named.
fn after_scheme(text: &str, scheme: &str, scheme_end: usize) -> Option<Range<usize>> {
    const SHORTEST: usize = 7;
    let start = Some(skip_blanks(text, scheme_end)).filter(|start| *start > scheme_end)?;
    let end = skip(text, start, |c| is_in_name(c) || "~+/".contains(c));
    let end = skip(text, end, |c| c == '=');
    let token = &text[start..end];
    let is_token = if is_one_of(scheme, &["basic"]) {
        encodings::from_base64(token).is_some_and(|plain| plain.contains(':'))
    } else {
        // As in the challenge `Bearer realm="shop"`.
        let is_parameter = token.ends_with('=') && looks::is_plain_word(token.trim_end_matches('='));
        token.len() >= SHORTEST && !looks::is_plain_word(token) && !is_parameter
    };
    is_token.then_some(start..end)
}
