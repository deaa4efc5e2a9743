//! A report's view: what is wrong and what to do, and then why forkdx thinks so.

use askama::Template;
use jiff::Timestamp;

use super::{
    chart::{self, Drawn},
    path::{self, Caller, Stop},
    quoted::{Cited, Item, Section},
};
use crate::{
    corpus::deciding_check,
    record::{Alert, Cause, Confidence, ForkRecord, Report, RootCause},
    render::{
        claims,
        outline::Part,
        report, timeline,
        words::{fallback, length_of_time, printable},
    },
    text::{capitalized, some_of},
};

pub(crate) struct ReportView {
    pub(crate) onset: Option<Timestamp>,
    pub(crate) confidence: Option<(Confidence, &'static str)>,
    pub(crate) alerts: String,
    pub(crate) first_step: Option<String>,
    pub(crate) reasoning: Vec<String>,
    pub(crate) blind_spots: Vec<String>,
    /// Empty unless a conflict is open.
    pub(crate) sides: Vec<Side>,
    pub(crate) prominent: Vec<Section>,
    pub(crate) steps: Vec<Section>,
    pub(crate) evidence: Vec<Section>,
    pub(crate) timeline: Vec<(Timestamp, String)>,
    /// The charts behind the verdict or the sides.
    pub(crate) charts: Vec<Drawn>,
    /// The charts behind what was ruled out.
    pub(crate) more_charts: Vec<Drawn>,
    pub(crate) paths: Vec<Vec<Stop>>,
    pub(crate) has_spread: bool,
    pub(crate) calls: Vec<Caller>,
    pub(crate) rest: Vec<Section>,
    pub(crate) forks: Vec<Fork>,
    pub(crate) footer: Vec<String>,
}

pub(crate) struct Side {
    /// The cause as JSON, which a form sends back.
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) claims: Vec<Item>,
    pub(crate) check: &'static str,
    pub(crate) steps: Vec<String>,
}

pub(crate) struct Fork {
    pub(crate) hypothesis: String,
    pub(crate) status: &'static str,
    pub(crate) result: String,
}

impl ReportView {
    /// `sides` are those among which a person is still to choose.
    pub(crate) fn new(report: &Report, sides: &[Cause]) -> Self {
        let outline = report::outline(report);
        let day = report.window.map(|window| window.onset);
        let cited = Cited { sources: &report.sources, charts: &report.picture.charts, day };
        let sections = |part: Part| -> Vec<Section> {
            let of_part = outline.sections.iter().filter(|section| section.part == part);
            of_part.map(|section| cited.section(section)).collect()
        };
        // While a person is still to choose, nothing is shown that holds for the primary side alone.
        let is_disputed = !sides.is_empty();
        let cause = if is_disputed { None } else { report.root_cause.as_ref() };
        let steps = if is_disputed { Vec::new() } else { sections(Part::Steps) };
        let of_sides = sides.iter().flat_map(|side| claims::of_side(report, side));
        let timed = if is_disputed { of_sides.collect() } else { claims::of_root_cause(report).evidence };
        let timeline = timeline::events(report, &timed);
        let paths = if is_disputed {
            paths(report, sides, "suspect")
        } else {
            paths(report, report.cause().as_slice(), "cause")
        };

        let sides: Vec<Side> = sides.iter().map(|cause| side(report, cause, cited)).collect();
        let evidence = sections(Part::Evidence);
        let leading = leading_charts(&sides, &evidence);
        let (charts, more_charts) =
            chart::draw(report).into_iter().partition(|chart| leading.is_empty() || leading.contains(&chart.number));
        Self {
            onset: report.anomaly.as_ref().map(|anomaly| anomaly.detected_at),
            confidence: cause.map(|cause| (cause.confidence, meaning_of(cause.confidence))),
            alerts: alerts(report),
            first_step: steps.first().and_then(|section| section.items.first()).map(|step| step.text.clone()),
            reasoning: reasoning(report, cause),
            blind_spots: report.blind_spots.iter().map(|spot| printable(spot)).collect(),
            has_spread: report
                .affected_components
                .iter()
                .any(|name| cause.is_none_or(|cause| cause.component != *name)),
            calls: path::all_calls(report),
            prominent: sections(Part::Prominent),
            rest: sections(Part::Other),
            forks: report.forks.iter().map(|record| fork(record, report)).collect(),
            footer: outline.footer,
            timeline,
            paths,
            sides,
            steps,
            evidence,
            charts,
            more_charts,
        }
    }

    /// For a diagnosis that was marked wrong. Its evidence stays, as a record.
    pub(crate) fn withdraw_verdict(&mut self) {
        (self.confidence, self.first_step) = (None, None);
        self.steps.clear();
    }

    /// How long it had lasted at `end`, such as "18 min".
    pub(crate) fn lasted(&self, end: Option<Timestamp>) -> Option<String> {
        let seconds = end?.duration_since(self.onset?).as_secs();
        (seconds > 0).then(|| length_of_time(seconds))
    }
}

fn reasoning(report: &Report, cause: Option<&RootCause>) -> Vec<String> {
    let lines = [cause.map(RootCause::story), report.fallback.as_ref().map(fallback)];
    lines.iter().flatten().filter(|line| !line.is_empty()).map(|line| printable(line)).collect()
}

/// For each cause, the calls by which it reached the symptom, if any do.
fn paths(report: &Report, causes: &[Cause], role: &'static str) -> Vec<Vec<Stop>> {
    let paths = causes.iter().map(|cause| path::to_symptom(report, &cause.component, role));
    paths.filter(|path| !path.is_empty()).collect()
}

/// The numbers of the charts that the sides or the evidence cite.
fn leading_charts(sides: &[Side], evidence: &[Section]) -> Vec<usize> {
    let of_sides = sides.iter().flat_map(|side| &side.claims);
    let of_evidence = evidence.iter().flat_map(|section| &section.items);
    of_sides.chain(of_evidence).filter_map(|item| item.chart).collect()
}

fn meaning_of(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::High => "two independent signals agree",
        Confidence::Medium => "likely, but confirm it",
        Confidence::Low => "only a lead",
    }
}

fn alerts(report: &Report) -> String {
    let mut names: Vec<String> = report.alerts.iter().filter_map(alert_name).collect();
    names.sort();
    names.dedup();
    printable(&some_of(&names, 2))
}

fn alert_name(alert: &Alert) -> Option<String> {
    let name = alert.name.as_ref().or(alert.metric.as_ref())?;
    Some(alert.component.as_ref().map_or(name.clone(), |component| format!("{name} on {component}")))
}

fn side(report: &Report, cause: &Cause, cited: Cited<'_>) -> Side {
    let advice = report.picture.advice.iter().filter(|(side, _)| side == cause);
    Side {
        key: serde_json::json!(cause).to_string(),
        name: printable(&cause.to_string()),
        claims: cited.item(&claims::side(report, cause)).children,
        check: deciding_check(cause.anomaly_type),
        steps: advice.flat_map(|(_, advice)| &advice.steps).map(|step| printable(&step.quote)).collect(),
    }
}

fn fork(record: &ForkRecord, report: &Report) -> Fork {
    let cause = Cause::of(record).map(|cause| capitalized(&cause.to_string()) + ".");
    let mut result = printable(&cause.or(record.error.clone()).unwrap_or(record.reasoning.clone()));
    if let Some(seconds) = report.picture.fork_seconds.get(record.index).filter(|seconds| **seconds >= 1.0) {
        result += &format!(" It took {seconds:.0} s.");
    }
    Fork {
        hypothesis: printable(record.hypothesis.as_deref().unwrap_or("Any cause")),
        status: record.status.as_str(),
        result,
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct Saved<'a> {
    headline: String,
    report: &'a Report,
    view: ReportView,
    lasted: Option<String>,
}

pub(crate) fn of_report(report: &Report) -> String {
    let view = ReportView::new(report, &claims::open_sides(report));
    let lasted = view.lasted(report.window.map(|window| window.end));
    Saved { headline: printable(&report.headline()), report, view, lasted }.to_string()
}
