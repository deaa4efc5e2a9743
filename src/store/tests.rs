use super::*;
use crate::record::{Alert, Incident, IncidentKind, IncidentStatus, Received};

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_780_000_000 + second).unwrap()
}

fn outgoing<'a>(version: i64, incidents: &'a [Incident], assigned: Vec<&'a Received>) -> Outgoing<'a> {
    Outgoing { target: "shop", version, past: "[]".into(), incidents, assigned, notifications: &[], shadow: false }
}

#[tokio::test]
async fn a_cycle_commits_only_on_the_version_that_it_began_from() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("a.db")).await.unwrap();
    let mut incidents = [Incident::open("shop", IncidentKind::Fault, at(0))];
    let (alert, labels) = (Alert::new(at(0)), Default::default());
    let alert = Received { key: "k".into(), firing: true, alert, labels, incident_id: Some(incidents[0].id.clone()) };
    store.accept([&("shop".into(), alert.clone())], at(0)).await.unwrap();
    assert!(store.commit(outgoing(0, &incidents, vec![&alert]), at(0)).await.unwrap());
    assert!(
        !store.commit(outgoing(0, &[Incident::open("shop", IncidentKind::Fault, at(0))], vec![]), at(0)).await.unwrap()
    );
    let stored = store.snapshot::<()>("shop", at(0)).await.unwrap();
    assert_eq!((&stored.incidents[..], stored.alerts), (&incidents[..], vec![alert]));
    assert_eq!(store.snapshot::<()>("shop", at(1)).await.unwrap().alerts, []);

    let step = |_: &mut Incident| Ok::<_, ()>(Entry::new(at(1), "oncall", "acknowledged", None, ""));
    store.edit(&incidents[0].id, step).await.unwrap();
    assert!(!store.commit(outgoing(stored.version, &incidents, vec![]), at(2)).await.unwrap());

    store.prune(at(100)).await.unwrap();
    assert!(store.incident(&incidents[0].id).await.unwrap().is_some());
    (incidents[0].status, incidents[0].resolved_at) = (IncidentStatus::Resolved, Some(at(3)));
    assert!(store.commit(outgoing(stored.version + 1, &incidents, vec![]), at(3)).await.unwrap());
    store.prune(at(100)).await.unwrap();
    assert_eq!(
        (store.incident(&incidents[0].id).await.unwrap(), store.alerts(None, None, 9).await.unwrap()),
        (None, vec![])
    );
}
