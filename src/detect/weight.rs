//! Gives each finding its weight: how unusual it is, times how material. Both run from 0 to 1.

use foldhash::HashMap;

use super::{
    statistics::quantile,
    surprise::SURPRISING,
    thresholds::{FELT_MS, PAUSE_MS, ROOMY, TOLERATED_FAILURES},
};
use crate::{
    record::{AT_LIMIT, Detail, Finding, Levels, Measure, Series, Shape, Signal, Unit},
    system::calls::CallGraph,
};

/// Most services log some errors all day, so a complaint with no baseline keeps this much of its weight.
const WITHOUT_BASELINE: f64 = 0.15;
/// A complaint that has stopped keeps this much.
const OVER: f64 = 0.5;
/// What moves with almost any incident, such as traffic or waiting on calls, weighs at most this.
pub(crate) const INCIDENTAL: f64 = 0.5;
/// A resource that grew, and still has room, weighs at most this.
const WITH_ROOM: f64 = 0.5;

/// About a tenth at three times the noise, a half at seven times, and nearly 1 from fifty.
fn unusual(strength: f64) -> f64 {
    (1.0 - 2.0 / strength.exp2()).max(0.1).powi(2)
}

/// The share of the larger level that the smaller one lacks: a half for twice as much.
fn new_share(ratio: f64) -> f64 {
    1.0 - 1.0 / ratio
}

/// 1 where a tenth of the requests fail, falling with each power of ten towards the share that is tolerated.
fn of_failures(share: f64) -> f64 {
    (1.0 - (10.0 * share).log10() / TOLERATED_FAILURES.log10()).clamp(0.1, 1.0)
}

/// Whether a caller would feel so much lost time.
fn felt(lost: f64, unit: Unit) -> f64 {
    match unit {
        Unit::Time(seconds) => 1.0 - FELT_MS / (FELT_MS + 2000.0 * lost * seconds),
        _ => 1.0,
    }
}

/// What is only surprising may harm nobody, so it weighs less than any finding that is known to matter.
pub(super) fn of_surprise(surprise: f64) -> f64 {
    const A_UNIT: f64 = 0.004;
    A_UNIT * surprise.max(SURPRISING)
}

/// The lines of one complaint during the incident.
pub(super) struct Surge {
    /// The seconds in which it was logged. One failure writes several lines, and one pause fails many requests.
    pub(super) events: usize,
    /// The share of its lines that the baseline would have given too.
    pub(super) usual: f64,
    pub(super) gravity: f64,
    pub(super) signal: Signal,
    /// It tells of a failed call or a failed request, and not merely of an error.
    pub(super) is_of_requests: bool,
    pub(super) has_baseline: bool,
    pub(super) first: i64,
    pub(super) last: i64,
    /// The time of the last line of any kind in its log.
    pub(super) log_end: i64,
}

pub(super) fn of_surge(surge: &Surge) -> f64 {
    // One crash or one full disk says as much as several errors.
    let is_fault = !matches!(surge.signal, Signal::Errors | Signal::Network);
    let events = surge.events as f64 + if is_fault { 2.0 } else { 0.0 };
    let unusual = events / (events + 2.0) * (1.0 - surge.usual);
    let material = if is_fault || surge.is_of_requests {
        1.0
    } else if surge.has_baseline {
        surge.gravity
    } else {
        surge.gravity * WITHOUT_BASELINE
    };
    // It has stopped if it is missing for as long as it lasted, while the log goes on.
    let is_over = !is_fault && surge.log_end - surge.last > (surge.last - surge.first).max(PAUSE_MS);
    unusual * material * if is_over { OVER } else { 1.0 }
}

/// What a series is held against: the same metric on other components.
struct Peers<'a> {
    series: &'a [Series],
    graph: &'a CallGraph,
    /// By metric, the level that the busier components have.
    busy: HashMap<&'a str, f64>,
    /// By metric, the largest move of any component.
    furthest: HashMap<&'a str, f64>,
    /// By component and metric.
    moves: HashMap<(&'a str, &'a str), f64>,
}

/// Weighs every finding that has no weight yet.
pub(super) fn weigh(findings: &mut [Finding], series: &[Series], graph: &CallGraph) {
    let peers = Peers::new(findings, series, graph);
    for finding in findings.iter_mut().filter(|finding| finding.moved() && finding.weight == 0.0) {
        let material = match &finding.detail {
            Detail::Level(levels) => peers.material(finding, levels),
            Detail::Durations { before, during, unit, .. } => new_share(during / before) * felt(during - before, *unit),
            Detail::Spans { measure: Measure::OwnTime | Measure::Transit, before, during, requests, .. } => {
                // One slow request may be a pause for garbage collection.
                let seen = requests[1] as f64 / (requests[1] as f64 + 1.0);
                seen * new_share(during / before) * felt(during - before, Unit::MILLISECONDS)
            }
            Detail::Spans { before, during, .. } => of_failures((during - before).abs() / 100.0),
            Detail::Silence(_) | Detail::Condition(_) | Detail::Object(_) | Detail::Log { .. } => 1.0,
        };
        // A count of traced requests is a test of chance in itself, and needs no margin for a restless baseline.
        let is_counted = matches!(finding.measure(), Some(Measure::Failures | Measure::Calls));
        let unusual = if is_counted { unusual(finding.strength + 1.0) } else { unusual(finding.strength) };
        finding.weight = (unusual * material).clamp(1e-3, 1.0);
    }
}

impl<'a> Peers<'a> {
    fn new(findings: &[Finding], series: &'a [Series], graph: &'a CallGraph) -> Self {
        let mut levels_of: HashMap<&str, Vec<f64>> = HashMap::default();
        let mut furthest = HashMap::default();
        let mut moves = HashMap::default();
        for (finding, levels) in findings.iter().filter_map(|finding| Some((finding, finding.levels()?))) {
            let Series { component, metric, .. } = &series[levels.series];
            levels_of.entry(metric).or_default().push(levels.before.abs());
            if finding.moved() {
                let own = moves.entry((component.as_str(), metric.as_str())).or_default();
                for most in [own, furthest.entry(metric.as_str()).or_default()] {
                    *most = levels.distance().max(*most);
                }
            }
        }
        let busy = levels_of.into_iter().map(|(metric, mut levels)| (metric, quantile(&mut levels, 0.75))).collect();
        Self { series, graph, busy, furthest, moves }
    }

    /// How much an engineer would care about the move of a series, from 0 to 1.
    fn material(&self, finding: &Finding, levels: &Levels) -> f64 {
        let grown = new_share(levels.ratio());
        match finding.signal {
            Signal::Latency => grown * self.felt_by_callers(levels),
            Signal::Wait => INCIDENTAL * grown * self.felt_by_callers(levels),
            Signal::Errors => match levels.scale.full {
                Some(full) => grown * of_failures(levels.distance() / full),
                None => grown * self.beside_peers(levels),
            },
            Signal::Availability => of_failures(levels.distance() / levels.scale.full.unwrap_or(levels.before)),
            Signal::Restarts => 1.0,
            signal if signal.can_run_out() => self.of_resource(finding, levels),
            signal if signal.is_incidental() => INCIDENTAL * grown * grown * self.beside_peers(levels),
            _ => grown * self.beside_peers(levels),
        }
    }

    /// A few milliseconds are little beside a caller that lost seconds.
    fn felt_by_callers(&self, levels: &Levels) -> f64 {
        let Series { component, metric, .. } = &self.series[levels.series];
        let theirs = self.graph.callers(component).filter_map(|caller| self.moves.get(&(caller, metric)));
        let most = theirs.copied().fold(levels.distance(), f64::max);
        let most = if self.graph.has(component) { most } else { self.furthest[metric.as_str()] };
        felt(levels.distance(), levels.scale.unit) * (levels.distance() / most).powf(0.25)
    }

    /// A move is little if other components run at far higher levels every day, or moved far more.
    fn beside_peers(&self, levels: &Levels) -> f64 {
        let metric = self.series[levels.series].metric.as_str();
        let of_busy = (levels.distance().max(levels.during.abs()) / self.busy[metric]).min(1.0);
        of_busy.sqrt() * (levels.distance() / self.furthest[metric].max(f64::MIN_POSITIVE)).powf(0.25)
    }

    /// By how near its limit it is or, where none is known, by how much it grew.
    fn of_resource(&self, finding: &Finding, levels: &Levels) -> f64 {
        let growth = new_share(levels.ratio()) * self.beside_peers(levels);
        let Some(fill) = levels.fill() else {
            // Memory and disks are mostly in use already, so half as much again is a lot.
            return if matches!(finding.signal, Signal::Memory | Signal::Disk) {
                growth.sqrt() * growth.max(0.5)
            } else {
                growth
            };
        };
        // A series that falls, or stands near zero at its limit, counts what is free.
        let counts_free = finding.fell() || (levels.shape == Shape::Standing && fill < AT_LIMIT);
        let used = if counts_free { 1.0 - fill } else { fill };
        ((used - ROOMY) / (0.9 - ROOMY)).min(1.0).max(WITH_ROOM * growth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() < 0.01, "{value} is not {expected}");
    }

    #[test]
    fn failures_weigh_less_with_each_power_of_ten() {
        for (share, weight) in [(0.5, 1.0), (0.1, 1.0), (0.01, 0.75), (0.001, 0.5), (1e-7, 0.1)] {
            assert_near(of_failures(share), weight);
        }
    }

    /// Eighteen seconds of new errors that still go on.
    const ERRORS: Surge = Surge {
        events: 18,
        usual: 0.0,
        gravity: 0.8,
        signal: Signal::Errors,
        is_of_requests: false,
        has_baseline: true,
        first: 0,
        last: 60_000,
        log_end: 60_000,
    };

    #[test]
    fn a_complaint_weighs_less_if_it_is_usual_has_no_baseline_or_has_stopped() {
        let whole = of_surge(&ERRORS);
        assert_near(whole, 0.9 * 0.8);
        assert_near(of_surge(&Surge { usual: 0.5, ..ERRORS }), whole / 2.0);
        assert_near(of_surge(&Surge { has_baseline: false, ..ERRORS }), whole * WITHOUT_BASELINE);
        assert_near(of_surge(&Surge { log_end: 130_000, ..ERRORS }), whole * OVER);
    }

    #[test]
    fn one_line_about_a_full_disk_weighs_more_than_one_error_and_never_lapses() {
        assert_near(of_surge(&Surge { events: 1, ..ERRORS }), 0.8 / 3.0);
        assert_near(of_surge(&Surge { events: 1, signal: Signal::Disk, log_end: 900_000, ..ERRORS }), 0.6);
    }
}
