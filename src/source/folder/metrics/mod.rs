//! Reads a table of metrics: wide, with a column a series, or long, with a row a point.

mod column;
mod header;
mod long;
mod reader;
mod wide;

use anyhow::{Result, bail};

pub(super) use self::header::TIME_NAMES;
use self::{column::Column, header::find_table, long::Layout, reader::Reader};
use super::{name, points::MAX_SERIES};
use crate::{
    config::Config,
    record::Telemetry,
    source::{
        parse::{clock::Clock, table::Table},
        subject::UNNAMED,
    },
    text::some_of,
};

const MAX_LINE_BYTES: usize = 32 << 20;

pub(super) fn has_times(text: &str) -> bool {
    find_table(&text[..text.floor_char_boundary(MAX_LINE_BYTES)]).is_some()
}

pub(super) fn read(
    text: &str,
    title: &str,
    config: &Config,
    clock: &mut Clock,
    telemetry: &mut Telemetry,
) -> Result<()> {
    if text.trim().is_empty() {
        telemetry.blind_spots.push("the metrics file is empty".into());
        return Ok(());
    }
    let table = table_within_limits(text)?;
    let reader = Reader::new(&table, text, clock);
    let columns = match Layout::of(&reader, config) {
        Some(layout) => long::read(&reader, &layout)?,
        None => wide::read(&reader, &mut telemetry.notes)?,
    };
    add_series(columns, title, config, telemetry);
    Ok(())
}

fn table_within_limits(text: &str) -> Result<Table<'_>> {
    if text.split('\n').take(2).any(|line| line.len() > MAX_LINE_BYTES) {
        bail!("it has a line of more than {} MiB, which is the limit", MAX_LINE_BYTES >> 20);
    }
    let Some(table) = find_table(text) else {
        bail!("found no header with a `time` column and at least one series, such as `time,cart_cpu,cart_latency`");
    };
    if table.header.len() > MAX_SERIES {
        bail!("it has {} columns, and the limit is {MAX_SERIES}. Export fewer series", table.header.len());
    }
    Ok(table)
}

/// Adds the columns that have values, and says which have none or name no component.
fn add_series(columns: Vec<Column>, title: &str, config: &Config, telemetry: &mut Telemetry) {
    let mut empty = Vec::new();
    let mut unnamed = Vec::new();
    for Column { name, times, values } in columns {
        if !values.iter().any(|value| value.is_finite()) {
            empty.push(name);
            continue;
        }
        let series = name::series(&titled(name, title, config), config, times, values);
        if !series.name.contains(&series.component) {
            unnamed.push(series.name.clone());
        }
        telemetry.series.push(series);
    }
    if !unnamed.is_empty() {
        let reason = "they are not named <component>_<metric> and have no component label";
        telemetry.notes.push(format!("Filed under `{UNNAMED}`, since {reason}: {}.", some_of(&unnamed, 5)));
    }
    if telemetry.series.is_empty() {
        telemetry.blind_spots.push("the metrics file has no values".into());
    } else if !empty.is_empty() {
        telemetry.notes.push(format!("Skipped, with no values: {}.", some_of(&empty, 5)));
    }
}

/// In the export of one panel, a column may name only the component, and the file's `title` the metric.
fn titled(column: String, title: &str, config: &Config) -> String {
    let is_only_labels = column.starts_with('{') && !column.contains("__name__") && !column.starts_with("{\"");
    if is_only_labels {
        return format!("{title}{column}");
    }
    let is_only_component =
        !column.contains(['_', '{']) && name::is_metric(title, config) && !name::is_metric(&column, config);
    if is_only_component { format!("{column}_{}", title.replace('_', "-")) } else { column }
}
