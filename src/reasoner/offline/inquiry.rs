//! Chooses a fork's probes: first those that test its hypothesis, then those that follow the lead to a cause.

use crate::{
    config::Hypothesis,
    detect::{Baseline, cause_among},
    reasoner::{Plan, Step, Subtask},
    record::{Probe, ProbeStatus, Shift, Signal, SourceRecord, listed},
};

/// How many of a suspect's victims, and of its callees, are looked at.
const NEIGHBOURS: usize = 3;

pub(super) struct Inquiry<'a> {
    pub(super) baseline: &'a Baseline,
    pub(super) hypothesis: Option<&'a Hypothesis>,
    pub(super) done: &'a [Step],
    /// The suspects that could be the cause, the likeliest first.
    pub(super) contenders: Vec<&'a str>,
    /// Those that suffer from a contender.
    victims: Vec<&'a str>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(baseline: &'a Baseline, hypothesis: Option<&'a Hypothesis>, done: &'a [Step]) -> Self {
        let contenders: Vec<&str> =
            baseline.contenders().into_iter().map(|suspect| suspect.component.as_str()).collect();
        let explained = baseline.ranking.iter().filter(|suspect| suspect.explained_by.is_some());
        let suffers =
            |name: &&str| !contenders.contains(name) && baseline.trail(name).iter().any(|hop| contenders.contains(hop));
        let victims = explained.map(|suspect| suspect.component.as_str()).filter(suffers).take(NEIGHBOURS).collect();
        Self { baseline, hypothesis, done, contenders, victims }
    }

    /// Where a hypothesis must show if it is true. If nothing moved at all, that is where the alert fired.
    pub(super) fn scope(&self) -> Vec<&'a str> {
        if !self.contenders.is_empty() {
            return [&self.contenders[..], &self.victims[..]].concat();
        }
        let alerting =
            self.baseline.anomaly().affected_component.as_deref().filter(|name| self.baseline.has_component(name));
        let first = self.baseline.ranking.iter().map(|suspect| suspect.component.as_str()).take(NEIGHBOURS);
        alerting.map_or_else(|| first.collect(), |name| vec![name])
    }

    /// The contenders are tested first, and their victims only if that gives no lead.
    pub(super) fn plan(&self) -> Plan {
        let mut next = Questions { done: self.done, subtasks: Vec::new() };
        let Some(path) = self.path() else {
            let first = self.done.is_empty() && !self.contenders.is_empty();
            for component in if first { self.contenders.clone() } else { self.scope() } {
                next.ask(self.first_look(component), None);
            }
            return Plan::new(next.subtasks).and_plan_again();
        };
        let suspect = path[path.len() - 1];
        let previous = Some(next.ask(self.inspect(suspect), None));
        next.ask(self.inspect(path[0]), None);
        if let Some(victim) = self.victim_of(suspect) {
            next.ask(self.inspect(victim), None);
        }
        // A symptom is the cause only if it is not passed up from below.
        if let Some(symptom) =
            self.expected_cause(suspect).map(|shift| shift.signal).filter(|signal| signal.is_symptom())
        {
            let callees = self.baseline.graph.callees(suspect).take(NEIGHBOURS);
            let probes: Vec<Probe> =
                callees.map(|callee| Probe::Metrics { component: callee.into(), signals: vec![symptom] }).collect();
            if !probes.is_empty() {
                next.ask((format!("Did {} change on what {suspect} calls?", symptom.noun()), probes), previous);
            }
        }
        Plan::new(next.subtasks)
    }

    fn first_look(&self, component: &str) -> (String, Vec<Probe>) {
        self.hypothesis.map_or_else(|| self.inspect(component), |hypothesis| self.test(hypothesis, component))
    }

    /// Whether everything on a component was read. Without that, a symptom could pass for the cause.
    pub(super) fn has_inspected(&self, component: &str) -> bool {
        let (_, probes) = self.inspect(component);
        self.done.iter().any(|step| step.subtask.probes == probes)
    }

    fn test(&self, hypothesis: &Hypothesis, component: &str) -> (String, Vec<Probe>) {
        let (component, signals) = (component.to_owned(), hypothesis.signals.clone());
        let mut subjects: Vec<&str> = signals.iter().map(|signal| signal.noun()).collect();
        let mut probes = Vec::new();
        if !signals.is_empty() {
            probes.push(Probe::Metrics { component: component.clone(), signals: signals.clone() });
            let is_traceable = signals.contains(&Signal::Latency) || signals.contains(&Signal::Errors);
            if is_traceable && self.baseline.telemetry.spans.contains_key(&component) {
                probes.push(Probe::Traces { component: component.clone(), signals: signals.clone() });
            }
            if self.baseline.telemetry.logs.contains_key(&component) {
                probes.push(Probe::Logs { component: component.clone(), signals });
            }
        }
        if hypothesis.changes {
            subjects.push("deploys");
            probes.push(Probe::Changes { component: component.clone() });
        }
        (format!("What is known of {} on {component}?", listed(subjects)), probes)
    }

    /// Everything on one component. It is the same for every fork, so they share it and agree on the kind of fault.
    fn inspect(&self, name: &str) -> (String, Vec<Probe>) {
        let (telemetry, component) = (&self.baseline.telemetry, || name.to_owned());
        let probes = [
            Some(Probe::Metrics { component: component(), signals: Vec::new() }),
            telemetry.logs.contains_key(name).then(|| Probe::Logs { component: component(), signals: Vec::new() }),
            telemetry.spans.contains_key(name).then(|| Probe::Traces { component: component(), signals: Vec::new() }),
            telemetry.changes.is_some().then(|| Probe::Changes { component: component() }),
            self.baseline.graph.has(name).then(|| Probe::Calls { component: component() }),
        ];
        (format!("What happened on {name}?"), probes.into_iter().flatten().collect())
    }

    fn expected_cause(&self, component: &str) -> Option<&'a Shift> {
        cause_among(&self.baseline.moved(component).collect::<Vec<_>>())
    }

    /// The results of the probes that tested the hypothesis.
    pub(super) fn tested(&self) -> impl Iterator<Item = &'a SourceRecord> + use<'a> {
        let tests: Vec<Vec<Probe>> = self.scope().into_iter().map(|component| self.first_look(component).1).collect();
        self.done.iter().filter(move |step| tests.contains(&step.subtask.probes)).flat_map(|step| &step.sources)
    }

    /// From where the hypothesis showed to the contender behind it. `None` if it showed nowhere.
    pub(super) fn path(&self) -> Option<Vec<&'a str>> {
        let shows_on = |name: &&str| {
            self.tested().map(|source| &source.document).any(|document| {
                document.status == ProbeStatus::Found
                    && document.component.as_deref() == Some(name)
                    && document.independent_signal().is_some()
            })
        };
        // Of two contenders, a fork takes the one that its hypothesis fits, so that each has its case made.
        let fits = |name: &&str| {
            let cause = self.expected_cause(name);
            self.hypothesis.zip(cause).is_some_and(|(hypothesis, cause)| hypothesis.signals.contains(&cause.signal))
        };
        let lead = self
            .contenders
            .iter()
            .copied()
            .filter(shows_on)
            .find(fits)
            .or_else(|| self.scope().into_iter().find(shows_on))?;
        let mut trail = self.baseline.trail(lead);
        trail.truncate(trail.iter().position(|hop| self.contenders.contains(hop))? + 1);
        Some(trail)
    }

    /// The component whose suffering best shows the fault's reach.
    pub(super) fn victim_of(&self, suspect: &str) -> Option<&'a str> {
        let alerting = self.baseline.anomaly().affected_component.as_deref();
        let explained = alerting
            .into_iter()
            .chain(self.victims.iter().copied())
            .find(|name| self.baseline.trail(name)[1..].contains(&suspect));
        // An unwatched component is known only by what its callers feel.
        explained.or_else(|| {
            let mut callers = self
                .contenders
                .iter()
                .copied()
                .filter(|name| self.baseline.graph.callees(name).any(|callee| callee == suspect));
            callers.next().filter(|_| self.baseline.shifts(suspect).is_empty())
        })
    }
}

/// A plan in the making, which asks nothing twice.
struct Questions<'a> {
    done: &'a [Step],
    subtasks: Vec<Subtask>,
}

impl Questions<'_> {
    fn ask(&mut self, (question, probes): (String, Vec<Probe>), after: Option<u32>) -> u32 {
        let mut asked = self.done.iter().map(|step| &step.subtask).chain(&self.subtasks);
        if let Some(same) = asked.find(|subtask| subtask.probes == probes) {
            return same.id;
        }
        let id = (self.done.len() + self.subtasks.len() + 1) as u32;
        self.subtasks.push(Subtask::new(id, question, probes).after(after));
        id
    }
}
