//! Says how much of a caller's symptom a trouble on its callee accounts for, from 0 to 1.

use super::{
    shares::{NEARLY_ALL, PARTLY},
    trouble::{Kind, Trouble},
};
use crate::{
    detect::{Analysis, thresholds::TELLING},
    record::{Detail, Finding, Levels, Measure, Signal, Tool, Unit},
};

/// Of a component with more series than this, only the weightiest are compared.
const COMPARED: usize = 12;
/// A cause may look this much smaller than its effect, since the two are measured differently.
const ENOUGH: f64 = 0.6;
/// A histogram's buckets are about this many times apart, so two percentiles agree no better.
const BUCKET_ERROR: f64 = 2.0;

/// Whether a cause is about as large as its effect.
pub(super) fn adequate(cause: f64, effect: f64) -> f64 {
    (cause / (ENOUGH * effect)).min(1.0)
}

/// How much of the caller's trouble the callee's accounts for, by their kinds, their sizes and which came first.
pub(super) fn passes(analysis: &Analysis, callee: &Trouble<'_>, caller: &Trouble<'_>) -> f64 {
    if let Some(named) = caller.callee {
        return to_complaint(analysis, callee, caller, named);
    }
    let enough = adequate(callee.force(), caller.force());
    let unreached = caller.lead().and_then(Finding::failed_call).is_some_and(|call| call.unreachable);
    let passed = match (callee.kind, caller.kind) {
        (Kind::Down, Kind::Failing) if unreached && caller.complaints.is_empty() => 1.0,
        // One that merely fails or is slow still takes connections.
        (_, Kind::Failing) if unreached => PARTLY * PARTLY * enough,
        (Kind::Slow, Kind::Slow) => adds_up(analysis, callee, caller).unwrap_or(enough),
        (Kind::Slow, Kind::Failing) => NEARLY_ALL * enough * times_out(callee),
        (Kind::Failing | Kind::Down, Kind::Failing) => failures_add_up(analysis, callee, caller).unwrap_or(enough),
        // Callers wait for what fails, and try again. A few are restarted for it.
        (Kind::Failing | Kind::Down | Kind::Slow, Kind::Slow | Kind::Down) => PARTLY * enough,
        (Kind::Strain, _) if !shows_symptoms(analysis, callee.component) => enough,
        _ => 0.0,
    };
    let began_later = callee.since() > caller.since().saturating_add(2 * analysis.step) && callee.kind == Kind::Strain;
    let is_own = caller.kind == Kind::Slow && has_own_time(caller);
    // Steps that a callee no longer logs may only mean that it is no longer called.
    let is_absence = matches!(callee.lead(), Some(Finding { detail: Detail::Log { during: 0, .. }, .. }));
    // Traces that show the caller to lose the time itself count twice.
    let doubts = i32::from(began_later) + i32::from(is_absence) + 2 * i32::from(is_own);
    passed * PARTLY.powi(doubts)
}

/// Whether a callee is slow enough to time its caller out: it takes a second or, in no known unit, ten times as long.
fn times_out(slow: &Trouble<'_>) -> f64 {
    let share_of_timeout = |finding: &&Finding| match &finding.detail {
        Detail::Level(levels) => match levels.scale.unit {
            Unit::Time(seconds) => levels.during * seconds,
            _ => levels.ratio() / 10.0,
        },
        Detail::Spans { during, .. } => during / 1000.0,
        _ => 1.0,
    };
    slow.findings.iter().map(share_of_timeout).fold(0.0, f64::max).min(1.0)
}

/// How many of the caller's failed requests the callee's add up to. `None` unless both are counted, in one unit.
fn failures_add_up(analysis: &Analysis, callee: &Trouble<'_>, caller: &Trouble<'_>) -> Option<f64> {
    let of_callee = failed_requests(analysis, callee)?;
    let of_caller = failed_requests(analysis, caller)?;
    // One that is down counts none of the requests that it misses.
    let are_comparable = of_callee.metric == of_caller.metric && of_callee.count > 0.0 && of_caller.count > 0.0;
    are_comparable.then(|| adequate(BUCKET_ERROR * of_callee.count, of_caller.count))
}

/// How many more requests fail than before, in the unit of the metric that counts all requests.
struct FailedRequests<'a> {
    count: f64,
    metric: &'a str,
}

fn failed_requests<'a>(analysis: &'a Analysis, trouble: &Trouble<'_>) -> Option<FailedRequests<'a>> {
    if !trouble.complaints.is_empty() {
        return None;
    }
    let failed = trouble.findings.first()?.levels()?;
    let all = requests(analysis, trouble.component)?;
    Some(FailedRequests {
        count: failed.distance() / failed.scale.full? * all.during,
        metric: &analysis.telemetry.series[all.series].metric,
    })
}

fn requests<'a>(analysis: &'a Analysis, component: &str) -> Option<&'a Levels> {
    let traffic = analysis.compared(component).iter().filter(|finding| analysis.counts_requests(finding));
    traffic.filter_map(Finding::levels).next()
}

/// A complaint that names its callee is about that one. An unknown host, though, may be another name of any callee.
fn to_complaint(analysis: &Analysis, callee: &Trouble<'_>, caller: &Trouble<'_>, named: &str) -> f64 {
    if callee.component == named {
        f64::from(callee.kind == Kind::Failing && callee.callee.is_none())
    } else if is_unknown(analysis, named) && callee.kind.is_symptom() {
        adequate(callee.force(), caller.force())
    } else {
        0.0
    }
}

/// Whether all that is known of it is how it answers its callers. Then it may be another name of a component beside
/// it, as a load balancer's is.
pub(super) fn is_seen_only_from_outside(analysis: &Analysis, component: &str) -> bool {
    let is_of_answers = |finding: &Finding| {
        finding.tool() == Tool::Metrics && (finding.signal.is_symptom() || finding.signal == Signal::Traffic)
    };
    let known = analysis.compared(component);
    !known.is_empty() && known.iter().all(is_of_answers) && analysis.graph.callees(component).next().is_none()
}

/// Whether a component is known only from a complaint.
pub(super) fn is_unknown(analysis: &Analysis, component: &str) -> bool {
    analysis.compared(component).is_empty()
        && !analysis.telemetry.logs.contains_key(component)
        && analysis.graph.is_only_complained_of(component)
}

/// Whether it would show that it is slow or failing. If so, a strain reaches its callers only by way of that.
pub(super) fn shows_symptoms(analysis: &Analysis, component: &str) -> bool {
    analysis.compared(component).iter().any(|finding| finding.signal == Signal::Latency)
}

/// Traces show the time to be lost in the component or on its link, and not in what it calls.
pub(super) fn has_own_time(trouble: &Trouble<'_>) -> bool {
    let is_own = |finding: &Finding| matches!(finding.measure(), Some(Measure::OwnTime | Measure::Transit));
    trouble.findings.iter().any(|finding| finding.weight >= TELLING * trouble.force() && is_own(finding))
}

/// How much of the caller's lost time the callee's adds up to. Only series of one name are known to share a unit and
/// a percentile, so this is `None` if the two have no such pair.
fn adds_up(analysis: &Analysis, callee: &Trouble<'_>, caller: &Trouble<'_>) -> Option<f64> {
    if has_own_time(callee) {
        return None;
    }
    let series = &analysis.telemetry.series;
    let theirs = analysis.compared(callee.component).iter().filter(|finding| finding.signal == Signal::Latency);
    let theirs: Vec<&Levels> = theirs.filter_map(Finding::levels).take(COMPARED).collect();
    let calls = BUCKET_ERROR * calls_a_request(analysis, callee.component, caller.component);
    let mut covered = 0.0;
    let mut compared = 0.0;
    for finding in caller.findings.iter().filter(|finding| finding.signal == Signal::Latency).take(COMPARED) {
        let Some(ours) = finding.levels() else { continue };
        let is_alike = |levels: &&&Levels| {
            let other = &series[levels.series];
            other.metric == series[ours.series].metric
                && other.caller.as_ref().is_none_or(|name| name == caller.component)
        };
        if let Some(lost) = theirs.iter().filter(is_alike).map(|levels| levels.during - levels.before).reduce(f64::max)
        {
            let weight = finding.weight.max(f64::EPSILON);
            covered += weight * (calls * lost / ours.distance().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            compared += weight;
        }
    }
    (compared > 0.0).then(|| covered / compared)
}

/// At least one. Where their traffic is not known, a few.
fn calls_a_request(analysis: &Analysis, callee: &str, caller: &str) -> f64 {
    let level = |component| requests(analysis, component).map(|levels| levels.during).filter(|level| *level > 0.0);
    level(callee).zip(level(caller)).map_or(BUCKET_ERROR, |(theirs, ours)| (theirs / ours).clamp(1.0, 10.0))
}
