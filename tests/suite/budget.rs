//! Budgets stop the DAG, and leave a partial, verified report.

use std::{sync::Arc, time::Duration};

use forkdx::{
    Answer, AnswerVerdict, Board, Config, Engine, Finding, OfflineReasoner, Outcome, Plan, Reasoner, ReasonerError,
    Research, Step, Synthesis, Task, ask, async_trait,
};

use crate::{
    fixtures::{assert_has, config},
    scripted::Scripted,
};

/// Three subtasks in one wave, and a fourth that waits for the third.
const QUESTION: &str = "what causes consumer lag? why is DNS slow? what is a cache stampede, and how do I prevent it?";

/// Each call costs 100 tokens, and research on DNS takes a minute.
struct Costly;

#[async_trait]
impl Reasoner for Costly {
    fn name(&self) -> &str {
        "costly"
    }

    async fn plan(&self, task: &Task, done: &[Step]) -> Result<Plan, ReasonerError> {
        task.meter().record(60, 40);
        OfflineReasoner::new().plan(task, done).await
    }

    async fn research(&self, request: &Research) -> Result<Finding, ReasonerError> {
        request.meter.record(60, 40);
        tokio::time::sleep(Duration::from_secs(if request.question.contains("DNS") { 60 } else { 1 })).await;
        OfflineReasoner::new().research(request).await
    }

    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError> {
        task.meter().record(60, 40);
        OfflineReasoner::new().synthesize(task, done).await
    }
}

async fn within(limit: fn(&mut Config)) -> Answer {
    let mut config = Config::default();
    limit(&mut config);
    let answer =
        ask(&Engine::new(config).unwrap().with_reasoner(Arc::new(Costly)), QUESTION, &mut Board::default()).await;
    assert!(answer.verification.ok);
    answer
}

#[tokio::test(start_paused = true)]
async fn a_budget_that_runs_out_mid_wave_keeps_the_first_subtasks_and_lists_the_rest() {
    assert_eq!(within(|_| {}).await.usage.llm_calls, 6);
    for answer in
        [within(|config| config.budget.calls = Some(4)).await, within(|config| config.budget.tokens = Some(450)).await]
    {
        assert_eq!((answer.verdict, answer.usage.llm_calls, answer.usage.tokens), (AnswerVerdict::Partial, 4, 400));
        assert_eq!(answer.not_run, ["what is a cache stampede", "what is a cache stampede how do I prevent it?"]);
        assert_has(&answer.to_text(), "[r2:d1]");
    }
}

#[tokio::test(start_paused = true)]
async fn a_time_limit_cuts_the_slow_subtask_and_keeps_the_finished_ones() {
    let began = tokio::time::Instant::now();
    let answer = within(|config| config.budget.seconds = Some(10.0)).await;
    assert_eq!((began.elapsed().as_secs(), answer.verdict), (10, AnswerVerdict::Partial));
    assert_eq!((answer.not_run.len(), &*answer.not_run[0]), (2, "why is DNS slow"));
    assert_has(&answer.to_text(), "[r3:d1]");
}

#[tokio::test]
async fn forks_get_fair_shares_and_no_budget_yields_a_symptom_as_the_cause() {
    for calls in 0..36 {
        let mut config = config(4);
        config.budget.calls = Some(calls);
        let report = Scripted::default().diagnose(config).await;
        assert!(report.verification.ok && report.usage.llm_calls <= calls, "{calls}");
        assert!(report.forks.iter().all(|fork| fork.usage.calls <= calls.div_ceil(4)), "{calls}");
        match report.outcome {
            Outcome::Diagnosed => assert_eq!(report.headline(), "CPU saturation on thumbnailer"),
            _ => assert!(calls < 17 && report.to_text().contains("no budget left"), "{calls}"),
        }
    }
}
