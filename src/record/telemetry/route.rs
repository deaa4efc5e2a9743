//! Takes the ids out of a route or an operation, so that requests of one kind have one name.

use std::borrow::Cow;

const SEPARATORS: [char; 6] = ['/', ' ', '?', '=', '&', ':'];

/// `GET /v2/orders/17` gives `GET /v2/orders/*`.
pub(crate) fn without_ids(name: &str) -> Cow<'_, str> {
    if !name.split(SEPARATORS).any(is_id) {
        return name.into();
    }
    let mut plain = String::new();
    for piece in name.split_inclusive(SEPARATORS) {
        let part = piece.trim_end_matches(SEPARATORS);
        plain.push_str(if is_id(part) { "*" } else { part });
        plain.push_str(&piece[part.len()..]);
    }
    plain.into()
}

/// A number, or a word with more digits than a name has. `v2`, `oauth2` and `sha256` are names.
fn is_id(part: &str) -> bool {
    const MOST_IN_A_NAME: usize = 3;
    let digits = part.bytes().filter(u8::is_ascii_digit).count();
    let is_versioned_name = part.contains('.') && part.starts_with(char::is_alphabetic);
    let ends_in_a_number = part
        .rsplit(['-', '_'])
        .next()
        .is_some_and(|last| last.parse::<u64>().is_ok() && (last == part || last.len() > 1));
    ends_in_a_number || digits > MOST_IN_A_NAME && !is_versioned_name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_go_and_names_stay() {
        assert_eq!(without_ids("GET /v2/orders/17/items?sku=AB-12"), "GET /v2/orders/*/items?sku=*");
        assert_eq!(without_ids("load 0b9c1f2e-77aa-4c1d-9e0f-aa12bb34cc5d"), "load *");
        for name in ["POST /oauth2/token", "sha256", "acme.v2024.Orders/Get"] {
            assert_eq!(without_ids(name), name);
        }
    }
}
