//! Lists and searches incidents, without their reports.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{
    database::Store,
    json::decode_all,
    sql::{Value, filter},
};
use crate::{
    record::{Incident, Severity},
    text::clip,
};

/// The searched column is indexed, and PostgreSQL cannot index a longer text.
const SEARCHED_BYTES: usize = 2000;
const MOST_WORDS: usize = 10;
/// The searched column begins with the id, in which a short word such as `db` would be found by chance.
const IN_ALL: &str = "summary LIKE ? ESCAPE '!'";
const AFTER_THE_ID: &str = "(substr(summary, 17) LIKE ? ESCAPE '!' OR lower(target) LIKE ? ESCAPE '!')";

#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Filter {
    pub(crate) target: Option<String>,
    pub(crate) open: Option<bool>,
    /// Words that must each be a part of its summary, its target, an alert's name or a component. Or a part of its id.
    pub(crate) text: Option<String>,
    /// It was opened at this time or later.
    #[param(value_type = Option<String>, format = DateTime)]
    pub(crate) from: Option<Timestamp>,
    /// It was opened before this time.
    #[param(value_type = Option<String>, format = DateTime)]
    pub(crate) until: Option<Timestamp>,
    #[param(inline)]
    pub(crate) severity: Option<Severity>,
    #[param(inline)]
    pub(crate) order: Option<Order>,
    /// 200 if left out, and 1,000 at most.
    pub(crate) limit: Option<u32>,
    pub(crate) offset: Option<u32>,
}

/// The order within each group: those that wait for a decision, the open ones, and the rest.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    #[default]
    Newest,
    Severity,
}

impl Store {
    pub(crate) async fn incidents(&self, wanted: &Filter) -> Result<Vec<Incident>> {
        let by_urgency = if wanted.open == Some(true) { "urgency < ?" } else { "urgency = ?" };
        let words = wanted.text.iter().flat_map(|text| text.split_whitespace()).take(MOST_WORDS);
        let of_words = words
            .map(|word| (if is_part_of_an_id(word) { IN_ALL } else { AFTER_THE_ID }, Some(like_pattern(word).into())));
        let others = [
            ("target = ?", wanted.target.as_ref().map(Value::from)),
            (by_urgency, wanted.open.map(|_| 2.into())),
            ("severity = ?", wanted.severity.map(|severity| Value::from(severity as i64))),
            ("opened_at >= ?", wanted.from.map(Value::from)),
            ("opened_at < ?", wanted.until.map(Value::from)),
        ];
        let (filter, values) = filter(others.into_iter().chain(of_words));
        let order = match wanted.order.unwrap_or_default() {
            Order::Newest => "urgency, opened_at DESC, id",
            Order::Severity => "urgency, severity DESC, opened_at DESC, id",
        };
        let limit = wanted.limit.unwrap_or(200).min(1000);
        let offset = wanted.offset.unwrap_or(0);
        let sql = format!("SELECT body FROM incidents {filter} ORDER BY {order} LIMIT {limit} OFFSET {offset}");
        decode_all(self.readers.rows(&sql, values).await?)
    }
}

fn is_part_of_an_id(word: &str) -> bool {
    word.to_lowercase().starts_with("inc-") || word.len() >= 5 && word.chars().all(|c| c.is_ascii_hexdigit())
}

/// Matches what contains `text`, in which LIKE's wildcards are escaped with `!`.
fn like_pattern(text: &str) -> String {
    format!("%{}%", text.to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// What a search finds an incident by, the most telling first.
pub(super) fn search_words(incident: &Incident) -> String {
    let report = &incident.report;
    let mut names: Vec<&str> = vec![&incident.id, clip(&incident.summary, 500)];
    names.extend(incident.feedback.iter().filter_map(|feedback| feedback.component.as_deref()));
    names.extend(incident.labels.get("alertname").into_iter().flatten().map(String::as_str));
    names.extend(report.alerts.iter().flat_map(|alert| [&alert.name, &alert.component]).flatten().map(String::as_str));
    let components =
        report.affected_components.iter().chain(&incident.tracking.components).chain(&incident.tracking.alerted);
    names.extend(components.map(String::as_str));
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(*name));
    clip(&names.join(" ").to_lowercase(), SEARCHED_BYTES).to_owned()
}
