//! One suite for both databases.

#[path = "../../tests/servers/postgres.rs"]
mod postgres;

use jiff::Timestamp;

use super::{sql::values, *};
use crate::{
    incident::lifecycle,
    record::{Alert, Change, Entry, Event, Incident, IncidentKind, IncidentStatus, Notification, Received},
};

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_780_000_000 + second).unwrap()
}

fn cycle_result(version: i64, incidents: &[Incident]) -> CycleResult<'_> {
    CycleResult { target: "shop", version, past: "[]".into(), incidents, ..CycleResult::default() }
}

fn entry() -> Entry {
    Entry::new(at(1), "oncall", "noted", None, "a \0 and a ' are text")
}

/// Leaves something in every table but those of silences and noise.
async fn fill(store: &Store) -> Incident {
    let incidents = [Incident { summary: "100% CPU".into(), ..lifecycle::open("shop", IncidentKind::Fault, at(0)) }];
    let incident = incidents[0].clone();
    let id = incidents[0].id.clone();
    let alert = Received { key: "k".into(), incident_id: Some(id.clone()), ..Received::new(Alert::new(at(0)), at(0)) };
    store.accept(vec![&("shop".into(), alert.clone())], &[], at(0)).await.unwrap();
    let message = |event, key: &str| {
        let notification = Notification {
            event,
            dedup_key: key.into(),
            incident_id: id.clone(),
            url: String::new(),
            incident: incident.clone(),
            report: Default::default(),
            alerts: Vec::new(),
            alerts_are_new: false,
            alerts_are_apart: false,
            news: Vec::new(),
            to_pages: Vec::new(),
        };
        ("hook".to_owned(), notification)
    };
    let messages = [message(Event::Opened, "1"), message(Event::Worsened, "2")];
    let first = CycleResult {
        changed_alerts: vec![&alert],
        messages: messages.iter().collect(),
        ..cycle_result(0, &incidents)
    };
    assert!(store.commit(first, at(0)).await.unwrap());
    store.note_receiver("hook", "a place").await.unwrap();
    store.keep_folder(&id, &[0, 255]).await.unwrap();
    store.add_change(&["shop".into()], &Change::new(at(0), "cart", "deploy"), entry()).await.unwrap();
    for _ in 0..2 {
        store.spend(at(0), 5, 0.25).await.unwrap();
    }
    incident
}

async fn suite(store: Store, mut incident: Incident, database: &str) {
    let stored = store.snapshot::<()>("shop", at(0)).await.unwrap();
    let id = incident.id.clone();
    assert_eq!((stored.incidents.clone(), &stored.alerts[0].incident_id), (vec![incident.clone()], &Some(id.clone())));
    assert_eq!(store.snapshot::<()>("shop", at(1)).await.unwrap().alerts, [], "an alert expires");
    assert_eq!((store.spent(at(0)).await.unwrap(), store.folder(&id).await.unwrap()), ((10, 0.5), Some(vec![0, 255])));
    assert_eq!(store.changes("shop").await.unwrap().len(), 1);
    for (text, open, count) in [("0% cpu", true, 1), ("1%u", true, 0), ("cpu", false, 0)] {
        let wanted =
            Filter { text: Some(text.into()), open: Some(open), target: Some("shop".into()), ..Filter::default() };
        assert_eq!(store.incidents(&wanted).await.unwrap().len(), count, "{text}");
    }

    // Alertmanager ends an alert only if it has listed it, and a silence there ends it only while that lasts.
    let listing = |is_silenced| [(String::new(), is_silenced)].into();
    for (listed, fires) in [([].into(), 1), (listing(true), 0), (listing(false), 1), ([].into(), 0)] {
        store.take_alert_states(&listed, at(1), at(0)).await.unwrap();
        let alerts = store.alerts(None, None, 9).await.unwrap();
        assert_eq!(alerts.iter().filter(|received| received.firing).count(), fires, "{listed:?}");
    }
    assert_eq!(store.targets_with_unread(at(0)).await.unwrap(), ["shop"], "one that fires again is told again");
    let cut = Received {
        group: "g".into(),
        labels: [(Received::TRUNCATED.into(), "1".into())].into(),
        ..stored.alerts[0].clone()
    };
    store.accept(vec![&("other".into(), cut)], &[], at(-1)).await.unwrap();
    store.accept(vec![&("shop".into(), stored.alerts[0].clone())], &[&"g".into()], at(0)).await.unwrap();
    assert!(!store.alerts(None, Some("other"), 9).await.unwrap()[0].firing, "it ends with its group");

    // A later firing of the same labels ends this one, and a lease has one holder until it ends.
    let again = Received { key: "later".into(), firing: false, alert: Alert::new(at(1)), ..stored.alerts[0].clone() };
    store.accept(vec![&("shop".into(), again)], &[], at(0)).await.unwrap();
    assert!(!store.snapshot::<()>("shop", at(0)).await.unwrap().alerts[0].firing);
    for (holder, second, holds) in [("a", 0, true), ("b", 1, !store.is_shared()), ("a", 2, true), ("b", 7, true)] {
        assert_eq!(store.lease("ticks", holder, at(second), at(second + 5)).await.unwrap(), holds);
    }

    // Neither an older cycle nor one that an operator overtook commits.
    assert!(!store.commit(cycle_result(0, &[]), at(0)).await.unwrap());
    store.edit(&id, |_| Ok::<_, ()>(entry())).await.unwrap();
    assert!(!store.commit(cycle_result(stored.version, &[]), at(2)).await.unwrap());

    // A request is served once, by any cycle that began after it, unless its own job runs again.
    let [early, late] = [at(1), at(2)].map(|time| time.as_millisecond());
    for (asked, runs) in [(early, true), (late, false), (early, true)] {
        assert_eq!(store.begin_cycle("shop", asked, at(3)).await.unwrap(), runs);
    }

    incident.status = IncidentStatus::Resolved;
    incident.resolved_at = Some(at(3));
    assert!(store.commit(cycle_result(stored.version + 1, &[incident]), at(3)).await.unwrap());
    store.prune(at(100)).await.unwrap();
    let first = store.take_due("hook", &Wanted::default(), at(4)).await.unwrap().expect("what is undelivered stays");
    store.attempted(&first, "hook", Attempt::Again { at: at(9), error: "503".into() }, at(4)).await.unwrap();
    assert!(
        store.take_due("hook", &Wanted::default(), at(5)).await.unwrap().is_none(),
        "the second waits for the first"
    );
    assert_eq!(store.failing(at(4)).await.unwrap()[0].incidents[0].id, id);
    assert!(store.retry(Which::AllOf("hook"), entry()).await.unwrap());
    store.hand_over("hook", "renamed", entry()).await.unwrap();
    for key in ["1", "2"] {
        let due = store.take_due("renamed", &Wanted::default(), at(9)).await.unwrap().unwrap();
        assert_eq!((&*due.notification.dedup_key, due.thread.is_some()), (key, key == "2"));
        store.attempted(&due, "renamed", Attempt::Delivered { thread: Some("17.01".into()) }, at(9)).await.unwrap();
    }
    assert!(!store.drop_unsent(Which::AllOf("renamed"), entry()).await.unwrap());
    store.prune(at(100)).await.unwrap();
    store.forget_jobs().await.unwrap();
    assert_eq!((store.incident(&id).await.unwrap(), store.alerts(None, None, 9).await.unwrap()), (None, vec![]));
    assert!(store.folder(&id).await.unwrap().is_none() && store.audit(None, 0, 9).await.unwrap().is_empty());

    store.writer.run("UPDATE forkdx SET version = 99", values![]).await.unwrap();
    store.close().await;
    drop(store);
    let before = std::fs::read(database).ok();
    assert!(format!("{:#}", Store::open(database).await.err().unwrap()).contains("it has version 99"));
    assert!(std::fs::read(database).ok() == before);
}

#[tokio::test]
async fn the_suite_passes_on_sqlite_and_on_a_backup_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let [live, copy] = ["live.db", "copy.db"].map(|name| folder.path().join(name).display().to_string());
    let store = Store::open(&live).await.unwrap();
    let incident = fill(&store).await;
    back_up(&live, copy.as_ref()).await.unwrap();
    suite(store, incident.clone(), &live).await;
    suite(Store::open(&copy).await.unwrap(), incident, &copy).await;
}

#[tokio::test]
#[ignore = "it starts a real server; .ci/servers runs it"]
async fn the_suite_passes_on_postgres_and_on_what_was_moved_there() {
    let server = postgres::Postgres::start();
    let store = Store::open(&server.url).await.unwrap();
    let incident = fill(&store).await;
    suite(store, incident, &server.url).await;

    let server = postgres::Postgres::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.db").display().to_string();
    let incident = fill(&Store::open(&file).await.unwrap()).await;
    move_to_postgres(&file, &server.url).await.unwrap();
    assert!(move_to_postgres(&file, &server.url).await.unwrap_err().to_string().contains("in use already"));
    suite(Store::open(&server.url).await.unwrap(), incident, &server.url).await;
}
