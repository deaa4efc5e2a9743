//! The result of a cycle.

pub(super) mod anomaly;
pub(super) mod answer;
pub(super) mod cause;
pub(super) mod claim;
pub(super) mod conflict;
pub(super) mod evidence;
pub(super) mod fork;
pub(super) mod id;
pub(super) mod picture;
pub(super) mod probe;
pub(super) mod trace;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Alert, Anomaly, AnomalyType, Claim, ClaimId, Confidence, ConflictRecord, Evidence, Fallback, ForkRecord,
    RejectedQuote, Resolution, Severity, SourceId, SourceRecord, TraceStep, Verification, Window,
};
use crate::text::capitalized;

/// The version of the JSON report. Added fields do not raise it.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// Which design of the analysis wrote a report. Nothing in verification depends on it.
pub(crate) const ANALYSIS: u32 = 3;

/// How a cycle ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// There was enough data, no alert and no anomaly.
    Healthy,
    /// At least one fork named a cause.
    Diagnosed,
    /// Something is wrong, and no fork found the cause.
    Inconclusive,
    /// There was no data, every fork failed, or the report failed verification.
    #[default]
    Failed,
}

/// Everything that a cycle found, with the sources to check it against.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub schema_version: u32,
    /// The version of the analysis that wrote its sources. The first release, which had no such field, is 0.
    #[serde(default)]
    pub analysis: u32,
    /// Names the cycle, here and in logs.
    pub cycle_id: String,
    /// When the cycle began.
    #[serde(default)]
    pub started_at: Timestamp,
    /// `offline`, `model`, or the name of a reasoner of your own.
    pub reasoner: String,
    /// Set if the offline reasoner answered because the model could not.
    #[serde(default)]
    pub fallback: Option<Fallback>,
    /// How the cycle ended.
    pub outcome: Outcome,
    /// Why there is no root cause.
    #[serde(default)]
    pub reason: Option<String>,
    /// The alerts that prompted the cycle.
    #[serde(default)]
    pub alerts: Vec<Alert>,
    /// The symptom that detection saw.
    pub anomaly: Option<Anomaly>,
    /// The time that was compared with the baseline.
    #[serde(default)]
    pub window: Option<Window>,
    /// The kind of the cause or, without one, of the symptom.
    pub anomaly_type: AnomalyType,
    /// How urgent it is.
    pub severity: Severity,
    /// The primary fork's conclusion.
    pub root_cause: Option<RootCause>,
    /// Faults that the root cause does not explain, and that are no rival candidates of its trouble.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_faults: Vec<OtherFault>,
    /// Past incidents with like findings and a confirmed cause, the most similar first.
    #[serde(default)]
    pub similar: Vec<super::SimilarIncident>,
    /// Components, the most suspect first.
    pub suspects: Vec<Suspect>,
    /// The components on which something clearly moved.
    pub affected_components: Vec<String>,
    /// What to do now, quoted from runbooks.
    #[serde(default)]
    pub next_steps: Vec<Evidence>,
    /// Every fork, however it ended.
    pub forks: Vec<ForkRecord>,
    /// The hypotheses that got no fork.
    #[serde(default)]
    pub untested_hypotheses: Vec<String>,
    /// Disagreements for a person to settle.
    pub conflicts: Vec<ConflictRecord>,
    /// Every verified claim.
    pub claims: Vec<Claim>,
    /// What the probes returned.
    pub sources: Vec<SourceRecord>,
    /// Citations that failed their check.
    pub rejected_quotes: Vec<RejectedQuote>,
    /// What should have been read and could not be.
    #[serde(default)]
    pub blind_spots: Vec<String>,
    /// What was assumed, skipped or capped.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Those of the notes that name input which was left unread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    /// The result of checking this report from scratch.
    pub verification: Verification,
    /// What the cycle cost.
    pub usage: Usage,
    /// What weights are fitted on.
    #[serde(skip)]
    pub(crate) candidates: Vec<super::Candidate>,
    #[serde(skip)]
    pub(crate) trace: Vec<TraceStep>,
    #[serde(skip)]
    pub(crate) picture: super::Picture,
}

impl Report {
    /// The page of the commit, if the claim is about a deploy that names one.
    pub(crate) fn commit_of(&self, claim: &Claim) -> Option<&str> {
        claim.evidence.iter().find_map(|cited| self.source(&cited.source_id)?.document.commit.as_deref())
    }

    /// The report in one line. Where forks disagree, it names every side.
    pub fn headline(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or("no reason was recorded");
        match (&self.root_cause, self.outcome) {
            (Some(cause), Outcome::Diagnosed) => cause.summary.clone(),
            (_, Outcome::Healthy) => match self.first_gap() {
                Some(unread) => format!("Healthy only as far as it was read: {reason}. {unread}"),
                None => format!("Healthy: {reason}"),
            },
            (_, Outcome::Failed) => format!("Could not diagnose: {reason}"),
            _ => capitalized(reason),
        }
    }

    /// The headline, for a reader who has just been told its alerts.
    pub(crate) fn state_of_search(&self) -> String {
        let saw_nothing = self.anomaly.as_ref().is_some_and(|anomaly| anomaly.observed_value.is_none());
        let has_searched = self.outcome == Outcome::Inconclusive && !self.forks.is_empty() && self.conflicts.is_empty();
        if has_searched && saw_nothing { "No cause was found".into() } else { self.headline() }
    }

    /// The first input that was blind or left unread, as a sentence.
    fn first_gap(&self) -> Option<String> {
        let blind = self.blind_spots.first().map(|spot| match self.blind_spots.len() {
            1 => format!("Blind: {spot}"),
            count => format!("Blind in {count} places, such as: {spot}"),
        });
        blind.or_else(|| self.unread.first().cloned())
    }

    /// The claim with this id.
    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.claim_id == *id)
    }

    /// The source with this id.
    pub fn source(&self, id: &SourceId) -> Option<&SourceRecord> {
        self.sources.iter().find(|source| source.source_id == *id)
    }

    pub(crate) fn unresolved_conflicts(&self) -> impl Iterator<Item = &ConflictRecord> {
        self.conflicts.iter().filter(|conflict| conflict.resolution == Resolution::Unresolved)
    }

    /// The report of a cycle that begins now.
    pub(crate) fn begin(reasoner: &str) -> Self {
        let started_at = Timestamp::now();
        let cycle_id = id::cycle_id(started_at);
        Self {
            schema_version: SCHEMA_VERSION,
            analysis: ANALYSIS,
            cycle_id,
            started_at,
            reasoner: reasoner.to_owned(),
            ..Self::default()
        }
    }
}

/// The cause that the primary fork concluded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RootCause {
    /// Where the fault is.
    pub component: String,
    /// The headline.
    pub summary: String,
    /// How sure it is, after every cap.
    pub confidence: Confidence,
    /// How likely the checks make it that this component is the cause, from 0 to 1. An older report has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// What is wrong with the component, in a sentence that quotes the system's own words where it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Which requests and instances the fault reaches, where the data says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<String>,
    /// How the fork got there.
    pub reasoning: String,
    /// The claims that back it.
    #[serde(default)]
    pub claim_ids: Vec<ClaimId>,
}

impl RootCause {
    /// The reason, how far it reaches, and then what the reasoning adds to those.
    pub(crate) fn story(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        let is_said = |sentence: &&str| reason.contains(sentence.trim_end_matches(['.', ' ']));
        let rest: String = self.reasoning.split_inclusive(". ").skip_while(is_said).collect();
        let parts = [reason, self.reach.as_deref().unwrap_or_default(), &rest];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    }
}

/// A second fault at the same time as the root cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherFault {
    /// Where it is.
    pub component: String,
    /// Its kind.
    pub anomaly_type: AnomalyType,
    /// The claim that shows it.
    pub claim_id: ClaimId,
}

/// A component, with its probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The component.
    pub component: String,
    /// How likely it is to be the cause. It is 0 only if nothing on it moved.
    pub score: f64,
}

/// What a cycle cost. Unlike the rest of a report, it may differ between runs on the same input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Calls to the reasoner, the offline one too.
    pub llm_calls: u64,
    /// Research calls that the blackboard saved.
    pub skipped_by_memory: u64,
    /// Model tokens, in and out.
    pub tokens: u64,
    /// What those tokens cost, if the model has prices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// The blackboard's own figures.
    pub memory: MemoryUsage,
}

impl Usage {
    /// The total with a later run, such as the fallback's.
    pub(crate) fn then(&self, later: Self) -> Self {
        Self {
            llm_calls: self.llm_calls + later.llm_calls,
            skipped_by_memory: self.skipped_by_memory + later.skipped_by_memory,
            tokens: self.tokens.saturating_add(later.tokens),
            cost: self.cost.into_iter().chain(later.cost).reduce(|a, b| a + b),
            memory: later.memory,
        }
    }
}

/// How much the blackboard was used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryUsage {
    /// Findings that it holds.
    pub entries: u64,
    /// Requests for research that it answered.
    pub hits: u64,
    /// Requests that it could not answer.
    pub misses: u64,
    /// Hits as a share of requests.
    pub hit_rate: f64,
    /// Findings that contradict each other.
    pub conflicts: u64,
}
