//! Cuts a document into passages under their headings, and joins those into excerpts that are read as one.

mod cutter;
mod html;
mod markdown;
mod parsed;
mod text;

pub(super) use self::parsed::{Parsed, Passage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Markup {
    Markdown,
    Html,
    /// Plain text, reStructuredText and AsciiDoc.
    Text,
}

pub(super) fn parse(source: &str, markup: Markup) -> Parsed {
    let mut parsed = match markup {
        Markup::Markdown => markdown::parse(source),
        Markup::Html => html::parse(source),
        Markup::Text => text::parse(source),
    };
    parsed.excerpts = parsed::excerpts(&parsed.passages);
    parsed
}

#[cfg(test)]
mod tests {
    use super::{cutter::PASSAGE_BYTES, *};

    fn outline(parsed: &Parsed) -> Vec<(u32, &str, &str)> {
        parsed
            .passages
            .iter()
            .map(|passage| (passage.line, &*parsed.headings[passage.section as usize], &*passage.text))
            .collect()
    }

    #[test]
    fn markdown_gives_paragraphs_items_and_commands_with_their_lines() {
        let parsed = markdown::parse(
            "---\nowner: the team\n---\n# Title\n\nFirst part\ngoes on.\n\n## Steps\n1. Drain the node\n2. Reboot it now\n\n```sh\n# not a heading\n```\n",
        );
        assert_eq!(
            outline(&parsed),
            [
                (6, "Title", "First part\ngoes on."),
                (10, "Steps", "Drain the node"),
                (11, "Steps", "Reboot it now"),
                (14, "Steps", "# not a heading"),
            ]
        );
    }

    #[test]
    fn html_gives_its_visible_text() {
        let parsed = html::parse(
            "<nav>Home and away</nav><h1>Ledger</h1>\n<script>if (a<b) alert('no no')</script>\n<p>\nUse <b>pg</b>bouncer &amp; wait<li>Then restart",
        );
        assert_eq!(outline(&parsed), [(4, "Ledger", "Use pgbouncer & wait"), (4, "Ledger", "Then restart")]);
    }

    #[test]
    fn a_long_block_is_cut_between_sentences_and_loses_nothing() {
        let source = "This sentence is repeated.\n".repeat(100);
        let parsed = markdown::parse(&source);
        assert!(
            parsed.passages.iter().all(|passage| passage.text.len() <= PASSAGE_BYTES && passage.text.ends_with('.'))
        );
        assert_eq!(parsed.passages.iter().map(|passage| passage.text.lines().count()).sum::<usize>(), 100);
        assert_eq!(parsed.passages[1].line as usize, parsed.passages[0].text.lines().count() + 1);
    }

    #[test]
    fn restructured_text_and_asciidoc_give_their_headings_and_leave_out_their_directives() {
        let rst = ".. _top:\n\n======\nLedger\n======\n\nDraining\n~~~~~~~~\n\n.. code-block:: sh\n    :linenos:\n\n    zctl drain\n\n.. note:: It takes a minute.\n";
        let expected = [(13, "Draining", "zctl drain"), (15, "Draining", ".. note:: It takes a minute.")];
        assert_eq!(outline(&text::parse(rst)), expected);
        let adoc = "= Ledger\n:toc: left\n\n== Flags\n\n--force::\n\tSkips the check.\n+\n[source,sh]\n----\n# as root\nzctl --force\n----\n";
        let parsed = text::parse(adoc);
        assert_eq!(outline(&parsed), [(7, "--force", "Skips the check."), (11, "--force", "# as root\nzctl --force")]);
        assert_eq!(Vec::from_iter(parsed.trail(3).map(|at| &*parsed.headings[at])), ["--force", "Flags", "Ledger"]);
    }

    #[test]
    fn a_defined_term_is_a_heading_and_a_table_of_contents_is_no_text() {
        let page = "<h1>Settings</h1><li><a href=x>All about pools</a><dl><dt>pool_size<dd>Sets the size.</dl><p>Then restart it.";
        assert_eq!(
            outline(&html::parse(page)),
            [(1, "pool_size", "Sets the size."), (1, "Settings", "Then restart it.")]
        );
    }

    #[test]
    fn the_steps_under_a_heading_are_one_excerpt() {
        let parsed = parse("# Steps\n1. Drain the node\n2. Reboot it now\n# Then\nTell the owner.\n", Markup::Markdown);
        assert_eq!(parsed.excerpts, [0..2, 2..3]);
    }
}
