//! The offline reasoner, with a test's own behaviour put in front of it or behind it.

use std::sync::Arc;

use forkdx::{
    Config, Engine, Finding, FolderSource, OfflineReasoner, Plan, Reasoner, ReasonerError, Report, Research, Step,
    Synthesis, Task, async_trait, run_cycle,
};
use futures::{FutureExt, future::BoxFuture};

use crate::fixtures::demo;

type Start = dyn Fn(Task) -> BoxFuture<'static, Result<(), ReasonerError>> + Send + Sync;
type Edit<T> = dyn Fn(&mut T, &[Step]) + Send + Sync;
type Hook<T> = dyn Fn(&T) + Send + Sync;

#[derive(Default)]
pub(crate) struct Scripted {
    start: Option<Box<Start>>,
    plan: Option<Box<Edit<Plan>>>,
    research: Option<Box<Hook<Research>>>,
    synthesis: Option<Box<Edit<Synthesis>>>,
}

impl Scripted {
    /// Runs at the start of each attempt of each fork.
    pub(crate) fn on_start<F: Future<Output = Result<(), ReasonerError>> + Send + 'static>(
        start: impl Fn(Task) -> F + Send + Sync + 'static,
    ) -> Self {
        Self { start: Some(Box::new(move |task| start(task).boxed())), ..Self::default() }
    }

    pub(crate) fn on_plan(self, edit: impl Fn(&mut Plan, &[Step]) + Send + Sync + 'static) -> Self {
        Self { plan: Some(Box::new(edit)), ..self }
    }

    pub(crate) fn on_research(self, hook: impl Fn(&Research) + Send + Sync + 'static) -> Self {
        Self { research: Some(Box::new(hook)), ..self }
    }

    pub(crate) fn on_synthesis(self, edit: impl Fn(&mut Synthesis, &[Step]) + Send + Sync + 'static) -> Self {
        Self { synthesis: Some(Box::new(edit)), ..self }
    }

    pub(crate) fn engine(self, config: Config) -> Engine {
        Engine::new(config).unwrap().with_reasoner(Arc::new(self))
    }

    /// Diagnoses the demo with a clear cause.
    pub(crate) async fn diagnose(self, config: Config) -> Report {
        run_cycle(&self.engine(config), &FolderSource::new(demo("clear-cause"))).await.unwrap()
    }
}

#[async_trait]
impl Reasoner for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    async fn plan(&self, task: &Task, done: &[Step]) -> Result<Plan, ReasonerError> {
        if let Some(start) = self.start.as_ref().filter(|_| done.is_empty()) {
            start(task.clone()).await?;
        }
        let mut plan = OfflineReasoner::new().plan(task, done).await?;
        self.plan.iter().for_each(|edit| edit(&mut plan, done));
        Ok(plan)
    }

    async fn research(&self, request: &Research) -> Result<Finding, ReasonerError> {
        self.research.iter().for_each(|hook| hook(request));
        OfflineReasoner::new().research(request).await
    }

    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError> {
        let mut synthesis = OfflineReasoner::new().synthesize(task, done).await?;
        self.synthesis.iter().for_each(|edit| edit(&mut synthesis, done));
        Ok(synthesis)
    }
}
