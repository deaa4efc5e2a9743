//! Tokens that need no name, since their shape gives them away.

use std::ops::Range;

use super::{
    Found, looks,
    text::{ahead, behind, ends_with_one_of, is_in_name, next_name, skip},
};

/// How issuers begin their tokens. One that is missing here is still found if `by_shape` fits it.
pub(super) const PREFIXES: &[&str] = &[
    "eyJ",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "GOCSPX-",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "gldt-",
    "glptt-",
    "glsa_",
    "glc_",
    "xox",
    "xapp-",
    "sk-",
    "sk_",
    "rk_",
    "whsec_",
    "SG.",
    "hvs.",
    "hvb.",
    "npm_",
    "pypi-",
    "hf_",
    "dop_v1_",
    "doo_v1_",
    "dckr_pat_",
    "shpat_",
    "shpss_",
    "shpca_",
    "dapi",
    "NRAK-",
    "NRII-",
    "sq0atp-",
    "sq0csp-",
    "ATATT",
    "PMAK-",
    "dp.st.",
    "dp.pt.",
    "lin_api_",
    "sntrys_",
    "sntryu_",
    "squ_",
    "sqp_",
    "pul-",
    "tskey-",
    "xkeysib-",
    "dt0c01.",
    "AGE-SECRET-KEY-",
    "pscale_",
    "sbp_",
    "rubygems_",
    "LTAI",
];
/// How `crypt` begins the hash of a password.
const HASH_PREFIXES: &[&str] = &["$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2id$", "$argon2i$"];

pub(super) fn find_by_prefix(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(name) = next_name(text, at) {
        at = name.end;
        let word = text[name.clone()].trim_end_matches('.');
        let rest = PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix));
        if rest.is_some_and(|rest| is_token(word, rest)) {
            found.push(name.start..name.start + word.len());
        }
    }
}

/// `rest` is what follows the prefix. The name of a metric or a pod may begin like a token.
fn is_token(word: &str, rest: &str) -> bool {
    const SHORTEST: usize = 16;
    if word.starts_with("eyJ") {
        // With no dot it is plain JSON in base64, which is judged by what it holds.
        return rest.len() >= SHORTEST && rest.contains('.');
    }
    let has_long_part = rest.split(['-', '_', '.']).any(|part| part.len() >= SHORTEST);
    let is_slack = word.starts_with("xox") && rest.matches('-').count() >= 2;
    let is_mixed = rest.contains(|c: char| c.is_ascii_digit()) && rest.contains(char::is_uppercase);
    rest.len() >= SHORTEST && (has_long_part || is_slack || is_mixed)
}

/// The stretches of base64's alphabet that are long enough to hide something. Most texts have none.
pub(super) fn long_words(text: &str) -> Vec<Range<usize>> {
    const SHORTEST: usize = 15;
    let mut words = Vec::new();
    let mut start = 0;
    for (at, byte) in text.bytes().chain([b' ']).enumerate() {
        if byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/' {
            continue;
        }
        if at - start >= SHORTEST && text[start..at].bytes().any(|byte| byte.is_ascii_uppercase()) {
            words.push(start..skip(text, at, |c| c == '='));
        }
        start = at + 1;
    }
    words
}

/// The token or hash that one of the `long_words` is part of, whoever issued it.
pub(super) fn by_shape(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    const REACH: usize = 60;
    let before = behind(text, word.start, REACH);
    let front_length = hash_front(before).or_else(|| token_front(before, &text[word.clone()]))?;
    let rest = ahead(text, word.end, 4 * REACH);
    let rest_length = skip(rest, 0, |c| is_in_name(c) || "$/+=".contains(c));
    Some(word.start - front_length..word.end + rest_length)
}

fn hash_front(before: &str) -> Option<usize> {
    let front = before.rsplit([' ', '"', '\'', ':']).next()?;
    HASH_PREFIXES.iter().find_map(|prefix| front.find(prefix)).map(|start| front.len() - start)
}

/// Most issuers write a short name, `_` and 32 random letters or more. The ids of objects are shorter, or are in hex.
/// Telegram writes a bot's number and a colon.
fn token_front(before: &str, word: &str) -> Option<usize> {
    const SHORTEST: usize = 32;
    if word.starts_with("AA") && before.strip_suffix(':').is_some_and(|bot| bot.ends_with(|c: char| c.is_ascii_digit()))
    {
        return Some(0);
    }
    let name = before.strip_suffix('_')?.rsplit(|c: char| !c.is_ascii_lowercase() && c != '_').next()?;
    let is_id = name.is_empty() || ends_with_one_of(name, &["id", "req", "trace", "span", "msg"]);
    let is_random = word.len() >= SHORTEST && !word.contains('/') && word.contains(char::is_lowercase);
    (!is_id && is_random && looks::is_generated(word)).then_some(name.len() + 1)
}
