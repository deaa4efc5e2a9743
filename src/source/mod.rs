//! Reads telemetry, from files and from live servers.
//!
//! It touches files and the network, and judges nothing.

mod alertmanager;
mod deploys;
mod endpoint;
pub(crate) mod examples;
mod flink;
mod folder;
mod kubernetes;
mod log_server;
mod loki;
mod mask;
mod opensearch;
mod overview;
mod parse;
mod pattern;
mod prometheus;
mod subject;
mod together;
mod traces;
mod webhook;

use async_trait::async_trait;
use jiff::Timestamp;

use self::subject::{subject_of_alert, workload_of};
pub(crate) use self::{
    alertmanager::Alertmanager,
    deploys::read_deploys,
    flink::FlinkSource,
    folder::{
        LogSource, Until, archive, check_unused, csv_table, entries as folder_entries, for_download, read_alerts,
        read_archive, read_labels, read_time, save, text as read_text, unpack,
    },
    kubernetes::{KubernetesSource, gather::cluster_as_json, prometheus_in},
    loki::LokiSource,
    mask::mask,
    opensearch::OpenSearchSource,
    overview::overview,
    together::{Together, of_target},
    traces::{SERVERS as TRACE_SERVERS, TraceSource},
    webhook::{Webhook, read_webhook},
};
pub use self::{folder::FolderSource, prometheus::PrometheusSource};
use crate::{
    config::Config,
    record::{Series, Telemetry},
};

/// Supplies a cycle's telemetry. It is read once, and every probe of every fork is answered from that one reading.
#[async_trait]
pub trait Source: Send + Sync {
    /// Reads the incident, with some calm time before it as a baseline.
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError>;

    /// Names the components that alerts and open incidents are about, before a reading. A source that is too large to
    /// read whole begins with those.
    fn attend_to(&self, _components: &[String]) {}

    /// Where the past of its series can be had, if it has more of that than a reading holds.
    fn past(&self) -> Option<&dyn Past> {
        None
    }

    /// A source of its logs and traces as they were about an earlier moment, if it keeps them. They tell a nightly job's
    /// complaints from an incident.
    fn entries_at(&self, _moment: Timestamp) -> Option<Box<dyn Source>> {
        None
    }
}

/// The past of a source's series. With no alert, it decides whether a series that looks wrong is an incident.
#[async_trait]
pub trait Past: Send + Sync {
    /// The series of the last reading that have these names, from `from` to `to`. One with no past is left out.
    /// [`Series::new`] names a series `component_metric`.
    async fn series(
        &self,
        names: &[String],
        from: Timestamp,
        to: Timestamp,
        config: &Config,
    ) -> Result<Vec<Series>, SourceError>;
}

/// Telemetry that is already in memory is its own source.
#[async_trait]
impl Source for Telemetry {
    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        Ok(self.clone())
    }
}

/// Why a source has nothing to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The input is wrong, and the user must fix it. The cycle does not start.
    #[error("{0}")]
    BadInput(String),
    /// The source cannot be seen just now. The cycle ends as `failed`, with this reason.
    #[error("{0}")]
    Blind(String),
}
