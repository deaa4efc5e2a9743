//! An outline as plain text.

use super::{
    outline::{Item, Outline, Section},
    words::printable,
};
use crate::record::Chart;

const WIDTH: usize = 116;

// The terminal's codes for styles.
const BOLD: &str = "1";
const BOLD_YELLOW: &str = "1;33";
const FAINT: &str = "2";
const CYAN: &str = "36";

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const SPARKLINE_WIDTH: usize = 40;

/// What the reader's screen can show.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum TerminalStyle {
    Plain,
    Sparklines,
    Colour,
}

impl TerminalStyle {
    /// Gives each line of `text` the style, if the screen can show it.
    fn styled(self, style: &str, text: String) -> String {
        if self != Self::Colour {
            return text;
        }
        text.lines().map(|line| format!("\x1b[{style}m{line}\x1b[0m\n")).collect()
    }
}

pub(crate) fn render(outline: &Outline<'_>, style: TerminalStyle) -> String {
    let headline_style = if outline.sections.is_empty() { BOLD } else { BOLD_YELLOW };
    let mut out = style.styled(headline_style, paragraph(&outline.headline));
    for line in &outline.lead {
        out += &paragraph(line);
    }
    for section in &outline.sections {
        write_section(&mut out, style, section);
    }
    if let Some(link) = first_link(outline, |item| item.commit) {
        out += &format!("\nThe commit that was deployed\n  {link}\n");
    }
    // One link is enough for a terminal, where each takes several lines.
    if let Some(link) = first_link(outline, |item| item.link) {
        out += &format!("\nGraph of the first evidence\n  {link}\n");
    }
    if !outline.footer.is_empty() {
        out.push('\n');
    }
    for line in &outline.footer {
        out += &style.styled(FAINT, paragraph(line));
    }
    out
}

fn first_link<'a>(outline: &Outline<'a>, link_of: fn(&Item<'a>) -> Option<&'a str>) -> Option<&'a str> {
    let items = outline.sections.iter().flat_map(|section| &section.items);
    items.flat_map(|item| [item].into_iter().chain(&item.children)).find_map(link_of)
}

fn write_section(out: &mut String, style: TerminalStyle, section: &Section<'_>) {
    out.push('\n');
    out.push_str(&style.styled(BOLD, paragraph(&section.title)));
    let width = if section.unwrapped { usize::MAX } else { WIDTH };
    for (at, item) in section.items.iter().enumerate() {
        let marker = if section.numbered { format!("  {}. ", at + 1) } else { "  - ".into() };
        write_item(out, style, width, &marker, item);
    }
}

fn write_item(out: &mut String, style: TerminalStyle, width: usize, marker: &str, item: &Item<'_>) {
    let mut ids: Vec<&str> = item.evidence.iter().map(|cited| cited.source_id.as_str()).collect();
    ids.dedup();
    let cited: String = ids.iter().map(|id| format!(" [{id}]")).collect();
    out.push_str(&wrapped(width, marker, &format!("{}{cited}", item.text)));
    if let Some(chart) = item.chart
        && style > TerminalStyle::Plain
    {
        let indent = " ".repeat(marker.len());
        out.push_str(&style.styled(CYAN, wrapped(width, &indent, &sparkline(chart))));
    }
    for child in &item.children {
        write_item(out, style, width, "      ", child);
    }
}

fn sparkline(chart: &Chart) -> String {
    let points_a_bar = chart.points.len().div_ceil(SPARKLINE_WIDTH).max(1);
    let levels: Vec<f64> = chart.points.chunks(points_a_bar).map(mean_value).collect();
    let low = levels.iter().copied().fold(f64::INFINITY, f64::min);
    let high = levels.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let bar = |level: f64| {
        let height = (level - low) / (high - low) * BARS.len() as f64;
        BARS[(height as usize).min(BARS.len() - 1)]
    };
    levels.into_iter().map(bar).collect()
}

fn mean_value(points: &[(i64, f64)]) -> f64 {
    points.iter().map(|(_, value)| value).sum::<f64>() / points.len() as f64
}

fn paragraph(text: &str) -> String {
    wrapped(WIDTH, "", text)
}

/// `text` after `marker`, in lines of at most `width` that each end in a line break.
fn wrapped(width: usize, marker: &str, text: &str) -> String {
    // A continued line is indented further, so that no text can pass for an item or a heading.
    let hanging = " ".repeat(if marker.trim().is_empty() { marker.len() + 2 } else { marker.len() });
    let options = textwrap::Options::new(width)
        .initial_indent(marker)
        .subsequent_indent(&hanging)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let words = printable(text).split_whitespace().collect::<Vec<_>>().join(" ");
    textwrap::fill(&words, options) + "\n"
}
