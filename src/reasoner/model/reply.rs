//! What a model is asked to write. The JSON schemas are derived from these types.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    config::Hypothesis,
    reasoner::{Notes, Plan, Subtask, Synthesis, Task, Verdict},
    record::{AnomalyType, Confidence, Evidence, Look, Probe, Signal, Statement},
    text::clip,
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct PlanReply {
    subtasks: Vec<SubtaskReply>,
    plan_again: bool,
}

#[derive(Deserialize, JsonSchema)]
struct SubtaskReply {
    id: u32,
    question: String,
    probes: Vec<ProbeReply>,
    #[serde(default)]
    depends_on: Vec<u32>,
}

/// Flat, since strict modes and small models both do badly with a union of objects.
#[derive(Deserialize, JsonSchema)]
struct ProbeReply {
    kind: ProbeKind,
    component: Option<String>,
    #[serde(default)]
    signals: Vec<Signal>,
    query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ProbeKind {
    Metrics,
    Logs,
    Traces,
    Changes,
    Calls,
    Objects,
    Others,
    Parts,
    Finer,
    Wholelog,
    Slowest,
    Search,
    /// A tool of another MCP server, whose arguments are in `query`.
    #[serde(untagged)]
    Tool(String),
}

impl PlanReply {
    pub(super) fn into_plan(self, task: &Task) -> Result<Plan, String> {
        let subtasks = self.subtasks.into_iter().map(|reply| reply.into_subtask(task)).collect::<Result<_, _>>()?;
        Ok(Plan { subtasks, plan_again: self.plan_again })
    }

    pub(super) fn into_first_plan(self, task: &Task) -> Result<Plan, String> {
        let mut plan = self.into_plan(task)?;
        let first = plan.subtasks.first_mut().ok_or("the first plan needs at least one subtask")?;
        // Whatever the model searches for, the user's own words are searched too.
        if let Some(question) = task.question() {
            let own = Probe::Search { query: question.to_owned() };
            first.probes.retain(|probe| *probe != own);
            first.probes.insert(0, own);
        }
        Ok(plan)
    }
}

impl SubtaskReply {
    fn into_subtask(self, task: &Task) -> Result<Subtask, String> {
        let probes: Vec<Probe> =
            self.probes.into_iter().map(|probe| probe.into_probe(task, &self.question)).collect::<Result<_, _>>()?;
        Ok(Subtask::new(self.id, clip(&self.question, 500), probes).after(self.depends_on))
    }
}

impl ProbeReply {
    fn into_probe(self, task: &Task, question: &str) -> Result<Probe, String> {
        let Self { kind, component, mut signals, query } = self;
        // The signals are put in one order, so that forks which ask the same thing share the result.
        signals.sort();
        signals.dedup();
        let known = component.filter(|name| task.baseline().is_some_and(|analysis| analysis.has_component(name)));
        let component = known.ok_or("a probe needs a `component` that the data names");
        Ok(match kind {
            ProbeKind::Metrics => Probe::Metrics { component: component?, signals },
            ProbeKind::Logs => Probe::Logs { component: component?, signals },
            ProbeKind::Traces => Probe::Traces { component: component?, signals },
            ProbeKind::Changes => Probe::Changes { component: component? },
            ProbeKind::Calls => Probe::Calls { component: component? },
            ProbeKind::Objects => Probe::Objects { component: component? },
            ProbeKind::Others => Probe::Closer { component: component?, look: Look::Others },
            ProbeKind::Parts => Probe::Closer { component: component?, look: Look::Parts },
            ProbeKind::Finer => Probe::Closer { component: component?, look: Look::Finer },
            ProbeKind::Wholelog => Probe::Closer { component: component?, look: Look::Logs },
            ProbeKind::Slowest => Probe::Closer { component: component?, look: Look::Traces },
            ProbeKind::Tool(tool) => external(tool, query, task)?,
            ProbeKind::Search => Probe::Search { query: clip(query.as_deref().unwrap_or(question), 500).to_owned() },
        })
    }
}

fn external(tool: String, arguments: Option<String>, task: &Task) -> Result<Probe, String> {
    let offered = task.baseline().map(|analysis| analysis.telemetry.closer.tools().offered.clone());
    if !offered.into_iter().flatten().any(|offered| offered.tool == tool) {
        return Err(format!("there is no probe of the kind `{}`", clip(&tool, 60)));
    }
    let arguments: BTreeMap<String, Value> = serde_json::from_str(arguments.as_deref().unwrap_or("{}"))
        .map_err(|_| "a tool takes its arguments in `query`, as the text of a JSON object")?;
    Ok(Probe::External { tool, arguments: json!(arguments).to_string() })
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct FindingReply {
    statements: Vec<StatementReply>,
}

/// The evidence comes first, so that the sentence is written from the quote and not the other way round.
#[derive(Deserialize, JsonSchema)]
struct StatementReply {
    evidence: Vec<EvidenceReply>,
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct EvidenceReply {
    source_id: String,
    quote: String,
}

/// A reply gives at most this many statements, each with at most this many quotes.
const MAX_LISTED: usize = 32;

fn statements(replies: Vec<StatementReply>) -> Vec<Statement> {
    replies.into_iter().take(MAX_LISTED).map(StatementReply::into_statement).collect()
}

impl StatementReply {
    fn into_statement(self) -> Statement {
        let cite = |cited: &EvidenceReply| Evidence::new(clip(&cited.source_id, 60).into(), cited.quote.trim());
        Statement::new(clip(&self.text, 1000), self.evidence.iter().take(MAX_LISTED).map(cite).collect())
    }
}

impl FindingReply {
    pub(super) fn into_finding(self) -> Notes {
        Notes::new(statements(self.statements))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct SynthesisReply {
    statements: Vec<StatementReply>,
    /// Anthropic may refuse a schema that asks for "reasoning". A model that is held to none may still call it so.
    #[serde(alias = "reasoning")]
    explanation: String,
    verdict: VerdictReply,
    anomaly_type: Option<AnomalyType>,
    component: Option<String>,
    confidence: Option<Confidence>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum VerdictReply {
    Concluded,
    Refuted,
    Answered,
    Inconclusive,
}

impl SynthesisReply {
    pub(super) fn into_synthesis(self) -> Result<Synthesis, String> {
        let verdict = match self.verdict {
            VerdictReply::Concluded => {
                let (anomaly_type, component) =
                    self.anomaly_type.zip(self.component).ok_or("`concluded` needs an anomaly_type and a component")?;
                Verdict::Concluded { anomaly_type, component, confidence: self.confidence.unwrap_or(Confidence::Low) }
            }
            VerdictReply::Refuted => Verdict::Refuted,
            VerdictReply::Answered => Verdict::Answered,
            VerdictReply::Inconclusive => Verdict::Inconclusive,
        };
        Ok(Synthesis::new(verdict, self.explanation, statements(self.statements)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct HypothesesReply {
    hypotheses: Vec<HypothesisReply>,
}

#[derive(Deserialize, JsonSchema)]
struct HypothesisReply {
    statement: String,
    signals: Vec<Signal>,
    changes: bool,
}

impl HypothesesReply {
    pub(super) fn into_hypotheses(self) -> Vec<Hypothesis> {
        let mut hypotheses = Vec::new();
        for (reply, number) in self.hypotheses.into_iter().zip(1..=64) {
            let mut hypothesis =
                Hypothesis::new(&format!("model-{number}"), clip(reply.statement.trim(), 200), reply.signals);
            hypothesis.changes = reply.changes;
            hypotheses.push(hypothesis);
        }
        hypotheses
    }
}
