//! Timelines of one target.

use super::{
    decision, feedback,
    world::{FAULT, Lapse, World, signature, time},
    *,
};
use crate::{
    config::Config,
    record::{
        AnomalyType, Event::*, Incident, IncidentKind, IncidentStatus, KnownNoise, Mark, Report, Resolution, Severity,
        Side, Silence,
    },
};

/// How many times its usual level a series has at a minute.
type Factor = fn(&str, i64) -> f64;

fn cart_from(series: &str, is_broken: bool) -> f64 {
    if is_broken && ["cart_cpu", "cart_latency", "web_latency"].contains(&series) { 3.0 } else { 1.0 }
}

const CART: Factor = |series, minute| cart_from(series, minute >= FAULT);
const DISPUTED: Factor = |series, minute| match series {
    "cart_cpu" | "cart_latency" | "pay_memory" | "pay_latency" | "web_latency" if minute >= FAULT => 3.0,
    _ => 1.0,
};

#[tokio::test]
async fn a_fault_that_lasts_a_day_stays_one_open_incident() {
    let mut world = World::new("", |series, minute| cart_from(series, (FAULT..FAULT + 1440).contains(&minute)));
    assert_eq!(world.until(FAULT + 1439).await, [Opened]);
    assert_eq!(world.summaries(), ["CPU saturation on cart"]);
    assert_eq!(world.memory.incidents[0].severity, Severity::Medium);
    assert_eq!(world.until(FAULT + 1560).await, [Resolved]);
}

#[tokio::test]
async fn a_conflict_that_recurs_for_100_cycles_is_escalated_once() {
    let mut world = World::new("", DISPUTED);
    assert_eq!(world.until(FAULT + 105).await, [Opened, Conflict]);
    assert!(world.memory.incidents[0].needs_decision);
}

#[tokio::test]
async fn a_decision_outlasts_later_cycles_and_a_second_one_is_refused() {
    let mut world = World::new("", DISPUTED);
    world.until(FAULT + 5).await;
    let incident = &mut world.memory.incidents[0];
    let id = incident.report.conflicts[0].conflict_id.to_string();
    let [a, b] = [Side::A, Side::B].map(|side| decision::side(incident, &id, side).ok());
    let decision = decision::decide(incident, b, None, signature()).unwrap();
    assert!(matches!(decision::decide(incident, a, None, signature()), Err(Refusal::AlreadyDecided(_))));
    assert_eq!(world.until(FAULT + 30).await, [Updated]);
    let Incident { report, needs_decision, .. } = &world.memory.incidents[0];
    assert_eq!((&report.root_cause.as_ref().unwrap().component, *needs_decision), (&decision.component, false));
    assert_eq!((report.conflicts[0].resolution, report.verify().problems), (Resolution::ResolvedB, vec![]));
}

/// `pay` stays as it is, while `cart` gets so much worse that no fork blames `pay` any longer.
const OVERTAKEN: Factor = |series, minute| match series {
    "cart_cpu" | "cart_latency" | "web_latency" if minute >= FAULT + 6 => 30.0,
    _ => DISPUTED(series, minute),
};

#[tokio::test]
async fn evidence_steps_and_confidence_follow_a_decision_when_new_data_speaks_for_the_other_side() {
    let mut world = World::new("", OVERTAKEN);
    world.until(FAULT + 5).await;
    let incident = &mut world.memory.incidents[0];
    let pay = incident.standing_sides().into_iter().find(|side| side.component == "pay");
    decision::decide(incident, pay.clone(), None, signature()).unwrap();
    let decided = incident.report.clone();
    world.restart();
    world.until(FAULT + 40).await;
    let incident = &mut world.memory.incidents[0];
    assert_eq!((incident.report.cause(), &incident.report.next_steps), (pay, &decided.next_steps));
    assert_eq!(incident.tracking.set_aside[0].component, "cart");
    assert!(incident.report.verify().ok && !incident.report.to_text().contains("forks disagree"));

    decision::undecide(incident).unwrap();
    world.until(FAULT + 41).await;
    assert_eq!(world.summaries(), ["CPU saturation on cart"]);
}

#[tokio::test]
async fn neither_leaves_no_cause_and_undoing_it_brings_the_conflict_back() {
    let mut world = World::new("", DISPUTED);
    world.until(FAULT + 5).await;
    let disputed = world.memory.incidents[0].report.clone();
    decision::decide(&mut world.memory.incidents[0], None, None, signature()).unwrap();
    let mut undone = world.memory.incidents[0].clone();
    decision::undecide(&mut undone).unwrap();
    assert_eq!((undone.report.to_text(), undone.needs_decision), (disputed.to_text(), true));

    assert_eq!(world.until(FAULT + 30).await, [Updated]);
    let Incident { report, component, needs_decision, summary, .. } = &world.memory.incidents[0];
    assert_eq!((component, needs_decision, report.verify().problems), (&None, &false, vec![]));
    assert!(summary.starts_with("The cause is unknown: it is not"), "{summary}");
}

#[tokio::test]
async fn a_mark_never_mixes_two_sides_and_keeps_what_an_earlier_one_said() {
    let mut world = World::new("", DISPUTED);
    world.until(FAULT + 5).await;
    let incident = &mut world.memory.incidents[0];
    let label =
        |incident: &Incident| incident.feedback.clone().map(|mark| (mark.component, mark.anomaly_type)).unwrap();
    let of_pay = (Some("pay".to_owned()), Some(AnomalyType::MemoryPressure));
    let mut other = incident.clone();
    feedback::mark(&mut other, Mark::Right, Some("pay".into()), signature());
    assert_eq!(label(&other), of_pay);

    feedback::mark(incident, Mark::Right, None, signature());
    assert_eq!(label(incident), (None, None));
    let pay = incident.standing_sides().into_iter().find(|side| side.component == "pay");
    decision::decide(incident, pay, None, signature()).unwrap();
    assert_eq!(label(incident), of_pay);

    feedback::mark(
        incident,
        Mark::Wrong,
        Some("dns".into()),
        crate::record::Signature { note: "see the ticket".into(), ..signature() },
    );
    let again = feedback::mark(incident, Mark::Wrong, None, signature());
    assert_eq!((label(incident), again.signature.note.as_str()), ((Some("dns".into()), None), "see the ticket"));
}

#[tokio::test]
async fn an_incident_and_its_report_keep_one_severity_after_the_alert_ends() {
    let mut world = World::new("", CART);
    world.until(FAULT).await;
    world.alert("web", Severity::Critical);
    world.until(FAULT + 5).await;
    world.memory.alerts.clear();
    world.until(FAULT + 30).await;
    let incident = &world.memory.incidents[0];
    assert_eq!([incident.severity, incident.report.severity], [Severity::Critical; 2]);
}

#[tokio::test]
async fn a_storm_of_related_alerts_is_one_incident_that_stays_open_while_one_fires() {
    let mut world = World::new("", |series, minute| cart_from(series, (FAULT..FAULT + 5).contains(&minute)));
    world.until(FAULT).await;
    for n in 0..200 {
        world.alert(["web", "cart", "unmeasured"][n % 3], Severity::Critical);
    }
    assert_eq!(world.until(FAULT + 30).await, [Opened]);
    assert_eq!((world.summaries(), world.memory.incidents[0].alerts_firing), (vec!["CPU saturation on cart"], 200));
    world.memory.alerts.clear();
    assert_eq!((world.until(FAULT + 31).await, world.until(FAULT + 32).await), (vec![], vec![Resolved]));
}

#[tokio::test]
async fn unrelated_faults_at_one_time_stay_apart() {
    let mut world =
        World::new("", |series, n| if series == "smtp_memory" && n >= FAULT { 3.0 } else { CART(series, n) });
    world.until(FAULT + 1).await;
    for component in ["web", "cart", "smtp"] {
        world.alert(component, Severity::High);
    }
    assert_eq!(world.until(FAULT + 20).await, [Opened, Opened]);
    assert_eq!(world.summaries(), ["CPU saturation on cart", "Memory pressure on smtp"]);
}

#[tokio::test]
async fn a_blind_source_is_escalated_once_and_resolves_no_incident() {
    let mut world = World::new("", |series, minute| cart_from(series, (FAULT..FAULT + 10).contains(&minute)));
    world.until(FAULT + 5).await;
    world.lapse = Lapse::Down;
    assert_eq!(world.until(FAULT + 30).await, [Blind]);
    world.lapse = Lapse::None;
    assert_eq!(world.until(FAULT + 40).await, [Resolved, Resolved]);
}

#[tokio::test]
async fn an_alert_pages_even_when_nothing_can_be_seen() {
    let mut world = World::new("[[notify]]\ntype = 'pagerduty'\nname = 'pager'", CART);
    world.lapse = Lapse::Down;
    world.alert("cart", Severity::Critical);
    assert_eq!(world.until(FAULT + 5).await, [Blind, Opened]);
    assert_eq!(world.receivers(), ["pager", "pager"], "blindness reaches a pager if there is nobody else");
}

#[tokio::test]
async fn a_flapping_fault_settles_into_one_incident() {
    let mut world = World::new("", |series, minute| cart_from(series, minute >= FAULT && (minute - FAULT) % 12 < 6));
    let events = world.until(FAULT + 240).await;
    assert!(events.len() <= 5 && events.last() == Some(&Opened), "{events:?}");
}

#[tokio::test]
async fn a_fault_that_grows_is_worsening_once() {
    let mut world = World::new("", |series, minute| CART(series, minute) * cart_from(series, minute >= FAULT + 20));
    assert_eq!(world.until(FAULT + 19).await, [Opened]);
    assert_eq!(world.until(FAULT + 60).await, [Worsened]);
    assert_eq!(world.memory.incidents[0].status, IncidentStatus::Ongoing);
}

#[tokio::test]
async fn a_silence_holds_news_until_it_ends_and_reminders_end_with_an_acknowledgement() {
    let mut world = World::new("remind_every = '10m'", CART);
    let (id, labels) = Default::default();
    let ends_at = time(FAULT + 20);
    world.silences.push(Silence { id, target: None, incident_id: None, labels, ends_at, signature: signature() });
    assert_eq!(world.until(FAULT + 19).await, []);
    assert_eq!(world.until(FAULT + 45).await, [Opened, Reminder, Reminder]);
    world.memory.incidents[0].acknowledged = Some(signature());
    assert_eq!(world.until(FAULT + 80).await, []);
}

#[tokio::test]
async fn receivers_filter_but_a_conflict_always_reaches_one() {
    let receiver = |name: &str, rest: &str| format!("[[notify]]\nname = '{name}'\n{rest}\n");
    let settings = [
        receiver("pager", "type = 'pagerduty'"),
        receiver("other-team", "type = 'slack'\nlabels = { service = 'mail' }"),
        receiver("endings", "type = 'webhook'\nevents = ['resolved']"),
    ];
    let mut world = World::new(&settings.concat(), DISPUTED);
    assert_eq!(world.until(FAULT + 5).await, [Opened, Conflict]);
    world.alert("web", Severity::Critical);
    assert_eq!(world.until(FAULT + 6).await, [Worsened]);
    assert_eq!(world.receivers(), ["", "endings", "pager"]);
}

#[tokio::test]
async fn a_wait_that_grows_behind_a_steady_fault_is_one_opened_and_one_resolved() {
    // The cause ends first, and its victim takes some minutes to drain.
    let mut world = World::new("", |series, minute| match (series, minute - FAULT) {
        ("cart_latency", age @ 0..60) => 5.0 * (1 + age) as f64,
        ("web_latency", age @ 0..66) => 5.0 * (1 + age.min(60)) as f64,
        _ => 1.0,
    });
    assert_eq!(world.until(FAULT + 90).await, [Opened, Resolved]);
    assert_eq!(world.sent[1].detail, "Latency spike on cart");
}

#[tokio::test]
async fn no_part_of_a_source_that_goes_blind_resolves_an_incident() {
    for lapse in [Lapse::LogsOnly, Lapse::HalfWritten, Lapse::LineAhead] {
        let mut world = World::new("", CART);
        assert_eq!(world.until(FAULT + 5).await, [Opened]);
        world.lapse = lapse;
        assert_eq!(world.until(FAULT + 25).await, [], "{lapse:?}");
    }
}

#[tokio::test]
async fn a_line_from_the_future_does_not_make_stale_data_fresh() {
    let mut world = World::new("", |_, _| 1.0);
    world.lapse = Lapse::FrozenWithLineAhead;
    world.memory.staleness = Staleness::After(std::time::Duration::from_secs(600));
    assert_eq!(world.until(FAULT + 20).await, [Blind]);
}

#[tokio::test]
async fn a_cycle_that_panics_is_told_and_so_is_its_alert() {
    let mut world = World::new("", CART);
    world.lapse = Lapse::Panic;
    world.alert("cart", Severity::Critical);
    assert_eq!(world.until(FAULT + 5).await, [Blind, Opened]);
    world.lapse = Lapse::None;
    world.until(FAULT + 8).await;
    assert_eq!(world.summaries(), ["CPU saturation on cart"]);
}

#[tokio::test]
async fn an_alert_joins_only_an_incident_that_explains_it() {
    let mut world =
        World::new("", |series, n| if series == "pay_up" && n >= FAULT + 9 { 0.0 } else { CART(series, n) });
    world.until(FAULT + 9).await;
    for (component, open) in [("pay", 2), ("web", 2), ("unmeasured", 3)] {
        world.alert(component, Severity::Critical);
        world.until(world.minute + 1).await;
        assert_eq!(world.summaries().len(), open, "{component}");
    }
    assert_eq!(world.summaries()[..2], ["CPU saturation on cart", "Outage on pay"]);
}

#[tokio::test]
async fn an_alert_that_still_fires_keeps_its_incident_open_and_the_calm_is_told_once() {
    let mut world = World::new("", |series, minute| cart_from(series, (FAULT..FAULT + 10).contains(&minute)));
    world.until(FAULT + 3).await;
    world.alert("web", Severity::Critical);
    assert_eq!(world.until(FAULT + 38).await, [Worsened]);
    assert_eq!(world.until(FAULT + 1500).await, [Updated]);
    assert!(world.sent[2].detail.starts_with("The data is calm") && world.memory.incidents[0].is_calm);
    world.memory.alerts.clear();
    assert_eq!(world.until(FAULT + 1502).await, [Resolved]);
}

#[tokio::test]
async fn a_fault_that_was_closed_by_hand_stays_closed_until_it_comes_again() {
    let mut world = World::new("", |series, n| cart_from(series, (FAULT..FAULT + 20).contains(&n) || n >= FAULT + 100));
    world.until(FAULT + 5).await;
    assert_eq!(world.close(), [Resolved]);
    assert_eq!(world.until(FAULT + 99).await, []);
    assert_eq!(world.until(FAULT + 105).await, [Opened]);
}

#[tokio::test]
async fn known_noise_opens_nothing_until_it_is_clearly_worse_and_hides_nothing_else() {
    let mut world =
        World::new("", |series, minute| match (series, (minute - FAULT).div_euclid(100), minute % 100 < 10) {
            ("cart_cpu", 0..=2, true) | ("smtp_memory", 2, true) => 3.0,
            ("cart_cpu", 3, true) => 9.0,
            _ => 1.0,
        });
    world.until(FAULT + 5).await;
    let Incident { id, summary, tracking, .. } = world.memory.incidents[0].clone();
    let findings = tracking.findings;
    let ends_at = time(FAULT + 999);
    let target = "shop".into();
    world.memory.noise = vec![KnownNoise {
        id: id.clone(),
        target,
        incident_id: id,
        summary,
        findings,
        watches: tracking.watches,
        ends_at,
        signature: signature(),
    }];
    world.close();
    assert_eq!(world.until(FAULT + 199).await, []);
    world.until(FAULT + 208).await;
    assert_eq!(world.summaries(), ["Memory pressure on smtp"]);
    world.until(FAULT + 305).await;
    assert_eq!(world.summaries(), ["CPU saturation on cart"]);
}

#[tokio::test]
async fn closed_harm_that_grows_by_over_a_half_opens_an_incident() {
    let mut world = World::new("", |series, minute| match series {
        "cart_latency" if minute >= FAULT + 20 => 4.5,
        "cart_latency" if minute >= FAULT => 3.0,
        _ => 1.0,
    });
    world.until(FAULT + 10).await;
    world.close();
    assert_eq!(world.until(FAULT + 19).await, []);
    assert_eq!(world.until(FAULT + 26).await, [Opened]);
}

#[tokio::test]
async fn reopening_an_incident_forgets_that_it_was_closed() {
    let mut world = World::new("", CART);
    world.until(FAULT + 5).await;
    let id = world.memory.incidents[0].id.clone();
    world.memory.close(&id, signature());
    let closed = world.memory.incidents.remove(0);
    assert!(world.memory.reopen(closed, time(FAULT + 6)) && world.memory.ended.is_empty());
}

#[tokio::test]
async fn an_alert_with_no_cause_takes_a_fault_that_shows_soon_after_and_no_later_one() {
    for (minutes_early, incidents) in [(8, 1), (40, 2)] {
        let mut world = World::new("", CART);
        world.minute = FAULT - minutes_early;
        world.alert("cart", Severity::High);
        world.until(FAULT + 6).await;
        assert_eq!(world.memory.incidents.len(), incidents, "{:?}", world.summaries());
    }
}

#[tokio::test]
async fn a_silence_of_one_incident_holds_more_of_its_alert() {
    let mut world = World::new("", CART);
    world.alert("web", Severity::High);
    world.until(FAULT + 5).await;
    world.silences.push(Silence {
        id: "quiet".into(),
        target: None,
        incident_id: Some(world.memory.incidents[0].id.clone()),
        labels: Default::default(),
        ends_at: time(FAULT + 60),
        signature: signature(),
    });
    world.alert("web", Severity::High);
    assert_eq!(world.until(FAULT + 8).await, []);
}

#[test]
fn a_closed_trouble_of_its_own_hides_neither_another_nor_a_worse_one() {
    let open_after = |troubles: &[(&str, usize)]| {
        let (mut memory, config) = (Memory::default(), Config::default());
        let keep = |memory: &mut Memory, troubles: &[(&str, usize)]| {
            let trouble =
                |&(key, degree): &(&str, usize)| Trouble { key: key.into(), degree, report: Report::default() };
            memory.keep_troubles(
                IncidentKind::Undelivered,
                troubles.iter().map(trouble).collect(),
                &config,
                time(FAULT),
            );
        };
        keep(&mut memory, &[("pager", 1)]);
        memory.close(&memory.incidents[0].id.clone(), signature());
        memory.forget_what_is_over();
        keep(&mut memory, troubles);
        Vec::from_iter(memory.incidents.into_iter().map(|incident| incident.tracking.trouble))
    };
    assert_eq!(open_after(&[("pager", 1), ("chat", 1)]), ["chat"]);
    assert_eq!(open_after(&[("pager", 2)]), ["pager"]);
}

#[test]
fn a_failure_is_told_once_whatever_its_reason() {
    let mut incident = lifecycle::open("shop", IncidentKind::Fault, time(FAULT));
    incident.tracking.told.events = 1;
    let mut fail = |reason: &str| {
        lifecycle::take_report(&mut incident, Report { reason: Some(reason.into()), ..Report::default() });
        news::take(&mut incident, &Config::default(), time(FAULT)).events
    };
    assert_eq!([fail("a time-out"), fail("a refusal")], [vec![Failed], vec![]]);
}

#[test]
fn a_fault_unfolds_in_its_first_minutes_and_not_after_an_hour() {
    let mut incident = lifecycle::open("shop", IncidentKind::Fault, time(FAULT));
    incident.tracking.onset = Some(time(FAULT));
    assert_eq!([2, 60].map(|minutes| worsening::is_unfolding(&incident, time(FAULT + minutes))), [true, false]);
}
