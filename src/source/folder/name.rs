//! Takes a series' name apart into component, metric and caller.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use regex::Regex;

use crate::{config::Config, record::Series};

/// The component of a series whose name gives none.
pub(super) const UNNAMED: &str = "system";

/// A series named `<component>_<metric>`, `<callee>_<metric>-from-<caller>` or `metric{label="value"}`. A remark
/// in brackets, such as ` [ms]`, may follow.
pub(in crate::source) fn series(name: &str, config: &Config, times: Arc<[i64]>, values: Vec<f64>) -> Series {
    let full = name.to_owned();
    let name = name.rsplit_once(" [").filter(|_| name.ends_with(']')).map_or(name, |(name, _)| name);
    let (component, metric, caller) = match name.split_once('{').filter(|_| name.ends_with('}')) {
        Some((metric, labels)) => labelled(metric.trim(), labels, config),
        None => {
            let edge = name.rsplit_once("-from-").filter(|(series, _)| series.contains('_'));
            let (series, caller) = edge.map_or((name, None), |(series, caller)| (series, Some(caller.to_owned())));
            let (component, metric) =
                series.rsplit_once('_').filter(|(component, _)| !component.is_empty()).unwrap_or((UNNAMED, series));
            (component.to_owned(), metric.to_owned(), caller)
        }
    };
    Series { name: full, component, metric, caller, times, values, origin: None }
}

fn labelled(metric: &str, labels: &str, config: &Config) -> (String, String, Option<String>) {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([^\s=,]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^,}]*))"#).expect("valid regex"));
    let labels: BTreeMap<String, &str> = LABEL
        .captures_iter(labels)
        .filter_map(|label| Some((label[1].to_lowercase(), label.get(2).or(label.get(3))?.as_str().trim())))
        .filter(|(_, value)| !value.is_empty())
        .collect();
    let get = |key: &str| labels.get(key).copied();
    let component = config.component_labels.iter().find_map(|key| get(&key.to_lowercase()));
    let mut metric = get("__name__").unwrap_or(metric).to_owned();
    // These labels change what is measured: requests with a 5xx status are errors, and idle CPU is good.
    let failed = |status: &str| {
        status.starts_with('5') && status.len() == 3
            || matches!(&*status.to_lowercase(), "error" | "failed" | "failure")
    };
    if ["code", "status", "status_code", "response_code", "result", "outcome"].into_iter().filter_map(get).any(failed) {
        metric = format!("error {metric}");
    }
    if let Some(mode) = get("mode") {
        metric = format!("{mode} {metric}");
    }
    (component.unwrap_or(UNNAMED).to_owned(), metric, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_of_name_gives_its_component() {
        let cases = [
            ("order_db_cpu", "order_db", "cpu", None),
            ("cart_latency-p50-from-web_shop", "cart", "latency-p50", Some("web_shop")),
            (r#"cpu_usage{namespace="shop", pod="cart-1", service="cart"}"#, "cart", "cpu_usage", None),
            (r#"requests_total{app="a,b",code="503"}"#, "a,b", "error requests_total", None),
            ("latency", "system", "latency", None),
        ];
        for (name, component, metric, caller) in cases {
            let series = series(name, &Config::default(), Arc::new([]), Vec::new());
            assert_eq!((&*series.component, &*series.metric, series.caller.as_deref()), (component, metric, caller));
        }
    }
}
