//! What both shapes of table need: the time of each row, and the file's decimal mark.

use anyhow::Result;

use super::header::TIME_NAMES;
use crate::{
    source::parse::{
        clock::Clock,
        number::Decimal,
        table::{Row, Table, column},
    },
    text::letters,
};

/// The first cell of a row that sums up the others.
const TOTALS: [&str; 8] = ["total", "totals", "sum", "mean", "average", "avg", "min", "max"];
/// The rows that decide on the decimal mark.
const SAMPLE_ROWS: usize = 1000;

pub(super) struct Reader<'a> {
    pub(super) table: &'a Table<'a>,
    time: usize,
    /// Set where the date and the time of day have a column each.
    date: Option<usize>,
    pub(super) decimal: Decimal,
    pub(super) clock: &'a mut Clock,
}

impl<'a> Reader<'a> {
    pub(super) fn new(table: &'a Table<'a>, text: &str, clock: &'a mut Clock) -> Self {
        let time = column(&table.header, &TIME_NAMES).unwrap_or(0);
        let date = column(&table.header, &["date"]).filter(|date| *date != time);
        let mut reader = Self { table, time, date, decimal: decimal_mark(table, text, time), clock };
        reader.learn_date_order();
        reader
    }

    pub(super) fn columns_without_times(&self) -> impl Iterator<Item = usize> {
        (0..self.table.header.len()).filter(|at| *at != self.time && Some(*at) != self.date)
    }

    /// The text of a row's time.
    fn stamp(&self, row: &Row) -> String {
        let time = row.cell(self.time);
        match self.date {
            Some(date) if is_time_of_day(time) => format!("{} {time}", row.cell(date)),
            _ => time.to_owned(),
        }
    }

    fn learn_date_order(&mut self) {
        let stamps = self.table.rows().map_while(Result::ok).map(|row| self.stamp(&row));
        // A time that begins with four digits is a year or an epoch time, and has no order to learn.
        let unsettled = stamps.take_while(|stamp| !stamp.bytes().take(4).all(|byte| byte.is_ascii_digit()));
        self.clock.learn_order(unsettled.collect::<Vec<_>>());
    }

    /// `None` for a row of units or totals, a remark below the table, or the start of a row that is being written.
    pub(super) fn time_of(&self, row: &Row) -> Result<Option<i64>> {
        if row.width() > self.table.header.len() {
            let problem = format!(
                "it has {} cells, but the header has {}. Put quotes around a cell that holds the separator",
                row.width(),
                self.table.header.len()
            );
            return Err(self.table.error_at(row, problem));
        }
        let stamp = self.stamp(row);
        match self.clock.read(&stamp) {
            Ok(time) => Ok(Some(time.as_millisecond())),
            Err(_) if holds_no_points(row, &stamp) || self.table.breaks_off_in(row) => Ok(None),
            Err(error) => Err(self.table.error_at(row, error)),
        }
    }
}

fn is_time_of_day(cell: &str) -> bool {
    cell.len() <= "12:00:00.000 PM".len() && cell.contains(':')
}

fn holds_no_points(row: &Row, stamp: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_total = TOTALS.contains(&letters(row.cell(0)).as_str());
    let is_units = stamp.is_empty() && (0..row.width()).all(|at| !row.cell(at).contains(is_digit));
    let is_remark = row.width() == 1 && !stamp.starts_with(is_digit);
    is_total || is_units || is_remark
}

/// The mark that most cells show.
fn decimal_mark(table: &Table<'_>, text: &str, time: usize) -> Decimal {
    // A comma gets into a cell only under another separator, or in quotes.
    let body = text.split_once('\n').map_or("", |(_, body)| body);
    if !body.contains(if table.separator == b',' { '"' } else { ',' }) {
        return Decimal::Point;
    }
    let mut points = 0;
    let mut commas = 0;
    for row in table.rows().map_while(Result::ok).take(SAMPLE_ROWS) {
        for at in (0..table.header.len()).filter(|at| *at != time) {
            match Decimal::shown_by(row.cell(at)) {
                Some(Decimal::Comma) => commas += 1,
                Some(_) => points += 1,
                None => {}
            }
        }
    }
    match (points, commas) {
        (0, 0) => Decimal::Unknown,
        _ if commas > points => Decimal::Comma,
        _ => Decimal::Point,
    }
}
