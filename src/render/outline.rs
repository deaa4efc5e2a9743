//! The shape of a text for people, whatever its format.

use crate::record::{Chart, Claim, Evidence};

pub(crate) struct Outline<'a> {
    pub(crate) headline: String,
    pub(crate) lead: Vec<String>,
    pub(crate) sections: Vec<Section<'a>>,
    pub(crate) footer: Vec<String>,
}

/// What a section is for. A page picks sections by this, and lays out each kind in a way of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Timeline,
    Evidence,
    Conflict,
    Steps,
    /// It must not be folded away.
    Prominent,
    Other,
}

pub(crate) struct Section<'a> {
    pub(crate) part: Part,
    pub(crate) title: String,
    pub(crate) numbered: bool,
    /// Each item stays on one line, for `grep`.
    pub(crate) unwrapped: bool,
    pub(crate) items: Vec<Item<'a>>,
}

#[derive(Default)]
pub(crate) struct Item<'a> {
    pub(crate) text: String,
    pub(crate) evidence: &'a [Evidence],
    /// A page that shows the evidence.
    pub(crate) link: Option<&'a str>,
    /// The page of a deploy's commit.
    pub(crate) commit: Option<&'a str>,
    /// The series that it cites.
    pub(crate) chart: Option<&'a Chart>,
    pub(crate) children: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn claim(claim: &'a Claim) -> Self {
        Self { text: claim.text.clone(), evidence: &claim.evidence, ..Self::default() }
    }
}

impl<'a> Section<'a> {
    pub(crate) fn new(title: &str, items: impl IntoIterator<Item = Item<'a>>) -> Self {
        Self {
            part: Part::Other,
            title: title.to_owned(),
            numbered: false,
            unwrapped: false,
            items: items.into_iter().collect(),
        }
    }

    pub(crate) fn in_part(self, part: Part) -> Self {
        Self { part, ..self }
    }
}

pub(crate) fn without_empty<'a>(sections: impl IntoIterator<Item = Section<'a>>) -> Vec<Section<'a>> {
    sections.into_iter().filter(|section| !section.items.is_empty()).collect()
}
