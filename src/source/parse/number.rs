//! Reads a metric's cell: decimal commas, thousands separators and units.

use anyhow::{Result, anyhow, bail};

use crate::{record::Unit, text::clip};

/// A cell that is a number, though it is not known which.
#[derive(Debug, thiserror::Error)]
#[error("the comma in `{0}` could mark decimals or thousands. Export the values unformatted")]
pub(in crate::source) struct UnclearComma(String);

/// The decimal mark of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::source) enum Decimal {
    Point,
    Comma,
    /// No cell tells, so `1,234` cannot be read.
    Unknown,
}

const MISSING: [&str; 13] =
    ["", "-", "–", "—", "?", "null", "nil", "none", "na", "n/a", "#n/a", "undefined", "no data"];

/// `cell` is in lower case.
fn is_missing(cell: &str) -> bool {
    let is_formula_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    let is_not_finite = matches!(cell.trim_start_matches(['+', '-']), "nan" | "inf" | "infinity" | "∞");
    is_formula_error || is_not_finite || MISSING.contains(&cell)
}

/// Whether a character may stand between thousands, whatever the decimal mark is.
fn is_grouping(c: char) -> bool {
    matches!(c, ' ' | '\'' | '’' | '\u{a0}' | '\u{202f}')
}

/// The digits of a cell, and the unit after them.
fn split(cell: &str) -> (&str, &str) {
    let exponent = |at: usize| cell[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    let numeric = |(at, c): (usize, char)| {
        c.is_ascii_digit()
            || matches!(c, '.' | ',' | '-' | '+' | '−')
            || is_grouping(c)
            || (matches!(c, 'e' | 'E') && exponent(at))
    };
    let end = cell.char_indices().find(|found| !numeric(*found)).map_or(cell.len(), |(at, _)| at);
    (cell[..end].trim_end(), &cell[end..])
}

impl Decimal {
    /// The mark that this cell proves, if it proves one.
    pub(in crate::source) fn shown_by(cell: &str) -> Option<Self> {
        let digits = split(cell).0.trim_start_matches(['-', '+', '−']);
        let (at, mark) = digits.rmatch_indices(['.', ',']).next()?;
        let (mark, other) = match mark {
            "." => (Self::Point, Self::Comma),
            _ => (Self::Comma, Self::Point),
        };
        let whole = &digits[..at];
        let fraction = &digits[at + 1..];
        // A number has one decimal mark, so a mark that comes twice separates thousands.
        if whole.contains(&digits[at..=at]) {
            return Some(other);
        }
        let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        (!could_group).then_some(mark)
    }

    /// The value in base units (seconds, bytes), or NaN if it is missing.
    #[inline]
    pub(in crate::source) fn read(self, cell: &str) -> Result<f64> {
        match cell.parse() {
            Ok(value) if self != Self::Comma => Ok(value),
            _ => self.read_formatted(cell),
        }
    }

    /// The value in the unit that its column's name states, if the cell has one of that kind.
    #[inline]
    pub(in crate::source) fn read_in(self, named: Unit, cell: &str) -> Result<f64> {
        let value = self.read(cell)?;
        Ok(match named {
            Unit::Time(seconds) if seconds_in(split(cell).1).is_some() => value / seconds,
            Unit::Size(bytes) if split(cell).1.contains('B') => value / bytes,
            _ => value,
        })
    }

    fn read_formatted(self, cell: &str) -> Result<f64> {
        let lower = cell.to_lowercase();
        if is_missing(&lower) {
            return Ok(f64::NAN);
        }
        if let Ok(flag) = lower.parse::<bool>() {
            return Ok(f64::from(u8::from(flag)));
        }
        let (digits, unit) = split(cell);
        let digits: String =
            digits.chars().filter(|c| !is_grouping(*c)).map(|c| if c == '−' { '-' } else { c }).collect();
        let digits = match self {
            Self::Unknown if digits.contains(',') => {
                bail!(UnclearComma(cell.to_owned()))
            }
            Self::Comma if Self::shown_by(cell) != Some(Self::Point) => digits.replace('.', "").replace(',', "."),
            _ if Self::shown_by(cell) == Some(Self::Comma) => digits.replace('.', "").replace(',', "."),
            _ => digits.replace(',', ""),
        };
        let value = digits.parse::<f64>().ok().zip(scale(unit)).map(|(number, scale)| number * scale);
        value.ok_or_else(|| anyhow!("`{}` is not a number", clip(cell, 40)))
    }
}

fn seconds_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "s" | "sec" => 1.0,
        "ns" => 1e-9,
        "µs" | "μs" | "us" => 1e-6,
        "ms" => 1e-3,
        "min" | "mins" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        "d" | "day" | "days" => 86_400.0,
        _ => return None,
    })
}

/// What one of this unit is in base units. `None` for a unit that is not known.
fn scale(unit: &str) -> Option<f64> {
    match unit {
        "" | "%" => Some(1.0),
        "m" => Some(1e-3),
        "Mil" => Some(1e6),
        "Bil" => Some(1e9),
        _ => seconds_in(unit).or_else(|| scale_of_count(unit)),
    }
}

/// For a count of something, perhaps with a prefix and by the second, such as `KiB` or `K req/s`.
fn scale_of_count(unit: &str) -> Option<f64> {
    const COUNTED: [&str; 17] =
        ["", "B", "b", "bit", "bps", "Bps", "ops", "req", "reqps", "rps", "c", "p", "io", "rd", "wr", "msg", "cores"];
    let (scale, rest) = split_prefix(unit);
    COUNTED.contains(&rest.trim().trim_end_matches("/s")).then_some(scale)
}

/// What a prefix such as `k` or `Mi` multiplies by, and the unit after it.
fn split_prefix(unit: &str) -> (f64, &str) {
    let power = match unit.as_bytes().first() {
        Some(b'k' | b'K') => 1,
        Some(b'M') => 2,
        Some(b'G') => 3,
        Some(b'T') => 4,
        Some(b'P') => 5,
        _ => return (1.0, unit),
    };
    match unit[1..].strip_prefix('i') {
        Some(rest) => (1024_f64.powi(power), rest),
        None => (1000_f64.powi(power), &unit[1..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_is_scaled_by_its_own_unit() {
        let cases = [
            ("980 ms", 0.98),
            ("1.02 s", 1.02),
            ("2 min", 120.0),
            ("1.5 KiB", 1536.0),
            ("2 MB/s", 2e6),
            ("21.6%", 21.6),
            ("1.2K req/s", 1200.0),
            ("1,234.5", 1234.5),
            ("1 234", 1234.0),
            ("−3", -3.0),
            ("1e3", 1000.0),
            ("TRUE", 1.0),
        ];
        for (cell, value) in cases {
            assert!((Decimal::Point.read(cell).unwrap() - value).abs() < 1e-9, "{cell}");
        }
        for cell in ["", "NaN", "+Inf", "N/A", "null", "#DIV/0!"] {
            assert!(!Decimal::Comma.read(cell).unwrap().is_finite(), "{cell}");
        }
        assert!(Decimal::Point.read("12 apples").is_err());
    }

    #[test]
    fn a_comma_is_read_by_what_the_file_shows() {
        assert_eq!(Decimal::shown_by("21,6"), Some(Decimal::Comma));
        assert_eq!(Decimal::shown_by("1.234.567"), Some(Decimal::Comma));
        assert_eq!(Decimal::shown_by("1,234.5"), Some(Decimal::Point));
        assert_eq!(Decimal::shown_by("1,234"), None);
        assert_eq!(Decimal::Comma.read("1.234").unwrap(), 1234.0);
        assert_eq!(Decimal::Comma.read("1,234").unwrap(), 1.234);
        assert!(Decimal::Unknown.read("1,234").is_err());
    }
}
