//! Finds the table in a CSV file: its separator, and its header below any title.

use anyhow::{Result, anyhow};
use csv::{ReaderBuilder, StringRecord};

use super::clock::Clock;
use crate::text::each_letter;

/// A header further down than this is not looked for.
const TITLE_ROWS: usize = 30;
/// A separator shows within this much of the text.
const TOP_BYTES: usize = 1 << 20;

pub(in crate::source) struct Table<'a> {
    text: &'a str,
    pub(in crate::source) separator: u8,
    pub(in crate::source) header: StringRecord,
    /// The number of rows up to and including the header.
    skip: usize,
}

pub(in crate::source) fn column(header: &StringRecord, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.iter().position(|cell| each_letter(cell).eq(name.chars())))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> + '_ {
    let reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let is_blank = |row: &StringRecord| row.iter().all(|cell| cell.trim().is_empty());
    reader.into_records().filter(move |row| !row.as_ref().is_ok_and(is_blank))
}

impl<'a> Table<'a> {
    /// The table whose header is the first row for which `is_header(row, next_row)` holds, under any separator.
    pub(in crate::source) fn find(
        text: &'a str,
        is_header: impl Fn(&StringRecord, Option<&StringRecord>) -> bool,
    ) -> Option<Self> {
        let top = &text.as_bytes()[..text.len().min(TOP_BYTES)];
        let separators = [b',', b';', b'\t', b'|'].into_iter().filter(|separator| top.contains(separator));
        let candidates = separators.filter_map(|separator| Self::find_under(separator, text, &is_header));
        // The separator that gives the most columns is the true one, and the first of several that give as many.
        candidates.min_by_key(|table| std::cmp::Reverse(table.header.len()))
    }

    /// The table that has a column for each list of accepted names, and where those columns are.
    pub(in crate::source) fn with_columns<const N: usize>(
        text: &'a str,
        names: [&[&str]; N],
    ) -> Option<(Self, [usize; N])> {
        let table = Self::find(text, |row, _| names.iter().all(|names| column(row, names).is_some()))?;
        let columns = names.map(|names| column(&table.header, names).unwrap_or_default());
        Some((table, columns))
    }

    fn find_under(
        separator: u8,
        text: &'a str,
        is_header: impl Fn(&StringRecord, Option<&StringRecord>) -> bool,
    ) -> Option<Self> {
        let mut top = rows(text, separator).map_while(Result::ok).take(TITLE_ROWS).enumerate().peekable();
        while let Some((at, header)) = top.next() {
            if header.len() > 1 && is_header(&header, top.peek().map(|(_, row)| row)) {
                let header = header.iter().map(|cell| unquoted(cell.trim())).collect();
                return Some(Self { text, separator, header, skip: at + 1 });
            }
        }
        None
    }

    /// The rows below the header, without comments and repeats of the header.
    pub(in crate::source) fn rows(&self) -> impl Iterator<Item = Result<Row>> + '_ {
        self.rows_and_comments().filter(|row| !row.as_ref().is_ok_and(|row| row.cell(0).starts_with('#')))
    }

    fn rows_and_comments(&self) -> impl Iterator<Item = Result<Row>> + '_ {
        let rows = rows(self.text, self.separator).skip(self.skip).map(|row| Ok(Row(row?)));
        let is_header = |row: &Row| self.header.iter().enumerate().all(|(at, name)| row.cell(at) == name);
        rows.filter(move |row| !row.as_ref().is_ok_and(is_header))
    }

    /// The rows of a table of log entries. Splunk may put the message first, and a message may begin with `#`.
    pub(in crate::source) fn records(&self) -> impl Iterator<Item = Result<Row>> + '_ {
        let has_text_first = self.header.get(0).is_some_and(|name| name.eq_ignore_ascii_case("_raw"));
        let is_filler = move |row: &Row| {
            let is_comment = row.cell(0).starts_with('#') && !(has_text_first && row.0.len() == self.header.len());
            is_comment || row.width() == 1 || self.is_cut_off(row)
        };
        let advice = "it has more cells than the header. Put quotes around a cell that holds the separator";
        let records = self.rows_and_comments().filter(move |row| !row.as_ref().is_ok_and(is_filler));
        records.map(move |row| match row? {
            row if row.width() > self.header.len() => Err(self.error_at(&row, advice)),
            row => Ok(row),
        })
    }

    pub(in crate::source) fn learn_date_order(&self, column: usize, clock: &mut Clock) {
        let stamps = self.rows().map_while(Result::ok).map(|row| row.cell(column).to_owned());
        // A date that begins with its year has no order to learn, so the search ends there.
        clock.learn_order(stamps.take_while(|stamp| stamp.get(4..5) != Some("-")));
    }

    pub(in crate::source) fn lines(&self) -> usize {
        self.text.lines().count()
    }

    pub(in crate::source) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Whether the text ends within the first cell of `row`, as that of a file does while it is being written.
    pub(in crate::source) fn breaks_off_in(&self, row: &Row) -> bool {
        row.0.len() == 1 && self.text.rsplit('\n').next() == Some(&row.0[0])
    }

    /// Whether the text ends before `row` has all its cells.
    pub(in crate::source) fn is_cut_off(&self, row: &Row) -> bool {
        let start = row.start();
        row.0.len() < self.header.len() && !self.text[start..].trim_start().contains('\n')
    }

    /// Names the line of `row` in an error.
    pub(in crate::source) fn error_at(&self, row: &Row, problem: impl std::fmt::Display) -> anyhow::Error {
        // The reader's own line count is off after blank lines and with CRLF.
        let start = row.start();
        let blank = self.text[start..].len() - self.text[start..].trim_start_matches(['\r', '\n']).len();
        anyhow!("line {}: {problem}", self.text[..start + blank].matches('\n').count() + 1)
    }
}

/// How a cell starts that a spreadsheet would take for a formula.
pub(in crate::source) const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// A space after the separator hides a cell's quotes from the CSV reader, and an apostrophe marks a cell as text.
fn unquoted(cell: &str) -> &str {
    let cell = cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell);
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

pub(in crate::source) struct Row(StringRecord);

impl Row {
    /// Its offset in the text.
    fn start(&self) -> usize {
        self.0.position().map_or(0, |position| position.byte() as usize)
    }

    /// Empty past the end of a short row.
    pub(in crate::source) fn cell(&self, column: usize) -> &str {
        let cell = self.0.get(column).unwrap_or_default();
        // Most cells are plain numbers, which need no trimming.
        let is_bare = |end: Option<&u8>| end.is_some_and(u8::is_ascii_digit);
        if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) { cell } else { unquoted(cell.trim()) }
    }

    /// The number of cells up to the last one that holds something.
    pub(in crate::source) fn width(&self) -> usize {
        (0..self.0.len()).rfind(|column| !self.cell(*column).is_empty()).map_or(0, |column| column + 1)
    }
}
