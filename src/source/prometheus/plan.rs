//! Fills in the placeholders of a pack's query.

use super::{
    intervals::Intervals,
    packs::OWN,
    promql::{one_of, only_for, with_selector},
};
use crate::{
    config::{Product, PromQuery},
    record::Series,
};

/// Seconds between the samples of a job whose interval could not be measured.
const USUAL_SCRAPE: i64 = 60;

#[derive(Clone, Debug)]
pub(super) struct Planned {
    pub(super) pack: String,
    /// With its placeholders filled in.
    pub(super) query: PromQuery,
    /// Its PromQL with the placeholders still in it.
    template: String,
    /// The seconds between its samples.
    pub(super) scrape: i64,
}

impl Planned {
    pub(super) fn gave(&self, series: &Series) -> bool {
        series.origin.as_ref().is_some_and(|origin| origin.query == self.query.promql)
    }

    /// Its PromQL at this step, with `$selector` still in it.
    pub(super) fn at_step(&self, step: i64) -> String {
        let rate = rate_window(self.scrape, step);
        self.template.replace("$rate", &format!("{rate}s")).replace("$step", &format!("{step}s"))
    }
}

/// Long enough to hold two samples, and too short to spread one blip over three points.
pub(super) fn rate_window(scrape: i64, step: i64) -> i64 {
    step.max(scrape * 5 / 2 + 1)
}

/// A query whose jobs are scraped at different intervals is asked once for each, with a rate window to suit it.
pub(super) fn plan(
    pack: &Product,
    query: &PromQuery,
    intervals: &Intervals,
    step: i64,
    selector: &str,
) -> Vec<Planned> {
    let planned = |scrape: i64, template: String| {
        let mut planned = Planned { pack: pack.name.clone(), template, query: query.clone(), scrape };
        planned.query.promql = with_selector(&planned.at_step(step), selector);
        planned
    };
    let mut faster = intervals.of(pack, query);
    let slowest = faster.pop_last().map_or(USUAL_SCRAPE, |(scrape, _)| scrape);
    let can_be_split = pack.name != OWN && query.promql.contains("$rate") && query.promql.contains("$selector");
    // A step that is longer than every rate window makes them all the same.
    if faster.is_empty() || !can_be_split || rate_window(slowest, step) == step {
        return vec![planned(slowest, query.promql.clone())];
    }
    let others = one_of("job", faster.values().flatten().copied()).replacen("=~", "!~", 1);
    let rest = planned(slowest, query.promql.replace("$selector", &format!("{others},$selector")));
    faster.into_iter().map(|(scrape, jobs)| planned(scrape, only_for(&query.promql, jobs))).chain([rest]).collect()
}
