//! What a value looks like: something generated, a password, a word of a message, or a stand-in.

use super::text::is_one_of;

/// What messages and settings say after the name of a secret.
const MESSAGE_WORDS: &str = "\
    true false yes no none null nil undefined unset empty on off ok enabled disabled required optional missing \
    invalid valid expired revoked incorrect wrong bad malformed mismatch unknown unauthorized forbidden denied \
    rejected refused failed failure error success succeeded accepted changed updated rotated timeout eof not \
    cannot can could must should does is was has the a an for to from in of and or with without too unable \
    unexpected permission context connection authentication authorization access user password token secret \
    flag option argument command called header provided given supplied open read get post dial rpc \
    basic bearer oauth ldap oidc include omit same-origin";

pub(super) fn is_message_word(value: &str) -> bool {
    let word = value.trim_end_matches(['.', ',', ':', ';', '!']);
    MESSAGE_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Letters alone, in one case after the first.
pub(super) fn is_plain_word(value: &str) -> bool {
    const LONGEST_WORD: usize = 15;
    let word = value.trim_end_matches(['.', ',', ':', ';', '!']);
    let is_lower_case = word.chars().skip(1).all(|c| c.is_ascii_lowercase() || c == '\'');
    let is_one_case = is_lower_case || word.chars().all(|c| c.is_ascii_uppercase());
    word.len() <= LONGEST_WORD && word.starts_with(|c: char| c.is_ascii_alphabetic()) && is_one_case
}

/// Such as `***`, `${DB_PASSWORD}`, `$1` or `<nil>`.
pub(super) fn is_stand_in(value: &str) -> bool {
    let is_variable = |name: &str| {
        let name = name.trim_matches(['{', '}', '(', ')']);
        let is_parameter = name.len() <= 2;
        is_parameter || name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    let is_bracketed_word = |inside: &str| is_message_word(inside.trim_end_matches('>')) || inside == "set";
    value.chars().all(|c| "*?.-<>{}[]()|,:=".contains(c))
        || is_one_of(value, &["null", "nil", "none", "true", "false", "undefined", "%s"])
        || value.strip_prefix('$').is_some_and(is_variable)
        || value.strip_prefix('<').is_some_and(is_bracketed_word)
}

/// Whether it has a long stretch that no person would type. A UUID has none.
pub(super) fn is_generated(value: &str) -> bool {
    const SHORTEST: usize = 14;
    let is_mixed = |part: &str| part.len() >= SHORTEST && changes_of_kind(part) >= 4 && !is_camel_case(part);
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    // In base64 the signs belong to the value, and in a path or a name they divide it.
    let is_base64 = has_both_cases && value.len() >= 20 && changes_of_kind(value) * 5 >= value.len() * 2;
    is_base64 || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_mixed)
}

/// How often a digit or a letter follows one of another kind or case.
fn changes_of_kind(value: &str) -> usize {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let is_change = |pair: &&[u8]| pair.iter().all(u8::is_ascii_alphanumeric) && kind(pair[0]) != kind(pair[1]);
    value.as_bytes().windows(2).filter(is_change).count()
}

/// Whether most of it is words, as in `OAuth2AuthenticationException`.
fn is_camel_case(part: &str) -> bool {
    let words = part.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() >= 3);
    part.contains(char::is_uppercase) && words.map(str::len).sum::<usize>() * 5 >= part.len() * 3
}

/// Letters with digits or signs, which are no address, path, setting or time.
pub(super) fn is_like_a_password(value: &str) -> bool {
    const SHORTEST: usize = 6;
    let value = value.trim_end_matches(['.', ',']);
    let has_upper_case = value.contains(char::is_uppercase);
    let is_address = !has_upper_case && value.contains(['.', '/', '_']);
    let is_label = value.trim_end_matches('=').contains(['=', ':', '(']) || value.starts_with(['/', '-']);
    let is_mixed = value.contains(|c: char| c.is_ascii_digit() || "@#$%^&*".contains(c));
    let has_letters = value.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    value.len() >= SHORTEST && is_mixed && has_letters && !is_address && !is_label
}

pub(super) fn is_number(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit())
}
