//! The links between a cluster's objects: owners, selectors and events.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use super::{
    timing::RECENT,
    workload::{Workload, workloads},
};
use crate::{
    config::Redactor,
    record::{
        Labels,
        cluster::{Cluster, Controller, ObjectEvent, ObjectName, Pod, Service, condition, has_labels},
    },
};

pub(super) struct Links<'a> {
    pub(super) cluster: &'a Cluster,
    /// The objects are masked already, but a log is masked only where it is quoted.
    pub(super) redactor: Redactor,
    pub(super) now: Timestamp,
    pub(super) workloads: Vec<Workload<'a>>,
    /// The place in `workloads` of each workload, part and pod.
    places: HashMap<ObjectName, usize>,
    /// The workloads whose pods have a label, by namespace, key and value.
    labelled: HashMap<(&'a str, &'a str, &'a str), Vec<usize>>,
    /// The latest first.
    events: HashMap<&'a ObjectName, Vec<&'a ObjectEvent>>,
}

impl<'a> Links<'a> {
    pub(super) fn new(cluster: &'a Cluster, redactor: Redactor) -> Self {
        let mut events: HashMap<_, Vec<_>> = HashMap::new();
        for event in &cluster.events {
            events.entry(&event.involved_object).or_default().push(event);
        }
        let workloads = workloads(cluster);
        let mut places = HashMap::new();
        let mut labelled: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, workload) in workloads.iter().enumerate() {
            let owned = workload.parts.iter().map(|part| part.id()).chain(workload.pods.iter().map(|pod| pod.id()));
            places.extend(owned.chain([workload.id.clone()]).map(|id| (id, at)));
            let namespaces = workload.controllers().map(Controller::namespace);
            let namespace = namespaces.chain(workload.pods.iter().map(|pod| pod.namespace())).next().unwrap_or("");
            for (key, value) in workload.label_sets().flatten() {
                let all = labelled.entry((namespace, key.as_str(), value.as_str())).or_default();
                if all.last() != Some(&at) {
                    all.push(at);
                }
            }
        }
        Self { cluster, redactor, now: cluster.view.seen_at, workloads, places, labelled, events }
    }

    pub(super) fn workload_of(&self, object: &ObjectName) -> Option<&Workload<'a>> {
        self.places.get(object).map(|at| &self.workloads[*at])
    }

    pub(super) fn in_namespace(&self, namespace: &str) -> &[Workload<'a>] {
        let first = self.workloads.partition_point(|workload| workload.namespace() < namespace);
        &self.workloads[first..self.workloads.partition_point(|workload| workload.namespace() <= namespace)]
    }

    /// The workloads whose pods have all these labels. No labels choose none.
    pub(super) fn selected(&self, namespace: &str, labels: &Labels) -> Vec<&Workload<'a>> {
        let index: &HashMap<(&str, &str, &str), Vec<usize>> = &self.labelled;
        let having =
            labels.iter().map(|(key, value)| index.get(&(namespace, key, value)).map_or(&[][..], Vec::as_slice));
        let fewest = having.min_by_key(|places| places.len()).unwrap_or_default();
        let candidates = fewest.iter().map(|at| &self.workloads[*at]);
        candidates.filter(|workload| workload.label_sets().any(|own| has_labels(own, labels))).collect()
    }

    /// The workloads that a Service leads to.
    pub(super) fn behind(&self, service: &Service) -> Vec<&Workload<'a>> {
        self.selected(service.namespace(), &service.spec.selector)
    }

    /// The latest first.
    pub(super) fn events(&self, object: &ObjectName) -> impl Iterator<Item = &'a ObjectEvent> + use<'_, 'a> {
        self.events.get(object).into_iter().flatten().copied()
    }

    /// The warnings about a pod, without those about an earlier pod of its name.
    pub(super) fn warnings(&self, pod: &Pod) -> impl Iterator<Item = &'a ObjectEvent> + use<'_, 'a> {
        // Tables round an age to the minute.
        let born = pod.metadata.creation_timestamp.or(pod.status.start_time);
        let is_own = move |event: &&ObjectEvent| {
            born.is_none_or(|born| born.duration_since(event.last_timestamp).as_secs() < 60)
        };
        self.events(&pod.id()).filter(|event| event.is_warning()).filter(is_own)
    }

    pub(super) fn age(&self, time: Timestamp) -> SignedDuration {
        self.now.duration_since(time)
    }

    pub(super) fn is_recent(&self, time: Timestamp) -> bool {
        self.age(time) <= RECENT
    }

    /// A description does not say when a pod was created, so its start or its events must.
    pub(super) fn born(&self, pod: &Pod) -> Option<Timestamp> {
        let created = || {
            let owner = pod.owner()?;
            let mut events = self.events(&ObjectName::new(&owner.kind, pod.namespace(), &owner.name));
            let creation = events.find(|event| event.message.split(' ').any(|word| word == pod.name()))?;
            Some(creation.last_timestamp)
        };
        let first_event = || self.events(&pod.id()).map(|event| event.first_timestamp).min();
        pod.metadata.creation_timestamp.or(pod.status.start_time).or_else(created).or_else(first_event)
    }

    /// When a pod stopped being well, or was created if it never was.
    pub(super) fn unwell_since(&self, pod: &Pod) -> Timestamp {
        let since = match self.born(pod) {
            Some(born) if self.has_never_been_well(pod, born) => Some(born),
            born => self.first_sign_of_trouble(pod).max(born),
        };
        since.unwrap_or(self.now).min(self.now)
    }

    /// The readiness of a pod that keeps crashing changes with each try, so the count of its restarts must tell.
    fn has_never_been_well(&self, pod: &Pod, born: Timestamp) -> bool {
        let restarts = pod.statuses().map(|status| status.restart_count).max().unwrap_or(0);
        let has_crashed_all_along = self.age(born).as_secs() < RECENT.as_secs() * i64::from(restarts);
        pod.status.phase == "Pending" || has_crashed_all_along
    }

    fn first_sign_of_trouble(&self, pod: &Pod) -> Option<Timestamp> {
        let warnings = self.warnings(pod).filter(|event| self.is_recent(event.last_timestamp));
        let warned = warnings.map(|event| event.first_timestamp);
        let ended =
            pod.statuses().filter_map(|status| status.last_end()?.finished_at).filter(|end| self.is_recent(*end));
        let unready = condition(&pod.status.conditions, "Ready").filter(|ready| !ready.holds());
        warned.chain(ended).chain(unready.and_then(|unready| unready.last_transition_time)).min()
    }

    /// The component that stands for a namespace.
    pub(super) fn namespace_component(&self, namespace: &str) -> String {
        let is_taken = self.workloads.iter().any(|workload| workload.name == namespace);
        if is_taken { format!("namespace/{namespace}") } else { namespace.to_owned() }
    }
}
