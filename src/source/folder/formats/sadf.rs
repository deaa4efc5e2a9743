//! Reads what `sadf -d` prints: a table for each activity, each under a header of its own.

use anyhow::{Context, Result};

use super::{
    file::File,
    reading::{Intake, Taken},
};
use crate::{
    record::Labels,
    source::parse::{
        number::Decimal,
        table::{Table, column},
    },
    text::letters,
};

/// The columns that every table has.
const FIXED: [&str; 3] = ["hostname", "interval", "timestamp"];
/// Columns that say which of a host's parts a row is about.
const PARTS: [&str; 6] = ["cpu", "dev", "iface", "filesystem", "mountpoint", "intr"];
/// The columns whose names would not tell what they measure.
const METRICS: [(&str, &str); 13] = [
    ("%user", "cpu-user-percent"),
    ("%usr", "cpu-user-percent"),
    ("%system", "cpu-system-percent"),
    ("%sys", "cpu-system-percent"),
    ("%iowait", "iowait-percent"),
    ("%steal", "cpu-steal-percent"),
    ("%idle", "cpu-idle-percent"),
    ("%memused", "memory-used-percent"),
    ("kbavail", "memory-available-kb"),
    ("%swpused", "swap-used-percent"),
    ("%fsused", "disk-used-percent"),
    ("%util", "disk-io-percent"),
    ("await", "disk-await-ms"),
];

fn table(text: &str) -> Option<Table<'_>> {
    Table::find(text, |row, _| FIXED.iter().all(|name| column(row, &[name]).is_some()))
}

pub(super) fn claims(file: &File<'_>) -> bool {
    file.head.to_lowercase().contains(FIXED[1]) && table(&file.head).is_some()
}

pub(super) fn read(file: &File<'_>, reading: &mut Intake<'_>) -> Taken {
    let text = file.text()?;
    let lines = Vec::from_iter(text.split_inclusive(['\n', '\r']));
    let is_header = |line: &str| FIXED.iter().all(|name| letters(line).contains(name));
    for section in lines.chunk_by(|_, next| !is_header(next)).map(<[&str]>::concat) {
        if let Some(table) = table(&section) {
            add(&table, reading)?;
        }
    }
    Ok(Some("the output of sadf -d"))
}

fn add(table: &Table<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let [host, interval, stamp] = FIXED.map(|name| column(&table.header, &[name]).unwrap_or_default());
    let names = table.header.iter().map(str::to_lowercase).enumerate();
    let others = names.filter(|(at, name)| ![host, interval, stamp].contains(at) && !name.is_empty());
    let (parts, measured): (Vec<_>, Vec<_>) = others.partition(|(_, name)| PARTS.contains(&name.as_str()));
    for row in table.rows() {
        let row = row?;
        // A restart or a comment has a row of its own, with an interval of -1.
        if row.cell(interval) == "-1" || row.width() == 1 || table.is_cut_off(&row) {
            continue;
        }
        let time = reading.clock.read(row.cell(stamp))?.as_millisecond();
        // The CPU -1 is all of them.
        let own = parts.iter().filter(|(at, _)| row.cell(*at) != "-1");
        let mut labels: Labels = own.map(|(at, name)| (name.clone(), row.cell(*at).to_owned())).collect();
        labels.insert("host".into(), row.cell(host).to_owned());
        for (at, name) in &measured {
            let metric = metric_of(name);
            let value = Decimal::Point.read(row.cell(*at));
            let value = value.with_context(|| format!("column `{name}` at {}", row.cell(stamp)))?;
            reading.points.add(metric, labels.clone(), time, value);
        }
    }
    Ok(())
}

fn metric_of(column: &str) -> &str {
    METRICS.iter().find(|(known, _)| *known == column).map_or(column, |(_, metric)| metric)
}
