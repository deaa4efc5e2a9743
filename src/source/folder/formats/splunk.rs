//! Reads the events of a Splunk search, exported as CSV or JSON. Each has its text in `_raw` and its time in `_time`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde_json::Value;

use super::{
    document::{Document, list},
    file::File,
    reading::{Intake, Taken},
};
use crate::{
    source::{
        folder::live_logs,
        parse::{
            entry::{Entry, Fields},
            logs::ENDING,
            table::Table,
        },
    },
    text::clip,
};

const NAME: &str = "a Splunk export";
/// The REST API ends a time with the name of the user's zone. These mean one offset wherever they are used.
const ZONES: [(&str, &str); 20] = [
    ("UTC", "+00:00"),
    ("GMT", "+00:00"),
    ("WET", "+00:00"),
    ("WEST", "+01:00"),
    ("BST", "+01:00"),
    ("CET", "+01:00"),
    ("CEST", "+02:00"),
    ("EET", "+02:00"),
    ("EEST", "+03:00"),
    ("JST", "+09:00"),
    ("KST", "+09:00"),
    ("AEST", "+10:00"),
    ("AEDT", "+11:00"),
    ("EDT", "-04:00"),
    ("EST", "-05:00"),
    ("CDT", "-05:00"),
    ("MDT", "-06:00"),
    ("MST", "-07:00"),
    ("PDT", "-07:00"),
    ("PST", "-08:00"),
];

pub(super) const EVENTS: Document = Document { name: NAME, fits, read: read_document };

/// A search that is exported as it runs also has lines with no event.
fn fits(document: &Value) -> bool {
    match events(document).first() {
        Some(event) => event.get("_raw").is_some(),
        None => document["preview"].is_boolean() || document["messages"][0]["text"].is_string(),
    }
}

/// An export has one a line, and a finished job gives a list.
fn events(document: &Value) -> &[Value] {
    match document.get("result").or(document.get("results")).unwrap_or(document) {
        Value::Array(events) => events,
        event if document.get("result").is_some() || event.get("_raw").is_some() => std::slice::from_ref(event),
        _ => &[],
    }
}

fn read_document(document: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    for message in list(&document["messages"]) {
        if let Some("WARN" | "ERROR" | "FATAL") = message["type"].as_str() {
            let said = clip(message["text"].as_str().unwrap_or_default(), 200);
            reading.telemetry.blind_spots.push(format!("{}: Splunk said: {said}", file.shown()));
        }
    }
    // The events of a preview come again when the search has ended.
    if document["preview"] == true && document.get("result").is_some() {
        return Ok(());
    }
    for event in events(document) {
        let fields = event.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), text_of(value)));
        reading.entries.extend(entry(fields.collect(), reading)?);
    }
    Ok(())
}

/// A field with several values is a list, and so is `_raw` in some releases.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => Vec::from_iter(values.iter().map(text_of)).join("\n"),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn table(text: &str) -> Option<Table<'_>> {
    let has = |row: &csv::StringRecord, name| row.iter().any(|cell| is_named(cell, name));
    Table::find(text, |row, _| has(row, "_raw") && has(row, "_time"))
}

fn is_named(cell: &str, name: &str) -> bool {
    cell.trim().trim_matches('"').eq_ignore_ascii_case(name)
}

pub(super) fn claims(file: &File<'_>) -> bool {
    file.may_be_table() && table(&file.head).is_some()
}

pub(super) fn read(file: &File<'_>, reading: &mut Intake<'_>) -> Taken {
    let text = file.text()?;
    let table = table(&text).context("found no header with `_raw` and `_time`")?;
    let time = table.header.iter().position(|cell| is_named(cell, "_time")).unwrap_or_default();
    table.learn_date_order(time, &mut reading.clock);
    for row in table.records() {
        let row = row?;
        let cells = table.header.iter().enumerate().map(|(at, name)| (name.to_lowercase(), row.cell(at).to_owned()));
        let entry = entry(cells.collect(), reading).map_err(|error| table.error_at(&row, error))?;
        reading.entries.extend(entry);
    }
    Ok(Some(NAME))
}

/// `None` for an event with no text.
fn entry(mut cells: Vec<(String, String)>, reading: &Intake<'_>) -> Result<Option<Entry>> {
    let mut take = |name: &str| {
        let (_, value) = cells.remove(cells.iter().position(|(own, _)| own == name)?);
        // A bucket that `exporttool` wrote has a field's name before its value.
        let value = value.strip_prefix(&format!("{name}::")).unwrap_or(&value);
        (!value.trim().is_empty()).then(|| value.to_owned())
    };
    let Some(raw) = take("_raw") else { return Ok(None) };
    let time = read_time(&take("_time").context("an event has no `_time`")?, reading)?;
    let [source, sourcetype, host] = ["source", "sourcetype", "host"].map(take);

    // Splunk's own fields begin with an underscore, and a field with several values has one on each line.
    let extracted = cells.into_iter().filter(|(name, _)| !name.starts_with('_'));
    let fields = Fields::of_pairs(extracted.map(|(name, value)| (name, value.lines().take(1).collect())));
    let of_raw = || Fields::of_json(&raw.parse().ok()?).component(reading.config);
    let component = fields.component(reading.config).or_else(of_raw).or_else(|| writer(source, sourcetype)).or(host);
    Ok(Some(Entry { component, time, message: fields.with_raw_line(&raw) }))
}

/// The container or the log file that an event came from.
fn writer(source: Option<String>, sourcetype: Option<String>) -> Option<String> {
    if let Some(container) = sourcetype.as_deref().and_then(|name| name.strip_prefix("kube:container:")) {
        return Some(container.to_owned());
    }
    let file = source.filter(|source| ENDING.is_match(source))?.replace('\\', "/");
    Some(live_logs::component(Path::new(&file))).filter(|name| !name.is_empty())
}

fn read_time(text: &str, reading: &Intake<'_>) -> Result<Timestamp> {
    let clock = &reading.clock;
    let civil = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    let zone = text[civil.len()..].trim();
    if zone.is_empty() {
        return clock.read(text);
    }
    match ZONES.iter().find(|(name, _)| *name == zone) {
        Some((_, offset)) => clock.read(&format!("{civil}{offset}")),
        None => match clock.read(text) {
            Err(_) if reading.config.timezone.is_some() => clock.read(civil),
            Err(_) if clock.read(civil).is_ok() => {
                bail!("`{}` may be in several zones. Pass --timezone, such as America/Chicago", clip(text, 60))
            }
            time => time,
        },
    }
}
