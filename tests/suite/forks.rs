//! The coordinator: concurrency, retries, deadlines and partial failure.

use std::{
    collections::HashSet,
    future::pending,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use forkdx::{
    Confidence, Config, FolderSource, ForkStatus, HypothesisMode, Outcome, ReasonerError, Report, Source, SourceError,
    Subtask, Telemetry, async_trait, run_cycle,
};
use tokio::{
    sync::{Barrier, mpsc},
    time::{Instant, sleep},
};

use crate::{
    fixtures::{assert_has, config, demo, diagnose, timeless},
    scripted::Scripted,
};

fn attempts(report: &Report) -> Vec<u32> {
    report.forks.iter().map(|fork| fork.attempts).collect()
}

#[tokio::test]
async fn one_fork_takes_the_single_path() {
    let report = diagnose(demo("clear-cause"), 1).await;
    assert_eq!((report.forks.len(), &report.forks[0].hypothesis), (1, &None));
    assert_eq!(report.claims[0].claim_id.as_str(), "c1");
    assert!(report.sources.iter().all(|source| source.source_id.as_str().starts_with('r')));
    assert_eq!(report.root_cause.unwrap().confidence, Confidence::High);
}

#[tokio::test(start_paused = true)]
async fn forks_run_at_once_with_distinct_hypotheses() {
    let barrier = Arc::new(Barrier::new(4));
    let reasoner = Scripted::on_start(move |_| {
        let barrier = barrier.clone();
        async move {
            barrier.wait().await;
            Ok(())
        }
    });
    let report = reasoner.diagnose(config(4)).await;
    assert!(report.forks.iter().all(|fork| fork.status != ForkStatus::Failed), "a fork waited at the barrier in vain");
    assert_eq!(report.forks.iter().filter_map(|fork| fork.hypothesis.as_ref()).collect::<HashSet<_>>().len(), 4);
}

#[tokio::test]
async fn the_count_is_capped_at_the_number_of_hypotheses() {
    let mut config = config(9);
    config.agent_hypothesis_mode = HypothesisMode::Static;
    let report = Scripted::default().diagnose(config).await;
    assert_eq!(report.forks.len(), 8);
    assert_has(&report.to_text(), "Forks were capped at 8");
}

#[tokio::test(start_paused = true)]
async fn one_fork_is_retried_with_backoff_while_the_others_run_once() {
    let starts = Arc::new(Mutex::new(Vec::new()));
    let seen = starts.clone();
    let reasoner = Scripted::on_start(move |task| {
        let mut starts = seen.lock().unwrap();
        starts.extend((task.fork() == 1).then(Instant::now));
        let fails = task.fork() == 1 && starts.len() < 3;
        async move { if fails { Err(ReasonerError::transient("busy")) } else { Ok(()) } }
    });
    let report = reasoner.diagnose(config(3)).await;
    assert_eq!(attempts(&report), [1, 3, 1]);
    assert_ne!(report.forks[1].status, ForkStatus::Failed);
    let waits: Vec<f64> = starts.lock().unwrap().windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect();
    assert!((1.0..2.01).contains(&waits[0]) && (2.0..4.01).contains(&waits[1]), "{waits:?}");
}

#[tokio::test(start_paused = true)]
async fn retries_end_and_a_permanent_failure_gets_none() {
    let reasoner = Scripted::on_start(|task| async move {
        match task.fork() {
            1 => Err(ReasonerError::transient("busy").retry_after(Duration::from_secs(30))),
            2 => Err(ReasonerError::permanent("bad key")),
            _ => Ok(()),
        }
    });
    let began = Instant::now();
    assert_eq!(attempts(&reasoner.diagnose(config(3)).await), [1, 3, 1]);
    assert_eq!(began.elapsed().as_secs(), 60);
}

#[tokio::test(start_paused = true)]
async fn an_error_a_time_out_and_a_panic_each_end_one_fork_alone() {
    let reasoner = Scripted::on_start(|task| async move {
        match task.fork() {
            1 => Err(ReasonerError::permanent("refused with password=hunter2")),
            2 => pending().await,
            3 => panic!("a bug"),
            _ => Ok(()),
        }
    });
    let report = reasoner.diagnose(config(4)).await;
    let errors: Vec<_> = report.forks.iter().map(|fork| fork.error.as_deref().unwrap_or("none")).collect();
    let timed_out = "timed out after 300 s; agent_fork_deadline sets this";
    assert_eq!(errors, ["none", "refused with password=[REDACTED]", timed_out, "panicked: a bug"]);
    assert_eq!((report.outcome, report.verification.ok), (Outcome::Diagnosed, true));
    assert_has(&report.to_text(), "Fork 3 failed after 1 attempt: panicked: a bug");
    assert_eq!(report.root_cause.unwrap().confidence, Confidence::Medium);
}

#[tokio::test]
async fn when_every_fork_fails_the_cycle_fails() {
    let report = Scripted::on_start(|_| async { Err(ReasonerError::permanent("bad key")) }).diagnose(config(3)).await;
    assert_eq!((report.outcome, report.forks.len()), (Outcome::Failed, 3));
    assert_eq!(report.headline(), "Could not diagnose: every fork failed: bad key");
}

#[tokio::test(start_paused = true)]
async fn dropping_a_cycle_stops_its_forks() {
    let (started, mut running) = mpsc::unbounded_channel();
    let reasoner = Scripted::on_start(move |_| {
        let (alive, stopped) = tokio::sync::oneshot::channel::<()>();
        started.send(stopped).unwrap();
        async move {
            let _alive = alive;
            pending().await
        }
    });
    let (engine, source) = (reasoner.engine(config(3)), FolderSource::new(demo("clear-cause")));
    let forks = tokio::select! {
        _ = run_cycle(&engine, &source) => panic!("the cycle ended by itself"),
        forks = async { [running.recv().await, running.recv().await, running.recv().await] } => forks,
    };
    for stopped in forks {
        let stopped = tokio::time::timeout(Duration::from_secs(1), stopped.unwrap()).await;
        assert!(stopped.is_ok(), "a fork outlived its cycle");
    }
}

#[tokio::test]
async fn a_broken_plan_is_rejected_before_anything_runs() {
    type Break = fn(&mut Vec<Subtask>);
    let cases: [(Break, &str); 3] = [
        (|subtasks| (subtasks[1].depends_on, subtasks[2].depends_on) = (vec![3], vec![2]), "in a cycle"),
        (|subtasks| subtasks[1].depends_on.push(77), "depends on 77, which does not exist"),
        (|subtasks| subtasks[2].id = 1, "used twice"),
    ];
    for (break_plan, expected) in cases {
        let reasoner = Scripted::default().on_plan(move |plan, _| {
            plan.subtasks.extend([2, 3].map(|id| Subtask::new(id, "Anything?", vec![])));
            break_plan(&mut plan.subtasks);
        });
        let report = reasoner.diagnose(config(1)).await;
        assert_has(report.forks[0].error.as_ref().unwrap(), expected);
        assert_eq!((report.usage.llm_calls, report.usage.memory.misses), (1, 0));
    }
}

struct Counted(AtomicUsize);

#[async_trait]
impl Source for Counted {
    async fn read(&self, config: &Config) -> Result<Telemetry, SourceError> {
        self.0.fetch_add(1, SeqCst);
        FolderSource::new(demo("clear-cause")).read(config).await
    }
}

#[tokio::test]
async fn three_forks_make_one_detection_and_one_report_and_research_nothing_twice() {
    let (tasks, questions) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
    let (seen, asked) = (tasks.clone(), questions.clone());
    let reasoner = Scripted::on_start(move |task| {
        seen.lock().unwrap().push(task);
        async { Ok(()) }
    });
    let reasoner = reasoner.on_research(move |request| asked.lock().unwrap().push(request.question.clone()));
    let source = Counted(AtomicUsize::new(0));
    let report = run_cycle(&reasoner.engine(config(3)), &source).await.unwrap();
    let (tasks, questions) = (tasks.lock().unwrap(), questions.lock().unwrap());
    assert_eq!((source.0.load(SeqCst), report.forks.len(), tasks.len()), (1, 3, 3));
    assert!(tasks.iter().all(|task| std::ptr::eq(task.baseline().unwrap(), tasks[0].baseline().unwrap())));
    assert_eq!(questions.iter().collect::<HashSet<_>>().len(), questions.len());
    assert_eq!(report.usage.skipped_by_memory, 2);
}

#[tokio::test(start_paused = true)]
async fn the_same_input_gives_the_same_report_whichever_fork_is_slow() {
    let mut reports = Vec::new();
    for slow in 0..4 {
        let reasoner = Scripted::on_start(move |task| async move {
            sleep(Duration::from_secs((task.fork() as u64 + slow) % 4)).await;
            Ok(())
        });
        reports.push(timeless(
            &run_cycle(&reasoner.engine(config(4)), &FolderSource::new(demo("ambiguous"))).await.unwrap(),
        ));
    }
    assert!(reports.iter().all(|report| *report == reports[0]));
}

struct Down;

#[async_trait]
impl Source for Down {
    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        Err(SourceError::Blind("the store is down".into()))
    }
}

#[tokio::test]
async fn a_blind_source_fails_the_cycle_with_its_reason() {
    let report = run_cycle(&Scripted::default().engine(config(2)), &Down).await.unwrap();
    assert_eq!((report.outcome, report.reason.as_deref()), (Outcome::Failed, Some("the store is down")));
}
