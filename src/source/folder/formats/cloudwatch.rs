//! Reads what the AWS CLI prints of CloudWatch's metrics and logs.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{
    document::{Document, list, number},
    file::File,
    reading::Intake,
};
use crate::{
    record::Labels,
    source::{
        folder::points::with_unit,
        parse::{entry::Fields, logs::component_of},
    },
    text::clip,
};

pub(super) const METRICS: Document = Document {
    name: "CloudWatch metrics",
    fits: |reply| reply["MetricDataResults"].is_array() || reply["Datapoints"].is_array(),
    read: read_metrics,
};

pub(super) const LOGS: Document = Document {
    name: "CloudWatch Logs",
    fits: |reply| {
        reply["events"][0]["ingestionTime"].is_number()
            || reply["events"][0]["logStreamName"].is_string()
            || reply["results"][0][0]["field"].is_string()
    },
    read: read_logs,
};

/// A label is the metric's name after whatever tells it from the others: `AWS/RDS orders-db CPUUtilization`.
fn named(label: &str, file: &File<'_>) -> (String, Labels) {
    let mut words: Vec<&str> = label.split_whitespace().filter(|word| !word.starts_with("AWS/")).collect();
    let metric = words.pop().unwrap_or(file.title()).to_owned();
    let component = if words.is_empty() { file.title().to_owned() } else { words.join(" ") };
    (metric, [("service".to_owned(), component)].into())
}

fn read_metrics(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let Intake { clock, points, telemetry, .. } = reading;
    let time = |stamp: &Value| clock.read(stamp.to_string().trim_matches('"')).map(|time| time.as_millisecond());
    // `get-metric-data`
    for result in list(&reply["MetricDataResults"]) {
        let label = result["Label"].as_str().or(result["Id"].as_str()).context("a result has no `Label`")?;
        let (metric, labels) = named(label, file);
        for (stamp, value) in list(&result["Timestamps"]).iter().zip(list(&result["Values"])) {
            points.add(&metric, labels.clone(), time(stamp)?, number(value).unwrap_or(f64::NAN));
        }
        if let Some(status @ ("InternalError" | "Forbidden")) = result["StatusCode"].as_str() {
            telemetry.blind_spots.push(format!("CloudWatch answered {status} for {}", clip(label, 100)));
        }
    }
    // `get-metric-statistics`
    for point in list(&reply["Datapoints"]) {
        let (metric, labels) = named(reply["Label"].as_str().unwrap_or_default(), file);
        let value =
            ["Average", "Sum", "Maximum", "Minimum", "SampleCount"].iter().find_map(|name| number(&point[name]));
        let percentile = || point["ExtendedStatistics"].as_object()?.values().next().and_then(number);
        let metric = with_unit(&metric, point["Unit"].as_str().unwrap_or_default());
        points.add(&metric, labels, time(&point["Timestamp"])?, value.or_else(percentile).unwrap_or(f64::NAN));
    }
    note_more_pages(reply, file, reading);
    Ok(())
}

fn note_more_pages(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) {
    if reply["NextToken"].is_string() || reply["nextToken"].is_string() {
        reading.telemetry.notes.push(format!("{} is one page of a longer reply.", file.shown()));
    }
}

/// ECS names a stream `<prefix>/<container>/<task>`, and a log group ends in the name of its function or service.
fn writer(fields: &Fields) -> Option<String> {
    let stream = fields.get(&["logstreamname", "logstream"]).unwrap_or_default();
    let group = fields.get(&["loggroupname", "log"]).and_then(|group| group.rsplit(['/', ':']).next());
    match stream.split('/').collect::<Vec<_>>()[..] {
        [_, container, _] => Some(container.to_owned()),
        [name] if name.ends_with(".log") => Some(component_of(name)),
        [name] if group.is_none() && !name.is_empty() => Some(name.to_owned()),
        _ => group.map(str::to_owned),
    }
}

/// Logs Insights gives each row as a list of fields, with a time in UTC that does not say so.
fn insights_field(cell: &Value) -> Option<(String, String)> {
    let name = cell["field"].as_str()?;
    let value = cell["value"].as_str()?;
    let is_bare_time = name == "@timestamp" && value.contains(' ');
    Some((name.to_owned(), if is_bare_time { format!("{value}Z") } else { value.to_owned() }))
}

fn read_logs(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let rows = list(&reply["results"]).iter().map(|row| Fields::of_pairs(list(row).iter().filter_map(insights_field)));
    for fields in list(&reply["events"]).iter().map(Fields::of_json).chain(rows) {
        if let Some(mut entry) = fields.entry(&reading.clock, reading.config)? {
            entry.component = entry.component.or_else(|| writer(&fields));
            reading.entries.push(entry);
        }
    }
    note_more_pages(reply, file, reading);
    Ok(())
}
