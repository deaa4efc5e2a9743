//! Finds the header of a table of metrics.

use csv::StringRecord;

use crate::{
    source::parse::{
        clock::epoch,
        table::{Table, column},
    },
    text::letters,
};

pub(in crate::source::folder) const TIME_NAMES: [&str; 8] =
    ["time", "timestamp", "datetime", "ts", "date", "timeutc", "timestamputc", "epoch"];

/// Its header names a time column or, failing that, stands above a row that begins with a time.
pub(super) fn find_table(text: &str) -> Option<Table<'_>> {
    Table::find(text, names_a_time).or_else(|| Table::find(text, is_above_times))
}

/// A title such as `Date,4 March` names a time too, but it holds a time itself or has the true header below it.
fn names_a_time(row: &StringRecord, next: Option<&StringRecord>) -> bool {
    let Some(at) = column(row, &TIME_NAMES) else { return false };
    let below = next.and_then(|next| next.get(at));
    let is_above_header = below.is_some_and(|cell| TIME_NAMES.contains(&letters(cell).as_str()));
    !is_above_header && !row.iter().any(looks_like_time)
}

fn is_above_times(row: &StringRecord, next: Option<&StringRecord>) -> bool {
    !looks_like_time(&row[0]) && next.is_some_and(|next| next.len() > 1 && looks_like_time(&next[0]))
}

fn looks_like_time(cell: &str) -> bool {
    let cell = cell.trim();
    let is_written = cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.matches(['-', '/', ':']).count() >= 2
        && !cell.contains('_');
    is_written || epoch(cell).is_some()
}
