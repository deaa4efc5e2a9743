//! Makes a log entry of a record with named fields, such as a row of a table or a hit of a search.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::{
    clock::Clock,
    logs::is_part_of_a_trace,
    message::{ENTRY_BYTES, essentials, uncoloured, within},
};
use crate::{
    config::Config,
    record::{LogLine, Telemetry, letters},
    source::subject::{UNNAMED, is_nameless, workload_of},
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
pub(in crate::source) const MESSAGE_FIELDS: [&str; 7] =
    ["message", "msg", "line", "body", "content", "textpayload", "log"];
const LEVEL_FIELDS: [&str; 8] =
    ["loglevel", "level", "levelname", "severitytext", "severity", "detectedlevel", "priority", "status"];
const STATUS_FIELDS: [&str; 4] = ["httpresponsestatuscode", "httpstatuscode", "statuscode", "status"];
const ERROR_FIELDS: [&str; 5] =
    ["errorstacktrace", "exceptionstacktrace", "stacktrace", "errormessage", "exceptionmessage"];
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

    pub(in crate::source) fn of_hit(hit: &Value) -> Self {
        Self::of_json(hit.get("_source").unwrap_or(&hit["fields"]))
    }

    /// Kibana writes a dash where a record lacks a field.
    fn add(&mut self, name: &str, value: String) {
        if !["", "-"].contains(&value.trim()) {
            let name = name.split('.').filter(|part| !WRAPPERS.contains(part)).map(letters).collect();
            self.0.entry(name).or_insert(value);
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

    /// What the record `said`, with its level, a failed status and its error, where it does not say those itself.
    fn message(&self, said: &str) -> String {
        let mut message = String::new();
        let level =
            LEVEL_FIELDS.iter().find_map(|name| level_named(self.0.get(*name)?)).or_else(|| self.counted_level());
        if let Some(level) = level
            && !said.starts_with(level)
        {
            message.extend([level, " "]);
        }
        message.push_str(&essentials(said.trim_end()));
        let failed_status =
            self.get(&STATUS_FIELDS).filter(|status| status.len() == 3 && status.starts_with(['4', '5']));
        if let Some(status) = failed_status
            && !said.contains(status)
        {
            message.extend([" status=", status]);
        }
        if let Some(error) = self.get(&ERROR_FIELDS)
            && !said.contains(error)
        {
            message.extend(["\n", &essentials(error)]);
        }
        message
    }

    /// Application Insights counts its levels upwards, and OpenTelemetry does so in fours.
    fn counted_level(&self) -> Option<&'static str> {
        let number = |name: &str| self.0.get(name)?.parse::<usize>().ok();
        let place = number("severitylevel").or_else(|| Some(number("severitynumber")?.saturating_sub(5) / 4))?;
        ["DEBUG", "INFO", "WARN", "ERROR", "FATAL"].get(place).copied()
    }

    fn component(&self, config: &Config) -> Option<String> {
        let usual = COMPONENT_FIELDS.iter().find_map(|name| self.component_in(name));
        usual.or_else(|| config.component_labels.iter().find_map(|label| self.component_in(&letters(label))))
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

/// Reads a hit of a live search that is sorted by time, and gives its component too. `None` if it has no message.
pub(in crate::source) fn read_hit(hit: &Value, clock: &Clock, config: &Config) -> Option<(String, LogLine)> {
    let mut fields = Fields::of_hit(hit);
    // The server's own reading of the time comes before that of any field.
    fields.0.insert(TIME_FIELDS[0].into(), hit["sort"][0].to_string());
    let entry = fields.entry(clock, config).ok()??;
    let line = entry.line();
    Some((entry.component.unwrap_or(UNNAMED.into()), line))
}

/// Whether the reply of a search says that it may lack hits.
pub(in crate::source) fn is_partial_search(reply: &Value) -> bool {
    reply["timed_out"] == true || reply["_shards"]["failed"].as_u64() > Some(0)
}
