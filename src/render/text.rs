//! An outline as plain text.

use super::{
    outline::{Item, Outline},
    printable,
};
use crate::record::Chart;

const WIDTH: usize = 116;

/// What the reader's screen can show.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Look {
    Plain,
    Sparklines,
    Colour,
}

impl Look {
    /// `write`'s lines, in this SGR style.
    fn styled(self, out: &mut String, style: &str, write: impl FnOnce(&mut String)) {
        let mut text = String::new();
        write(&mut text);
        out.extend(text.lines().map(|line| {
            if self == Self::Colour { format!("\x1b[{style}m{line}\x1b[0m\n") } else { format!("{line}\n") }
        }));
    }
}

fn sparkline(chart: &Chart) -> String {
    let levels: Vec<f64> = chart
        .points
        .chunks(chart.points.len().div_ceil(40).max(1))
        .map(|part| part.iter().map(|point| point.1).sum::<f64>() / part.len() as f64)
        .collect();
    let (low, high) = (
        levels.iter().copied().fold(f64::INFINITY, f64::min),
        levels.iter().copied().fold(f64::NEG_INFINITY, f64::max),
    );
    levels
        .iter()
        .map(|level| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(((level - low) / (high - low) * 8.0) as usize).min(7)])
        .collect()
}

pub(super) fn render(outline: &Outline<'_>, look: Look) -> String {
    let mut out = String::new();
    look.styled(&mut out, if outline.sections.is_empty() { "1" } else { "1;33" }, |out| {
        wrap(out, WIDTH, "", &outline.headline)
    });
    outline.lead.iter().for_each(|paragraph| wrap(&mut out, WIDTH, "", paragraph));
    for section in &outline.sections {
        out.push('\n');
        look.styled(&mut out, "1", |out| wrap(out, WIDTH, "", &section.title));
        for (at, item) in section.items.iter().enumerate() {
            let width = if section.unwrapped { usize::MAX } else { WIDTH };
            write_item(
                &mut out,
                look,
                width,
                &if section.numbered { format!("  {}. ", at + 1) } else { "  - ".into() },
                item,
            );
        }
    }
    // One link is enough for a terminal, where each takes several lines.
    let items = outline.sections.iter().flat_map(|section| &section.items);
    if let Some(link) = items.flat_map(|item| [item].into_iter().chain(&item.children)).find_map(|item| item.link) {
        out.push_str(&format!("\nGraph of the first evidence\n  {link}\n"));
    }
    if !outline.footer.is_empty() {
        out.push('\n');
        outline.footer.iter().for_each(|line| look.styled(&mut out, "2", |out| wrap(out, WIDTH, "", line)));
    }
    out
}

fn write_item(out: &mut String, look: Look, width: usize, marker: &str, item: &Item<'_>) {
    let mut ids: Vec<&str> = item.evidence.iter().map(|cited| cited.source_id.as_str()).collect();
    ids.dedup();
    let cited: String = ids.iter().map(|id| format!(" [{id}]")).collect();
    wrap(out, width, marker, &format!("{}{cited}", item.text));
    if let Some(chart) = item.chart.filter(|_| look > Look::Plain) {
        look.styled(out, "36", |out| wrap(out, width, &" ".repeat(marker.len()), &sparkline(chart)));
    }
    item.children.iter().for_each(|child| write_item(out, look, width, "      ", child));
}

fn wrap(out: &mut String, width: usize, marker: &str, text: &str) {
    // A continued line is indented further, so that no text can pass for an item or a heading.
    let hanging = " ".repeat(if marker.trim().is_empty() { marker.len() + 2 } else { marker.len() });
    let options = textwrap::Options::new(width).initial_indent(marker).subsequent_indent(&hanging).break_words(false);
    out.push_str(&textwrap::fill(
        &printable(text).split_whitespace().collect::<Vec<_>>().join(" "),
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    ));
    out.push('\n');
}
