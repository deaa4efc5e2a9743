//! Says what the packs make of each metric's name. It is pure.
//!
//! A metric is read by a pack, or is an application's own, or is one of the inner workings of a product or a runtime.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use regex::Regex;

use super::{atlas::census::Census, promql::with_selector};
use crate::{
    config::{Config, NAMES, Product, PromQuery, PrometheusConfig, Rules},
    record::Signal,
    source::pattern::regex,
};

/// The name of the pack that the user's queries form.
pub(super) const OWN: &str = "your queries";
/// A histogram is read by its sum and its count, and the rest hold no measurement.
const NO_MEASUREMENT: [&str; 3] = ["_bucket", "_created", "_info"];

pub(super) struct Catalog {
    /// The user's queries come first.
    pub(super) packs: Vec<Product>,
    /// By a metric, the places of the packs and the queries that read it.
    readers: BTreeMap<String, Vec<(usize, usize)>>,
    /// By the first word of its metrics, the place of each product's pack. A runtime has none.
    inner: BTreeMap<String, Option<usize>>,
    /// Whether metrics that no pack reads are read at all.
    pub(super) reads_all: bool,
}

impl Catalog {
    /// Of the packs that the config allows. The error says what is wrong with its list.
    pub(super) fn new(server: &PrometheusConfig, config: &Config) -> Result<Self, String> {
        let packs = allowed(server, config)?;
        let mut readers: BTreeMap<String, Vec<(usize, usize)>> = BTreeMap::new();
        for (at, pack) in packs.iter().enumerate() {
            for (place, query) in pack.queries.iter().enumerate() {
                metrics(query)
                    .into_iter()
                    .for_each(|name| readers.entry(name.to_owned()).or_default().push((at, place)));
            }
        }
        let reads_all = server.packs.is_none() && server.max_guessed_series > 0;
        Ok(Self { inner: inner_families(&packs), packs, readers, reads_all })
    }

    /// The queries that read a metric, as it is or as the native form of a histogram.
    pub(super) fn readers(&self, metric: &str) -> impl Iterator<Item = (&Product, &PromQuery)> {
        let places = self.readers.get(metric).or_else(|| self.readers.get(&format!("{metric}_count")));
        places.into_iter().flatten().map(|(at, place)| (&self.packs[*at], &self.packs[*at].queries[*place]))
    }

    pub(super) fn is_read_by_a_pack(&self, metric: &str) -> bool {
        self.readers(metric).next().is_some()
    }

    /// Whether an application made it up itself, so that it is about that application's work.
    pub(super) fn is_own(&self, metric: &str) -> bool {
        self.reads_all && is_a_measurement(metric) && !self.inner.contains_key(family(metric))
    }

    /// The pack of the product whose inner workings it measures.
    pub(super) fn product_of(&self, metric: &str) -> Option<&Product> {
        Some(&self.packs[(*self.inner.get(family(metric))?)?])
    }

    /// Inner workings move all day, so they count as evidence and open no incident.
    pub(super) fn could_show_a_fault(&self, metric: &str) -> bool {
        self.is_read_by_a_pack(metric) || self.is_own(metric)
    }

    /// Whether its series must be known in order to plan the queries.
    pub(super) fn is_listed(&self, metric: &str) -> bool {
        self.could_show_a_fault(metric) || NAMES.is_monitoring(metric) || super::lifetimes::tells_of_a_lifetime(metric)
    }

    /// Whether a move of it would mean anything. `names` are those of the metrics beside it.
    pub(super) fn is_measured(&self, metric: &str, names: &BTreeSet<String>, config: &Config) -> bool {
        let is_quantiles = names.contains(&format!("{metric}_sum"));
        let is_wanted = self.reads_all && is_a_measurement(metric) && !Rules(config).leaves_out(metric);
        !is_quantiles && (is_wanted || self.is_read_by_a_pack(metric))
    }

    /// The applications' own metrics that are fetched whole: the smallest, as far as they fit into `budget` series.
    pub(super) fn own_within<'c>(&self, budget: usize, censuses: impl Iterator<Item = &'c Census>) -> BTreeSet<String> {
        const MOST_METRICS: usize = 500;
        let mut sizes: BTreeMap<&String, usize> = BTreeMap::new();
        for (name, metric) in censuses.flat_map(|census| &census.metrics).filter(|(name, _)| self.is_own(name)) {
            *sizes.entry(name).or_default() += metric.series;
        }
        let mut by_size = Vec::from_iter(sizes.into_iter().map(|(name, size)| (size, name)));
        by_size.sort_unstable();
        let mut total = 0;
        let fitting = by_size.into_iter().take(MOST_METRICS).take_while(|(size, _)| {
            total += size;
            total <= budget
        });
        fitting.map(|(_, name)| name.clone()).collect()
    }

    /// The PromQL for how full each disk is, as a percentage, each with one of its metrics.
    pub(super) fn disk_shares(&self, matchers: &str, config: &Config) -> Vec<(String, String)> {
        let is_disk_share = |query: &&PromQuery| {
            let meaning = Rules(config).metric(&query.metric());
            meaning.is_some_and(|meaning| meaning.signal == Signal::Disk && meaning.percent)
                && !query.promql.contains("$rate")
        };
        let queries = self.packs.iter().flat_map(|pack| &pack.queries).filter(is_disk_share);
        queries
            .filter_map(|query| Some((metrics(query).first()?.to_string(), with_selector(&query.promql, matchers))))
            .collect()
    }
}

fn allowed(server: &PrometheusConfig, config: &Config) -> Result<Vec<Product>, String> {
    let names: Vec<&str> = config.products().map(|pack| pack.name.as_str()).collect();
    if let Some(unknown) = server.packs.iter().flatten().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no pack `{unknown}`. The packs are {}", names.join(", ")));
    }
    let own = Product::of_queries(OWN, config.component_labels.clone(), server.queries.clone());
    let is_own = |name: &String| config.products.iter().any(|own| own.0.name == *name);
    let wanted = config
        .products()
        .filter(|pack| is_own(&pack.name) || server.packs.as_ref().is_none_or(|wanted| wanted.contains(&pack.name)));
    Ok([own].into_iter().chain(wanted.map(|pack| (**pack).clone())).collect())
}

/// A first word that the pack of an application's framework has too, such as `http`, belongs to no product.
fn inner_families(packs: &[Product]) -> BTreeMap<String, Option<usize>> {
    let families =
        |pack: &Product| Vec::from_iter(pack.queries.iter().flat_map(metrics).map(|name| family(name).to_owned()));
    let is_of_a_framework = |pack: &Product| pack.native && pack.names.is_empty();
    let mut inner = BTreeMap::new();
    for (at, pack) in packs.iter().enumerate().filter(|(_, pack)| !is_of_a_framework(pack) && !pack.queries.is_empty())
    {
        for word in families(pack).into_iter().chain(pack.names.iter().cloned()) {
            inner.entry(word).or_insert((!pack.runtime).then_some(at));
        }
    }
    for word in packs.iter().filter(|pack| is_of_a_framework(pack) && pack.name != OWN).flat_map(families) {
        inner.remove(&word);
    }
    inner.extend(NAMES.runtimes.iter().map(|word| (word.clone(), None)));
    inner
}

fn family(metric: &str) -> &str {
    metric.split(['_', '.', ':']).next().unwrap_or(metric)
}

pub(super) fn is_of_a_runtime(metric: &str) -> bool {
    NAMES.runtimes.iter().any(|word| word == family(metric))
}

pub(super) fn is_a_measurement(metric: &str) -> bool {
    // Any other character could be taken for a placeholder, or for a remark in a series' name.
    metric.chars().all(|c| c.is_alphanumeric() || "_:.-/".contains(c))
        && metric != "up"
        && !NAMES.scraping.iter().any(|start| metric.starts_with(start))
        && !NO_MEASUREMENT.iter().any(|ending| metric.ends_with(ending))
}

/// The metrics that a query reads. Only those written with braces are found, as they are in every pack.
pub(super) fn metrics<'a>(query: &'a PromQuery) -> BTreeSet<&'a str> {
    static METRIC: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?-u)(?:[a-zA-Z_:][\w:]*\{)|\{\s*(?:__name__\s*=\s*)?"[\w:./-]+"\s*[,}]"#));
    let name =
        |found: regex::Match<'a>| found.as_str().split('"').nth(1).unwrap_or(found.as_str().trim_end_matches('{'));
    METRIC.find_iter(&query.promql).map(name).collect()
}
