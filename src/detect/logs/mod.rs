//! Sorts one component's log into complaints and routine work, and finds the stretches in which it went wrong.

mod complaint;
pub(super) mod durations;
pub(super) mod findings;
mod one_offs;
pub(super) mod patterns;
mod subject;

use std::sync::LazyLock;

use regex::Regex;

use self::{complaint::Complaint, durations::Durations};
use super::{
    episode::{self, Episode},
    failures,
    thresholds::{CLEAR, MISSED, PAUSE_MS},
    time::{Period, seconds_with_lines},
};
use crate::{
    config::{Pattern, Product, Rules},
    record::{LogLine, Said, Window},
    system::callee::{listening_port, tells_of_failed_call},
    text::{LINE_BYTES, clip},
};

/// Logs are sampled and chatty, so no count of lines is more urgent than a metric that moved thirtyfold.
pub(super) const MAX_STRENGTH: f64 = 5.0;
/// A start-up is told in a few lines, among this many rare patterns.
const RARE_PATTERNS: usize = 500;

/// What a process says as it stops.
static STOPPING: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(
        r"\bsig(term|kill|quit|abrt)\b|\bshutting down\b|\bshut ?down (complete|request|initiated|signal)",
    )
});

/// What browsers and crawlers ask of every site, whether or not it is there.
static ASKED_BY_ANY_BROWSER: LazyLock<Regex> =
    LazyLock::new(|| Pattern::built_in(r"favicon|apple-touch-icon|/robots\.txt|/\.well-known/"));

/// The patterns in one component's log.
pub(super) struct Log<'a> {
    pub(super) component: &'a str,
    pub(super) lines: &'a [LogLine],
    pub(super) complaints: Vec<Complaint<'a>>,
    /// The errors of earlier faults, which are no longer among the complaints.
    pub(super) earlier_errors: Vec<&'a LogLine>,
    /// The patterns that complain of nothing.
    pub(super) routine: Vec<Vec<&'a LogLine>>,
    pub(super) durations: Vec<Durations<'a>>,
    /// The lines that it wrote on starting to listen, each with the port.
    pub(super) starts: Vec<(&'a LogLine, u16)>,
    /// The lines in which it says that it is stopping.
    pub(super) stops: Vec<&'a LogLine>,
    /// False in a cluster, which says whether a pod was restarted or is merely new. A line about a start does not.
    pub(super) tells_of_restarts: bool,
}

impl<'a> Log<'a> {
    pub(super) fn new(component: &'a str, lines: &'a [LogLine], rules: Rules<'_>, product: Option<&Product>) -> Self {
        let mut routine = Vec::new();
        let mut complaints = Vec::new();
        let is_notable = |line: &str| {
            rules.trouble_at_any_level(line).is_some()
                || product.is_some_and(|own| own.fault_in_log(line).is_some())
                || STOPPING.is_match(line)
                || listening_port(line).is_some()
        };
        for group in patterns::group(lines, is_notable) {
            let own: Vec<&LogLine> = group.lines.iter().map(|at| &lines[*at as usize]).collect();
            let example = head(own[0]);
            let known = product.and_then(|product| product.fault_in_log(example)).map(|fault| fault.signal);
            if known.is_none() && product.is_some_and(|product| product.routine.is_in(example)) {
                continue;
            }
            if group.gravity > 0.0
                && ASKED_BY_ANY_BROWSER.is_match(example)
                && group.status.is_none_or(|status| status == 404)
                && !tells_of_failed_call(example)
            {
                continue;
            }
            // Some faults are logged at a harmless level, and are errors all the same.
            let is_understated =
                group.gravity < 1.0 && (known.is_some() || rules.trouble_at_any_level(example).is_some());
            let gravity = if is_understated { 1.0 } else { group.gravity };
            if gravity == 0.0 {
                routine.push(own);
                continue;
            }
            complaints.extend(complaint::split(own, gravity, group.status, known, rules));
        }
        let durations = routine.iter().filter_map(|lines| Durations::new(lines)).collect();
        let rare = || routine.iter().filter(|lines| lines.len() < episode::MIN_POINTS).take(RARE_PATTERNS).flatten();
        let starts = rare().filter_map(|line| Some((*line, listening_port(clip(&line.text, LINE_BYTES))?))).collect();
        let stops = rare().copied().filter(|line| STOPPING.is_match(clip(&line.text, LINE_BYTES))).collect();
        Self {
            component,
            lines,
            complaints,
            earlier_errors: Vec::new(),
            routine,
            durations,
            starts,
            stops,
            tells_of_restarts: true,
        }
    }

    pub(super) fn error_lines(&self) -> impl Iterator<Item = &'a LogLine> {
        self.complaints.iter().filter(|group| group.gravity >= 1.0).flat_map(|group| &group.lines).copied()
    }

    pub(super) fn error_times(&self) -> impl Iterator<Item = i64> {
        self.error_lines().map(|line| line.time)
    }

    /// The stretches in which errors came far more often than before, or requests took far longer.
    pub(super) fn episodes(&self, data: Period) -> impl Iterator<Item = Episode> {
        let slow = self.durations.iter().filter_map(Durations::episode);
        self.burst(data).into_iter().chain(self.wave()).chain(self.new_failed_calls(data)).chain(slow)
    }

    /// Calls that begin to fail and keep failing are an incident, however many other errors the log holds all day.
    fn new_failed_calls(&self, data: Period) -> Option<Episode> {
        let episodes = self.complaints.iter().filter_map(|complaint| self.episode_of_failed_calls(complaint, data));
        episodes.min_by_key(|episode| (episode.end.is_some(), episode.start))
    }

    fn episode_of_failed_calls(&self, complaint: &Complaint<'_>, data: Period) -> Option<Episode> {
        let seconds = seconds_with_lines(complaint.lines.iter().copied());
        let events = seconds.len() as f64;
        let start = complaint.lines.iter().map(|line| line.time).min()?;
        let end = *seconds.last()?;
        let lasted = (end - start).max(1);
        // At its present rate, it would have shown several times before its start.
        let due_before = events * (start - data.first) as f64 / lasted as f64;
        let is_news = events >= MISSED && lasted >= PAUSE_MS && due_before >= MISSED;
        // A 4xx is an answer, and any client may begin to ask for what is not there.
        let is_answered = complaint.status.is_some_and(|status| status < 500) && complaint.reason.is_none();
        let is_a_fault =
            || complaint.reason.is_some() || tells_of_failed_call(&Said::in_entry(&complaint.lines[0].text).whole());
        if !is_news || is_answered || !is_a_fault() {
            return None;
        }
        let log_end = self.lines.iter().map(|line| line.time).max()?;
        let is_over = (log_end - end) as f64 > MISSED * lasted as f64 / events;
        Some(Episode { start, end: is_over.then_some(end), strength: CLEAR, is_nameless: false })
    }

    /// Errors as a share of what was logged. The lines of one second are one event, since one failure writes several.
    fn wave(&self) -> Option<Episode> {
        let failed = seconds_with_lines(self.error_lines());
        if failed.is_empty() {
            return None;
        }
        let with_failure = |second: i64| (second, failed.binary_search(&second).is_ok());
        let events: Vec<(i64, bool)> = seconds_with_lines(self.lines).into_iter().map(with_failure).collect();
        failures::wave(&events)
    }

    /// Errors as a rate, which also serves a log that holds nothing else.
    fn burst(&self, data: Period) -> Option<Episode> {
        const BUCKETS: i64 = 60;
        let width = (data.length() / BUCKETS + 1).max(1000);
        let starts: Vec<i64> = (0..=data.length() / width).map(|bucket| data.first + bucket * width).collect();
        let mut counts = vec![0.0; starts.len()];
        for line in self.error_lines() {
            counts[((line.time - data.first) / width) as usize] += f64::from(line.count);
        }
        // By chance alone, a count strays by about its square root.
        let multiple = |usual: f64, level: f64, spread: f64, _| (level - usual) / spread.max(usual.sqrt()).max(0.5);
        let Some(run) = episode::strongest_harm(&counts, multiple) else { return self.mostly_errors(data) };
        let in_buckets = run.episode(&starts, 1.0);
        Some(Episode {
            start: self.error_times().filter(|time| *time >= in_buckets.start).min()?,
            end: in_buckets.end.map(|end| end + width),
            strength: in_buckets.strength.min(MAX_STRENGTH),
            is_nameless: false,
        })
    }

    /// A log of little but errors is not healthy, unless it was so all along beside calm metrics.
    fn mostly_errors(&self, data: Period) -> Option<Episode> {
        let start = self.error_times().min()?;
        let enough = episode::MIN_POINTS.max(LogLine::total(self.lines) / 2);
        let is_news = start == data.first || start - data.first > data.length() / 4;
        (LogLine::total(self.error_lines()) >= enough && is_news).then_some(Episode {
            start,
            end: None,
            strength: CLEAR,
            is_nameless: false,
        })
    }

    /// Errors all through a few minutes that hold nothing to compare them with. No baseline is not health.
    pub(super) fn errors_with_no_baseline(&self, data: Period) -> Option<Episode> {
        const FEW_MINUTES_MS: i64 = 15 * 60_000;
        let failed = seconds_with_lines(self.error_lines());
        let goes_on = data.last - failed.last()? < data.length() / 4;
        let is_much = 20 * LogLine::total(self.error_lines()) >= LogLine::total(self.lines);
        let episode = Episode { start: failed[0], end: None, strength: CLEAR, is_nameless: false };
        (data.length() < FEW_MINUTES_MS && failed.len() as f64 >= MISSED && goes_on && is_much).then_some(episode)
    }

    /// Whether it logged any routine work during the incident, beyond starting.
    pub(super) fn is_idle(&self, window: Window) -> bool {
        let mut repeated = self.routine.iter().filter(|lines| lines.len() > 2).flatten();
        !repeated.any(|line| line.time >= window.onset.as_millisecond())
    }
}

/// Whether an entry tells of a failed request, of a known kind of fault, or of a process that gives up.
pub(super) fn tells_of_harm(entry: &str, rules: Rules<'_>) -> bool {
    let lines = [LogLine::new(jiff::Timestamp::UNIX_EPOCH, entry)];
    Log::new("", &lines, rules, None).complaints.iter().any(|complaint| {
        complaint.status.is_some_and(|status| status >= 500) || complaint.reason.is_some() || complaint.is_last_words()
    })
}

/// Enough of an entry to hold the name of its exception.
fn head(line: &LogLine) -> &str {
    clip(&line.text, 4 * LINE_BYTES)
}
