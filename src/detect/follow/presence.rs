//! Tells whether a fault still shows, and whether what showed it can be seen at all. Only data can show it to be over.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::meter::{Extent, Meter, lines_with};
use crate::{
    config::Config,
    record::{
        Gauge, Series, Shown, Sign, Signal, Telemetry, Tool, Tracking,
        cluster::{Fault, Gravity},
        key_of,
    },
};

#[derive(Debug, Default)]
pub(crate) struct Presence {
    /// The names of the gauges that are still out, in their order, each with how far.
    pub(crate) gauges: Vec<(String, Extent)>,
    /// Whether a log, a trace or a state still shows it.
    pub(crate) has_sign: bool,
    /// Whether something that showed it cannot be seen.
    pub(crate) is_blind: bool,
    /// The last time in the data that shows it.
    pub(crate) seen_at: Option<i64>,
    /// For each component that has gauges or signs, whether they are all seen to be back.
    pub(crate) is_well: BTreeMap<String, bool>,
}

/// What one gauge or sign says.
#[derive(Clone, Copy)]
enum Sight {
    /// The fault shows, up to this time.
    Out(i64),
    Back,
    Unseen,
}

impl Sight {
    fn back_if(is_seen: bool) -> Self {
        if is_seen { Self::Back } else { Self::Unseen }
    }
}

impl Presence {
    pub(crate) fn shows(&self) -> bool {
        self.has_sign || !self.gauges.is_empty()
    }
}

impl<'a> Meter<'a> {
    /// For all the instruments of one incident. `end` is that of the reading.
    pub(crate) fn of_incident(
        telemetry: &'a Telemetry,
        tracking: &Tracking,
        end: Timestamp,
        config: &'a Config,
    ) -> Self {
        let gauged = tracking.gauges.iter().map(|gauge| gauge.component.as_str());
        let watched = tracking.watches.iter().map(|watch| watch.instrument.component());
        let with_signs = tracking.signs().iter().map(|sign| sign.component.as_str());
        Self::new(telemetry, &gauged.chain(watched).chain(with_signs).collect(), end.as_millisecond(), config)
    }

    pub(crate) fn presence(&self, tracking: &Tracking) -> Presence {
        let mut presence = Presence::default();
        let Some(onset) = tracking.onset.map(Timestamp::as_millisecond) else { return presence };
        let last_seen = tracking.last_seen.map_or(onset, Timestamp::as_millisecond);

        let mut sights = Vec::new();
        let mut by_gauges: Option<i64> = None;
        for gauge in &tracking.gauges {
            let extent = self.of_gauge(gauge, onset);
            let sight = self.sight_of_gauge(gauge, extent, last_seen);
            if let (Sight::Out(at), Some(extent)) = (sight, extent) {
                // The slowest source sets the time, or it would count as blind beside a faster one.
                by_gauges = Some(by_gauges.map_or(at, |earliest| earliest.min(at)));
                presence.is_blind |= at < last_seen;
                presence.gauges.push((gauge.name.clone(), extent));
            }
            sights.push((&gauge.component, sight));
        }
        for sign in tracking.signs() {
            let sight = self.sight_of_sign(sign, tracking, onset);
            if let Sight::Out(at) = sight {
                presence.has_sign = true;
                presence.seen_at = presence.seen_at.max(Some(at));
            }
            sights.push((&sign.about, sight));
        }
        presence.seen_at = by_gauges.or(presence.seen_at);
        presence.is_blind |= sights.iter().any(|(_, sight)| matches!(sight, Sight::Unseen));
        for (component, sight) in sights {
            *presence.is_well.entry(component.clone()).or_insert(true) &= matches!(sight, Sight::Back);
        }
        presence
    }

    fn sight_of_gauge(&self, gauge: &Gauge, extent: Option<Extent>, last_seen: i64) -> Sight {
        let Some(newest) = self.newest(&gauge.component) else { return Sight::Unseen };
        // A series of errors often exists only while there are some, and that of an alert is read only while it fires.
        let is_passing = gauge.signal == Signal::Errors || gauge.name.ends_with(Series::OF_AN_ALERT);
        let may_vanish = is_passing && self.has_no_blind_spot();
        match extent {
            Some(extent) if extent.is_beyond(gauge.bar) => Sight::Out(newest),
            _ => Sight::back_if(newest >= last_seen && (extent.is_some() || may_vanish)),
        }
    }

    fn sight_of_sign(&self, sign: &Sign, tracking: &Tracking, onset: i64) -> Sight {
        let extent = self.of_sign(sign, onset);
        if let Some(extent) = extent.filter(|extent| extent.is_beyond(sign.bar)) {
            return Sight::Out(extent.at);
        }
        let component = &sign.component;
        let log = self.telemetry.logs.get(component).filter(|lines| !lines.is_empty());
        match &sign.shown {
            // A log that has gone quiet on its last complaint may be that of a process which has died.
            Shown::Lines { words, was_busy: true } if sign.direction > 0.0 => {
                let last = log.and_then(|lines| lines.iter().max_by_key(|line| line.time));
                Sight::back_if(last.is_some_and(|last| {
                    self.end - last.time < sign.span || lines_with(words, [last].into_iter()).is_empty()
                }))
            }
            Shown::Lines { .. } => Sight::back_if(log.is_some() || self.has_no_blind_spot()),
            // What was slow may be gone for good, while its component does other work.
            Shown::Durations { .. } | Shown::ShareOfLines { .. } => Sight::back_if(log.is_some()),
            Shown::Spans { .. } => Sight::back_if(extent.is_some() || self.telemetry.spans.contains_key(component)),
            Shown::Silence { tool, since } => {
                let last = if *tool == Tool::Logs {
                    log.and_then(|lines| lines.iter().map(|line| line.time).max())
                } else {
                    self.newest(component)
                };
                if last >= Some(*since) { Sight::Back } else { Sight::Out(self.end) }
            }
            Shown::Condition => self.sight_of_condition(sign),
            Shown::Object => self.sight_of_objects(component, tracking),
        }
    }

    fn sight_of_condition(&self, sign: &Sign) -> Sight {
        let own = || self.telemetry.conditions.iter().filter(|condition| condition.component == sign.component);
        if own().any(|condition| condition.is_harmful && condition.signal == sign.signal) {
            return Sight::Out(self.end);
        }
        let has_other_data = self.newest(&sign.component).is_some() && self.has_no_blind_spot();
        Sight::back_if(own().next().is_some() || has_other_data)
    }

    fn sight_of_objects(&self, component: &str, tracking: &Tracking) -> Sight {
        let mut faults = self.telemetry.examined.iter().flat_map(|examined| &examined.faults);
        if faults.any(|fault| fault.component == component && lasts(fault, tracking)) {
            return Sight::Out(self.end);
        }
        let Some(cluster) = &self.telemetry.cluster else { return Sight::Unseen };
        Sight::back_if(cluster.view.listed.as_ref().is_none_or(|kinds| kinds.contains("Pod")))
    }

    pub(super) fn has_no_blind_spot(&self) -> bool {
        self.telemetry.blind_spots.is_empty()
    }
}

/// One fault often gives way to the next as it is put right. What may be meant so counts only if it was the fault.
fn lasts(fault: &Fault, tracking: &Tracking) -> bool {
    fault.gravity > Gravity::Latent || tracking.findings.contains_key(&key_of(&fault.component, &fault.reason))
}
