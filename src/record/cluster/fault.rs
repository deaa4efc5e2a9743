//! What detection makes of a cluster.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::object::ObjectName;
use crate::record::{AnomalyType, Change, Signal};

/// A cluster, in the terms of every other source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Examined {
    /// Each workload, node and namespace, with a line on how it stands.
    pub(crate) components: BTreeMap<String, String>,
    pub(crate) faults: Vec<Fault>,
    /// From the addresses in the workloads' settings.
    pub(crate) calls: Vec<(String, String)>,
    pub(crate) rollouts: Vec<Change>,
    /// The component behind the name of a pod, a Service, a claim or the like.
    pub(crate) aliases: BTreeMap<String, String>,
}

impl Examined {
    pub(crate) fn respell(&self, name: &mut String) {
        if let Some(component) = self.aliases.get(name) {
            name.clone_from(component);
        }
    }
}

/// Something that is wrong with an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fault {
    pub(crate) component: String,
    pub(crate) object: ObjectName,
    pub(crate) kind: AnomalyType,
    /// One word, Kubernetes' own where it has one. A team mutes by it.
    pub(crate) reason: String,
    /// What the facts mean, in a sentence with no figure but theirs.
    pub(crate) meaning: String,
    /// What the objects say, a line each.
    pub(crate) facts: Vec<String>,
    /// The `kubectl` command that shows it.
    pub(crate) command: String,
    /// `None` for a setting, which does not say when it was made.
    pub(crate) since: Option<Timestamp>,
    pub(crate) gravity: Gravity,
    /// Whether something that the workload calls could have brought it about.
    pub(crate) may_come_from_callee: bool,
    /// The components whose own faults stand in its way.
    pub(crate) waits_for: Vec<String>,
    /// If nothing answers at its address, the components that call it. Their errors show that it is not meant so.
    pub(crate) callers: Vec<String>,
}

impl Fault {
    /// The step that shows it to a person.
    pub(crate) fn confirmation(&self) -> String {
        format!("Confirm it with `{}`", self.command)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gravity {
    /// It may well be meant so. It counts only where something else shows harm.
    Latent,
    /// It may be a start that is not over yet.
    Early,
    /// It is wrong, but no workload is known to be short of pods for it.
    Minor,
    #[default]
    Grave,
}

impl Fault {
    pub(crate) fn signal(&self) -> Signal {
        match self.kind {
            AnomalyType::MemoryPressure => Signal::Memory,
            AnomalyType::DiskPressure => Signal::Disk,
            AnomalyType::PoolExhaustion => Signal::Connections,
            AnomalyType::CrashLoop => Signal::Restarts,
            AnomalyType::RoutingFault => Signal::Network,
            AnomalyType::NodeFailure => Signal::Host,
            _ => Signal::Availability,
        }
    }
}
