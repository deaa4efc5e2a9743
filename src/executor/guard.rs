//! Holds a reasoner to its evidence: no statement passes without a checked quote.

use std::collections::BTreeSet;

use super::names;
use crate::{
    reasoner::{Task, offline_statement},
    record::{Evidence, Probe, RejectedQuote, SourceRecord, Statement, Tool, figures, verification::Citable},
};

/// The statements that pass, and what was wrong with the rest.
pub(super) fn admit(
    statements: Vec<Statement>,
    sources: &[SourceRecord],
    task: &Task,
) -> (Vec<Statement>, Vec<RejectedQuote>) {
    let citable = Citable::new(sources);
    let mut passed = Vec::new();
    let mut rejected = Vec::new();
    for statement in statements {
        let faults = citable.faults(&statement.text, &statement.evidence);
        if !faults.is_empty() {
            rejected.extend(faults);
            continue;
        }
        let cited: Vec<&SourceRecord> = sources.iter().filter(|source| quotes(&statement, source)).collect();
        if cited.iter().any(|source| source.document.tool_name == Tool::External) {
            passed.extend(statement.evidence.iter().filter_map(|quoted| attributed_to_tool(quoted, &cited)));
        } else if cited.iter().any(|source| is_free_text(source)) {
            // Anyone can write to a log. A claim says that a line was logged, never that the line is true.
            let reworded = cited.into_iter().filter_map(offline_statement);
            passed.extend(reworded.filter(|statement| citable.faults(&statement.text, &statement.evidence).is_empty()));
        } else if let Some(analysis) = task.baseline()
            && let Some(reason) = names::unbacked(&statement.text, &cited, analysis)
        {
            let Evidence { source_id, quote } = statement.evidence[0].clone();
            rejected.push(RejectedQuote { source_id: Some(source_id), quote, statement: statement.text, reason });
        } else {
            passed.push(statement);
        }
    }
    let mut seen = BTreeSet::new();
    passed.retain(|statement| seen.insert(statement.text.clone()));
    (passed, rejected)
}

fn quotes(statement: &Statement, source: &SourceRecord) -> bool {
    statement.evidence.iter().any(|cited| cited.source_id == source.source_id)
}

fn is_free_text(source: &SourceRecord) -> bool {
    matches!(source.document.tool_name, Tool::Logs | Tool::Changes | Tool::Cluster)
}

/// Another server may say anything. A claim says that it answered so, in its own words.
fn attributed_to_tool(quoted: &Evidence, cited: &[&SourceRecord]) -> Option<Statement> {
    let source = cited.iter().find(|source| source.source_id == quoted.source_id)?;
    let Some(Probe::External { tool, .. }) = &source.document.probe else { return None };
    // A tool with a figure in its name goes unnamed, since no quote would back that figure.
    let who = if figures::unsupported(tool, []).is_none() { format!("The tool {tool}") } else { "A tool".into() };
    let words: Vec<&str> = quoted.quote.split_whitespace().collect();
    Some(Statement::new(format!("{who} answered: {}", words.join(" ")), vec![quoted.clone()]))
}
