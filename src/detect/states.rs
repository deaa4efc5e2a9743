//! Findings that need no baseline: a component that stopped reporting, and a state that a source calls harmful.

use std::collections::BTreeMap;

use super::{
    episode::MIN_POINTS,
    statistics::median_step,
    thresholds::{CLEAR, MISSED},
    time::{seconds_with_lines, timestamp},
};
use crate::{
    record::{Condition, Detail, Finding, LogLine, Series, Signal, Telemetry, Tool},
    system::instances::is_of_a_scheduled_run,
};

/// The weight of a log that has stopped. It may only be that nobody calls its component.
const SILENT_LOG: f64 = 0.5;

/// When one component's series or log began and ended.
struct Reporting {
    first: i64,
    last: i64,
    /// The longest time between its entries that means nothing. `None` if it never reported regularly.
    longest_pause: Option<i64>,
    /// The time of its first missing entry.
    due: i64,
    /// Its own table has later rows, with its cells empty.
    left_blank: bool,
}

impl Reporting {
    /// `end` is the last time in any component's series.
    fn of_series(own: &[&Series], end: i64) -> Option<Self> {
        let first = own.iter().filter_map(|series| series.points().next()).map(|(time, _)| time).min()?;
        let last = own.iter().filter_map(|series| series.points().next_back()).map(|(time, _)| time).max()?;
        // Counting points is slow, and tells nothing about a component that still reports.
        let step = if last < end { own.iter().filter_map(|series| regular_step(series)).max() } else { None };
        Some(Self {
            first,
            last,
            longest_pause: step.map(|step| (MISSED as i64 - 1) * step),
            due: last + step.unwrap_or(0),
            left_blank: own.iter().any(|series| series.times.last() > Some(&last)),
        })
    }

    fn of_log(lines: &[LogLine]) -> Option<Self> {
        let seconds = seconds_with_lines(lines);
        let first = *seconds.first()?;
        let last = *seconds.last()?;
        let longest_gap = seconds.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
        let is_regular = seconds.len() >= 2 * MIN_POINTS;
        let longest_pause = is_regular.then_some((MISSED as i64 * longest_gap).max(60_000));
        Some(Self { first, last, longest_pause, due: last + longest_gap, left_blank: false })
    }
}

/// The time between the points of a series, if it has enough of them and no gap.
fn regular_step(series: &Series) -> Option<i64> {
    let count = series.points().count();
    let is_regular = count >= MIN_POINTS && series.values[..count].iter().all(|value| value.is_finite());
    is_regular.then(|| median_step(&series.times))
}

/// The components that have stopped reporting or logging.
pub(super) fn silent(telemetry: &Telemetry) -> Vec<Finding> {
    [silent_metrics(&telemetry.series), silent_logs(&telemetry.logs)].concat()
}

/// Components whose series all reported without a gap and then stopped, while others went on.
fn silent_metrics(all: &[Series]) -> Vec<Finding> {
    let mut components: BTreeMap<&str, Vec<&Series>> = BTreeMap::new();
    for series in all.iter().filter(|series| !is_of_a_scheduled_run(series)) {
        components.entry(&series.component).or_default().push(series);
    }
    let end = all.iter().filter_map(|series| series.points().next_back()).map(|(last, _)| last).max().unwrap_or(0);
    let reporting = components.into_iter().filter_map(|(name, own)| Some((name, Reporting::of_series(&own, end)?)));
    silences(reporting.collect(), Tool::Metrics)
}

/// Components that logged steadily and then stopped, while others went on.
fn silent_logs(logs: &BTreeMap<String, Vec<LogLine>>) -> Vec<Finding> {
    let reporting = logs.iter().filter_map(|(name, lines)| Some((name.as_str(), Reporting::of_log(lines)?)));
    silences(reporting.collect(), Tool::Logs)
}

fn silences(all: Vec<(&str, Reporting)>, tool: Tool) -> Vec<Finding> {
    let mut ends: Vec<(i64, i64)> = all.iter().map(|(_, reporting)| (reporting.last, reporting.first)).collect();
    ends.sort_unstable();
    let Some((&newest, &middle)) = ends.last().zip(ends.get(ends.len() / 2)) else { return Vec::new() };
    let is_silent = |reporting: &Reporting| {
        // Where most files end together, that is where the export ends.
        let (end, start) = if reporting.left_blank { newest } else { middle };
        let missing = end - reporting.last;
        // Another clock moves both ends of a file.
        let is_shorter = |longest_pause| missing - (start - reporting.first).max(0) >= longest_pause;
        // What a start-up logs is dense and brief, and its end is no silence.
        let had_lasted = tool == Tool::Metrics || reporting.last - reporting.first >= missing / 2;
        had_lasted && reporting.longest_pause.is_some_and(is_shorter)
    };
    let finding = |(component, reporting): (&str, Reporting)| Finding {
        component: component.to_owned(),
        signal: Signal::Availability,
        name: component.to_owned(),
        // It may only be a missing scrape, or a component that nobody calls, so it is as weak as an anomaly can be.
        strength: CLEAR,
        surprise: 0.0,
        weight: if tool == Tool::Metrics { 1.0 } else { SILENT_LOG },
        since: timestamp(reporting.due),
        detail: Detail::Silence(tool),
    };
    all.into_iter().filter(|(_, reporting)| is_silent(reporting)).map(finding).collect()
}

/// A harmful state is as strong as a clear move, and one that is a fault of the component itself a little stronger.
pub(super) fn conditions(all: &[Condition]) -> impl Iterator<Item = Finding> {
    all.iter().map(|condition| Finding {
        component: condition.component.clone(),
        signal: condition.signal,
        name: condition.component.clone(),
        strength: if !condition.is_harmful {
            0.0
        } else if condition.signal.is_symptom() {
            4.0
        } else {
            5.0
        },
        surprise: 0.0,
        weight: f64::from(condition.is_harmful),
        since: condition.since,
        detail: Detail::Condition(condition.text.clone()),
    })
}
