//! The built-in runbooks, one for each anomaly type.

use include_dir::{Dir, include_dir};

use crate::record::{AnomalyType, Document, ProbeStatus, Signal, Tool, quote};

pub(super) static RUNBOOKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runbooks");

/// The text under `heading`, and the line on which it starts.
fn section(name: &str, heading: &str) -> (&'static str, usize) {
    let text = RUNBOOKS.get_file(format!("{name}.md")).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let body = text.split_once(heading).map_or("", |(_, body)| body.trim_start());
    let line = text[..text.len() - body.len()].matches('\n').count() + 1;
    (body.split("\n## ").next().unwrap_or_default().trim_end(), line)
}

pub(crate) fn next_steps(kind: AnomalyType) -> Document {
    steps_of(kind.as_str())
}

/// Some signals have a runbook of their own, which is more exact than that of their type.
pub(crate) fn narrower_steps(signals: &[Signal]) -> Option<Document> {
    let own = [(Signal::Skew, "skew"), (Signal::Watermark, "out_of_order"), (Signal::Queue, "consumer_lag")];
    // Skew counts wherever it stands among the signals. The others count only when they lead.
    let fits =
        |signal: Signal| signals.first() == Some(&signal) || (signal == Signal::Skew && signals.contains(&signal));
    let (_, name) = own.into_iter().find(|(signal, _)| fits(*signal))?;
    Some(steps_of(name))
}

fn steps_of(name: &str) -> Document {
    let (steps, line) = section(name, "## Next steps");
    let location = Some(format!("runbooks/{name}.md:{line}"));
    Document { location, ..Document::new(Tool::Corpus, ProbeStatus::Found, steps.to_owned()) }
}

/// The steps that a product's file gives for one of its faults.
pub(crate) fn listed_steps(steps: &[String], location: &str) -> Document {
    let lines = steps.iter().enumerate().map(|(at, step)| format!("{}. {}", at + 1, step.replace('\n', " ")));
    Document {
        location: Some(location.to_owned()),
        ..Document::new(Tool::Corpus, ProbeStatus::Found, Vec::from_iter(lines).join("\n"))
    }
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
    section(kind.as_str(), "## Confirm it").0.lines().next().unwrap_or_default()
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
