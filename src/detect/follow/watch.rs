//! Picks the findings to watch for getting worse, and says at which level each has.

use std::collections::BTreeSet;

use super::{gauge, meter::Extent};
use crate::{
    detect::{analysis::Analysis, metrics::track::is_at_the_end, thresholds::SOLID},
    record::{
        Detail, Finding, Instrument, Levels, Measure, Shown, Sign, Signal, Unit, Watch, figures::written, key_of,
    },
};

const WATCHES: usize = 100;
/// Harm with no limit is worse at this many times its size. With a limit, it is so halfway there at the latest.
const WORSE: f64 = 1.5;
/// A step of less than this share of a scale is no news, however near the limit it is.
const SMALLEST_STEP: f64 = 0.05;
/// A level that moved by less than this share over its last points holds steady.
const STEADY: f64 = 0.05;

impl Analysis {
    /// The clear findings on these components that are harm, or a resource that can run out.
    pub(crate) fn watches(&self, components: &BTreeSet<String>) -> Vec<Watch> {
        let watches = self.watches_of(components, |_| true);
        watches.into_iter().flat_map(|watch| [of_share_of_lines(&watch), Some(watch)]).flatten().collect()
    }

    /// Those of them that are too weighty to be chance.
    pub(crate) fn solid_watches(&self, components: &BTreeSet<String>) -> Vec<Watch> {
        self.watches_of(components, |finding| finding.weight >= SOLID)
    }

    fn watches_of(&self, components: &BTreeSet<String>, counts: impl Fn(&Finding) -> bool) -> Vec<Watch> {
        let own = self
            .clear()
            .filter(|finding| components.contains(&finding.component) && is_harm(finding) && counts(finding));
        own.filter_map(|finding| self.watch(finding)).take(WATCHES).collect()
    }

    fn watch(&self, finding: &Finding) -> Option<Watch> {
        let noun = finding.signal.noun();
        let component = &finding.component;
        let (title, unit, full) = match &finding.detail {
            Detail::Level(levels) => (format!("{noun} on {component}"), levels.scale.unit, full_of(finding, levels)),
            Detail::Log { during: 1.., .. } => (format!("complaints in the log of {component}"), Unit::Unknown, None),
            Detail::Durations { unit, .. } => (format!("logged durations on {component}"), *unit, None),
            Detail::Spans { measure: Measure::Failures, .. } => {
                (format!("failures of {} on {component}", finding.name), Unit::Percent, Some(100.0))
            }
            Detail::Spans { measure: Measure::OwnTime, .. } => {
                (format!("the time of {} on {component}", finding.name), Unit::MILLISECONDS, None)
            }
            _ => return None,
        };
        let (instrument, peak) = match finding.levels() {
            Some(levels) => {
                let gauge = gauge::of_finding(&self.track(finding)?, finding, levels)?;
                let peak = (levels.during - gauge.before) * gauge.direction;
                (Instrument::Gauge(gauge), peak)
            }
            None => (Instrument::Sign(self.sign(finding)?), 0.0),
        };
        let key = key_of(component, &self.subject_of(finding));
        Some(Watch { key, title, instrument, unit, full, peak, plateau: None, told: 0.0 })
    }
}

/// Where a log tells of each request, total failure may be less than twice as many complaints, but nothing else.
fn of_share_of_lines(watch: &Watch) -> Option<Watch> {
    let Instrument::Sign(sign @ Sign { shown: Shown::Lines { words, was_busy: true }, .. }) = &watch.instrument else {
        return None;
    };
    let shown = Shown::ShareOfLines { words: words.clone() };
    Some(Watch {
        title: format!("the share of {}", watch.title),
        instrument: Instrument::Sign(Sign { shown, before: 0.0, bar: 100.0 * SMALLEST_STEP, ..sign.clone() }),
        full: Some(100.0),
        ..watch.clone()
    })
}

fn is_harm(finding: &Finding) -> bool {
    finding.signal.is_symptom() || finding.signal.can_run_out()
}

/// The top of a scale on which one end means that all requests fail, or that nothing is left.
fn full_of(finding: &Finding, levels: &Levels) -> Option<f64> {
    let has_a_worst = matches!(finding.signal, Signal::Errors | Signal::Availability) || finding.signal.can_run_out();
    levels.scale.full.filter(|_| has_a_worst)
}

/// Whether all requests fail, or a resource is full.
pub(crate) fn is_total(finding: &Finding) -> bool {
    let Some((levels, full)) = finding.levels().and_then(|levels| Some((levels, full_of(finding, levels)?))) else {
        let Detail::Spans { measure: Measure::Failures, during, .. } = finding.detail else { return false };
        return is_at_the_end(during, 1.0, 100.0);
    };
    is_at_the_end(levels.during, if finding.fell() { -1.0 } else { 1.0 }, full)
}

fn level_at(watch: &Watch, extent: f64) -> f64 {
    let (before, direction) = watch.instrument.origin();
    before + direction * extent
}

/// Whether all requests fail at this extent, or the resource is full.
pub(crate) fn is_total_at(watch: &Watch, extent: f64) -> bool {
    let (_, direction) = watch.instrument.origin();
    watch.full.is_some_and(|full| is_at_the_end(level_at(watch, extent), direction, full))
}

/// The extent from which it is clearly worse than at `known`.
pub(crate) fn worse_than(watch: &Watch, known: f64) -> f64 {
    let unbounded = (WORSE * known).max(known + watch.instrument.bar());
    let Some(full) = watch.full else { return unbounded };
    let (before, direction) = watch.instrument.origin();
    let room = if direction > 0.0 { full - before } else { before };
    unbounded.min((known + room) / 2.0).max(known + SMALLEST_STEP * full)
}

pub(crate) fn has_outgrown(watch: &Watch, known: f64, extent: &Extent) -> bool {
    // What nobody knows of has been judged as a finding already, and needs no second margin.
    let chance = if known > 0.0 { extent.chance } else { 0.0 };
    extent.now - chance >= worse_than(watch, known)
}

/// Takes in one cycle's extent, and says whether that is news. Only a step up from a plateau is, or reaching the
/// limit: behind a lock, a wait grows for ever while nothing changes.
pub(crate) fn take(watch: &mut Watch, extent: &Extent) -> bool {
    let is_far_from_told = watch.full.is_none_or(|full| extent.now - watch.told >= SMALLEST_STEP * full);
    let has_stepped = watch.plateau.is_some_and(|plateau| has_outgrown(watch, plateau, extent));
    let is_news = is_far_from_told && (has_stepped || is_total_at(watch, extent.now));
    watch.peak = watch.peak.max(extent.now);
    let is_steady = (extent.now - extent.earlier).abs() <= STEADY * extent.now + extent.chance;
    if is_news {
        watch.plateau = None;
        watch.told = extent.now;
    } else if is_steady && extent.is_beyond(watch.instrument.bar()) {
        watch.plateau = Some(watch.peak);
    }
    is_news
}

/// Its level at an extent, as a person would write it.
pub(crate) fn amount(watch: &Watch, extent: f64) -> String {
    let level = level_at(watch, extent);
    if matches!(&watch.instrument, Instrument::Sign(sign) if matches!(sign.shown, Shown::Lines { .. })) {
        return format!("{} a minute", written(level, 2));
    }
    match watch.full {
        Some(full) => format!("{}%", written(100.0 * level / full, 2)),
        None => watch.unit.amount(level, 2).unwrap_or_else(|| written(level, 2)),
    }
}
