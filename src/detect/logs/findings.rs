//! Finds the log patterns that are new, far more frequent, slower or gone since the onset, at any level.

use std::{borrow::Borrow, cmp::Reverse, collections::BTreeSet};

use jiff::Timestamp;

use super::{Complaint, Log, MAX_STRENGTH, complaint, patterns::words_of_line, subject, subject::Subject};
use crate::{
    config::Redactor,
    detect::{
        buckets,
        episode::MIN_POINTS,
        follow::sign::unmasked_words,
        surprise,
        surprise::SURPRISING,
        thresholds::{CLEAR, MISSED, MOVED, PAUSE_MS, SOLID},
        time::{Period, timestamp},
        weight,
        weight::Surge,
    },
    record::{Detail, FailedCall, Finding, LogLine, Said, Signal, Spread, Telemetry, Window},
    system::directory::Directory,
    text::{LINE_BYTES, clip},
};

/// Of one log, the most frequent complaints are asked whom they are about.
const NAMED_PATTERNS: usize = 30;
/// Of the patterns of one log that complain of nothing, this many of the most surprising are findings.
const SURPRISING_PATTERNS: usize = 10;
/// A count that has been zero so far is taken to be this, since one line would not have been much of a surprise.
const HALF_A_LINE: f64 = 0.5;
/// The most that a step which is no longer logged weighs. It may only be that nobody calls it.
const VANISHED: f64 = 0.5;
/// A stop weighs this much if nothing was logged after it, and otherwise as little as a start.
const LAST_WORDS: f64 = 0.6;

/// What every pattern of a log is compared over.
pub(crate) struct Comparison<'a> {
    pub(crate) window: Window,
    /// The first and the last time in any log.
    pub(crate) logged: Period,
    /// The times of earlier faults, whose lines are left out.
    pub(crate) bygones: &'a [Window],
    pub(crate) directory: &'a Directory<'a>,
    pub(crate) telemetry: &'a Telemetry,
    pub(crate) redactor: &'a Redactor,
}

pub(crate) fn of(log: &Log<'_>, comparison: &Comparison<'_>) -> Vec<Finding> {
    let divided = DividedLog::new(log, comparison);
    let mut complaints: Vec<&Complaint<'_>> = log.complaints.iter().collect();
    complaints.sort_by_cached_key(|complaint| Reverse(divided.count(&complaint.lines).during));

    let mut findings = Vec::new();
    for (rank, complaint) in complaints.into_iter().enumerate() {
        findings.extend(divided.surged(complaint, rank));
    }
    for lines in &log.routine {
        findings.extend(divided.vanished(lines));
    }
    for durations in &log.durations {
        findings.extend(durations.finding(log.component, comparison.window, |line| divided.quote(line)));
    }
    findings.extend(divided.restarted());
    findings.extend(divided.stopped());
    findings.extend(divided.surprising_routine());
    findings
}

/// The words of `quote` that a sample of the lines of its pattern have too. They hold no secret, since it is masked.
fn common_words(quote: &str, lines: &[&LogLine]) -> Vec<String> {
    const SAMPLE: usize = 12;
    let mut words = unmasked_words(quote);
    for line in lines.iter().step_by(lines.len().div_ceil(SAMPLE).max(1)) {
        let own = words_of_line(&line.text);
        words.retain(|word| own.contains(word));
    }
    words
}

/// How many lines came before the onset, and how many during the incident.
#[derive(Clone, Copy, Default)]
struct Counts {
    before: usize,
    during: usize,
}

/// One log, divided at the onset.
struct DividedLog<'a> {
    log: &'a Log<'a>,
    comparison: &'a Comparison<'a>,
    onset: i64,
    end: i64,
    all: Counts,
    /// The time of its last line during the incident.
    last: i64,
    /// Whether the baseline shows it at the same work, and so can tell a new complaint from an everyday one.
    has_baseline: bool,
    /// Its lines of familiar work during the incident, for each before it.
    work: f64,
    /// The patterns that it logged just once before the onset. They say how often it comes up with a new one.
    seen_once: usize,
}

impl<'a> DividedLog<'a> {
    fn new(log: &'a Log<'a>, comparison: &'a Comparison<'a>) -> Self {
        let onset = comparison.window.onset.as_millisecond();
        let end = comparison.window.end.as_millisecond();
        let last = log.lines.iter().map(|line| line.time).filter(|time| *time <= end).max().unwrap_or(end);
        let mut divided = Self {
            log,
            comparison,
            onset,
            end,
            all: Counts::default(),
            last,
            has_baseline: false,
            work: 0.0,
            seen_once: 0,
        };
        divided.all = divided.count(log.lines);

        let mut routine = Counts::default();
        let mut familiar = 0;
        for lines in &log.routine {
            let Counts { before, during } = divided.count(lines);
            divided.seen_once += usize::from(before == 1);
            routine.before += before;
            routine.during += during;
            if before > 0 {
                familiar += during;
            }
        }
        if routine.before >= 2 * MIN_POINTS {
            divided.work = familiar as f64 / routine.before as f64;
        }
        // A log that holds nothing but complaints was quiet before.
        divided.has_baseline = comparison.logged.first < onset && 4 * familiar >= routine.during;
        divided
    }

    fn count<L: Borrow<LogLine>>(&self, lines: &[L]) -> Counts {
        let lines = || lines.iter().map(L::borrow);
        Counts {
            before: LogLine::total(lines().filter(|line| line.time < self.onset)),
            during: LogLine::total(lines().filter(|line| self.holds(line.time))),
        }
    }

    fn holds(&self, time: i64) -> bool {
        (self.onset..=self.end).contains(&time)
    }

    fn quote(&self, line: &LogLine) -> String {
        let masked = self.comparison.redactor.mask(&line.text);
        clip(masked.lines().next().unwrap_or_default().trim(), LINE_BYTES).to_owned()
    }

    fn finding(&self, signal: Signal, lines: &[&LogLine], example: &LogLine, call: Option<FailedCall>) -> Finding {
        let Counts { before, during } = self.count(lines);
        let over_time = buckets::rate(lines, self.comparison.logged, self.onset);
        let quote = self.quote(example);
        let words = common_words(&quote, lines);
        let gist = complaint::gist(&Said::in_entry(&self.comparison.redactor.mask(&example.text)));
        Finding {
            component: self.log.component.to_owned(),
            signal,
            name: self.log.component.to_owned(),
            strength: MOVED.log2(),
            surprise: self.surprise(Counts { before, during }),
            weight: 0.0,
            since: timestamp(example.time.max(self.onset)),
            detail: Detail::Log {
                before,
                during,
                example: quote,
                gist,
                spread: Spread::default(),
                words,
                call,
                over_time,
            },
        }
    }

    /// How unlike the log's past it is for a pattern to have these counts.
    fn surprise(&self, Counts { before, during }: Counts) -> f64 {
        let during = during as f64;
        if before == 0 {
            // With no past at all, the incident is taken to be as long as one.
            let has_past = self.comparison.logged.first < self.onset;
            let new_by_chance = (self.seen_once as f64 + HALF_A_LINE) * if has_past { self.exposure() } else { 1.0 };
            return surprise::of_distance(during / new_by_chance.max(HALF_A_LINE));
        }
        // Lines come in bursts, so a count strays by more than its square root.
        let expected = self.expected(before);
        surprise::of_distance((during - expected).abs() / (expected.sqrt() + expected / MOVED))
    }

    /// Whether no log reaches back before the onset, though this one is never quiet for long. Every line would be new.
    fn lacks_its_past(&self) -> bool {
        const STRETCHES: i64 = 8;
        let first = self.comparison.logged.first;
        let stretch = ((self.end - first) / STRETCHES).max(1);
        let lines = self.log.routine.iter().flatten().filter(|line| line.time < self.end);
        first >= self.onset
            && BTreeSet::from_iter(lines.map(|line| (line.time - first) / stretch)).len() as i64 >= STRETCHES
    }

    /// The lines that complain of nothing, and that are new or far more frequent.
    fn surprising_routine(&self) -> Vec<Finding> {
        if self.lacks_its_past() {
            return Vec::new();
        }
        let mut surprising: Vec<(f64, &Vec<&LogLine>)> = Vec::new();
        for lines in &self.log.routine {
            let counts = self.count(lines);
            let is_more = counts.before == 0 || counts.during as f64 >= MOVED * self.expected(counts.before);
            let surprise = self.surprise(counts);
            if is_more && surprise >= SURPRISING {
                surprising.push((surprise, lines));
            }
        }
        surprising.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let finding = |(surprise, lines): (f64, &Vec<&LogLine>)| {
            let first = lines.iter().filter(|line| self.holds(line.time)).min_by_key(|line| line.time)?;
            Some(Finding { weight: weight::of_surprise(surprise), ..self.finding(Signal::Other, lines, first, None) })
        };
        surprising.into_iter().take(SURPRISING_PATTERNS).filter_map(finding).collect()
    }

    /// A complaint that is new, or far more frequent than before. `rank` is its place among them by frequency.
    fn surged(&self, complaint: &Complaint<'_>, rank: usize) -> Option<Finding> {
        let Counts { before, during } = self.count(&complaint.lines);
        let expected = self.expected(before);
        let multiple = (during as f64 - expected) / expected.sqrt();
        // One line is enough for an error that was never seen before.
        let is_new_error = before == 0 && during > 0 && self.growth_of_work().is_none() && complaint.gravity >= 1.0;
        if !is_new_error && (multiple < MOVED || (during as f64) < MOVED * expected) {
            return None;
        }

        let mut lines: Vec<&LogLine> = complaint.lines.iter().copied().filter(|line| self.holds(line.time)).collect();
        lines.sort_by_key(|line| line.time);
        let is_named = rank < NAMED_PATTERNS;
        let spread =
            if is_named { subject::spread(self.log, complaint, &lines, self.comparison) } else { Spread::default() };
        let Subject { signal, call, example } = if is_named {
            subject::of(self.log.component, &lines, complaint, &spread, self.comparison)
        } else {
            Subject { signal: complaint.signal, call: None, example: lines[0] }
        };
        let surge = Surge {
            events: lines.chunk_by(|a, b| a.time / 1000 == b.time / 1000).count(),
            usual: if before == 0 { 0.0 } else { expected / during as f64 },
            signal: complaint.signal,
            gravity: complaint.gravity,
            is_of_requests: complaint.signal == Signal::Network
                || complaint.reason.is_some()
                || call.is_some()
                || complaint.status >= Some(500),
            has_baseline: self.has_baseline,
            first: lines[0].time,
            last: lines[lines.len() - 1].time,
            log_end: self.last,
        };
        let multiple = if self.has_baseline { multiple.max(MOVED) } else { MOVED };
        let mut finding = self.finding(signal, &complaint.lines, example, call);
        if let Detail::Log { spread: own, .. } = &mut finding.detail {
            *own = spread;
        }
        let least = if before == 0 && complaint.is_last_words() { LAST_WORDS } else { 0.0 };
        Some(Finding {
            strength: multiple.log2().min(MAX_STRENGTH) * complaint.gravity,
            weight: weight::of_surge(&surge).max(least),
            since: timestamp(surge.first),
            ..finding
        })
    }

    /// The time that the logs cover during the incident, as a multiple of the time before it.
    fn exposure(&self) -> f64 {
        let Period { first, last } = self.comparison.logged;
        let within_baseline = |time: Timestamp| time.as_millisecond().max(first).min(self.onset);
        let length = |over: &Window| within_baseline(over.end) - within_baseline(over.onset);
        let left_out: i64 = self.comparison.bygones.iter().map(length).sum();
        (last.min(self.end) - self.onset).max(1) as f64 / (self.onset - first - left_out).max(1) as f64
    }

    /// How many times faster it logs its familiar work than before, if that is a clear rise.
    fn growth_of_work(&self) -> Option<f64> {
        let growth = self.work / self.exposure();
        (growth >= MOVED).then_some(growth)
    }

    /// How many lines of a complaint the incident would have had at the old rate. Rates are compared, not counts, since
    /// the logs may cover the two sides of the onset unequally.
    fn expected(&self, before: usize) -> f64 {
        match self.growth_of_work() {
            // Ten times the work brings ten times its everyday errors, and some that were too rare to have been seen.
            Some(growth) => (before as f64).max(HALF_A_LINE) * self.exposure() * growth,
            None => (before as f64 * self.exposure()).max(HALF_A_LINE),
        }
    }

    /// A step that is no longer reached, while the component goes on logging, is where requests now break off.
    fn vanished(&self, lines: &[&LogLine]) -> Option<Finding> {
        let Counts { before, during } = self.count(lines);
        let example = lines.iter().filter(|line| line.time < self.onset).max_by_key(|line| line.time)?;
        let began = lines.iter().map(|line| line.time).min()?;
        let expected = before.min(before.saturating_mul(self.all.during) / self.all.before) as f64;
        // What start-up or a batch job logs had stopped long before.
        let was_routine = 2 * (self.onset - example.time) <= self.onset - began;
        (during == 0 && was_routine && self.has_baseline && expected >= MISSED).then(|| Finding {
            strength: expected.sqrt().log2().min(CLEAR),
            weight: VANISHED * expected / (expected + MISSED),
            ..self.finding(Signal::Errors, lines, example, None)
        })
    }

    /// A start during the incident. A deploy does that too, so it is a weak finding.
    fn restarted(&self) -> Option<Finding> {
        if !self.log.tells_of_restarts || self.comparison.logged.first >= self.onset {
            return None;
        }
        let starts: Vec<&LogLine> = self.log.starts.iter().map(|(line, _)| *line).collect();
        let example = starts.iter().find(|line| self.holds(line.time))?;
        Some(Finding { weight: SOLID, ..self.finding(Signal::Restarts, &starts, example, None) })
    }

    /// A process that says it is stopping. A deploy does that too, and then goes on to log its work.
    fn stopped(&self) -> Option<Finding> {
        let stops = &self.log.stops;
        let last = stops.iter().filter(|line| self.holds(line.time)).max_by_key(|line| line.time)?;
        if !self.log.tells_of_restarts || self.count(stops).before > 0 {
            return None;
        }
        let weight = if self.last - last.time <= PAUSE_MS { LAST_WORDS } else { SOLID };
        let first = stops.iter().min_by_key(|line| line.time)?;
        Some(Finding { weight, ..self.finding(Signal::Availability, stops, first, None) })
    }
}
