//! Collects the headings and blocks that a parser finds, with their lines.

use super::parsed::{Parsed, Passage};
use crate::{record::quote, text::clip};

/// A longer block is cut, at the end of a sentence where it has one.
pub(super) const PASSAGE_BYTES: usize = 600;
/// The level of a term in a list of definitions, which is below that of any heading.
pub(super) const TERM: usize = 99;

pub(super) struct Cutter<'a> {
    source: &'a str,
    pub(super) parsed: Parsed,
    /// The headings that the next block stands under, each with its level.
    open: Vec<(usize, u32)>,
    /// Where the last block began, and on which line. Offsets only grow, so lines are counted on from there.
    offset: usize,
    line: usize,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        let parsed =
            Parsed { headings: vec![String::new()], parents: vec![0], passages: Vec::new(), excerpts: Vec::new() };
        Self { source, parsed, open: Vec::new(), offset: 0, line: 1 }
    }

    pub(super) fn heading(&mut self, level: usize, text: &str) {
        let last = self.parsed.headings.len() - 1;
        let is_empty = self.parsed.passages.last().is_none_or(|passage| passage.section as usize != last);
        // A term right after another is one more name for the same thing.
        if level == TERM && is_empty && self.open.last() == Some(&(TERM, last as u32)) {
            let both = format!("{}, {text}", self.parsed.headings[last]);
            self.parsed.headings[last] = clip(&both, 200).to_owned();
            return;
        }
        self.open.retain(|(above, _)| *above < level);
        self.parsed.parents.push(self.open.last().map_or(0, |(_, place)| *place));
        self.parsed.headings.push(clip(text, 200).to_owned());
        self.open.push((level, last as u32 + 1));
    }

    /// What follows a list of definitions belongs to the heading above that list again.
    pub(super) fn end_terms(&mut self) {
        if let [.., (level, above), (TERM, _)] = self.open[..] {
            self.heading(level, &self.parsed.headings[above as usize].clone());
        }
    }

    /// Adds the block that begins at `offset` in the source, as one passage or, if it is long, as several.
    pub(super) fn block(&mut self, offset: usize, mut text: &str) {
        let mut line = self.line_at(offset);
        while !text.is_empty() {
            let (piece, rest) = text.split_at(end_of_passage(text));
            if !quote::is_trivial(piece) {
                self.add_passage(piece, line);
            }
            line += piece.matches('\n').count();
            text = rest;
        }
    }

    fn line_at(&mut self, offset: usize) -> usize {
        let offset = offset.clamp(self.offset, self.source.len());
        let passed = &self.source.as_bytes()[self.offset..offset];
        self.line += passed.iter().filter(|byte| **byte == b'\n').count();
        self.offset = offset;
        self.line
    }

    fn add_passage(&mut self, text: &str, line: usize) {
        let leading_space = &text[..text.len() - text.trim_start().len()];
        self.parsed.passages.push(Passage {
            text: text.trim().into(),
            line: (line + leading_space.matches('\n').count()) as u32,
            section: (self.parsed.headings.len() - 1) as u32,
        });
    }
}

/// Where the first passage of `text` ends: after the last sentence that fits, or else the last line, or else the last
/// word.
fn end_of_passage(text: &str) -> usize {
    let mut fitting = clip(text, PASSAGE_BYTES);
    // A single word that is too long is cut wherever the limit falls.
    if fitting.is_empty() {
        fitting = &text[..text.floor_char_boundary(PASSAGE_BYTES)];
    }
    if fitting.len() == text.len() {
        return text.len();
    }
    let sentence_end = [". ", ".\n", "? ", "! "].iter().filter_map(|end| fitting.rfind(end)).max().map(|at| at + 1);
    sentence_end.or(fitting.rfind('\n')).filter(|end| *end > 0).unwrap_or(fitting.len())
}
