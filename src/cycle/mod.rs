//! One cycle: read, survey, follow each incident, diagnose. The schedule, an alert, the CLI, `eval` and `backtest` all
//! run it. They differ in what they remember from the cycle before.
//!
//! It reads only through a source.

mod recall;

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use jiff::Timestamp;
use tracing::Instrument;

use self::recall::Recall;
use crate::{
    config::{Config, Redactor},
    detect::{NO_DATA, Routine},
    diagnosis::{diagnose, without_cause},
    engine::Engine,
    incident::{MayAsk, Memory, Reading, Surveyed, Wanted, lifecycle},
    pool,
    record::{IncidentKind, Outcome, Report},
    source,
    source::{Source, SourceError},
    text::counted,
};

pub(crate) const CRASHED: &str = "the cycle crashed, which is a fault in forkdx. Its log has the details";
/// Further incidents wait for the next cycle, so that a storm does not hold up the first ones.
const DIAGNOSES_A_CYCLE: usize = 20;

/// What a cycle gives, beside what it leaves in memory.
pub(crate) struct CycleResult {
    /// What can be said of the cycle if it has no incident.
    report: Report,
    /// What it read, or why it could not.
    pub(crate) reading: Result<Arc<Reading>, SourceError>,
}

/// Diagnoses what `source` shows. Dropping the future stops every fork.
///
/// The only error is [`SourceError::BadInput`]. Any other trouble gives a report whose outcome is `failed`.
pub async fn run_cycle(engine: &Engine, source: &dyn Source) -> Result<Report, SourceError> {
    let mut memory = Memory::in_hindsight();
    let turn = advance(engine, source, &mut memory, Timestamp::now()).await;
    if let Err(error @ SourceError::BadInput(_)) = turn.reading {
        return Err(error);
    }
    let fault = memory.incidents.into_iter().find(|incident| incident.kind == IncidentKind::Fault);
    Ok(fault.map_or(turn.report, |incident| incident.report))
}

/// Brings `memory` up to date with what `source` shows at `now`.
pub(crate) async fn advance(engine: &Engine, source: &dyn Source, memory: &mut Memory, now: Timestamp) -> CycleResult {
    let mut report = Report::begin(engine.reasoner.name());
    let span = tracing::error_span!("cycle", id = report.cycle_id);
    match steps(engine, source, memory, &mut report, now).instrument(span).await {
        Ok(reading) => CycleResult { report, reading: Ok(reading) },
        Err(error) => blind(engine, error, memory, report, now),
    }
}

/// The same, for a caller that must go on. A cycle that panics is blind, so people hear of it and of any alert.
pub(crate) async fn advance_safely(
    engine: &Engine,
    source: &dyn Source,
    memory: &mut Memory,
    now: Timestamp,
) -> CycleResult {
    let before = memory.clone();
    let Ok(turn) = AssertUnwindSafe(advance(engine, source, memory, now)).catch_unwind().await else {
        *memory = before;
        let error = SourceError::Blind(CRASHED.into());
        return blind(engine, error, memory, Report::begin(engine.reasoner.name()), now);
    };
    turn
}

async fn steps(
    engine: &Engine,
    source: &dyn Source,
    memory: &mut Memory,
    report: &mut Report,
    now: Timestamp,
) -> Result<Arc<Reading>, SourceError> {
    let reading = read(engine, source, memory, report, now).await?;
    let reading = Arc::new(add_trends(engine, source, reading, memory).await);
    let own = reading.clone();
    compute(engine, memory, move |memory, config| memory.place_unseen(&own, config)).await;
    let mut found = match survey(engine, source, &reading, memory, now).await {
        Surveyed::Blind(reason) => return Err(SourceError::Blind(reason)),
        Surveyed::Calm(checked) => {
            *report = calm(report.clone(), checked);
            None
        }
        Surveyed::Trouble(found) => found,
    };
    let mut diagnoses = 0;
    for at in memory.faults_by_need() {
        let reading = reading.clone();
        let own = found.take_if(|anomaly| anomaly.incident == at).map(|anomaly| *anomaly.analysis);
        let has_time = diagnoses < DIAGNOSES_A_CYCLE;
        let follow =
            move |memory: &mut Memory, config: &Config| memory.follow(at, &reading, own, has_time, config, now);
        if let Some(analysis) = compute(engine, memory, follow).await {
            let begun = Report { cycle_id: report.cycle_id.clone(), ..Report::begin(engine.reasoner.name()) };
            lifecycle::take_report(&mut memory.incidents[at], diagnose(engine, Arc::new(analysis), begun).await);
            diagnoses += 1;
        }
    }
    let lapses = &reading.lapses;
    let lapse = || (without_cause(report.clone(), Outcome::Failed, lapses.join("; ")), lapses.len());
    memory.end_cycle((!lapses.is_empty()).then(lapse), &engine.config, now);
    Ok(reading)
}

/// Reads the source, masks its secrets, and notes in the report what it said of itself.
async fn read(
    engine: &Engine,
    source: &dyn Source,
    memory: &mut Memory,
    report: &mut Report,
    now: Timestamp,
) -> Result<Reading, SourceError> {
    let mut telemetry = source.read(&engine.config).await?;
    let take_in = move |memory: &mut Memory, config: &Config| {
        source::mask(&mut telemetry, config);
        memory.take_reading(telemetry, config, now)
    };
    let reading = compute(engine, memory, take_in).await;
    report.notes = reading.telemetry.notes.clone();
    report.unread = reading.telemetry.unread.clone();
    report.blind_spots = reading.telemetry.blind_spots.clone();
    match (reading.end, reading.lapses.first()) {
        (None, _) => Err(SourceError::Blind(NO_DATA.into())),
        (_, Some(reason)) if reading.is_useless => Err(SourceError::Blind(reason.clone())),
        _ => Ok(reading),
    }
}

/// Adds what is too slow to show within the reading to its conditions. An alert never waits for the past.
async fn add_trends(engine: &Engine, source: &dyn Source, reading: Reading, memory: &mut Memory) -> Reading {
    memory.history.can_ask = recall(engine, source, &reading, memory).has_past();
    let look = |mut reading: Reading| {
        move |memory: &mut Memory, config: &Config| (memory.take_trends(&mut reading, config), reading)
    };
    let (unknown, reading) = compute(engine, memory, look(reading)).await;
    if unknown.is_empty() || memory.has_new_alerts() {
        return reading;
    }
    learn_past(engine, source, &reading, memory, unknown).await;
    compute(engine, memory, look(reading)).await.1
}

/// Sorts new alerts and new anomalies into incidents. With no alert, it first asks for the past of what looks wrong.
async fn survey(
    engine: &Engine,
    source: &dyn Source,
    reading: &Arc<Reading>,
    memory: &mut Memory,
    now: Timestamp,
) -> Surveyed {
    let mut may_ask = MayAsk { series: memory.history.can_ask, days: true };
    loop {
        let own = reading.clone();
        match compute(engine, memory, move |memory, config| memory.survey(&own, may_ask, config, now)).await {
            Ok(surveyed) => return surveyed,
            Err(Wanted::Series(names)) => {
                may_ask.series = false;
                learn_past(engine, source, reading, memory, names).await;
            }
            Err(Wanted::Days(onset)) => {
                may_ask = MayAsk { series: false, days: false };
                let days = recall(engine, source, reading, memory).days(onset).await;
                compute(engine, memory, move |memory, config| {
                    memory.history.routine = Routine::of(onset, &days, config)
                })
                .await;
            }
        }
    }
}

async fn learn_past(engine: &Engine, source: &dyn Source, reading: &Reading, memory: &mut Memory, names: Vec<String>) {
    let Some((_, end)) = reading.telemetry.span_of_series() else { return };
    let series = recall(engine, source, reading, memory).series(&names, end).await;
    compute(engine, memory, move |memory, config| memory.history.learn(&names, &series, end, config)).await;
}

fn recall<'a>(engine: &'a Engine, source: &'a dyn Source, reading: &'a Reading, memory: &Memory) -> Recall<'a> {
    Recall { source, reading: &reading.telemetry, config: &engine.config, keeps: memory.history.is_hindsight }
}

/// Health is earned: what could not be seen may be what is wrong.
fn calm(report: Report, checked: String) -> Report {
    let unseen = match &report.blind_spots[..] {
        [] => return without_cause(report, Outcome::Healthy, checked),
        [only] => only.clone(),
        [first, others @ ..] => format!("{first}, and {}", counted(others.len(), "more blind spot")),
    };
    let reason = format!("no fault was seen, but that does not show health: {unseen}. In what was read, {checked}");
    without_cause(report, Outcome::Inconclusive, reason)
}

fn blind(engine: &Engine, error: SourceError, memory: &mut Memory, report: Report, now: Timestamp) -> CycleResult {
    let report = without_cause(report, Outcome::Failed, Redactor::new(&engine.config).mask(&error.to_string()));
    memory.go_blind(&report, &engine.config, now);
    CycleResult { report, reading: Err(error) }
}

/// Runs a step that computes, off the async threads.
async fn compute<T: Send + 'static>(
    engine: &Engine,
    memory: &mut Memory,
    step: impl FnOnce(&mut Memory, &Config) -> T + Send + 'static,
) -> T {
    let mut lent = std::mem::take(memory);
    let config = engine.config.clone();
    let (result, back) = pool::compute(move || (step(&mut lent, &config), lent)).await;
    *memory = back;
    result
}
