//! Chooses a fork's probes: first the closer looks that could change the verdict, then those that test its hypothesis,
//! and last those that follow the lead to a cause.

use crate::{
    cause::{Contest, Outcome},
    config::Hypothesis,
    detect::Analysis,
    reasoner::{Plan, Step, Subtask, Task},
    record::{Candidate, Look, Probe, Signal, SourceRecord},
    text::listed,
};

/// How many components a hypothesis with no lead is checked on, and how many callees of a cause.
const NEIGHBOURS: usize = 3;
/// After this many looks a fork weighs again, since the rest may no longer be needed.
const LOOKS_A_ROUND: usize = 4;

pub(super) struct Inquiry<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) hypothesis: Option<&'a Hypothesis>,
    pub(super) done: &'a [Step],
    pub(super) contest: Contest<'a>,
    pub(super) outcome: Outcome<'a>,
    task: &'a Task,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(analysis: &'a Analysis, task: &'a Task, done: &'a [Step]) -> Self {
        let contest = Contest::new(analysis);
        let hypothesis = task.hypothesis();
        Self { analysis, hypothesis, done, outcome: contest.follow(hypothesis), contest, task }
    }

    /// Where the hypothesis is tested: where its search leads or, with no lead, where it would have to show.
    pub(super) fn scope(&self) -> Vec<&'a str> {
        if let Outcome::Leads { own, .. } | Outcome::FallsShort(own) = self.outcome {
            return vec![&own.evidence[0].component];
        }
        if let Some(component) = self.hypothesis.and_then(|hypothesis| hypothesis.component.as_deref()) {
            return vec![component];
        }
        let causes = self.contest.sides.iter().map(|side| side.component.as_str());
        let paths = self.contest.sides.iter().flat_map(|side| &side.path).map(String::as_str);
        let alerting =
            self.analysis.anomaly().affected_component.as_deref().filter(|name| self.analysis.has_component(name));
        let mut scope = distinct(causes.chain(alerting).chain(paths));
        if scope.is_empty() {
            scope.extend(self.analysis.components.iter().map(String::as_str).take(NEIGHBOURS));
        }
        scope.truncate(NEIGHBOURS);
        // A change to what the cause calls is as suspect as one to the cause itself.
        if self.hypothesis.is_some_and(|hypothesis| hypothesis.changes) {
            scope.extend(self.contest.sides.iter().flat_map(|side| self.callees(side)));
        }
        distinct(scope)
    }

    pub(super) fn callees(&self, cause: &Candidate) -> Vec<&'a str> {
        let graph = &self.analysis.graph;
        graph
            .callees(&cause.component)
            .filter(|callee| !graph.is_assumed(&cause.component, callee))
            .take(NEIGHBOURS)
            .collect()
    }

    pub(super) fn plan(&self) -> Plan {
        let mut next = PlanBuilder { done: self.done, subtasks: Vec::new() };
        if self.done.iter().all(|step| step.looks().next().is_some()) {
            let looks = self.next_looks();
            if !looks.is_empty() {
                for (look, component) in looks {
                    next.ask(closer_look(look, component), None);
                }
                return Plan::new(next.subtasks).and_plan_again();
            }
            for component in self.scope() {
                next.ask(self.first_look(component), None);
            }
            return Plan::new(next.subtasks).and_plan_again();
        }
        let Outcome::Leads { cause, .. } = self.outcome else { return Plan::default() };
        let previous = Some(next.ask(self.inspect(&cause.component), None));
        let witnesses = cause.evidence.iter().map(|finding| finding.component.as_str());
        let others = self.contest.sides.iter().copied().chain(self.contest.other_fault());
        let others = others.map(|other| other.evidence[0].component.as_str());
        for component in witnesses.chain(cause.path.last().map(String::as_str)).chain(others) {
            next.ask(self.inspect(component), None);
        }
        // A symptom is the cause only if it is not passed up from below.
        let lead = &cause.evidence[0];
        let component = &cause.component;
        let check = |callee: &str| Probe::Metrics { component: callee.into(), signals: vec![lead.signal] };
        let probes: Vec<Probe> = self.callees(cause).into_iter().map(check).collect();
        if lead.signal.is_symptom() && !probes.is_empty() {
            let text = format!("Did {} change on what {component} calls?", lead.signal.noun());
            next.ask(Question { text, probes }, previous);
        }
        Plan::new(next.subtasks)
    }

    /// The most valuable open looks that the fork has not taken. A server that did not answer is not asked again.
    fn next_looks(&self) -> Vec<(Look, &'a str)> {
        let taken: Vec<(Look, &str)> = self.done.iter().flat_map(Step::looks).collect();
        let closer = &self.analysis.telemetry.closer;
        let failed: Vec<Look> =
            taken.iter().filter(|(look, name)| closer.given(*look, name).is_none()).map(|(look, _)| *look).collect();
        let mut open = self.contest.open_looks(self.hypothesis, self.task.fork);
        open.retain(|asked| !taken.contains(asked) && !failed.contains(&asked.0));
        open.truncate(self.task.looks_left.min(LOOKS_A_ROUND));
        open
    }

    fn first_look(&self, component: &str) -> Question {
        self.hypothesis.map_or_else(|| self.inspect(component), |hypothesis| self.test(hypothesis, component))
    }

    /// Whether everything on a component was read. Without that, a symptom could pass for the cause.
    pub(super) fn has_inspected(&self, component: &str) -> bool {
        let probes = self.inspect(component).probes;
        self.done.iter().any(|step| step.subtask.probes == probes)
    }

    fn test(&self, hypothesis: &Hypothesis, component: &str) -> Question {
        let component = component.to_owned();
        let signals = hypothesis.signals.clone();
        let mut subjects: Vec<&str> = signals.iter().map(|signal| signal.noun()).collect();
        let mut probes = Vec::new();
        if !signals.is_empty() {
            probes.push(Probe::Metrics { component: component.clone(), signals: signals.clone() });
            if self.analysis.has_objects(&component) && self.rests_on_objects(hypothesis) {
                probes.push(Probe::Objects { component: component.clone() });
            }
            let is_traceable = signals.contains(&Signal::Latency) || signals.contains(&Signal::Errors);
            if is_traceable && self.analysis.telemetry.spans.contains_key(&component) {
                probes.push(Probe::Traces { component: component.clone(), signals: signals.clone() });
            }
            if self.analysis.telemetry.logs.contains_key(&component) {
                probes.push(Probe::Logs { component: component.clone(), signals });
            }
        }
        if hypothesis.changes {
            subjects.push("deploys");
            probes.push(Probe::Changes { component: component.clone() });
        }
        Question { text: format!("What is known of {} on {component}?", listed(subjects)), probes }
    }

    /// Objects show what cannot run, and whatever else a search has found in them.
    fn rests_on_objects(&self, hypothesis: &Hypothesis) -> bool {
        match self.outcome {
            Outcome::Leads { own, .. } | Outcome::FallsShort(own) => own.evidence[0].fault().is_some(),
            Outcome::Nothing => hypothesis.signals.contains(&Signal::Restarts),
        }
    }

    /// Everything on one component. It is the same for every fork, so they share it and agree on the kind of fault.
    fn inspect(&self, name: &str) -> Question {
        let telemetry = &self.analysis.telemetry;
        let component = || name.to_owned();
        let probes = [
            Some(Probe::Metrics { component: component(), signals: Vec::new() }),
            self.analysis.has_objects(name).then(|| Probe::Objects { component: component() }),
            telemetry.logs.contains_key(name).then(|| Probe::Logs { component: component(), signals: Vec::new() }),
            telemetry.spans.contains_key(name).then(|| Probe::Traces { component: component(), signals: Vec::new() }),
            self.analysis.knows_changes().then(|| Probe::Changes { component: component() }),
            self.analysis.graph.has(name).then(|| Probe::Calls { component: component() }),
        ];
        Question { text: format!("What happened on {name}?"), probes: probes.into_iter().flatten().collect() }
    }

    /// The results of the probes that tested the hypothesis.
    pub(super) fn tested(&self) -> impl Iterator<Item = &'a SourceRecord> + use<'a> {
        let tests: Vec<Vec<Probe>> =
            self.scope().into_iter().map(|component| self.first_look(component).probes).collect();
        self.done.iter().filter(move |step| tests.contains(&step.subtask.probes)).flat_map(|step| &step.sources)
    }
}

fn closer_look(look: Look, component: &str) -> Question {
    let text = format!("What does a closer look at {} of {component} show?", look.noun());
    Question { text, probes: vec![Probe::Closer { component: component.to_owned(), look }] }
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().filter(|name| seen.insert(*name)).collect()
}

/// What one subtask asks, and the probes that answer it.
struct Question {
    text: String,
    probes: Vec<Probe>,
}

/// A plan in the making, which asks nothing twice.
struct PlanBuilder<'a> {
    done: &'a [Step],
    subtasks: Vec<Subtask>,
}

impl PlanBuilder<'_> {
    fn ask(&mut self, Question { text, probes }: Question, after: Option<u32>) -> u32 {
        let mut asked = self.done.iter().map(|step| &step.subtask).chain(&self.subtasks);
        if let Some(same) = asked.find(|subtask| subtask.probes == probes) {
            return same.id;
        }
        let id = (self.done.len() + self.subtasks.len() + 1) as u32;
        self.subtasks.push(Subtask::new(id, text, probes).after(after));
        id
    }
}
