//! Reads the replies of Datadog's metric queries, in both versions of its API.

use anyhow::{Result, bail};
use serde_json::Value;

use super::{
    document::{Document, list, milliseconds, number},
    file::File,
    reading::Intake,
};
use crate::{record::Labels, source::folder::points::with_unit, text::clip};

pub(super) const SERIES: Document = Document {
    name: "a Datadog v1 reply",
    fits: |reply| reply["series"][0]["pointlist"].is_array() || reply["res_type"] == "time_series",
    read: read_v1,
};

pub(super) const TIMESERIES: Document = Document {
    name: "a Datadog v2 reply",
    fits: |reply| reply["data"]["type"] == "timeseries_response",
    read: read_v2,
};

/// From tags such as `service:web`.
fn labels<'a>(tags: impl Iterator<Item = &'a str>) -> Labels {
    let label = |(name, value): (&str, &str)| {
        let name = name.trim().trim_start_matches("kube_");
        (name.strip_suffix("_name").unwrap_or(name).to_owned(), value.to_owned())
    };
    tags.filter_map(|tag| tag.split_once(':')).map(label).collect()
}

fn metric(name: &str, series: &Value) -> String {
    with_unit(name, series["unit"][0]["plural"].as_str().unwrap_or_default())
}

fn read_v1(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    if let Some(error) = reply["error"].as_str() {
        bail!("it holds an error from Datadog, and no data: {}", clip(error, 200));
    }
    for series in list(&reply["series"]) {
        let metric = metric(series["metric"].as_str().unwrap_or(file.title()), series);
        let scope = series["scope"].as_str().unwrap_or_default().split(',');
        let labels = labels(scope.chain(list(&series["tag_set"]).iter().filter_map(Value::as_str)));
        for point in list(&series["pointlist"]) {
            if let Some((time, value)) = milliseconds(&point[0]).zip(number(&point[1])) {
                reading.points.add(&metric, labels.clone(), time, value);
            }
        }
    }
    Ok(())
}

/// This version does not repeat the query, so the file's name is the metric.
fn read_v2(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let data = &reply["data"]["attributes"];
    for (series, values) in list(&data["series"]).iter().zip(list(&data["values"])) {
        let mut labels = labels(list(&series["group_tags"]).iter().filter_map(Value::as_str));
        if let Some(index @ 1..) = series["query_index"].as_u64() {
            labels.insert("query".into(), index.to_string());
        }
        let metric = metric(file.title(), series);
        for (time, value) in list(&data["times"]).iter().zip(list(values)) {
            if let Some((time, value)) = milliseconds(time).zip(number(value)) {
                reading.points.add(&metric, labels.clone(), time, value);
            }
        }
    }
    Ok(())
}
