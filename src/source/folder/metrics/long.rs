//! Reads a table in which each row says whose values it holds, as `time,series,value` and `time,host,cpu,memory` do.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::{
    column::{Column, Order},
    reader::Reader,
};
use crate::{
    config::Config,
    record::Unit,
    source::{
        folder::{name, points::check_series_count},
        parse::table::{Row, column},
    },
    text::letters,
};

/// A column that says whose values a row holds.
const OWNER_NAMES: [&str; 8] = ["component", "service", "servicename", "app", "pod", "host", "hostname", "node"];
/// The rows that show which columns hold numbers.
const SAMPLE_ROWS: usize = 100;

/// Where a row has its points.
pub(super) struct Layout {
    owner: Option<usize>,
    values: Vec<ValueColumn>,
}

struct ValueColumn {
    at: usize,
    /// The column that names the metric. Without one, the header does.
    named_by: Option<usize>,
}

impl Layout {
    /// `None` for a wide table.
    pub(super) fn of(reader: &Reader<'_>, config: &Config) -> Option<Self> {
        let header = &reader.table.header;
        let owner = column(header, &OWNER_NAMES);
        if let Some((name, value)) = column(header, &["series", "metric", "name"]).zip(column(header, &["value"])) {
            return Some(Self { owner, values: vec![ValueColumn { at: value, named_by: Some(name) }] });
        }
        let columns = columns_of_owner(reader, owner?, config)?;
        Some(Self { owner, values: columns.into_iter().map(|at| ValueColumn { at, named_by: None }).collect() })
    }
}

/// The columns of numbers in a table with a row for each time and owner. `None` if the owner is only a remark: it is
/// always the same, and the columns name their own components.
fn columns_of_owner(reader: &Reader<'_>, owner: usize, config: &Config) -> Option<Vec<usize>> {
    let rows = || reader.table.rows().map_while(Result::ok);
    let top: Vec<Row> = rows().take(SAMPLE_ROWS).collect();
    let has_numbers = |at: &usize| top.iter().any(|row| reader.decimal.read(row.cell(*at)).is_ok_and(f64::is_finite));
    let columns: Vec<usize> = reader.columns_without_times().filter(has_numbers).collect();
    if columns.contains(&owner) {
        return None;
    }
    let first_owner = top.first()?.cell(owner);
    let needs_an_owner = columns.iter().any(|at| !name::has_component(&reader.table.header[*at], config));
    let has_several_owners = || rows().any(|row| ![first_owner, ""].contains(&row.cell(owner)));
    (needs_an_owner || has_several_owners()).then_some(columns)
}

/// The points of one series, in the order of the rows.
struct Points {
    unit: Unit,
    times: Vec<i64>,
    values: Vec<f64>,
}

pub(super) fn read(reader: &Reader<'_>, layout: &Layout) -> Result<Vec<Column>> {
    let table = reader.table;
    let mut owners = Owners::default();
    let mut all: BTreeMap<String, Points> = BTreeMap::new();
    for row in table.rows() {
        let row = row?;
        let Some(time) = reader.time_of(&row)? else { continue };
        for column in &layout.values {
            let metric = column.named_by.map_or(&table.header[column.at], |at| row.cell(at));
            let name = match layout.owner {
                Some(at) => owners.series_name(row.cell(at), metric),
                None => metric.to_owned(),
            };
            let points = all.entry(name).or_insert_with_key(|name| Points {
                unit: name::unit(name),
                times: Vec::new(),
                values: Vec::new(),
            });
            let value = reader.decimal.read_in(points.unit, row.cell(column.at));
            points.values.push(value.map_err(|error| table.error_at(&row, error))?);
            points.times.push(time);
        }
        check_series_count(all.len())?;
    }
    let in_order = |(name, mut points): (String, Points)| {
        reader.clock.unfold(&mut points.times);
        let order = Order::of(&points.times);
        Column { name, values: order.apply(points.values), times: order.times }
    };
    Ok(all.into_iter().map(in_order).collect())
}

/// An owner's first spelling stands for those that differ only in case or punctuation.
#[derive(Default)]
struct Owners(HashMap<String, String>);

impl Owners {
    fn series_name(&mut self, owner: &str, metric: &str) -> String {
        let owner = self.0.entry(letters(owner)).or_insert_with(|| owner.into());
        format!("{owner}_{}", metric.replace('_', "-"))
    }
}
