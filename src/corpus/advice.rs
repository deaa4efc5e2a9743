//! Finds what a team's own runbooks and post-mortems say to do about a diagnosis.

use std::{cmp::Reverse, collections::BTreeSet, sync::LazyLock};

use super::{documents::Corpus, file::File, parse::Parsed, ranking::Hit, terms};
use crate::{
    record::{Alert, AnomalyType, Document, ProbeStatus, Tool, digest},
    text::letters,
};

/// The most passages that are given as steps.
const STEPS: usize = 4;
/// How many of the documents that a search finds first are weighed.
const WEIGHED_FILES: usize = 50;
/// A heading with one of these words stands above things to do.
const ACTIONS: &str = "steps mitigation mitigate resolution resolve remediation fix action recovery recover response \
    procedure workaround solution";

/// The words by which a document names a kind of fault.
fn fault_words(kind: AnomalyType) -> &'static str {
    match kind {
        AnomalyType::LatencySpike => "latency slow",
        AnomalyType::ThroughputDrop => "throughput",
        AnomalyType::Backpressure => "backpressure lag backlog",
        AnomalyType::CheckpointFailure => "checkpoint",
        AnomalyType::MemoryPressure => "memory OOM heap",
        AnomalyType::ErrorBurst => "error 5xx",
        AnomalyType::CpuSaturation => "CPU",
        AnomalyType::DiskPressure => "disk volume",
        AnomalyType::NetworkFault => "network packet",
        AnomalyType::Unavailable => "outage unavailable down crash",
        AnomalyType::PoolExhaustion => "pool connections exhausted",
        AnomalyType::CacheMisses => "cache miss hit evict",
        AnomalyType::LockContention => "lock deadlock blocked",
        AnomalyType::TrafficSurge => "traffic load surge overload",
        AnomalyType::QuotaExceeded => "quota",
        AnomalyType::AdmissionFailure => "admission forbidden webhook",
        AnomalyType::SchedulingFailure => "pending unschedulable scheduling",
        AnomalyType::VolumeFailure => "volume PVC mount",
        AnomalyType::ImagePullFailure => "image ImagePullBackOff registry",
        AnomalyType::StartFailure => "start CreateContainerConfigError sandbox",
        AnomalyType::CrashLoop => "crash CrashLoopBackOff restart",
        AnomalyType::ProbeFailure => "probe readiness liveness",
        AnomalyType::RoutingFault => "routing ingress endpoints selector",
        AnomalyType::NodeFailure => "node kubelet NotReady",
        AnomalyType::JobFailure => "job CronJob",
        AnomalyType::ControllerFailure => "controller operator autoscaler scheduler",
        AnomalyType::Unknown => "",
    }
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    terms::words(text).filter_map(terms::term)
}

/// A step that only points to a runbook, for one that is not in the corpus.
fn pointer_to(url: &str) -> Document {
    Document {
        location: Some("the alert's runbook_url".into()),
        origin: Some(url.to_owned()),
        digest: Some(digest([url])),
        ..Document::new(Tool::Corpus, ProbeStatus::Found, format!("Open the runbook that the alert names: {url}"))
    }
}

impl Corpus {
    /// Passages of the team's own document for this: the one that an alert names, or else the one that fits best.
    pub(crate) fn advice(&self, kind: AnomalyType, component: Option<&str>, alerts: &[Alert]) -> Vec<Document> {
        let link = alerts.iter().find_map(|alert| alert.runbook_url.as_deref());
        let titled_as_alert = || alerts.iter().find_map(|alert| self.file_titled(alert.name.as_deref()?));
        let named = link.and_then(|url| self.file_at(url)).or_else(titled_as_alert);
        let mut advice = Vec::new();
        if let Some(url) = link
            && named.is_none()
        {
            advice.push(pointer_to(url));
        }
        // With no document of the team's, the index need not be built at all.
        if self.own.is_empty() {
            return advice;
        }

        let subject = Subject::new(kind, component.unwrap_or_default());
        let hits = self.index().search(&subject.query, |file| file < self.own.len());
        let Some(file) = named.or_else(|| self.best_fitting_file(&hits, &subject)) else { return advice };
        let parsed = &self.own[file].parsed;
        let linked_heading = link.and_then(|url| url.split_once('#')).map(|(_, fragment)| letters(fragment));
        let choices = [
            passages_under(parsed, |heading| Some(letters(heading)) == linked_heading),
            passages_under(parsed, |heading| subject.is_fault_in(heading)),
            passages_under(parsed, announces_actions),
            passages_found(parsed, hits.iter().filter(|hit| hit.file == file)),
            (0..parsed.passages.len()).take(STEPS).collect(),
        ];
        let steps = choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or_default();
        advice.extend(steps.into_iter().map(|at| self.document(file, &parsed.passages[at..=at])));
        advice
    }

    /// The address comes from an alert, so it is never fetched. It names a document of the corpus, whole or by its last
    /// part.
    fn file_at(&self, url: &str) -> Option<usize> {
        let whole = crate::http::shown(url);
        if let Some(file) = self.own.iter().position(|file| file.id == whole) {
            return Some(file);
        }
        // A wiki names its page in the query, so there the last part of the path tells nothing.
        if url.contains('?') {
            return None;
        }
        let last_part = url.split('#').next()?.trim_end_matches('/').rsplit('/').next()?;
        let stem = letters(last_part.split('.').next()?);
        self.own.iter().position(|file| !stem.is_empty() && letters(file.stem()) == stem)
    }

    fn file_titled(&self, name: &str) -> Option<usize> {
        let name = letters(name);
        if name.is_empty() {
            return None;
        }
        let is_titled = |file: &File| {
            letters(file.stem()) == name || file.parsed.title().is_some_and(|title| letters(title) == name)
        };
        self.own.iter().position(is_titled)
    }

    /// Of two that fit as well, the one that the search ranked higher wins.
    fn best_fitting_file(&self, hits: &[Hit], subject: &Subject) -> Option<usize> {
        let mut seen = BTreeSet::new();
        let files = hits.iter().map(|hit| hit.file).filter(|file| seen.insert(*file)).take(WEIGHED_FILES);
        let weighed = files.map(|file| (file, subject.fit(&self.own[file])));
        let (file, fit) = weighed.min_by_key(|(_, fit)| Reverse(*fit))?;
        (fit > 0).then_some(file)
    }
}

/// The fault and the component that advice is sought for.
struct Subject {
    query: String,
    fault_stems: BTreeSet<String>,
    component_stems: Vec<String>,
}

/// Where a document names something, with the points that this counts.
#[derive(Clone, Copy)]
enum Mention {
    Nowhere = 0,
    InText = 1,
    InTitle = 2,
}

impl Subject {
    fn new(kind: AnomalyType, component: &str) -> Self {
        Self {
            query: format!("{component} {}", fault_words(kind)),
            fault_stems: stems(fault_words(kind)).collect(),
            component_stems: stems(component).collect(),
        }
    }

    fn is_fault_in(&self, text: &str) -> bool {
        stems(text).any(|stem| self.fault_stems.contains(&stem))
    }

    fn is_component_in(&self, text: &str) -> bool {
        let name = &self.component_stems;
        !name.is_empty() && stems(text).collect::<Vec<_>>().windows(name.len()).any(|words| words == name)
    }

    /// A document fits if it names both the component and the fault, or at least has the fault in its title.
    fn fit(&self, file: &File) -> u8 {
        let component = mention(file, |text| self.is_component_in(text));
        let fault = mention(file, |text| self.is_fault_in(text));
        match (component, fault) {
            (Mention::Nowhere, Mention::InTitle) => 1,
            (Mention::Nowhere, _) | (_, Mention::Nowhere) => 0,
            _ => component as u8 + fault as u8,
        }
    }
}

fn mention(file: &File, is_in: impl Fn(&str) -> bool) -> Mention {
    let title = format!("{} {}", file.stem(), file.parsed.title().unwrap_or_default());
    if is_in(&title) {
        Mention::InTitle
    } else if file.parsed.texts().any(is_in) {
        Mention::InText
    } else {
        Mention::Nowhere
    }
}

fn announces_actions(heading: &str) -> bool {
    static ACTION_STEMS: LazyLock<BTreeSet<String>> = LazyLock::new(|| stems(ACTIONS).collect());
    stems(heading).any(|stem| ACTION_STEMS.contains(&stem)) || heading.to_lowercase().contains("to do")
}

/// The positions of the first passages whose heading is wanted.
fn passages_under(parsed: &Parsed, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
    let is_under_it = |at: &usize| parsed.subheading_of(&parsed.passages[*at]).is_some_and(&is_wanted);
    (0..parsed.passages.len()).filter(is_under_it).take(STEPS).collect()
}

/// The positions of the passages in the best hits, in the order of the document.
fn passages_found<'a>(parsed: &Parsed, hits: impl Iterator<Item = &'a Hit>) -> Vec<usize> {
    let mut found: Vec<usize> = hits.flat_map(|hit| parsed.excerpts[hit.excerpt].clone()).take(STEPS).collect();
    found.sort_unstable();
    found
}
