//! Finds, among the statements that a fork has verified, those that its conclusion can cite.

use super::inquiry::Inquiry;
use crate::record::{Candidate, Content, Document, Finding, ProbeStatus, SourceRecord, Statement, Tool};

/// A finding with under this share of the lead's weight is too faint to confirm it.
const CONFIRMS: f64 = 0.25;

/// The most things on the cause, beside its own evidence, that become claims.
const SUPPORTING: usize = 3;

/// A verified statement, with the document that it rests on.
#[derive(Clone, Copy)]
pub(super) struct Fact<'a> {
    pub(super) document: &'a Document,
    pub(super) statement: &'a Statement,
}

/// The statements that were verified, each once.
pub(super) struct Facts<'a>(Vec<Fact<'a>>);

impl<'a> Facts<'a> {
    pub(super) fn new(inquiry: &Inquiry<'a>, sources: impl Iterator<Item = &'a SourceRecord>) -> Self {
        let stated = |source: &'a SourceRecord| {
            let mut statements = inquiry.done.iter().flat_map(|step| &step.statements);
            let cites = |statement: &&Statement| {
                statement.evidence.first().is_some_and(|cited| cited.source_id == source.source_id)
            };
            Some(Fact { document: &source.document, statement: statements.find(cites)? })
        };
        let mut facts: Vec<Fact<'a>> = Vec::new();
        for fact in sources.filter_map(stated) {
            if !facts.iter().any(|known| known.statement.text == fact.statement.text) {
                facts.push(fact);
            }
        }
        Self(facts)
    }

    pub(super) fn on(&self, component: &str) -> Vec<Fact<'a>> {
        self.0.iter().copied().filter(|fact| fact.document.component.as_deref() == Some(component)).collect()
    }

    /// A few more facts on the cause that confirm it, a change first.
    pub(super) fn supporting(&self, cause: &Candidate, shown: &[Fact<'_>]) -> Vec<Fact<'a>> {
        let is_shown = |fact: &Fact<'_>| shown.iter().any(|known| known.statement == fact.statement);
        let mut supporting = self.on(&cause.component);
        supporting.retain(|fact| is_telling(fact.document, &cause.evidence[0]) && !is_shown(fact));
        supporting.sort_by_key(|fact| fact.document.tool_name != Tool::Changes);
        supporting.truncate(SUPPORTING);
        supporting
    }

    pub(super) fn closer_looks_at(&self, component: &str) -> Vec<Fact<'a>> {
        self.on(component).into_iter().filter(|fact| matches!(fact.document.content, Content::Closer(_))).collect()
    }

    /// The symptom at the far end of the cause's path.
    pub(super) fn felt_by_victim(&self, cause: &Candidate) -> Option<Fact<'a>> {
        let victim = cause.path.last().filter(|victim| **victim != cause.component)?;
        self.on(victim)
            .into_iter()
            .find(|fact| fact.document.finding().is_some_and(|finding| finding.signal.is_symptom()))
    }

    pub(super) fn steady_metrics_on(&self, component: &str) -> Option<Fact<'a>> {
        let is_steady =
            |document: &Document| document.status == ProbeStatus::Empty && document.tool_name == Tool::Metrics;
        self.on(component).into_iter().find(|fact| is_steady(fact.document))
    }

    /// The fact that states this finding or, failing that, one of the same kind that weighs more.
    pub(super) fn showing(&self, finding: &Finding) -> Option<Fact<'a>> {
        let kind = |found: &Finding| (found.signal, found.tool(), found.named_callee().map(str::to_owned));
        let own = self.on(&finding.component);
        let same = own.iter().find(|fact| fact.document.finding() == Some(finding));
        same.or_else(|| own.iter().find(|fact| fact.document.finding().map(kind) == Some(kind(finding)))).copied()
    }
}

/// Traffic, host load and the like move with almost any incident, so they confirm none. Nor does a faint move.
fn is_telling(document: &Document, lead: &Finding) -> bool {
    match &document.content {
        Content::Moved(finding) => !finding.is_incidental() && finding.weight >= CONFIRMS * lead.weight,
        Content::Changed(_) => true,
        _ => false,
    }
}
