//! Checks claims against their sources, trusting nothing that was recorded about an earlier check.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{figures, quote};
use crate::{
    record::{
        Claim, ClaimId, Confidence, ConflictRecord, Document, Evidence, ForkStatus, Outcome, ProbeStatus,
        RejectedQuote, Report, SourceId, SourceRecord,
    },
    text::clip,
};

/// The result of checking a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether there are no problems.
    pub ok: bool,
    /// Each problem, with the claim that it concerns.
    pub problems: Vec<String>,
    /// The sources that `forkdx verify --against` cannot compare with the data, since they have no digest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_compared: Vec<SourceId>,
}

impl Verification {
    pub(crate) fn of(problems: Vec<String>) -> Self {
        Self { ok: problems.is_empty(), problems, not_compared: Vec::new() }
    }
}

/// The documents that may be cited, by id.
pub(crate) struct Citable<'a>(HashMap<&'a SourceId, &'a Document>);

impl<'a> Citable<'a> {
    pub(crate) fn new(sources: impl IntoIterator<Item = &'a SourceRecord>) -> Self {
        Self(sources.into_iter().map(|source| (&source.source_id, &source.document)).collect())
    }

    /// Everything that is wrong with a sentence and its citations.
    pub(crate) fn faults(&self, text: &str, evidence: &[Evidence]) -> Vec<RejectedQuote> {
        let fault = |cited: Option<&Evidence>, reason: String| RejectedQuote {
            source_id: cited.map(|cited| cited.source_id.clone()),
            quote: cited.map_or("", |cited| clip(&cited.quote, 1000)).to_owned(),
            statement: clip(text, 1000).to_owned(),
            reason,
        };
        if evidence.is_empty() {
            return vec![fault(None, "it has no evidence".into())];
        }
        let mut faults: Vec<_> =
            evidence.iter().filter_map(|cited| Some(fault(Some(cited), self.check(cited).err()?))).collect();
        if faults.is_empty() && text.trim().is_empty() {
            faults.push(fault(evidence.first(), "it says nothing".into()));
        }
        if faults.is_empty()
            && let Some(figure) = figures::unsupported(text, evidence.iter().map(|cited| cited.quote.as_str()))
        {
            faults.push(fault(evidence.first(), format!("the figure {figure} stands in none of its quotes")));
        }
        faults
    }

    fn check(&self, cited: &Evidence) -> Result<(), String> {
        let id = &cited.source_id;
        let document = self.0.get(id).ok_or_else(|| format!("there is no source {id}"))?;
        quote::check(&cited.quote, document).map_err(|error| format!("{error} ({id})"))
    }

    pub(crate) fn document(&self, cited: &Evidence) -> Option<&'a Document> {
        self.0.get(&cited.source_id).copied()
    }

    pub(crate) fn cited_by<'c>(
        &self,
        claims: impl IntoIterator<Item = &'c Claim>,
    ) -> impl Iterator<Item = &'a Document> {
        claims.into_iter().flat_map(|claim| &claim.evidence).filter_map(|cited| self.document(cited))
    }

    /// The most that `claims` allow for blaming `component`: HIGH takes two independent signals from it.
    pub(crate) fn ceiling<'c>(&self, component: &str, claims: impl IntoIterator<Item = &'c Claim>) -> Confidence {
        let own = self.cited_by(claims).filter(|document| document.is_about(component));
        match own.filter_map(Document::independent_signal).collect::<BTreeSet<_>>().len() {
            0 => Confidence::Low,
            1 => Confidence::Medium,
            _ => Confidence::High,
        }
    }

    /// Whether `claims` can rule something out: that takes a whole look at telemetry.
    pub(crate) fn can_refute<'c>(&self, claims: impl IntoIterator<Item = &'c Claim>) -> bool {
        self.cited_by(claims).any(|document| {
            !document.truncated
                && document.tool_name != crate::record::Tool::External
                && (document.status == ProbeStatus::Empty || document.independent_signal().is_some())
        })
    }
}

impl Report {
    /// Checks every id, quote and figure from scratch, that the verdict and the conflicts follow from the forks, and
    /// that the verdict claims no more than its evidence allows.
    pub fn verify(&self) -> Verification {
        let citable = Citable::new(&self.sources);
        let mut problems = evidence_problems(&self.sources, &self.claims, &self.conflicts);
        for (step, cited) in self.next_steps.iter().enumerate() {
            problems.extend(citable.check(cited).err().map(|reason| format!("next step {}: {reason}", step + 1)));
        }
        for fork in &self.forks {
            problems.extend(unknown(&self.claims, &fork.claim_ids, &format!("fork {}", fork.index)));
        }
        for fault in &self.other_faults {
            problems.extend(unknown(&self.claims, std::slice::from_ref(&fault.claim_id), "another fault"));
        }
        problems.extend(self.verdict_problems(&citable));
        problems.extend(self.merge_problems(&citable));
        Verification::of(problems)
    }

    fn verdict_problems(&self, citable: &Citable<'_>) -> Vec<String> {
        let Some(cause) = &self.root_cause else {
            return Vec::from_iter(
                (self.outcome == Outcome::Diagnosed).then(|| "a diagnosis has no root cause".into()),
            );
        };
        let mut problems = unknown(&self.claims, &cause.claim_ids, "the root cause");
        let claims = || cause.claim_ids.iter().filter_map(|id| self.claim(id));
        let concluded = self.forks.iter().any(|fork| fork.cause() == Some((self.anomaly_type, &cause.component)));
        let rules = [
            (claims().next().is_some(), "the root cause has no claim"),
            (concluded, "no fork concluded the root cause"),
            (
                self.suspects.first().is_some_and(|first| first.component == cause.component),
                "the root cause is not the first suspect",
            ),
            (
                cause.confidence <= citable.ceiling(&cause.component, claims()).min(self.confidence_cap().0),
                "the root cause's confidence is higher than its evidence allows",
            ),
        ];
        problems.extend(rules.into_iter().filter(|(holds, _)| !holds).map(|(_, problem)| problem.to_owned()));
        problems
    }

    /// The most confidence that the cycle as a whole allows, and why if that is less than HIGH.
    pub(crate) fn confidence_cap(&self) -> (Confidence, Option<&'static str>) {
        let reason = if self.unresolved_conflicts().any(|conflict| conflict.conflict_id.as_str().starts_with("xf-")) {
            "the forks disagree"
        } else if self
            .forks
            .iter()
            .chain(self.fallback.iter().flat_map(|fallback| &fallback.forks))
            .any(|fork| fork.status == ForkStatus::Failed)
        {
            "a fork failed"
        } else if self.forks.iter().any(|fork| !fork.not_run.is_empty()) {
            "the budget ran out"
        } else if !self.blind_spots.is_empty() {
            "a source is blind"
        } else {
            return (Confidence::High, None);
        };
        (Confidence::Medium, Some(reason))
    }
}

/// The problems of any set of claims, whether it is a diagnosis or an answer.
pub(crate) fn evidence_problems(
    sources: &[SourceRecord],
    claims: &[Claim],
    conflicts: &[ConflictRecord],
) -> Vec<String> {
    let citable = Citable::new(sources);
    let mut problems = repeated("source", sources.iter().map(|source| source.source_id.as_str()));
    problems.extend(repeated("claim", claims.iter().map(|claim| claim.claim_id.as_str())));
    problems.extend(repeated("conflict", conflicts.iter().map(|conflict| conflict.conflict_id.as_str())));
    for claim in claims {
        let faults = citable.faults(&claim.text, &claim.evidence);
        problems.extend(faults.into_iter().map(|fault| format!("claim {}: {}", claim.claim_id, fault.reason)));
    }
    for conflict in conflicts {
        let sides = [conflict.claim_a_id.clone(), conflict.claim_b_id.clone()];
        problems.extend(unknown(claims, &sides, &format!("conflict {}", conflict.conflict_id)));
    }
    problems
}

fn repeated<'a>(kind: &str, ids: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    ids.filter(|id| !seen.insert(*id)).map(|id| format!("{kind} {id}: the id is used twice")).collect()
}

fn unknown(claims: &[Claim], ids: &[ClaimId], holder: &str) -> Vec<String> {
    let missing = ids.iter().filter(|id| !claims.iter().any(|claim| claim.claim_id == **id));
    missing.map(|id| format!("{holder}: there is no claim {id}")).collect()
}
