//! Reads what a firing alert watches, from its rule on the server. It may be a series that nothing else reads.

use std::sync::{Arc, LazyLock};

use futures::future::join_all;
use regex::Regex;

use super::{
    api::{Api, Rows},
    grid::Grid,
    workload::Workloads,
};
use crate::{
    config::{Config, words},
    record::{Alert, Series},
    source::{folder::named_series, pattern::regex},
};

const MOST_ALERTS: usize = 10;

/// The series of each alert's expression. One that the server does not give is left out, since it only adds detail.
pub(super) async fn series(
    api: &Api,
    alerts: &[Alert],
    workloads: &Workloads,
    grid: Grid,
    config: &Config,
) -> Vec<Series> {
    if alerts.is_empty() {
        return Vec::new();
    }
    let rules = api.alerting_rules().await;
    let of_alert = async |alert: &Alert| {
        let (name, component) = alert.name.as_ref().zip(alert.component.as_ref())?;
        let (watched, fires_above) = watched_by(rules.get(name)?)?;
        let mut rows = Rows::new();
        api.range(watched, grid, 0, &mut rows).await.ok()?;
        let labels: Vec<String> =
            ["pod".to_owned()].into_iter().chain(config.component_labels.iter().cloned()).collect();
        let own = rows.into_iter().filter(|(row, _)| workloads.component(row, &labels).as_ref() == Some(component));
        let worst = if fires_above { f64::max } else { f64::min };
        let values =
            own.map(|(_, values)| values).reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| worst(a, b)).collect())?;
        // An alert's name says what it measures, and a name rule takes more of that for worse.
        let measure =
            if fires_above { format!("{} [", words(name).replace(' ', "-")) } else { format!("other [{name} ") };
        let metric = measure + Series::OF_AN_ALERT;
        let series = named_series(&format!("{component}_{metric}"), config, grid.milliseconds(), values);
        Some(Series { origin: Some(Arc::new(api.origin(watched, grid))), ..series })
    };
    let mut all: Vec<Series> =
        join_all(alerts.iter().take(MOST_ALERTS).map(of_alert)).await.into_iter().flatten().collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    all
}

/// What an expression compares with a number, and whether it fires above that number.
fn watched_by(expression: &str) -> Option<(&str, bool)> {
    static COMPARISON: LazyLock<Regex> = LazyLock::new(|| regex(r"(?s)^(.+?)\s*(>=?|<=?)\s*-?[0-9.e+-]+\s*$"));
    let [watched, comparison] = COMPARISON.captures(expression)?.extract().1;
    Some((watched, comparison.starts_with('>')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_is_taken_off_an_expression() {
        assert_eq!(watched_by(r#"sum(rate(a{b=">"}[1m])) / 2 >= 0.1"#), Some((r#"sum(rate(a{b=">"}[1m])) / 2"#, true)));
        assert_eq!(watched_by("free < 1e+09"), Some(("free", false)));
        assert_eq!(watched_by("absent(up)"), None);
    }
}
