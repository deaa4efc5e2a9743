//! What is known of one product, such as PostgreSQL: its queries, its log and its faults. Each is one file.

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
    sync::{Arc, LazyLock, OnceLock},
};

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::{Config, Pattern, PromQuery};
use crate::record::{Series, Signal, quote};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/config/packs");

/// The labels that `$by` stands for, which say whose series it is.
pub(crate) const WHOSE_LABELS: [&str; 11] = [
    "namespace",
    "pod",
    "kubernetes_pod_name",
    "service",
    "kubernetes_name",
    "app",
    "application",
    "job",
    "instance",
    "exported_job",
    "exported_instance",
];
/// Where a collector is scraped, the other labels name the collector.
pub(crate) const COMPONENT_LABELS: [&str; 8] =
    ["exported_job", "pod", "kubernetes_pod_name", "service", "kubernetes_name", "app", "application", "job"];
const MEMBER_LABELS: [&str; 3] = ["exported_instance", "pod", "instance"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Product {
    /// Its file's name, without the ending.
    #[serde(skip)]
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) location: String,
    pub(crate) title: String,
    pub(crate) role: Option<Role>,
    /// It serves its own metrics, so the process that is scraped is the product and no exporter.
    pub(crate) native: bool,
    /// What waits in it waits for its consumers, and holds up no caller.
    pub(crate) broker: bool,
    /// Its metrics are those of any process, so they say nothing of what a job is.
    pub(crate) runtime: bool,
    /// Words in the name of a component or a log that is this product.
    pub(crate) names: Vec<String>,
    /// A line that only this product logs.
    pub(crate) signature: Clue,
    /// What its clients' errors have in them, such as a driver's name.
    pub(crate) clients: Clue,
    /// What it logs in good health, at whatever level.
    pub(crate) routine: Clue,
    /// Where a line that belongs to the one above it begins.
    pub(crate) continues: Clue,
    /// The labels that name the namespace which its series are about, where `namespace` is that of the product itself.
    pub(crate) namespace: Vec<String>,
    /// These four stand for each query that has none of its own.
    pub(crate) component: Vec<String>,
    caller: Vec<String>,
    member: Vec<String>,
    split: Vec<String>,
    #[serde(rename = "query")]
    pub(crate) queries: Vec<PromQuery>,
    /// A cause comes before what it brings about.
    #[serde(rename = "fault")]
    pub(crate) faults: Vec<KnownFault>,
}

/// Where a product stands among the calls, for when nothing says who calls whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    /// It stands in front of the services.
    Proxy,
    /// Any service may depend on it.
    Store,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KnownFault {
    pub(crate) signal: Signal,
    /// One sentence on how it does harm, with `{component}` in it.
    pub(crate) says: String,
    /// The names of the queries that show it.
    #[serde(default)]
    pub(crate) series: Vec<String>,
    /// What the product or its clients log of it.
    #[serde(default)]
    pub(crate) log: Clue,
    pub(crate) steps: Vec<String>,
}

/// A regular expression that is compiled when it is first needed, since most runs meet few products. An empty one
/// matches nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Clue(String, OnceLock<Result<Pattern, String>>);

impl From<String> for Clue {
    fn from(text: String) -> Self {
        Self(text, OnceLock::new())
    }
}

impl Clue {
    fn compiled(&self) -> &Result<Pattern, String> {
        self.1.get_or_init(|| Pattern::try_from(self.0.clone()))
    }

    /// Where in `text` it first matches.
    pub(crate) fn find(&self, text: &str) -> Option<usize> {
        if self.0.is_empty() {
            return None;
        }
        let pattern = self.compiled().as_ref().ok()?;
        pattern.0.find(text).map(|found| found.start())
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

impl Product {
    fn read(text: &str, location: String) -> Result<Self, String> {
        let product: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        let name = PathBuf::from(&location).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, location, ..product }.filled_in())
    }

    /// Queries that are no product's.
    pub(crate) fn of_queries(name: &str, component: Vec<String>, queries: Vec<PromQuery>) -> Self {
        Self {
            name: name.to_owned(),
            component,
            queries,
            native: true,
            member: MEMBER_LABELS.map(String::from).into(),
            ..Self::default()
        }
        .filled_in()
    }

    fn filled_in(mut self) -> Self {
        if self.component.is_empty() {
            self.component = COMPONENT_LABELS.map(String::from).into();
            self.member = MEMBER_LABELS.map(String::from).into();
        }
        for query in &mut self.queries {
            let lists = [
                (&mut query.component, &self.component),
                (&mut query.caller, &self.caller),
                (&mut query.member, &self.member),
                (&mut query.split, &self.split),
            ];
            for (own, shared) in lists {
                if own.is_empty() {
                    own.clone_from(shared);
                }
            }
            query.promql = query
                .promql
                .lines()
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("$by", &WHOSE_LABELS.join(", "));
            query.is_of_exporter = !self.names.is_empty() && !self.native;
        }
        self
    }

    /// What is wrong with it, if anything.
    fn check(&self) -> Result<(), String> {
        let clues = [&self.signature, &self.clients, &self.routine, &self.continues].into_iter();
        for clue in clues.chain(self.faults.iter().map(|fault| &fault.log)) {
            clue.compiled().as_ref().map_err(Clone::clone)?;
        }
        if self.queries.is_empty() && self.names.is_empty() && self.signature.0.is_empty() {
            return Err("it needs a `[[query]]`, `names` or a `signature`, or it would never be recognized".into());
        }
        let names: BTreeSet<String> = self.queries.iter().map(PromQuery::metric).collect();
        for fault in &self.faults {
            if let Some(unknown) = fault.series.iter().find(|name| !names.contains(&name.replace('_', "-"))) {
                return Err(format!("a fault has `{unknown}` under `series`, and no query has that name"));
            }
            if fault.series.is_empty() && fault.log.0.is_empty()
                || fault.steps.iter().all(|step| quote::is_trivial(step))
            {
                return Err(format!("the fault \"{}\" needs `series` or `log`, and `steps`", fault.says));
            }
        }
        Ok(())
    }

    pub(crate) fn fault_in_log(&self, line: &str) -> Option<&KnownFault> {
        self.faults.iter().find(|fault| fault.log.is_in(line))
    }
}

/// A product of the team's own, read from the path that the config gives.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "PathBuf")]
pub(crate) struct OwnProduct(pub(crate) Arc<Product>);

impl TryFrom<PathBuf> for OwnProduct {
    type Error = String;

    fn try_from(path: PathBuf) -> Result<Self, String> {
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string());
        let product = text.and_then(|text| Product::read(&text, path.display().to_string()));
        let checked = product.and_then(|product| product.check().map(|()| product));
        checked.map(|product| Self(Arc::new(product))).map_err(|error| format!("{}: {error}", path.display()))
    }
}

static BUILT_IN: LazyLock<Vec<Arc<Product>>> = LazyLock::new(|| {
    let read = |file: &include_dir::File<'_>| {
        let location = format!("config/packs/{}", file.path().display());
        Arc::new(Product::read(file.contents_utf8().unwrap_or_default(), location).expect("valid built-in pack"))
    };
    FILES.files().map(read).collect()
});

/// The places of the built-in queries, by the names of their series.
static BY_METRIC: LazyLock<HashMap<String, (usize, usize)>> = LazyLock::new(|| {
    let places = |(at, product): (usize, &Arc<Product>)| {
        Vec::from_iter(product.queries.iter().enumerate().map(|(own, query)| (query.metric(), (at, own))))
    };
    BUILT_IN.iter().enumerate().flat_map(places).collect()
});

pub(super) fn load_built_in() {
    LazyLock::force(&BY_METRIC);
}

impl Config {
    /// The team's own, and then the built-in ones that they do not replace by having the same name.
    pub(crate) fn products(&self) -> impl Iterator<Item = &Arc<Product>> {
        let own = self.products.iter().map(|own| &own.0);
        own.clone().chain(BUILT_IN.iter().filter(move |built_in| own.clone().all(|own| own.name != built_in.name)))
    }

    /// The query that a metric is named after. A saved folder keeps those names, and so its products.
    pub(crate) fn query_named(&self, metric: &str) -> Option<(&Arc<Product>, &PromQuery)> {
        let metric = Series::stem(metric);
        let mut own = self.products.iter().flat_map(|own| own.0.queries.iter().map(move |query| (&own.0, query)));
        // Every built-in name has a dash, and most names in files do not, so those never cost a reading of the packs.
        let built_in = || {
            metric
                .contains('-')
                .then(|| BY_METRIC.get(metric))?
                .map(|(at, own)| (&BUILT_IN[*at], &BUILT_IN[*at].queries[*own]))
        };
        own.find(|(_, query)| query.metric() == metric).or_else(built_in)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_product_is_valid_and_no_two_share_a_name_for_a_judged_series() {
        let mut names = BTreeSet::new();
        for product in BUILT_IN.iter() {
            assert_eq!(product.check(), Ok(()), "{}", product.name);
            for query in product.queries.iter().filter(|query| query.kind == crate::config::QueryKind::Series) {
                assert!(query.title.is_some(), "{} needs a title", query.name);
            }
            for query in product.queries.iter().filter(|query| query.signal.is_some()) {
                assert!(query.metric().contains('-') && names.insert(query.metric()), "{}", query.name);
            }
        }
    }

    #[test]
    fn the_reference_of_products_is_current() {
        let mut page = String::from(
            "# Products\n\nThis page lists the built-in products, and is made from their files in \
             [config/packs](../../config/packs). A pack's\nquery runs if the server has one of its metrics. Made-up \
             series have the exporter's names, and are loaded into a real\nPrometheus and a real VictoriaMetrics.\n",
        );
        for product in BUILT_IN.iter() {
            let text = FILES.get_file(format!("{}.toml", product.name)).unwrap().contents_utf8().unwrap();
            let comment = text.lines().map_while(|line| line.strip_prefix('#'));
            page += &format!("\n## `{}`\n\n", product.name);
            page.extend(comment.map(|line| format!("{}\n", line.trim())));
            if !product.faults.is_empty() {
                page += "\nIt names these faults:\n\n";
            }
            page.extend(
                product.faults.iter().map(|fault| format!("- {}\n", fault.says.replace("{component}", "NAME"))),
            );
        }
        crate::reference_page::keep_current("products.md", &page);
    }
}
