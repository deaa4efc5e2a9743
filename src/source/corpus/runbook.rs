//! The built-in runbooks, one for each anomaly type.

use include_dir::{Dir, include_dir};

use crate::record::{AnomalyType, Document, ProbeStatus, Tool, quote};

pub(super) static RUNBOOKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runbooks");

/// The text under `heading`, and the line on which it starts.
fn section(kind: AnomalyType, heading: &str) -> (&'static str, usize) {
    let text =
        RUNBOOKS.get_file(format!("{}.md", kind.as_str())).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let body = text.split_once(heading).map_or("", |(_, body)| body.trim_start());
    let line = text[..text.len() - body.len()].matches('\n').count() + 1;
    (body.split("\n## ").next().unwrap_or_default().trim_end(), line)
}

pub(crate) fn next_steps(kind: AnomalyType) -> Document {
    let (steps, line) = section(kind, "## Next steps");
    let location = Some(format!("runbooks/{}.md:{line}", kind.as_str()));
    Document { location, ..Document::new(Tool::Corpus, ProbeStatus::Found, steps.to_owned()) }
}

/// A passage of the user's is one step. A runbook's list has one on each line, after its number.
pub(crate) fn steps_in(document: &Document) -> Vec<&str> {
    let text = document.raw_output.as_str();
    let mut steps = match document.origin {
        Some(_) => vec![text],
        None => text.lines().filter_map(|line| Some(line.split_once(". ")?.1.trim())).collect(),
    };
    steps.retain(|step| !quote::is_trivial(step));
    steps
}

/// The one check that proves or disproves this kind of fault.
pub(crate) fn deciding_check(kind: AnomalyType) -> &'static str {
    section(kind, "## Confirm it").0.lines().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_anomaly_type_has_a_runbook_with_steps_and_a_deciding_check() {
        for kind in AnomalyType::ALL {
            assert!(steps_in(&next_steps(kind)).len() >= 3, "{kind:?}");
            assert!(deciding_check(kind).ends_with('.'), "{kind:?}");
        }
    }
}
