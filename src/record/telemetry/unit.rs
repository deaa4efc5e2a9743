//! The unit that a metric's name gives, and amounts as a person would write them.

use serde::{Deserialize, Serialize};

use crate::record::figures::written;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Unit {
    #[default]
    Unknown,
    /// So many seconds.
    Time(f64),
    /// So many bytes.
    Size(f64),
    Percent,
    Cores,
}

impl Unit {
    pub(crate) const MILLISECONDS: Self = Self::Time(1e-3);

    /// `words` are in lower case, with a space between them.
    pub(crate) fn named_in(words: &str) -> Self {
        let of_word = |word| match word {
            "percent" | "pct" | "percentage" => Some(Self::Percent),
            "seconds" | "secs" => Some(Self::Time(1.0)),
            "ms" | "msec" | "millis" | "milliseconds" => Some(Self::MILLISECONDS),
            "us" | "micros" | "microseconds" => Some(Self::Time(1e-6)),
            "ns" | "nanos" | "nanoseconds" => Some(Self::Time(1e-9)),
            "bytes" => Some(Self::Size(1.0)),
            "kb" => Some(Self::Size(1e3)),
            "mb" => Some(Self::Size(1e6)),
            "gb" => Some(Self::Size(1e9)),
            "cores" => Some(Self::Cores),
            _ => None,
        };
        words.rsplit(' ').find_map(of_word).unwrap_or_default()
    }

    /// Whether an amount may be written in a larger or a smaller unit than the series has.
    pub(crate) fn has_multiples(self) -> bool {
        matches!(self, Self::Time(_) | Self::Size(_))
    }

    /// "1.1 s" for 1118 milliseconds, with this many significant digits or all that stand before the point.
    pub(crate) fn amount(self, value: f64, digits: i32) -> Option<String> {
        let (base, scales): (f64, &[(f64, &str)]) = match self {
            Self::Unknown => return None,
            Self::Percent => return Some(format!("{}%", written(value, digits))),
            Self::Cores => (value, &[(1.0, "cores")]),
            Self::Time(seconds) => (value * seconds, &[(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]),
            Self::Size(bytes) => (value * bytes, &[(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B")]),
        };
        let fits = |(scale, _): &&(f64, &str)| base.abs() >= *scale || base == 0.0 && *scale == 1.0;
        let (scale, symbol) = scales.iter().find(fits).or(scales.last())?;
        Some(format!("{} {symbol}", written(base / scale, digits)))
    }

    /// Two amounts, as short as they can be without looking equal. `None` if the unit is unknown.
    pub(crate) fn pair(self, before: f64, during: f64) -> Option<(String, String)> {
        let both = |digits| self.amount(before, digits).zip(self.amount(during, digits));
        (if self.has_multiples() { 2 } else { 3 }..8).filter_map(both).find(|(a, b)| a != b).or_else(|| both(3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_written_in_the_unit_that_suits_their_size() {
        let cases = [
            ("latency ms", 95.2, 1118.0, "95 ms", "1.1 s"),
            ("latency seconds", 0.000_38, 0.25, "380 µs", "250 ms"),
            ("memory bytes", 444_596_224.0, 1.2e9, "445 MB", "1.2 GB"),
            ("disk used percent", 99.96, 100.0, "99.96%", "100%"),
        ];
        for (name, before, during, first, second) in cases {
            assert_eq!(Unit::named_in(name).pair(before, during), Some((first.into(), second.into())));
        }
        assert_eq!(Unit::named_in("latency").pair(1.0, 2.0), None);
    }
}
