//! Reads plain text, reStructuredText and AsciiDoc, which share their paragraphs and differ in little that matters
//! here.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    cutter::{Cutter, TERM},
    parsed::Parsed,
};

/// A line that tells a tool something and a reader nothing: a directive with no prose, a label, an attribute, a
/// comment.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"\s*\.\. (_.*:|[\w:-]+::( \S+)?)",
        r"\s*:[\w-]+:( \S+)?",
        r"(include|ifdef|ifndef|endif|image)::\S*\[.*\]",
        r"\[.*\]",
        r"//.*",
        r"\+|--",
    ];
    Regex::new(&format!("^(?:{})$", kinds.join("|"))).expect("valid regex")
});
static PREFIXED_HEADING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(={1,6}|#{1,6}) +(\S.*)$").expect("valid regex"));
static LIST_MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\s*([-*]|\d+[.)]|#?\.) +").expect("valid regex"));

/// The character of a line that is nothing but one character, over and over.
fn rule(line: &str) -> Option<char> {
    let first = line.chars().next().filter(|first| "=-~^*#+\"'`._".contains(*first))?;
    (line.len() >= 3 && line.chars().all(|other| other == first)).then_some(first)
}

struct Reader<'a> {
    source: &'a str,
    cutter: Cutter<'a>,
    paragraph: Option<Range<usize>>,
    /// The rules that have stood under headings. The order in which they first come gives their levels.
    underlines: Vec<char>,
    /// The line that will end the present block of commands.
    fence: Option<&'a str>,
}

pub(super) fn parse(source: &str) -> Parsed {
    let mut reader =
        Reader { source, cutter: Cutter::new(source), paragraph: None, underlines: Vec::new(), fence: None };
    let mut lines = source.split_inclusive('\n').peekable();
    let mut start = 0;
    while let Some(line) = lines.next() {
        let next = lines.peek().map_or("", |next| next.trim_end());
        let is_underlined = reader.take(start, line.trim_end(), next);
        start += line.len();
        if is_underlined {
            start += lines.next().map_or(0, str::len);
        }
    }
    reader.end_paragraph();
    reader.cutter.parsed
}

impl<'a> Reader<'a> {
    /// Reads `line`, and says whether it is a heading that `next` underlines.
    fn take(&mut self, start: usize, line: &'a str, next: &str) -> bool {
        if self.fence == Some(line) {
            self.fence = None;
            self.end_paragraph();
        } else if line.is_empty() {
            self.end_paragraph();
        } else if self.fence.is_some() {
            self.extend(start..start + line.len());
        } else if line.starts_with("```") || rule(line).is_some() || MARKUP.is_match(line) {
            self.end_paragraph();
            self.fence = self.fence_opened_by(line, start);
        } else if let Some(level) = self.level_of_underlined(line, next) {
            self.cutter.heading(level, line.trim().trim_matches('`'));
            return true;
        } else {
            self.take_prose(start, line, next);
        }
        false
    }

    /// The line that will close the block of commands which `line` opens, if it opens one. A rule of dashes may also
    /// be mere decoration, over a heading or between two parts.
    fn fence_opened_by(&self, line: &'a str, start: usize) -> Option<&'a str> {
        let mut following = self.source[start..].lines().skip(1).map(str::trim_end);
        let is_decoration = following.next().is_none_or(str::is_empty) || following.next() == Some(line);
        match rule(line) {
            _ if line.starts_with("```") => Some("```"),
            Some('-' | '.') if line.len() == 4 || !is_decoration => Some(line),
            _ => None,
        }
    }

    fn level_of_underlined(&mut self, line: &str, next: &str) -> Option<usize> {
        let underline = rule(next)?;
        let is_about_as_long = next.len().abs_diff(line.chars().count()) <= 3;
        // A longer rule after a colon opens a block of commands instead.
        let is_longer = next.len() > line.len() && !line.ends_with(':');
        if self.paragraph.is_some() || !(is_about_as_long || is_longer) {
            return None;
        }
        if !self.underlines.contains(&underline) {
            self.underlines.push(underline);
        }
        self.underlines.iter().position(|known| *known == underline).map(|place| place + 1)
    }

    fn take_prose(&mut self, start: usize, line: &str, next: &str) {
        let term = line.strip_suffix("::").filter(|_| !next.is_empty() && !line.trim_start().starts_with(".. "));
        if let Some((_, [marks, title])) = PREFIXED_HEADING.captures(line).map(|found| found.extract()) {
            self.end_paragraph();
            self.cutter.heading(marks.len(), title);
        } else if let Some(term) = term {
            self.end_paragraph();
            self.cutter.heading(TERM, term.trim());
        } else if let Some(marker) = LIST_MARKER.find(line) {
            self.end_paragraph();
            self.extend(start + marker.end()..start + line.len());
        } else {
            self.extend(start..start + line.len());
        }
    }

    fn extend(&mut self, line: Range<usize>) {
        self.paragraph.get_or_insert(line.clone()).end = line.end;
    }

    fn end_paragraph(&mut self) {
        if let Some(paragraph) = self.paragraph.take() {
            self.cutter.block(paragraph.start, &self.source[paragraph]);
        }
    }
}
