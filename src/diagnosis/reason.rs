//! Puts into words why a fork's component is ill and how far that reaches, from the findings that the fork cites.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    cause,
    cause::reason,
    config::{Pattern, Reason},
    detect::Analysis,
    executor::ForkResult,
    record::{Detail, Finding, Signal, Spread, cluster::Fault, figures, shortened, without_timestamp},
    text::{clip, listed},
};

/// The most of an error that the sentence quotes.
const QUOTED_BYTES: usize = 160;

pub(super) fn add_to(result: &mut ForkResult, analysis: &Analysis) {
    let Some((kind, component)) = result.record.cause() else { return };
    let cited = result.claims.iter().filter_map(|claim| {
        result
            .sources
            .iter()
            .find(|source| claim.evidence.first().is_some_and(|cited| cited.source_id == source.source_id))
    });
    let findings: Vec<&Finding> = cited
        .filter(|source| source.document.is_about(component))
        .filter_map(|source| source.document.finding())
        .collect();
    let candidate =
        cause::candidates(analysis).iter().find(|one| one.component == component && one.anomaly_type == kind);
    // What the fault then holds up is no part of its reason.
    let mechanism = candidate.and_then(|candidate| candidate.mechanism.split(". That ").next());
    let mechanism = mechanism.map(|sentence| sentence.trim_end_matches('.').to_owned());
    let logged = findings.iter().filter_map(|finding| finding.gist()).find(|gist| says_something(gist));
    let said = findings.first().and_then(|lead| words_of_an_object(lead.fault()?)).or(logged);
    let sentence = mechanism.or_else(|| findings.iter().find_map(|finding| reason::sentence_in(analysis, finding)));
    let reason = match (sentence, said) {
        (Some(sentence), Some(gist)) => Some(format!("{sentence}: `{}`.", quoted(gist))),
        (None, Some(gist)) => Some(format!("The log says: `{}`.", quoted(gist))),
        (sentence, None) => sentence.map(|sentence| format!("{sentence}.")),
    };
    result.record.reach = reach(component, &findings);
    result.record.reason = reason;
}

/// The message that the cluster holds on a fault: a container's last words, or an event's.
fn words_of_an_object(fault: &Fault) -> Option<&str> {
    let messages = || fault.facts.iter().filter_map(|fact| Some(fact.split_once(": ")?.1));
    messages()
        .find(|message| Reason::in_text(message).is_some())
        .or_else(|| messages().find(|message| says_something(message)))
}

/// A line of an access log says only that a request failed.
fn says_something(gist: &str) -> bool {
    Reason::in_text(gist).is_some() || gist.split(' ').count() > 2 && !gist.contains(" HTTP/")
}

/// The words around a known reason, or else the error with its middle left out.
fn quoted(gist: &str) -> String {
    static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
        Pattern::built_in(
            r"^(?:\[[A-Z] [^\]]*\] |\w{3} +\d+ [\d:]+ \S+ \S+: (?:\[[\d. ]+\] )?|\[\d+\] |\(combined from similar events\): )",
        )
    });
    let gist = PREAMBLE.replace(&without_timestamp(gist), "").trim_start().trim_end_matches('.').replace('`', "'");
    let known = Reason::in_text(&gist).filter(|_| gist.len() > QUOTED_BYTES);
    let Some((_, place)) = known else { return shortened(&gist, QUOTED_BYTES) };
    let earliest = gist.ceil_char_boundary(place.start.saturating_sub(QUOTED_BYTES / 3));
    let start = gist[earliest..place.start].find(' ').filter(|_| earliest > 0).map_or(earliest, |at| earliest + at + 1);
    let kept = clip(&gist[start..], QUOTED_BYTES);
    let is_cut = start + kept.len() < gist.len();
    let kept = kept.rsplit_once(' ').filter(|_| is_cut).map_or(kept, |(whole_words, _)| whole_words);
    // The quotation mark that opens a field may be in the part that was left out.
    kept.strip_suffix('"').filter(|rest| !rest.replace("\\\"", "").contains('"')).unwrap_or(kept).to_owned()
}

/// Such as "64% of its requests fail. It shows on /checkout, and on every instance."
fn reach(component: &str, findings: &[&Finding]) -> Option<String> {
    let own = || findings.iter().filter(|finding| finding.component == component);
    let failing = own().filter(|finding| finding.signal == Signal::Errors).filter_map(|finding| finding.levels());
    let share = failing.filter(|levels| levels.scale.of_requests).map(|levels| levels.during).next();
    let share = share.map(|percent| format!("{}% of its requests fail.", figures::pair(percent, percent).0));
    let spread = own().find_map(|finding| match &finding.detail {
        Detail::Log { spread, .. } => places(spread),
        _ => None,
    });
    let sentences: Vec<String> = share.into_iter().chain(spread).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn places(Spread { ill, well, routes }: &Spread) -> Option<String> {
    let instances = match (ill.len(), well.is_empty()) {
        (0, _) | (1, true) => None,
        (_, true) => Some("on every instance".to_owned()),
        (_, false) => Some(format!("only on {}, and not on {}", listed(ill), listed(well))),
    };
    let routes = (!routes.is_empty()).then(|| format!("in requests for {}", listed(routes)));
    let places: Vec<String> = routes.into_iter().chain(instances).collect();
    (!places.is_empty()).then(|| format!("It shows {}.", places.join(", ")))
}
