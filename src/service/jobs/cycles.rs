//! Runs a target's cycles: from the store, through the diagnosis, and back.

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, atomic::Ordering::SeqCst},
    time::Duration,
};

use anyhow::Result;
use async_trait::async_trait;
use futures::FutureExt;
use jiff::Timestamp;
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};
use tracing::Instrument;

use crate::{
    config::Config,
    cycle::{CRASHED, advance_safely},
    incident::{Memory, Staleness},
    record::{IncidentKind, LastReading, TargetState, Telemetry, name_of},
    service::{state::Service, target::Watched},
    source::{Past, Source, SourceError},
};

const READ_TIME: Duration = Duration::from_secs(300);
/// A source that fails this quickly is read again after this long before it counts as blind: a file may be half
/// written, or a server restarting.
const SECOND_LOOK: Duration = Duration::from_secs(2);
/// After the store has failed, a request is tried again this soon, since an alert must not wait for the next tick.
const STORE_RETRY: Duration = Duration::from_secs(5);
/// How many cycles one request gets, if each must be run again.
const TRIES: usize = 3;

#[derive(PartialEq)]
enum CycleEnd {
    Stored,
    /// The source deserves a second look, or an operator's step or another replica's cycle overtook this one.
    RunAgain,
}

impl Service {
    /// Requests that come while a cycle runs are left to its job, which serves them all with one more.
    pub(crate) async fn run_cycles(self: &Arc<Self>, name: &str, mut due: i64) {
        let Some(target) = self.targets.get(name) else { return };
        let Some(mut turn) = target.take_turn(due) else { return };
        while self.rest(self.wait_until(due)).await {
            let began = Instant::now();
            if let Err(error) = self.serve_request(target, due).instrument(tracing::error_span!("target", name)).await {
                self.metrics.cycle(name, "error", began.elapsed());
                tracing::error!(target = name, error = %format!("{error:#}"), "the cycle could not be stored");
                self.rest(STORE_RETRY).await;
                continue;
            }
            let Some(later) = turn.end_or_next(due) else { return };
            due = later;
        }
        // This replica is stopping, so the request goes back to the queue.
        self.wake(name).await;
    }

    pub(crate) async fn serve_request(self: &Arc<Self>, target: &Watched, due: i64) -> Result<()> {
        if !self.store.begin_cycle(&target.config.name, due, self.now()).await? {
            return Ok(());
        }
        for _ in 0..TRIES {
            if self.cycle(target).await? == CycleEnd::Stored {
                break;
            }
        }
        Ok(())
    }

    /// The store is read after the source, so that what is told while a slow source answers does not undo the cycle.
    async fn cycle(self: &Arc<Self>, target: &Watched) -> Result<CycleEnd> {
        let began = Instant::now();
        let name = &target.config.name;
        if target.config.prometheus.is_some() {
            target.source.attend_to(&self.recall(name, self.now()).await?.1.components_in_trouble());
        }
        let source = AlreadyRead { read: Mutex::new(Some(self.read(target).await?)), source: &*target.source };

        let now = self.now();
        let (before, mut memory) = self.recall(name, now).await?;
        let mut history = target.history.lock().await;
        memory.history = std::mem::take(&mut history);
        memory.staleness = Staleness::of(&target.config);
        let reading = advance_safely(&target.offline, &source, &mut memory, now).await.reading;
        *history = std::mem::take(&mut memory.history);

        let sees_all = reading.as_ref().is_ok_and(|reading| reading.telemetry.lost_sources.is_empty());
        if target.saw_all.swap(sees_all, SeqCst) && !sees_all && began.elapsed() < SECOND_LOOK {
            self.rest(SECOND_LOOK).await;
            return Ok(CycleEnd::RunAgain);
        }
        let (coverage, is_blind) = match &reading {
            Ok(reading) => (LastReading::of(&reading.telemetry, &reading.sights), !reading.lapses.is_empty()),
            Err(error) => (LastReading::of_nothing(self.redactor.mask(&error.to_string())), true),
        };

        let follow_up = reading.ok().map(|reading| target.follow_up.plan(&mut memory, reading, &self.config, now));
        if !self.commit(&before, &mut memory, None, now).await? {
            return Ok(CycleEnd::RunAgain);
        }
        if let Some(follow_up) = follow_up {
            self.start_follow_up(name, follow_up);
        }

        let state = match state_of(&memory) {
            TargetState::Healthy if !coverage.blind_spots.is_empty() => TargetState::Blind,
            _ if is_blind => TargetState::Blind,
            state => state,
        };
        self.store.end_cycle(name, state, &coverage, now).await?;
        self.metrics.cycle(name, &name_of(state), began.elapsed());
        Ok(CycleEnd::Stored)
    }

    /// A target's telemetry, with the changes that were posted for it. The outer error is the store's.
    async fn read(&self, target: &Watched) -> Result<Result<Telemetry, SourceError>> {
        let reading = AssertUnwindSafe(target.source.read(&target.offline.config)).catch_unwind();
        let mut read = match timeout(READ_TIME, reading).await {
            Ok(Ok(read)) => read,
            Ok(Err(_)) => Err(SourceError::Blind(CRASHED.into())),
            Err(_) => Err(SourceError::Blind("the source did not answer in time".into())),
        };
        let changes = self.store.changes(&target.config.name).await?;
        if let Ok(telemetry) = &mut read
            && !changes.is_empty()
        {
            telemetry.changes.get_or_insert_default().extend(changes);
        }
        Ok(read)
    }

    /// It is a second at most, since the request may have come from a replica whose clock is ahead.
    fn wait_until(&self, due: i64) -> Duration {
        let milliseconds = due - self.now().as_millisecond();
        Duration::from_millis(milliseconds.clamp(0, 1000) as u64)
    }
}

fn state_of(memory: &Memory) -> TargetState {
    let open: Vec<_> = memory.incidents.iter().filter(|incident| incident.is_open()).collect();
    if open.is_empty() {
        TargetState::Healthy
    } else if open.iter().any(|incident| incident.kind == IncidentKind::Blind) {
        TargetState::Blind
    } else {
        TargetState::Incident
    }
}

/// Hands one reading to a cycle, without a copy.
struct AlreadyRead<'a> {
    read: Mutex<Option<Result<Telemetry, SourceError>>>,
    source: &'a dyn Source,
}

#[async_trait]
impl Source for AlreadyRead<'_> {
    fn entries_at(&self, moment: Timestamp) -> Option<Box<dyn Source>> {
        self.source.entries_at(moment)
    }

    async fn read(&self, _: &Config) -> Result<Telemetry, SourceError> {
        self.read.lock().await.take().expect("a cycle reads its source once")
    }

    fn past(&self) -> Option<&dyn Past> {
        self.source.past()
    }
}
