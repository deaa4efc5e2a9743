//! Leaves out of a reading what is routine, what an operator has called normal and what they have closed by hand, until
//! it is worse than it was.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{lifecycle, memory::Memory, opening::NewAnomaly, reading::Reading};
use crate::{
    cause::incidents,
    config::Config,
    detect::{Analysis, Extent, Meter, compare, watch},
    record::{IncidentKind, Sizes, Telemetry, Watch, Window, key_of},
    text::capitalized,
};

/// A finding this many times the size that an operator saw is clearly worse.
const CLEARLY_WORSE: f64 = 2.0;
/// Where all requests fail or a resource is full, so is anything beyond the noise of what they saw.
const WORSE_AT_THE_LIMIT: f64 = 1.05;

/// A finding that an operator has seen, as it is now.
struct Excused<'a> {
    watch: &'a Watch,
    /// What the operator did with it.
    step: &'static str,
    extent: Extent,
    is_worse: bool,
}

impl Memory {
    /// Closing an incident excuses only the stretch of trouble that was going on then.
    fn excuses(&self, analysis: &Analysis) -> Vec<&Sizes> {
        let closed = self.ended.iter().filter(|ended| ended.span.is_some_and(|(_, to)| analysis.window.onset <= to));
        let closed = closed.filter_map(|ended| ended.closed_with.as_ref());
        self.noise.iter().map(|noise| &noise.findings).chain(closed).collect()
    }

    /// The telemetry of `baseline` without its excused findings. `None` if it has none.
    pub(super) fn without_noise(&self, analysis: &Analysis) -> Option<Telemetry> {
        let routine = self.history.routine.excuses(analysis.window);
        let mut excuses = self.excuses(analysis);
        excuses.extend((!routine.is_empty()).then_some(&routine));
        if excuses.is_empty() {
            return None;
        }
        let mut series = BTreeSet::new();
        let mut excused = BTreeSet::new();
        let mut unexcused = BTreeSet::new();
        for finding in analysis.sized() {
            let worse = if finding.is_total { WORSE_AT_THE_LIMIT } else { CLEARLY_WORSE };
            let covers = |sizes: &&Sizes| sizes.get(&finding.key).is_some_and(|size| finding.size < worse * size);
            let is_excused = excuses.iter().any(covers);
            match finding.series {
                Some(name) if is_excused => {
                    series.insert(name);
                }
                Some(_) => {}
                None if is_excused => {
                    excused.insert(finding.component);
                }
                None => {
                    unexcused.insert(finding.component);
                }
            }
        }
        // A log is left out only if it has nothing else to say.
        let quiet = &excused - &unexcused;
        let is_silent = |component: &str| quiet.contains(component) && incidents::is_silent(analysis, component);
        let mut rest = analysis.telemetry.clone();
        rest.series.retain(|one| !series.contains(one.name.as_str()) && !is_silent(&one.component));
        rest.keep_all_but_series(|component| !quiet.contains(component.as_str()));
        (!series.is_empty() || !quiet.is_empty()).then_some(rest)
    }

    /// Opens an incident for harm that is worse than anything that excuses it. Its level is read directly, since the
    /// step from 80% to 100% may be no anomaly, and the step to 80% may have left the reading long ago.
    pub(super) fn open_for_outgrown(
        &mut self,
        reading: &Reading,
        config: &Config,
        now: Timestamp,
    ) -> Option<NewAnomaly> {
        let end = reading.end?;
        let of_closed = self.ended.iter().flat_map(|ended| &ended.watches);
        let watches = self.noise.iter().flat_map(|noise| &noise.watches).chain(of_closed);
        let components: BTreeSet<&str> = watches.map(|watch| watch.instrument.component()).collect();
        let meter = Meter::new(&reading.telemetry, &components, end.as_millisecond(), config);
        for ended in &mut self.ended {
            let is_back = |watch: &Watch| {
                meter.read(&watch.instrument).is_some_and(|extent| !extent.is_beyond(watch.instrument.bar()))
            };
            ended.watches.retain(|watch| !is_back(watch));
        }

        let mut incident = lifecycle::open(&self.target, IncidentKind::Fault, now);
        let tracking = &mut incident.tracking;
        for Excused { watch, step, extent, .. } in self.outgrown(&meter) {
            let mut new = watch.clone();
            // It is over when it is back at what the operator saw or, if that was total failure, at its old level.
            if extent.now > watch.peak && !watch::is_total_at(watch, watch.peak) {
                new.instrument.set_bar((watch.peak + extent.now) / 2.0);
            }
            let passed_at = Timestamp::from_millisecond(meter.passed_at(&new.instrument, new.instrument.bar())).ok()?;
            tracking.onset = Some(tracking.onset.map_or(passed_at, |onset| onset.min(passed_at)));
            let [level, known] = [extent.now, watch.peak].map(|extent| watch::amount(watch, extent));
            tracking
                .news
                .push(format!("{} reached {level}, and had been {step} at {known}", capitalized(&watch.title)));
            tracking.components.insert(watch.instrument.component().to_owned());
            tracking.follow(new);
        }
        let window = Window { onset: tracking.onset?, end };
        tracking.causes.clone_from(&tracking.components);
        let analysis = Box::new(compare(self.scope(&incident).of(&reading.telemetry), window, config));
        self.incidents.push(incident);
        Some(NewAnomaly { incident: self.incidents.len() - 1, analysis })
    }

    /// The excused findings that are worse than every excuse of theirs allows, and that no open incident watches.
    fn outgrown(&self, meter: &Meter<'_>) -> Vec<Excused<'_>> {
        let closed = self
            .ended
            .iter()
            .flat_map(|ended| &ended.watches)
            .map(|watch| (watch, "closed", watch::is_total_at(watch, watch.peak)));
        // Total failure and a full resource can be closed for as long as they last, and are never normal.
        let normal = self.noise.iter().flat_map(|noise| &noise.watches).map(|watch| (watch, "called normal", false));
        let mut all = Vec::new();
        for (watch, step, allows_total) in normal.chain(closed) {
            let Some(extent) = meter.read(&watch.instrument) else { continue };
            let is_worse = !allows_total
                && (watch::is_total_at(watch, extent.now) || watch::has_outgrown(watch, watch.peak, &extent));
            all.push(Excused { watch, step, extent, is_worse });
        }
        let (worse, excused): (Vec<_>, Vec<_>) = all.into_iter().partition(|one| one.is_worse);
        let open = self.incidents.iter().flat_map(|incident| &incident.tracking.watches);
        let mut known: Vec<&Watch> = open.chain(excused.iter().map(|one| one.watch)).collect();
        let is_new = |one: &Excused<'_>, known: &[&Watch]| {
            !known.iter().any(|watch| watch.instrument.measures_the_same(&one.watch.instrument))
        };
        let mut outgrown = Vec::new();
        for one in worse {
            if is_new(&one, &known) {
                known.push(one.watch);
                outgrown.push(one);
            }
        }
        outgrown
    }
}

/// Drops the series that these findings are about.
pub(super) fn drop_series(telemetry: &mut Telemetry, keys: &BTreeSet<String>) {
    if !keys.is_empty() {
        telemetry.series.retain(|series| !keys.contains(&key_of(&series.component, &series.metric)));
    }
}
