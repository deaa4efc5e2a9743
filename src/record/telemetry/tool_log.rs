//! The tools that other MCP servers offered for one reading, and what they answered. A saved folder has it, so a replay
//! needs no server.

use serde::{Deserialize, Serialize};

use crate::record::{Document, Probe, ProbeStatus, Report, Tool};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ToolLog {
    pub(crate) offered: Vec<OfferedTool>,
    pub(crate) answers: Vec<Document>,
    /// Why a server, or one of its tools, could not be offered.
    #[serde(default)]
    pub(crate) unavailable: Vec<String>,
    /// It was read from a folder.
    #[serde(skip)]
    pub(crate) is_saved: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OfferedTool {
    pub(crate) tool: String,
    pub(crate) description: String,
    /// The JSON schema of its arguments, as text.
    pub(crate) arguments: String,
}

impl ToolLog {
    pub(crate) const FILE: &str = "mcp_tools.json";

    pub(crate) fn of(report: &Report) -> Self {
        let documents = report.sources.iter().map(|source| &source.document);
        Self {
            answers: documents.filter(|document| document.tool_name == Tool::External).cloned().collect(),
            ..Self::default()
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.offered.is_empty() && self.answers.is_empty() && self.unavailable.is_empty()
    }

    pub(crate) fn answer(&self, probe: &Probe) -> Option<&Document> {
        self.answers.iter().find(|document| document.probe.as_ref() == Some(probe))
    }

    /// In an order that no race has decided.
    pub(crate) fn blind_spots(&self) -> Vec<String> {
        let failed = self.answers.iter().filter(|document| document.status == ProbeStatus::Blind);
        let mut spots: Vec<String> =
            failed.map(|document| &document.raw_output).chain(&self.unavailable).cloned().collect();
        spots.sort();
        spots.dedup();
        spots
    }
}
