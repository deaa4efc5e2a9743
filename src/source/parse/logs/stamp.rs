//! Finds the time in a log line.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use jiff::{Timestamp, fmt::strtime::BrokenDownTime};
use regex::{Captures, Regex};

use crate::{
    config::DateOrder,
    source::{
        parse::{
            clock::{Clock, epoch},
            written::MONTHS,
        },
        pattern::regex,
    },
};

/// A time further into a text line than this is part of the message.
const HEAD_BYTES: usize = 120;

static DATED: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/. ](?:\d\d?|[a-z]{3})[-/. ]\d{4}|[a-z]{3} \d\d?, \d{4}";
    regex(&format!(
        r"(?i-u)\b(?:{date})(?:(?:[t :_]|,? |,? @ )\d\d?:\d\d(?::\d\d(?:[.,]\d{{1,9}})?)?|-\d\d\.\d\d\.\d\d(?:\.\d{{1,9}})?)(?: [ap]m\b)?(?:z| ?[-+]\d\d:?\d\d\b| utc\b| gmt\b)?"
    ))
});
/// Syslog's and ctime's `Jun 14 15:16:01`, the latter with a year at its end.
static SYSLOG: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(r"(?i-u)\b({}) +(\d\d?) (\d\d:\d\d:\d\d(?:\.\d{{1,9}})?)(?: ((?:19|20)\d\d)\b)?", MONTHS.join("|")))
});
static EPOCH: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?i-u)(?:^\[?|\b(?:time|ts|timestamp)="?)(1\d{9}(?:\.\d+|\d{3}|\d{6}|\d{9})?)\b"#));
/// Logcat's `03-17 16:13:38` and klog's `E0317 16:13:38`.
static YEARLESS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)^(?:[iwef](\d\d)|(\d\d)-)(\d\d) (\d\d:\d\d:\d\d(?:\.\d{1,9})?)"));
/// A year of two digits, first or last: Spark's `26/03/04 10:41:05`, or `4-Mar-26 10:41:05`.
static SHORT_YEAR: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i-u)\b(\d\d?)([-/.])(\d\d?|[a-z]{3})[-/.](\d\d),?[ t](\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?: [ap]m\b)?(?:z\b| utc\b| gmt\b)?)",
    )
});
/// A date with nothing between its parts, at the start of a line: `20260304T104105Z`, or Hadoop's `260304 104105`.
static COMPACT: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:(\d\d)(\d\d)(\d\d)|(\d\d?):(\d\d?):(\d\d?))";
    regex(&format!(
        r"(?i-u)^\[?(?:[a-z]+ +|[iwef])?(?:20)?(\d\d)([01]\d)([0-3]\d)[ t_-] ?{time}((?:[.,:]\d{{1,9}})?z?)\b"
    ))
});
/// A time with no date, as Logback and Serilog write by default: `10:41:05.123` or `[10:41:05 INF]`.
static TIME_OF_DAY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)^(?:\[?[a-z]{3,7}\]? +)?\[?(\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?: [ap]m\b)?)"));
static JSON_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#""(?i-u:@?timestamp|time|ts|@?t|date|datetime|asctime|timeMillis|epochSecond|_time)"\s*:\s*(?:"([^"]+)"|([0-9.eE+]+))"#,
    )
});

pub(in crate::source) struct Stamps<'a> {
    pub(in crate::source) clock: &'a Clock,
    /// The user's own, which are tried first.
    pub(in crate::source) formats: &'a [String],
    /// Supplies the year where a format has none.
    pub(in crate::source) near: Timestamp,
}

impl Stamps<'_> {
    /// `Ok(None)` for a line with no time.
    pub(in crate::source) fn find(&self, line: &str) -> Result<Option<Timestamp>> {
        let head = &line[..line.floor_char_boundary(HEAD_BYTES)];
        let in_users_format = self.formats.iter().find_map(|format| self.formatted(format, head));
        if let Some(time) = in_users_format.or_else(|| leading_rfc_3339(head)) {
            return Ok(Some(time));
        }
        if let Some(field) = json_time(line) {
            return self.clock.read(field).map(Some);
        }
        // A time after a dot is the end of a rotated file's name.
        let dated = DATED.find_iter(head).find(|found| !head[..found.start()].ends_with('.'));
        // The first time in a line is its own, so one in another form counts if it stands before the full date.
        let before = &head[..dated.map_or(head.len(), |found| found.start())];
        if before.len() > 1
            && let Some(time) = self.without_full_date(before)
        {
            return time;
        }
        dated.map(|found| self.clock.read(found.as_str())).transpose()
    }

    /// The time that begins a line which has no date, on the day that brings it nearest to the incident.
    pub(super) fn time_of_day(&self, line: &str) -> Option<Timestamp> {
        let [time] = TIME_OF_DAY.captures(line)?.extract().1;
        let today = jiff::tz::Offset::UTC.to_datetime(self.near).date();
        let days = [today.yesterday(), Ok(today), today.tomorrow()].into_iter().flatten();
        let times = days.filter_map(|day| self.clock.read(&format!("{day} {time}")).ok());
        times.min_by_key(|time| time.duration_since(self.near).abs())
    }

    /// `None` if `text` has none of these forms. Otherwise, what the first form that it has gives.
    fn without_full_date(&self, text: &str) -> Option<Result<Option<Timestamp>>> {
        if let Some(found) = EPOCH.captures(text) {
            return Some(Ok(epoch(&found[1])));
        }
        if let Some(found) = YEARLESS.captures(text) {
            return Some(Ok(self.yearless(&found)));
        }
        if let Some(found) = SYSLOG.captures(text) {
            return Some(self.syslog(&found));
        }
        if let Some(found) = SHORT_YEAR.captures(text) {
            return Some(self.with_short_year(&found));
        }
        COMPACT.captures(text).map(|found| Ok(self.compact(&found)))
    }

    fn yearless(&self, found: &Captures<'_>) -> Option<Timestamp> {
        let (_, [month, day, time]) = found.extract();
        self.in_nearest_year(|year| self.clock.read(&format!("{year}-{month}-{day}T{time}")).ok())
    }

    fn syslog(&self, found: &Captures<'_>) -> Result<Option<Timestamp>> {
        let [month, day, time] = [1, 2, 3].map(|group| &found[group]);
        let in_year = |year: i16| self.clock.read(&format!("{month} {day} {year} {time}"));
        match found.get(4) {
            Some(year) => in_year(year.as_str().parse()?).map(Some),
            None => Ok(self.in_nearest_year(|year| in_year(year).ok())),
        }
    }

    fn compact(&self, found: &Captures<'_>) -> Option<Timestamp> {
        let (_, [year, month, day, hour, minute, second, rest]) = found.extract();
        let rest = rest.strip_prefix(':').map_or(rest.to_owned(), |millis| format!(".{millis:0>3}"));
        self.clock.read(&format!("20{year}/{month}/{day} {hour}:{minute:0>2}:{second:0>2}{rest}")).ok()
    }

    /// Any part of such a date could be its year. The reading that lies near the incident counts, if only one does.
    fn with_short_year(&self, found: &Captures<'_>) -> Result<Option<Timestamp>> {
        const YEAR_SECONDS: i64 = 365 * 86_400;
        let (_, [first, mark, middle, last, time]) = found.extract();
        let order = self.clock.order();
        let has_month_name = middle.len() == 3;
        let year_first = (first.len() == 2).then_some([first, middle, last]);
        let day_first = (order != Some(DateOrder::Mdy) || has_month_name).then_some([last, middle, first]);
        // Nobody writes the month first with dots.
        let month_first = (order != Some(DateOrder::Dmy) && mark != ".").then_some([last, first, middle]);

        let instant = |[year, month, day]: [&str; 3]| self.clock.read(&format!("20{year}/{month}/{day} {time}")).ok();
        let distance = |time: &Timestamp| time.duration_since(self.near).as_secs().abs();
        let mut times = Vec::from_iter([year_first, day_first, month_first].into_iter().flatten().filter_map(instant));
        times.sort_by_key(distance);
        times.dedup();
        if let [nearest, next, ..] = &times[..] {
            let clearly_further = (8 * distance(nearest)).min(distance(nearest) + YEAR_SECONDS);
            if distance(next) < clearly_further {
                bail!(
                    "`{first}{mark}{middle}{mark}{last}` could have the day or the month first. Pass --date-order dmy or --date-order mdy"
                );
            }
        }
        Ok(times.first().copied())
    }

    fn in_nearest_year(&self, in_year: impl Fn(i16) -> Option<Timestamp>) -> Option<Timestamp> {
        let year = jiff::tz::Offset::UTC.to_datetime(self.near).year();
        (year - 1..=year + 1).filter_map(in_year).min_by_key(|time| time.duration_since(self.near).abs())
    }

    /// The first word or bracket at which `format` fits.
    fn formatted(&self, format: &str, head: &str) -> Option<Timestamp> {
        let mut starts = [0].into_iter().chain(head.match_indices([' ', '[', '"', '=']).map(|(at, _)| at + 1));
        let (parts, _) = starts.find_map(|at| BrokenDownTime::parse_prefix(format, &head[at..]).ok())?;
        let in_year = |year| {
            let date = jiff::civil::Date::new(year, parts.month()?, parts.day()?).ok()?;
            self.clock.instant(date.to_datetime(parts.to_time().ok()?), parts.offset()).ok()
        };
        match (parts.timestamp(), parts.year()) {
            (Some(time), _) => Some(time),
            (None, Some(year)) => in_year(year),
            (None, None) => self.in_nearest_year(in_year),
        }
    }
}

/// The commonest case, without a regular expression.
fn leading_rfc_3339(head: &str) -> Option<Timestamp> {
    let (word, _) = head.split_once(' ')?;
    if word.as_bytes().get(10) == Some(&b'T') { word.parse().ok() } else { None }
}

/// The value of a JSON line's time field, which is a string or a number.
fn json_time(line: &str) -> Option<&str> {
    if !line.starts_with('{') {
        return None;
    }
    let found = JSON_FIELD.captures(line)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn common_log_formats_give_their_time() {
        let lines = [
            "2026-03-04T10:41:05Z WARN slow",
            "[2026-03-04 10:41:05,000] ERROR x",
            "ERROR 2026/03/04 11:41:05 +0100 x",
            r#"{"msg":"due 2020-01-01T00:00:00Z","ts":1772620865.0}"#,
            r#"level=warn time="2026-03-04T10:41:05Z" msg=x"#,
            r#"127.0.0.1 - - [04/Mar/2026:10:41:05 +0000] "GET /""#,
            "Mar  4 10:41:05 host sshd[1]: expires 2030-01-01 00:00:00",
            "[Wed Mar 04 10:41:05 2026] [error] x",
            r#"{"instant":{"epochSecond":1772620865,"nanoOfSecond":0},"level":"INFO"}"#,
            "1772620865000 started",
            "ts=1772620865 level=info",
            "E0304 10:41:05.000000 1 main.go:7] x",
            "03-04 10:41:05.000  17  23 D Tag: x",
            "api.log.2026-03-05_00:00:00 2026-03-04 10:41:05 INFO x",
            "node-7 [04|03 104105] in the user's format",
            "26/03/04 10:41:05 INFO Executor: x",
            "[3/4/26 10:41:05 AM] x",
            "04.03.26 10:41:05 x",
            "04-Mar-26 10:41:05 x",
            "260304 104105 148 INFO dfs: x",
            "260304 10:41:05 [Note] x",
            "I20260304 10:41:05.000000 1 a.cc:7] x",
            "20260304T104105Z x",
            "20260304-10:41:5:0|Step|x",
            "2026-03-04-10.41.05.000000 x",
            "Mar 4, 2026 @ 10:41:05.000 x",
        ];
        let clock = Clock::new(&Config::default()).unwrap();
        let near = "2026-03-05T00:00:00Z".parse().unwrap();
        let stamps = Stamps { clock: &clock, formats: &["%d|%m %H%M%S".into()], near };
        for line in lines {
            assert_eq!(stamps.find(line).unwrap().unwrap().to_string(), "2026-03-04T10:41:05Z", "{line}");
        }
        assert_eq!(stamps.find("\tat Main.run(Main.java:12)").unwrap(), None);
        let far = Stamps { near: "2026-12-01T00:00:00Z".parse().unwrap(), ..stamps };
        assert!(far.find("03/04/26 10:41:05 x").unwrap_err().to_string().contains("--date-order"));
    }
}
