//! Reads a cluster from its API server: the objects, the events, and the logs of the pods that look unwell.

use std::{collections::BTreeSet, sync::Arc};

use async_trait::async_trait;
use futures::{StreamExt, future::join_all, stream};
use jiff::Timestamp;

use super::{
    api::{Api, ApiError, Resource},
    gather,
    logs::{self, PodLog},
};
use crate::{
    config::{Config, KubernetesConfig, Redactor},
    pool,
    record::{
        Telemetry,
        cluster::{Cluster, View, in_namespace},
    },
    source::{Source, SourceError},
    text::{clip, some_of},
};

const LISTS_AT_ONCE: usize = 6;
/// The kind, its API version and its plural. `deploy/kubernetes-role.yaml` allows all of these. The longest lists come
/// first, so that the others are read beside them.
const KINDS: [(&str, &str, &str); 22] = [
    ("Pod", "v1", "pods"),
    ("Event", "v1", "events"),
    ("ReplicaSet", "apps/v1", "replicasets"),
    ("Deployment", "apps/v1", "deployments"),
    ("StatefulSet", "apps/v1", "statefulsets"),
    ("DaemonSet", "apps/v1", "daemonsets"),
    ("ControllerRevision", "apps/v1", "controllerrevisions"),
    ("Job", "batch/v1", "jobs"),
    ("CronJob", "batch/v1", "cronjobs"),
    ("Node", "v1", "nodes"),
    ("Service", "v1", "services"),
    ("EndpointSlice", "discovery.k8s.io/v1", "endpointslices"),
    ("Ingress", "networking.k8s.io/v1", "ingresses"),
    ("NetworkPolicy", "networking.k8s.io/v1", "networkpolicies"),
    ("PersistentVolumeClaim", "v1", "persistentvolumeclaims"),
    ("PersistentVolume", "v1", "persistentvolumes"),
    ("StorageClass", "storage.k8s.io/v1", "storageclasses"),
    ("ResourceQuota", "v1", "resourcequotas"),
    ("LimitRange", "v1", "limitranges"),
    ("ServiceAccount", "v1", "serviceaccounts"),
    ("HorizontalPodAutoscaler", "autoscaling/v2", "horizontalpodautoscalers"),
    ("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets"),
];
const OF_THE_WHOLE_CLUSTER: [&str; 3] = ["Node", "PersistentVolume", "StorageClass"];

pub(crate) struct KubernetesSource {
    settings: KubernetesConfig,
}

/// A kind that could not be listed.
struct Missed {
    resource: Resource,
    error: ApiError,
}

impl Missed {
    /// Half a cluster would look as if the rest had been deleted. A refusal is different: it is known and it stays.
    fn is_fatal(&self) -> bool {
        let Resource { kind, api_version, plural, .. } = &self.resource;
        KINDS.contains(&(kind, api_version, plural)) && !matches!(self.error, ApiError::Forbidden | ApiError::NotServed)
    }
}

impl KubernetesSource {
    pub(crate) fn new(settings: KubernetesConfig) -> Result<Self, SourceError> {
        settings.check().map_err(|advice| SourceError::BadInput(format!("Kubernetes {advice}")))?;
        Ok(Self { settings })
    }

    /// Adds every object of these kinds to `cluster`.
    async fn list(&self, api: &Api, resources: Vec<Resource>, cluster: &mut Cluster) -> Vec<Missed> {
        let mut lists: Vec<(Resource, Option<String>)> = Vec::new();
        for resource in resources {
            if resource.is_namespaced && !self.settings.namespace.is_empty() {
                lists.extend(self.settings.namespace.iter().map(|name| (resource.clone(), Some(name.clone()))));
            } else {
                lists.push((resource, None));
            }
        }
        let ask = |(resource, namespace): (Resource, Option<String>)| async move {
            (api.list(&resource, namespace.as_deref()).await, resource)
        };
        let mut answers = stream::iter(lists).map(ask).buffer_unordered(LISTS_AT_ONCE);
        let mut missed = Vec::new();
        while let Some((answer, resource)) = answers.next().await {
            match answer {
                Ok(objects) => gather::absorb(cluster, objects),
                Err(error) => missed.push(Missed { resource, error }),
            }
            if missed.last().is_some_and(Missed::is_fatal) {
                break;
            }
        }
        missed
    }

    async fn read_built_in(&self, api: &Api, cluster: &mut Cluster, telemetry: &mut Telemetry) -> Result<(), String> {
        let resource = |(kind, api_version, plural): (&str, &str, &str)| Resource {
            kind: kind.into(),
            api_version: api_version.into(),
            plural: plural.into(),
            is_namespaced: !OF_THE_WHOLE_CLUSTER.contains(&kind),
        };
        let missed = self.list(api, KINDS.map(resource).into(), cluster).await;
        if let Some(fatal) = missed.iter().find(|missed| missed.is_fatal()) {
            return Err(fatal.error.to_string());
        }
        let unlisted: BTreeSet<&str> = missed.iter().map(|missed| missed.resource.kind.as_str()).collect();
        let listed = KINDS.iter().map(|(kind, ..)| *kind).filter(|kind| !unlisted.contains(kind));
        cluster.view.listed = Some(listed.map(str::to_owned).collect());
        if cluster.pods.is_empty() && cluster.controllers.is_empty() && unlisted.contains("Pod") {
            return Err(why_no_workloads(&missed, api));
        }
        if !missed.is_empty() {
            let kinds = plurals(&missed, KINDS.len());
            telemetry.blind_spots.push(format!("Kubernetes does not let this account list {kinds}"));
        }
        Ok(())
    }

    /// Nobody can grant all of these in advance, so one that may not be listed is named, and is no blind spot.
    async fn read_custom(&self, api: &Api, cluster: &mut Cluster, telemetry: &mut Telemetry) {
        let unread = match api.custom_resources().await {
            Ok(resources) => plurals(&self.list(api, resources, cluster).await, 5),
            Err(error) => format!("any, since {error}"),
        };
        if !unread.is_empty() {
            telemetry.note_unread(format!("Not read, of the custom resources: {unread}."));
        }
    }

    /// A misspelt namespace lists as empty, which must not pass for healthy.
    fn empty_namespace(&self, cluster: &Cluster) -> Option<&String> {
        self.settings.namespace.iter().find(|name| {
            in_namespace(&cluster.pods, name).is_empty()
                && in_namespace(&cluster.controllers, name).is_empty()
                && in_namespace(&cluster.accounts, name).is_empty()
                && in_namespace(&cluster.others, name).is_empty()
        })
    }
}

fn why_no_workloads(missed: &[Missed], api: &Api) -> String {
    if missed.iter().all(|missed| matches!(missed.error, ApiError::NotServed)) {
        return "it does not answer as an API server does".into();
    }
    format!(
        "this account may not list pods or workloads. Name a namespace that it may read, such as --namespace {}, \
         or bind it to the role in deploy/kubernetes-role.yaml",
        api.own_namespace
    )
}

fn plurals(missed: &[Missed], most: usize) -> String {
    let names: BTreeSet<String> = missed.iter().map(|missed| missed.resource.plural.clone()).collect();
    some_of(&Vec::from_iter(names), most)
}

async fn read_logs(api: &Api, cluster: &Cluster, telemetry: &mut Telemetry) -> Vec<PodLog> {
    let runs = logs::suspects(cluster);
    let answers = join_all(runs.iter().map(|run| api.log(run))).await;
    let mut logs = Vec::new();
    let mut unread = BTreeSet::new();
    let mut is_forbidden = false;
    for (run, answer) in runs.iter().zip(answers) {
        let pod = run.pod.name().to_owned();
        match answer {
            Ok(text) => logs.push(PodLog { namespace: run.pod.namespace().to_owned(), pod, text }),
            Err(ApiError::Forbidden) => is_forbidden = true,
            Err(_) => {
                unread.insert(pod);
            }
        }
    }
    if is_forbidden {
        telemetry.blind_spots.push("Kubernetes does not let this account read pods/log".to_owned());
    }
    if !unread.is_empty() {
        telemetry.notes.push(format!("Their nodes gave no log for {}.", some_of(&Vec::from_iter(unread), 5)));
    }
    logs
}

/// Only the first line of the error is shown, since the rest may quote the kubeconfig.
fn bad_kubeconfig(error: anyhow::Error) -> SourceError {
    let reason = format!("{error}: {}", error.root_cause());
    let first_line = reason.lines().next().unwrap_or_default();
    SourceError::BadInput(format!("the kubeconfig cannot be used: {}", clip(first_line, 400)))
}

#[async_trait]
impl Source for KubernetesSource {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let api = Api::connect(&self.settings).await.map_err(bad_kubeconfig)?;
        let blind =
            |reason: String| SourceError::Blind(format!("Kubernetes at {} cannot be read: {reason}", api.address));
        let view = View { context: self.settings.context.clone(), ..View::default() };
        let mut cluster = Cluster { view, ..Cluster::default() };
        let mut telemetry = Telemetry::default();
        self.read_built_in(&api, &mut cluster, &mut telemetry).await.map_err(blind)?;
        if self.settings.custom_resources {
            self.read_custom(&api, &mut cluster, &mut telemetry).await;
        }
        cluster.view.seen_at = Timestamp::now();
        let redactor = Redactor::new(config);
        let own = redactor.clone();
        let mut cluster = pool::compute(move || {
            gather::finish(&mut cluster, &own);
            cluster
        })
        .await;
        if let Some(name) = self.empty_namespace(&cluster) {
            return Err(blind(format!("the namespace {name} is empty, or does not exist")));
        }
        for log in read_logs(&api, &cluster, &mut telemetry).await {
            log.file(&mut cluster, &mut telemetry, config, &redactor);
        }
        telemetry.cluster = Some(Arc::new(cluster));
        Ok(telemetry)
    }
}
