//! The names of products, from `config/names.toml`, which says what each list is for.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Names {
    pub(crate) shared: Vec<String>,
    pub(crate) supervisors: Vec<String>,
    pub(crate) exporters: Vec<String>,
    pub(crate) providers: Vec<String>,
    pub(crate) runtimes: Vec<String>,
    pub(crate) monitoring: Vec<String>,
    pub(crate) scraping: Vec<String>,
    pub(crate) ports: BTreeMap<String, u16>,
}

pub(crate) static NAMES: LazyLock<Names> =
    LazyLock::new(|| toml::from_str(include_str!("../../config/names.toml")).expect("valid built-in names"));

impl Names {
    /// The words for the products that usually listen on `port`.
    pub(crate) fn on_port(&self, port: u16) -> impl Iterator<Item = &str> {
        self.ports.iter().filter(move |(_, usual)| **usual == port).map(|(product, _)| product.as_str())
    }

    pub(crate) fn is_monitoring(&self, metric: &str) -> bool {
        self.monitoring.iter().any(|known| known == metric)
    }
}
