//! Puts a probe's result into a sentence that quotes it.

use crate::{
    config::words,
    record::{
        Called, Content, Detail, Evidence, Finding, Levels, Measure, Probe, ProbeStatus, Series, Shape, Signal,
        SourceRecord, Statement, Tool, Unit, Unnamed, figures, quote, shortened, without_timestamp,
    },
    text::{capitalized, listed},
};

/// How much of a log line or a change goes into the sentence. The quote has the rest.
const EXCERPT: usize = 280;

pub(crate) fn statement(source: &SourceRecord) -> Option<Statement> {
    let document = &source.document;
    let component = document.component.as_deref()?;
    let mut lines = document.raw_output.lines();
    let mut quotes = vec![lines.next()?];
    let text = match (&document.content, document.tool_name) {
        (Content::Closer(sentence), _) => {
            quotes.extend(lines);
            sentence.clone()
        }
        (Content::Moved(finding), Tool::Logs) => {
            let example = lines.next().filter(|line| !quote::is_trivial(line));
            let error = lines.next().filter(|line| !quote::is_trivial(line));
            quotes.extend(example.into_iter().chain(error));
            logged(finding, error.or(example.map(|line| telling_part(finding, line))))
        }
        (Content::Moved(finding), Tool::Traces) => {
            quotes.extend(lines.next());
            traced(finding)?
        }
        (Content::Moved(finding), Tool::Cluster) => {
            quotes.extend(finding.fault()?.facts.iter().map(String::as_str).filter(|fact| !quote::is_trivial(fact)));
            let told: Vec<String> = quotes[1..].iter().map(|fact| excerpt(fact.trim_end_matches('.'))).collect();
            format!("{}: {}", quotes[0], told.join(". "))
        }
        (Content::Steady(_), Tool::Cluster) => quotes[0].to_owned(),
        (Content::Steady(_), Tool::Traces) => format!("Traced requests lose no more time in {component} than before"),
        (Content::Moved(finding), _) => {
            document.called.as_ref().and_then(|called| titled(finding, called)).unwrap_or_else(|| moved(finding))
        }
        (Content::Steady(_), Tool::Logs) => {
            format!("The log of {component} has no new or surging complaint of this kind")
        }
        (Content::Steady(signals), _) => {
            format!(
                "{} on {component} stayed in the usual range",
                capitalized(&listed(signals.iter().map(|signal| signal.noun())))
            )
        }
        (Content::Changed(change), _) => {
            format!(
                "{component} was changed at {} UTC: {}",
                change.time.strftime("%H:%M:%S"),
                excerpt(&change.description)
            )
        }
        (Content::Text, _)
            if matches!(document.probe, Some(Probe::Changes { .. })) && document.status == ProbeStatus::Empty =>
        {
            format!("{component} was not changed shortly before the onset")
        }
        (Content::Text, _) => return None,
    };
    let evidence = quotes.into_iter().map(|quote| Evidence::new(source.source_id.clone(), quote.trim())).collect();
    Some(Statement::new(text, evidence))
}

/// Such as "Latency on cart rose from 5 ms to 80 ms (as seen by web)".
fn titled(finding: &Finding, Called { title, seen_by, is_per_second }: &Called) -> Option<String> {
    let levels = finding.levels()?;
    let mut change = change_of_level(finding, levels);
    if *is_per_second && levels.scale.unit == Unit::Unknown && !levels.scale.of_requests && !levels.scale.per_second {
        change.push_str(" a second");
    }
    let part = Series::remark(&finding.name).map(str::to_owned);
    let seen_by = seen_by.as_ref().map(|caller| format!("as seen by {caller}"));
    let remarks: Vec<String> = part.into_iter().chain(seen_by).collect();
    let remark = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
    Some(format!("{title} on {} {change}{remark}", finding.component))
}

fn moved(finding: &Finding) -> String {
    let component = &finding.component;
    if let Detail::Condition(text) = &finding.detail {
        return format!("{component}: {}", excerpt(text));
    }
    let Some(levels) = finding.levels() else {
        let what = if finding.tool() == Tool::Logs { "logged nothing" } else { "sent no metrics" };
        return format!("{component} has {what} since {} UTC", finding.since.strftime("%H:%M:%S"));
    };
    let change = change_of_level(finding, levels);
    let metric = finding.metric();
    if let Some(what) = Unnamed::in_words(metric) {
        return format!("{what} on {component} {change}");
    }
    // "Memory fell" would mislead where the series counts what is free.
    let counts_free = finding.fell() && !matches!(finding.signal, Signal::Traffic | Signal::Availability);
    if finding.signal == Signal::Other || levels.scale.is_well_named || counts_free {
        return format!("{metric} on {component} {change}");
    }
    let noun = finding.signal.noun();
    let which = beyond_the_noun(metric, noun).map_or(String::new(), |name| format!(" ({name})"));
    format!("{} on {component} {change}{which}", capitalized(noun))
}

/// What a metric's name adds to the noun of its signal. The signal and the unit add nothing.
fn beyond_the_noun<'a>(metric: &'a str, noun: &str) -> Option<&'a str> {
    let is_said = |word: &str| noun.eq_ignore_ascii_case(word) || Unit::named_in(word) != Unit::Unknown;
    let is_plain = |name: &str| words(name).split(' ').all(is_said);
    match Series::remark(metric) {
        _ if is_plain(metric) => None,
        Some(remark) if is_plain(Series::stem(metric)) => Some(remark),
        _ => Some(metric),
    }
}

/// What a series did, such as "rose from 5 ms to 80 ms".
fn change_of_level(finding: &Finding, levels: &Levels) -> String {
    let (before, during) = amounts(levels.scale.unit, levels.before, levels.during);
    let suffix = if levels.scale.per_second {
        " a second"
    } else if levels.scale.of_requests {
        " of requests"
    } else {
        ""
    };
    let change = match levels.shape {
        Shape::Standing => format!("stands at {during}, as it did before"),
        _ if finding.fell() => format!("fell from {before} to {during}{suffix}"),
        Shape::Climb => format!("climbed slowly from {before} to {during}"),
        Shape::Step => format!("rose from {before} to {during}{suffix}"),
    };
    let is_at_limit = levels.fill().is_some_and(|fill| fill >= 1.0) && levels.scale.unit != Unit::Percent;
    if is_at_limit && finding.signal.can_run_out() { format!("{change}, which is its limit") } else { change }
}

fn amounts(unit: Unit, before: f64, during: f64) -> (String, String) {
    unit.pair(before, during).unwrap_or_else(|| figures::pair(before, during))
}

fn traced(finding: &Finding) -> Option<String> {
    let Finding { component, name, detail: Detail::Spans { measure, before, during, .. }, .. } = finding else {
        return None;
    };
    let unit = if finding.signal == Signal::Latency { Unit::MILLISECONDS } else { Unit::Unknown };
    let (before, during) = amounts(unit, *before, *during);
    Some(match measure {
        Measure::OwnTime => format!("{component}'s own time in traces rose from {before} to {during} ({name})"),
        Measure::Transit => format!("Time in transit from {name} rose from {before} to {during} in traces"),
        Measure::Failures => format!("Failed spans on {component} rose from {before}% to {during}% ({name})"),
        Measure::Calls => {
            format!("Requests on {component} that make the call went from {before}% to {during}% ({name})")
        }
    })
}

/// Of a JSON line, its error says more than its opening does.
fn telling_part<'a>(finding: &'a Finding, line: &'a str) -> &'a str {
    finding.gist().filter(|gist| line.contains(gist) && gist.split(' ').count() > 2).unwrap_or(line)
}

fn logged(finding: &Finding, example: Option<&str>) -> String {
    let component = &finding.component;
    let message = example.map_or(String::new(), |line| format!(": {}", excerpt(&without_timestamp(line))));
    match &finding.detail {
        Detail::Log { before, during: 0, .. } => {
            format!("{component} no longer logs this, which it did {before} times before{message}")
        }
        Detail::Log { before, during, .. } => {
            let times = if *during == 1 { "once".into() } else { format!("{during} times") };
            let earlier =
                if *before == 0 { "and not before the incident".into() } else { format!("against {before} before") };
            let about = finding.named_callee().map_or(String::new(), |callee| format!(" about {callee}"));
            format!("{component} logged this{about} {times}, {earlier}{message}")
        }
        Detail::Durations { before, during, unit, .. } => {
            let (before, during) = amounts(*unit, *before, *during);
            format!("Durations in the log of {component} rose from {before} to {during}{message}")
        }
        _ => moved(finding),
    }
}

fn excerpt(text: &str) -> String {
    shortened(text, EXCERPT)
}
