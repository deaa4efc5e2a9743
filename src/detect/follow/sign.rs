//! Turns a finding that is no series into a sign: what to measure in later cycles, and against which level.

use std::collections::BTreeSet;

use super::{
    gauge::{ALMOST_OVER, HALF_OVER},
    meter::{MINUTE_MS, RECENT_MS, lines_with, rate},
};
use crate::{
    config::MASK,
    detect::{
        analysis::Analysis,
        logs::patterns::words_of_line,
        thresholds::{MIN_BASELINE, MISSED, MOVED},
    },
    record::{Detail, Finding, LogLine, Measure, Shown, Sign},
};

/// The weightiest of a component's findings say as much as all of them, and each costs a pass over its log.
const SIGNS_A_COMPONENT: usize = 6;
/// However rare its events, a sign is judged on no more than this, which fits into any source's window.
const LONGEST_SPAN_MS: i64 = 30 * MINUTE_MS;
/// A complaint that was never seen before is not over while it comes this often in a minute.
const STILL_OFTEN: f64 = 1.0;

impl Analysis {
    /// What shows the fault of these components, and its harm to others, other than the level of a series.
    pub(crate) fn signs(&self, causes: &BTreeSet<String>, reached: &BTreeSet<String>) -> Vec<Sign> {
        let mut findings: Vec<&Finding> = self.clear_about(causes).collect();
        let has_series = findings.iter().any(|finding| finding.levels().is_some());
        findings.extend(self.harm_to_victims(causes, reached));
        findings.retain(|finding| finding.levels().is_none());
        // A cluster says when a fault is over, and then gives the logs of its pods no longer.
        findings.retain(|finding| finding.fault().is_some() || !self.has_faulty_object(&finding.component));
        // A step that is gone, or a call that is new, may stay so after a fix.
        if has_series || !findings.iter().all(|finding| may_stay(finding)) {
            findings.retain(|finding| !may_stay(finding));
        }
        let by_component = findings.chunk_by(|a, b| a.component == b.component);
        by_component
            .flat_map(|own| own.iter().take(SIGNS_A_COMPONENT))
            .filter_map(|finding| self.sign(finding))
            .collect()
    }

    /// `None` for a series.
    pub(crate) fn sign(&self, finding: &Finding) -> Option<Sign> {
        let state = |shown| Sign {
            component: finding.component.clone(),
            about: finding.named_callee().unwrap_or(&finding.component).to_owned(),
            signal: finding.signal,
            shown,
            before: 0.0,
            direction: 1.0,
            bar: 1.0,
            span: RECENT_MS,
        };
        Some(match &finding.detail {
            Detail::Level(_) => return None,
            Detail::Silence(tool) => state(Shown::Silence { tool: *tool, since: finding.since.as_millisecond() }),
            Detail::Condition(_) => state(Shown::Condition),
            Detail::Object(_) => state(Shown::Object),
            Detail::Log { words, .. } => self.measure_lines(finding, words, state)?,
            Detail::Durations { before, during, example, .. } => {
                let shown = Shown::Durations { words: unmasked_words(example) };
                Sign { before: *before, bar: bar_of_delay(*before, *during), ..state(shown) }
            }
            Detail::Spans { measure, before, during, requests, .. } => {
                let sign =
                    Sign { before: *before, ..state(Shown::Spans { measure: *measure, name: finding.name.clone() }) };
                match measure {
                    Measure::OwnTime | Measure::Transit => Sign { bar: bar_of_delay(*before, *during), ..sign },
                    Measure::Failures | Measure::Calls => {
                        let hits = requests[1] as f64 * before.max(*during) / 100.0;
                        let span = span_for(hits / self.minutes_since(self.window.onset.as_millisecond()));
                        with_bar_of_events(Sign { span, ..sign }, *during)
                    }
                }
            }
        })
    }

    /// The rates are taken as later cycles will take them, so that they compare.
    fn measure_lines(&self, finding: &Finding, words: &[String], sign: impl Fn(Shown) -> Sign) -> Option<Sign> {
        let lines = self.telemetry.logs.get(&finding.component)?;
        let own = lines_with(words, lines.iter());
        let onset = self.window.onset.as_millisecond();
        let first = self.telemetry.logs.values().flatten().map(|line| line.time).min()?;
        let before = rate(&own, first - 1, onset - 1);
        let during = rate(&own, finding.since.as_millisecond() - 1, self.window.end.as_millisecond());

        let is_earlier = |line: &&LogLine| line.time < onset;
        let others = lines.iter().filter(is_earlier).count() - own.iter().copied().filter(is_earlier).count();
        let shown = Shown::Lines { words: words.to_vec(), was_busy: others >= MIN_BASELINE };
        Some(with_bar_of_events(Sign { before, span: span_for(before.max(during)), ..sign(shown) }, during))
    }

    fn minutes_since(&self, time: i64) -> f64 {
        (self.window.end.as_millisecond() - time).max(MINUTE_MS) as f64 / MINUTE_MS as f64
    }
}

fn may_stay(finding: &Finding) -> bool {
    matches!(finding.detail, Detail::Log { during: 0, .. }) || finding.measure() == Some(Measure::Calls)
}

/// Long enough to hold twice the events whose absence would be no chance.
fn span_for(events_a_minute: f64) -> i64 {
    ((2.0 * MISSED / events_a_minute * MINUTE_MS as f64) as i64).clamp(RECENT_MS, LONGEST_SPAN_MS)
}

/// Failures are over once they are near their old rate, and not merely fewer than at their height.
fn with_bar_of_events(sign: Sign, during: f64) -> Sign {
    let distance = (during - sign.before).abs();
    if during < sign.before {
        return Sign { direction: -1.0, bar: HALF_OVER * distance, ..sign };
    }
    let near_the_old_rate = (MOVED - 1.0) * sign.before + STILL_OFTEN;
    Sign { bar: (ALMOST_OVER * distance).min(near_the_old_rate), ..sign }
}

fn bar_of_delay(before: f64, during: f64) -> f64 {
    let distance = during - before;
    before.max(ALMOST_OVER * ALMOST_OVER * distance).min(HALF_OVER * distance)
}

/// The words of a masked line that its original has too.
pub(crate) fn unmasked_words(line: &str) -> Vec<String> {
    let mut words = words_of_line(line);
    words.retain(|word| word != MASK.trim_matches(['[', ']']));
    words
}
