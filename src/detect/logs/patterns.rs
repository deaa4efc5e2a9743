//! Sorts log lines into patterns: lines that one logging statement wrote, whatever values they carry.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt};

use super::one_offs;
use crate::{
    config::Pattern,
    detect::thresholds::WARNING,
    record::LogLine,
    text::{LINE_BYTES, shape_of_line, skeleton},
};

/// Complaints that share this much of their words differ only in a value, if there are several like that.
const ALIKE: f64 = 0.7;
const VARIANTS: usize = 3;
/// A log with more patterns than this has free text in its lines.
const MOST_PATTERNS: usize = 10_000;
/// Keeps the comparing linear in a log of random words.
const COMPARED: usize = 16;

/// Lines of one pattern, by their place in the log.
pub(crate) struct Group {
    /// 1 for an error, less for a warning, and 0 for lines that complain of nothing.
    pub(crate) gravity: f64,
    /// The HTTP status of its lines, if that is 400 or more.
    pub(crate) status: Option<u16>,
    pub(crate) lines: Vec<u32>,
}

/// `is_notable` says whether a line names a known kind of fault, a start or a stop.
pub(crate) fn group(lines: &[LogLine], is_notable: impl Fn(&str) -> bool) -> Vec<Group> {
    if let Some(groups) = group_by_shape(lines, 0..lines.len() as u32, MOST_PATTERNS) {
        return groups;
    }
    let (kept, pools) = one_offs::pool(lines, is_notable);
    group_by_shape(lines, kept.into_iter(), usize::MAX).into_iter().flatten().chain(pools).collect()
}

/// Gives `None` as soon as the lines at these places have more than `most` shapes.
fn group_by_shape(lines: &[LogLine], chosen: impl Iterator<Item = u32>, most: usize) -> Option<Vec<Group>> {
    let mut places: HashMap<Vec<u8>, usize> = HashMap::new();
    let mut groups: Vec<(Vec<u8>, Group)> = Vec::new();
    let mut key = Vec::new();
    for at in chosen {
        let head = start_of(&lines[at as usize]);
        let status = skeleton(head.as_bytes(), &mut key);
        let place = places.get(&key).copied().unwrap_or_else(|| {
            places.insert(key.clone(), groups.len());
            groups.push((key.clone(), Group::like(head, status)));
            groups.len() - 1
        });
        if groups.len() > most {
            return None;
        }
        let (_, group) = &mut groups[place];
        group.lines.push(at);
    }
    Some(merge_variants(groups))
}

impl Group {
    /// With no lines yet.
    pub(super) fn like(line: &str, status: Option<u16>) -> Self {
        Self { gravity: gravity(line).max(gravity_of_status(status)), status, lines: Vec::new() }
    }
}

pub(super) fn start_of(line: &LogLine) -> &str {
    &line.text[..line.text.floor_char_boundary(LINE_BYTES)]
}

/// The same, as a list.
pub(crate) fn words_of_line(line: &str) -> Vec<String> {
    let mut shape = Vec::new();
    shape_of_line(line, &mut shape);
    String::from_utf8_lossy(&shape).split_ascii_whitespace().map(str::to_owned).collect()
}

/// The places of the lines of each pattern.
#[cfg(test)]
pub(crate) fn group_lines(lines: &[LogLine]) -> Vec<Vec<u32>> {
    group(lines, |_| false).into_iter().map(|group| group.lines).collect()
}

fn gravity_of_status(failed_with: Option<u16>) -> f64 {
    match failed_with {
        Some(500..) => 1.0,
        Some(_) => WARNING,
        None => 0.0,
    }
}

/// Patterns that may be one statement with different values.
struct Variants<'a> {
    /// The words of the first.
    words: Vec<&'a [u8]>,
    members: Vec<Group>,
}

impl Variants<'_> {
    fn is_like(&self, words: &[&[u8]], group: &Group) -> bool {
        let shared = words.iter().filter(|word| self.words.contains(word)).count();
        let longer = words.len().max(self.words.len());
        self.members[0].gravity == group.gravity && shared as f64 >= ALIKE * longer as f64
    }
}

/// Joins complaints whose value is made of words, as in "no price for green tea".
fn merge_variants(groups: Vec<(Vec<u8>, Group)>) -> Vec<Group> {
    let (keys, groups): (Vec<Vec<u8>>, Vec<Group>) = groups.into_iter().unzip();
    let mut clusters: Vec<Variants<'_>> = Vec::new();
    let mut by_opening = HashMap::<Vec<&[u8]>, Vec<usize>>::new();
    let mut merged = Vec::new();
    for (key, group) in keys.iter().zip(groups) {
        if group.gravity == 0.0 || group.status.is_some() {
            merged.push(group);
            continue;
        }
        let words: Vec<&[u8]> = key.trim_ascii_end().split(|byte| *byte == b' ').collect();
        let near = by_opening.entry(words.iter().take(2).copied().collect()).or_default();
        match near.iter().rev().take(COMPARED).find(|at| clusters[**at].is_like(&words, &group)) {
            Some(at) => clusters[*at].members.push(group),
            None => {
                near.push(clusters.len());
                clusters.push(Variants { words, members: vec![group] });
            }
        }
    }
    for Variants { members, .. } in clusters {
        if members.len() < VARIANTS {
            merged.extend(members);
        } else {
            merged.push(Group {
                gravity: members[0].gravity,
                status: None,
                lines: members.into_iter().flat_map(|group| group.lines).collect(),
            });
        }
    }
    merged
}

/// 1 for an error, less for a warning, and otherwise 0. A stated level outranks the words of the message.
fn gravity(text: &str) -> f64 {
    static LEVEL: LazyLock<regex::Regex> = LazyLock::new(|| {
        let names = "trace|debug|info|note|notice|warn|warning|error|err|severe|fatal|crit|critical|panic|emerg";
        let upper = names.to_uppercase() + "|INF|WRN|FTL";
        Pattern::built_in(&format!(
            r#"\b(?-i:{upper})\b|[\[<](?:{names})[\]>]|(?:level|severity|lvl)\\?"?\s*[=:]\s*\\?"?(?:{names})\b"#
        ))
    });
    static TROUBLE: LazyLock<regex::Regex> = LazyLock::new(|| {
        Pattern::built_in(
            r"\b(?:error|fail(?:ed|ure)|fatal|panic|refused|timed out|out of memory|killed|warning)\b|exception\b",
        )
    });
    // klog's and logcat's letters, and pino's numbers.
    static SHORT: LazyLock<regex::Regex> = LazyLock::new(|| {
        Pattern::built_in(
            r#"(?-i:(?:^|Z )([IWEF])\d{4} |^\[([DIWEC]) \d|"s":"([DIWEF])"|^[\d:. -]{20,} ([VDIWEF]) )|"level":([1-6])0\b"#,
        )
    });
    if let Some([level]) = SHORT.captures(text).map(|found| found.extract().1) {
        return match level {
            "E" | "F" | "C" | "5" | "6" => 1.0,
            "W" | "4" => WARNING,
            _ => 0.0,
        };
    }
    let Some(level) = LEVEL.find(text) else { return if TROUBLE.is_match(text) { WARNING } else { 0.0 } };
    let level = level.as_str().trim_end_matches([']', '>']).to_ascii_lowercase();
    let is = |names: &[&str]| names.iter().any(|name| level.ends_with(name));
    if is(&["trace", "debug", "info", "inf", "note", "notice"]) {
        0.0
    } else if is(&["warn", "warning", "wrn"]) {
        WARNING
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stated_level_outranks_the_words_of_the_message() {
        let cases = [
            ("10:00 ERROR no route", 1.0),
            (r#"{"level":"warn","msg":"slow"}"#, WARNING),
            ("[Sun Dec 04] [error] child died", 1.0),
            ("10:00 INFO retried after error", 0.0),
            ("level=info msg=\"0 failed\"", 0.0),
            ("kernel: Out of memory: Killed process", WARNING),
            ("GET /info 200", 0.0),
            ("E0304 10:41:05.1 1 a.go:7] lost lease", 1.0),
            (r#"{"level":40,"msg":"slow"}"#, WARNING),
        ];
        for (line, expected) in cases {
            assert_eq!(gravity(line), expected, "{line}");
        }
    }

    #[test]
    fn values_of_any_length_make_no_new_pattern_and_another_exception_does() {
        let lines = [
            "WARN no stock of item rice in store east",
            "WARN no stock of item brown rice in store west",
            "WARN no stock of item long grain rice in store east",
            "Mon Jun 1 INFO sent 3 KB to a.example in 5 ms",
            "Tue Jul 2 INFO sent 1.5 MB to b.example in 2 s",
            "ERROR request failed: java.io.IOException",
            "ERROR request failed: java.lang.OutOfMemoryError",
        ];
        let mut found = Vec::from_iter(
            group(&lines.map(|text| LogLine::new(Default::default(), text)), |_| false)
                .into_iter()
                .map(|group| group.lines),
        );
        found.sort();
        assert_eq!(found, [vec![0, 1, 2], vec![3, 4], vec![5], vec![6]]);
    }

    #[test]
    fn a_status_is_found_in_common_formats_and_no_other_number_is_one() {
        let cases = [
            (r#"192.0.2.1 - - [04/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 502 157"#, Some(502)),
            (r#"192.0.2.1 - - [04/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 503"#, None),
            (r#"{"path":"/a","status":503,"bytes":404}"#, Some(503)),
            (r#"{"log":"{\"statusCode\":500}"}"#, Some(500)),
            ("level=info method=GET http.status_code=429", Some(429)),
            ("INFO POST /orders 500 12 ms", Some(500)),
            ("web shop/a 0/0/1/-1/2 503 212 - - SC--", Some(503)),
            ("INFO wrote 500 rows to /var/a.csv 512 bytes", None),
        ];
        for (line, status) in cases {
            assert_eq!(group(&[LogLine::new(Default::default(), line)], |_| false)[0].status, status, "{line}");
        }
    }
}
