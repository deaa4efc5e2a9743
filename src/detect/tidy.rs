//! Sets aside what cannot be believed, and names it: a stray value, a stray date, a clock that is off.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    cluster,
    statistics::{median_step, quantile},
    thresholds::RATE_WINDOW_MS,
    time::{Period, timestamp},
};
use crate::{
    config::Config,
    record::{Series, Telemetry},
    system::{instances, products, supervisors},
    text::{counted, listed},
};

/// No gauge leaps this far above all its other values and back. An overflow or a marker for "unknown" does.
const IMPOSSIBLE_LEAP: f64 = 1e6;
/// Smaller than any unit in use, so what is left of a rounding or of uninitialized memory.
const RESIDUE: f64 = 1e-13;
/// At most one in this many values or lines can be a stray. More are the data.
const RARE: usize = 50;
const NAMED: usize = 3;

/// Makes a reading ready for detection. Doing so twice changes nothing.
pub(crate) fn tidy(telemetry: &mut Telemetry, config: &Config) {
    cluster::examine(telemetry, config);
    supervisors::file_under_processes(telemetry);
    instances::to_workloads(telemetry);
    products::identify(telemetry, config);
    let strays: Vec<String> = telemetry.series.iter_mut().filter_map(drop_stray_values).collect();
    let remarks = [
        remark("Set aside, as no real measurement", strays),
        remark("Set aside, as dated far from everything else", drop_stray_lines(telemetry)),
        remark("Not taken for an outage, since the clocks seem to differ", skewed(&telemetry.series)),
    ];
    for remark in remarks.into_iter().flatten() {
        if !telemetry.notes.contains(&remark) {
            telemetry.notes.push(remark);
        }
    }
}

fn remark(subject: &str, mut items: Vec<String>) -> Option<String> {
    if items.len() > NAMED {
        let more = format!("{} more", items.len() - NAMED);
        items.splice(NAMED.., [more]);
    }
    (!items.is_empty()).then(|| format!("{subject}: {}.", listed(items)))
}

fn drop_stray_values(series: &mut Series) -> Option<String> {
    let is_residue = |value: f64| value != 0.0 && value.abs() < RESIDUE;
    let residue = series.points().find(|(_, value)| is_residue(*value));
    if residue.is_some() {
        replace(series, is_residue, 0.0);
    }
    let ceiling = ceiling(series);
    let leap = series.points().find(|(_, value)| value.abs() > ceiling);
    if leap.is_some() {
        replace(series, |value| value.abs() > ceiling, f64::NAN);
    }
    let (time, value) = leap.or(residue)?;
    Some(format!("{value:.2e} in {} at {:.0}", series.name, timestamp(time)))
}

fn replace(series: &mut Series, is_stray: impl Fn(f64) -> bool, with: f64) {
    for value in Arc::make_mut(&mut series.values) {
        if is_stray(*value) {
            *value = with;
        }
    }
}

/// The largest size that a value of this series can be believed to have.
fn ceiling(series: &Series) -> f64 {
    let sizes = || series.points().map(|(_, value)| value.abs());
    let (least, most) = sizes().fold((f64::MAX, 0.0), |(least, most), size| (size.min(least), size.max(most)));
    if most <= IMPOSSIBLE_LEAP * least.max(1.0) {
        return f64::MAX;
    }
    let mut sizes: Vec<f64> = sizes().collect();
    let strays = (sizes.len() / RARE).max(2) as f64;
    let share = (1.0 - strays / (sizes.len() - 1).max(1) as f64).max(0.5);
    let ceiling = IMPOSSIBLE_LEAP * quantile(&mut sizes, share);
    // A series that is mostly zero may truly leap to any size that a 32-bit counter holds.
    if ceiling > 0.0 { ceiling } else { 4e9 }
}

/// Drops the lines that are dated outside the believable period, and says which.
fn drop_stray_lines(telemetry: &mut Telemetry) -> Vec<String> {
    let Some(believable) = believable_period(telemetry) else { return Vec::new() };
    let mut dropped = Vec::new();
    for (component, lines) in &mut telemetry.logs {
        let strays: Vec<_> = lines.extract_if(.., |line| !believable.contains(line.time)).collect();
        if let Some(stray) = strays.first() {
            dropped.push(format!("{} of {component} ({:.0})", counted(strays.len(), "line"), timestamp(stray.time)));
        }
    }
    dropped
}

/// The time of all lines, except the few that lie further from the rest than half the time that the rest cover. `None`
/// if there are too few lines to tell.
fn believable_period(telemetry: &Telemetry) -> Option<Period> {
    let mut times: Vec<i64> = telemetry.logs.values().flatten().map(|line| line.time).collect();
    let few = (times.len() / RARE).max(1);
    if times.len() <= 4 * few {
        return None;
    }
    times.sort_unstable();
    let bulk = Period { first: times[few], last: times[times.len() - 1 - few] };
    let gap = (bulk.length() / 2).max(RATE_WINDOW_MS);
    let ends_of_series = telemetry.series.iter().flat_map(|series| [series.times.first(), series.times.last()]);
    let mut period = ends_of_series.flatten().copied().fold(bulk, Period::including);

    // The outermost lines are taken in from the inside out, so that a thin trail of them is believed.
    let alerts = telemetry.alerts.iter().map(|alert| alert.starts_at.as_millisecond());
    for &time in times[..few].iter().rev().chain(&times[times.len() - few..]) {
        let is_near = (period.first - gap..=period.last + gap).contains(&time);
        if is_near || alerts.clone().any(|alert| (alert - time).abs() <= RATE_WINDOW_MS) {
            period = period.including(time);
        }
    }
    Some(period)
}

/// The components whose series begin and end the same time earlier or later than most do.
fn skewed(all: &[Series]) -> Vec<String> {
    let mut spans: BTreeMap<(i64, i64), Vec<&Series>> = BTreeMap::new();
    for series in all.iter().filter(|series| !instances::is_of_a_scheduled_run(series)) {
        if let Some(((first, _), (last, _))) = series.points().next().zip(series.points().next_back()) {
            spans.entry((first, last)).or_default().push(series);
        }
    }
    let commonest = spans.iter().rev().max_by_key(|(_, series)| series.len());
    let Some(((usual_first, usual_last), most)) = commonest else { return Vec::new() };
    let step = median_step(&most[0].times);
    let mut skewed = Vec::new();
    for ((first, last), series) in &spans {
        let late_start = first - usual_first;
        let late_end = last - usual_last;
        if late_end.abs() > 2 * step && (late_end - late_start).abs() <= step {
            let way = if late_end > 0 { "ahead" } else { "behind" };
            skewed.push(format!("{} is {} s {way}", series[0].component, late_end.abs() / 1000));
        }
    }
    skewed
}
