//! A report's view: its outline with each quote in its source, and its drawings.

use askama::Template;

use super::{
    chart::{self, Drawn},
    graph::{self, Graph},
};
use crate::{
    record::{self, Answer, ForkRecord, Incident, Report, SourceRecord, capitalized, counted, name_of},
    render::{
        answer,
        outline::{Item, Outline},
        printable, report,
    },
};

/// What the service adds to a report.
pub(crate) struct Live<'a> {
    pub(crate) base: &'a str,
    pub(crate) incident: &'a Incident,
    pub(crate) remarks: Vec<String>,
    pub(crate) timeline: Vec<record::Entry>,
    /// Why the operator's last step was refused.
    pub(crate) notice: Option<String>,
}

#[derive(Default, Template)]
#[template(path = "report.html")]
struct View<'a> {
    live: Option<Live<'a>>,
    headline: String,
    lead: Vec<String>,
    disputes: Vec<Dispute>,
    first: Vec<Section>,
    charts: Vec<Drawn>,
    graph: Option<Graph>,
    lanes: Vec<Lane>,
    rest: Vec<Section>,
    footer: Vec<String>,
}

struct Section {
    title: String,
    numbered: bool,
    items: Vec<Entry>,
}

struct Entry {
    text: String,
    sources: Vec<Quoted>,
    link: Option<String>,
    children: Vec<Entry>,
}

struct Quoted {
    title: String,
    /// The source's whole text, and which pieces of it are quoted.
    pieces: Vec<(String, bool)>,
}

struct Dispute {
    sides: Vec<Side>,
    check: String,
}

struct Side {
    answer: String,
    entry: Entry,
}

struct Lane {
    title: String,
    status: &'static str,
    result: String,
    cost: String,
    share: f64,
}

fn entry(item: &Item<'_>, sources: &[SourceRecord]) -> Entry {
    let quoted = |source: &SourceRecord| {
        let text = &source.document.raw_output;
        let quotes = item.evidence.iter().filter(|cited| cited.source_id == source.source_id);
        let spans: Vec<_> =
            quotes.filter_map(|cited| text.find(&cited.quote).map(|at| at..at + cited.quote.len())).collect();
        let mut cuts: Vec<usize> =
            spans.iter().flat_map(|span| [span.start, span.end]).chain([0, text.len()]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |ends: &[usize]| {
            (
                Vec::from_iter(text[ends[0]..ends[1]].split('\n').map(printable)).join("\n"),
                spans.iter().any(|span| span.contains(&ends[0])),
            )
        };
        let place = source.document.location.clone().unwrap_or_else(|| name_of(source.document.tool_name));
        (!spans.is_empty()).then(|| Quoted {
            title: format!("{place} [{}]", source.source_id),
            pieces: cuts.windows(2).map(piece).collect(),
        })
    };
    Entry {
        text: printable(&item.text),
        sources: sources.iter().filter_map(quoted).collect(),
        link: item.link.map(str::to_owned),
        children: item.children.iter().map(|child| entry(child, sources)).collect(),
    }
}

fn view<'a>(outline: Outline<'_>, sources: &[SourceRecord]) -> View<'a> {
    let Outline { headline, lead, sections, footer } = outline;
    let shown = sections.into_iter().filter(|section| ![report::SIDES, report::CHECKS].contains(&&*section.title));
    let section = |from: crate::render::outline::Section<'_>| Section {
        items: from.items.iter().map(|item| entry(item, sources)).collect(),
        title: from.title,
        numbered: from.numbered,
    };
    let (mut first, rest): (Vec<_>, _) =
        shown.map(section).partition(|section| section.numbered || section.title == report::EVIDENCE);
    first.sort_by_key(|section| !section.numbered);
    View {
        headline: printable(&headline),
        lead: lead.iter().map(|line| printable(line)).collect(),
        first,
        rest,
        footer,
        ..View::default()
    }
}

pub(crate) fn of_answer(answer: &Answer) -> String {
    view(answer::outline(answer), &answer.sources).to_string()
}

pub(crate) fn of_report(report: &Report, live: Option<Live<'_>>) -> String {
    let (sides, mut disputes) = (report::sides(report), Vec::<Dispute>::new());
    for conflict in report.unresolved_conflicts() {
        let side = |id| {
            let (kind, component) = report.forks.iter().find(|fork| fork.claim_ids.contains(id))?.cause()?;
            let (answer, item) = sides.iter().find(|(answer, _)| *answer == kind.on(component))?;
            Some(Side { answer: answer.clone(), entry: entry(item, &report.sources) })
        };
        if !disputes.iter().any(|known| known.check == conflict.notes) {
            let sides = [&conflict.claim_a_id, &conflict.claim_b_id].into_iter().filter_map(side).collect();
            disputes.push(Dispute { sides, check: conflict.notes.clone() });
        }
    }
    let slowest = report.picture.fork_seconds.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let lane = |fork: &ForkRecord| {
        let seconds = report.picture.fork_seconds.get(fork.index).copied().unwrap_or_default();
        let time = if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.1} s") };
        let cause = fork.cause().map(|(kind, component)| capitalized(&kind.on(component)));
        Lane {
            title: format!("{}. {}", fork.index, fork.hypothesis.as_deref().unwrap_or("Any cause")),
            status: fork.status.as_str(),
            result: printable(&cause.or(fork.error.clone()).unwrap_or(fork.reasoning.clone())),
            cost: format!(
                "{time}, {}, {}",
                counted(fork.attempts as usize, "attempt"),
                counted(fork.usage.calls as usize, "call")
            ),
            share: seconds / slowest,
        }
    };
    let usual = view(report::outline(report), &report.sources);
    View {
        headline: live.as_ref().map_or(usual.headline.clone(), |live| printable(&live.incident.summary)),
        charts: report.picture.charts.iter().filter_map(|chart| chart::draw(chart, report)).collect(),
        graph: graph::draw(report),
        lanes: report.forks.iter().map(lane).collect(),
        disputes,
        live,
        ..usual
    }
    .to_string()
}
