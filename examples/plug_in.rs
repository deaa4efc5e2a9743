//! A source and a reasoner of your own: `cargo run --example plug_in`.

use std::sync::Arc;

use forkdx::{
    Config, Engine, Finding, OfflineReasoner, Plan, Probe, Reasoner, ReasonerError, Research, Series, Source,
    SourceError, Step, Subtask, Synthesis, Task, Telemetry, Timestamp, async_trait, run_cycle,
};

/// Stands for a metrics store. A real source would query it here.
struct InHouseMetrics;

#[async_trait]
impl Source for InHouseMetrics {
    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        let step = |before: f64, after: f64| {
            (0..30).map(move |minute| {
                (Timestamp::constant(1_780_000_000 + minute * 60, 0), if minute < 22 { before } else { after })
            })
        };
        let mut telemetry = Telemetry::default();
        telemetry.series = vec![
            Series::new("api", "latency", step(0.12, 0.9)),
            Series::new("db", "latency", step(0.01, 0.7)),
            Series::new("db", "disk-percent", step(60.0, 99.0)),
        ];
        telemetry.calls = vec![("api".into(), "db".into())];
        Ok(telemetry)
    }
}

/// The offline reasoner with a house rule: every investigation also looks at the database.
struct AlwaysCheckTheDatabase(OfflineReasoner);

#[async_trait]
impl Reasoner for AlwaysCheckTheDatabase {
    fn name(&self) -> &str {
        "house-rules"
    }

    async fn plan(&self, task: &Task, done: &[Step]) -> Result<Plan, ReasonerError> {
        let mut plan = self.0.plan(task, done).await?;
        if !plan.plan_again {
            let id = (done.len() + plan.subtasks.len() + 1) as u32;
            let probe = Probe::Metrics { component: "db".into(), signals: Vec::new() };
            plan.subtasks.push(Subtask::new(id, "How is the database?", vec![probe]));
        }
        Ok(plan)
    }

    async fn research(&self, request: &Research) -> Result<Finding, ReasonerError> {
        self.0.research(request).await
    }

    async fn synthesize(&self, task: &Task, done: &[Step]) -> Result<Synthesis, ReasonerError> {
        self.0.synthesize(task, done).await
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let mut config = Config::default();
    config.agent_diagnostic_forks = 3;
    let engine = Engine::new(config)?.with_reasoner(Arc::new(AlwaysCheckTheDatabase(OfflineReasoner::new())));
    print!("{}", run_cycle(&engine, &InHouseMetrics).await?.to_text());
    Ok(())
}
