//! Writes telemetry as an incident folder that reads back the same.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use flate2::{
    Compression,
    read::{DeflateDecoder, GzDecoder},
    write::{DeflateEncoder, GzEncoder},
};
use jiff::Timestamp;

use super::write_table;
use crate::{
    config::{Config, Redactor},
    record::{Earlier, Kept, LogLine, Series, Telemetry, ToolLog},
    source::{kubernetes::gather, parse::logs::REPEATED},
    text::clip,
};

/// In the folder of a closer look, which look it is and at what.
pub(super) const LOOK_FILE: &str = "look.txt";

/// Checked before anything is read, so that a wrong path costs the server nothing.
pub(crate) fn check_unused(folder: &Path) -> Result<()> {
    let used = fs::read_dir(folder).map_or(folder.exists(), |mut entries| entries.next().is_some());
    ensure!(!used, "{} already holds something. Name a new folder", folder.display());
    Ok(())
}

pub(crate) fn save(telemetry: &Telemetry, config: &Config, folder: &Path) -> Result<()> {
    unpack(&archive(telemetry, config)?, folder)
}

pub(crate) fn unpack(archive: &[u8], folder: &Path) -> Result<()> {
    tar::Archive::new(GzDecoder::new(archive))
        .unpack(folder)
        .with_context(|| format!("cannot save to {}", folder.display()))
}

/// The folder as a `.tar.gz`. Log entries and spans are masked here, and the rest of `telemetry` must be masked
/// already.
pub(crate) fn archive(telemetry: &Telemetry, config: &Config) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    add_files(&mut archive, "", telemetry, config)?;
    add_tool_log(&mut archive, "", &telemetry.closer.tools())?;
    add_earlier(&mut archive, &telemetry.earlier, config)?;
    let looks = telemetry.closer.fetched().clone();
    for (at, (look, fetched)) in looks.iter().enumerate() {
        let folder = format!("closer/{}/", at + 1);
        let label = serde_json::to_vec(look)?;
        archive.append_data(&mut header(label.len()), format!("{folder}{LOOK_FILE}"), &label[..])?;
        add_files(&mut archive, &folder, fetched, config)?;
    }
    Ok(archive.into_inner()?.finish()?)
}

/// A stored archive with the service's record of its incident, and with everything inside `top` unless that is empty.
pub(crate) fn for_download(stored: &[u8], kept: &Kept, top: &str) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for entry in tar::Archive::new(GzDecoder::new(stored)).entries()? {
        let entry = entry?;
        archive.append_data(&mut entry.header().clone(), Path::new(top).join(entry.path()?), entry)?;
    }
    // A model is asked after the archive is written, so only its report has what the tools answered.
    add_tool_log(&mut archive, top, &ToolLog::of(&kept.incident.report))?;
    let record = serde_json::to_vec_pretty(kept)?;
    archive.append_data(&mut header(record.len()), Path::new(top).join(Kept::FILE), &record[..])?;
    Ok(archive.into_inner()?.finish()?)
}

fn add_earlier(archive: &mut tar::Builder<impl Write>, earlier: &Earlier, config: &Config) -> Result<()> {
    let fetched = earlier.lock();
    if !fetched.series.is_empty() {
        add_metrics(archive, &format!("{}/metrics.csv", Earlier::FOLDER), &fetched.series)?;
    }
    let add_day = |(days, day)| add_files(archive, &format!("{}/{days}/", Earlier::FOLDER), day, config);
    fetched.days.iter().try_for_each(add_day)
}

fn add_tool_log(archive: &mut tar::Builder<impl Write>, folder: &str, log: &ToolLog) -> Result<()> {
    if !log.is_empty() {
        let content = serde_json::to_vec_pretty(log)?;
        archive.append_data(&mut header(content.len()), Path::new(folder).join(ToolLog::FILE), &content[..])?;
    }
    Ok(())
}

fn add_files(
    archive: &mut tar::Builder<impl Write>,
    folder: &str,
    telemetry: &Telemetry,
    config: &Config,
) -> Result<()> {
    if !telemetry.series.is_empty() {
        add_metrics(archive, &format!("{folder}metrics.csv"), &telemetry.series)?;
    }
    let mut add = |name: &str, content: Vec<u8>| {
        archive.append_data(&mut header(content.len()), format!("{folder}{name}"), &content[..])
    };
    let redactor = Redactor::new(config);
    for (component, lines) in &telemetry.logs {
        let mut by_writer: BTreeMap<&String, Vec<&LogLine>> = BTreeMap::new();
        for line in lines {
            let instance = line.instance.and_then(|number| telemetry.instances.get(&(component.clone(), number)));
            by_writer.entry(instance.unwrap_or(component)).or_default().push(line);
        }
        for (writer, lines) in by_writer {
            add(&format!("logs/{}.log", safe_file_name(writer)), log_text(&lines, &redactor).into())?;
        }
    }
    if !telemetry.spans.is_empty() {
        add("traces.csv", write_table::spans(telemetry, &redactor)?)?;
    }
    if !telemetry.calls.is_empty() {
        let rows = telemetry.calls.iter().cloned().map(Into::into);
        add("topology.csv", write_table::table(["caller", "callee"], rows)?)?;
    }
    if !telemetry.addresses.is_empty() {
        add("addresses.json", serde_json::to_vec_pretty(&telemetry.addresses)?)?;
    }
    if let Some(changes) = &telemetry.changes {
        add("changes.csv", write_table::changes(changes)?)?;
    }
    let mut conditions = telemetry.conditions.clone();
    conditions
        .extend(telemetry.earlier.lock().trends.iter().filter(|trend| !telemetry.conditions.contains(trend)).cloned());
    if !conditions.is_empty() {
        add("conditions.json", serde_json::to_vec_pretty(&conditions)?)?;
    }
    if let Some(cluster) = &telemetry.cluster {
        add("kubernetes/objects.json", gather::cluster_as_json(cluster)?)?;
    }
    if !telemetry.alerts.is_empty() {
        add("alert.json", serde_json::to_vec_pretty(&serde_json::json!({ "alerts": telemetry.alerts }))?)?;
    }
    if let Some(moment) = telemetry.asked_about {
        add("moment.txt", format!("{moment}\n").into())?;
    }
    if !telemetry.blind_spots.is_empty() {
        let lines: String = telemetry.blind_spots.iter().map(|spot| spot.replace(['\n', '\r'], " ") + "\n").collect();
        add("blind_spots.txt", lines.into())?;
    }
    Ok(())
}

fn safe_file_name(component: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    clip(component, 200).trim_start_matches('.').replace(is_forbidden, "-")
}

fn log_text(lines: &[&LogLine], redactor: &Redactor) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(&redactor.mask(&line.stamped().text));
        text.push('\n');
        if line.count > 1 {
            text.push_str(&format!("{REPEATED}{} times\n", line.count - 1));
        }
    }
    text
}

fn header(size: usize) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(size as u64);
    header.set_mode(0o644);
    header.set_mtime(Timestamp::now().as_second() as u64);
    header
}

/// As text the metrics take several times the room of the series, so they are held packed until their size is known.
fn add_metrics(archive: &mut tar::Builder<impl Write>, path: &str, all: &[Series]) -> Result<()> {
    let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
    write_table::metrics(all, &mut csv::Writer::from_writer(&mut packed))?;
    let size = packed.total_in() as usize;
    let packed = packed.finish()?;
    Ok(archive.append_data(&mut header(size), path, DeflateDecoder::new(&packed[..]))?)
}
