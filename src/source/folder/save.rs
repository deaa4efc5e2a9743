//! Writes telemetry as an incident folder that reads back the same.

use std::{borrow::Cow, collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::table::FORMULA;
use crate::record::{Series, Telemetry};

/// Checked before anything is read, so that a wrong path costs the server nothing.
pub(crate) fn check_unused(folder: &Path) -> Result<()> {
    let used = fs::read_dir(folder).map_or(folder.exists(), |mut entries| entries.next().is_some());
    ensure!(!used, "{} already holds something. Name a new folder", folder.display());
    Ok(())
}

/// `telemetry` must be masked already. Logs are not written.
pub(crate) fn save(telemetry: &Telemetry, folder: &Path) -> Result<()> {
    let write = || -> Result<()> {
        fs::create_dir_all(folder)?;
        metrics(&telemetry.series, &folder.join("metrics.csv"))?;
        if !telemetry.calls.is_empty() {
            let rows = telemetry.calls.iter().map(|(caller, callee)| [caller.clone(), callee.clone()]);
            table(&folder.join("topology.csv"), ["caller", "callee"], rows)?;
        }
        if let Some(changes) = &telemetry.changes {
            let rows = changes
                .iter()
                .map(|change| [change.time.to_string(), change.component.clone(), change.description.clone()]);
            table(&folder.join("changes.csv"), ["time", "component", "description"], rows)?;
        }
        if !telemetry.alerts.is_empty() {
            fs::write(
                folder.join("alert.json"),
                serde_json::to_string_pretty(&serde_json::json!({ "alerts": telemetry.alerts }))?,
            )?;
        }
        if !telemetry.blind_spots.is_empty() {
            let lines: String =
                telemetry.blind_spots.iter().map(|spot| spot.replace(['\n', '\r'], " ") + "\n").collect();
            fs::write(folder.join("blind_spots.txt"), lines)?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot save to {}", folder.display()))
}

/// A spreadsheet would run a cell that starts like a formula. The reader takes the apostrophe off again.
fn inert(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA) { format!("'{cell}").into() } else { cell.into() }
}

fn table<const N: usize>(path: &Path, header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell).into_owned()))?;
    }
    Ok(writer.flush()?)
}

fn metrics(all: &[Series], path: &Path) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record(
        ["time".to_owned()].into_iter().chain(all.iter().map(|series| inert(&series.name).into_owned())),
    )?;
    for time in all.iter().flat_map(|series| series.times.iter()).collect::<BTreeSet<_>>() {
        let value = |series: &Series| {
            series.times.binary_search(time).ok().map(|at| series.values[at]).filter(|value| value.is_finite())
        };
        let cells = all.iter().map(|series| value(series).map_or(String::new(), |value| value.to_string()));
        writer.write_record([Timestamp::from_millisecond(*time)?.to_string()].into_iter().chain(cells))?;
    }
    Ok(writer.flush()?)
}
