//! Reads the durations that the lines of one log pattern state, and compares them as a latency.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    config::Pattern,
    detect::{
        buckets, episode,
        episode::{Episode, MIN_POINTS},
        statistics::{median, quantile, slowdown_multiple},
        thresholds::{FELT_MS, MOVED, SUSTAINED},
        time::timestamp,
    },
    record::{Detail, Finding, LogLine, Points, Signal, Unit, Window},
    text::{LINE_BYTES, clip},
};

/// Of a longer pattern, this many lines are read, evenly spread.
const SAMPLE: usize = 600;

/// A number after a word for a duration, or before a unit of time.
static DURATION: LazyLock<Regex> = LazyLock::new(|| {
    let key = r#"(?:duration|latency|elapsed|took|(?:request|response)[_.]?time|\btime|\brt)_?(ms|millis)?"?[=: ]+"?"#;
    Pattern::built_in(&format!(
        r"(?:{key}|[ =(\x22])(\d{{1,7}}(?:\.\d+)?) ?(ms|us|ns|s|secs?|seconds|milliseconds)?(?:[ ,;)\x22}}]|$)"
    ))
});

/// The duration in a line, and its unit if that is stated.
fn stated(line: &str) -> Option<(f64, Unit)> {
    let line = clip(line, LINE_BYTES).lines().next()?;
    let mut from = 0;
    while let Some(found) = DURATION.captures_at(line, from) {
        let whole = found.get(0)?;
        let number = found.get(2)?;
        let has_key = number.start() - whole.start() > 1;
        // The unit follows the number, or ends the key, as in `took_ms`.
        let unit_name = found.get(3).or(found.get(1)).map(|unit| unit.as_str().to_lowercase());
        let unit = match unit_name.as_deref() {
            Some("s" | "sec") => Unit::Time(1.0),
            unit => Unit::named_in(unit.unwrap_or_default()),
        };
        match (number.as_str().parse::<f64>().ok()?, unit) {
            (value, Unit::Time(seconds)) => return Some((value * seconds * 1000.0, Unit::MILLISECONDS)),
            (value, _) if has_key => return Some((value, Unit::Unknown)),
            _ => from = number.end(),
        }
    }
    None
}

/// The times and the durations of the last of these lines, which are in order of time.
pub(crate) fn last_stated(lines: &[&LogLine]) -> Points {
    let last = &lines[lines.len().saturating_sub(SAMPLE)..];
    last.iter().filter_map(|line| Some((line.time, stated(&line.text)?.0))).collect()
}

/// The durations of one pattern, in order of time.
pub(crate) struct Durations<'a> {
    lines: Vec<&'a LogLine>,
    values: Vec<f64>,
    unit: Unit,
}

impl<'a> Durations<'a> {
    /// `None` unless the pattern is common and states a duration.
    pub(crate) fn new(pattern: &[&'a LogLine]) -> Option<Self> {
        let (_, unit) = stated(&pattern.get(MIN_POINTS)?.text)?;
        let mut sample: Vec<&LogLine> = pattern.iter().copied().step_by(pattern.len().div_ceil(SAMPLE)).collect();
        sample.sort_by_key(|line| line.time);
        let read = |line: &'a LogLine| {
            let (value, own_unit) = stated(&line.text)?;
            (own_unit == unit).then_some((line, value))
        };
        let (lines, values) = sample.into_iter().filter_map(read).unzip();
        Some(Self { lines, values, unit })
    }

    fn noise_multiple(&self, usual: f64, level: f64, spread: f64) -> f64 {
        let felt = if self.unit == Unit::Unknown { f64::MIN_POSITIVE } else { FELT_MS };
        slowdown_multiple(usual, level, spread, felt)
    }

    pub(crate) fn episode(&self) -> Option<Episode> {
        let times: Vec<i64> = self.lines.iter().map(|line| line.time).collect();
        let multiple = |usual, level, spread, _| self.noise_multiple(usual, level, spread);
        episode::strongest_harm(&self.values, multiple)?.longer_than_a_pause(&times)
    }

    fn over_time(&self, window: Window) -> Points {
        let points: Points = self.lines.iter().map(|line| line.time).zip(self.values.iter().copied()).collect();
        buckets::summed_up(&points, window.onset.as_millisecond(), median)
    }

    /// `None` unless the durations grew. `quote` makes a line fit to be shown.
    pub(crate) fn finding(
        &self,
        component: &str,
        window: Window,
        quote: impl Fn(&LogLine) -> String,
    ) -> Option<Finding> {
        let onset = self.lines.partition_point(|line| line.time < window.onset.as_millisecond());
        let end = self.lines.partition_point(|line| line.time <= window.end.as_millisecond());
        if onset < SUSTAINED || end < onset + SUSTAINED {
            return None;
        }
        let mut earlier = self.values[..onset].to_vec();
        let before = median(&mut earlier);
        let during = median(&mut self.values[onset..end].to_vec());
        let multiple = self.noise_multiple(before, during, quantile(&mut earlier, 0.75) - before);
        let example = self.lines[onset + self.values[onset..end].iter().position(|value| *value >= during)?];
        (multiple > MOVED).then(|| Finding {
            component: component.to_owned(),
            signal: Signal::Latency,
            name: component.to_owned(),
            strength: multiple.log2(),
            surprise: 0.0,
            weight: 0.0,
            since: timestamp(example.time),
            detail: Detail::Durations {
                before,
                during,
                unit: self.unit,
                example: quote(example),
                over_time: self.over_time(window),
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_is_known_by_its_key_or_its_unit() {
        let cases = [
            ("10:40:01 INFO sent 12 rows in 1.5 s", Some((1500.0, Unit::MILLISECONDS))),
            ("LOG:  duration: 12.5 ms  statement: SELECT 1", Some((12.5, Unit::MILLISECONDS))),
            (r#"{"time":1772620865000,"took_ms":41}"#, Some((41.0, Unit::MILLISECONDS))),
            ("status: 200 len: 1893 time: 0.24", Some((0.24, Unit::Unknown))),
            ("time=10:40:01 sent 12 messages", None),
        ];
        for (line, expected) in cases {
            assert_eq!(stated(line), expected, "{line}");
        }
    }
}
