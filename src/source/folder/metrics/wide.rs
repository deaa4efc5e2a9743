//! Reads a table with a column for each series, on every core.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::{
    column::{Column, Order},
    reader::Reader,
};
use crate::{
    record::Unit,
    source::{
        folder::name,
        parse::{number::UnclearComma, table::Row},
    },
    text::some_of,
};

/// About what a core's cache holds.
const BATCH_CELLS: usize = 60_000;
/// With fewer, the time goes into finding each column's end in memory.
const MIN_BATCH_ROWS: usize = 32;
const MAX_BATCH_ROWS: usize = 4096;
/// Columns that one core fills together.
const STRIP: usize = 32;

/// The values of one column, in the order of the rows.
struct Cells {
    column: usize,
    unit: Unit,
    values: Vec<f64>,
    /// About the first cell that is no number.
    error: Option<anyhow::Error>,
    /// Its first unreadable cell is a number all the same, so the column is no text.
    has_unclear_comma: bool,
}

impl Cells {
    #[inline]
    fn add(&mut self, row: &Row, reader: &Reader<'_>) {
        match reader.decimal.read_in(self.unit, row.cell(self.column)) {
            Ok(value) => self.values.push(value),
            Err(error) => {
                self.has_unclear_comma |= self.error.is_none() && error.is::<UnclearComma>();
                let name = &reader.table.header[self.column];
                self.error.get_or_insert_with(|| reader.table.error_at(row, format!("column `{name}`: {error}")));
                self.values.push(f64::NAN);
            }
        }
    }
}

pub(super) fn read(reader: &Reader<'_>, notes: &mut Vec<String>) -> Result<Vec<Column>> {
    let mut all = empty_columns(reader);
    let mut times = fill(&mut all, reader)?;
    reader.clock.unfold(&mut times);
    let order = Order::of(&times);
    let columns = columns_of_numbers(all, &order, reader, notes)?;
    let repeats = times.len() - order.times.len();
    if repeats > 0 {
        notes.push(format!("{repeats} rows repeat a time; the last value for each time was used."));
    }
    Ok(columns)
}

fn empty_columns(reader: &Reader<'_>) -> Vec<Cells> {
    let table = reader.table;
    // Every cell takes a byte or more, which bounds this where lines are short.
    let rows = (table.lines() + 1).min(table.bytes() / table.header.len());
    let empty = |column: usize| Cells {
        column,
        unit: name::unit(&table.header[column]),
        values: Vec::with_capacity(rows),
        error: None,
        has_unclear_comma: false,
    };
    reader.columns_without_times().filter(|at| !table.header[*at].is_empty()).map(empty).collect()
}

/// Reads every row into `columns`, and gives the rows' times.
fn fill(columns: &mut [Cells], reader: &Reader<'_>) -> Result<Vec<i64>> {
    let batch_rows = BATCH_CELLS.div_ceil(reader.table.header.len()).clamp(MIN_BATCH_ROWS, MAX_BATCH_ROWS);
    let mut rows = reader.table.rows();
    let mut times = Vec::new();
    let mut next_batch = || -> Result<Vec<Row>> {
        let mut batch = Vec::new();
        while batch.len() < batch_rows
            && let Some(row) = rows.next().transpose()?
        {
            if let Some(time) = reader.time_of(&row)? {
                times.push(time);
                batch.push(row);
            }
        }
        Ok(batch)
    };
    // One core splits the next rows while the others read the numbers of the last.
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let (next, ()) = rayon::join(&mut next_batch, || add_batch(&batch, columns, reader));
        batch = next?;
    }
    Ok(times)
}

fn add_batch(batch: &[Row], columns: &mut [Cells], reader: &Reader<'_>) {
    columns.par_chunks_mut(STRIP).for_each(|strip| {
        for row in batch {
            for cells in strip.iter_mut() {
                cells.add(row, reader);
            }
        }
    });
}

/// A column of text is skipped. One that mixes text and numbers, or whose commas cannot be read, is an error.
fn columns_of_numbers(
    all: Vec<Cells>,
    order: &Order,
    reader: &Reader<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    let mut skipped = Vec::new();
    let mut seen = HashSet::new();
    for Cells { column, values, error, has_unclear_comma, .. } in all {
        let name = reader.table.header[column].to_owned();
        if let Some(error) = error {
            if values.iter().any(|value| value.is_finite()) || has_unclear_comma {
                return Err(error);
            }
            skipped.push(name);
        } else if seen.insert(name.clone()) {
            columns.push(Column { name, times: order.times.clone(), values: order.apply(values) });
        } else {
            bail!("two columns are named `{name}`. Give each series its own name");
        }
    }
    if !skipped.is_empty() {
        notes.push(format!("Skipped, with text and no numbers: {}.", some_of(&skipped, 5)));
    }
    Ok(columns)
}
