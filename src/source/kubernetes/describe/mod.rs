//! Reads the text of `kubectl describe`, by way of the JSON that the API would have given.

mod fields;
mod kinds;
mod outline;
mod pod;

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use serde_json::{Value, json};

use self::outline::{Entry, cells};
use super::events::{self, Aged};
use crate::{
    record::cluster::{Cluster, ObjectName},
    source::kubernetes::gather,
};

type Translation = fn(&Entry<'_>) -> Value;

/// A description does not name its kind. Each is known by the first of these keys that it has, and is whole if it has
/// the second too.
const KINDS: [(&str, &str, &str, Translation); 21] = [
    ("Node", "Roles", "System Info", kinds::node),
    ("Pod", "Node", "QoS Class", pod::pod),
    ("Deployment", "StrategyType", "Pod Template", kinds::controller),
    ("StatefulSet", "Update Strategy", "Volume Claims", kinds::controller),
    ("DaemonSet", "Node-Selector", "Pod Template", kinds::controller),
    ("CronJob", "Schedule", "Active Jobs", kinds::controller),
    ("Job", "Parallelism", "Pod Template", kinds::controller),
    ("ReplicaSet", "Pods Status", "Pod Template", kinds::controller),
    ("Service", "IPs", "Session Affinity", kinds::service),
    ("Service", "Session Affinity", "Type", kinds::service),
    ("Endpoints", "Subsets", "Subsets", kinds::endpoints),
    ("EndpointSlice", "AddressType", "Endpoints", kinds::endpoints),
    ("Ingress", "Default backend", "Rules", kinds::ingress),
    ("NetworkPolicy", "Created on", "Spec", kinds::policy),
    ("PersistentVolume", "Claim", "Source", kinds::volume),
    ("PersistentVolumeClaim", "StorageClass", "Access Modes", kinds::claim),
    ("StorageClass", "IsDefaultClass", "Provisioner", kinds::class),
    ("ServiceAccount", "Image pull secrets", "Name", |_| json!({})),
    ("HorizontalPodAutoscaler", "Reference", "Max replicas", kinds::autoscaler),
    ("PodDisruptionBudget", "Min available", "Status", kinds::budget),
    ("PodDisruptionBudget", "Max unavailable", "Status", kinds::budget),
];

/// The state of one file.
#[derive(Default)]
pub(super) struct Descriptions {
    /// The kind of the last object, if it ended with its events, as the next of that kind then must.
    ended_with_events: Option<String>,
    /// The names of the objects whose kind is not known.
    pub(super) unknown: Vec<String>,
    /// The pods that are being deleted, and how long ago their time to stop ran out.
    pub(super) overdue: HashMap<ObjectName, SignedDuration>,
}

impl Descriptions {
    /// `lines` are those of one object, from its `Name:` on.
    pub(super) fn read(&mut self, lines: &[&str], cluster: &mut Cluster, aged: &mut Vec<Aged>) -> Result<()> {
        let events_at = lines.iter().position(|line| line.starts_with("Events:")).unwrap_or(lines.len());
        let (body, rows) = lines.split_at(events_at);
        let body = with_messages_indented(body);
        let object = Entry::of(&Vec::from_iter(body.iter().map(AsRef::as_ref)));
        let name = object.text("Name");
        let cut_off = format!("it is cut off in the description of {name}. Export it again");
        let Some(Kind { name: kind, last_key, translate }) = kind_of(&object) else {
            // Secrets and config maps have their data here, and need no mention.
            let has_data = object.children.iter().any(|entry| entry.line == "Data");
            let looks_whole = has_data || !rows.is_empty() || object.has("Status") || object.has("PolicyRule");
            ensure!(looks_whole || self.ended_with_events.is_none(), cut_off);
            if !has_data && !object.has("Status") {
                self.unknown.push(name.to_owned());
            }
            return Ok(());
        };
        let should_have_events = self.ended_with_events.as_deref() == Some(kind);
        // The heading of the events' table takes three lines.
        let has_whole_events = rows.first().is_some_and(|first| first.contains("<none>") || rows.len() > 3);
        let needs_no_events = rows.is_empty() && !should_have_events;
        ensure!(object.has(last_key) && (has_whole_events || needs_no_events), cut_off);
        self.ended_with_events = has_whole_events.then(|| kind.to_owned());

        let mut json = translate(&object);
        json["metadata"] = fields::metadata(&object);
        gather::add(cluster, object.text("API Version"), kind, &json.to_string())?;
        let id = ObjectName::new(kind, object.text("Namespace"), name);
        if kind == "Pod" {
            self.overdue.extend(pod::overdue(&object).map(|age| (id.clone(), age)));
        }
        aged.extend(rows.iter().filter_map(|row| events::described(row, &id)));
        Ok(())
    }
}

struct Kind<'a> {
    name: &'a str,
    /// A description that lacks this key was cut off.
    last_key: &'static str,
    translate: Translation,
}

fn kind_of<'a>(object: &Entry<'a>) -> Option<Kind<'a>> {
    let has_table = |heading: [&str; 3]| object.children.iter().any(|row| cells(row.line).starts_with(&heading));
    if object.has("API Version") {
        Some(Kind { name: object.text("Kind"), last_key: "Metadata", translate: kinds::custom })
    } else if has_table(["Resource", "Used", "Hard"]) {
        Some(Kind { name: "ResourceQuota", last_key: "Name", translate: kinds::quota })
    } else if has_table(["Type", "Resource", "Min"]) && object.has("Namespace") {
        Some(Kind { name: "LimitRange", last_key: "Name", translate: kinds::limit_range })
    } else {
        let (name, _, last_key, translate) = KINDS.into_iter().find(|(_, key, ..)| object.has(key))?;
        Some(Kind { name, last_key, translate })
    }
}

/// The lines that are not blank. Those of a container's last message are printed as they are, at the left margin.
fn with_messages_indented<'a>(lines: &[&'a str]) -> Vec<Cow<'a, str>> {
    let ends_message =
        |line: &str| ["      Exit Code:", "    Last State:", "    Ready:"].iter().any(|key| line.starts_with(key));
    let mut kept = Vec::new();
    let mut in_message = false;
    let is_pod = lines.iter().any(|line| line.starts_with("Containers:"));
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        if ends_message(line) {
            in_message = false;
        }
        kept.push(if in_message { format!("        {}", line.trim()).into() } else { (*line).into() });
        if is_pod && line.starts_with("      Message:") {
            in_message = true;
        }
    }
    kept
}
