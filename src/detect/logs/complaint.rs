//! Splits the lines of one pattern by the error that they hold, since one statement may log any exception.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use crate::{
    config::{FaultOf, Pattern, Reason, Rules},
    record::{LogLine, Said, Signal},
    text::{LINE_BYTES, clip, skeleton},
};

/// Further errors of one pattern are counted together, since they differ in a value.
const MOST_KINDS: usize = 8;

/// The lines of one pattern that complain of one thing.
pub(in crate::detect) struct Complaint<'a> {
    pub(super) signal: Signal,
    pub(super) reason: Option<&'static Reason>,
    /// 1 for an error, and less for a warning.
    pub(in crate::detect) gravity: f64,
    pub(super) status: Option<u16>,
    pub(in crate::detect) lines: Vec<&'a LogLine>,
}

impl Complaint<'_> {
    /// Whether the process has died of it, or says that it gives up. What is fatal again and again ends only a request.
    pub(in crate::detect) fn is_last_words(&self) -> bool {
        static FATAL: LazyLock<Regex> = LazyLock::new(|| {
            Pattern::built_in(
                r#"(?-i:\b(?:FATAL|CRITICAL|EMERG)\b|^\[C |(?:^|Z )F\d{4} )|level"?[=:] ?"?(?:fatal|critical|60)\b"#,
            )
        });
        let is_rare = self.lines.len() <= 2 && FATAL.is_match(clip(&self.lines[0].text, LINE_BYTES));
        is_rare || self.reason.is_some_and(|reason| reason.is_fatal)
    }
}

/// `signal` is what all the lines complain of, if that is known.
pub(super) fn split<'a>(
    lines: Vec<&'a LogLine>,
    gravity: f64,
    status: Option<u16>,
    signal: Option<Signal>,
    rules: Rules<'_>,
) -> Vec<Complaint<'a>> {
    let complaint = |lines: Vec<&'a LogLine>| {
        let said = Said::in_entry(&lines[0].text);
        // The status and the route of a request that was served say nothing of why it failed.
        let reason = Reason::in_entry(&said)
            .map(|(reason, _)| reason)
            .filter(|reason| !is_only_a_request(status, &said, reason));
        let whole = said.whole();
        let of_request = status.filter(|_| said.errors.is_empty()).map(|_| Signal::Errors);
        let signal =
            signal.or(of_request).or_else(|| rules.own_complaint(&whole)).or(reason.map(|reason| reason.signal));
        let signal = signal.or_else(|| rules.complaint(&whole)).unwrap_or(Signal::Errors);
        Complaint { signal, reason, gravity, status, lines }
    };
    by_error(lines).into_values().map(complaint).collect()
}

/// A line of an access log, as opposed to an error that mentions a status. A 429 is the server's doing, and not the
/// client's.
fn is_only_a_request(status: Option<u16>, said: &Said, reason: &Reason) -> bool {
    let is_own_limit = status == Some(429) && reason.fault_of == FaultOf::Writer;
    status.is_some_and(|status| status < 500)
        && !is_own_limit
        && said.errors.is_empty()
        && said.message.contains(" HTTP/")
}

fn by_error(lines: Vec<&LogLine>) -> BTreeMap<Vec<u8>, Vec<&LogLine>> {
    let mut sorted: BTreeMap<Vec<u8>, Vec<&LogLine>> = BTreeMap::new();
    let mut key = Vec::new();
    for line in lines {
        key.clear();
        // The pattern covers all of a short line of text.
        if line.text.len() > LINE_BYTES || line.text.contains('\n') {
            let said = Said::in_entry(&line.text);
            let error = said.parts().next().unwrap_or_default();
            skeleton(&error.as_bytes()[error.len().saturating_sub(LINE_BYTES)..], &mut key);
        }
        if sorted.len() >= MOST_KINDS && !sorted.contains_key(&key) {
            key.clear();
        }
        sorted.entry(key.clone()).or_default().push(line);
    }
    sorted
}

/// The part of an entry that says most. An exception with no message says less than the one that wraps it.
pub(super) fn gist(said: &Said) -> String {
    let with_a_message = || said.errors.iter().map(String::as_str).find(|error| error.contains(' '));
    let part = Reason::in_entry(said).map(|(_, part)| part).or_else(with_a_message).or(said.parts().next());
    let part = part.unwrap_or_default();
    if part.len() <= LINE_BYTES {
        return part.to_owned();
    }
    // Of a long one, the end is kept, unless its reason stands before that.
    let of_reason = Reason::in_text(part).map_or(part.len(), |(_, place)| place.start.saturating_sub(LINE_BYTES / 2));
    let rest = &part[part.ceil_char_boundary(of_reason.min(part.len() - LINE_BYTES))..];
    let from_a_word =
        if rest.len() < part.len() { rest.split_once(' ').map_or(rest, |(_, words)| words) } else { rest };
    clip(from_a_word, LINE_BYTES).to_owned()
}
