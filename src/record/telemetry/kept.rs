//! What a downloaded incident folder says of its incident, in `incident.json`.

use serde::{Deserialize, Serialize};

use crate::record::{Incident, Window};

/// With this, the folder diagnoses as the service did. Only `diagnose` reads what the operators said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Kept {
    /// What the service compared with the baseline.
    pub(crate) window: Option<Window>,
    pub(crate) forks: usize,
    pub(crate) incident: Incident,
}

impl Kept {
    pub(crate) const FILE: &str = "incident.json";

    pub(crate) fn of(incident: Incident) -> Self {
        Self { window: incident.report.window, forks: incident.report.forks.len().max(1), incident }
    }
}
