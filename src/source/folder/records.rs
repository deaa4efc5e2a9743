//! Reads the small tables: who calls whom, what was changed, and the labels of cases.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use regex::{Regex, RegexBuilder};

use super::metrics::TIME_NAMES;
use crate::{
    record::Change,
    source::parse::{
        clock::Clock,
        table::{Row, Table, column},
    },
};

/// The table with a column for each list of accepted names, and where those columns are. `None` for an empty file.
fn table<'a, const N: usize>(text: &'a str, names: [&[&str]; N]) -> Result<Option<(Table<'a>, [usize; N])>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let Some(found) = Table::with_columns(text, names) else {
        bail!("found no header with the columns `{}`. Add it as the first line", names.map(|names| names[0]).join(","));
    };
    Ok(Some(found))
}

/// The rows, without remarks that fill only the first cell.
fn rows(table: &Table<'_>) -> Result<Vec<Row>> {
    let is_remark = |row: &Row| row.width() == 1 && !row.cell(0).starts_with(|c: char| c.is_ascii_digit());
    table.rows().filter(|row| !row.as_ref().is_ok_and(is_remark)).collect()
}

pub(super) fn calls(text: &str) -> Result<Vec<(String, String)>> {
    let names: [&[&str]; 2] =
        [&["caller", "source", "from", "client"], &["callee", "target", "destination", "to", "server"]];
    let Some((table, [caller, callee])) = table(text, names)? else { return Ok(Vec::new()) };
    let edge = |row: &Row| match (row.cell(caller), row.cell(callee)) {
        ("", _) | (_, "") => Err(table.error_at(row, "a call needs both a caller and a callee")),
        (caller, callee) => Ok((caller.to_owned(), callee.to_owned())),
    };
    rows(&table)?.iter().map(edge).collect()
}

pub(super) fn changes(text: &str, clock: &mut Clock) -> Result<Vec<Change>> {
    let names: [&[&str]; 3] =
        [&TIME_NAMES, &["component", "service"], &["description", "change", "summary", "message"]];
    let Some((table, [time, component, description])) = table(text, names)? else { return Ok(Vec::new()) };
    let rows = rows(&table)?;
    clock.learn_order(rows.iter().map(|row| row.cell(time)));
    let change = |row: &Row| {
        if row.cell(component).is_empty() {
            return Err(table.error_at(row, "the change names no component"));
        }
        // People type commas into a last column without quoting it.
        let end = if description + 1 == table.header.len() { row.width() } else { description + 1 };
        let words: Vec<&str> = (description..end).map(|at| row.cell(at)).collect();
        let time = clock.read(row.cell(time)).map_err(|error| table.error_at(row, error))?;
        Ok(Change::new(time, row.cell(component), &words.join(&format!("{} ", char::from(table.separator)))))
    };
    rows.iter().map(change).collect()
}

/// What a labelled case is known to be. Any part may be empty.
#[derive(Clone, Default)]
pub(crate) struct Label {
    pub(crate) component: String,
    pub(crate) fault: String,
    /// What the words of a right reason match.
    pub(crate) reason: Option<Regex>,
}

/// The label of each case.
pub(crate) fn labels(text: &str) -> Result<BTreeMap<String, Label>> {
    let Some((table, [case, component])) = table(text, [&["case"], &["component"]])? else {
        return Ok(BTreeMap::new());
    };
    let fault = column(&table.header, &["fault"]);
    let reason = column(&table.header, &["reason"]);
    let mut labels = BTreeMap::new();
    for row in table.rows() {
        let row = row?;
        let fault = fault.map_or("", |at| row.cell(at)).to_lowercase();
        let pattern = reason.map(|at| row.cell(at)).filter(|pattern| !pattern.is_empty());
        let reason = pattern.map(|pattern| RegexBuilder::new(pattern).case_insensitive(true).build()).transpose();
        let reason = reason.map_err(|_| table.error_at(&row, "the reason is not a regular expression"))?;
        labels.insert(row.cell(case).into(), Label { component: row.cell(component).into(), fault, reason });
    }
    Ok(labels)
}
