//! Reads a saved reply of Prometheus' `query_range`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{clock::epoch, metrics::MAX_SERIES, name};
use crate::{
    config::Config,
    record::{Telemetry, clip},
};

/// Whether the document was one. A result that has lost its metric's name, as that of `rate` does, gets `title`.
pub(super) fn read(reply: &Value, title: &str, config: &Config, telemetry: &mut Telemetry) -> Result<bool> {
    let data = reply.get("data").unwrap_or(reply);
    let rows = match (data["resultType"].as_str(), reply["error"].as_str().filter(|_| reply["status"] == "error")) {
        (_, Some(error)) => bail!("it holds an error from Prometheus, and no data: {}", clip(error, 200)),
        (Some("matrix"), _) => data["result"].as_array().context("it has no `result`")?,
        (Some(other), _) => bail!("it holds a {} result. Save the reply of query_range", clip(other, 20)),
        (None, _) => return Ok(false),
    };
    ensure!(rows.len() <= MAX_SERIES, "it has more than {MAX_SERIES} series, which is the limit. Export fewer");
    for row in rows {
        let labels = row["metric"].as_object().into_iter().flatten().filter(|(name, _)| *name != "__name__");
        let labels: BTreeMap<_, _> = labels.collect();
        let labels: Vec<String> = labels.into_iter().map(|(name, value)| format!("{name}={value}")).collect();
        let name = format!("{}{{{}}}", row["metric"]["__name__"].as_str().unwrap_or(title), labels.join(", "));
        let point = |point: &Value| {
            let value = point[1].as_str().and_then(|text| text.parse().ok()).or(point[1].as_f64());
            epoch(point[0].to_string().trim_matches('"')).map(|time| time.as_millisecond()).zip(value)
        };
        let points: Option<BTreeMap<i64, f64>> =
            row["values"].as_array().and_then(|points| points.iter().map(point).collect());
        let points = points
            .with_context(|| format!("`{}` needs `values` that are pairs of a time and a number", clip(&name, 200)))?;
        telemetry.series.push(name::series(
            &name,
            config,
            points.keys().copied().collect(),
            points.into_values().collect(),
        ));
    }
    let warnings = reply["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).take(5);
    telemetry.blind_spots.extend(warnings.map(|warning| format!("the data may be partial: {}", clip(warning, 200))));
    Ok(true)
}
