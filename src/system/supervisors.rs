//! Files what the kernel, systemd or a platform says of a process under that process.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use crate::{
    config::{NAMES, Pattern},
    record::{LogLine, Telemetry},
};

/// A line that tells of the end of a process, with that one's name.
static OF_AN_END: LazyLock<Regex> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"killed process \d+ \(([\w.-]+)\)|([\w.-]+)\[\d+\]:? (?:segfault|general protection|trap)",
        r"|([\w.-]+)(?:@[\w.-]+)?\.service: (?:main process exited|failed with result|a process of this unit|start request repeated|watchdog timeout)",
        r"|\b(?:exited|gave up): ([\w.-]+) |heroku\[([a-z]+)\.\d+\]"
    ))
});

/// Doing so twice changes nothing.
pub(crate) fn file_under_processes(telemetry: &mut Telemetry) {
    let mut about: BTreeMap<String, Vec<LogLine>> = BTreeMap::new();
    for (_, lines) in telemetry.logs.iter_mut().filter(|(name, _)| NAMES.supervisors.contains(name)) {
        lines.retain(|line| {
            let Some(found) = OF_AN_END.captures(&line.text) else { return true };
            about.entry(found.extract::<1>().1[0].to_owned()).or_default().push(line.clone());
            false
        });
    }
    if about.is_empty() {
        return;
    }
    telemetry.logs.retain(|name, lines| !lines.is_empty() || !NAMES.supervisors.contains(name));
    let units: Vec<String> = about.keys().chain(telemetry.logs.keys()).cloned().collect();
    for (process, lines) in about {
        // The kernel knows a daemon as `mariadbd`, and systemd as `mariadb`.
        let unit = process.strip_suffix('d').filter(|unit| units.iter().any(|known| known == unit)).unwrap_or(&process);
        let own = telemetry.logs.entry(unit.to_owned()).or_default();
        own.extend(lines);
        own.sort_by_key(|line| line.time);
    }
}
