//! Asks an API server. Every request is a GET.

use std::time::Duration;

use anyhow::Context;
use futures::future::join_all;
use kube::{
    Client,
    api::{ListParams, LogParams},
    config::{KubeConfigOptions, Kubeconfig},
    core::Request,
};
use serde_json::Value;

use super::{documents, gather::is_built_in, logs::Run};
use crate::{config::KubernetesConfig, pool, record::cluster::Cluster, text::clip};

const PAGE: u32 = 500;
/// The token for a list's next page expires after some minutes, and the list must then begin again.
const LIST_TRIES: usize = 3;
/// The kinds that have a status although discovery shows none, by group and plural. Nothing tells them from kinds that
/// hold only settings, and those are not to be read.
const WITH_HIDDEN_STATUS: [(&str, &str); 1] = [("argoproj.io", "applications")];
const LOG_LINES: i64 = 200;
const LOG_BYTES: i64 = 1 << 20;
/// A log comes by way of its node, which may be the one that is down.
const LOG_TIME: Duration = Duration::from_secs(5);

/// A kind, and where the API lists it.
#[derive(Clone, Debug)]
pub(super) struct Resource {
    pub(super) kind: String,
    pub(super) api_version: String,
    pub(super) plural: String,
    pub(super) is_namespaced: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ApiError {
    #[error("it is forbidden")]
    Forbidden,
    #[error("the server does not have it")]
    NotServed,
    #[error("it refused the credential, which may have expired. Sign in again, or renew the token or certificate")]
    Unauthorized,
    #[error("a list expired again and again before its last page was read. Read fewer namespaces")]
    Expired,
    #[error("{0}")]
    Failed(String),
}

pub(super) struct Api {
    pub(super) client: Client,
    pub(super) address: String,
    /// The context's or the service account's.
    pub(super) own_namespace: String,
    timeout: Duration,
}

impl Api {
    /// From the kubeconfig or, with none, from the account of the pod that this runs in.
    pub(super) async fn connect(settings: &KubernetesConfig) -> anyhow::Result<Self> {
        let options = KubeConfigOptions { context: settings.context.clone(), ..KubeConfigOptions::default() };
        let config = match (&settings.kubeconfig, &settings.context) {
            (Some(path), _) => kube::Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            (None, Some(_)) => kube::Config::from_kubeconfig(&options).await?,
            (None, None) => match kube::Config::from_kubeconfig(&options).await {
                Ok(config) => config,
                Err(error) => kube::Config::incluster().map_err(|_| error)?,
            },
        };
        let url = &config.cluster_url;
        let own_namespace = config.default_namespace.clone();
        let address = format!("{}:{}", url.host().unwrap_or_default(), url.port_u16().unwrap_or(443));
        // Making a client may run the kubeconfig's sign-in command.
        let client = tokio::task::spawn_blocking(move || Client::try_from(config))
            .await?
            .context("its credential cannot be had")?;
        Ok(Self { client, address, own_namespace, timeout: Duration::from_secs_f64(settings.timeout) })
    }

    /// What the server answers at a path, with any query.
    pub(super) async fn get(&self, path: &str) -> Result<Value, ApiError> {
        let request = http::Request::get(path).body(Vec::new()).map_err(|error| ApiError::Failed(error.to_string()))?;
        within_time(LOG_TIME.min(self.timeout), self.client.request(request)).await
    }

    /// Every object of a kind in one namespace, or in all.
    pub(super) async fn list(&self, resource: &Resource, namespace: Option<&str>) -> Result<Cluster, ApiError> {
        for _ in 0..LIST_TRIES {
            match self.every_page(resource, namespace).await {
                Err(ApiError::Expired) => {}
                answer => return answer,
            }
        }
        Err(ApiError::Expired)
    }

    async fn every_page(&self, resource: &Resource, namespace: Option<&str>) -> Result<Cluster, ApiError> {
        let root = if resource.api_version.contains('/') { "apis" } else { "api" };
        let within = namespace.map_or(String::new(), |name| format!("namespaces/{name}/"));
        let route = Request::new(format!("/{root}/{}/{within}{}", resource.api_version, resource.plural));
        let mut objects = Cluster::default();
        let mut params = ListParams::default().limit(PAGE);
        loop {
            let request = route.list(&params).map_err(|error| ApiError::Failed(error.to_string()))?;
            let page = within_time(self.timeout, self.client.request_text(request)).await?;
            let next;
            (objects, next) = pool::compute(move || with_page(objects, &page)).await?;
            if next.is_empty() {
                return Ok(objects);
            }
            if params.continue_token.replace(next.clone()) == Some(next) {
                return Err(ApiError::Failed("it gives the same page again and again".into()));
            }
        }
    }

    /// The kinds that were added to the cluster and have a status, and the one that says whether their servers answer.
    pub(super) async fn custom_resources(&self) -> Result<Vec<Resource>, ApiError> {
        let groups = within_time(self.timeout, self.client.list_api_groups()).await?.groups;
        let versions = groups.into_iter().filter_map(|group| Some(group.preferred_version?.group_version));
        let ask = async |version: String| within_time(LOG_TIME, self.client.list_api_group_resources(&version)).await;
        let mut all = vec![Resource {
            kind: "APIService".into(),
            api_version: "apiregistration.k8s.io/v1".into(),
            plural: "apiservices".into(),
            is_namespaced: false,
        }];
        // A group that another server stands behind may be down, and its APIService then says so.
        let answers = join_all(versions.filter(|version| !is_built_in(version)).map(ask)).await;
        for group in answers.into_iter().flatten() {
            let (name, _) = group.group_version.split_once('/').unwrap_or_default();
            let has_status = |plural: &str| {
                WITH_HIDDEN_STATUS.contains(&(name, plural))
                    || group.resources.iter().any(|other| other.name.strip_suffix("/status") == Some(plural))
            };
            for resource in group.resources.iter().filter(|resource| has_status(&resource.name)) {
                all.push(Resource {
                    kind: resource.kind.clone(),
                    api_version: group.group_version.clone(),
                    plural: resource.name.clone(),
                    is_namespaced: resource.namespaced,
                });
            }
        }
        Ok(all)
    }

    /// The end of one run's log, with a time on each line.
    pub(super) async fn log(&self, run: &Run<'_>) -> Result<String, ApiError> {
        let params = LogParams {
            container: Some(run.container.to_owned()),
            previous: run.is_previous,
            timestamps: true,
            tail_lines: Some(LOG_LINES),
            limit_bytes: Some(LOG_BYTES),
            ..LogParams::default()
        };
        let route = Request::new(format!("/api/v1/namespaces/{}/pods", run.pod.namespace()));
        let request = route.logs(run.pod.name(), &params).map_err(|error| ApiError::Failed(error.to_string()))?;
        within_time(LOG_TIME.min(self.timeout), self.client.request_text(request)).await
    }
}

/// Adds a page of a list, and gives the token for the next page, which is empty after the last.
fn with_page(mut objects: Cluster, page: &str) -> Result<(Cluster, String), ApiError> {
    match documents::add(page, &mut objects) {
        Ok(paging) => Ok((objects, paging.next)),
        Err(error) => Err(ApiError::Failed(format!("its answer is not that of an API server: {error:#}"))),
    }
}

async fn within_time<T>(limit: Duration, request: impl Future<Output = kube::Result<T>>) -> Result<T, ApiError> {
    let late = |_| ApiError::Failed(format!("it gave no answer within {} s", limit.as_secs_f64()));
    tokio::time::timeout(limit, request).await.map_err(late)?.map_err(|error| match error {
        kube::Error::Api(status) => match status.code {
            401 => ApiError::Unauthorized,
            403 => ApiError::Forbidden,
            404 => ApiError::NotServed,
            410 => ApiError::Expired,
            code => ApiError::Failed(format!("it answered {code}: {}", clip(&status.message, 300))),
        },
        error => ApiError::Failed(format!("it is unreachable: {}", anyhow::Error::from(error).root_cause())),
    })
}
