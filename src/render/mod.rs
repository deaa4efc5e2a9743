//! Reports for people. Text from telemetry stays text in each format.
//!
//! It is pure.

mod answer;
mod claims;
mod counters;
pub(crate) mod html;
pub(crate) mod incident;
pub(crate) mod markdown;
pub(crate) mod outline;
mod report;
pub(crate) mod text;
mod timeline;
mod words;

pub(crate) use self::{text::TerminalStyle, words::printable};
use crate::record::{Answer, Report};

pub(crate) fn for_terminal(shown: &Report, style: TerminalStyle, verbose: bool) -> String {
    let mut outline = report::outline(shown);
    if verbose {
        outline.footer = counters::lines(shown);
    }
    text::render(&outline, style)
}

impl Answer {
    /// The answer for a terminal, a claim a line.
    pub fn to_text(&self) -> String {
        text::render(&answer::outline(self), TerminalStyle::Plain)
    }

    /// The answer as one HTML file that loads nothing.
    pub fn to_html(&self) -> String {
        html::page(&self.question, None, html::of_answer(self))
    }

    /// The answer as Markdown, with every quote.
    pub fn to_markdown(&self) -> String {
        markdown::render(&answer::outline(self))
    }
}

impl Report {
    /// The report for a terminal, with the answer on its first screen.
    pub fn to_text(&self) -> String {
        text::render(&report::outline(self), TerminalStyle::Plain)
    }

    /// The report as one HTML file that loads nothing. It has charts unless it was read back from JSON.
    pub fn to_html(&self) -> String {
        html::page(&self.headline(), None, html::of_report(self))
    }

    /// The report for a ticket or a post-mortem, with every quote.
    pub fn to_markdown(&self) -> String {
        markdown::render(&report::outline(self))
    }
}
