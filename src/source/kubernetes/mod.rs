//! Reads a Kubernetes cluster, from kubectl's output or from the API. Both give the same objects.

mod api;
mod api_events;
mod describe;
mod documents;
mod events;
mod files;
pub(super) mod gather;
mod live;
mod logs;
mod moment;
mod other_kinds;
mod prometheus;
mod secrets;

pub(super) use files::{is_kubectls, read as read_files};
pub(crate) use live::KubernetesSource;
pub(super) use logs::keep_untimed;
pub(crate) use prometheus::prometheus_in;
