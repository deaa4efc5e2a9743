//! Makes a log entry of a record with named fields, such as a row of a table or a hit of a search.

use std::{collections::BTreeMap, sync::LazyLock};

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::{
    clock::Clock,
    logs::is_part_of_a_trace,
    message::{ENTRY_BYTES, essentials, uncoloured, within},
};
use crate::{
    config::Config,
    record::{Labels, LogLine, Telemetry},
    source::{
        pattern::regex,
        subject::{UNNAMED, component_among, is_nameless, workload_of},
    },
    text::{clip, letters},
};

// Names are in the form of `letters`, and the first that a record has counts.
pub(in crate::source) const TIME_FIELDS: [&str; 10] = [
    "timestamp",
    "realtimetimestamp",
    "time",
    "ts",
    "datetime",
    "date",
    "timegenerated",
    "timestamputc",
    "timeutc",
    "timegeneratedutc",
];
pub(in crate::source) const MESSAGE_FIELDS: [&str; 12] = [
    "message",
    "msg",
    "line",
    "bodytext",
    "bodystructuredmessage",
    "bodystructuredmsg",
    "bodymessage",
    "body",
    "content",
    "textpayload",
    "eventreason",
    "log",
];
const LEVEL_FIELDS: [&str; 8] =
    ["loglevel", "level", "levelname", "severitytext", "severity", "detectedlevel", "priority", "status"];
const NUMBERED_LEVEL_FIELDS: [&str; 2] = ["severitylevel", "severitynumber"];
const STATUS_FIELDS: [&str; 4] = ["httpresponsestatuscode", "httpstatuscode", "statuscode", "status"];
const ERROR_FIELDS: [&str; 5] =
    ["errorstacktrace", "exceptionstacktrace", "stacktrace", "errormessage", "exceptionmessage"];
const ERROR_TYPE_FIELDS: [&str; 2] = ["exceptiontype", "errortype"];
const COMPONENT_FIELDS: [&str; 13] = [
    "component",
    "servicename",
    "service",
    "app",
    "appioname",
    "cloudrolename",
    "approlename",
    "deploymentname",
    "podname",
    "containername",
    "unit",
    "systemdunit",
    "syslogidentifier",
];
/// Parts of a field's name that only say where a shipper has put it.
const WRAPPERS: [&str; 7] = ["attributes", "fields", "labels", "resource", "kubernetes", "k8s", "keyword"];

pub(in crate::source) struct Entry {
    pub(in crate::source) component: Option<String>,
    pub(in crate::source) time: jiff::Timestamp,
    /// With the level in front.
    pub(in crate::source) message: String,
}

/// A record's values by name, however deeply they were nested.
#[derive(Default)]
pub(in crate::source) struct Fields(BTreeMap<String, String>);

impl Fields {
    pub(in crate::source) fn of_pairs(pairs: impl Iterator<Item = (String, String)>) -> Self {
        let mut fields = Self::default();
        for (name, value) in pairs {
            fields.add(&name, value);
        }
        fields
    }

    pub(in crate::source) fn of_json(record: &Value) -> Self {
        let mut fields = Self::default();
        fields.add_json("", record);
        fields
    }

    /// A document with no message is quoted whole, if it has a body or says how grave it is, as an access log does.
    pub(in crate::source) fn of_hit(hit: &Value) -> Self {
        let document = hit.get("_source").unwrap_or(&hit["fields"]);
        let mut fields = Self::of_json(document);
        if fields.get(&MESSAGE_FIELDS).is_none() {
            let body = document["body"].get("structured").or(document.get("body")).filter(|body| body.is_object());
            let is_graded = fields.level().is_some() || fields.status().is_some() || fields.error().is_some();
            if let Some(said) = body.or(is_graded.then_some(document)) {
                fields.add(MESSAGE_FIELDS[0], said.to_string());
            }
        }
        fields
    }

    /// Loki guesses `detected_level`, and some releases guess "info" for any line. That must not excuse its words.
    pub(in crate::source) fn of_loki_labels(labels: &Labels) -> Self {
        let mut fields = Self::of_pairs(labels.clone().into_iter());
        fields.0.retain(|name, value| name != "detectedlevel" || !matches!(level_named(value), Some("INFO" | "DEBUG")));
        fields
    }

    /// Kibana writes a dash where a record lacks a field.
    fn add(&mut self, name: &str, value: String) {
        if !["", "-"].contains(&value.trim()) {
            self.0.entry(plain_field_name(name)).or_insert(value);
        }
    }

    fn add_json(&mut self, name: &str, value: &Value) {
        match value {
            Value::Object(fields) => {
                for (own, value) in fields {
                    self.add_json(&format!("{name}.{own}"), value);
                }
            }
            // The journal gives a message with control characters as its bytes.
            Value::Array(bytes) if name == ".MESSAGE" && bytes.iter().all(Value::is_u64) => {
                let bytes = Vec::from_iter(bytes.iter().filter_map(Value::as_u64).map(|byte| byte as u8));
                self.add(name, String::from_utf8_lossy(&bytes).into_owned());
            }
            Value::Array(values) => {
                if let Some(first) = values.first() {
                    self.add_json(name, first);
                }
            }
            Value::String(text) => self.add(name, text.clone()),
            Value::Null => {}
            other => self.add(name, other.to_string()),
        }
    }

    pub(in crate::source) fn get(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.0.get(*name)).map(String::as_str)
    }

    pub(in crate::source) fn is_entry(&self) -> bool {
        self.get(&TIME_FIELDS).is_some() && self.get(&MESSAGE_FIELDS).is_some()
    }

    /// `None` for a record with no time or no message.
    pub(in crate::source) fn entry(&self, clock: &Clock, config: &Config) -> Result<Option<Entry>> {
        let Some((time, said)) = self.get(&TIME_FIELDS).zip(self.get(&MESSAGE_FIELDS)) else { return Ok(None) };
        Ok(Some(Entry { component: self.component(config), time: clock.read(time)?, message: self.message(said) }))
    }

    /// A line as its writer wrote it, with what only the fields beside it say.
    pub(in crate::source) fn with_raw_line(&self, line: &str) -> String {
        self.message_at(self.level().filter(|level| !states_level(line, level)), line)
    }

    fn message(&self, said: &str) -> String {
        self.message_at(self.level().filter(|level| !said.starts_with(level)), said)
    }

    /// What the record `said`, with `level`, and with a failed status and its error where it does not say those itself.
    fn message_at(&self, level: Option<&str>, said: &str) -> String {
        let mut message = String::new();
        if let Some(level) = level {
            message.extend([level, " "]);
        }
        message.push_str(&essentials(said.trim_end()));
        if let Some(status) = self.failed_status()
            && !said.contains(status)
        {
            message.extend([" status=", status]);
        }
        if let Some(error) = self.error()
            && !said.contains(error)
        {
            message.push('\n');
            if let Some(kind) = self.get(&ERROR_TYPE_FIELDS).filter(|kind| !error.contains(kind)) {
                message.extend([kind, ": "]);
            }
            message.push_str(&essentials(error));
        }
        message
    }

    fn level(&self) -> Option<&'static str> {
        LEVEL_FIELDS.iter().find_map(|name| level_named(self.0.get(*name)?)).or_else(|| self.counted_level())
    }

    fn status(&self) -> Option<&str> {
        self.get(&STATUS_FIELDS).filter(|status| status.len() == 3 && status.parse::<u16>().is_ok())
    }

    fn failed_status(&self) -> Option<&str> {
        self.status().filter(|status| status.starts_with(['4', '5']))
    }

    fn error(&self) -> Option<&str> {
        self.get(&ERROR_FIELDS)
    }

    /// Its level, or the graver one that a failed status amounts to.
    pub(in crate::source) fn gravity(&self) -> Option<&'static str> {
        match (self.failed_status(), self.level()) {
            (Some(status), _) if status.starts_with('5') => Some("ERROR"),
            (Some(_), None | Some("INFO" | "DEBUG")) => Some("WARN"),
            (_, level) => level,
        }
    }

    /// Application Insights counts its levels upwards, and OpenTelemetry does so in fours.
    fn counted_level(&self) -> Option<&'static str> {
        let number = |name: &str| self.0.get(name)?.parse::<usize>().ok();
        let place = number("severitylevel").or_else(|| Some(number("severitynumber")?.saturating_sub(5) / 4))?;
        ["DEBUG", "INFO", "WARN", "ERROR", "FATAL"].get(place).copied()
    }

    pub(in crate::source) fn component(&self, config: &Config) -> Option<String> {
        let configured = config.component_labels.iter().map(|label| letters(label));
        let fields = COMPONENT_FIELDS.into_iter().map(String::from).chain(configured);
        component_among(fields.filter_map(|field| self.component_in(&field).map(|name| (field, name))))
    }

    fn component_in(&self, field: &str) -> Option<String> {
        let value = self.0.get(field).filter(|value| !is_nameless(value))?;
        match field {
            // The journal's other units are scopes and slices, which name no program.
            "unit" | "systemdunit" => value.strip_suffix(".service").map(str::to_owned),
            "pod" | "podname" => workload_of(value).or(Some(value.clone())),
            _ => Some(value.clone()),
        }
    }
}

/// The name by which a field is known here, wherever a shipper has put it.
pub(in crate::source) fn plain_field_name(name: &str) -> String {
    name.split('.').map(letters).filter(|part| !WRAPPERS.contains(&part.as_str())).collect()
}

/// Whether a field holds a level or a status.
pub(in crate::source) fn tells_gravity(field: &str) -> bool {
    [&LEVEL_FIELDS[..], &NUMBERED_LEVEL_FIELDS, &STATUS_FIELDS].concat().contains(&plain_field_name(field).as_str())
}

pub(in crate::source) fn may_name_component(plain_name: &str, config: &Config) -> bool {
    COMPONENT_FIELDS.contains(&plain_name) || config.component_labels.iter().any(|label| letters(label) == plain_name)
}

/// Whether the first level that a line states is this one.
fn states_level(line: &str, level: &str) -> bool {
    const HEAD_BYTES: usize = 300;
    static STATED: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?-u)\b([A-Z]{3,8})\b|(?i:level|severity|lvl)"?\s*[=:]\s*"?(\w+)|\[([a-z]+)\]"#));
    let mut words = STATED.captures_iter(clip(line, HEAD_BYTES)).map(|found| found.extract::<1>().1[0]);
    words.find_map(level_named) == Some(level)
}

/// From a word, a syslog priority or pino's number. Priority 6 is left out, since it is also that of all that a
/// program prints, whose own words may say otherwise.
pub(in crate::source) fn level_named(text: &str) -> Option<&'static str> {
    Some(match text.to_lowercase().as_str() {
        "0" | "1" | "2" | "60" | "emerg" | "emergency" | "alert" | "crit" | "critical" | "fatal" | "panic" => "FATAL",
        "3" | "50" | "err" | "error" | "severe" => "ERROR",
        "4" | "40" | "warn" | "warning" => "WARN",
        "5" | "30" | "notice" | "info" | "information" | "informational" => "INFO",
        "7" | "20" | "10" | "debug" | "trace" => "DEBUG",
        _ => return None,
    })
}

impl Entry {
    /// As it would stand in a log file.
    pub(in crate::source) fn text(&self) -> String {
        format!("{} {}", self.time, uncoloured(&self.message))
    }

    fn line(&self) -> LogLine {
        LogLine::new(self.time, &within(&self.text(), ENTRY_BYTES))
    }
}

/// Files the entries of one file under their components, the oldest first. `writer` has those that name none.
pub(in crate::source) fn add_all(entries: Vec<Entry>, writer: &str, clock: &Clock, telemetry: &mut Telemetry) {
    let mut times = Vec::from_iter(entries.iter().map(|entry| entry.time.as_millisecond()));
    clock.unfold(&mut times);
    let mut logs: BTreeMap<String, Vec<LogLine>> = BTreeMap::new();
    for (mut entry, time) in entries.into_iter().zip(times) {
        entry.time = jiff::Timestamp::from_millisecond(time).unwrap_or(entry.time);
        let lines = logs.entry(entry.component.clone().unwrap_or_else(|| writer.to_owned())).or_default();
        // A shipper may make a row of each line of a stack trace.
        match lines.last_mut().filter(|above| above.time == time && is_part_of_a_trace(&entry.message, None)) {
            Some(above) if above.text.len() < ENTRY_BYTES => {
                above.text = format!("{}\n{}", above.text, entry.message).into()
            }
            Some(_) => {}
            None => lines.push(entry.line()),
        }
    }
    for (component, mut lines) in logs {
        lines.sort_by_key(|line| line.time);
        telemetry.add_log(component, lines);
    }
}

/// In epoch milliseconds, for a search whose last order is by time.
pub(in crate::source) fn time_of_hit(hit: &Value) -> Option<i64> {
    hit["sort"].as_array()?.last()?.as_i64()
}

/// Reads a hit of such a search, and gives its component too. `None` if it has no message.
pub(in crate::source) fn read_hit(hit: &Value, clock: &Clock, config: &Config) -> Option<(String, LogLine)> {
    let mut fields = Fields::of_hit(hit);
    // The server's own reading of the time comes before that of any field.
    fields.0.insert(TIME_FIELDS[0].into(), time_of_hit(hit)?.to_string());
    let entry = fields.entry(clock, config).ok()??;
    let line = entry.line();
    Some((entry.component.unwrap_or(UNNAMED.into()), line))
}

/// Whether the reply of a search says that it may lack hits.
pub(in crate::source) fn is_partial_search(reply: &Value) -> bool {
    reply["timed_out"] == true || reply["_shards"]["failed"].as_u64() > Some(0)
}
