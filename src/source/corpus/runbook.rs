//! The built-in runbooks, one for each anomaly type.

use include_dir::{Dir, include_dir};

use crate::record::{AnomalyType, Document, ProbeStatus, Tool};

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

/// The items of a numbered list, without their numbers.
pub(crate) fn steps_in(document: &Document) -> impl Iterator<Item = &str> {
    document.raw_output.lines().filter_map(|line| Some(line.split_once(". ")?.1.trim()))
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
            assert!(steps_in(&next_steps(kind)).count() >= 3, "{kind:?}");
            assert!(deciding_check(kind).ends_with('.'), "{kind:?}");
        }
    }
}
