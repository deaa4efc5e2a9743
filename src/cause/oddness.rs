//! Sums up how surprising each component is, with no regard to what anything is called.

use std::collections::BTreeMap;

use crate::{
    detect::{Analysis, surprise::SURPRISING},
    record::{Finding, Signal},
};

pub(super) struct Oddness<'a> {
    by_component: BTreeMap<&'a str, Odd<'a>>,
    /// The components with any surprise, the oddest first.
    pub(super) ranked: Vec<&'a str>,
}

pub(super) struct Odd<'a> {
    /// The most surprising first.
    pub(super) findings: Vec<&'a Finding>,
    pub(super) size: f64,
    /// When its more surprising findings began, in epoch milliseconds.
    pub(super) since: i64,
}

/// A meaning can show that a move is too small to matter. The lack of one takes nothing away.
fn counted(finding: &Finding) -> f64 {
    const IMMATERIAL: f64 = 0.3;
    let matters = if finding.signal == Signal::Other { 1.0 } else { finding.weight };
    finding.surprise * (IMMATERIAL + (1.0 - IMMATERIAL) * matters)
}

/// Series of one component move together, so the second counts half, the third a third, and so on.
pub(super) fn together<'f>(most_surprising_first: impl Iterator<Item = &'f Finding>) -> f64 {
    most_surprising_first.zip(1..).map(|(finding, place)| counted(finding) / f64::from(place)).sum()
}

impl<'a> Odd<'a> {
    fn of(compared: &'a [Finding]) -> Option<Self> {
        let mut findings: Vec<&Finding> = compared.iter().filter(|finding| finding.surprise >= SURPRISING).collect();
        findings.sort_by(|a, b| counted(b).total_cmp(&counted(a)));
        let most = counted(findings.first()?);
        let telling = findings.iter().filter(|finding| 2.0 * counted(finding) >= most);
        let since = telling.map(|finding| finding.since.as_millisecond()).min()?;
        Some(Self { size: together(findings.iter().copied()), since, findings })
    }
}

impl<'a> Oddness<'a> {
    pub(super) fn new(analysis: &'a Analysis) -> Self {
        let odd = |name: &'a String| Some((name.as_str(), Odd::of(analysis.compared(name))?));
        let by_component: BTreeMap<&str, Odd<'_>> = analysis.components.iter().filter_map(odd).collect();
        let mut ranked: Vec<&str> = by_component.keys().copied().collect();
        ranked.sort_by(|a, b| by_component[b].size.total_cmp(&by_component[a].size));
        Self { by_component, ranked }
    }

    pub(super) fn of(&self, component: &str) -> Option<&Odd<'a>> {
        self.by_component.get(component)
    }

    pub(super) fn size(&self, component: &str) -> f64 {
        self.of(component).map_or(0.0, |odd| odd.size)
    }

    /// Its size as a share of the oddest component's.
    pub(super) fn share(&self, component: &str) -> f64 {
        self.ranked.first().map_or(0.0, |oddest| self.size(component) / self.size(oddest))
    }
}
