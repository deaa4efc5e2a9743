//! A document as headings, the passages under them, and the excerpts that those are joined into.

use std::ops::Range;

/// An excerpt takes in passages up to this size, which is about what an embedding model reads.
const EXCERPT_BYTES: usize = 1000;
/// It may go on to this size for what a colon has announced.
const ANNOUNCED_BYTES: usize = 1600;

/// A paragraph, a list item, a table row or a block of commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::corpus) struct Passage {
    pub(in crate::corpus) text: Box<str>,
    pub(in crate::corpus) line: u32,
    /// The position in `Parsed::headings` of the heading above it.
    pub(in crate::corpus) section: u32,
}

#[derive(Debug)]
pub(in crate::corpus) struct Parsed {
    /// The first is empty, and stands above whatever comes before any heading.
    pub(in crate::corpus) headings: Vec<String>,
    /// For each heading, the position of the one that it stands under.
    pub(super) parents: Vec<u32>,
    pub(in crate::corpus) passages: Vec<Passage>,
    /// Runs of passages in one section.
    pub(in crate::corpus) excerpts: Vec<Range<usize>>,
}

impl Parsed {
    /// The document's first heading.
    pub(in crate::corpus) fn title(&self) -> Option<&str> {
        self.headings.get(1).map(String::as_str)
    }

    pub(in crate::corpus) fn heading_of(&self, passage: &Passage) -> &str {
        &self.headings[passage.section as usize]
    }

    /// The heading above a passage, unless that is only the document's title.
    pub(in crate::corpus) fn subheading_of(&self, passage: &Passage) -> Option<&str> {
        (passage.section > 1).then(|| self.heading_of(passage))
    }

    /// All its headings, and then all its passages.
    pub(in crate::corpus) fn texts(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(String::as_str).chain(self.passages.iter().map(|passage| &*passage.text))
    }

    pub(in crate::corpus) fn passages_of(&self, excerpt: usize) -> &[Passage] {
        &self.passages[self.excerpts[excerpt].clone()]
    }

    /// The positions of a section's heading and of those above it, the nearest first.
    pub(in crate::corpus) fn trail(&self, section: u32) -> impl Iterator<Item = usize> {
        let above = std::iter::successors(Some(section as usize), |at| Some(self.parents[*at] as usize));
        above.take_while(|at| *at > 0)
    }
}

/// Joins the passages of each section into runs of a size that a model reads as one.
pub(super) fn excerpts(passages: &[Passage]) -> Vec<Range<usize>> {
    let mut excerpts: Vec<Range<usize>> = Vec::new();
    let mut bytes = 0;
    for (at, passage) in passages.iter().enumerate() {
        bytes += passage.text.len();
        match excerpts.last_mut() {
            Some(run) if joins(&passages[at - 1], passage, bytes) => run.end += 1,
            _ => {
                excerpts.push(at..at + 1);
                bytes = passage.text.len();
            }
        }
    }
    excerpts
}

/// Whether `passage` joins the excerpt that ends with `previous`, which would then have `bytes`.
fn joins(previous: &Passage, passage: &Passage, bytes: usize) -> bool {
    let limit = if previous.text.ends_with(':') { ANNOUNCED_BYTES } else { EXCERPT_BYTES };
    previous.section == passage.section && bytes <= limit
}
