//! What one fork has seen: the first reading, and the closer looks that it asked for itself.

use std::{convert::Infallible, sync::Arc};

use super::{ledger::Ledger, progress::Progress, shared::Executor};
use crate::{
    cause,
    detect::Analysis,
    pool,
    reasoner::{Goal, Step, Task},
    record::Looks,
};

/// The closer looks that one fork may take, whether or not another has taken them too.
pub(super) const LOOKS_A_FORK: usize = 8;
/// The planning rounds, and the reasoner calls, that are kept for citing the verdict once the looks are done.
const KEPT_ROUNDS: u32 = 2;
const KEPT_CALLS: u64 = 10;

impl Executor {
    /// The task as it stands after what the fork has fetched so far.
    pub(super) async fn task_after(&self, task: &Task, ledger: &Ledger, progress: &Progress) -> Task {
        let Goal::Diagnose(first) = &task.goal else { return task.clone() };
        let has_room = progress.rounds + KEPT_ROUNDS < self.config.planning_rounds() && ledger.room() > KEPT_CALLS;
        let taken = progress.steps.iter().flat_map(Step::looks).count();
        Task {
            goal: Goal::Diagnose(self.analysis_after(first, &progress.steps).await),
            looks_left: if has_room { LOOKS_A_FORK.saturating_sub(taken) } else { 0 },
            ..task.clone()
        }
    }

    /// The first reading with the looks of these steps. Forks that have taken the same ones share the work.
    pub(crate) async fn analysis_after<'s>(
        &self,
        first: &Arc<Analysis>,
        steps: impl IntoIterator<Item = &'s Step>,
    ) -> Arc<Analysis> {
        let looks = looks_with_data(first, steps);
        if looks.is_empty() {
            return first.clone();
        }
        let (first, own) = (first.clone(), looks.clone());
        let weigh_again = move || {
            let mut analysis = first.with_looks(own);
            analysis.first_choice =
                cause::candidates(&first).first().map(|best| (best.component.clone(), best.anomaly_type));
            cause::candidates(&analysis);
            Ok::<_, Infallible>(Arc::new(analysis))
        };
        let Ok((analysis, _)) = self.board.analyses.get(looks, || pool::compute(weigh_again)).await;
        analysis
    }
}

fn looks_with_data<'s>(first: &Analysis, steps: impl IntoIterator<Item = &'s Step>) -> Looks {
    // A look beyond the fork's budget has no document that names its probe, though another fork may have taken it.
    let sources = steps.into_iter().flat_map(|step| &step.sources);
    let taken = sources.filter_map(|source| source.document.probe.as_ref()?.look());
    let with_data = taken.filter(|(look, component)| first.telemetry.closer.has_given(*look, component));
    with_data.map(|(look, component)| (look, component.to_owned())).collect()
}
