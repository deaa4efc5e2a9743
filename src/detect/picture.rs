//! Picks from a baseline what a page draws.

use super::analysis::Analysis;
use crate::{
    record::{Chart, Claim, Detail, Finding, Levels, Measure, Picture, Points, Report, Scale, Suspect, Unit},
    text::{clip, counted},
};

const CHARTS: usize = 24;
pub(super) const POINTS: usize = 240;
const COMPONENTS: usize = 200;
const CHANGES: usize = 20;
/// Enough of a log line to tell its chart from the next.
const EXAMPLE_BYTES: usize = 110;

impl Analysis {
    /// `suspects` has every component, the most suspect first.
    pub(crate) fn picture(&self, report: &Report, suspects: &[Suspect]) -> Picture {
        let mut changes = self.telemetry.changes.clone().unwrap_or_default();
        changes.sort_by_key(|change| change.time.duration_since(self.window.onset).abs());
        changes.truncate(CHANGES);
        Picture { charts: self.charts(report), calls: self.calls_among(suspects), changes, ..Picture::default() }
    }

    fn calls_among(&self, suspects: &[Suspect]) -> Vec<(String, String)> {
        let names = suspects.iter().map(|suspect| suspect.component.as_str());
        let mut shown: Vec<&str> = names.filter(|name| self.graph.has(name)).take(COMPONENTS).collect();
        if let Some(affected) = self.anomaly().affected_component.as_deref()
            && !shown.contains(&affected)
        {
            shown.push(affected);
        }
        let mut calls = Vec::new();
        for caller in &shown {
            let is_known = |callee: &&str| shown.contains(callee) && !self.graph.is_assumed(caller, callee);
            calls.extend(self.graph.callees(caller).filter(is_known).map(|callee| (caller.to_string(), callee.into())));
        }
        calls
    }

    /// Those of the sides and the root cause come first. A claim with nothing of its own to draw, such as one about a
    /// change, leads to the first chart of its component.
    fn charts(&self, report: &Report) -> Vec<Chart> {
        let sides = report.conflicts.iter().flat_map(|conflict| [&conflict.claim_a_id, &conflict.claim_b_id]);
        let leading = sides.chain(report.root_cause.iter().flat_map(|cause| &cause.claim_ids));
        let mut charts: Vec<Chart> = Vec::new();
        let mut undrawn: Vec<(&Claim, &String)> = Vec::new();
        for claim in leading.filter_map(|id| report.claim(id)).chain(&report.claims) {
            let Some(cited) = claim.evidence.first() else { continue };
            let Some(document) = report.source(&cited.source_id).map(|source| &source.document) else { continue };
            let Some(chart) = document.finding_at(&cited.quote).and_then(|finding| self.chart(finding)) else {
                undrawn.extend(document.component.as_ref().map(|component| (claim, component)));
                continue;
            };
            match charts.iter().position(|known| known.name == chart.name) {
                Some(place) => charts[place].claims.push(claim.claim_id.clone()),
                None if charts.len() < CHARTS => charts.push(Chart { claims: vec![claim.claim_id.clone()], ..chart }),
                None => {}
            }
        }
        for (claim, component) in undrawn {
            if let Some(chart) = charts.iter_mut().find(|chart| chart.component == *component) {
                chart.claims.push(claim.claim_id.clone());
            }
        }
        charts
    }

    fn chart(&self, finding: &Finding) -> Option<Chart> {
        let Finding { component, name, .. } = finding;
        let of_log =
            |what: &str, example: &str| format!("{component} log, {what} like: {}", clip(example, EXAMPLE_BYTES));
        let chart = match &finding.detail {
            Detail::Level(levels) => self.of_series(finding, levels)?,
            Detail::Log { before, during, example, over_time, .. } => {
                let onset = self.window.onset.as_millisecond();
                let end = self.window.end.as_millisecond();
                let levels = (mean(over_time, i64::MIN..onset), mean(over_time, onset..end + 1));
                Chart {
                    counted: Some(format!("{} since the onset, and {before} before", counted(*during, "line"))),
                    ..drawn(of_log("lines", example), "/min", levels, over_time.clone())
                }
            }
            Detail::Durations { before, during, unit, example, over_time } => {
                let unit = if *unit == Unit::Unknown { "" } else { "ms" };
                drawn(of_log("median duration in lines", example), unit, (*before, *during), over_time.clone())
            }
            Detail::Spans { measure, before, during, over_time, .. } => {
                let (what, unit) = match measure {
                    Measure::OwnTime => ("median own time", "ms"),
                    Measure::Transit => ("median time in transit", "ms"),
                    Measure::Failures => ("requests that failed", "%"),
                    Measure::Calls => ("requests that made the call", "%"),
                };
                drawn(format!("{component} traces of {name}, {what}"), unit, (*before, *during), over_time.clone())
            }
            Detail::Silence(_) | Detail::Condition(_) | Detail::Object(_) => return None,
        };
        (!chart.points.is_empty()).then(|| Chart {
            component: component.clone(),
            shown: self.sign(finding).map(|sign| sign.shown),
            ..chart
        })
    }

    fn of_series(&self, finding: &Finding, levels: &Levels) -> Option<Chart> {
        let track = self.track(finding)?;
        let (factor, unit) = unit_of(levels.scale);
        let before = levels.before * factor;
        let during = levels.during * factor;
        let scaled = track.points().map(|(time, value)| (time, value * factor));
        let points = thinned(&Points::from_iter(scaled.filter(|(_, value)| value.is_finite())), before);
        Some(drawn(finding.name.clone(), &unit, (before, during), points))
    }
}

/// A chart's unit, and what a series' values are multiplied by to be in it.
pub(super) fn unit_of(scale: Scale) -> (f64, String) {
    let (factor, symbol) = match scale.unit {
        Unit::Time(seconds) => (seconds * 1000.0, "ms"),
        Unit::Size(bytes) => (bytes, "B"),
        Unit::Percent => (1.0, "%"),
        Unit::Cores => (1.0, "cores"),
        Unit::Unknown => (1.0, ""),
    };
    (factor, format!("{symbol}{}", if scale.per_second { "/s" } else { "" }))
}

/// Keeps of each stretch of time the point furthest from the baseline, so that no spike is lost.
pub(super) fn thinned(points: &[(i64, f64)], baseline: f64) -> Points {
    if points.len() <= POINTS {
        return points.to_vec();
    }
    let first = points[0].0;
    let width = (points[points.len() - 1].0 - first) / POINTS as i64 + 1;
    let distance = |(_, value): &(i64, f64)| (value - baseline).abs();
    let stretches = points.chunk_by(|one, next| (one.0 - first) / width == (next.0 - first) / width);
    stretches.filter_map(|stretch| stretch.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b)))).collect()
}

fn drawn(name: String, unit: &str, (before, during): (f64, f64), points: Points) -> Chart {
    Chart { name, unit: unit.to_owned(), baseline: before, quoted: Some(during), points, ..Chart::default() }
}

fn mean(points: &[(i64, f64)], times: std::ops::Range<i64>) -> f64 {
    let values: Vec<f64> = points.iter().filter(|(time, _)| times.contains(time)).map(|(_, value)| *value).collect();
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_is_thinned_and_keeps_its_spike() {
        let points: Points = (0..5000).map(|n| (n * 1000, if n == 1234 { 90.0 } else { 10.0 })).collect();
        let kept = thinned(&points, 10.0);
        assert!((POINTS / 2..=POINTS).contains(&kept.len()) && kept.contains(&(1_234_000, 90.0)));
    }
}
