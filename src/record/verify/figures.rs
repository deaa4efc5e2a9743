//! Figures in sentences: how they are written, and whether quotes back them.

use std::sync::LazyLock;

use regex::Regex;

/// A date, or digits with their sign, decimals and clock separators.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<figure>\d{4}-\d\d-\d\d)T?|(?<named>[\p{L}_]-?)?(?<number>-?\d+(?:[.,:]\d+)*)").expect("valid regex")
});

struct Figure<'a> {
    digits: &'a str,
    /// Part of a name, like the 99 of `p99`, which is no evidence for "99% of requests".
    in_name: bool,
}

fn figures(text: &str) -> impl Iterator<Item = Figure<'_>> {
    FIGURE.captures_iter(text).filter_map(|found| {
        let number = found.name("figure").or(found.name("number"))?;
        // The dash of a range such as 3-5 is no sign.
        let ranged = text[..number.start()].ends_with(|c: char| c.is_ascii_digit());
        let digits = if ranged { number.as_str().trim_start_matches('-') } else { number.as_str() };
        Some(Figure { digits, in_name: found.name("named").is_some() })
    })
}

/// The figures that are amounts, not parts of names.
pub(crate) fn amounts(text: &str) -> impl Iterator<Item = &str> {
    figures(text).filter(|figure| !figure.in_name).map(|figure| figure.digits)
}

/// The first figure of `text` that stands in none of `quotes`.
pub(crate) fn unsupported<'a, 'q>(text: &'a str, quotes: impl IntoIterator<Item = &'q str>) -> Option<&'a str> {
    let quoted: Vec<Figure<'_>> = quotes.into_iter().flat_map(figures).collect();
    let backs = |given: &Figure<'_>, used: &Figure<'_>| {
        let clock_without_seconds = used.digits.contains(':')
            && given.digits.strip_prefix(used.digits).is_some_and(|rest| rest.starts_with(':'));
        (given.digits == used.digits || clock_without_seconds) && (used.in_name || !given.in_name)
    };
    figures(text).find(|used| !quoted.iter().any(|given| backs(given, used))).map(|used| used.digits)
}

/// Two levels with three significant digits, or as many more as it takes to tell them apart.
pub(crate) fn pair(before: f64, during: f64) -> (String, String) {
    let written = |digits| (written(before, digits), written(during, digits));
    (3..8).map(written).find(|(a, b)| a != b).unwrap_or_else(|| written(3))
}

pub(crate) fn written(value: f64, digits: i32) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }
    if !(1e-6..1e15).contains(&size) {
        return format!("{value:.*e}", digits as usize - 1);
    }
    let scales = [(1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")];
    let (_, scale, suffix) = scales.into_iter().find(|(from, ..)| size >= *from).unwrap_or((0.0, 1.0, ""));
    let decimals = (digits - 1 - (size / scale).log10().floor() as i32).max(0) as usize;
    let text = format!("{:.decimals$}", value / scale);
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_must_stand_in_a_quote() {
        let quote = ["api-2_latency-p99 baseline=30.1 incident=450 drift=-7 since=2026-03-04T10:40:00Z"];
        for text in ["from 30.1 to 450ms", "p99 on api-2", "at 10:40 on 2026-03-04", "by -7", "30.1-450", "no figure"] {
            assert_eq!(unsupported(text, quote), None, "{text}");
        }
        for (text, figure) in
            [("to 45", "45"), ("30 units", "30"), ("99% failed", "99"), ("40 pods", "40"), ("by 7", "7")]
        {
            assert_eq!(unsupported(text, quote), Some(figure), "{text}");
        }
        assert_eq!(unsupported("up x15", quote), Some("15"));
    }

    #[test]
    fn levels_are_short_but_never_look_equal() {
        assert_eq!(pair(30.12, 94.0), ("30.1".into(), "94".into()));
        assert_eq!(pair(444_596_224.0, 1.2e9), ("445M".into(), "1.2G".into()));
        assert_eq!(pair(100.0, 99.96), ("100".into(), "99.96".into()));
        assert_eq!(pair(0.0, 0.004_961), ("0".into(), "0.00496".into()));
    }
}
