//! Moves an onset back to a fatal line. A process may give up long before anybody needs it.

use super::{episode::Episode, logs::Log, survey::Survey, thresholds::LAG_MS};

/// The errors that led to a fatal line came at most this far apart.
const LEADING_UP_MS: i64 = 60_000;

impl Survey<'_> {
    /// When the errors began that ended in the latest last words before `onset`. Where `episodes` show when the harm
    /// began, older words than a symptom lags are taken to be of something else.
    pub(super) fn last_words_before(&self, onset: i64, episodes: &[Episode]) -> Option<i64> {
        let shows_in_series = !self.telemetry.series.is_empty() && episodes.iter().any(|episode| !episode.is_nameless);
        let earliest = if shows_in_series { onset - LAG_MS } else { i64::MIN };
        let first = self.period()?.first;
        let last_words = self.logs.iter().filter_map(|log| Some((log.gave_up(onset)?, log)));
        let (time, log) = last_words.filter(|(time, _)| *time >= earliest).max_by_key(|(time, _)| *time)?;
        // What is left before it must do as a baseline.
        Some(log.errors_leading_to(time)).filter(|began| began - first > LEADING_UP_MS)
    }
}

impl Log<'_> {
    /// The time of its last words before `onset`, unless it has started again since.
    fn gave_up(&self, onset: i64) -> Option<i64> {
        let fatal = self.complaints.iter().filter(|complaint| complaint.is_last_words() && complaint.lines.len() <= 2);
        let time =
            fatal.flat_map(|complaint| &complaint.lines).map(|line| line.time).filter(|time| *time < onset).max()?;
        self.starts.iter().all(|(line, _)| line.time < time).then_some(time)
    }

    fn errors_leading_to(&self, fatal: i64) -> i64 {
        let mut times: Vec<i64> = self.error_times().filter(|time| *time < fatal).collect();
        times.sort_unstable();
        let mut began = fatal;
        for time in times.into_iter().rev().take_while(|time| fatal - time <= LAG_MS) {
            if began - time <= LEADING_UP_MS {
                began = time;
            }
        }
        began
    }
}
