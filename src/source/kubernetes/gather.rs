//! Collects objects in the API's JSON, wherever they come from, and writes them out again.

use anyhow::{Context, Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{api_events, other_kinds, secrets};
use crate::{
    config::Redactor,
    record::cluster::{Cluster, Object, Unread},
};

/// Several times what Kubernetes supports in one cluster.
const MAX_OBJECTS: usize = 1_000_000;

/// The items of a list have no kind of their own, so the caller gives it. A custom resource that shares its name
/// with a built-in kind, as Knative's Service does, is told apart by `api_version`.
pub(super) fn add(cluster: &mut Cluster, api_version: &str, kind: &str, json: &str) -> Result<()> {
    ensure!(
        cluster.size() + cluster.events.len() < MAX_OBJECTS,
        "there are more than {MAX_OBJECTS} objects and events. Read fewer namespaces"
    );
    match kind {
        _ if !is_built_in(api_version) => cluster.others.push(other_kinds::read(api_version, object(kind, json)?)),
        "Pod" => cluster.pods.push(object(kind, json)?),
        "Deployment" | "ReplicaSet" | "ReplicationController" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob" => {
            cluster.controllers.push(object(kind, json)?)
        }
        "ControllerRevision" => cluster.revisions.extend(flat(kind, json).ok()),
        "Node" => cluster.nodes.push(object(kind, json)?),
        "Service" => cluster.services.push(object(kind, json)?),
        "Endpoints" | "EndpointSlice" => cluster.endpoints.push(flat(kind, json)?),
        "Ingress" => cluster.ingresses.push(object(kind, json)?),
        "NetworkPolicy" => cluster.policies.push(object(kind, json)?),
        "PersistentVolumeClaim" => cluster.claims.push(object(kind, json)?),
        "PersistentVolume" => cluster.volumes.push(object(kind, json)?),
        "StorageClass" => cluster.classes.push(flat(kind, json)?),
        "ResourceQuota" => cluster.quotas.push(object(kind, json)?),
        "LimitRange" => cluster.limit_ranges.push(object(kind, json)?),
        "ServiceAccount" => cluster.accounts.push(object(kind, json)?),
        "HorizontalPodAutoscaler" => cluster.autoscalers.push(object(kind, json)?),
        "PodDisruptionBudget" => cluster.budgets.push(object(kind, json)?),
        "Event" => cluster.events.extend(api_events::read(json)?),
        _ => cluster.others.push(other_kinds::read(api_version, object(kind, json)?)),
    }
    Ok(())
}

/// Adds another part of the same cluster.
pub(in crate::source) fn absorb(cluster: &mut Cluster, part: Cluster) {
    cluster.pods.extend(part.pods);
    cluster.controllers.extend(part.controllers);
    cluster.revisions.extend(part.revisions);
    cluster.nodes.extend(part.nodes);
    cluster.services.extend(part.services);
    cluster.endpoints.extend(part.endpoints);
    cluster.ingresses.extend(part.ingresses);
    cluster.policies.extend(part.policies);
    cluster.claims.extend(part.claims);
    cluster.volumes.extend(part.volumes);
    cluster.classes.extend(part.classes);
    cluster.quotas.extend(part.quotas);
    cluster.limit_ranges.extend(part.limit_ranges);
    cluster.accounts.extend(part.accounts);
    cluster.autoscalers.extend(part.autoscalers);
    cluster.budgets.extend(part.budgets);
    cluster.others.extend(part.others);
    cluster.events.extend(part.events);
}

/// Sorts the lists and masks secrets. Of an object that came twice, the first copy stays.
pub(super) fn finish(cluster: &mut Cluster, redactor: &Redactor) {
    sort(&mut cluster.pods);
    sort(&mut cluster.controllers);
    sort(&mut cluster.revisions);
    sort(&mut cluster.nodes);
    sort(&mut cluster.services);
    sort(&mut cluster.endpoints);
    sort(&mut cluster.ingresses);
    sort(&mut cluster.policies);
    sort(&mut cluster.claims);
    sort(&mut cluster.volumes);
    sort(&mut cluster.classes);
    sort(&mut cluster.quotas);
    sort(&mut cluster.limit_ranges);
    sort(&mut cluster.accounts);
    sort(&mut cluster.autoscalers);
    sort(&mut cluster.budgets);
    sort(&mut cluster.others);
    cluster.events = api_events::joined(std::mem::take(&mut cluster.events));
    secrets::mask(cluster, redactor);
}

/// A `List`, as `kubectl get -o json` writes one, with an object on each line.
pub(crate) fn cluster_as_json(cluster: &Cluster) -> Result<Vec<u8>> {
    let mut items = Vec::new();
    lines(&cluster.pods, &mut items)?;
    lines(&cluster.controllers, &mut items)?;
    lines(cluster.revisions.iter().map(flattened), &mut items)?;
    lines(&cluster.nodes, &mut items)?;
    lines(&cluster.services, &mut items)?;
    lines(cluster.endpoints.iter().map(flattened), &mut items)?;
    lines(&cluster.ingresses, &mut items)?;
    lines(&cluster.policies, &mut items)?;
    lines(&cluster.claims, &mut items)?;
    lines(&cluster.volumes, &mut items)?;
    lines(cluster.classes.iter().map(flattened), &mut items)?;
    lines(&cluster.quotas, &mut items)?;
    lines(&cluster.limit_ranges, &mut items)?;
    lines(&cluster.accounts, &mut items)?;
    lines(&cluster.autoscalers, &mut items)?;
    lines(&cluster.budgets, &mut items)?;
    lines(&cluster.others, &mut items)?;
    lines(cluster.events.iter().map(|event| flattened(&json!({ "kind": "Event", "spec": event }))), &mut items)?;
    let view = serde_json::to_string(&cluster.view)?;
    Ok(format!("{{\"kind\":\"List\",\"forkdx\":{view},\"items\":[\n{}\n]}}\n", items.join(",\n")).into())
}

/// Whether Kubernetes itself defines the group of an API version such as `apps/v1`.
pub(super) fn is_built_in(api_version: &str) -> bool {
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    match group.strip_suffix(".k8s.io") {
        // The Gateway API and volume snapshots are installed as custom resources, and have longer names.
        Some(rest) => !rest.contains('.') || rest.ends_with("apiserver") || rest.ends_with("authorization"),
        None => !group.contains('.'),
    }
}

fn object<Spec, Status>(kind: &str, json: &str) -> Result<Object<Spec, Status>>
where
    Object<Spec, Status>: DeserializeOwned,
{
    let mut object: Object<Spec, Status> =
        serde_json::from_str(json).with_context(|| format!("a {kind} cannot be read"))?;
    ensure!(!object.name().is_empty(), "a {kind} has no name, so the text is cut off or is no object");
    object.kind = kind.to_owned();
    object.api_version.clear();
    Ok(object)
}

/// An object of a kind that has no `spec`, and keeps its fields at the top.
fn flat<Spec: DeserializeOwned>(kind: &str, json: &str) -> Result<Object<Spec, Unread>> {
    let Object { kind, api_version, metadata, status, .. } = object::<Unread, Unread>(kind, json)?;
    Ok(Object { kind, api_version, metadata, spec: serde_json::from_str(json)?, status })
}

/// The reverse of `flat`: the fields of the `spec` go back to the top.
fn flattened(object: &impl Serialize) -> Value {
    let mut object = json!(object);
    if let Value::Object(spec) = object["spec"].take() {
        for (key, value) in spec {
            object[key] = value;
        }
    }
    if let Some(fields) = object.as_object_mut() {
        fields.shift_remove("spec");
    }
    object
}

fn sort<Spec, Status>(all: &mut Vec<Object<Spec, Status>>) {
    all.sort_by(|one, other| sort_key(one).cmp(&sort_key(other)));
    all.dedup_by(|one, other| sort_key(one) == sort_key(other));
}

fn sort_key<Spec, Status>(object: &Object<Spec, Status>) -> (&str, &str, &str) {
    (object.namespace(), object.name(), &object.kind)
}

fn lines(objects: impl IntoIterator<Item = impl Serialize>, lines: &mut Vec<String>) -> Result<()> {
    for object in objects {
        lines.push(serde_json::to_string(&object)?);
    }
    Ok(())
}
