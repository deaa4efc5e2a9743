//! An outline as plain text.

use super::{
    outline::{Item, Outline},
    printable,
};

const WIDTH: usize = 116;

pub(super) fn render(outline: &Outline<'_>) -> String {
    let mut out = String::new();
    for paragraph in [&outline.headline].into_iter().chain(&outline.lead) {
        wrap(&mut out, "", paragraph);
    }
    for section in &outline.sections {
        out.push('\n');
        wrap(&mut out, "", &section.title);
        for (at, item) in section.items.iter().enumerate() {
            write_item(&mut out, &if section.numbered { format!("  {}. ", at + 1) } else { "  - ".into() }, item);
        }
    }
    if !outline.footer.is_empty() {
        out.push('\n');
        wrap(&mut out, "", &outline.footer);
    }
    out
}

fn write_item(out: &mut String, marker: &str, item: &Item<'_>) {
    let mut ids: Vec<&str> = item.evidence.iter().map(|cited| cited.source_id.as_str()).collect();
    ids.dedup();
    let cited: String = ids.iter().map(|id| format!(" [{id}]")).collect();
    wrap(out, marker, &format!("{}{cited}", item.text));
    item.children.iter().for_each(|child| write_item(out, "      ", child));
}

fn wrap(out: &mut String, marker: &str, text: &str) {
    // A continued line is indented further, so that no text can pass for an item or a heading.
    let hanging = " ".repeat(if marker.trim().is_empty() { marker.len() + 2 } else { marker.len() });
    let options = textwrap::Options::new(WIDTH).initial_indent(marker).subsequent_indent(&hanging).break_words(false);
    out.push_str(&textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)));
    out.push('\n');
}
