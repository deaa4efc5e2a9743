//! Takes a past incident out of a reading.

use crate::{
    config::{Config, Rules},
    detect::metrics::counter,
    record::{Series, Telemetry},
};

/// Drops what lies from `from` to `to`. A running total, such as that of restarts, also loses what it gained then.
pub(crate) fn cut_incident(telemetry: &mut Telemetry, from: i64, to: i64, config: &Config) {
    for series in &mut telemetry.series {
        let (meaning, _) = Rules(config).read(&series.metric);
        if meaning.is_some_and(|meaning| meaning.events) {
            take_back_gain(series, from, to);
        }
    }
    telemetry.cut(from, to);
}

/// Lowers a running total after `to` by what it gained from `from` to `to`.
fn take_back_gain(series: &mut Series, from: i64, to: i64) {
    let (times, values): (Vec<i64>, Vec<f64>) = series.points().unzip();
    let first = times.partition_point(|time| *time < from);
    let after = times.partition_point(|time| *time <= to);
    if first == 0 || !counter::is_cumulative(&values) {
        return;
    }
    let gained = (values[after - 1] - values[first - 1]).max(0.0);
    let lowered = |(time, value): (i64, f64)| (time, if time > to { (value - gained).max(0.0) } else { value });
    series.set_points(series.points().map(lowered).collect());
}
