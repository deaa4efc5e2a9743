//! Cuts a reading down to what one incident is judged on. A copy of a reading shares its points and its lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use jiff::Timestamp;

use crate::record::{Alert, OpeningPoints, Series, Telemetry, cluster::Fault};

/// The pace of a reading's end is that of this many of its last moments.
const LAST_MOMENTS: usize = 30;
/// At most this many of them can be strays, and it takes as many others to tell the pace.
const STRAYS: usize = 3;
/// A stray follows a gap this many times as long as any before it, and of more than `ORDINARY_GAP_MS`.
const STRAY_GAP: i64 = 6;
const ORDINARY_GAP_MS: i64 = 5 * 60_000;

impl Telemetry {
    /// The last time with any data, leaving out a few stamps that lie far ahead of the rest.
    pub(crate) fn end(&self) -> Option<Timestamp> {
        let moments = self.last_moments();
        let of_history = without_strays(&moments).last().copied();
        of_history.max(self.states_seen_at().max()).map(|time| Timestamp::from_millisecond(time).unwrap_or_default())
    }

    /// The latest distinct times of all points, lines and spans, in order.
    fn last_moments(&self) -> Vec<i64> {
        let points = self.series.iter().flat_map(|series| series.points().rev().take(LAST_MOMENTS));
        let lines = self.logs.values().flat_map(|lines| lines.iter().rev());
        let traced = self.spans.values().flatten().map(|span| span.start);
        let mut moments = BTreeSet::new();
        for time in points.map(|(time, _)| time).chain(lines.map(|line| line.time)).chain(traced) {
            if moments.len() < LAST_MOMENTS || moments.first().is_some_and(|first| time > *first) {
                moments.insert(time);
            }
            if moments.len() > LAST_MOMENTS {
                moments.pop_first();
            }
        }
        Vec::from_iter(moments)
    }

    /// The alert that began first.
    pub(crate) fn first_alert(&self) -> Option<&Alert> {
        self.alerts.iter().min_by_key(|alert| alert.starts_at)
    }

    /// Whether a component is a workload or a node of a cluster.
    pub(crate) fn is_in_cluster(&self, component: &str) -> bool {
        self.examined.as_ref().is_some_and(|examined| examined.components.contains_key(component))
    }

    /// The times of the sources that show only the present.
    pub(crate) fn states_seen_at(&self) -> impl Iterator<Item = i64> {
        let cluster = self.cluster.iter().map(|cluster| cluster.view.seen_at);
        self.conditions.iter().map(|condition| condition.seen_at).chain(cluster).map(Timestamp::as_millisecond)
    }

    /// The first and the last time at which any series has a value.
    pub(crate) fn span_of_series(&self) -> Option<(i64, i64)> {
        let first = self.series.iter().filter_map(|series| series.points().next()).map(|(time, _)| time).min();
        first.zip(self.series.iter().filter_map(|series| series.points().next_back()).map(|(time, _)| time).max())
    }

    /// Whether the reading shows a component before `time`: in its logs or its spans or, if it has neither, its series.
    pub(crate) fn has_data_before(&self, component: &str, time: Timestamp) -> bool {
        let logged = self.logs.get(component).into_iter().flatten().map(|line| line.time);
        let traced = self.spans.get(component).into_iter().flatten().map(|span| span.start);
        let own_series = self.series.iter().filter(|series| series.component == component);
        let measured = || own_series.filter_map(|series| Some(series.points().next()?.0)).min();
        logged.chain(traced).min().or_else(measured).is_some_and(|first| first < time.as_millisecond())
    }

    /// The longest time between the last two points of a series, in milliseconds.
    pub(crate) fn slowest_step(&self) -> i64 {
        let last_step = |series: &Series| series.times.last_chunk().map(|[earlier, last]| last - earlier);
        self.series.iter().filter_map(last_step).max().unwrap_or(0)
    }

    /// A copy with at most `count` entries of each log and spans of each component.
    pub(crate) fn newest(&self, count: usize) -> Self {
        let mut copy = self.clone();
        for lines in copy.logs.values_mut() {
            *lines = lines.split_off(lines.len().saturating_sub(count));
        }
        for spans in copy.spans.values_mut() {
            *spans = spans[spans.len().saturating_sub(count)..].to_vec().into();
        }
        copy
    }

    pub(crate) fn without(mut self, components: &BTreeSet<&String>) -> Self {
        self.series.retain(|series| !components.contains(&series.component));
        if let Some(changes) = &mut self.changes {
            changes.retain(|change| !components.contains(&change.component));
        }
        self.keep_all_but_series(|component| !components.contains(component));
        self
    }

    /// Keeps the logs, spans and states of the components for which `keep` holds.
    pub(crate) fn keep_all_but_series(&mut self, keep: impl Fn(&String) -> bool) {
        self.logs.retain(|component, _| keep(component));
        self.conditions.retain(|condition| keep(&condition.component));
        self.spans.retain(|component, _| keep(component));
        if let Some(examined) = &mut self.examined {
            // A new victim of a known cause is no new fault.
            let is_kept = |fault: &Fault| keep(&fault.component) && fault.waits_for.iter().all(&keep);
            if !examined.faults.iter().all(is_kept) {
                Arc::make_mut(examined).faults.retain(is_kept);
            }
        }
    }

    /// Drops what lies from `from` to `to`, both included.
    pub(crate) fn cut(&mut self, from: i64, to: i64) {
        let is_cut = |time: i64| (from..=to).contains(&time);
        for series in &mut self.series {
            // Points are shared with other copies, so they are rewritten only if some must go.
            let first_cut = series.times.partition_point(|time| *time < from);
            if series.times.get(first_cut).is_some_and(|time| is_cut(*time)) {
                series.set_points(series.points().filter(|(time, _)| !is_cut(*time)).collect());
            }
        }
        for lines in self.logs.values_mut() {
            lines.retain(|line| !is_cut(line.time));
        }
        for spans in self.spans.values_mut() {
            spans.retain(|span| !is_cut(span.start));
        }
    }

    /// Puts the opening baseline in place of whatever now lies before the onset.
    pub(crate) fn rebased(mut self, opening_points: &OpeningPoints, onset: Timestamp) -> Self {
        // The remark on a name, such as the worst pod, may have changed since.
        let stem = |name: &str| Series::stem(name).to_owned();
        let by_stem: BTreeMap<String, &Vec<(i64, f64)>> =
            opening_points.iter().map(|(name, points)| (stem(name), points)).collect();
        let names: BTreeSet<String> = self.series.iter().map(|series| series.name.clone()).collect();
        let renamed: BTreeSet<String> =
            opening_points.keys().filter(|name| !names.contains(*name)).map(|name| stem(name)).collect();
        for series in &mut self.series {
            let alike = || renamed.get(&stem(&series.name)).map(|stem| by_stem[stem]);
            if let Some(before) = opening_points.get(&series.name).or_else(alike) {
                let earlier = before.iter().copied().filter(|(time, _)| *time < onset.as_millisecond());
                let later = series.points().filter(|(time, _)| *time >= onset.as_millisecond());
                series.set_points(earlier.chain(later).collect());
            }
        }
        self
    }
}

/// Leaves out those of the last few moments that follow a far longer gap than the earlier ones have.
fn without_strays(moments: &[i64]) -> &[i64] {
    let trusted = moments.len().saturating_sub(STRAYS);
    if trusted < STRAYS {
        return moments;
    }
    let gap_before = |at: usize| moments[at] - moments[at - 1];
    let longest_gap = (1..trusted).map(|at| STRAY_GAP * gap_before(at)).fold(ORDINARY_GAP_MS, i64::max);
    let first_stray = (trusted..moments.len()).find(|at| gap_before(*at) > longest_gap);
    &moments[..first_stray.unwrap_or(moments.len())]
}
