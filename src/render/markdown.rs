//! An outline as Markdown, with each claim's quotes under it.

use super::{
    outline::{Item, Outline},
    printable,
};

pub(super) fn render(outline: &Outline<'_>) -> String {
    let mut blocks = vec![format!("# {}", escaped(&outline.headline))];
    blocks.extend(outline.lead.iter().map(|line| escaped(line)));
    for section in &outline.sections {
        blocks.push(format!("## {}", escaped(&section.title)));
        let mut lines = Vec::new();
        for (at, item) in section.items.iter().enumerate() {
            write_item(&mut lines, "", &if section.numbered { format!("{}.", at + 1) } else { "-".into() }, item);
        }
        blocks.push(lines.join("\n"));
    }
    blocks.extend(outline.footer.iter().map(|line| escaped(line)));
    blocks.join("\n\n") + "\n"
}

fn write_item(lines: &mut Vec<String>, indent: &str, marker: &str, item: &Item<'_>) {
    let link = item.link.map_or(String::new(), |link| format!(" ([graph](<{link}>))"));
    lines.push(format!("{indent}{marker} {}{link}", escaped(&item.text)));
    let indent = format!("{indent}{}", " ".repeat(marker.len() + 1));
    lines.extend(
        item.evidence
            .iter()
            .map(|cited| format!("{indent}- {}: {}", code(cited.source_id.as_str()), code(&cited.quote))),
    );
    item.children.iter().for_each(|child| write_item(lines, &indent, "-", child));
}

/// Text that no renderer takes for markup, a link or a mention.
fn escaped(text: &str) -> String {
    let word = |(at, word): (usize, &str)| {
        // Renderers link bare addresses even when their punctuation is escaped, but never inside code.
        if word.contains("://") || word.contains('@') || word.to_lowercase().contains("www.") {
            return code(word);
        }
        let numbered = at == 0 && word.trim_end_matches(['.', ')']).parse::<u64>().is_ok();
        let mut out = String::new();
        for (position, c) in word.char_indices() {
            let inside = position > 0
                && word[..position].ends_with(char::is_alphanumeric)
                && word[position + c.len_utf8()..].starts_with(char::is_alphanumeric);
            let opens_block = at == 0 && (position == 0 && "-+=".contains(c) || numbered && ".)".contains(c));
            match c {
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                '&' => out.push_str("&amp;"),
                _ if "\\`*[]#|~$".contains(c) || (c == '_' && !inside) || opens_block => out.extend(['\\', c]),
                _ => out.push(c),
            }
        }
        out
    };
    printable(text).split_whitespace().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// A code span, fenced by more backticks than the text has in a row.
fn code(text: &str) -> String {
    let text = printable(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            escaped("<b>a</b> *b* ![c](d) cart_cpu _e_"),
            r"&lt;b&gt;a&lt;/b&gt; \*b\* !\[c\](d) cart_cpu \_e\_"
        );
        assert_eq!(escaped("- see http://a.example\n# @all"), r"\- see `http://a.example` \# `@all`");
        assert_eq!(code("a `` b"), "``` a `` b ```");
    }
}
