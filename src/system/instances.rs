//! Lets pods and versions stand for their workload.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use regex::Regex;

use crate::{
    config::NAMES,
    record::{Series, Telemetry},
};

/// The pod of a Deployment: its workload, the hash of its template, and a suffix with no vowel.
static POD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+)-([bcdf0-9]{6,10})-[bcdfghjklmnpqrstvwxz0-9]{5}$").expect("valid regex"));
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:(.+)[-_.@])?(v[0-9][0-9a-z_.]*|[0-9]+\.[0-9]+\.[0-9]+|canary|stable|blue|green)$")
        .expect("valid regex")
});

pub(crate) fn workload_of_pod(name: &str) -> Option<&str> {
    // This runs on every word of many log lines, so most are turned away before the expression is tried.
    let has_suffix = name.len() > 13 && name.as_bytes()[name.len() - 6] == b'-';
    if !has_suffix {
        return None;
    }
    Some(POD.captures(name)?.get(1)?.as_str())
}

/// Files each pod under its workload, and each version too where one takes over from another. Versions that run side
/// by side all the time stay components of their own.
pub(crate) fn to_workloads(telemetry: &mut Telemetry) {
    let successive = successive_versions(&telemetry.series);
    telemetry.rename(|name| {
        let of_instance = workload_of_pod(name).or(successive.get(name).map(String::as_str));
        of_instance.or_else(|| without_provider(name)).map(str::to_owned)
    });
    join_numbered_logs(telemetry);
}

/// A proxy adds where it learnt of a service, as in `cart@docker`.
fn without_provider(name: &str) -> Option<&str> {
    let (service, provider) = name.rsplit_once('@')?;
    NAMES.providers.iter().any(|known| provider.starts_with(known)).then_some(service)
}

/// `shop-2` gives `shop` and 2.
fn numbered(name: &str) -> Option<(&str, u16)> {
    let (stem, number) = name.rsplit_once(['-', '_', '.', '@'])?;
    Some((stem, number.parse().ok()?)).filter(|_| stem.ends_with(char::is_alphabetic))
}

/// The logs `shop-1` and `shop-2` are of one component, unless other data has either as a component of its own.
fn join_numbered_logs(telemetry: &mut Telemetry) {
    let measured = telemetry.series.iter().map(|series| &series.component).chain(telemetry.spans.keys());
    let called = telemetry.calls.iter().flat_map(|(caller, callee)| [caller, callee]);
    let alerted = telemetry.alerts.iter().filter_map(|alert| alert.component.as_ref());
    let elsewhere: BTreeSet<&str> = measured.chain(called).chain(alerted).map(String::as_str).collect();
    let mut copies: BTreeMap<String, Vec<(u16, String)>> = BTreeMap::new();
    for name in telemetry.logs.keys() {
        if let Some((stem, number)) = numbered(name) {
            copies.entry(stem.to_owned()).or_default().push((number, name.clone()));
        }
    }
    copies.retain(|stem, own| {
        (own.len() > 1 || elsewhere.contains(stem.as_str()))
            && own.iter().all(|(_, name)| !elsewhere.contains(name.as_str()))
    });
    for (component, own) in copies {
        for (number, name) in own {
            let mut lines = telemetry.logs.remove(&name).unwrap_or_default();
            lines.iter_mut().for_each(|line| line.instance = Some(number));
            telemetry.add_log(component.clone(), lines);
            telemetry.instances.insert((component.clone(), number), name);
        }
        telemetry.logs.entry(component).or_default().sort_by_key(|line| line.time);
    }
}

/// `cart-v2` gives `cart`, if it began to report later than `cart` or another version of it.
fn successive_versions(all: &[Series]) -> BTreeMap<String, String> {
    let mut births: BTreeMap<&str, i64> = BTreeMap::new();
    for series in all {
        let Some((first, _)) = series.points().next() else { continue };
        births.entry(&series.component).and_modify(|born| *born = first.min(*born)).or_insert(first);
    }
    if births.values().min() == births.values().max() {
        return BTreeMap::new();
    }
    let mut by_stem: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for name in births.keys() {
        let stem = VERSION.captures(name).and_then(|parts| parts.get(1)).map_or(*name, |stem| stem.as_str());
        by_stem.entry(stem).or_default().push(name);
    }
    by_stem.retain(|_, versions| versions.iter().any(|version| births[version] != births[versions[0]]));
    let versions = by_stem.into_iter().flat_map(|(stem, names)| names.into_iter().map(move |name| (name, stem)));
    versions.map(|(name, stem)| (name.to_owned(), stem.to_owned())).collect()
}

/// The part of an instance's name that changes with its code. One more pod of the same revision is no change.
pub(crate) fn revision(series: &Series) -> Option<&str> {
    let instance = series.placement.instance.as_deref()?.split(' ').next()?;
    let marked = POD.captures(instance).or_else(|| VERSION.captures(instance));
    marked.and_then(|parts| parts.get(2)).map(|revision| revision.as_str())
}

/// Whether it is of one run of a CronJob, which is meant to begin and to end. Such a run is named for the minute at
/// which it was due.
pub(crate) fn is_of_a_scheduled_run(series: &Series) -> bool {
    const MONTH_MINUTES: u64 = 31 * 24 * 60;
    let Some(first) = series.times.first() else { return false };
    let names = series.placement.instance.iter().chain([&series.component]);
    let mut numbers = names.flat_map(|name| name.split(['-', ' ']).filter_map(|part| part.parse::<i64>().ok()));
    numbers.any(|minute| minute.abs_diff(first / 60_000) < MONTH_MINUTES)
}
