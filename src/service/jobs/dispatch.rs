//! Tells what no cycle has: an alert that is overdue or matches no target, what a silence has held, and a receiver that
//! fails. It reads no source and diagnoses nothing, so neither can hold it up.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use anyhow::{Result, bail};
use jiff::{SignedDuration, Timestamp};

use crate::{
    diagnosis::without_cause,
    incident::{Memory, Trouble},
    record::{IncidentKind, NO_TARGET, Outcome, Report, Severity},
    service::state::Service,
    store::Failing,
    text::{clip, some_of},
};

const POLL: Duration = Duration::from_secs(1);
/// A cycle has this long to tell an alert with its cause. That leaves time for a delivery within 15 s.
const CYCLES_TURN: SignedDuration = SignedDuration::from_secs(7);
/// The incidents of no target move on this often.
const OWN_INTERVAL: SignedDuration = SignedDuration::from_secs(5);
/// A receiver that has not taken a message for this long is failing. One that refuses it is so at once.
const PATIENCE: SignedDuration = SignedDuration::from_secs(30);
const TRIES: usize = 5;
/// News of a failing receiver names this many of the incidents that it has missed.
const NAMED_INCIDENTS: usize = 3;

/// What one round leaves for the next.
#[derive(Default)]
pub(crate) struct Rounds {
    /// The ids of the silences in force. `None` before the first round, since one may have ended during a stop.
    silences: Option<BTreeSet<String>>,
    own_round_at: Timestamp,
}

pub(crate) async fn run(service: Arc<Service>) -> Result<()> {
    let mut rounds = Rounds::default();
    while service.rest(POLL).await {
        if let Err(error) = service.dispatch(&mut rounds).await {
            tracing::error!(error = %format!("{error:#}"), "cannot tell what is overdue");
        }
    }
    Ok(())
}

impl Service {
    pub(crate) async fn dispatch(&self, rounds: &mut Rounds) -> Result<()> {
        let now = self.now();
        let overdue = self.store.targets_with_unread(now - CYCLES_TURN).await?;
        let mut targets = BTreeSet::from_iter(overdue.clone());
        let silences: BTreeSet<String> =
            self.store.silences(now).await?.into_iter().map(|silence| silence.id).collect();
        if rounds.silences.as_ref().is_none_or(|before| !before.is_subset(&silences)) {
            targets.extend(self.store.open_targets().await?);
        }
        if now.duration_since(rounds.own_round_at).abs() >= OWN_INTERVAL {
            targets.insert(NO_TARGET.to_owned());
            rounds.own_round_at = now;
        }
        // Trouble with one target must not keep the others' alerts back.
        let mut result = Ok(());
        for target in targets {
            result = result.and(self.tell_without_a_cycle(&target, overdue.contains(&target)).await);
        }
        result.inspect(|()| rounds.silences = Some(silences))
    }

    async fn tell_without_a_cycle(&self, target: &str, is_overdue: bool) -> Result<()> {
        for _ in 0..TRIES {
            let now = self.now();
            let (before, mut memory) = self.recall(target, now).await?;
            if target == NO_TARGET {
                self.follow_no_target(&mut memory, now).await?;
            } else if is_overdue {
                memory.take_alerts_unseen("its diagnosis is not ready yet", now);
            }
            if self.commit(&before, &mut memory, None, now).await? {
                return Ok(());
            }
        }
        bail!("cycles kept changing {target}")
    }

    async fn follow_no_target(&self, memory: &mut Memory, now: Timestamp) -> Result<()> {
        memory.take_alerts_unseen("it matches no target, so there is no data to diagnose it from", now);
        memory.follow_alerts_alone(now);
        let failing = self.failing_receivers(now).await?;
        memory.keep_troubles(
            IncidentKind::Undelivered,
            failing.into_iter().map(trouble_of).collect(),
            &self.config,
            now,
        );
        Ok(())
    }

    pub(crate) async fn failing_receivers(&self, now: Timestamp) -> Result<Vec<Failing>> {
        self.store.failing(now - PATIENCE).await
    }
}

/// It grows worse with each further incident that the receiver misses.
fn trouble_of(Failing { receiver, error, mut incidents }: Failing) -> Trouble {
    incidents.retain(|incident| incident.kind != IncidentKind::Undelivered);
    let titles = incidents
        .iter()
        .map(|incident| format!("\"{}\" ({})", clip(&incident.summary, 120), incident.severity.as_str()));
    let mut reason = format!("messages do not reach {receiver}: {}", clip(error.trim_end_matches('.'), 120));
    if !incidents.is_empty() {
        reason += &format!(". It has missed news of {}", some_of(&Vec::from_iter(titles), NAMED_INCIDENTS));
    }
    let mut report = without_cause(Report::begin("offline"), Outcome::Inconclusive, reason);
    report.severity = Severity::Medium;
    Trouble { key: receiver, degree: 1 + incidents.len(), report }
}
