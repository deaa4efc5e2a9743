//! Masks the secrets in a reading.

use std::sync::Arc;

use crate::{
    config::{Config, Redactor},
    record::{Query, Telemetry},
};

/// Masks every name and free text but log lines and spans, of which only the quoted few are masked, later.
pub(crate) fn mask(telemetry: &mut Telemetry, config: &Config) {
    let redactor = Redactor::new(config);
    for text in texts(telemetry) {
        redactor.mask_in_place(text);
    }
    for origin in queries(telemetry) {
        let query = redactor.mask(&origin.query);
        // The link holds the query too, in a form that no pattern would match.
        if query != origin.query {
            *origin = Arc::new(Query { query, link: String::new(), ..(**origin).clone() });
        }
    }
    for (address, component) in std::mem::take(&mut telemetry.addresses) {
        telemetry.addresses.insert(redactor.mask(&address), redactor.mask(&component));
    }
    for (component, lines) in std::mem::take(&mut telemetry.logs) {
        telemetry.add_log(redactor.mask(&component), lines);
    }
    for (component, spans) in std::mem::take(&mut telemetry.spans) {
        telemetry.spans.entry(redactor.mask(&component)).or_default().absorb(spans);
    }
}

fn texts(telemetry: &mut Telemetry) -> Vec<&mut String> {
    let mut texts = Vec::new();
    for series in &mut telemetry.series {
        texts.extend([&mut series.name, &mut series.component, &mut series.metric]);
        texts.extend(&mut series.caller);
        texts.extend(&mut series.placement.instance);
        texts.extend(&mut series.placement.grounds);
    }
    for (caller, callee) in &mut telemetry.calls {
        texts.extend([caller, callee]);
    }
    for change in telemetry.changes.iter_mut().flatten() {
        texts.extend([&mut change.component, &mut change.description].into_iter().chain(&mut change.commit));
    }
    for alert in telemetry.alerts.iter_mut().chain(&mut telemetry.standing_alerts) {
        let optional =
            [&mut alert.name, &mut alert.component, &mut alert.metric, &mut alert.runbook_url, &mut alert.summary];
        texts.extend(optional.into_iter().flatten());
    }
    for condition in &mut telemetry.conditions {
        texts.extend([&mut condition.component, &mut condition.text]);
    }
    texts.extend(&mut telemetry.notes);
    texts.extend(&mut telemetry.unread);
    texts.extend(&mut telemetry.blind_spots);
    texts.extend(&mut telemetry.lost_sources);
    texts
}

fn queries(telemetry: &mut Telemetry) -> impl Iterator<Item = &mut Arc<Query>> {
    let of_series = telemetry.series.iter_mut().map(|series| &mut series.origin);
    let of_changes = telemetry.changes.iter_mut().flatten().map(|change| &mut change.origin);
    of_series.chain(of_changes).chain([&mut telemetry.log_origin]).flatten()
}
