//! An outline as plain text.

use super::{
    outline::{Item, Outline},
    printable,
};

const WIDTH: usize = 116;

pub(super) fn render(outline: &Outline<'_>) -> String {
    let mut out = String::new();
    for paragraph in [&outline.headline].into_iter().chain(&outline.lead) {
        wrap(&mut out, WIDTH, "", paragraph);
    }
    for section in &outline.sections {
        out.push('\n');
        wrap(&mut out, WIDTH, "", &section.title);
        for (at, item) in section.items.iter().enumerate() {
            let width = if section.unwrapped { usize::MAX } else { WIDTH };
            write_item(
                &mut out,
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
        outline.footer.iter().for_each(|line| wrap(&mut out, WIDTH, "", line));
    }
    out
}

fn write_item(out: &mut String, width: usize, marker: &str, item: &Item<'_>) {
    let mut ids: Vec<&str> = item.evidence.iter().map(|cited| cited.source_id.as_str()).collect();
    ids.dedup();
    let cited: String = ids.iter().map(|id| format!(" [{id}]")).collect();
    wrap(out, width, marker, &format!("{}{cited}", item.text));
    item.children.iter().for_each(|child| write_item(out, width, "      ", child));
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
