//! An outline as Markdown, with each claim's quotes under it.

use super::{
    outline::{Item, Outline},
    words::printable,
};

pub(crate) fn render(outline: &Outline<'_>) -> String {
    let mut blocks = vec![format!("# {}", escaped(&outline.headline))];
    blocks.extend(outline.lead.iter().map(|line| escaped(line)));
    for section in &outline.sections {
        blocks.push(format!("## {}", escaped(&section.title)));
        let mut lines = Vec::new();
        for (at, item) in section.items.iter().enumerate() {
            let marker = if section.numbered { format!("{}.", at + 1) } else { "-".into() };
            write_item(&mut lines, "", &marker, item);
        }
        blocks.push(lines.join("\n"));
    }
    blocks.extend(outline.footer.iter().map(|line| escaped(line)));
    blocks.join("\n\n") + "\n"
}

fn write_item(lines: &mut Vec<String>, indent: &str, marker: &str, item: &Item<'_>) {
    let link = item.link.map_or(String::new(), |link| format!(" ([graph](<{link}>))"));
    let commit = item.commit.map_or(String::new(), |link| format!(" ([commit](<{link}>))"));
    lines.push(format!("{indent}{marker} {}{link}{commit}", escaped(&item.text)));
    let indent = format!("{indent}{}", " ".repeat(marker.len() + 1));
    for cited in item.evidence {
        lines.push(format!("{indent}- {}: {}", code(cited.source_id.as_str()), code(&cited.quote)));
    }
    for child in &item.children {
        write_item(lines, &indent, "-", child);
    }
}

/// Text that no renderer takes for markup, a link or a mention.
fn escaped(text: &str) -> String {
    let mut words = Vec::new();
    for word in printable(text).split_whitespace() {
        // Renderers link bare addresses even when their punctuation is escaped, but never inside code.
        if is_address(word) {
            words.push(code(word));
        } else {
            let opens_line = words.is_empty();
            words.push(escaped_word(word, opens_line));
        }
    }
    words.join(" ")
}

fn is_address(word: &str) -> bool {
    word.contains("://") || word.contains('@') || word.to_lowercase().contains("www.")
}

fn escaped_word(word: &str, opens_line: bool) -> String {
    let mut out = String::new();
    for (at, character) in word.char_indices() {
        let is_markup = is_inline_markup(word, at, character) || (opens_line && opens_block(word, at, character));
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if is_markup => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}

/// An underscore between letters, as in `cart_cpu`, is no emphasis and stays as it is.
fn is_inline_markup(word: &str, at: usize, character: char) -> bool {
    if character == '_' {
        return !(word[..at].ends_with(char::is_alphanumeric) && word[at + 1..].starts_with(char::is_alphanumeric));
    }
    "\\`*[]#|~$".contains(character)
}

/// Whether this character of a line's first word would make the line a list item or a heading's underline.
fn opens_block(word: &str, at: usize, character: char) -> bool {
    match character {
        '-' | '+' | '=' => at == 0,
        '.' | ')' => word.trim_end_matches(['.', ')']).parse::<u64>().is_ok(),
        _ => false,
    }
}

/// A code span, fenced by more backticks than the text has in a row.
fn code(text: &str) -> String {
    let text = printable(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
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
