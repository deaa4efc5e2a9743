//! Reads Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{cutter::Cutter, html, parsed::Parsed};

pub(super) fn parse(source: &str) -> Parsed {
    let mut cutter = Cutter::new(source);
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // A block is taken whole, with its markup, so whatever is nested in it is skipped.
    let mut taken_up_to = 0;
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        if range.start < taken_up_to {
            continue;
        }
        let text = &source[range.clone()];
        match tag {
            Tag::Heading { level, .. } => cutter.heading(level as usize, text.trim_matches(['#', '=', '-', ' ', '\n'])),
            Tag::Paragraph | Tag::TableRow => cutter.block(range.start, text),
            Tag::Item => cutter.block(range.start, without_list_marker(text)),
            Tag::CodeBlock(_) if text.starts_with(['`', '~']) => {
                let opening = text.find('\n').unwrap_or(text.len());
                cutter.block(range.start + opening, text[opening..].trim_end().trim_end_matches(['`', '~']));
            }
            Tag::CodeBlock(_) => cutter.block(range.start, text),
            Tag::HtmlBlock => {
                for passage in html::parse(text).passages {
                    cutter.block(range.start, &passage.text);
                }
            }
            Tag::MetadataBlock(_) | Tag::TableHead => {}
            _ => continue,
        }
        taken_up_to = range.end;
    }
    cutter.parsed
}

fn without_list_marker(item: &str) -> &str {
    item.trim_start().split_once([' ', '\t']).map_or(item, |(_marker, text)| text)
}
