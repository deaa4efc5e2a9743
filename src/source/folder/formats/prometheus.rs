//! Reads a saved reply of Prometheus' `query_range`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{
    document::{Document, list, milliseconds, number},
    file::File,
    reading::Intake,
};
use crate::{
    record::Labels,
    source::folder::{
        name,
        points::{check_series_count, series_name},
    },
    text::clip,
};

pub(super) const RANGE: Document = Document {
    name: "a Prometheus query_range reply",
    fits: |reply| data(reply)["resultType"].is_string() || reply["status"] == "error" && reply["errorType"].is_string(),
    read,
};

/// Versions 2.48 to 2.53 put harmless notes among their warnings.
pub(in crate::source) fn tells_of_loss(warning: &str) -> bool {
    !warning.starts_with("PromQL info")
}

fn data(reply: &Value) -> &Value {
    reply.get("data").unwrap_or(reply)
}

fn read(reply: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let rows = match (data(reply)["resultType"].as_str().unwrap_or_default(), reply["error"].as_str()) {
        (_, Some(error)) => bail!("it holds an error from Prometheus, and no data: {}", clip(error, 200)),
        ("matrix", _) => data(reply)["result"].as_array().context("it has no `result`")?,
        (other, _) => bail!("it holds a {} result. Save the reply of query_range", clip(other, 20)),
    };
    check_series_count(rows.len())?;
    for row in rows {
        add_row(row, file, reading)?;
    }
    let warnings = list(&reply["warnings"]).iter().filter_map(Value::as_str);
    for warning in warnings.filter(|warning| tells_of_loss(warning)).take(5) {
        reading.telemetry.blind_spots.push(format!("the data may be partial: {}", clip(warning, 200)));
    }
    Ok(())
}

/// A result that has lost its metric's name, as that of `rate` does, gets the file's.
fn add_row(row: &Value, file: &File<'_>, reading: &mut Intake<'_>) -> Result<()> {
    let mut labels: Labels = serde_json::from_value(row["metric"].clone()).unwrap_or_default();
    let metric = labels.remove("__name__").unwrap_or(file.title().to_owned());
    for point in list(&row["histograms"]) {
        if let Some(time) = milliseconds(&point[0])
            && let Some(sum) = number(&point[1]["sum"])
            && let Some(count) = number(&point[1]["count"])
        {
            reading.points.add_histogram(&metric, labels.clone(), time, sum, count);
        }
    }
    if row["histograms"].is_array() && row["values"].is_null() {
        return Ok(());
    }
    let name = series_name(&metric, &labels);
    let points = points_of(row)
        .with_context(|| format!("`{}` needs `values` that are pairs of a time and a number", clip(&name, 200)))?;
    let times = points.keys().copied().collect();
    reading.telemetry.series.push(name::series(&name, reading.config, times, points.into_values().collect()));
    Ok(())
}

fn points_of(row: &Value) -> Option<BTreeMap<i64, f64>> {
    row["values"].as_array()?.iter().map(|point| milliseconds(&point[0]).zip(number(&point[1]))).collect()
}
