//! A backtest for people: as an outline, and as a page with a timeline.

use askama::Template;
use jiff::{SignedDuration, Timestamp};

use super::{Backtest, Counts, Replayed};
use crate::{
    render::{
        html, markdown,
        outline::{Item, Outline, Section, without_empty},
        printable, text,
        text::TerminalStyle,
    },
    text::counted,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Such as "2 h 5 min".
fn length(span: SignedDuration) -> String {
    match (span.as_hours() / 24, span.as_hours() % 24, span.as_mins() % 60) {
        (0, 0, minutes) => format!("{minutes} min"),
        (0, hours, minutes) => format!("{hours} h {minutes} min"),
        (days, hours, _) => format!("{} {hours} h", counted(days as usize, "day")),
    }
}

fn tally(who: &str, counts: &Counts) -> String {
    let each: Vec<String> = counts.iter().map(|(event, count)| format!("{count} {event}")).collect();
    let each = if each.is_empty() { String::new() } else { format!(" ({})", each.join(", ")) };
    format!("{who}: {}{each}", counted(counts.values().sum(), "message"))
}

impl Replayed {
    fn line(&self) -> String {
        let lasted = self.resolved_at.map_or("still open".into(), |end| length(end.duration_since(self.opened_at)));
        let opened = self.opened_at.strftime("%a %F %H:%M");
        let messages = counted(self.events as usize, "message");
        format!("{opened}, {lasted}: {} ({}, {messages})", self.summary, self.severity.as_str())
    }

    fn row(&self) -> Row {
        Row { line: printable(&self.line()), evidence: printable(self.evidence.as_deref().unwrap_or_default()) }
    }

    fn item(&self) -> Item<'_> {
        Item { children: self.evidence.iter().map(Item::plain).collect(), ..Item::plain(self.line()) }
    }
}

/// One day of the timeline.
struct Day {
    name: String,
    bars: Vec<Bar>,
}

/// The part of an incident that lies in one day. Its place and width are in percent.
struct Bar {
    left: f64,
    width: f64,
    is_blind: bool,
    number: usize,
    title: String,
}

/// An incident in the list below the timeline.
struct Row {
    line: String,
    evidence: String,
}

#[derive(Template)]
#[template(path = "backtest.html")]
struct Page {
    headline: String,
    lead: Vec<String>,
    days: Vec<Day>,
    incidents: Vec<Row>,
    messages: Vec<String>,
}

impl Backtest {
    fn headline(&self) -> String {
        format!("{} in {}", counted(self.incidents.len(), "incident"), length(self.to.duration_since(self.from)))
    }

    fn lead(&self) -> Vec<String> {
        let [from, to] = [self.from, self.to].map(|time| time.strftime("%F %H:%M"));
        let open: SignedDuration =
            self.incidents.iter().map(|incident| self.end_of(incident).duration_since(incident.opened_at)).sum();
        let cycles = counted(self.cycles as usize, "cycle");
        vec![
            format!("{cycles} from {from} to {to} UTC. Incidents were open for {} in all.", length(open)),
            "With less than a day of history, as at the start of a file, only large moves count.".into(),
        ]
    }

    fn tallies(&self) -> Vec<String> {
        let receivers = self.messages.iter().map(|(name, counts)| tally(name, counts));
        receivers.chain([tally("In all, before any receiver's filter", &self.events)]).collect()
    }

    fn outline(&self) -> Outline<'_> {
        let sections = [
            Section::new("Incidents (UTC)", self.incidents.iter().map(Replayed::item)),
            Section::new("Blind", self.blind.iter().map(Replayed::item)),
            Section::new("Messages", self.tallies().into_iter().map(Item::plain)),
        ];
        Outline { headline: self.headline(), lead: self.lead(), sections: without_empty(sections), footer: Vec::new() }
    }

    pub(crate) fn to_text(&self) -> String {
        text::render(&self.outline(), TerminalStyle::Plain)
    }

    pub(crate) fn to_markdown(&self) -> String {
        markdown::render(&self.outline())
    }

    /// An incident that is still open is taken to end with the backtest.
    fn end_of(&self, incident: &Replayed) -> Timestamp {
        incident.resolved_at.unwrap_or(self.to)
    }

    fn day(&self, midnight: Timestamp) -> Day {
        let percent_of_day =
            |time: Timestamp| (100.0 * time.duration_since(midnight).div_duration_f64(DAY)).clamp(0.0, 100.0);
        let mut bars = Vec::new();
        for (at, incident) in self.incidents.iter().chain(&self.blind).enumerate() {
            let left = percent_of_day(incident.opened_at);
            let right = percent_of_day(self.end_of(incident));
            let is_today = left < 100.0 && (right > 0.0 || incident.opened_at == midnight);
            if is_today {
                bars.push(Bar {
                    left,
                    width: (right - left).max(0.4),
                    is_blind: at >= self.incidents.len(),
                    number: at + 1,
                    title: printable(&incident.line()),
                });
            }
        }
        Day { name: midnight.strftime("%a %b %-d").to_string(), bars }
    }

    pub(crate) fn to_html(&self) -> String {
        let since_midnight = self.from.as_millisecond().rem_euclid(DAY.as_millis() as i64);
        let first = self.from - SignedDuration::from_millis(since_midnight);
        let midnights = std::iter::successors(Some(first), |day| Some(*day + DAY)).take_while(|day| *day <= self.to);
        let page = Page {
            headline: self.headline(),
            lead: self.lead(),
            days: midnights.map(|midnight| self.day(midnight)).collect(),
            incidents: self.incidents.iter().chain(&self.blind).map(Replayed::row).collect(),
            messages: self.tallies(),
        };
        html::page(&format!("Backtest: {}", self.headline()), None, page)
    }
}
