//! Cuts a log message down to what detection and a reader need.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
use serde_json::{Map, Value};

use crate::{record::ERROR_FIELDS, source::pattern::regex};

/// A longer entry loses its frames, and then its middle.
pub(in crate::source) const ENTRY_BYTES: usize = 8192;
/// The most of one value of a JSON entry that is too long, and of one line of a trace.
pub(in crate::source) const PART_BYTES: usize = 1500;
/// The frames of a stack trace that are kept, so that the "Caused by" below them has room.
const KEPT_FRAMES: usize = 3;
/// Detection reads a line's level and pattern in its first 400 bytes, so a field must begin before this.
const IN_SIGHT: usize = 340;

static LEVEL_FIELD: LazyLock<Regex> =
    LazyLock::new(|| json_field(r"(?:log\.)?level|levelname|lvl|severity(?:_?text)?"));
static MESSAGE_FIELD: LazyLock<Regex> = LazyLock::new(|| json_field("msg|message"));
static STATUS_FIELD: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?i-u)"[\w.]*(?:status(?:_?code)?|response_code)"\s*:\s*"?[45]\d\d\b"#));

fn json_field(names: &str) -> Regex {
    regex(&format!(r#"(?i-u)"(?:{names})"\s*:"#))
}

pub(in crate::source) fn uncoloured(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1b\[[0-9;]*[A-Za-z]"));
    if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() }
}

/// Follows the lines of a stack trace, to keep only the top frames of each exception.
#[derive(Default)]
pub(in crate::source) struct Frames {
    in_a_row: usize,
    /// The indent of the last frame, if that was Python's, whose code stands below it.
    python_indent: Option<usize>,
}

impl Frames {
    pub(in crate::source) fn keeps(&mut self, line: &str) -> bool {
        let text = line.trim_start_matches([' ', '\t', '|']);
        let indent = line.len() - text.len();
        let is_code = self.python_indent.is_some_and(|of_frame| indent > of_frame);
        if !is_code {
            self.python_indent = text.starts_with("File \"").then_some(indent);
        }
        let is_rubys = indent > 0 && text.starts_with("from ") || text.contains(".rb:") && text.ends_with('\'');
        let is_frame = self.python_indent.is_some() || text.starts_with("at ") || is_rubys;
        self.in_a_row = if is_frame { self.in_a_row + 1 } else { 0 };
        self.in_a_row <= KEPT_FRAMES
    }
}

/// Whether a line with no time begins the last words of a process, which belong to no entry above them.
pub(in crate::source) fn begins_a_crash(line: &str) -> bool {
    const OPENINGS: [&str; 9] = [
        "panic: ",
        "fatal error: ",
        "Fatal Python error",
        "FATAL ERROR: ",
        "Segmentation fault",
        "Exception in thread ",
        "Unhandled exception.",
        "thread 'main' panicked",
        "Traceback (most recent call last)",
    ];
    OPENINGS.iter().any(|opening| line.starts_with(opening))
}

/// One line of at most `bytes`. A longer one loses its middle, since a wrapped error has its reason at the end.
pub(in crate::source) fn within(line: &str, bytes: usize) -> Cow<'_, str> {
    if line.len() <= bytes {
        return line.into();
    }
    let [head, tail] = [line.floor_char_boundary(bytes / 2), line.ceil_char_boundary(line.len() + 5 - bytes / 2)];
    format!("{} … {}", &line[..head], &line[tail..]).into()
}

/// A long message with what matters at its front: the level and the text of a JSON line, and a trace's "Caused by".
pub(in crate::source) fn essentials(message: &str) -> Cow<'_, str> {
    if message.len() <= IN_SIGHT {
        return message.into();
    }
    if message.starts_with('{') {
        return reordered(message).map_or(message.into(), Cow::from);
    }
    if message.contains('\n') { without_deep_frames(message).into() } else { message.into() }
}

fn without_deep_frames(text: &str) -> String {
    let mut frames = Frames::default();
    let kept: Vec<&str> = text.lines().filter(|line| frames.keeps(line)).collect();
    kept.join("\n")
}

/// `None` if it is short enough, and its fields are in sight as they stand.
fn reordered(json: &str) -> Option<String> {
    let is_out_of_sight = |field: &LazyLock<Regex>| field.find(json).is_some_and(|found| found.start() > IN_SIGHT);
    let is_too_long = json.len() > ENTRY_BYTES;
    if !is_too_long && ![&LEVEL_FIELD, &MESSAGE_FIELD, &STATUS_FIELD].into_iter().any(is_out_of_sight) {
        return None;
    }
    let mut fields = Vec::from_iter(serde_json::from_str::<Map<String, Value>>(json).ok()?);
    fields.sort_by_cached_key(|(name, value)| place_of_field(name, value));
    if is_too_long {
        fields.iter_mut().for_each(|(_, value)| shorten(value));
    }
    Some(Value::Object(fields.into_iter().collect()).to_string())
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => *text = within(&without_deep_frames(text), PART_BYTES).into_owned(),
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        Value::Array(values) => values.truncate(KEPT_FRAMES),
        _ => {}
    }
}

/// The level comes first, then the message, a failed status, the error and all the rest.
fn place_of_field(name: &str, value: &Value) -> usize {
    let key = format!("\"{name}\":");
    let fits = [
        value.get("level").is_some() || LEVEL_FIELD.is_match(&key),
        MESSAGE_FIELD.is_match(&key),
        STATUS_FIELD.is_match(&format!("{key}{value}")),
        ERROR_FIELDS.contains(&name.to_lowercase().as_str()),
    ];
    fits.iter().position(|fits| *fits).unwrap_or(fits.len())
}
