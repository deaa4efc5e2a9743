//! The last resort: a workload has fewer ready pods than it wants, and no stage of a pod shows why.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{
    conditions::ailments, ended, fault_draft::FaultDraft, links::Links, timing::START_TIME, workload::Workload,
};
use crate::{
    record::{
        AnomalyType,
        cluster::{Controller, Gravity, ObjectName, condition},
    },
    text::counted,
};

/// `known` are the faults of the stages.
pub(super) fn faults<'a>(links: &'a Links<'a>, known: &[FaultDraft<'a>]) -> Vec<FaultDraft<'a>> {
    let mut by_workload: HashMap<&ObjectName, Vec<&FaultDraft<'_>>> = HashMap::new();
    for finding in known {
        if let Some(workload) = finding.workload {
            by_workload.entry(&workload.id).or_default().push(finding);
        }
    }
    let short = links.workloads.iter().filter_map(|workload| Shortfall::of(links, workload));
    let unexplained =
        short.filter(|short| !short.follows_from(by_workload.get(&short.workload.id).map_or(&[], |own| own)));
    unexplained.map(|short| short.fault()).collect()
}

struct Shortfall<'a> {
    links: &'a Links<'a>,
    workload: &'a Workload<'a>,
    wants: usize,
    ready: usize,
}

impl<'a> Shortfall<'a> {
    fn of(links: &'a Links<'a>, workload: &'a Workload<'a>) -> Option<Self> {
        let wants = workload.stated_wants()?;
        let counted_ready: usize = match workload.controller {
            Some(controller) => controller.status.ready_replicas as usize,
            None => workload.parts.iter().map(|part| part.status.ready_replicas as usize).sum(),
        };
        // Files may lack some pods, and two lists are never of quite the same moment.
        let ready = workload.ready() + counted_ready.saturating_sub(workload.pods.len());
        let is_leaving = workload.metadata().is_some_and(|metadata| metadata.deletion_timestamp.is_some());
        (ready < wants && !is_leaving).then_some(Self { links, workload, wants, ready })
    }

    /// Whether its own faults say why, or its pods are still in their time to start.
    fn follows_from(&self, own: &[&FaultDraft<'_>]) -> bool {
        if own.iter().any(|finding| finding.fault.gravity == Gravity::Grave) {
            return true;
        }
        let starting = own.iter().filter(|finding| finding.fault.gravity == Gravity::Early);
        let Some(first) = starting.filter_map(|finding| finding.fault.since).min() else { return false };
        // Pods that are replaced again and again are always young, so only the first ones have that time.
        self.long_unavailable_since().is_none_or(|since| first.duration_since(since) < START_TIME)
    }

    fn long_unavailable_since(&self) -> Option<Timestamp> {
        let available = condition(self.workload.conditions(), "Available").filter(|available| available.fails())?;
        available.last_transition_time.filter(|since| self.links.age(*since) >= START_TIME)
    }

    /// When a controller last did something for it, or one of its pods last came or went.
    fn last_move(&self) -> Option<Timestamp> {
        let Self { links, workload, .. } = self;
        let mut times = Vec::new();
        for metadata in workload.metadata().into_iter().chain(workload.parts.iter().map(|part| &part.metadata)) {
            times.extend([metadata.creation_timestamp, metadata.changed_at()]);
        }
        for id in workload.parts.iter().map(|part| part.id()).chain([workload.id.clone()]) {
            times.push(links.events(&id).find(|event| !event.is_warning()).map(|event| event.last_timestamp));
        }
        for pod in &workload.pods {
            let turned = condition(&pod.status.conditions, "Ready").and_then(|ready| ready.last_transition_time);
            times.extend([links.born(pod), turned, pod.metadata.deletion_timestamp]);
        }
        times.into_iter().flatten().max()
    }

    fn pods_were_read(&self) -> bool {
        let cluster = self.links.cluster;
        cluster.has_every("Pod", &cluster.pods, self.workload.namespace())
    }

    fn fault(&self) -> FaultDraft<'a> {
        let Self { links, workload, wants, ready } = *self;
        let name = &workload.name;
        let is_not_made =
            self.pods_were_read() && workload.pods.len() < wants && workload.pods.iter().all(|pod| pod.is_live());
        let (kind, state) = match (is_not_made, ready) {
            (true, 0) => (AnomalyType::ControllerFailure, "wants pods, and none has been created"),
            (true, _) => (AnomalyType::ControllerFailure, "wants more pods than have been created"),
            (false, 0) => (AnomalyType::Unavailable, "wants pods, and none is ready"),
            (false, _) => (AnomalyType::Unavailable, "has fewer ready pods than it wants"),
        };
        let said = self.what_its_objects_say();
        let why = if said.is_empty() { ". Nothing says why" } else { "" };
        let reason = if workload.pods.is_empty() && ready == 0 { "NoPods" } else { "TooFewReady" };
        let finding = links
            .of_workload(workload, workload.id.clone(), kind, reason)
            .means(format!("{name} {state}{why}."))
            .fact(format!("{} wants {}, and has {ready} ready", workload.id, counted(wants, "pod")))
            .facts(said)
            .stopped_by(is_not_made.then(|| "no pod is created".to_owned()));
        self.weighed(finding)
    }

    fn weighed(&self, finding: FaultDraft<'a>) -> FaultDraft<'a> {
        let Self { links, workload, .. } = *self;
        if let Some(since) = self.long_unavailable_since() {
            return finding.since(since);
        }
        if let Some(moved) = self.last_move().filter(|moved| links.age(*moved) < START_TIME) {
            return finding.since(moved.min(links.now)).gravity(Gravity::Early);
        }
        let lacks_a_date = workload.controllers().any(Controller::has_unseen_change) || !self.pods_were_read();
        if lacks_a_date && self.ready > 0 {
            // It may be a second old or a day, so it opens no incident, and does not pass for a harmless start either.
            return FaultDraft { workload: None, ..finding.gravity(Gravity::Early) };
        }
        let changed = workload.metadata().and_then(|metadata| metadata.changed_at());
        let failed = workload.pods.iter().filter_map(|pod| ended::ended_at(links, pod)).max();
        finding.since(changed.max(failed))
    }

    /// Its own worst condition and latest warning, and the word of a pod that is not ready.
    fn what_its_objects_say(&self) -> Vec<String> {
        let Self { links, workload, .. } = *self;
        let mut facts = Vec::new();
        let failed = workload.pods.iter().filter_map(|pod| Some((ended::ended_at(links, pod)?, pod)));
        facts.extend(failed.max_by_key(|(at, _)| *at).map(|(_, pod)| ended::failure(pod)));
        let held_back = workload.pods.iter().filter(|pod| pod.is_live()).find_map(|pod| {
            let placed = condition(&pod.status.conditions, "PodScheduled").filter(|placed| placed.fails())?;
            Some(format!("{} has the condition {placed}", pod.id()))
        });
        facts.extend(held_back);
        let worst = ailments(links, workload.conditions()).conditions.into_iter().next();
        facts.extend(worst.map(|worst| format!("{} has the condition {worst}", workload.id)));
        let mut warnings = links.events(&workload.id).filter(|event| event.is_warning());
        facts.extend(warnings.find(|event| links.is_recent(event.last_timestamp)).map(ToString::to_string));
        facts
    }
}
