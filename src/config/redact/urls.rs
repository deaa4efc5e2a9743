//! URLs and DSNs: what stands before the `@`, secret query parameters, and the paths of webhooks.

use std::ops::Range;

use super::{
    Found, looks,
    text::{ahead, behind, ends_with_one_of, is_in_name, is_one_of, skip},
    values::Value,
};

pub(super) const CLUES: &[&str] = &["://", "@", "?", "hooks."];

/// With these, a user name that has no password is a token.
const TOKEN_SCHEMES: &[&str] = &["http", "https", "ws", "wss", "redis", "rediss", "nats"];
/// Secrets in a query, though nowhere else. Those with a secret's name are plain pairs.
const SECRET_PARAMETERS: &[&str] = &["key", "sig", "signature", "code", "ticket", "appid", "sid", "session", "p"];
/// What follows one of these in a URL is all that it takes to post there.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "hooks.zapier.com/hooks/",
    "/api/webhooks/",
    "office.com/webhook/",
    "office.com/webhookb2/",
    "pagerduty.com/integration/",
    "hc-ping.com/",
    "nosnch.in/",
];
/// What stands before a colon and an email address or a node's name.
const MAIL_LABELS: &[&str] = &[
    "mailto",
    "sip",
    "smtp",
    "from",
    "to",
    "cc",
    "email",
    "mail",
    "user",
    "group",
    "serviceaccount",
    "owner",
    "contact",
    "author",
    "sender",
    "recipient",
    "node",
    "id",
    "name",
    "username",
];
/// No user and password together are longer.
const LONGEST_LOGIN: usize = 300;

pub(super) fn find(text: &str, found: &mut Found) {
    let known = found.len();
    let mut urls = text.match_indices("://").map(|(at, _)| at).peekable();
    while let Some(at) = urls.next() {
        let up_to_next = &text[..urls.peek().copied().unwrap_or(text.len())];
        let url = at + "://".len()..end_of_url(up_to_next, at + "://".len());
        find_login(text, behind(text, at, 20), url.clone(), found);
        found.extend(hook_in_path(text, url));
    }
    if found.len() > known {
        found.extend(repeated_as_port(text));
    }
    for (at, _) in text.match_indices('@') {
        found.extend(password_without_scheme(text, at));
    }
    find_parameters(text, found);
    find_webhooks(text, found);
}

fn end_of_url(text: &str, start: usize) -> usize {
    let rest = &text[start..skip(text, start, |c| !c.is_whitespace())];
    let closes = |(at, _): &(usize, &str)| !rest[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '@');
    start + rest.match_indices('"').find(closes).map_or(rest.len(), |(at, _)| at)
}

/// `url` is what follows the `://`, and `front` ends with the scheme.
fn find_login(text: &str, front: &str, url: Range<usize>, found: &mut Found) {
    let rest = &text[url.clone()];
    let authority = rest.split(['/', '?', '#', ';']).next().unwrap_or_default();
    let takes_tokens = ends_with_one_of(front, TOKEN_SCHEMES);
    let Some((user, after_user)) = authority.split_once(':').filter(|_| !rest.starts_with('[')) else {
        found.extend(lone_user(authority, takes_tokens).map(|length| url.start..url.start + length));
        return;
    };
    let start = url.start + user.len() + 1;
    let port = after_user.split([',', ')', ']', '}', '\'', '\\', ':', '>']).next().unwrap_or_default();
    let has_port = !after_user.contains('@') && looks::is_number(port.trim_end_matches('.'));
    let may_be_path = ends_with_one_of(front, &["http", "https"]) || user.contains(['.', '@']);
    let end = match last_at_sign(&text[start..url.end]).map(|length| start + length) {
        Some(end) if has_port && (may_be_path || text[start..end].contains(['=', ','])) => None,
        Some(end) => Some(end),
        None if has_port || user.contains('@') => None,
        None => end_of_broken_password(text, start..url.end),
    };
    let Some(end) = end else {
        found.extend(lone_user(user, takes_tokens).map(|length| url.start..url.start + length));
        return;
    };
    found.push(start..end);
    if looks::is_generated(user) || start == end || &text[start..end] == "x-oauth-basic" {
        found.push(url.start..start - 1);
    }
}

/// The length of a user name with no password, if it is a secret.
fn lone_user(authority: &str, takes_tokens: bool) -> Option<usize> {
    let (user, _) = authority.rsplit_once('@')?;
    let is_secret = takes_tokens || looks::is_generated(user) || looks::is_like_a_password(user);
    (is_secret && !user.contains(',')).then_some(user.len())
}

/// A password may hold an `@` too. One in the query or before a digest is not the end of it.
fn last_at_sign(rest: &str) -> Option<usize> {
    let first = rest.find('@')?;
    let is_query = |(at, _): &(usize, &str)| rest[skip(rest, first + at + 1, is_in_name)..].starts_with('=');
    let query = rest[first..].match_indices(['?', ';', ',', '&']).find(is_query);
    let before_query = &rest[..query.map_or(rest.len(), |(at, _)| first + at)];
    before_query.rfind('@').filter(|at| !rest[*at..].starts_with("@sha256:"))
}

/// The end of a password that has a space in it, or in the middle of which the text was cut off.
fn end_of_broken_password(text: &str, password: Range<usize>) -> Option<usize> {
    const LONGEST: usize = 40;
    let start = &text[password.clone()];
    if start.is_empty() || start.contains(['/', '{', '<', '$']) || is_one_of(start, &["port", "http", "https", "grpc"])
    {
        return None;
    }
    if password.end == text.len() {
        return Some(password.end);
    }
    let rest = ahead(text, password.end, LONGEST);
    let length = skip(rest, 0, |c| !"@\"':,\n".contains(c));
    rest[length..].starts_with('@').then_some(password.end + length)
}

/// Go takes the start of a password with a `/` for a port, and repeats it: `invalid port ":abc" after host`.
fn repeated_as_port(text: &str) -> Option<Range<usize>> {
    let start = text.find("invalid port ")? + "invalid port ".len();
    Value::quoted_at(text, start).map(|value| value.range)
}

/// In `app:…@tcp(db:3306)`, `app:…@db:5432` or Oracle's `scott/…@db`. `at` is the place of the `@`.
fn password_without_scheme(text: &str, at: usize) -> Option<Range<usize>> {
    let front = behind(text, at, LONGEST_LOGIN);
    let word = front.rsplit(|c: char| c.is_whitespace() || c == '"' || c == '\'').next()?;
    let host = ahead(text, at + 1, LONGEST_LOGIN);
    if word.contains("://") || host.starts_with("sha256:") || host.starts_with("sha512:") {
        return None;
    }
    let password = oracle_password(front, word, host).or_else(|| dsn_password(word, host))?;
    (!looks::is_stand_in(password)).then_some(at - password.len()..at)
}

fn oracle_password<'a>(front: &str, word: &'a str, host: &str) -> Option<&'a str> {
    let is_oracle =
        ["jdbc:oracle:", "sqlplus", "expdp", "impdp", "sqlldr", "rman "].iter().any(|clue| front.contains(clue))
            || host.starts_with("//")
            || host[skip(host, 0, is_in_name)..].starts_with(":1521");
    let (user, password) = word.split_once('/').filter(|_| is_oracle)?;
    user.ends_with(char::is_alphanumeric).then_some(password)
}

fn dsn_password<'a>(word: &'a str, host: &str) -> Option<&'a str> {
    let (front, password) = word.split_once(':')?;
    let user = front.rsplit(|c| !is_in_name(c)).next()?;
    let (name, after_name) = host.split_at(skip(host, 0, is_in_name));
    let name = name.trim_end_matches('.');
    let is_go = after_name.starts_with('(') || (name.is_empty() && after_name.starts_with('/'));
    let has_port = after_name.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()));
    let is_host = name.starts_with(char::is_alphabetic) || name.parse::<std::net::Ipv4Addr>().is_ok();
    let is_server = is_host && (has_port || after_name.starts_with('/'));
    let may_be_mail = is_one_of(user, MAIL_LABELS) || password.contains([':', '=', '<', ',']);
    let is_login = is_go || (is_server && !password.contains(',')) || (is_host && !may_be_mail);
    (is_login && user.starts_with(char::is_alphabetic) && !front.contains('/')).then_some(password)
}

fn find_parameters(text: &str, found: &mut Found) {
    const SHORTEST: usize = 7;
    for (at, _) in text.match_indices(['?', '&']) {
        let sign = skip(text, at + 1, is_in_name);
        if is_one_of(&text[at + 1..sign], SECRET_PARAMETERS) && text[sign..].starts_with('=') {
            let end = skip(text, sign + 1, |c| is_in_name(c) || "%+/=~!*$@".contains(c));
            let value = &text[sign + 1..end];
            if value.len() >= SHORTEST && !value.split(['_', '-', '/']).all(looks::is_plain_word) {
                found.push(sign + 1..end);
            }
        }
    }
}

fn find_webhooks(text: &str, found: &mut Found) {
    for webhook in WEBHOOKS {
        let mut at = 0;
        while let Some(offset) = text[at..].find(webhook) {
            let start = at + offset + webhook.len();
            at = skip(text, start, |c| is_in_name(c) || c == '/' || c == '@');
            if text[start..at].contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) {
                found.push(start..at);
            }
        }
    }
}

/// A generated part of a path, after one such as `/hooks/` or `/token/`.
fn hook_in_path(text: &str, url: Range<usize>) -> Option<Range<usize>> {
    let mut start = url.start;
    let mut is_hook = false;
    for part in text[url].split('/') {
        let name = &part[..skip(part, 0, is_in_name)];
        if is_hook && looks::is_generated(name) {
            return Some(start..start + name.len());
        }
        is_hook |= ends_with_one_of(part, &["hook", "hooks", "token", "secret", "key", "password"]);
        start += part.len() + 1;
    }
    None
}
