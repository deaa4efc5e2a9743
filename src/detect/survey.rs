//! Looks at every series, log and trace of one reading for when something began.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{
    bygones,
    episode::{self, Episode, MIN_POINTS},
    failures,
    history::{
        History,
        vetting::{self, Watched},
    },
    logs::{Log, durations::Durations},
    metrics::{
        peers,
        related::{self, Related},
        track::Track,
    },
    states,
    thresholds::{CLEAR, LONG, PAUSE_MS, SUSTAINED, UNVOUCHED},
    time::Period,
    traces::{
        self,
        visit::{self, Visit},
    },
};
use crate::{
    config::{Config, Rules, Worse, words},
    record::{Finding, LogLine, Series, Signal, Telemetry, Unnamed, Window},
    system::products,
};

/// An episode that is over in seconds must be this many times as strong.
const IF_BRIEF: f64 = 2.0;

/// Telemetry with its names understood and its logs sorted into patterns.
pub(super) struct Survey<'a> {
    pub(super) telemetry: &'a Telemetry,
    pub(super) config: &'a Config,
    /// This and `peer_strays` have one entry for each series.
    pub(super) related: Vec<Related>,
    peer_strays: Vec<f64>,
    pub(super) logs: Vec<Log<'a>>,
    pub(super) visits: Vec<Visit<'a>>,
    pub(super) silences: Vec<Finding>,
    /// The times of earlier faults, which it does not see.
    pub(super) bygones: Vec<Window>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(telemetry: &'a Telemetry, config: &'a Config) -> Self {
        let related = related::of(&telemetry.series, Rules(config));
        let logs = telemetry.logs.par_iter().map(|(component, lines)| {
            let mut log =
                Log::new(component, lines, Rules(config), products::of_component(telemetry, component, config));
            log.tells_of_restarts = !telemetry.is_in_cluster(component);
            log
        });
        let survey = Self {
            bygones: Vec::new(),
            telemetry,
            config,
            peer_strays: peers::usual_stray(&telemetry.series, &related),
            related,
            logs: logs.collect(),
            visits: visit::visits(&telemetry.spans),
            silences: states::silent(telemetry),
        };
        survey.without(&telemetry.bygones)
    }

    /// The same, blind to what series and logs showed in those times.
    pub(super) fn without(mut self, bygones: &[Window]) -> Self {
        if bygones.is_empty() {
            return self;
        }
        let is_kept = |line: &&LogLine| !bygones::is_among(bygones, line.time);
        for log in &mut self.logs {
            let earlier: Vec<&LogLine> = log.error_lines().filter(|line| !is_kept(line)).collect();
            log.earlier_errors.extend(earlier);
            log.complaints.iter_mut().for_each(|complaint| complaint.lines.retain(is_kept));
            log.complaints.retain(|complaint| !complaint.lines.is_empty());
            log.starts.retain(|(line, _)| is_kept(line));
            log.stops.retain(is_kept);
            log.routine.iter_mut().for_each(|lines| lines.retain(is_kept));
            log.routine.retain(|lines| !lines.is_empty());
            log.durations = log.routine.iter().filter_map(|lines| Durations::new(lines)).collect();
        }
        Self { bygones: bygones.to_vec(), ..self }
    }

    /// Takes in which series their past has shown to be no counters.
    pub(super) fn knowing(mut self, history: &History) -> Self {
        note_levels(&mut self.related, &self.telemetry.series, history);
        self
    }

    /// The same for series alone.
    pub(super) fn related_knowing(all: &[Series], history: &History, config: &Config) -> Vec<Related> {
        let mut related = related::of(all, Rules(config));
        note_levels(&mut related, all, history);
        related
    }

    /// Made as they are needed, so that a large file is never held twice.
    pub(super) fn tracks(&self) -> impl ParallelIterator<Item = Track<'a>> + '_ {
        // Below this many series, other threads cost more than they save.
        const SHARE: usize = 64;
        self.peer_strays.par_iter().enumerate().with_min_len(SHARE).filter_map(|(at, stray)| {
            let mut track = Track::new(at, &self.telemetry.series, &self.related)?;
            track.peer_stray = *stray;
            if !self.bygones.is_empty() {
                track.leave_out(&self.bygones);
            }
            Some(track).filter(|track| self.bygones.is_empty() || !track.times.is_empty())
        })
    }

    /// The first and the last time with any data.
    pub(super) fn period(&self) -> Option<Period> {
        let ends =
            self.telemetry.series.iter().flat_map(|series| [series.points().next(), series.points().next_back()]);
        let measured = ends.flatten().map(|(time, _)| time);
        let logged = self.telemetry.logs.values().flatten().map(|line| line.time);
        let traced = self.visits.iter().map(|visit| visit.span.start);
        Period::covering(measured.chain(logged).chain(traced).chain(self.telemetry.states_seen_at()))
    }

    /// The series that could show a fault of their own, each with the directions in which a move matters.
    fn watched(&self) -> impl ParallelIterator<Item = (Track<'a>, Vec<f64>)> + '_ {
        let shows_harm =
            self.related.iter().filter_map(|related| related.meaning).any(|meaning| meaning.signal.is_symptom());
        // These describe a component's neighbours, whose own series show it if they are in trouble.
        let own = self.tracks().filter(|track| !track.meaning.signal.describes_neighbour());
        let own = own.filter(|track| track.meaning.unnamed != Some(Unnamed::Inner));
        own.map(move |track| {
            // More traffic is no incident where other series would show the harm that it does.
            let only_falls = (shows_harm || track.meaning.unnamed.is_some()) && track.meaning.signal == Signal::Traffic;
            let mut directions = track.directions().to_vec();
            if only_falls {
                directions.retain(|direction| *direction < 0.0);
            }
            (track, directions)
        })
    }

    /// The episodes of all series. An alert vouches for them, so their past is not asked.
    pub(super) fn episodes_in_series(&self) -> Vec<Episode> {
        let bar = self.bar(0.0);
        let seen = self.watched().filter_map(|(track, directions)| episode::in_track(&track, &directions));
        seen.map(|seen| seen.episode).filter(|episode| episode.strength >= bar).collect()
    }

    /// With no alert, the series of each component that looks wrong and must be held against its past.
    pub(super) fn suspects(&self, history: &History) -> Vec<Vec<Watched<'a>>> {
        let bar = self.bar(UNVOUCHED);
        let all = self.watched().map(|(track, directions)| {
            let sighting = episode::in_track(&track, &directions).filter(|seen| clears(bar, &seen.episode, &track));
            Watched::new(track, directions, sighting, history)
        });
        // With no past to ask for, a steady series has nothing to add, and a large file is not held twice.
        let all: Vec<Watched<'a>> = all.filter(|one| history.can_ask || one.is_doubtful()).collect();
        let mut by_component: BTreeMap<&str, Vec<Watched<'a>>> = BTreeMap::new();
        all.into_iter().for_each(|one| by_component.entry(one.component()).or_default().push(one));
        let budget = self.budget();
        by_component.into_values().filter(|own| vetting::looks_wrong(own, budget)).collect()
    }

    /// Where no series has enough points for a baseline, harm still counts if it is many times what it was at first.
    pub(super) fn episodes_in_few_points(&self) -> Vec<Episode> {
        if self.telemetry.series.iter().any(|series| series.points().nth(MIN_POINTS - 1).is_some()) {
            return Vec::new();
        }
        self.watched().filter_map(|(track, _)| episode::in_few_points(&track)).collect()
    }

    /// The false incidents a week that each component may open.
    pub(super) fn budget(&self) -> f64 {
        let components = BTreeSet::from_iter(self.telemetry.series.iter().map(|series| &series.component));
        self.config.false_incidents_a_week / components.len().max(1) as f64
    }

    /// The series whose past is needed to judge these suspects.
    pub(super) fn names_to_ask_for(&self, suspects: &[Vec<Watched<'_>>], history: &History) -> Vec<String> {
        let mut places = Vec::new();
        for at in vetting::to_ask_for(suspects, history) {
            places.push(at);
            // A share of requests needs the past of the requests too.
            places.extend(self.related[at].requests);
        }
        places.into_iter().map(|at| self.telemetry.series[at].name.clone()).collect()
    }

    /// The episodes in logs, traces and states.
    pub(super) fn episodes_outside_series(&self, data: Period) -> Vec<Episode> {
        // A run of slow requests may be chance, as a run in a series may, so it has the same bar.
        let bar = self.bar(0.0);
        let slow = traces::episodes(&self.visits).into_iter().filter(|episode| episode.strength >= bar);

        let states = self.silences.iter().cloned().chain(states::conditions(&self.telemetry.conditions));
        let stated = states.map(|finding| Episode::open_ended(&finding));
        let logged = self.logs.iter().flat_map(|log| log.episodes(data));
        let has_only_logs = self.telemetry.series.is_empty() && self.telemetry.cluster.is_none();
        let unvetted = self.logs.iter().filter(|_| has_only_logs).filter_map(|log| log.errors_with_no_baseline(data));
        let others = stated.chain(logged).chain(unvetted).chain(failures::episodes(&self.visits));
        slow.chain(others.filter(|episode| episode.strength >= CLEAR)).collect()
    }

    /// The strength that makes an episode. Among many short series one is always far out by chance, and in one long
    /// series a record is rare. `more` raises the bar.
    fn bar(&self, more: f64) -> f64 {
        let all = &self.telemetry.series;
        let Some(points) = all.iter().map(|series| series.values.len()).max() else { return CLEAR };
        let lowest = if points >= LONG { CLEAR - 1.0 } else { CLEAR };
        (CLEAR + more + (all.len() as f64 / points as f64).log10()).clamp(lowest, CLEAR + more + 1.5)
    }

    /// The last few points, if a disk has no room left in them. Unlike a busy CPU or a full cache, that is never well.
    pub(super) fn full_disk(&self) -> Option<Period> {
        let disks = (0..self.related.len()).filter(|at| self.is_share_of_disk_space(*at));
        disks
            .filter_map(|at| Track::new(at, &self.telemetry.series, &self.related))
            .find_map(|track| full_at_the_end(&track))
    }

    fn is_share_of_disk_space(&self, at: usize) -> bool {
        let Related { meaning: Some(meaning), limit, .. } = self.related[at] else { return false };
        if meaning.signal != Signal::Disk || (limit.is_none() && !meaning.ratio) {
            return false;
        }
        // These words name the share of time in which a disk is busy.
        let is_of_time = |word| ["io", "iowait", "busy", "util", "utilization"].contains(&word);
        !words(&self.telemetry.series[at].metric).split(' ').any(is_of_time)
    }
}

fn note_levels(related: &mut [Related], all: &[Series], history: &History) {
    for (related, series) in related.iter_mut().zip(all) {
        related.is_level |= history.is_level(series);
    }
}

/// What is over in seconds may be one pause, so it must be far beyond the bar.
fn clears(bar: f64, episode: &Episode, track: &Track<'_>) -> bool {
    let end = episode.end.or(track.times.last().copied());
    let is_brief = end.is_none_or(|end| end - episode.start < 2 * PAUSE_MS);
    episode.strength >= if is_brief { IF_BRIEF * bar } else { bar }
}

fn full_at_the_end(track: &Track<'_>) -> Option<Period> {
    const NO_ROOM: f64 = 0.005;
    let full = track.scale.full?;
    if track.times.len() < 2 * SUSTAINED {
        return None;
    }
    let from = track.times.len() - SUSTAINED;
    let room = |value: &f64| if track.meaning.worse == Worse::Down { value / full } else { 1.0 - value / full };
    let is_full = track.values[from..].iter().all(|value| room(value) < NO_ROOM);
    is_full.then(|| Period { first: track.times[from], last: track.times[from + SUSTAINED - 1] })
}
