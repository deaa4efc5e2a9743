//! Takes out the faults that a team knows of, by its config or by an annotation.

use std::collections::{BTreeSet, HashMap};

use super::{fault_draft::FaultDraft, links::Links};
use crate::{
    config::Config,
    record::cluster::{Cluster, Gravity, MUTE, Object, ObjectName},
    text::{counted, some_of},
};

/// Gives a note that counts them. What only waits for a muted fault is muted with it.
pub(super) fn take_out(findings: &mut Vec<FaultDraft<'_>>, links: &Links<'_>, config: &Config) -> Option<String> {
    let annotated = annotated(links.cluster);
    let mut muted: Vec<FaultDraft<'_>> =
        findings.extract_if(.., |finding| is_muted(finding, &annotated, config)).collect();
    let mut without_faults: BTreeSet<String> = muted.iter().map(|finding| finding.fault.component.clone()).collect();
    for finding in findings.iter() {
        without_faults.remove(&finding.fault.component);
    }
    let is_victim =
        |finding: &mut FaultDraft<'_>| finding.fault.waits_for.iter().any(|cause| without_faults.contains(cause));
    muted.extend(findings.extract_if(.., is_victim));
    note(&muted)
}

/// A finding is muted by way of its object, its pod or its workload.
fn is_muted(finding: &FaultDraft<'_>, annotated: &HashMap<ObjectName, &String>, config: &Config) -> bool {
    let reason = &finding.fault.reason;
    let objects = [
        Some(finding.fault.object.clone()),
        finding.pod.map(|pod| pod.id()),
        finding.workload.map(|workload| workload.id.clone()),
    ];
    objects.iter().flatten().any(|object| {
        let by_annotation = annotated.get(object).is_some_and(|value| annotation_covers(value, reason));
        by_annotation || config.mute.iter().any(|mute| mute.covers(object, reason))
    })
}

fn annotation_covers(value: &str, reason: &str) -> bool {
    value.split(',').map(str::trim).any(|word| word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case(reason))
}

fn note(muted: &[FaultDraft<'_>]) -> Option<String> {
    let faults = muted.iter().map(|finding| &finding.fault).filter(|fault| fault.gravity > Gravity::Latent);
    let names: BTreeSet<String> = faults.map(|fault| format!("{} on {}", fault.reason, fault.component)).collect();
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| format!("Muted {}: {}.", counted(names.len(), "fault"), some_of(&names, 5)))
}

fn annotated(cluster: &Cluster) -> HashMap<ObjectName, &String> {
    fn of<Spec, Status>(all: &[Object<Spec, Status>]) -> impl Iterator<Item = (ObjectName, &String)> {
        all.iter().filter_map(|object| object.metadata.annotations.get(MUTE).map(|value| (object.id(), value)))
    }
    let running = of(&cluster.pods).chain(of(&cluster.controllers)).chain(of(&cluster.nodes));
    let network = of(&cluster.services).chain(of(&cluster.ingresses)).chain(of(&cluster.policies));
    let rules = of(&cluster.quotas).chain(of(&cluster.autoscalers)).chain(of(&cluster.budgets));
    running.chain(network).chain(rules).chain(of(&cluster.claims)).chain(of(&cluster.others)).collect()
}
