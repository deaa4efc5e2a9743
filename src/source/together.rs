//! Several sources as one.

use async_trait::async_trait;
use futures::future::join_all;
use jiff::Timestamp;

use super::{
    FlinkSource, FolderSource, KubernetesSource, LogSource, LokiSource, OpenSearchSource, Past, PrometheusSource,
    Source, SourceError, TraceSource, Until,
};
use crate::{
    config::{Config, Target},
    record::Telemetry,
};

/// One that cannot be read is a blind spot, as long as another gives metrics or logs.
pub(crate) struct Together(pub(crate) Vec<Box<dyn Source>>);

pub(crate) fn of_target(target: &Target) -> Result<Box<dyn Source>, SourceError> {
    let target = target.clone();
    let mut all: Vec<Box<dyn Source>> = Vec::new();
    if let Some(server) = target.prometheus {
        all.push(Box::new(PrometheusSource::new(server)?));
    }
    if let Some(server) = target.loki {
        all.push(Box::new(LokiSource::new(server, None)?));
    }
    if let Some(server) = target.opensearch {
        all.push(Box::new(OpenSearchSource::new(server, None)?));
    }
    if let Some(server) = target.flink {
        all.push(Box::new(FlinkSource::new(server)?));
    }
    if let Some(cluster) = target.kubernetes {
        all.push(Box::new(KubernetesSource::new(cluster)?));
    }
    if let Some(server) = target.traces {
        all.push(Box::new(TraceSource::new(server, None)?));
    }
    if let Some(logs) = target.logs {
        all.push(Box::new(LogSource::new(logs, Until::Now)?));
    }
    if let Some(folder) = target.folder {
        all.push(Box::new(FolderSource::new(folder)));
    }
    Ok(Box::new(Together(all)))
}

#[async_trait]
impl Source for Together {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        let parts = Vec::from_iter(self.0.iter().filter_map(|source| source.entries_at(moment)));
        (!parts.is_empty()).then(|| Box::new(Self(parts)) as _)
    }

    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        let mut all = Telemetry::default();
        let mut failure = None;
        for result in join_all(self.0.iter().map(|source| source.read(config))).await {
            match result {
                Ok(part) => all.absorb(part),
                Err(error) => {
                    all.blind_spots.push(error.to_string());
                    all.lost_sources.push(error.to_string());
                    failure.get_or_insert(error);
                }
            }
        }
        if self.0.len() > 1 {
            super::folder::reconcile_names(&mut all);
        }
        match failure {
            Some(error) if all.end().is_none() => Err(error),
            _ => Ok(all),
        }
    }

    fn attend_to(&self, components: &[String]) {
        self.0.iter().for_each(|source| source.attend_to(components));
    }

    fn past(&self) -> Option<&dyn Past> {
        self.0.iter().find_map(|source| source.past())
    }
}
