//! A kind of JSON document, and the ways to read the values that many kinds have.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{file::File, reading::Intake};
use crate::source::parse::clock::epoch;

/// One kind of document.
pub(super) struct Document {
    pub(super) name: &'static str,
    pub(super) fits: fn(&Value) -> bool,
    pub(super) read: fn(&Value, &File<'_>, &mut Intake<'_>) -> Result<()>,
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Hex ids come in either case.
pub(super) fn id(value: &Value) -> Box<str> {
    let text = value.as_str().unwrap_or_default();
    if text.bytes().all(|byte| byte.is_ascii_hexdigit()) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// Large numbers are often written as strings.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// An epoch time in any unit, as a number or a string.
pub(super) fn milliseconds(time: &Value) -> Option<i64> {
    epoch(time.to_string().trim_matches('"')).map(|time| time.as_millisecond())
}

pub(super) fn integer(record: &Value, field: &str) -> Result<i64> {
    let value = &record[field];
    let number = value.as_i64().or_else(|| value.as_str()?.parse().ok()).or_else(|| Some(value.as_f64()? as i64));
    number.filter(|number| *number >= 0).with_context(|| format!("a record has no valid `{field}`"))
}
