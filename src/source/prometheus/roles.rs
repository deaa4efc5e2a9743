//! Decides what each workload is from its own metrics, whatever job it is scraped in. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    atlas::Part,
    catalog::{Catalog, OWN},
    workload::{Process, Workloads},
};
use crate::{config::NAMES, record::Labels};

#[derive(Debug, Default)]
pub(super) struct Roles {
    /// They serve the metrics of something else, and their CPU is not the database's.
    exporters: BTreeSet<Process>,
    monitors: BTreeSet<Process>,
    /// The jobs whose instances are different programs.
    pub(super) mixed_jobs: BTreeSet<String>,
    /// Whether the server holds several clusters.
    pub(super) has_clusters: bool,
}

/// Whose rows of a query count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Subjects {
    #[default]
    All,
    AllButMonitors,
    Applications,
}

impl Roles {
    pub(super) fn of(parts: &[Part<'_>], catalog: &Catalog) -> Self {
        let mut roles = Self { has_clusters: has_clusters(parts), ..Self::default() };
        let mut instances: BTreeMap<String, BTreeMap<String, BTreeSet<&str>>> = BTreeMap::new();
        for part in parts {
            for (process, names) in part.census.processes() {
                if NAMES.monitoring.iter().any(|name| names.contains(name.as_str())) {
                    roles.monitors.insert(process);
                } else if is_exporter(&names, catalog) {
                    roles.exporters.insert(process);
                }
            }
            for (labels, names) in part.census.owners() {
                if let Some((job, instance)) = Workloads::job_and_instance(labels) {
                    let telling = names.into_iter().filter(|name| says_what_it_is(name, catalog));
                    instances
                        .entry(job.to_owned())
                        .or_default()
                        .entry(instance.to_owned())
                        .or_default()
                        .extend(telling);
                }
            }
        }
        roles.mixed_jobs = instances.into_iter().filter(|(_, own)| are_different(own)).map(|(job, _)| job).collect();
        roles
    }

    pub(super) fn admits(&self, subjects: Subjects, labels: &Labels) -> bool {
        if subjects == Subjects::All || self.monitors.is_empty() && self.exporters.is_empty() {
            return true;
        }
        let process = Process::of(labels);
        !self.monitors.contains(&process) && (subjects != Subjects::Applications || !self.exporters.contains(&process))
    }
}

/// A mesh's proxy may serve its calls beside an application's metrics, so those say nothing of the process.
fn is_exporter(names: &BTreeSet<&str>, catalog: &Catalog) -> bool {
    let readers =
        || names.iter().flat_map(|name| catalog.readers(name)).filter(|(pack, _)| !pack.runtime && pack.name != OWN);
    readers().any(|(pack, query)| !pack.native && query.caller.is_empty()) && readers().all(|(pack, _)| !pack.native)
}

fn says_what_it_is(metric: &str, catalog: &Catalog) -> bool {
    catalog.is_own(metric) || catalog.readers(metric).any(|(pack, _)| !pack.runtime)
}

/// Copies of one program have most of their metrics in common.
fn are_different(instances: &BTreeMap<String, BTreeSet<&str>>) -> bool {
    let Some(richest) = instances.values().max_by_key(|names| names.len()) else { return false };
    instances.values().any(|names| 2 * names.intersection(richest).count() < names.len())
}

/// Some products call a part of themselves a `cluster`. The label that a store adds is on `up` too.
fn has_clusters(parts: &[Part<'_>]) -> bool {
    let has_up = parts.iter().any(|part| part.census.metrics.contains_key("up"));
    let metrics = parts.iter().flat_map(|part| &part.census.metrics).filter(|(name, _)| !has_up || *name == "up");
    BTreeSet::from_iter(metrics.flat_map(|(_, metric)| metric.values("cluster"))).len() > 1
}
