//! Pods that wait for a volume claim, and why the claim finds no volume.

use super::{
    admission::full_quota,
    fault_draft::{FaultDraft, Mismatch},
    links::Links,
    pod_context::PodContext,
    scheduling::{self, Verdict},
    timing::START_TIME,
};
use crate::record::{
    AnomalyType,
    cluster::{Gravity, Volume, VolumeClaim, named},
};

/// `None` if its claims are bound, or wait only for the pod to be scheduled.
pub(super) fn unbound(context: PodContext<'_>) -> Option<Vec<FaultDraft<'_>>> {
    let PodContext { links, pod, .. } = context;
    let verdict = scheduling::verdict(context).filter(|verdict| verdict.message.to_lowercase().contains("volume"));
    pod.spec.claims().find_map(|name| match named(&links.cluster.claims, pod.namespace(), name) {
        Some(claim) => Some(vec![without_volume(context, claim, verdict.as_ref())?]),
        None => missing(context, name, verdict.as_ref()?),
    })
}

fn waiting<'a>(context: PodContext<'a>, reason: &str, why: &str) -> FaultDraft<'a> {
    let meaning = format!("The pod of {} waits for its volume claim, which {why}.", context.name());
    context.finding(AnomalyType::VolumeFailure, reason).means(meaning)
}

/// A claim may only be missing from what was read, so the scheduler must name it too.
fn missing<'a>(context: PodContext<'a>, name: &str, verdict: &Verdict<'_>) -> Option<Vec<FaultDraft<'a>>> {
    if !verdict.message.contains(&format!("\"{name}\"")) {
        return None;
    }
    let finding = waiting(context, "ClaimNotFound", "does not exist").fact(&verdict.fact);
    let full = |resources| full_quota(context.links, context.pod.namespace(), resources);
    let Some(quota) = full("persistentvolumeclaims").or_else(|| full("storage")) else { return Some(vec![finding]) };
    let cause = quota.fact(&verdict.fact).since(finding.fault.since);
    Some(finding.because_of(cause))
}

fn without_volume<'a>(
    context: PodContext<'a>,
    claim: &VolumeClaim,
    verdict: Option<&Verdict<'_>>,
) -> Option<FaultDraft<'a>> {
    let PodContext { links, pod, .. } = context;
    let warning = links.events(&claim.id()).find(|event| event.is_warning() || event.reason == "FailedBinding");
    if claim.status.phase == "Bound" || (verdict.is_none() && warning.is_none()) {
        return None;
    }
    let mismatch = why_unbound(links, claim);
    let is_young = links.age(links.unwell_since(pod)) < START_TIME;
    let gravity = if mismatch.is_none() && warning.is_none() && is_young { Gravity::Early } else { Gravity::Grave };
    let why = mismatch.as_ref().map_or("gets no volume", |mismatch| mismatch.why);
    let mut finding = waiting(context, "ClaimUnbound", why)
        .gravity(gravity)
        .fact(format!("{} is {}", claim.id(), claim.status.phase))
        .facts(mismatch.map(|mismatch| mismatch.fact))
        .facts(warning)
        .facts(verdict.map(|verdict| &verdict.fact))
        .confirmed_by(links.command("describe", &claim.id(), &[]))
        .stopped_by(warning.map(|event| context.gist(&event.message)));
    finding.fault.object = claim.id();
    Some(finding)
}

fn why_unbound(links: &Links<'_>, claim: &VolumeClaim) -> Option<Mismatch> {
    let cluster = links.cluster;
    let class = claim.spec.storage_class_name.as_deref().unwrap_or_default();
    if let Some(volume) = named(&cluster.volumes, "", &claim.spec.volume_name) {
        return mismatch(claim, volume);
    }
    let provisioner = named(&cluster.classes, "", class).map(|class| class.spec.provisioner.as_str());
    if provisioner.is_some_and(|name| !name.ends_with("no-provisioner")) {
        return None;
    }
    let of_class: Vec<&Volume> =
        cluster.volumes.iter().filter(|volume| volume.spec.storage_class_name == class).collect();
    let is_unknown = of_class.is_empty() && provisioner.is_none() && !class.is_empty();
    if is_unknown && cluster.has_every("StorageClass", &cluster.classes, "") {
        let fact = format!("There is no StorageClass {class}");
        return Some(Mismatch { why: "names a storage class that does not exist", fact });
    }
    // A free volume is the one that was meant, if there is one.
    let nearest = of_class.iter().min_by_key(|volume| volume.spec.claim_ref.is_some())?;
    mismatch(claim, nearest).filter(|_| of_class.iter().all(|volume| mismatch(claim, volume).is_some()))
}

/// The first thing that keeps `claim` from binding to `volume`.
fn mismatch(claim: &VolumeClaim, volume: &Volume) -> Option<Mismatch> {
    let wants = &claim.spec;
    let has = &volume.spec;
    let id = volume.id();
    if let Some(holder) = &has.claim_ref
        && (holder.namespace != claim.namespace() || holder.name != claim.name())
    {
        let fact = format!("{id} is held by {}/{}", holder.namespace, holder.name);
        return Some(Mismatch { why: "finds its volume taken by another claim", fact });
    }
    if let Some(selector) = &wants.selector
        && !selector.matches(&volume.metadata.labels)
    {
        let fact = format!("{id} does not match the claim's selector {selector}");
        return Some(Mismatch { why: "selects labels that no volume has", fact });
    }
    if let Some(wanted) = wants.resources.requests.get("storage")
        && let Some(size) = has.capacity.get("storage")
        && wanted.quantity() > size.quantity()
    {
        let fact = format!("{id} has {size}, and the claim asks for {wanted}");
        return Some(Mismatch { why: "is larger than any volume", fact });
    }
    if let Some(mode) = wants.access_modes.iter().find(|mode| !has.access_modes.contains(mode)) {
        let fact = format!("{id} does not offer {mode}");
        return Some(Mismatch { why: "asks for an access mode that no volume has", fact });
    }
    let class = wants.storage_class_name.as_ref().filter(|class| **class != has.storage_class_name)?;
    let fact = format!("{id} is not of the class {class}");
    Some(Mismatch { why: "names another storage class than its volume has", fact })
}
