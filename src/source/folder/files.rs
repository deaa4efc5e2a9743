//! Goes through the files of an incident, and hands each to the reader of its format.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};

use super::{
    archive::{self, Archive},
    formats::{self, File, Intake, Place},
    logs,
    save::LOOK_FILE,
    spelling,
};
use crate::{
    config::Config,
    record::{Earlier, Series, Telemetry},
    source::{
        kubernetes,
        parse::{
            open::text,
            paths::{entries, file_name},
        },
    },
    text::some_of,
};

pub(super) fn read(path: &Path, config: &Config) -> Result<Telemetry> {
    if archive::is_pipe(path) {
        return through_a_copy(path, "standard input", archive::spool, config);
    }
    match Archive::at(path) {
        Some(archive) => through_a_copy(path, &file_name(path), |path, folder| archive.unpack(path, folder), config),
        None => in_place(path, config),
    }
}

/// Messages speak of `shown`, since the copy is gone by the time that anyone reads them.
fn through_a_copy(
    path: &Path,
    shown: &str,
    copy: impl Fn(&Path, &Path) -> Result<PathBuf>,
    config: &Config,
) -> Result<Telemetry> {
    let folder = tempfile::tempdir()?;
    let copy = copy(path, folder.path()).with_context(|| format!("cannot read {shown}"))?;
    let renamed = |message: &str| message.replace(&copy.display().to_string(), shown);
    let mut telemetry = read(&copy, config).map_err(|error| anyhow!(renamed(&format!("{error:#}"))))?;
    for spot in &mut telemetry.blind_spots {
        *spot = renamed(spot);
    }
    Ok(telemetry)
}

fn in_place(path: &Path, config: &Config) -> Result<Telemetry> {
    let mut reading = Intake::new(config)?;
    let is_folder = fs::metadata(path).with_context(|| format!("cannot open {}", path.display()))?.is_dir();
    if !is_folder {
        formats::add(&File::new(path, Place::Alone), &mut reading)?;
    } else if is_cluster(path) {
        formats::add_cluster(path, &mut reading);
    } else {
        for entry in entries(path)? {
            add_entry(&entry, &mut reading)?;
        }
    }
    let Intake { mut clock, mut telemetry, logs, cluster, .. } = reading;
    kubernetes::read_files(&cluster, config, &mut telemetry)?;
    logs::read(&logs, &mut clock, config, &mut telemetry);
    telemetry.series = joined(std::mem::take(&mut telemetry.series))?;
    spelling::reconcile(&mut telemetry);
    let unused = telemetry.files.iter().filter(|(_, format)| format.is_none()).map(|(name, _)| name.clone());
    let unused = Vec::from_iter(unused);
    if !unused.is_empty() {
        telemetry.note_unread(format!("Not read: {}.", some_of(&unused, 5)));
    }
    telemetry.notes.extend(clock.assumption());
    Ok(telemetry)
}

fn add_entry(path: &Path, reading: &mut Intake<'_>) -> Result<()> {
    if !path.is_dir() {
        return formats::add(&File::new(path, Place::Top), reading);
    }
    match file_name(path).to_lowercase().as_str() {
        "logs" => add_folder(path, Place::Logs, reading)?,
        "metrics" => add_folder(path, Place::Metrics, reading)?,
        "traces" => add_folder(path, Place::Traces, reading)?,
        "closer" => entries(path)?.iter().try_for_each(|look| add_closer_look(look, reading))?,
        Earlier::FOLDER if is_saved_history(path) => add_earlier(path, reading)?,
        _ if is_cluster(path) => formats::add_cluster(path, reading),
        _ => reading.telemetry.files.push((file_name(path), None)),
    }
    Ok(())
}

fn add_folder(folder: &Path, place: Place, reading: &mut Intake<'_>) -> Result<()> {
    for entry in entries(folder)? {
        // A link may lead back up.
        if place == Place::Logs && entry.is_dir() && !entry.is_symlink() {
            add_folder(&entry, place, reading)?;
        } else {
            formats::add(&File::new(&entry, place), reading)?;
        }
    }
    Ok(())
}

fn add_closer_look(folder: &Path, reading: &mut Intake<'_>) -> Result<()> {
    let label = folder.join(LOOK_FILE);
    let look = serde_json::from_str(&text(&label)?).with_context(|| label.display().to_string())?;
    reading.telemetry.closer.fetched().insert(look, in_place(folder, reading.config)?);
    Ok(())
}

/// Someone's own folder of that name, such as a set of past incidents, holds other things.
fn is_saved_history(folder: &Path) -> bool {
    let is_saved = |entry: &PathBuf| file_name(entry) == "metrics.csv" || file_name(entry).parse::<i32>().is_ok();
    entries(folder).is_ok_and(|entries| entries.iter().all(is_saved))
}

fn add_earlier(folder: &Path, reading: &mut Intake<'_>) -> Result<()> {
    let mut fetched = reading.telemetry.earlier.lock();
    fetched.is_saved = true;
    for entry in entries(folder)? {
        let part = in_place(&entry, reading.config)?;
        match file_name(&entry).parse() {
            Ok(days) => _ = fetched.days.insert(days, part),
            Err(_) => fetched.series = part.series,
        }
    }
    Ok(())
}

/// `kubernetes/`, a support bundle, or the folder that `kubectl cluster-info dump` writes.
fn is_cluster(folder: &Path) -> bool {
    let is_incident = ["kubernetes", "logs", "metrics.csv"].iter().any(|part| folder.join(part).exists());
    let is_dumped = ["nodes.json", "cluster-resources"].iter().any(|part| folder.join(part).exists());
    !is_incident && (file_name(folder).eq_ignore_ascii_case("kubernetes") || is_dumped)
}

/// A series that several files hold, each for its own stretch of time, becomes one.
fn joined(all: Vec<Series>) -> Result<Vec<Series>> {
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut parts: Vec<(Series, Vec<Series>)> = Vec::new();
    for series in all {
        let place = *places.entry(series.name.clone()).or_insert(parts.len());
        match parts.get_mut(place) {
            Some((_, more)) => more.push(series),
            None => parts.push((series, Vec::new())),
        }
    }
    parts.into_iter().map(|(first, more)| join(first, &more)).collect()
}

/// Files may overlap, but if they disagree at most times, they hold two different series under one name.
fn join(mut series: Series, more: &[Series]) -> Result<Series> {
    if more.is_empty() {
        return Ok(series);
    }
    let mut points: BTreeMap<i64, f64> = series.points().collect();
    let mut clashes = 0;
    for (time, value) in more.iter().flat_map(Series::points) {
        if let Some(other) = points.insert(time, value)
            && (other - value).abs() > 0.01 * value.abs()
        {
            clashes += 1;
        }
    }
    ensure!(
        2 * clashes <= points.len(),
        "two files give different values for `{}`. Give each series its own name",
        series.name
    );
    series.set_points(points.into_iter().collect());
    Ok(series)
}
