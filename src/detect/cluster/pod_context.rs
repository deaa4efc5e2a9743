//! What every check of a pod starts from.

use jiff::SignedDuration;

use super::{
    fault_draft::{FaultDraft, gist},
    links::Links,
    workload::Workload,
};
use crate::record::{
    AnomalyType,
    cluster::{Container, ContainerStatus, Pod},
};

/// A pod, with all that is needed to judge it.
#[derive(Clone, Copy)]
pub(super) struct PodContext<'a> {
    pub(super) links: &'a Links<'a>,
    pub(super) workload: &'a Workload<'a>,
    pub(super) pod: &'a Pod,
}

impl<'a> PodContext<'a> {
    pub(super) fn finding(&self, kind: AnomalyType, reason: &str) -> FaultDraft<'a> {
        let finding = self.links.of_workload(self.workload, self.pod.id(), kind, reason);
        FaultDraft { pod: Some(self.pod), ..finding.since(self.links.unwell_since(self.pod)) }
    }

    /// The name of its component.
    pub(super) fn name(&self) -> &'a str {
        &self.workload.name
    }

    pub(super) fn gist(&self, message: &str) -> String {
        gist(message, &self.workload.id.name)
    }
}

/// One container of such a pod.
#[derive(Clone, Copy)]
pub(super) struct ContainerContext<'a> {
    pub(super) context: PodContext<'a>,
    pub(super) container: &'a Container,
    pub(super) status: &'a ContainerStatus,
}

impl ContainerContext<'_> {
    pub(super) fn running_for(&self) -> Option<SignedDuration> {
        Some(self.context.links.age(self.status.state.running.as_ref()?.started_at?))
    }
}
