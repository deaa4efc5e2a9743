//! One metric of one component over time.

use std::{collections::BTreeMap, sync::Arc};

use jiff::Timestamp;

use crate::record::Query;

/// One metric of one component over time.
#[derive(Clone, Debug)]
pub struct Series {
    /// The name that the user knows it by, which evidence quotes.
    pub(crate) name: String,
    pub(crate) component: String,
    /// The part of the name that says what is measured.
    pub(crate) metric: String,
    /// For a call edge, who calls `component`.
    pub(crate) caller: Option<String>,
    pub(crate) placement: Placement,
    /// Epoch milliseconds, ascending. The columns of a table share them.
    pub(crate) times: Arc<[i64]>,
    /// One for each time; NaN where the value is missing. Copies of a reading share them.
    pub(crate) values: Arc<Vec<f64>>,
    pub(crate) origin: Option<Arc<Query>>,
}

/// Which part of its component a series measures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placement {
    /// The pod or the version.
    pub(crate) instance: Option<String>,
    /// The node and the zone.
    pub(crate) grounds: Vec<String>,
    /// Its other labels, such as the route. Series of one metric and aspect differ only in where they run.
    pub(crate) aspect: String,
}

impl Series {
    /// How the name of a series ends that was read from the expression of a firing alert.
    pub(crate) const OF_AN_ALERT: &str = "alert]";

    /// A series from points in any order. A value that is not finite counts as missing.
    pub fn new(component: &str, metric: &str, points: impl IntoIterator<Item = (Timestamp, f64)>) -> Self {
        let points: BTreeMap<i64, f64> =
            points.into_iter().map(|(time, value)| (time.as_millisecond(), value)).collect();
        Self {
            name: format!("{component}_{metric}"),
            component: component.to_owned(),
            metric: metric.to_owned(),
            caller: None,
            placement: Placement::default(),
            origin: None,
            times: points.keys().copied().collect(),
            values: Arc::new(points.into_values().collect()),
        }
    }

    /// The name that evidence quotes, and that [`Past`](crate::Past) is asked for.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same series, measured only on the calls that `caller` makes to its component. That is a call edge too.
    pub fn with_caller(mut self, caller: &str) -> Self {
        self.name = format!("{} [from {caller}]", self.name);
        self.caller = Some(caller.to_owned());
        self
    }

    /// The same series, of one pod or version of its component. A new instance is compared with the older ones.
    pub fn with_instance(mut self, instance: &str) -> Self {
        self.name = format!("{} [{instance}]", self.name);
        self.placement.instance = Some(instance.to_owned());
        self
    }

    /// The same series, running on a node or in a zone that others may share.
    pub fn with_ground(mut self, node_or_zone: &str) -> Self {
        self.placement.grounds.push(node_or_zone.to_owned());
        self
    }

    /// The same series, with the query that it came from, for the report to link to.
    pub fn with_query(mut self, query: Query) -> Self {
        self.origin = Some(Arc::new(query));
        self
    }

    /// A series' name without its remark in brackets, which may name the pod that stands out just now.
    pub(crate) fn stem(name: &str) -> &str {
        name.split(" [").next().unwrap_or(name)
    }

    /// What stands in the brackets of a series' name.
    pub(crate) fn remark(name: &str) -> Option<&str> {
        Some(name.split_once(" [")?.1.trim_end_matches(']'))
    }

    /// The first part of the remark in a series' name, such as a route.
    pub(crate) fn part(name: &str) -> Option<&str> {
        Self::remark(name)?.split([',', ']']).next()
    }

    /// `points` are in order of time.
    pub(crate) fn set_points(&mut self, points: Vec<(i64, f64)>) {
        self.times = points.iter().map(|point| point.0).collect();
        self.values = Arc::new(points.iter().map(|point| point.1).collect());
    }

    /// The part from `from` to `to`, both included.
    pub(crate) fn between(&self, from: i64, to: i64) -> Self {
        let kept = self.times.partition_point(|time| *time < from)..self.times.partition_point(|time| *time <= to);
        Self { times: self.times[kept.clone()].into(), values: Arc::new(self.values[kept].to_vec()), ..self.clone() }
    }

    /// The points that have a value.
    pub(crate) fn points(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + '_ {
        self.times.iter().copied().zip(self.values.iter().copied()).filter(|(_, value)| value.is_finite())
    }
}
