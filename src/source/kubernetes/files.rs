//! Reads the files under `kubernetes/`. What each holds is told by its content.

use std::{collections::HashMap, path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};
use jiff::SignedDuration;
use serde::{Deserialize, de::IgnoredAny};
use walkdir::WalkDir;

use super::{
    describe::Descriptions,
    documents,
    events::{self, Aged, Width},
    gather,
    logs::PodLog,
    moment,
};
use crate::{
    config::{Config, Redactor},
    record::{
        Telemetry,
        cluster::{Cluster, ObjectName},
    },
    source::{
        SourceError,
        parse::{message::uncoloured, open},
    },
    text::{clip, some_of},
};

/// YAML takes many times its size in memory.
const MAX_YAML_BYTES: usize = 128 << 20;
const LOG_START: &str = "==== START logs for container ";
const LOG_END: &str = "==== END logs for container ";
/// How the lines begin in which kubectl says that it failed.
const REFUSALS: [&str; 4] = ["Error from server", "error: ", "Unable to connect", "The connection to the server"];
/// How the lines begin that kubectl, a terminal or a chat puts around the output.
const REMARKS: [&str; 5] = ["No resources found", "Warning: ", "$ ", "```", "Cluster info dumped"];
/// How JSON, YAML and a description begin.
const OPENINGS: [&str; 5] = ["{", "apiVersion:", "kind:", "items:", "Name:"];

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

#[derive(Default)]
struct Files {
    /// From JSON and YAML, which say more than a description of the same object.
    exact: Cluster,
    described: Cluster,
    events: Vec<Aged>,
    overdue: HashMap<ObjectName, SignedDuration>,
    logs: Vec<PodLog>,
    refusals: Vec<String>,
    unread: Vec<String>,
}

/// Whether a text is kubectl's, for a file that is not under `kubernetes/`.
pub(in crate::source) fn is_kubectls(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(400)];
    let is_described = head.trim_start().starts_with("Name: ") && text.contains("Labels: ");
    let is_listed =
        text.contains("\"apiVersion\"") || head.contains("\"items\"") || head.trim_start().starts_with("apiVersion:");
    is_described || is_listed || head.lines().next().is_some_and(events::is_heading)
}

/// Whole JSON that is no Kubernetes object, of which a bundle holds many.
fn is_foreign(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Heading {
        kind: Option<IgnoredAny>,
    }
    let is_array = text.trim_start().starts_with('[') && serde_json::from_str::<IgnoredAny>(text).is_ok();
    is_array || serde_json::from_str(text).is_ok_and(|heading: Heading| heading.kind.is_none())
}

/// `paths` are files and folders.
pub(in crate::source) fn read(paths: &[impl AsRef<Path>], config: &Config, telemetry: &mut Telemetry) -> Result<()> {
    let Some(first) = paths.first() else { return Ok(()) };
    let mut files = Files::default();
    for root in paths {
        files.read_all_under(root.as_ref())?;
    }
    files.add_to(telemetry, &first.as_ref().display().to_string(), config)
}

impl Telemetry {
    /// Gives it the Kubernetes objects in `text`, in place of any that it had. The text may be anything that
    /// `kubectl describe`, `kubectl get events` or `kubectl get` as JSON or YAML prints, or the API's own reply.
    pub fn set_kubernetes_objects(&mut self, text: &str, config: &Config) -> Result<(), SourceError> {
        const NAME: &str = "the text of Kubernetes objects";
        let mut files = Files::default();
        files
            .read(text, NAME)
            .context(NAME)
            .and_then(|()| files.add_to(self, NAME, config))
            .map_err(|error| SourceError::BadInput(format!("{error:#}")))
    }
}

impl Files {
    /// `origin` is what a message calls the files.
    fn add_to(self, telemetry: &mut Telemetry, origin: &str, config: &Config) -> Result<()> {
        const ADVICE: &str = "Save `kubectl describe`, or `kubectl get` with `-o json` or `-o yaml`";
        let Self { exact: mut cluster, described, events, overdue, logs, refusals, unread } = self;
        gather::absorb(&mut cluster, described);
        moment::settle(&mut cluster, events);
        moment::date_deletions(&mut cluster, &overdue);
        let advice = refusals.first().map_or(ADVICE, String::as_str);
        ensure!(cluster.size() + cluster.events.len() > 0, "{origin} holds no Kubernetes object. {advice}");
        let redactor = Redactor::new(config);
        gather::finish(&mut cluster, &redactor);
        for log in logs {
            log.file(&mut cluster, telemetry, config, &redactor);
        }
        telemetry.blind_spots.extend(refusals);
        if !unread.is_empty() {
            telemetry.note_unread(format!("Not read: {}.", some_of(&unread, 5)));
        }
        telemetry.cluster = Some(Arc::new(cluster));
        Ok(())
    }

    fn read_all_under(&mut self, root: &Path) -> Result<()> {
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let text = open::text(entry.path())?;
                let name = entry.file_name().to_string_lossy();
                if let Some(log) = PodLog::at(entry.path(), &text).filter(|_| entry.depth() > 2) {
                    self.logs.push(log);
                } else if entry.depth() > 0 && is_foreign(&text) {
                    self.unread.push(name.into_owned());
                } else {
                    self.read(&text, &name).with_context(|| entry.path().display().to_string())?;
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, text: &str, name: &str) -> Result<()> {
        // Text that was pasted from a terminal or a chat has their marks in it.
        let text = uncoloured(text).replace('\u{a0}', " ").replace("\r\n", "\n").replace('\r', "\n");
        let text = self.without_logs_and_remarks(&text, name);
        // A title or a command may stand above it.
        let above: usize =
            text.split_inclusive('\n').take_while(|line| !starts_with_any(line, &OPENINGS)).map(str::len).sum();
        match &text[above..] {
            json if json.starts_with('{') => documents::json(json, &mut self.exact),
            rest if rest.is_empty() || rest.starts_with("Name:") => self.printed(&text, name),
            yaml => {
                ensure!(
                    yaml.len() <= MAX_YAML_BYTES,
                    "a YAML file may have {} MiB. Export it with `-o json`",
                    MAX_YAML_BYTES >> 20
                );
                documents::yaml(yaml, &mut self.exact)
            }
        }
    }

    /// Takes out the logs that `kubectl cluster-info dump` puts between its lists, and what kubectl says of itself.
    fn without_logs_and_remarks(&mut self, text: &str, name: &str) -> String {
        let mut rest = String::with_capacity(text.len());
        let mut in_log = false;
        // A described pod may quote lines from its log that begin as a refusal does.
        let is_described = text.contains("\n      Message:");
        for line in text.lines() {
            if let Some((_, pod)) = line.strip_prefix(LOG_START).and_then(|title| title.split_once(" of pod ")) {
                let (namespace, pod) = pod.trim_end_matches([' ', '=']).split_once('/').unwrap_or_default();
                self.logs.push(PodLog { namespace: namespace.to_owned(), pod: pod.to_owned(), text: String::new() });
                in_log = true;
            } else if let Some(log) = self.logs.last_mut().filter(|_| in_log) {
                // A log that does not end its last line has the marker on it.
                let own = line.split_once(LOG_END);
                log.text.extend([own.map_or(line, |(own, _)| own), "\n"]);
                in_log = own.is_none();
            } else if starts_with_any(line, &REFUSALS) && !is_described {
                self.refusals.push(format!("{name}: {}", clip(line, 300)));
            } else if !starts_with_any(line, &REMARKS) {
                rest.extend([line, "\n"]);
            }
        }
        rest
    }

    /// Descriptions and tables of events, in any order.
    fn printed(&mut self, text: &str, name: &str) -> Result<()> {
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let mut descriptions = Descriptions::default();
        let mut was_read = lines.is_empty();
        let begins_a_part = |line: &str| line.starts_with("Name:") || events::is_heading(line);
        for part in lines.chunk_by(|_, next| !begins_a_part(next)) {
            let events_before = self.events.len();
            if part[0].starts_with("Name:") {
                descriptions.read(part, &mut self.described, &mut self.events)?;
            } else {
                let width = Width::of(part[0]);
                self.events.extend(part.iter().filter_map(|row| events::listed(row, width)));
            }
            was_read |= begins_a_part(part[0]) || self.events.len() > events_before;
        }
        if !was_read {
            self.unread.push(name.to_owned());
        }
        self.overdue.extend(descriptions.overdue);
        self.unread.extend(descriptions.unknown.into_iter().map(|object| format!("{object} in {name}")));
        Ok(())
    }
}
