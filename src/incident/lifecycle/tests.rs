use super::*;
use crate::incident::{
    lifecycle, settling,
    world::{FAULT, World, signature, time},
};

/// An open incident that a busy CPU on `cart` has caused.
async fn incident() -> Incident {
    let is_out = |series: &str, minute| minute >= FAULT && ["cart_cpu", "cart_latency"].contains(&series);
    let mut world = World::new("", move |series, minute| if is_out(series, minute) { 3.0 } else { 1.0 });
    world.until(FAULT + 5).await;
    world.memory.incidents.remove(0)
}

#[tokio::test]
async fn an_incident_has_its_baseline_until_it_resolves_and_one_closed_by_hand_keeps_it() {
    let open = incident().await;
    assert_eq!(open.resolved_at, None);
    assert!(!open.tracking.baseline.is_empty());

    let mut abandoned = open.clone();
    lifecycle::abandon(&mut abandoned, time(FAULT + 9));
    assert_eq!(abandoned.resolved_at, Some(time(FAULT + 9)));
    assert!(abandoned.summary.starts_with("No longer watched") && abandoned.tracking.baseline.is_empty());

    let mut closed = open.clone();
    lifecycle::close(&mut closed, signature());
    assert_eq!(closed.resolved_at, Some(signature().at));
    assert_eq!(closed.tracking.baseline, open.tracking.baseline);
}

#[test]
fn a_storm_of_alerts_leaves_a_bounded_number_of_labels_and_components() {
    let received = |n: usize| Received {
        key: n.to_string(),
        labels: [("a-pod".into(), n.to_string()), (format!("label-{n}"), "x".into())].into(),
        ..Received::new(Alert { component: Some(format!("service-{n}")), ..Alert::new(time(FAULT)) }, time(FAULT))
    };
    let alerts: Vec<Received> = (0..200).map(received).collect();
    let mut incident = lifecycle::open("shop", IncidentKind::Fault, time(FAULT));
    lifecycle::take_alerts(&mut incident, &Vec::from_iter(&alerts));
    assert_eq!(incident.alerts_firing, 200);
    assert_eq!(incident.labels.len(), LABELS);
    assert_eq!(incident.labels["a-pod"].len(), VALUES_A_LABEL);
    assert_eq!(incident.tracking.alerted.len(), VALUES_A_LABEL);
}

/// Whether a gauge that is no longer out is let go, so many minutes after the onset.
async fn is_retired(seen: Presence, minutes: i64) -> bool {
    let mut incident = incident().await;
    incident.tracking.gauges.truncate(1);
    incident.tracking.gauges[0].out_at = time(FAULT);
    settling::retire_gauges(&mut incident, &seen, time(FAULT + minutes));
    incident.tracking.gauges.is_empty()
}

fn presence(has_sign: bool, is_blind: bool) -> Presence {
    Presence { has_sign, is_blind, ..Presence::default() }
}

#[tokio::test]
async fn a_series_that_is_back_is_let_go_after_a_while_but_never_while_it_cannot_be_seen() {
    assert!(is_retired(presence(true, false), 16).await);
    assert!(!is_retired(presence(true, false), 14).await);
    assert!(!is_retired(presence(true, true), 16).await);
}
