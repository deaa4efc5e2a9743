//! Finds the time in a log line.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

use super::clock::{Clock, MONTHS, epoch};

/// A time further into a text line than this is part of the message.
const HEAD_BYTES: usize = 120;

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("valid regex")
}

static DATED: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/. ](?:\d\d?|[a-z]{3})[-/. ]\d{4}|[a-z]{3} \d\d?, \d{4}";
    regex(&format!(
        r"\b(?:{date})[t :_]\d\d?:\d\d(?::\d\d(?:[.,]\d{{1,9}})?)?(?: [ap]m\b)?(?:z| ?[-+]\d\d:?\d\d\b| utc\b| gmt\b)?"
    ))
});
/// Syslog's and ctime's `Jun 14 15:16:01`, the latter with a year at its end.
static SYSLOG: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(r"\b({}) +(\d\d?) (\d\d:\d\d:\d\d(?:\.\d{{1,9}})?)(?: ((?:19|20)\d\d)\b)?", MONTHS.join("|")))
});
static EPOCH: LazyLock<Regex> = LazyLock::new(|| regex(r"^\[?(1\d{9}(?:\.\d+|\d{3}|\d{6}|\d{9})?)\b"));
static JSON_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#""(?i-u:@?timestamp|time|ts|@?t|date|datetime|asctime|timeMillis|_time)"\s*:\s*(?:"([^"]+)"|([0-9.eE+]+))"#,
    )
    .expect("valid regex")
});

/// `Ok(None)` for a line with no time. `near` supplies the year where a format has none.
pub(super) fn find(line: &str, clock: &mut Clock, near: Timestamp) -> anyhow::Result<Option<Timestamp>> {
    if line.starts_with('{')
        && let Some(field) = JSON_FIELD.captures(line).and_then(|found| found.get(1).or(found.get(2)))
    {
        return clock.read(field.as_str()).map(Some);
    }
    let head = &line[..line.floor_char_boundary(HEAD_BYTES)];
    if let Some(found) = EPOCH.captures(head) {
        return Ok(epoch(&found[1]));
    }
    let dated = DATED.find(head);
    let before = &head[..dated.map_or(head.len(), |found| found.start())];
    let Some(found) = SYSLOG.captures(before) else { return dated.map(|found| clock.read(found.as_str())).transpose() };
    let mut in_year = |year: i16| clock.read(&format!("{} {} {year} {}", &found[1], &found[2], &found[3]));
    if let Some(year) = found.get(4) {
        return in_year(year.as_str().parse()?).map(Some);
    }
    let year = jiff::tz::Offset::UTC.to_datetime(near).year();
    Ok((year - 1..=year + 1).filter_map(|year| in_year(year).ok()).min_by_key(|time| time.duration_since(near).abs()))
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
            "1772620865000 started",
        ];
        let mut clock = Clock::new(&Config::default()).unwrap();
        let near = "2026-01-01T00:00:00Z".parse().unwrap();
        for line in lines {
            assert_eq!(find(line, &mut clock, near).unwrap().unwrap().to_string(), "2026-03-04T10:41:05Z", "{line}");
        }
        assert_eq!(find("\tat Main.run(Main.java:12)", &mut clock, near).unwrap(), None);
    }
}
