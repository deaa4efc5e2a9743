//! The rounds of one fork: plan, run the plan's waves, and at last synthesize.

use jiff::Timestamp;
use serde_json::json;

use super::{
    ledger::Ledger,
    progress::{CurrentPlan, ForkResult, Progress},
    shared::Executor,
    verdict,
    wave::Tasks,
};
use crate::{
    config::Hypothesis,
    reasoner::{Plan, ReasonerError, Synthesis, Task, Verdict, dag},
    record::StepKind,
};

impl Executor {
    pub(crate) async fn run(
        &self,
        task: &Task,
        ledger: &Ledger,
        progress: &mut Progress,
    ) -> Result<ForkResult, ReasonerError> {
        while !progress.planned_all {
            let seen = self.task_after(task, ledger, progress).await;
            let current = self.current_plan(&seen, ledger, progress).await?;
            self.carry_out(&current, Tasks { first: task, seen: &seen }, ledger, progress).await?;
            progress.current = None;
            progress.planned_all = !self.plans_again(&current.plan, progress);
        }
        let seen = self.task_after(task, ledger, progress).await;
        let synthesis = self.synthesize(&seen, ledger, progress).await?;
        Ok(verdict::judge(&seen, synthesis, std::mem::take(progress)))
    }

    /// The plan that an earlier attempt left unfinished, or else a new one.
    async fn current_plan(
        &self,
        task: &Task,
        ledger: &Ledger,
        progress: &mut Progress,
    ) -> Result<CurrentPlan, ReasonerError> {
        if let Some(unfinished) = &progress.current {
            return Ok(unfinished.clone());
        }
        let plan = self.plan(task, ledger, progress).await?;
        let current = CurrentPlan { plan, earlier_steps: progress.steps.len() };
        progress.current = Some(current.clone());
        progress.rounds += 1;
        Ok(current)
    }

    async fn plan(&self, task: &Task, ledger: &Ledger, progress: &mut Progress) -> Result<Plan, ReasonerError> {
        // A plan is of use only if one of its subtasks can run too.
        if ledger.room() < 2 {
            progress.not_run.push(if progress.rounds == 0 { "The plan" } else { "A further plan" }.into());
            return Ok(Plan::default());
        }
        let began = Timestamp::now();
        let task = self.metered(task, ledger);
        let plan = self.charged("plan", ledger, &task.meter, self.reasoner.plan(&task, &progress.steps)).await?;
        ledger.trace(StepKind::Note, "plan", began, json!({ "round": progress.rounds + 1, "subtasks": plan.subtasks }));
        tracing::debug!(round = progress.rounds + 1, subtasks = plan.subtasks.len(), "planned");
        Ok(plan)
    }

    async fn carry_out(
        &self,
        current: &CurrentPlan,
        tasks: Tasks<'_>,
        ledger: &Ledger,
        progress: &mut Progress,
    ) -> Result<(), ReasonerError> {
        let earlier_ids = progress.steps[..current.earlier_steps].iter().map(|step| step.subtask.id);
        let waves = dag::waves(&current.plan, earlier_ids)
            .map_err(|error| ReasonerError::permanent(format!("the plan was rejected: {error}")))?;
        for mut wave in waves {
            wave.retain(|subtask| !progress.has_settled(subtask));
            self.wave(tasks, &wave, ledger, progress).await?;
        }
        Ok(())
    }

    fn plans_again(&self, last: &Plan, progress: &Progress) -> bool {
        let wants_to = last.plan_again && !last.subtasks.is_empty();
        let has_budget = progress.not_run.is_empty();
        wants_to && has_budget && progress.rounds < self.config.planning_rounds()
    }

    async fn synthesize(&self, task: &Task, ledger: &Ledger, progress: &Progress) -> Result<Synthesis, ReasonerError> {
        if progress.steps.is_empty() && !progress.not_run.is_empty() {
            return Ok(Synthesis::new(
                Verdict::Inconclusive,
                "The budget ran out before anything was found.",
                Vec::new(),
            ));
        }
        let task = self.metered(task, ledger);
        self.charged("synthesize", ledger, &task.meter, self.reasoner.synthesize(&task, &progress.steps)).await
    }

    pub(crate) async fn hypothesize(&self, task: &Task, ledger: &Ledger) -> Result<Vec<Hypothesis>, ReasonerError> {
        if ledger.room() == 0 {
            return Err(ReasonerError::permanent("the budget has no room for it"));
        }
        let task = self.metered(task, ledger);
        let call = self.reasoner.hypothesize(&task, self.config.agent_diagnostic_forks);
        self.charged("hypothesize", ledger, &task.meter, call).await
    }

    /// The task with a meter for one call, which allows the tokens that the ledger has left.
    fn metered(&self, task: &Task, ledger: &Ledger) -> Task {
        task.metered(self.meter.child(ledger.left().tokens))
    }
}
