//! Tells which product each component is, and gives one component one name across its metrics, its log and its spans.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::names::{Stems, host_in, of_host};
use crate::{
    config::{Config, Product, words},
    record::{LogLine, Series, Telemetry},
};

/// A log shows its product within this many lines.
const SIGNED_WITHIN: usize = 5;

/// Fills in `products`. Doing so twice changes nothing.
pub(crate) fn identify(telemetry: &mut Telemetry, config: &Config) {
    let own_series = telemetry.series.iter().filter(|series| series.caller.is_none());
    let measured: BTreeSet<String> = own_series.map(|series| series.component.clone()).collect();
    let mut products = products_by_metrics(telemetry, config);
    let mut aliases = by_stem(telemetry, &measured);
    aliases.extend(backends(telemetry, &measured));
    for (name, lines) in &mut telemetry.logs {
        let by_metrics = products.get(name).and_then(|known| config.products().find(|product| product.name == *known));
        let certain = by_metrics.or_else(|| product_of_log(name, lines, config));
        let Some(product) = certain.or_else(|| product_in_name(name, config)) else { continue };
        join_continued(lines, product);

        // The log of a product that has no metrics under that name belongs to a server of that product which has.
        let is_a_server = |other: &&String| products.get(*other) == Some(&product.name) || is_named(other, product);
        let servers = measured.iter().filter(is_a_server);
        if certain.is_some()
            && !measured.contains(name)
            && let Some(server) = likeliest(name, servers)
        {
            aliases.insert(name.clone(), server.clone());
        }
        products.insert(aliases.get(name).unwrap_or(name).clone(), product.name.clone());
    }
    if !aliases.is_empty() {
        telemetry.rename(|name| aliases.get(name).cloned());
    }
    telemetry.products = products;
}

/// The name of each component's product, where that product's queries measure it.
fn products_by_metrics(telemetry: &Telemetry, config: &Config) -> BTreeMap<String, String> {
    let mut products = BTreeMap::new();
    for series in telemetry.series.iter().filter(|series| series.caller.is_none()) {
        let Some((product, query)) = config.query_named(&series.metric) else { continue };
        // A consumer group's lag is Kafka's metric, and the group is no Kafka.
        if query.signal.is_some() && (product.role.is_some() || !product.names.is_empty()) {
            products.insert(series.component.clone(), product.name.clone());
        }
    }
    products
}

/// `orders-mysql` is a MySQL, though perhaps not the one that is measured.
fn product_in_name<'a>(name: &str, config: &'a Config) -> Option<&'a Arc<Product>> {
    let name = words(name);
    let has_word = |known: &String| name.split(' ').any(|word| word == known);
    config.products().find(|product| product.names.iter().any(has_word))
}

/// By its lines or, where those could be anyone's, by its name alone.
fn product_of_log<'a>(name: &str, lines: &[LogLine], config: &'a Config) -> Option<&'a Arc<Product>> {
    let is_signed =
        |product: &&Arc<Product>| lines.iter().take(SIGNED_WITHIN).any(|line| product.signature.is_in(&line.text));
    config.products().find(|product| is_named(name, product)).or_else(|| config.products().find(is_signed))
}

fn is_named(component: &str, product: &Product) -> bool {
    product.names.iter().any(|known| stem(component) == stem(known))
}

/// The one that shares most words with a log's name, and of those the plainest.
fn likeliest<'a>(log: &str, components: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let log = words(log);
    let shared = |component: &str| {
        words(component).split(' ').filter(|word| log.split(' ').any(|own| own.starts_with(word))).count()
    };
    components.max_by_key(|component| (shared(component), std::cmp::Reverse(component.len())))
}

fn stem(name: &str) -> String {
    Stems::default().of(name)
}

/// `cart-service` of the spans, or `be_cart` of a proxy, is the `cart` of the metrics if no other is that alike.
fn by_stem(telemetry: &Telemetry, measured: &BTreeSet<String>) -> BTreeMap<String, String> {
    let mut stems: BTreeMap<String, Option<&String>> = BTreeMap::new();
    // A stem that several names share stands for none of them.
    for name in measured {
        stems.entry(stem(name)).and_modify(|only| *only = None).or_insert(Some(name));
    }
    let called = telemetry.series.iter().filter(|series| series.caller.is_some()).map(|series| &series.component);
    let others =
        telemetry.logs.keys().chain(telemetry.spans.keys()).chain(called).filter(|name| !measured.contains(*name));
    let alias = |name: &String| {
        let stem = Some(stem(of_host(name))).filter(|stem| !stem.is_empty())?;
        Some((name.clone(), stems.get(&stem).copied().flatten()?.clone()))
    };
    others.filter_map(alias).collect()
}

/// The components behind the names that proxies have for them: an address, or Traefik's name for a Service.
fn backends(telemetry: &Telemetry, measured: &BTreeSet<String>) -> BTreeMap<String, String> {
    let called = telemetry.series.iter().filter(|series| series.caller.is_some());
    let alias = |series: &Series| {
        let name = &series.component;
        // The component has lost its provider by now, and the series' name still has it.
        let known = if series.name.contains("@kubernetes") {
            behind_service(name, measured)
        } else {
            telemetry.addresses.get(name).or_else(|| measured.get(of_host(host_in(name)?)))
        };
        Some((name.clone(), known?.clone()))
    };
    called.filter(|series| !measured.contains(&series.component)).filter_map(alias).collect()
}

/// `cart` of `shop-cart-80`, which is a namespace, a Service or a route, and a port or a hash.
fn behind_service<'a>(name: &str, measured: &'a BTreeSet<String>) -> Option<&'a String> {
    let (in_namespace, _port) = name.rsplit_once('-')?;
    in_namespace.match_indices('-').find_map(|(dash, _)| measured.get(&in_namespace[dash + 1..]))
}

/// Some products give each part of an entry a line and a time of its own.
fn join_continued(lines: &mut Vec<LogLine>, product: &Product) {
    const JOINED_BYTES: usize = 2000;
    lines.dedup_by(|line, above| {
        let Some(from) = product.continues.find(&line.text) else { return false };
        let has_own_level = line.text[..from].contains(":  ");
        if has_own_level || line.time - above.time >= 1000 {
            return false;
        }
        if above.text.len() < JOINED_BYTES {
            above.text = format!("{} {}", above.text, &line.text[from..]).into();
        }
        true
    });
}

pub(crate) fn of_component<'a>(telemetry: &Telemetry, component: &str, config: &'a Config) -> Option<&'a Product> {
    let name = telemetry.products.get(component)?;
    config.products().find(|product| product.name == *name).map(Arc::as_ref)
}
