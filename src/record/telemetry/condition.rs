//! A state that needs no baseline.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{record::Signal, text::clip};

/// A state that is good or bad in itself, such as a job that has failed. It is a finding with no baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub(crate) component: String,
    pub(crate) signal: Signal,
    pub(crate) is_harmful: bool,
    /// One line.
    pub(crate) text: String,
    pub(crate) since: Timestamp,
    pub(crate) seen_at: Timestamp,
}

impl Condition {
    /// A bad state that was seen at `seen_at`. A report quotes `text`.
    pub fn harmful(component: &str, signal: Signal, text: &str, seen_at: Timestamp) -> Self {
        Self { is_harmful: true, ..Self::healthy(component, signal, text, seen_at) }
    }

    /// A good state, which can rule a hypothesis out.
    pub fn healthy(component: &str, signal: Signal, text: &str, seen_at: Timestamp) -> Self {
        let text = text.replace(['\n', '\r'], " ");
        Self { component: component.to_owned(), signal, is_harmful: false, text, since: seen_at, seen_at }
    }

    /// The same state, known to have begun at `since`.
    pub fn since(self, since: Timestamp) -> Self {
        Self { since: since.min(self.seen_at), ..self }
    }

    /// A log search that finds nothing, in logs that do arrive, is good news and no lack of data.
    pub(crate) fn of_quiet_log(component: String, query: &str, at: Timestamp) -> Self {
        let text = format!("its log arrives, and no line of it matches {}", clip(query, 200));
        Self::healthy(&component, Signal::Errors, &text, at)
    }
}
