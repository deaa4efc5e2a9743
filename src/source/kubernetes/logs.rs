//! Chooses the pods whose logs are worth reading, and files what they wrote.

use std::{collections::HashMap, path::Path, sync::Arc};

use jiff::{SignedDuration, Timestamp};

use crate::{
    config::{Config, Redactor},
    record::{
        Telemetry,
        cluster::{Cluster, ContainerStatus, Pod},
    },
    source::{
        parse::{logs::log_entries, paths::file_name},
        workload_of,
    },
    text::clip,
};

const MOST_CONTAINERS: usize = 40;
/// The pods of one owner mostly say the same.
const MOST_OF_ONE_OWNER: usize = 2;
const RECENT: SignedDuration = SignedDuration::from_mins(30);
/// As many as the kubelet keeps of a failed container's log.
const LAST_LINES: usize = 80;

pub(super) struct PodLog {
    pub(super) namespace: String,
    pub(super) pod: String,
    pub(super) text: String,
}

/// One run of one container.
pub(super) struct Run<'a> {
    pub(super) pod: &'a Pod,
    pub(super) container: &'a str,
    pub(super) is_previous: bool,
}

/// The runs of the containers that are not ready, or have ended badly of late. The latest trouble comes first.
pub(super) fn suspects(cluster: &Cluster) -> Vec<Run<'_>> {
    let mut suspects: Vec<(&Pod, &ContainerStatus)> = Vec::new();
    for pod in cluster.pods.iter().filter(|pod| !pod.is_leaving()) {
        let troubled = pod.statuses().filter(|status| is_troubled(pod, status, cluster.view.seen_at));
        suspects.extend(troubled.map(|status| (pod, status)));
    }
    suspects.sort_by_key(|(pod, status)| std::cmp::Reverse(failed_at(status).or(pod.status.start_time)));
    let mut taken: HashMap<_, usize> = HashMap::new();
    suspects.retain(|(pod, status)| {
        let owner = pod.owner().map_or(pod.name(), |owner| &owner.name);
        let count = taken.entry((pod.namespace(), owner, &status.name)).or_default();
        *count += 1;
        *count <= MOST_OF_ONE_OWNER
    });
    suspects.into_iter().take(MOST_CONTAINERS).flat_map(|(pod, status)| runs(pod, status)).collect()
}

fn is_troubled(pod: &Pod, status: &ContainerStatus, now: Timestamp) -> bool {
    let has_run = status.state.running.is_some() || status.restart_count > 0;
    let is_unready = has_run && !status.ready && !pod.has_ended();
    is_unready || failed_at(status).is_some_and(|time| now.duration_since(time) < RECENT)
}

/// When its last run ended, if that was with an error or led to a restart.
fn failed_at(status: &ContainerStatus) -> Option<Timestamp> {
    status.last_end().filter(|end| end.exit_code != 0 || status.restart_count > 0)?.finished_at
}

fn runs<'a>(pod: &'a Pod, status: &'a ContainerStatus) -> Vec<Run<'a>> {
    let current = Run { pod, container: &status.name, is_previous: false };
    let previous = Run { is_previous: true, ..current };
    match status.state.waiting {
        // A container that waits to be started again has one log, which is that of its last run.
        Some(_) if status.restart_count > 0 => vec![previous],
        None if status.last_state.terminated.is_some() => vec![previous, current],
        _ => vec![current],
    }
}

impl PodLog {
    /// Bundles keep a log at `NAMESPACE/POD/NAME.log`, some with a folder for the container between those.
    pub(super) fn at(path: &Path, text: &str) -> Option<Self> {
        let name = file_name(path);
        let folders: Vec<String> = path.ancestors().skip(1).take(3).map(file_name).collect();
        let is_a_pod = |folder: &String| workload_of(folder).is_some_and(|workload| workload != *folder);
        let pod = folders.iter().take(2).position(is_a_pod).unwrap_or(0);
        let is_a_log = name.ends_with(".log") || name == "logs.txt" && !text.starts_with("==== START");
        let log = Self { namespace: folders.get(pod + 1)?.clone(), pod: folders[pod].clone(), text: text.to_owned() };
        is_a_log.then_some(log)
    }

    /// A log with times goes under its pod's name. The end of one without is kept as its container's last message.
    pub(super) fn file(self, cluster: &mut Cluster, telemetry: &mut Telemetry, config: &Config, redactor: &Redactor) {
        match log_entries(&self.text, cluster.view.seen_at, config) {
            Ok(entries) if entries.is_empty() => {}
            Ok(entries) => telemetry.add_log(self.pod, entries),
            Err(_) => {
                for pod in &mut cluster.pods {
                    if pod.namespace() == self.namespace && pod.name() == self.pod {
                        keep_as_last_message(&self.text, pod, redactor);
                    }
                }
            }
        }
    }
}

/// Gives a log file with no times to the pods that its name stands for, and says whether there are any.
pub(in crate::source) fn keep_untimed(name: &str, text: &str, telemetry: &mut Telemetry, config: &Config) -> bool {
    let Some(cluster) = telemetry.cluster.as_mut().map(Arc::make_mut) else { return false };
    let is_meant = |pod: &&mut Pod| {
        pod.name() == name
            || pod.owner().is_some_and(|owner| owner.name == name)
            || workload_of(pod.name()).is_some_and(|workload| workload == name)
    };
    let redactor = Redactor::new(config);
    let mut has_pods = false;
    for pod in cluster.pods.iter_mut().filter(is_meant) {
        keep_as_last_message(text, pod, &redactor);
        has_pods = true;
    }
    has_pods
}

fn keep_as_last_message(text: &str, Pod { status, .. }: &mut Pod, redactor: &Redactor) {
    for own in status.init_container_statuses.iter_mut().chain(&mut status.container_statuses) {
        let end = own.state.terminated.as_mut().or(own.last_state.terminated.as_mut());
        if let Some(end) = end.filter(|end| end.exit_code != 0 && end.message.is_empty()) {
            // A cut could part a secret from what gives it away.
            let masked = redactor.mask(text);
            let lines: Vec<&str> = masked.lines().map(|line| clip(line, 1000)).collect();
            end.message = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
        }
    }
}
