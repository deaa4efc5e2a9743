//! Decides whether a name is that of a secret, be it a key, a header, a flag, a column or a variable.

use super::text::{ends_with_one_of, is_one_of};

/// Every name of a secret holds one of these.
pub(super) const CLUES: &[&str] = &[
    "pass",
    "pw",
    "secret",
    "token",
    "cred",
    "key",
    "auth",
    "sig",
    "sess",
    "sid",
    "salt",
    "pepper",
    "psk",
    "jwt",
    "otp",
    "pin",
    "cvv",
    "cvc",
    "hmac",
    "cookie",
    "bearer",
    "pat",
    "mnemonic",
    "assertion",
    "verifier",
    "saml",
    "community",
];

/// How much a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secrecy {
    /// Such as `key` or `session`. The value is a secret if it looks generated.
    Possible,
    /// Such as `token`, which error messages use too. The value is a secret unless it reads as part of a message.
    Likely,
    /// Such as `password`. A person chose the value, so it may be any word.
    Certain,
}

const PASSWORDS: &[&str] = &["password", "passwords", "passwd", "passphrase", "passcode", "pwd", "pswd", "passwort"];
const NOT_PASSWORDS: &[&str] = &["bypass", "compass", "surpass", "overpass", "multipass", "proxy_pass", "fastcgi_pass"];
/// These count at the end of a longer word too, as in `csrftoken`.
const LIKELY_ENDINGS: &[&str] = &["secret", "token", "credential", "credentials", "creds", "masterauth", "basicauth"];
const LIKELY_WORDS: &[&str] =
    &["pass", "auth", "psk", "jwt", "otp", "totp", "cvv", "cvc", "pin", "pepper", "mnemonic", "passin", "passout"];
const POSSIBLE_ENDINGS: &[&str] = &["signature", "sessionid", "sessid", "samlresponse", "authorization", "cookie"];
const POSSIBLE_WORDS: &[&str] =
    &["sig", "session", "sid", "salt", "hmac", "bearer", "pat", "assertion", "verifier", "secrets", "tokens", "keys"];
/// Secrets whose last word alone says nothing.
const LIKELY_PHRASES: &[(&str, &str)] =
    &[("secret", "id"), ("auth", "code"), ("authorization", "code"), ("snmp", "community"), ("saml", "response")];

const SECRET_KEYS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "priv",
    "signing",
    "encryption",
    "crypto",
    "master",
    "license",
    "licence",
    "auth",
    "account",
    "shared",
    "app",
    "application",
    "client",
    "subscription",
    "admin",
    "hmac",
    "jwt",
    "ssh",
    "tls",
    "aes",
    "session",
    "integration",
    "write",
    "deploy",
    "unseal",
    "recovery",
    "pass",
];
const OPEN_KEYS: &[&str] = &[
    "cache",
    "partition",
    "idempotency",
    "primary",
    "foreign",
    "sort",
    "range",
    "hash",
    "object",
    "public",
    "pub",
    "row",
    "shard",
    "lock",
    "dedup",
    "group",
    "label",
    "topology",
    "message",
    "trace",
    "s3",
    "mon",
    "hot",
    "tur",
];

/// Last words that leave a name's meaning as it was, as in `secret_key_base`.
const FILLERS: &[&str] = &[
    "",
    "value",
    "val",
    "plain",
    "plaintext",
    "text",
    "raw",
    "b",
    "base",
    "hex",
    "hash",
    "digest",
    "string",
    "str",
    "data",
    "json",
    "pem",
    "old",
    "new",
    "prod",
    "production",
    "staging",
    "dev",
    "live",
    "confirm",
    "confirmation",
    "v",
    "encrypted",
    "enc",
    "header",
];
/// Last words that say something about a secret, and not what it is.
const ABOUT: &[&str] = &[
    "id",
    "name",
    "ref",
    "file",
    "path",
    "dir",
    "url",
    "uri",
    "host",
    "addr",
    "address",
    "port",
    "endpoint",
    "service",
    "arn",
    "type",
    "version",
    "count",
    "total",
    "length",
    "policy",
    "env",
    "stdin",
    "sha",
    "checksum",
    "user",
    "username",
    "at",
    "time",
    "error",
    "exception",
    "failed",
    "reset",
    "encoder",
    "encryption",
    "method",
    "seconds",
];

/// Whether a value of this name is a secret, whatever it looks like.
pub(crate) fn names_a_secret(name: &str) -> bool {
    secrecy(name) >= Some(Secrecy::Likely)
}

/// The end of a name tells: `db_password` is a password, and `password_file` is a file.
pub(super) fn secrecy(name: &str) -> Option<Secrecy> {
    const LONGEST_NAME: usize = 200;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let (mut front, mut last) = split_last_word(name);
    while !front.is_empty() && is_one_of(last, FILLERS) {
        (front, last) = split_last_word(front);
    }
    let (_, previous) = split_last_word(front);
    let is_phrase = |(first, second): &(&str, &str)| is_one_of(previous, &[first]) && is_one_of(last, &[second]);

    if ends_with_one_of(name, NOT_PASSWORDS) {
        None
    } else if is_password(front, last) {
        Some(Secrecy::Certain)
    } else if ends_with_one_of(last, LIKELY_ENDINGS)
        || is_one_of(last, LIKELY_WORDS)
        || LIKELY_PHRASES.iter().any(is_phrase)
    {
        Some(Secrecy::Likely)
    } else if ends_with_one_of(last, &["key"]) {
        let glued = &last[..last.len() - "key".len()];
        of_key(name, if glued.is_empty() { previous } else { glued })
    } else if ends_with_one_of(last, POSSIBLE_ENDINGS)
        || is_one_of(last, POSSIBLE_WORDS)
        || is_phrase(&("session", "id"))
    {
        Some(Secrecy::Possible)
    } else if is_one_of(last, ABOUT) {
        None
    } else if ends_with_one_of(name, &["auth.user.info", "auth_user_info"]) {
        Some(Secrecy::Likely)
    } else {
        of_qualified(name, previous)
    }
}

fn is_password(front: &str, last: &str) -> bool {
    // Alone, `pass` is also a test's result.
    let is_pass = ends_with_one_of(last, &["pass"]) && (!front.is_empty() || last.len() > "pass".len());
    is_pass || ends_with_one_of(last, PASSWORDS) || is_one_of(last, &["pw", "rootpw", "bindpw", "dbpw"])
}

/// `kind` is the word before `key`.
fn of_key(name: &str, kind: &str) -> Option<Secrecy> {
    if is_one_of(kind, OPEN_KEYS) {
        return None;
    }
    let is_header = name.starts_with("X-") || name.starts_with("x-");
    let is_secret = ends_with_one_of(kind, SECRET_KEYS) || is_header || is_variable(name);
    Some(if is_secret { Secrecy::Likely } else { Secrecy::Possible })
}

/// A name such as `DB_PASSWORD_REPLICA`, which ends by saying whose secret it is.
fn of_qualified(name: &str, previous: &str) -> Option<Secrecy> {
    if !ends_with_one_of(previous, PASSWORDS) && !is_one_of(previous, &["pass", "secret", "token", "key"]) {
        return None;
    }
    Some(if is_variable(name) { Secrecy::Likely } else { Secrecy::Possible })
}

fn is_variable(name: &str) -> bool {
    name.contains('_') && !name.contains(|c: char| c.is_ascii_lowercase())
}

/// `db_adminPassword2` gives `db_admin` and `Password`, and `APIKey` gives `API` and `Key`.
fn split_last_word(name: &str) -> (&str, &str) {
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let before_lower_case = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let front = if before_lower_case.len() == name.len() {
        name.trim_end_matches(|c: char| c.is_ascii_uppercase())
    } else {
        before_lower_case.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(before_lower_case)
    };
    (front.trim_start_matches(['-', '_', '.']), &name[front.len()..])
}
