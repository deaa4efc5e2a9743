//! Says whom a complaint is about, and where it shows.

use std::collections::BTreeSet;

use super::{Log, complaint::Complaint, findings::Comparison};
use crate::{
    config::FaultOf,
    record::{FailedCall, LogLine, Said, Signal, Spread, without_ids},
    system::callee::upstream_in,
};

/// The lines of a complaint that are asked whom they name.
const ASKED: usize = 7;
/// Fewer lines may all come from one instance by chance.
const NO_CHANCE: usize = 6;
const MOST_ROUTES: usize = 3;

pub(super) struct Subject<'a> {
    pub(super) signal: Signal,
    pub(super) call: Option<FailedCall>,
    pub(super) example: &'a LogLine,
}

/// A product's own words come first, then a known reason, and then whatever the lines name.
pub(super) fn of<'l>(
    writer: &str,
    lines: &[&'l LogLine],
    complaint: &Complaint<'_>,
    spread: &Spread,
    comparison: &Comparison<'_>,
) -> Subject<'l> {
    let own = Subject { signal: complaint.signal, call: None, example: lines[0] };
    let by_product = comparison.directory.product_call(writer, &Said::in_entry(&lines[0].text).whole());
    let is_passed_on = complaint.status.is_some() && upstream_in(&lines[0].text).is_some();
    let is_its_own = complaint.reason.is_some_and(|reason| reason.fault_of == FaultOf::Writer) && !is_passed_on;
    // What serves the other instances well is not at fault.
    let is_of_one_instance = spread.sole_instance().is_some();
    match by_product {
        Some((call, Some(signal))) => Subject { signal, call: Some(call), ..own },
        _ if is_its_own || is_of_one_instance => own,
        Some((call, None)) => Subject { call: Some(call), ..own },
        // A complaint of its own disk, memory or locks is about the component itself, whatever else it names.
        None if !matches!(complaint.signal, Signal::Errors | Signal::Network) => own,
        None => {
            let (example, call) = most_named_call(writer, lines, complaint, comparison);
            Subject { call, example, ..own }
        }
    }
}

/// The call that most of a few lines tell of, and the first line that does. A name that differs from line to line, as
/// a client's address does, is nobody's.
fn most_named_call<'l>(
    writer: &str,
    lines: &[&'l LogLine],
    complaint: &Complaint<'_>,
    Comparison { directory, redactor, .. }: &Comparison<'_>,
) -> (&'l LogLine, Option<FailedCall>) {
    let ask = |line: &&'l LogLine| {
        let said = Said::in_entry(&redactor.mask(&line.text));
        (*line, directory.failed_call(writer, &said, complaint.status, complaint.reason))
    };
    let answers: Vec<_> = sample(lines).map(ask).collect();
    let backers = |call: &Option<FailedCall>| answers.iter().filter(|(_, other)| other == call).count();
    let (line, call) = answers.iter().rev().max_by_key(|(_, call)| backers(call)).cloned().unwrap_or((lines[0], None));
    let differs = answers.len() > 2 && backers(&call) == 1;
    (line, call.map(|call| FailedCall { callee: call.callee.filter(|_| !differs), ..call }))
}

fn sample<'s, 'l>(lines: &'s [&'l LogLine]) -> impl Iterator<Item = &'s &'l LogLine> {
    lines.iter().step_by(lines.len().div_ceil(ASKED))
}

/// `lines` are those of `complaint` during the incident.
pub(super) fn spread(
    log: &Log<'_>,
    complaint: &Complaint<'_>,
    lines: &[&LogLine],
    comparison: &Comparison<'_>,
) -> Spread {
    let mut spread = Spread::default();
    let during = comparison.window.onset.as_millisecond()..=comparison.window.end.as_millisecond();
    // One failure may be logged in several ways.
    let is_alike = |other: &&Complaint<'_>| {
        std::ptr::eq(*other, complaint) || other.reason.zip(complaint.reason).is_some_and(|(a, b)| std::ptr::eq(a, b))
    };
    let alike = log.complaints.iter().filter(is_alike).flat_map(|other| &other.lines);
    let writers: Vec<u16> = alike.filter(|line| during.contains(&line.time)).filter_map(|line| line.instance).collect();
    if writers.len() >= NO_CHANCE {
        let ill = BTreeSet::from_iter(writers);
        let meanwhile = log.lines.iter().filter(|line| during.contains(&line.time));
        let at_work: BTreeSet<u16> = meanwhile.filter_map(|line| line.instance).collect();
        let name = |number: &u16| comparison.telemetry.instances.get(&(log.component.to_owned(), *number)).cloned();
        spread.ill = ill.iter().filter_map(name).collect();
        spread.well = at_work.difference(&ill).filter_map(name).collect();
    }
    if lines.len() < NO_CHANCE {
        return spread;
    }
    let some = lines.iter().step_by(lines.len().div_ceil(ASKED * ASKED));
    let routes: Option<BTreeSet<String>> = some.map(|line| route_of(&comparison.redactor.mask(&line.text))).collect();
    spread.routes = routes.filter(|routes| routes.len() <= MOST_ROUTES).map_or(Vec::new(), Vec::from_iter);
    spread
}

/// The path of the request that an entry tells of, with `*` for each id.
fn route_of(entry: &str) -> Option<String> {
    const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
    let said = Said::in_entry(entry);
    let words: Vec<&str> = said.message.split([' ', '"']).collect();
    let after_method = words.windows(2).find(|pair| METHODS.contains(&pair[0]) && pair[1].starts_with('/'));
    let path = said.route.as_deref().or(after_method.map(|pair| pair[1]))?.split('?').next()?;
    Some(Vec::from_iter(without_ids(path).split('/').take(5)).join("/"))
}
