//! When a quote may be cited.

use crate::record::{Document, ProbeStatus};

/// Why a quote cannot be cited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum QuoteError {
    #[error("the quote is too short to show anything")]
    Trivial,
    #[error("the quote is not one unbroken span of the source")]
    NotASpan,
    #[error("the quote starts or ends inside a word or a number")]
    SplitsToken,
    #[error("the quote only repeats the query")]
    Echo,
    #[error("the source is blind, so it shows nothing")]
    Blind,
}

const MIN_WORDS: usize = 2;
const MIN_LETTERS: usize = 6;

pub(crate) fn check(quote: &str, document: &Document) -> Result<(), QuoteError> {
    let text = &document.raw_output;
    if is_trivial(quote) {
        return Err(QuoteError::Trivial);
    }
    if !text.contains(quote) {
        return Err(QuoteError::NotASpan);
    }
    if !text.match_indices(quote).any(|(at, _)| is_boundary(text, at) && is_boundary(text, at + quote.len())) {
        return Err(QuoteError::SplitsToken);
    }
    if document.status == ProbeStatus::Blind {
        return Err(QuoteError::Blind);
    }
    if document.probe.as_ref().is_some_and(|probe| probe.to_string().to_lowercase().contains(&quote.to_lowercase())) {
        return Err(QuoteError::Echo);
    }
    Ok(())
}

pub(crate) fn is_trivial(quote: &str) -> bool {
    let words = quote.split(|c: char| !is_word(c)).filter(|word| !word.is_empty());
    // Scripts without spaces have one long "word" to a sentence.
    let unspaced = quote.chars().filter(|c| is_unspaced(*c)).count();
    words.count() + unspaced < MIN_WORDS || quote.chars().filter(|c| c.is_alphanumeric()).count() < MIN_LETTERS
}

fn is_unspaced(c: char) -> bool {
    c.is_alphabetic() && c >= '\u{2e80}'
}

fn is_word(c: char) -> bool {
    (c.is_alphanumeric() && !is_unspaced(c)) || c == '_'
}

/// Whether a cut at `at` leaves whole tokens. `450.5`, `-5`, `10:40` and `order-api` are one token each.
fn is_boundary(text: &str, at: usize) -> bool {
    let mut before = text[..at].chars().rev();
    let mut after = text[at..].chars();
    let (Some(left), Some(right)) = (before.next(), after.next()) else { return true };
    let joins = |a: Option<char>, mark: char, b: Option<char>| match (a, mark, b) {
        (Some(a), '.' | ',' | ':', Some(b)) => a.is_ascii_digit() && b.is_ascii_digit(),
        (Some(a), '-', Some(b)) if is_word(a) => is_word(b),
        _ => false,
    };
    let signed = matches!(left, '-' | '.') && right.is_ascii_digit();
    !((is_word(left) && is_word(right))
        || signed
        || joins(before.next(), left, Some(right))
        || joins(Some(left), right, after.next()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Probe, Tool};

    fn verdict(quote: &str, text: &str) -> Result<(), QuoteError> {
        check(quote, &Document::new(Tool::Logs, ProbeStatus::Found, text.into()))
    }

    #[test]
    fn a_quote_ends_on_token_boundaries() {
        assert_eq!(verdict("lag=450", "a lag=450, rising"), Ok(()));
        assert_eq!(verdict("lag=450", "lag=4500 then lag=450."), Ok(()));
        for text in ["lag=4500", "lag=450.5", "lag=450,000", "flag=450", "max_lag=450", "max-lag=450", "lag=450ms"] {
            assert_eq!(verdict("lag=450", text), Err(QuoteError::SplitsToken), "{text}");
        }
        for text in ["-5 degrees", "0.5 degrees", "10:5 degrees"] {
            assert_eq!(verdict("5 degrees", text), Err(QuoteError::SplitsToken), "{text}");
        }
    }

    #[test]
    fn a_stitched_or_trivial_quote_is_refused() {
        assert_eq!(verdict("disk is full", "disk is not full"), Err(QuoteError::NotASpan));
        for quote in ["", "  ", "is", "database", "a b"] {
            assert_eq!(verdict(quote, "a b database is  full"), Err(QuoteError::Trivial), "{quote}");
        }
        assert_eq!(verdict("数据库连接超时", "错误数据库连接超时了"), Ok(()));
    }

    #[test]
    fn an_echo_of_the_query_and_a_blind_source_are_not_evidence() {
        let mut document = Document::new(Tool::Changes, ProbeStatus::Found, "changes to cart: one deploy".into());
        document.probe = Some(Probe::Changes { component: "cart".into() });
        assert_eq!(check("changes to cart", &document), Err(QuoteError::Echo));
        assert_eq!(check("one deploy", &document), Ok(()));
        document.status = ProbeStatus::Blind;
        assert_eq!(check("one deploy", &document), Err(QuoteError::Blind));
    }
}
