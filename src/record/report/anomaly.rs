//! What detection saw, and the kinds of incident.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A kind of incident. Each has a runbook.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnomalyType {
    /// Requests take longer.
    LatencySpike,
    /// Less work gets done.
    ThroughputDrop,
    /// A consumer cannot keep up with its input.
    Backpressure,
    /// A streaming job cannot save its state.
    CheckpointFailure,
    /// Memory is running out.
    MemoryPressure,
    /// Requests fail.
    ErrorBurst,
    /// CPU is running out.
    CpuSaturation,
    /// Disk space or bandwidth is running out.
    DiskPressure,
    /// Packets are lost or delayed.
    NetworkFault,
    /// A component is down or restarting.
    Unavailable,
    /// None of the other kinds.
    #[default]
    Unknown,
    /// A pool of connections, threads or file handles is at its limit.
    PoolExhaustion,
    /// Work waits for a lock that something else holds.
    LockContention,
    /// A cache misses, and its load falls on what is behind it.
    CacheMisses,
    /// More requests come in than the system can serve.
    TrafficSurge,
    /// A quota of a Kubernetes namespace leaves no room for a new object.
    QuotaExceeded,
    /// The cluster refuses to create the pods of a workload.
    AdmissionFailure,
    /// No node takes a pod.
    SchedulingFailure,
    /// A volume cannot be bound, attached or mounted.
    VolumeFailure,
    /// An image cannot be pulled.
    ImagePullFailure,
    /// A container cannot be created or started.
    StartFailure,
    /// A container starts, and keeps exiting.
    CrashLoop,
    /// A container runs, and fails its health checks.
    ProbeFailure,
    /// A Service, an Ingress, a network policy or an address leads requests nowhere.
    RoutingFault,
    /// A node cannot run its pods.
    NodeFailure,
    /// A Job has failed.
    JobFailure,
    /// A scheduler, an autoscaler, an operator or another controller does not do its work.
    ControllerFailure,
}

impl AnomalyType {
    pub(crate) const ALL: [Self; 27] = [
        Self::LatencySpike,
        Self::ThroughputDrop,
        Self::Backpressure,
        Self::CheckpointFailure,
        Self::MemoryPressure,
        Self::ErrorBurst,
        Self::CpuSaturation,
        Self::DiskPressure,
        Self::NetworkFault,
        Self::Unavailable,
        Self::Unknown,
        Self::PoolExhaustion,
        Self::LockContention,
        Self::CacheMisses,
        Self::TrafficSurge,
        Self::QuotaExceeded,
        Self::AdmissionFailure,
        Self::SchedulingFailure,
        Self::VolumeFailure,
        Self::ImagePullFailure,
        Self::StartFailure,
        Self::CrashLoop,
        Self::ProbeFailure,
        Self::RoutingFault,
        Self::NodeFailure,
        Self::JobFailure,
        Self::ControllerFailure,
    ];

    /// The name in reports and config, such as `cpu_saturation`.
    pub fn as_str(self) -> &'static str {
        self.names().0
    }

    /// "CPU saturation on pricing", for the middle of a sentence.
    pub(crate) fn on(self, component: &str) -> String {
        format!("{} on {component}", self.names().1)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::LatencySpike => ("latency_spike", "latency spike"),
            Self::ThroughputDrop => ("throughput_drop", "throughput drop"),
            Self::Backpressure => ("backpressure", "backpressure"),
            Self::CheckpointFailure => ("checkpoint_failure", "checkpoint failure"),
            Self::MemoryPressure => ("memory_pressure", "memory pressure"),
            Self::ErrorBurst => ("error_burst", "error burst"),
            Self::CpuSaturation => ("cpu_saturation", "CPU saturation"),
            Self::DiskPressure => ("disk_pressure", "disk pressure"),
            Self::NetworkFault => ("network_fault", "network fault"),
            Self::Unavailable => ("unavailable", "outage"),
            Self::Unknown => ("unknown", "unclassified anomaly"),
            Self::PoolExhaustion => ("pool_exhaustion", "pool exhaustion"),
            Self::CacheMisses => ("cache_misses", "cache misses"),
            Self::LockContention => ("lock_contention", "lock contention"),
            Self::TrafficSurge => ("traffic_surge", "traffic surge"),
            Self::QuotaExceeded => ("quota_exceeded", "exceeded quota"),
            Self::AdmissionFailure => ("admission_failure", "admission failure"),
            Self::SchedulingFailure => ("scheduling_failure", "scheduling failure"),
            Self::VolumeFailure => ("volume_failure", "volume failure"),
            Self::ImagePullFailure => ("image_pull_failure", "image pull failure"),
            Self::StartFailure => ("start_failure", "start failure"),
            Self::CrashLoop => ("crash_loop", "crash loop"),
            Self::ProbeFailure => ("probe_failure", "probe failure"),
            Self::RoutingFault => ("routing_fault", "routing fault"),
            Self::NodeFailure => ("node_failure", "node failure"),
            Self::JobFailure => ("job_failure", "job failure"),
            Self::ControllerFailure => ("controller_failure", "controller failure"),
        }
    }
}

/// How urgent an incident is. It follows the alert's label; without an alert it is at most `Medium`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    /// For information.
    #[default]
    #[serde(alias = "low")]
    Low,
    /// Needs a look, but wakes nobody.
    #[serde(alias = "medium")]
    Medium,
    /// Pages.
    #[serde(alias = "high")]
    High,
    /// Pages, and comes first.
    #[serde(alias = "critical")]
    Critical,
}

impl Severity {
    /// The name in reports, such as `HIGH`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "LOW",
            Self::Medium => "MEDIUM",
            Self::High => "HIGH",
            Self::Critical => "CRITICAL",
        }
    }

    /// Reads an alert's `severity` label.
    pub(crate) fn from_label(label: &str) -> Option<Self> {
        match label.trim().to_lowercase().as_str() {
            "critical" | "crit" | "fatal" | "emergency" | "disaster" | "p0" | "p1" | "sev0" | "sev1" => {
                Some(Self::Critical)
            }
            "high" | "error" | "page" | "major" | "p2" | "sev2" => Some(Self::High),
            "medium" | "warning" | "warn" | "minor" | "ticket" | "p3" | "sev3" => Some(Self::Medium),
            "low" | "info" | "notice" | "none" | "p4" | "p5" | "sev4" | "sev5" => Some(Self::Low),
            _ => None,
        }
    }
}

/// The symptom that detection saw, before any fork looked for its cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Anomaly {
    /// The kind of the symptom.
    pub anomaly_type: AnomalyType,
    /// When it began, in the telemetry's time.
    pub detected_at: Timestamp,
    /// The series or log that shows it.
    pub metric: Option<String>,
    /// Its level during the incident.
    pub observed_value: Option<f64>,
    /// Its level before.
    pub baseline: Option<f64>,
    /// Where it shows.
    pub affected_component: Option<String>,
}

/// The incident's stretch of time. Everything before `onset` is the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The first moment of the incident.
    pub onset: Timestamp,
    /// The last moment that was compared with the baseline.
    pub end: Timestamp,
}
