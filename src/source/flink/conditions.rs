//! Judges what Flink reports. The job graph becomes the topology: a job calls its sources, and they what they feed.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{
    names::shortened,
    reply::{Checkpoints, Exception, JobState, Subtask, VertexState},
};
use crate::{
    config::{Config, Rules},
    record::{Condition, Signal, Telemetry},
    text::clip,
};

/// The share of its time from which Flink itself calls a vertex's backpressure high.
const HIGH_BACKPRESSURE: f64 = 0.5;
const BUSY: f64 = 0.8;
/// An older exception, or a shorter gap between watermarks, is no trouble of the moment.
const RECENT_MS: i64 = 10 * 60_000;
/// A job may take this long to get its first task running.
const STARTING_MS: i64 = 2 * 60_000;

/// What is found of one component.
struct State {
    signal: Signal,
    is_harmful: bool,
    text: String,
}

impl State {
    fn of(self, component: &str, now: Timestamp) -> Condition {
        let Self { signal, is_harmful, text } = self;
        Condition { component: component.to_owned(), signal, is_harmful, text, since: now, seen_at: now }
    }

    /// For a state that Flink dates, in epoch milliseconds, and whose text may quote Flink at any length.
    fn since(mut self, since: i64, component: &str, now: Timestamp) -> Condition {
        self.text = clip(&self.text.split_whitespace().collect::<Vec<_>>().join(" "), 400).to_owned();
        let since = Timestamp::from_millisecond(since).ok().filter(|_| since > 0).map_or(now, |time| time.min(now));
        Condition { since, ..self.of(component, now) }
    }
}

pub(super) fn missing(job: &str, now: Timestamp) -> Condition {
    State { signal: Signal::Availability, is_harmful: true, text: "Flink knows no job of this name".into() }
        .of(job, now)
}

/// How many vertices have each name, in all jobs together.
struct Names<'a>(BTreeMap<&'a str, usize>);

impl Names<'_> {
    /// A name that several vertices have gets its job's in front.
    fn component(&self, job: &JobState, reading: &VertexState) -> String {
        let name = shortened(&reading.vertex.name);
        if self.0[&*reading.vertex.name] == 1 { name } else { format!("{}/{name}", job.job.name) }
    }
}

pub(super) fn add(jobs: &[JobState], now: Timestamp, config: &Config, telemetry: &mut Telemetry) {
    let mut names = Names(BTreeMap::new());
    for reading in jobs.iter().flat_map(|job| &job.vertices) {
        *names.0.entry(&reading.vertex.name).or_default() += 1;
    }
    for job in jobs {
        add_vertices(job, &names, now, telemetry);
        telemetry.conditions.extend(of_job(job, &names, now, config));
    }
}

fn add_vertices(job: &JobState, names: &Names<'_>, now: Timestamp, telemetry: &mut Telemetry) {
    let by_id: BTreeMap<&str, &VertexState> =
        job.vertices.iter().map(|reading| (&*reading.vertex.id, reading)).collect();
    for node in &job.plan {
        let Some(reading) = by_id.get(&*node.id) else { continue };
        let name = names.component(job, reading);
        let inputs: Vec<&VertexState> = node.inputs.iter().filter_map(|input| by_id.get(&*input.id).copied()).collect();
        if inputs.is_empty() {
            telemetry.calls.push((job.job.name.clone(), name.clone()));
        }
        telemetry.calls.extend(inputs.iter().map(|input| (names.component(job, input), name.clone())));

        let states = backpressure(reading).into_iter().chain(load(reading, &inputs)).chain(watermarks(reading, now));
        telemetry.conditions.extend(states.map(|state| state.of(&name, now)));
        if reading.vertex.is_running_in(&job.job) {
            if let Err(error) = &reading.pressure {
                telemetry.blind_spots.push(format!("the backpressure of {name} is unknown: {error}"));
            }
            if let Err(error) = &reading.watermarks {
                telemetry.blind_spots.push(format!("the watermark of {name} is unknown: {error}"));
            }
        }
    }
}

/// The lowest and the highest among a vertex's subtasks.
fn range(reading: &VertexState, share: fn(&Subtask) -> Option<f64>) -> Option<(f64, f64)> {
    let shares = || reading.pressure.iter().flat_map(|pressure| &pressure.subtasks).filter_map(share);
    shares().reduce(f64::min).zip(shares().reduce(f64::max))
}

fn backpressure(reading: &VertexState) -> Option<State> {
    let (_, most) = range(reading, |subtask| subtask.ratio.as_f64())?;
    let text = format!("backpressured {:.0}% of the time", 100.0 * most);
    Some(State { signal: Signal::Backpressure, is_harmful: most > HIGH_BACKPRESSURE, text })
}

/// Being busy is a fault only where it makes the vertex's inputs wait.
fn load(reading: &VertexState, inputs: &[&VertexState]) -> Vec<State> {
    let Some((least, most)) = range(reading, |subtask| subtask.busy_ratio.as_f64()) else { return Vec::new() };
    let inputs_wait = inputs.iter().filter_map(|input| backpressure(input)).any(|state| state.is_harmful);
    let is_bottleneck = most >= BUSY && inputs_wait;
    let busy = format!("busy {:.0}% of the time", 100.0 * most);
    let spread = format!("subtasks are between {:.0}% and {:.0}% busy", 100.0 * least, 100.0 * most);
    vec![
        State { signal: Signal::Busy, is_harmful: is_bottleneck, text: busy },
        State { signal: Signal::Skew, is_harmful: is_bottleneck && least < most / 2.0, text: spread },
    ]
}

fn watermarks(reading: &VertexState, now: Timestamp) -> Option<State> {
    let given = reading.watermarks.iter().flatten().filter_map(|mark| mark.value.parse::<i64>().ok());
    // Flink gives the lowest number before the first watermark, and the highest after the end of the input.
    let marks = given.filter(|mark| (1..i64::MAX).contains(mark));
    let oldest = marks.clone().min()?;
    let apart = marks.max()? - oldest;
    let behind = now.as_millisecond() - oldest;
    let text = format!("watermarks lie {} s apart, the oldest {} s behind", apart / 1000, behind / 1000);
    Some(State { signal: Signal::Watermark, is_harmful: apart > RECENT_MS, text })
}

fn of_job(reading: &JobState, names: &Names<'_>, now: Timestamp, config: &Config) -> Vec<Condition> {
    let job = &reading.job;
    // A job that waits for slots is RUNNING too.
    let is_idle = !reading.vertices.iter().any(|one| one.vertex.status == "RUNNING");
    let is_stuck = is_idle && now.as_millisecond() - job.last_modification > STARTING_MS;
    let is_up = ["RUNNING", "INITIALIZING", "CREATED"].contains(&&*job.state) && !is_stuck;
    let last = reading.exceptions.exception_history.entries.iter().max_by_key(|exception| exception.timestamp);
    let exception = last.filter(|exception| !is_up || exception.timestamp >= now.as_millisecond() - RECENT_MS);

    let mut found = Vec::from_iter(exception.map(|exception| of_exception(exception, reading, names, now, config)));
    // Where there is an exception, that is the cause, and a job that is down or a failed checkpoint only its result.
    let tasks = if is_idle { ", and none of its tasks runs" } else { "" };
    let text = format!("the job is {}{tasks}", job.state);
    let state = State { signal: Signal::Availability, is_harmful: !is_up && exception.is_none(), text };
    found.push(state.since(job.last_modification, &job.name, now));
    let failed = failed_checkpoint(&reading.checkpoints, &job.name, now).filter(|_| exception.is_none());
    found.extend(failed.or_else(|| completed_checkpoint(&reading.checkpoints, &job.name, now)));
    found
}

/// It belongs to the vertex whose task threw it, or else to the job.
fn of_exception(
    exception: &Exception,
    job: &JobState,
    names: &Names<'_>,
    now: Timestamp,
    config: &Config,
) -> Condition {
    let first_line = exception.stacktrace.lines().take(1);
    let root_cause = exception.stacktrace.lines().rfind(|line| line.starts_with("Caused by"));
    let text = first_line.chain(root_cause).collect::<Vec<_>>().join(" ");
    let task = exception.task_name.as_deref().unwrap_or_default();
    let thrower = job.vertices.iter().find(|reading| task.starts_with(&format!("{} (", reading.vertex.name)));
    let component = thrower.map_or(job.job.name.clone(), |reading| names.component(job, reading));
    let signal = Rules(config).complaint(&text).unwrap_or(Signal::Errors);
    State { signal, is_harmful: true, text }.since(exception.timestamp, &component, now)
}

/// The latest of those that have failed since one last completed.
fn failed_checkpoint(checkpoints: &Checkpoints, job: &str, now: Timestamp) -> Option<Condition> {
    let completed = checkpoints.latest.completed.as_ref().map_or(-1, |checkpoint| checkpoint.id);
    let in_history = checkpoints.history.iter().filter(|checkpoint| checkpoint.status == "FAILED");
    // A savepoint that fails is an operator's command that failed, and the job's checkpoints may be well.
    let failed = in_history
        .chain(&checkpoints.latest.failed)
        .filter(|checkpoint| checkpoint.id > completed && !checkpoint.is_savepoint);
    let latest = failed.clone().max_by_key(|checkpoint| checkpoint.id)?;
    let since = failed.map(|checkpoint| checkpoint.trigger_timestamp).min()?;
    let text = format!("checkpoint {} failed: {}", latest.id, latest.failure_message.as_deref().unwrap_or_default());
    Some(State { signal: Signal::Checkpoint, is_harmful: true, text }.since(since, job, now))
}

fn completed_checkpoint(checkpoints: &Checkpoints, job: &str, now: Timestamp) -> Option<Condition> {
    let checkpoint = checkpoints.latest.completed.as_ref().filter(|checkpoint| checkpoint.id >= 0)?;
    let text = format!("checkpoint {} completed", checkpoint.id);
    Some(State { signal: Signal::Checkpoint, is_harmful: false, text }.of(job, now))
}
