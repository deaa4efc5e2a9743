//! Lays out one series in a box of 360 by 150.

use jiff::Timestamp;

use crate::record::{Chart, Report};

const LEFT: f64 = 62.0;
const RIGHT: f64 = 354.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = 128.0;

pub(super) struct Drawn {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) points: String,
    pub(super) onset: i32,
    pub(super) baseline: i32,
    pub(super) deploys: Vec<(i32, String, String)>,
    pub(super) levels: Vec<(i32, String)>,
    pub(super) start: String,
    pub(super) end: String,
}

/// Such as `1.20GB`, in three digits.
fn amount(value: f64, unit: &str) -> String {
    let (_, scale, prefix) = [(1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")]
        .into_iter()
        .find(|(least, ..)| value.abs() >= *least)
        .unwrap_or((0.0, 1.0, ""));
    let value = value / scale;
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 5.0) };
    format!("{value:.*}{prefix}{}", decimals as usize, if unit.len() <= 3 { unit } else { "" })
}

pub(super) fn draw(chart: &Chart, report: &Report) -> Option<Drawn> {
    let (first, last) = (chart.points.first()?.0, chart.points.last()?.0);
    let values = || chart.points.iter().map(|point| point.1).chain([chart.baseline]);
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    // An axis starts at zero, unless that would hide the move.
    let low = if low > 0.0 && low < 0.8 * high { 0.0 } else { low };
    let x = |time: i64| LEFT + (RIGHT - LEFT) * (time.clamp(first, last) - first) as f64 / (last - first).max(1) as f64;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low).max(f64::MIN_POSITIVE);
    let clock = |time| Timestamp::from_millisecond(time).unwrap_or_default().strftime("%b %-d %H:%M").to_string();
    let deploys = report.picture.changes.iter().filter(|change| (first..=last).contains(&change.time.as_millisecond()));
    let deploys = deploys.filter(|change| {
        chart.name.contains(&change.component)
            || report.root_cause.iter().any(|cause| cause.component == change.component)
    });
    let is_apart = |value: &f64| [low, high].iter().all(|end| (y(*end) - y(*value)).abs() > 13.0);
    let levels = [low, high].into_iter().chain(Some(chart.baseline).filter(is_apart));
    Some(Drawn {
        name: if chart.unit.is_empty() { chart.name.clone() } else { format!("{} ({})", chart.name, chart.unit) },
        description: format!(
            "From a baseline of {} to {}",
            amount(chart.baseline, &chart.unit),
            amount(chart.points.last()?.1, &chart.unit)
        ),
        points: chart.points.iter().map(|(time, value)| format!("{:.1},{:.1} ", x(*time), y(*value))).collect(),
        onset: x(report.window?.onset.as_millisecond()) as i32,
        baseline: y(chart.baseline) as i32,
        deploys: deploys
            .map(|change| {
                (x(change.time.as_millisecond()) as i32, change.component.clone(), change.description.clone())
            })
            .collect(),
        levels: levels.map(|value| (y(value) as i32, amount(value, &chart.unit))).collect(),
        start: clock(first),
        end: clock(last),
    })
}
