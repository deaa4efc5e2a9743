//! Lists the queries of one reading, from what the atlas knows. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    atlas::{Atlas, Part, sweep::Move},
    catalog::{Catalog, OWN, is_of_a_runtime, metrics},
    generic::{GENERIC, Generic, Reader},
    lifetimes,
    plan::Wanted,
    promql::{all_of, in_each_cluster, of_native_histograms},
    roles::{Roles, Subjects},
    surveyor::Surveyor,
    workload::{Target, Workloads},
};
use crate::{
    config::{Product, PromQuery, WHOSE_LABELS},
    text::some_of,
};

/// Beyond `max_guessed_series`, this many of the applications' own metrics are fetched because they moved.
const MOVED_METRICS: usize = 200;
/// Of the inner workings that moved, this many series are fetched in all, and this many for one target. A fork fetches
/// the rest of a suspect's.
const INNER_SERIES: usize = 40;
const INNER_SERIES_A_TARGET: usize = 3;

pub(super) struct Wishes<'a> {
    atlas: &'a Atlas,
    catalog: &'a Catalog,
    parts: &'a [Part<'a>],
    /// For each of `parts`, the jobs that have each metric.
    jobs: Vec<BTreeMap<&'a str, BTreeSet<&'a str>>>,
    selector: &'a str,
    reader: Reader<'a>,
    pub(super) queries: Vec<Wanted>,
    /// A line on what moved, and was left out.
    pub(super) cut: Option<String>,
}

impl<'a> Wishes<'a> {
    pub(super) fn new(
        surveyor: &Surveyor<'a>,
        atlas: &'a Atlas,
        catalog: &'a Catalog,
        parts: &'a [Part<'a>],
        roles: &Roles,
    ) -> Self {
        let mut reader = Reader { catalog, config: surveyor.config, kinds: &atlas.kinds, requests: BTreeMap::new() };
        reader.choose_request_counters(parts, &Workloads::among(&roles.mixed_jobs));
        let jobs = parts.iter().map(|part| part.census.jobs_by_metric()).collect();
        let selector = surveyor.server.matchers();
        let mut wishes = Self { atlas, catalog, parts, jobs, selector, reader, queries: Vec::new(), cut: None };

        let whole = catalog.own_within(surveyor.server.max_guessed_series, parts.iter().map(|part| part.census));
        wishes.add_packs();
        wishes.add_versions_and_restarts();
        wishes.add_own(&whole);
        wishes.add_own_that_moved(&whole);
        wishes.add_inner_that_moved();
        for wanted in wishes.queries.iter_mut().filter(|wanted| roles.has_clusters && wanted.pack != OWN) {
            wanted.query.promql = in_each_cluster(&wanted.query.promql);
        }
        wishes
    }

    /// The user's own queries are always asked, and whole. A pack's is asked where the server has one of its metrics.
    fn add_packs(&mut self) {
        for pack in &self.catalog.packs {
            for query in &pack.queries {
                let mut wanted = self.where_present(&pack.name, query.clone(), &metrics(query));
                if pack.name == OWN || metrics(query).is_empty() {
                    wanted.parts = vec![self.selector.to_owned()];
                }
                wanted.subjects = if pack.runtime { Subjects::Applications } else { Subjects::All };
                let native = self.native_form(pack, query).map(|native| Wanted { subjects: wanted.subjects, ..native });
                self.queries.extend([wanted].into_iter().chain(native).filter(|wanted| !wanted.parts.is_empty()));
            }
        }
    }

    /// A native histogram has no `_sum` and `_count`. A summary has the same bare name, with its quantiles.
    fn native_form(&self, pack: &Product, query: &PromQuery) -> Option<Wanted> {
        let is_native = |stem: &&str| {
            let mut listed = self.parts.iter().filter_map(|part| part.census.metrics.get(*stem));
            listed.any(|metric| metric.values("quantile").next().is_none())
        };
        let names = metrics(query);
        let stems = names.iter().filter_map(|name| name.strip_suffix("_sum").or(name.strip_suffix("_count")));
        let stems: BTreeSet<&str> = stems.filter(is_native).collect();
        if stems.is_empty() || pack.name == OWN || !self.atlas.abilities.has_native_histograms {
            return None;
        }
        let native = PromQuery { promql: of_native_histograms(&query.promql, &stems), ..query.clone() };
        Some(self.where_present(&pack.name, native, &stems))
    }

    fn add_versions_and_restarts(&mut self) {
        let catalog = self.catalog;
        if catalog.reads_all {
            for (metric, query) in lifetimes::queries(self.parts, |name| catalog.is_own(name)) {
                self.add_generic(metric, query, Subjects::Applications);
            }
        }
    }

    fn add_own(&mut self, whole: &BTreeSet<String>) {
        for metric in whole {
            let listed = || self.parts.iter().filter_map(|part| part.census.metrics.get(metric));
            let splits: BTreeSet<&String> =
                listed().flat_map(|metric| metric.splits()).map(|(label, _)| label).collect();
            for generic in self.reader.own(metric, &Vec::from_iter(splits)) {
                self.add_generic(metric, generic, Subjects::AllButMonitors);
            }
        }
    }

    /// Each is fetched for the targets on which it moved, split by the labels that the moved series have.
    fn add_own_that_moved(&mut self, whole: &BTreeSet<String>) {
        let mut by_metric: Vec<(&String, Vec<(&Move, &str)>)> = Vec::new();
        for (found, region) in self.atlas.moves() {
            if !self.catalog.is_own(&found.metric) || whole.contains(&found.metric) {
                continue;
            }
            match by_metric.iter_mut().find(|(metric, _)| **metric == found.metric) {
                Some((_, moves)) => moves.push((found, region)),
                None => by_metric.push((&found.metric, vec![(found, region)])),
            }
        }
        let left_out = by_metric.split_off(MOVED_METRICS.min(by_metric.len()));
        if !left_out.is_empty() {
            let names = some_of(&Vec::from_iter(left_out.into_iter().map(|(metric, _)| metric.clone())), 3);
            self.cut = Some(format!(
                "{names} moved too, and were not fetched. Raise `max_guessed_series`, or narrow the selector"
            ));
        }
        for (metric, moves) in by_metric {
            let mut targets: BTreeMap<&str, BTreeSet<Target>> = BTreeMap::new();
            moves
                .iter()
                .for_each(|(found, region)| _ = targets.entry(region).or_default().insert(Target::of(&found.labels)));
            let in_region = |(region, own): (&&str, &BTreeSet<Target>)| {
                Vec::from_iter(Target::matchers(own).iter().map(|own| all_of([own, *region])))
            };
            let parts: Vec<String> = targets.iter().flat_map(in_region).collect();
            let labels = moves.iter().flat_map(|(found, _)| found.labels.keys());
            let splits: BTreeSet<&String> = labels.filter(|label| self.could_split(metric, label)).collect();
            for generic in self.reader.own(metric, &Vec::from_iter(splits)) {
                self.add_moved(generic, Subjects::AllButMonitors, parts.clone(), moves.iter().map(|(found, _)| *found));
            }
        }
    }

    fn could_split(&self, metric: &str, label: &str) -> bool {
        let mut listed = self.parts.iter().filter_map(|part| part.census.metrics.get(metric));
        !WHOSE_LABELS.contains(&label) && listed.all(|metric| !metric.has_many_values(label))
    }

    fn add_inner_that_moved(&mut self) {
        let mut taken: BTreeMap<Target, BTreeSet<&String>> = BTreeMap::new();
        let inner = self.atlas.moves().into_iter().filter(|(found, _)| !self.catalog.could_show_a_fault(&found.metric));
        let chosen = inner.filter(|(found, _)| {
            let metrics = taken.entry(Target::of(&found.labels)).or_default();
            metrics.len() < INNER_SERIES_A_TARGET && metrics.insert(&found.metric)
        });
        for (found, _) in Vec::from_iter(chosen.take(INNER_SERIES)) {
            let subjects =
                if is_of_a_runtime(&found.metric) { Subjects::Applications } else { Subjects::AllButMonitors };
            self.add_moved(self.reader.inner(found), subjects, vec![self.selector.to_owned()], [found].into_iter());
        }
    }

    fn add_generic(&mut self, metric: &str, Generic { query, counts }: Generic, subjects: Subjects) {
        let wanted = self.where_present(GENERIC, query, &BTreeSet::from([metric]));
        self.queries.push(Wanted { counts, subjects, ..wanted });
    }

    fn add_moved<'m>(
        &mut self,
        Generic { query, counts }: Generic,
        subjects: Subjects,
        parts: Vec<String>,
        moves: impl Iterator<Item = &'m Move>,
    ) {
        let jobs = moves.map(|found| found.labels.get("job").cloned().unwrap_or_default()).collect();
        let selector = self.selector.to_owned();
        self.queries.push(Wanted { pack: GENERIC.into(), query, counts, subjects, selector, parts, jobs });
    }

    /// The query, for the parts that have any of these metrics.
    fn where_present(&self, pack: &str, query: PromQuery, metrics: &BTreeSet<&str>) -> Wanted {
        let mut wanted =
            Wanted { pack: pack.to_owned(), query, selector: self.selector.to_owned(), ..Wanted::default() };
        for (part, jobs) in self.parts.iter().zip(&self.jobs) {
            let own = Vec::from_iter(metrics.iter().filter_map(|metric| jobs.get(metric)).flatten());
            if !own.is_empty() {
                wanted.parts.push(part.matchers.clone());
                wanted.jobs.extend(own.into_iter().map(|job| (*job).to_owned()));
            }
        }
        wanted
    }
}
